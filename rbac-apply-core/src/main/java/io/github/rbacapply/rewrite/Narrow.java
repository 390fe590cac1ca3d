package io.github.rbacapply.rewrite;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedSet;
import io.github.rbacapply.access.ResourceCatalog;
import io.github.rbacapply.internal.rules.Validation;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Confines a ClusterRoleBinding to a list of namespaces.
 *
 * <p>Afterwards its subjects have the same namespaced access inside the list and, from this
 * binding, none outside it. They keep the cluster-scoped resources and URLs that the role names.
 * Wildcards and resources of unknown scope stay inside the namespaces, with a finding. Other
 * bindings are left as they are. Instances are immutable.
 *
 * <pre>{@code
 * Bundle narrowed =
 *     Narrow.of("my-operator", List.of("team-a")).knowing(catalog).applyTo(bundle).bundle();
 * }</pre>
 */
public final class Narrow {
  /** What the result is made of, and what stays cluster-wide. */
  public enum Mode {
    /**
     * A RoleBinding to the same ClusterRole in each namespace, and a new ClusterRole and
     * ClusterRoleBinding for the cluster-scoped part. The default.
     */
    KEEP_CLUSTER_SCOPED,
    /**
     * The same, and the catalogue's cluster-scoped resources that wildcards match stay too. Beware
     * that {@code get} on {@code *} includes {@code nodes/proxy}, which can run commands in any
     * pod, and that {@code *} on {@code *} can still bind cluster-admin.
     */
    EXPAND_WILDCARDS,
    /**
     * A Role and a RoleBinding in each namespace, for an install with no cluster rights. Findings
     * list what could not be granted. The ClusterRole goes if nothing else uses it.
     */
    ROLES_ONLY
  }

  private final ObjectKey binding;
  private final Set<String> namespaces;
  private final ResourceCatalog catalog;
  private final Mode mode;
  private final List<Role> otherRoles;

  private Narrow(
      ObjectKey binding,
      Set<String> namespaces,
      ResourceCatalog catalog,
      Mode mode,
      List<Role> otherRoles) {
    this.binding = binding;
    this.namespaces = namespaces;
    this.catalog = requireNonNull(catalog, "catalog");
    this.mode = requireNonNull(mode, "mode");
    this.otherRoles = otherRoles;
  }

  /**
   * Returns the narrowing of the ClusterRoleBinding of this name, knowing built-in resources only.
   *
   * @throws InvalidInputException if the list is empty, or a name is not a namespace's
   */
  public static Narrow of(String clusterRoleBinding, Collection<String> namespaces) {
    if (namespaces.isEmpty()) {
      throw new InvalidInputException(
          ObjectKey.clusterRoleBinding(clusterRoleBinding)
              + " cannot be narrowed to no namespace. List at least one; to keep all, do not narrow. For those that a selector matched, use Narrow.toSelected.");
    }
    return toSelected(clusterRoleBinding, namespaces);
  }

  /**
   * Returns the narrowing to the namespaces that a selector matched. There may be none, which
   * leaves only the cluster-scoped part.
   *
   * @throws InvalidInputException if a name is not a namespace's
   */
  public static Narrow toSelected(String clusterRoleBinding, Collection<String> namespaces) {
    namespaces.forEach(Validation::requireNamespace);
    return new Narrow(
        ObjectKey.clusterRoleBinding(clusterRoleBinding),
        ImmutableSortedSet.copyOf(namespaces),
        ResourceCatalog.builtIn(),
        Mode.KEEP_CLUSTER_SCOPED,
        List.of());
  }

  /**
   * Returns this narrowing with more scopes known, such as those of the bundle's CRDs or of
   * discovery.
   */
  public Narrow knowing(ResourceCatalog more) {
    return new Narrow(binding, namespaces, catalog.plus(more), mode, otherRoles);
  }

  /**
   * Returns this narrowing with a ClusterRole at hand that the bundle refers to but does not
   * define.
   */
  public Narrow knowing(Role role) {
    return new Narrow(
        binding,
        namespaces,
        catalog,
        mode,
        ImmutableList.<Role>builder().add(role).addAll(otherRoles).build());
  }

  /** Returns this narrowing in another mode. */
  public Narrow with(Mode mode) {
    return new Narrow(binding, namespaces, catalog, mode, otherRoles);
  }

  /**
   * Returns the bundle with the binding replaced. New objects are named after the binding, with a
   * number added where the bundle or Kubernetes already uses the name.
   *
   * @throws InvalidInputException if a namespace is missing, the binding is not in the bundle, or
   *     its role is aggregated or not at hand
   */
  public Rewritten applyTo(Bundle bundle) {
    var wide =
        (Binding) bundle.requireNamespaces().find(binding).orElseThrow(() -> absentFrom(bundle));
    Role role =
        Stream.concat(bundle.objects(Role.class).stream(), otherRoles.stream())
            .filter(candidate -> candidate.key().equals(wide.roleKey()))
            .findFirst()
            .orElse(null);
    if (role == null) {
      throw new InvalidInputException(
          "%s cannot be narrowed: the rules of %s are not at hand. Add the role to the bundle, or pass it to Narrow.knowing."
              .formatted(binding, wide.roleKey()));
    }
    if (role.isAggregated()) {
      throw new InvalidInputException(
          "%s cannot be narrowed: %s is aggregated, so its rules can change at any time. Bind its parts, and narrow those bindings."
              .formatted(binding, role.key()));
    }
    return new Narrower(bundle, wide, role, namespaces, catalog).run(mode);
  }

  private InvalidInputException absentFrom(Bundle bundle) {
    Stream<ObjectKey> keys = bundle.objects().stream().map(RbacObject::key);
    List<String> names =
        keys.filter(key -> key.kind() == binding.kind()).map(ObjectKey::name).limit(20).toList();
    return new InvalidInputException(
        binding + " cannot be narrowed: it is not in the bundle. Name one of " + names + ".");
  }

  @Override
  public String toString() {
    return "Narrow " + binding + " to " + namespaces;
  }
}
