package io.github.rbacapply.internal.plan;

import io.github.rbacapply.access.Identity;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Subject;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Whom some subjects stand for, indexed so that a long list is quick to compare with others. */
final class Grantees {
  private final List<Subject> subjects;
  private final Set<String> users = new HashSet<>();
  private final Set<String> groups = new HashSet<>();
  private final Set<String> groupsOfAccounts = new HashSet<>();

  /** An account's groups are known. Anyone else may be in any group. */
  private final boolean onlyAccounts;

  Grantees(Set<Subject> subjects) {
    this.subjects = List.copyOf(subjects);
    this.onlyAccounts = subjects.stream().allMatch(Grantees::isAccount);
    for (Subject subject : subjects) {
      if (subject.type() == Subject.Type.GROUP) {
        groups.add(subject.name());
      } else {
        Identity identity = Identity.of(subject);
        users.add(identity.user());
        if (onlyAccounts) {
          groupsOfAccounts.addAll(identity.groups());
        }
      }
    }
  }

  /** Returns the accounts among {@code subjects}, with those that are spelled as a user. */
  static List<ObjectKey> accountsAmong(Set<Subject> subjects) {
    return subjects.stream()
        .filter(Grantees::isAccount)
        .map(subject -> Identity.of(subject).asSubject())
        .map(account -> ObjectKey.account(account.namespace(), account.name()))
        .toList();
  }

  /** Returns the user names, which are the same for both spellings of an account. */
  Set<String> users() {
    return Collections.unmodifiableSet(users);
  }

  boolean includeGroup() {
    return !groups.isEmpty();
  }

  /** Returns whether someone may be among both these and the others. */
  boolean mayOverlap(Grantees others) {
    return subjects.size() < others.subjects.size()
        ? subjects.stream().anyMatch(others::mayOverlap)
        : others.subjects.stream().anyMatch(this::mayOverlap);
  }

  /** Returns whether {@code subject} may stand for one of these. */
  boolean mayOverlap(Subject subject) {
    return switch (typeOf(subject)) {
      case GROUP -> !onlyAccounts || groupsOfAccounts.contains(subject.name());
      case USER -> includeGroup() || users.contains(subject.name());
      case SERVICE_ACCOUNT -> {
        Identity account = Identity.of(subject);
        yield users.contains(account.user()) || !Collections.disjoint(groups, account.groups());
      }
    };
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
}
