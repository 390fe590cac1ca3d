package io.github.rbacapply.access;

import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.text.Text;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Something in a bundle that a person should look at. {@code toString} gives one line.
 *
 * @param code the kind of finding
 * @param key the key that the object has in the input; nothing if the whole bundle is meant
 * @param message the cause, for people. The wording may change.
 * @param fix what to do about it, for people
 * @param rules the rules, or parts of rules, concerned, if any
 */
public record Finding(
    Code code, Optional<ObjectKey> key, String message, String fix, List<Rule> rules) {
  /** How sure it is that the bundle will not do what was meant. */
  public enum Severity {
    /** Access in the cluster will not be what the bundle says. */
    ERROR,
    /** It may be intended. */
    WARNING
  }

  /** The kind of finding. Constants may be added; their {@link #id}s never change. */
  public enum Code {
    /**
     * A RoleBinding's ClusterRole names what only a ClusterRoleBinding can grant, and none does.
     */
    CLUSTER_SCOPED_BEHIND_ROLE_BINDING(Severity.ERROR),
    /** Nothing binds an account, while a subject has its name in another namespace. */
    ACCOUNT_NAMESPACE_MISMATCH(Severity.ERROR),
    /** Aggregated roles take in one another, so that they never lose a rule. */
    AGGREGATION_CYCLE(Severity.ERROR),
    /**
     * A role or binding has the name of one that Kubernetes ships, which an apply refuses to
     * change.
     */
    BUILT_IN_NAME(Severity.ERROR),
    /** An aggregated role has rules of its own, which are never written. */
    RULES_BESIDE_AGGREGATION(Severity.WARNING),
    /** A rule on Namespaces is granted by a RoleBinding, which reaches only its own. */
    NAMESPACES_BEHIND_ROLE_BINDING(Severity.WARNING),
    /** A rule limits a verb by name, though its requests carry none. */
    LIMITED_BY_NAME(Severity.WARNING),
    /** A rule names a built-in resource in the singular, or in groups that lack it. */
    NO_SUCH_RESOURCE(Severity.WARNING),
    /** A subject has a name that Kubernetes gives to another kind of subject. */
    WRONG_SUBJECT_KIND(Severity.WARNING),
    /** A Role names a cluster-scoped resource. */
    CLUSTER_SCOPED_IN_ROLE(Severity.WARNING),
    /** A binding refers to a role that neither the bundle nor Kubernetes provides. */
    ROLE_ABSENT(Severity.WARNING),
    /** A binding names an account that neither the bundle nor Kubernetes provides. */
    ACCOUNT_ABSENT(Severity.WARNING),
    /** A star stands where the server takes it literally, as in {@code pods/*}. */
    FALSE_WILDCARD(Severity.WARNING),
    /** A known verb, group or resource is written with capitals, and so matches nothing. */
    LETTER_CASE(Severity.WARNING),
    /** A move changed a reference to something that the bundle does not define. */
    MOVED_UNDEFINED(Severity.WARNING),
    /** A move left something in the old namespace that was not pinned. */
    NOT_MOVED(Severity.WARNING),
    /** Nothing in the bundle belongs to the namespace that a move starts from. */
    NOTHING_TO_MOVE(Severity.WARNING),
    /** An object lost an owner reference on its way to another namespace. */
    OWNER_REFERENCE_DROPPED(Severity.WARNING),
    /** After narrowing, a wildcard no longer reaches cluster-scoped resources. */
    WILDCARD_CONFINED(Severity.WARNING),
    /** Narrowing spelled out a wildcard's cluster-scoped resources and granted them. */
    WILDCARD_EXPANDED(Severity.WARNING),
    /** An aggregated role was narrowed by the parts at hand, and may get others. */
    LATER_PARTS(Severity.WARNING),
    /** Narrowing to Roles alone could not grant something cluster-scoped. */
    NOT_GRANTED(Severity.WARNING);

    private final Severity severity;

    Code(Severity severity) {
      this.severity = severity;
    }

    /** Returns the spelling for output and configuration, such as {@code role-absent}. */
    public String id() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }

  /** Makes the text printable. */
  public Finding {
    message = Text.printable(message);
    fix = Text.printable(fix);
    rules = List.copyOf(rules);
  }

  /** Returns a finding about one object, or about the whole bundle if {@code key} is null. */
  public static Finding of(Code code, @Nullable ObjectKey key, String message, String fix) {
    return of(code, key, message, fix, List.of());
  }

  /** Returns a finding that concerns these rules. */
  public static Finding of(
      Code code, @Nullable ObjectKey key, String message, String fix, List<Rule> rules) {
    return new Finding(code, Optional.ofNullable(key), message, fix, rules);
  }

  /** Returns the severity, which follows from the code. */
  public Severity severity() {
    return code.severity;
  }

  @Override
  public String toString() {
    return "%s [%s] %s%s %s"
        .formatted(
            severity().name().toLowerCase(Locale.ROOT),
            code.id(),
            key.map(object -> object + ": ").orElse(""),
            message,
            fix);
  }
}
