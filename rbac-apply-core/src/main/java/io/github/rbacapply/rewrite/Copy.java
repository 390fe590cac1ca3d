package io.github.rbacapply.rewrite;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Sets;
import io.github.rbacapply.access.BootstrapPolicy;
import io.github.rbacapply.access.Finding;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Validator;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Repeats a RoleBinding, with its Role if it has one, in more namespaces.
 *
 * <p>The original stays and the subjects do not change, so the same accounts get the same access in
 * each namespace. A rule that names the Role's own Namespace names the copy's. Instances are
 * immutable.
 *
 * <pre>{@code
 * ObjectKey binding = ObjectKey.roleBinding("ops", "agent");
 * Bundle copied = Copy.of(binding, List.of("team-a", "team-b")).applyTo(bundle).bundle();
 * }</pre>
 */
public final class Copy {
  private final ObjectKey binding;
  private final Set<String> namespaces;
  private final boolean keepsOriginal;

  private Copy(ObjectKey binding, Collection<String> namespaces, boolean keepsOriginal) {
    this.binding = binding;
    this.namespaces = ImmutableSortedSet.copyOf(namespaces);
    this.keepsOriginal = keepsOriginal;
  }

  /**
   * Returns the copying of a RoleBinding into these namespaces, which may include its own.
   *
   * @throws InvalidInputException if the key is not a RoleBinding's, or a name is not a namespace's
   */
  public static Copy of(ObjectKey roleBinding, Collection<String> namespaces) {
    if (roleBinding.kind() != Kind.ROLE_BINDING) {
      throw new InvalidInputException(
          roleBinding
              + " cannot be copied. Name a RoleBinding, whose Role goes with it; for a ClusterRoleBinding use Narrow.");
    }
    namespaces.forEach(Validator::requireNamespace);
    return new Copy(roleBinding, namespaces, true);
  }

  /**
   * Returns this copying with the original as a template, which stays only if its namespace is one
   * of those listed. Its Role goes with it unless another binding grants that.
   */
  public Copy withoutOriginal() {
    return new Copy(binding, namespaces, false);
  }

  /**
   * Returns the bundle with the copies added.
   *
   * @throws InvalidInputException if a namespace is missing, the binding or its Role is not in the
   *     bundle, or a copy would land on a different object
   */
  public Rewritten applyTo(Bundle bundle) {
    var original = (Binding) require(bundle.requireNamespaces(), binding);
    List<RbacObject> sources =
        original.roleRef().kind() == Kind.ROLE
            ? List.of(require(bundle, original.roleKey()), original)
            : List.of(original);
    var findings = new ArrayList<Finding>();
    var problems = new ArrayList<String>();
    var objects = new ArrayList<>(bundle.objects());
    if (!keepsOriginal && !namespaces.contains(binding.namespace())) {
      boolean roleIsShared =
          bundle.objects(Binding.class).stream()
              .anyMatch(
                  other -> !other.equals(original) && other.roleKey().equals(original.roleKey()));
      objects.removeAll(roleIsShared ? List.of(original) : sources);
    }
    for (String namespace : Sets.difference(namespaces, Set.of(binding.namespace()))) {
      UnaryOperator<String> target = name -> name.equals(binding.namespace()) ? namespace : name;
      for (RbacObject source : sources) {
        RbacObject renamed =
            source instanceof Role role ? Relocation.renameNamespaces(role, target) : source;
        RbacObject copy = Relocation.place(renamed, namespace, findings);
        if (BootstrapPolicy.contains(copy.key())
            || !bundle.find(copy.key()).orElse(copy).equals(copy)) {
          problems.add(
              "%s cannot be copied to %s, which is a different object. Rename one, or leave that namespace out."
                  .formatted(source.key(), copy.key()));
        }
        objects.add(copy);
      }
    }
    if (!problems.isEmpty()) {
      throw new InvalidInputException(problems);
    }
    return new Rewritten(Bundle.of(objects), findings);
  }

  private static RbacObject require(Bundle bundle, ObjectKey key) {
    String absent = " cannot be copied: it is not in the bundle. Add it, or correct the name.";
    return bundle.find(key).orElseThrow(() -> new InvalidInputException(key + absent));
  }

  @Override
  public String toString() {
    return "Copy " + binding + " into " + namespaces;
  }
}
