package io.github.rbacapply.access;

import com.google.common.collect.ImmutableSortedSet;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.text.Text;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What one subject gains, or loses, in one place. */
public final class AccessChange {
  private final Subject subject;
  private final String namespace;
  private final List<Rule> rules;
  private final Set<ObjectKey> unknownRoles;
  private final Set<String> exceptIn;

  AccessChange(
      Subject subject,
      String namespace,
      Set<Rule> rules,
      Set<ObjectKey> unknownRoles,
      Set<String> exceptIn) {
    this.subject = subject;
    this.namespace = namespace;
    this.rules = List.copyOf(rules);
    this.unknownRoles = ImmutableSortedSet.copyOf(unknownRoles);
    this.exceptIn = ImmutableSortedSet.copyOf(exceptIn);
  }

  /** Returns who. A User that spells an account is given as that account. */
  public Subject subject() {
    return subject;
  }

  /** Returns the namespace, or nothing if the change is cluster-wide. */
  public Optional<String> namespace() {
    return Optional.of(namespace).filter(name -> !name.isEmpty());
  }

  /** Returns the access. A wildcard that changes only in part is given whole. */
  public List<Rule> rules() {
    return rules;
  }

  /**
   * Returns the roles gained or lost whose rules are not all at hand: those absent on both sides,
   * and those whose aggregation is new.
   */
  public Set<ObjectKey> unknownRoles() {
    return unknownRoles;
  }

  /** Returns, for a cluster-wide change, the namespaces inside which none of it takes effect. */
  public Set<String> exceptIn() {
    return exceptIn;
  }

  String place() {
    if (!namespace.isEmpty()) {
      return "in " + Text.printable(namespace);
    }
    return "cluster-wide"
        + (exceptIn.isEmpty() ? "" : ", except in " + Text.printable(String.join(", ", exceptIn)));
  }

  List<String> lines() {
    return Stream.concat(
            rules.stream().map(Rule::toString),
            unknownRoles.stream().map(role -> "whatever " + role + " permits"))
        .toList();
  }

  /** Returns text such as {@code User ann in shop: get pods}. */
  @Override
  public String toString() {
    return subject + " " + place() + ": " + String.join("; ", lines());
  }
}
