package io.github.rbacapply.rewrite;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Sets;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.model.Validator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Moves an install from one namespace to another, so that its accounts keep their access.
 *
 * <p>Objects in the old namespace move, and with them every subject that names one of its accounts
 * (as a ServiceAccount, a User or the namespace's Group) and the {@code resourceNames} of rules on
 * {@code namespaces}, {@code users} and {@code groups}. What Kubernetes ships stays: its Roles and
 * the bindings to them, its controllers' accounts, and the group of all {@code kube-system}
 * accounts. Instances are immutable.
 *
 * <pre>{@code
 * Rewritten moved = Move.of("kube-system", "storage").applyTo(bundle);
 * applier.apply(moved.bundle()).orThrow();
 * }</pre>
 */
public final class Move {
  private final Map<String, String> targets;
  private final Set<ObjectKey> pinnedObjects;
  private final Set<Subject> pinnedSubjects;

  private Move(
      Map<String, String> targets, Set<ObjectKey> pinnedObjects, Set<Subject> pinnedSubjects) {
    this.targets = ImmutableSortedMap.copyOf(targets);
    this.pinnedObjects = ImmutableSortedSet.copyOf(pinnedObjects);
    this.pinnedSubjects = ImmutableSortedSet.copyOf(pinnedSubjects);
  }

  /**
   * Returns the move from one namespace to another. If they are the same, it changes nothing.
   *
   * @throws InvalidInputException if either is not a namespace's name
   */
  public static Move of(String from, String to) {
    return new Move(Map.of(), Set.of(), Set.of()).and(from, to);
  }

  /**
   * Returns this move with one more pair. Pairs apply at once, so two namespaces can swap.
   *
   * @throws InvalidInputException if either is not a namespace's name, or {@code from} already goes
   *     elsewhere
   */
  public Move and(String from, String to) {
    var more = new HashMap<>(targets);
    String earlier = more.put(Validator.requireNamespace(from), Validator.requireNamespace(to));
    if (earlier != null && !earlier.equals(to)) {
      throw new InvalidInputException(
          "Namespace %s cannot move both to %s and to %s. Keep one.".formatted(from, earlier, to));
    }
    return new Move(more, pinnedObjects, pinnedSubjects);
  }

  /**
   * Returns this move with an object left in place.
   *
   * <p>An account keeps its subjects. A role keeps its rules, and a Role its bindings. A
   * RoleBinding keeps its Role, which is copied if other bindings move; its subjects still follow
   * their accounts.
   *
   * @throws InvalidInputException for a ClusterRoleBinding, which never moves: pin its subjects
   */
  public Move pinning(ObjectKey key) {
    if (key.kind() == Kind.CLUSTER_ROLE_BINDING) {
      throw new InvalidInputException(
          key + " has no namespace to stay in. Pin its subjects instead.");
    }
    return new Move(targets, Sets.union(pinnedObjects, Set.of(key)), pinnedSubjects);
  }

  /**
   * Returns this move with a subject left as it is: in every binding, in any spelling, with its
   * account.
   */
  public Move pinning(Subject subject) {
    return new Move(targets, pinnedObjects, Sets.union(pinnedSubjects, Set.of(subject)));
  }

  /**
   * Returns the moved bundle, with findings.
   *
   * @throws InvalidInputException if a namespace is missing (see {@link
   *     Bundle#withDefaultNamespace}), a pin matches nothing, a binding would move without its
   *     Role, accounts with different access would become one, or an object would land on a
   *     different one or on one that Kubernetes ships
   */
  public Rewritten applyTo(Bundle bundle) {
    return new Mover(bundle.requireNamespaces(), targets, pinnedObjects, pinnedSubjects).run();
  }

  @Override
  public String toString() {
    return "Move" + targets;
  }
}
