package io.github.rbacapply.internal.plan;

import static java.util.stream.Collectors.toSet;

import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.rules.RuleIndex;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Access that one change gives or takes. What is unknown is taken to be anything.
 *
 * @param source the object that changes
 * @param role the role through which the access flows
 * @param subjects who gains or loses; null for a role, whose holders we cannot all know
 * @param rules what is gained or lost; null if unknown
 */
record AccessDelta(
    ObjectKey source,
    ObjectKey role,
    @Nullable Set<Subject> subjects,
    @Nullable Collection<Rule> rules) {
  private static final int MOST_RULE_PAIRS = 10_000;

  /**
   * Returns whether {@code gain} may give someone the very access that this loss takes from them.
   */
  boolean isMadeUpBy(AccessDelta gain) {
    if (source.equals(gain.source)
        || (role.equals(gain.role) && (source.equals(role) || gain.source.equals(role)))) {
      return false;
    }
    return namespacesOverlap(gain) && subjectsOverlap(gain) && rulesOverlap(gain);
  }

  /** Returns whether this may concern people whom it does not name. */
  boolean mayReachUnnamedUsers() {
    return subjects == null || subjects.stream().anyMatch(AccessDelta::isGroup);
  }

  /**
   * Returns the user names of the subjects, which are the same for both spellings of an account.
   */
  Set<String> users() {
    return subjects == null ? Set.of() : usersOf(subjects);
  }

  private boolean namespacesOverlap(AccessDelta other) {
    return source.namespace().isEmpty()
        || other.source.namespace().isEmpty()
        || source.namespace().equals(other.source.namespace());
  }

  private boolean subjectsOverlap(AccessDelta other) {
    return subjects == null
        || other.subjects == null
        || other.subjects.stream().anyMatch(mayOverlapWith(subjects));
  }

  /** Returns a test for whether a subject may stand for someone whom one of these stands for. */
  static Predicate<Subject> mayOverlapWith(Set<Subject> subjects) {
    Set<String> users = usersOf(subjects);
    Set<String> groups =
        subjects.stream().filter(AccessDelta::isGroup).map(Subject::name).collect(toSet());
    // An account's groups are known. Anyone else may be in any group.
    boolean onlyAccounts = subjects.stream().allMatch(AccessDelta::isAccount);
    Set<String> groupsOfAccounts =
        subjects.stream()
            .filter(AccessDelta::isAccount)
            .flatMap(account -> Identity.of(account).groups().stream())
            .collect(toSet());
    return subject ->
        switch (typeOf(subject)) {
          case GROUP -> !onlyAccounts || groupsOfAccounts.contains(subject.name());
          case USER -> !groups.isEmpty() || users.contains(subject.name());
          case SERVICE_ACCOUNT -> {
            Identity account = Identity.of(subject);
            yield users.contains(account.user()) || !Collections.disjoint(groups, account.groups());
          }
        };
  }

  /** Returns the accounts among {@code subjects}, with those that are spelled as a user. */
  static List<ObjectKey> accountsAmong(Set<Subject> subjects) {
    return subjects.stream()
        .filter(AccessDelta::isAccount)
        .map(subject -> Identity.of(subject).asSubject())
        .map(account -> ObjectKey.account(account.namespace(), account.name()))
        .toList();
  }

  /** The server takes a user with an account's user name for that account. */
  private static Subject.Type typeOf(Subject subject) {
    return subject.type() == Subject.Type.USER
        ? Identity.of(subject).asSubject().type()
        : subject.type();
  }

  private static boolean isAccount(Subject subject) {
    return typeOf(subject) == Subject.Type.SERVICE_ACCOUNT;
  }

  private static boolean isGroup(Subject subject) {
    return subject.type() == Subject.Type.GROUP;
  }

  private static Set<String> usersOf(Set<Subject> subjects) {
    return subjects.stream().map(subject -> Identity.of(subject).user()).collect(toSet());
  }

  private boolean rulesOverlap(AccessDelta other) {
    Collection<Rule> theirs = other.rules;
    return rules == null
        || theirs == null
        || (long) rules.size() * theirs.size() > MOST_RULE_PAIRS
        || rules.stream()
            .anyMatch(rule -> theirs.stream().anyMatch(their -> RuleIndex.overlap(rule, their)));
  }
}
