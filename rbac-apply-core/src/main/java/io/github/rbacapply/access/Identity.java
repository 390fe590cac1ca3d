package io.github.rbacapply.access;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedSet;
import io.github.rbacapply.model.Subject;
import java.util.List;
import java.util.Set;

/**
 * Who makes a request, as the authorizer sees them.
 *
 * @param user the user name
 * @param groups every group, implied ones included
 */
public record Identity(String user, Set<String> groups) {
  private static final String ACCOUNT_PREFIX = "system:serviceaccount:";
  private static final String ALL_ACCOUNTS = "system:serviceaccounts";
  private static final String UNAUTHENTICATED = "system:unauthenticated";

  /** Creates an identity with exactly these groups, as in a SubjectAccessReview. */
  public Identity {
    requireNonNull(user, "user");
    groups = ImmutableSortedSet.copyOf(groups);
  }

  /**
   * Returns a user with the group that the server adds: {@code system:authenticated}, unless the
   * user is {@code system:anonymous} or a member of {@code system:unauthenticated}.
   */
  public static Identity ofUser(String name, String... groups) {
    boolean anonymous =
        name.equals("system:anonymous") || List.of(groups).contains(UNAUTHENTICATED);
    return new Identity(
        name,
        ImmutableSet.<String>builder()
            .add(groups)
            .add(anonymous ? UNAUTHENTICATED : "system:authenticated")
            .build());
  }

  /** Returns an account, with the groups that its token carries. */
  public static Identity ofAccount(String namespace, String name) {
    return ofUser(
        ACCOUNT_PREFIX + namespace + ":" + name, ALL_ACCOUNTS, ALL_ACCOUNTS + ":" + namespace);
  }

  /** Returns the identity of a user or account, or of a nameless member of a group. */
  public static Identity of(Subject subject) {
    return switch (subject.type()) {
      case SERVICE_ACCOUNT -> ofAccount(subject.namespace(), subject.name());
      case GROUP ->
          subject.name().startsWith(ALL_ACCOUNTS + ":")
              ? ofUser("", subject.name(), ALL_ACCOUNTS)
              : ofUser("", subject.name());
      case USER -> {
        Subject named = subjectFor(subject.name());
        yield named.type() == Subject.Type.USER ? ofUser(subject.name()) : of(named);
      }
    };
  }

  /** Returns whether a binding to {@code subject} applies to this identity. */
  public boolean matches(Subject subject) {
    return switch (subject.type()) {
      case SERVICE_ACCOUNT ->
          user.equals(ACCOUNT_PREFIX + subject.namespace() + ":" + subject.name());
      case USER -> user.equals(subject.name());
      case GROUP -> groups.contains(subject.name());
    };
  }

  /** Returns the subject that names this identity alone: an account if it is one, else a user. */
  public Subject asSubject() {
    return subjectFor(user);
  }

  /** Returns the account that a User subject spells, and any other subject as it is. */
  public static Subject canonical(Subject subject) {
    return subject.type() == Subject.Type.USER ? subjectFor(subject.name()) : subject;
  }

  private static Subject subjectFor(String user) {
    if (user.startsWith(ACCOUNT_PREFIX)) {
      List<String> parts = Splitter.on(':').splitToList(user.substring(ACCOUNT_PREFIX.length()));
      if (parts.size() == 2 && !parts.contains("")) {
        return Subject.account(parts.get(0), parts.get(1));
      }
    }
    return Subject.user(user);
  }
}
