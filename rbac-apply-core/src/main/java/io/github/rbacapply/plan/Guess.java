package io.github.rbacapply.plan;

import io.github.rbacapply.access.Identity;
import io.github.rbacapply.model.Subject;
import java.util.stream.Stream;

/**
 * Grants that may reach a subject, for all that a call can know: through a stranger's binding, or
 * if a group has the right members. They go before that subject's loss, but their failure delays
 * nothing (9.3). Each constant includes those before it.
 */
enum Guess {
  GAINS_OF_ROLES,
  GAINS_OF_ROLES_AND_GROUPS,
  ALL_GAINS;

  /** Stands in for whoever those grants reach, so that they are found like any other's. */
  @SuppressWarnings("ImmutableEnumChecker") // A subject is a value.
  final Subject grantee = Subject.group("guess: " + name());

  static Guess mayReach(Subject subject) {
    return switch (Identity.canonical(subject).type()) {
      case SERVICE_ACCOUNT -> GAINS_OF_ROLES;
      case USER -> GAINS_OF_ROLES_AND_GROUPS;
      case GROUP -> ALL_GAINS;
    };
  }

  static boolean isOne(AccessStep step) {
    return step instanceof AccessStep.GivenBack givenBack
        && Stream.of(values()).anyMatch(guess -> guess.grantee.equals(givenBack.subject()));
  }
}
