package io.github.rbacapply.internal.testkit.rights;

import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.rewrite.Move;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Where shipped manifests lie in one test.
 *
 * @param moves from each namespace of the manifests to the test's own
 * @param home where an account that names no namespace goes
 * @param watched where roles and bindings that name no namespace go
 * @param isTemporary whether a namespace was made for this test, so that no manifest can name it
 */
public record Placement(
    Map<String, String> moves, String home, List<String> watched, Predicate<String> isTemporary) {
  /** Stands for a namespace that the manifests leave to whoever installs them. */
  static final String UNNAMED = "rbac-apply-unnamed";

  static final String CLUSTER_WIDE = "";

  /**
   * Returns an account's namespace, which many charts name only in the subjects of its bindings.
   */
  public static Optional<String> namespaceOf(Subject account, Bundle shipped) {
    if (!account.namespace().isEmpty()) {
      return Optional.of(account.namespace());
    }
    List<String> named =
        shipped.objects(Binding.class).stream()
            .flatMap(binding -> binding.subjects().stream())
            .filter(subject -> subject.name().equals(account.name()))
            .map(Subject::namespace)
            .filter(namespace -> !namespace.isEmpty())
            .distinct()
            .toList();
    return named.size() == 1 ? Optional.of(named.get(0)) : Optional.empty();
  }

  /** Returns the bundle as it lies in the test. */
  public Bundle place(Bundle shipped) {
    Move move = Move.of(UNNAMED, UNNAMED);
    for (var pair : moves.entrySet()) {
      move = move.and(pair.getKey(), pair.getValue());
    }
    var placed = new ArrayList<RbacObject>();
    for (RbacObject moved :
        move.applyTo(shipped.withDefaultNamespace(UNNAMED)).bundle().objects()) {
      RbacObject object =
          moved instanceof Binding binding
              ? binding.withSubjects(binding.subjects().stream().map(this::atHome).toList())
              : moved;
      ObjectKey key = object.key();
      if (key.namespace().equals(UNNAMED)) {
        (object instanceof Account ? List.of(home) : watched)
            .forEach(
                each -> placed.add(object.withKey(new ObjectKey(key.kind(), each, key.name()))));
      } else {
        placed.add(object);
      }
    }
    return Bundle.of(placed);
  }

  /** Returns the shipped key of an object that {@link #place} has placed. */
  ObjectKey origin(ObjectKey placed, Bundle shipped) {
    var unnamed = new ObjectKey(placed.kind(), "", placed.name());
    return watched.contains(placed.namespace()) && shipped.find(unnamed).isPresent()
        ? unnamed
        : new ObjectKey(
            placed.kind(), movedTo(placed.namespace()).orElse(placed.namespace()), placed.name());
  }

  /** Returns where manifests must grant a right that is used in this namespace of the test. */
  String grantIn(String namespace) {
    return movedTo(namespace)
        .orElse(
            watched.contains(namespace)
                ? UNNAMED
                : isTemporary.test(namespace) ? CLUSTER_WIDE : namespace);
  }

  private Optional<String> movedTo(String namespace) {
    return moves.keySet().stream().filter(from -> namespace.equals(moves.get(from))).findFirst();
  }

  private Subject atHome(Subject subject) {
    return subject.namespace().equals(UNNAMED) ? Subject.account(home, subject.name()) : subject;
  }
}
