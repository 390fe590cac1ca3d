package io.github.rbacapply.rewrite;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Lists;
import io.github.rbacapply.access.ResourceCatalog;
import io.github.rbacapply.access.Roles;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Validator;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Confines a ClusterRoleBinding to a list of namespaces.
 *
 * <p>Afterwards its subjects have the same namespaced access inside the list and, from this
 * binding, none outside it. They keep the cluster-scoped resources and URLs that the role names.
 * The ClusterRoleBinding stays in the bundle with no subjects, so that an apply revokes what it
 * granted, with or without an owner. Other bindings are left as they are. Instances are immutable.
 *
 * <pre>{@code
 * Bundle narrowed = manifests.narrow(Narrow.of("my-operator", List.of("team-a"))).bundle();
 * }</pre>
 */
public final class Narrow {
  /** What the result is made of, and what stays cluster-wide. */
  public enum Mode {
    /**
     * A RoleBinding to the same ClusterRole in each namespace, and a new ClusterRole and
     * ClusterRoleBinding for the cluster-scoped part, which includes the custom resources that a
     * group's wildcard matches. A wildcard that may match other cluster-scoped resources is
     * refused, and takes one of the next two modes. The default.
     */
    KEEP_CLUSTER_SCOPED,
    /**
     * The same, and the catalogue's cluster-scoped resources that wildcards match stay too. Beware
     * that {@code get} on {@code *} includes {@code nodes/proxy}, which can run commands in any
     * pod, and that {@code *} on {@code *} can still bind cluster-admin.
     */
    EXPAND_WILDCARDS,
    /** The same as the default, but wildcards reach only into the namespaces. */
    CONFINE_WILDCARDS,
    /**
     * A Role and a RoleBinding in each namespace, for an install with no cluster rights. Findings
     * list what could not be granted. The ClusterRoleBinding goes, and so does the ClusterRole if
     * nothing else uses it.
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
    namespaces.forEach(Validator::requireNamespace);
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
   * Returns this narrowing with a ClusterRole at hand, as the cluster holds it, that the bundle
   * refers to or aggregates but does not define.
   */
  public Narrow knowing(Role role) {
    return new Narrow(
        binding,
        namespaces,
        catalog,
        mode,
        ImmutableList.<Role>builder().addAll(otherRoles).add(role).build());
  }

  /** Returns this narrowing in another mode. */
  public Narrow with(Mode mode) {
    return new Narrow(binding, namespaces, catalog, mode, otherRoles);
  }

  /**
   * Returns the bundle with the binding narrowed. New objects are named after the binding, with a
   * number added where the bundle or Kubernetes already uses the name.
   *
   * @throws InvalidInputException if a namespace is missing, the binding is not in the bundle, the
   *     role's rules are not at hand, a resource's scope is unknown, or a wildcard needs a mode
   */
  public Rewritten applyTo(Bundle bundle) {
    var wide =
        (Binding) bundle.requireNamespaces().find(binding).orElseThrow(() -> absentFrom(bundle));
    if (wide.subjects().isEmpty() && hasNarrowedFormIn(bundle, wide)) {
      throw refusal("it is narrowed already. Narrow it once, to all of the namespaces.");
    }
    var atHand = new ArrayList<>(otherRoles);
    bundle.objects(Role.class).forEach(role -> atHand.add(Roles.asWritten(role)));
    Roles roles = Roles.stored(atHand);
    String fix = "to the bundle, or pass it to Narrow.knowing.";
    Optional<ObjectKey> missing = roles.missingFrom(wide.roleKey());
    if (missing.isPresent()) {
      throw refusal("the rules of " + missing.get() + " are not at hand. Add the role " + fix);
    }
    Role role = roles.find(wide.roleKey()).orElseThrow();
    // What the cluster has filled in may come from parts that are not at hand.
    var rules = new LinkedHashSet<Rule>();
    roles.withParts(role.key()).forEach(each -> rules.addAll(each.rules()));
    if (role.isAggregated() && rules.isEmpty()) {
      throw refusal(role.key() + " is aggregated, and no part of it is at hand. Add each " + fix);
    }
    var split = new ScopeSplit(rules, catalog);
    List<String> undecided = split.undecided(mode);
    if (!undecided.isEmpty()) {
      throw new InvalidInputException(Lists.transform(undecided, this::cannotBeNarrowed));
    }
    return new Narrower(bundle, wide, role, namespaces, split).run(mode);
  }

  private static boolean hasNarrowedFormIn(Bundle bundle, Binding wide) {
    return bundle.objects(Binding.class).stream()
        .anyMatch(
            other ->
                other.key().name().equals(wide.key().name())
                    && other.roleRef().equals(wide.roleRef())
                    && !other.subjects().isEmpty());
  }

  private InvalidInputException refusal(String why) {
    return new InvalidInputException(cannotBeNarrowed(why));
  }

  private String cannotBeNarrowed(String why) {
    return binding + " cannot be narrowed: " + why;
  }

  private InvalidInputException absentFrom(Bundle bundle) {
    Stream<ObjectKey> keys = bundle.objects().stream().map(RbacObject::key);
    List<String> names =
        keys.filter(key -> key.kind() == binding.kind()).map(ObjectKey::name).limit(20).toList();
    return refusal("it is not in the bundle. Name one of " + names + ".");
  }

  @Override
  public String toString() {
    return "Narrow " + binding + " to " + namespaces;
  }
}
