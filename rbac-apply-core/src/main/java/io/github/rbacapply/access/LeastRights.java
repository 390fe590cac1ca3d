package io.github.rbacapply.access;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multimaps;
import com.google.common.collect.TreeMultimap;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.record.ReservedKeys;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The rights that an applier needs in order to plan, apply and delete a bundle within a scope.
 *
 * <p>Everything is limited by name except {@code list} and {@code create}, which cannot be. Still,
 * whoever holds {@code escalate} and {@code bind} on one role can put any rule in it and bind it to
 * themselves: on a ClusterRole, with a ClusterRoleBinding, that is cluster-admin. The names guard
 * against mistakes, not against a hostile holder. Instances are immutable.
 *
 * <pre>{@code
 * Bundle rights =
 *     LeastRights.toApply(bundle, Scope.of("team-a"))
 *         .grantedTo(Subject.account("ops", "my-operator"), "my-operator-rbac");
 * }</pre>
 */
public final class LeastRights {
  private static final String CLUSTER_WIDE = "";

  private final Bundle bundle;
  private final Scope scope;
  private final List<Bundle> earlier;
  private final boolean watches;
  private final boolean selectsNamespaces;

  private LeastRights(
      Bundle bundle,
      Scope scope,
      List<Bundle> earlier,
      boolean watches,
      boolean selectsNamespaces) {
    this.bundle = bundle;
    this.scope = scope;
    this.earlier = earlier;
    this.watches = watches;
    this.selectsNamespaces = selectsNamespaces;
  }

  /**
   * Returns the rights for an applier that is confined to {@code scope}.
   *
   * @throws InvalidInputException if a namespace is missing, or an object is outside the scope
   */
  public static LeastRights toApply(Bundle bundle, Scope scope) {
    return new LeastRights(requireWithin(scope, bundle), scope, List.of(), false, false);
  }

  /**
   * Returns these rights with those needed to prune, release or replace what an earlier bundle
   * left. Call it for each version that may still be installed.
   *
   * @throws InvalidInputException if a namespace is missing, or an object is outside the scope
   */
  public LeastRights upgradingFrom(Bundle previous) {
    return new LeastRights(
        bundle,
        scope,
        ImmutableList.<Bundle>builder().addAll(earlier).add(requireWithin(scope, previous)).build(),
        watches,
        selectsNamespaces);
  }

  /** Returns these rights with {@code watch} on all that they may list, as informers need. */
  public LeastRights withInformers() {
    return new LeastRights(bundle, scope, earlier, true, selectsNamespaces);
  }

  /**
   * Returns these rights with {@code list} on Namespaces, as a namespace selector needs. The rights
   * on the bundle's objects then hold in every namespace of the scope, since any may come to match.
   */
  public LeastRights withNamespaceSelector() {
    return new LeastRights(bundle, scope, earlier, watches, true);
  }

  /**
   * Returns the rights as roles and bindings called {@code name}, for an administrator to install:
   * a Role in each namespace that needs one, and a ClusterRole if the scope has cluster-scoped
   * objects.
   *
   * @throws InvalidInputException if the name or the subject is invalid, or a bundle uses that name
   */
  public Bundle grantedTo(Subject operator, String name) {
    var objects = new ArrayList<RbacObject>();
    Bundle.of(Binding.of(ObjectKey.clusterRoleBinding(name), RoleRef.clusterRole(name), operator))
        .requireNamespaces();
    needs()
        .forEach(
            (place, needs) -> {
              boolean wide = place.equals(CLUSTER_WIDE);
              var role = new ObjectKey(wide ? Kind.CLUSTER_ROLE : Kind.ROLE, place, name);
              objects.add(Role.of(role).withRules(needs.rules()));
              objects.add(
                  Binding.of(
                      new ObjectKey(
                          wide ? Kind.CLUSTER_ROLE_BINDING : Kind.ROLE_BINDING, place, name),
                      new RoleRef(role.kind(), name),
                      operator));
            });
    Set<ObjectKey> used =
        allObjects()
            .flatMap(
                object ->
                    object instanceof Binding binding
                        ? Stream.of(binding.key(), binding.roleKey())
                        : Stream.of(object.key()))
            .collect(toSet());
    for (RbacObject object : objects) {
      if (used.contains(object.key()) || BootstrapPolicy.contains(object.key())) {
        throw new InvalidInputException(
            object.key()
                + " cannot hold the applier's rights: the bundle or Kubernetes uses that name. Choose another.");
      }
    }
    return Bundle.of(objects);
  }

  private Map<String, Needs> needs() {
    var byPlace = new TreeMap<String, Needs>();
    Function<String, Needs> at = place -> byPlace.computeIfAbsent(place, unused -> new Needs());
    Set<String> namespaces = scope.namespaces().orElse(Set.of(CLUSTER_WIDE));
    Function<ObjectKey, List<Needs>> beside =
        key ->
            (selectsNamespaces && key.kind().isNamespaced() ? namespaces : Set.of(key.namespace()))
                .stream().map(at).toList();
    Set<String> reads = watches ? Set.of("list", "watch") : Set.of("list");
    for (Kind kind : scope.kinds()) {
      if (kind.isNamespaced()) {
        namespaces.forEach(place -> at.apply(place).onAny.putAll(kind, reads));
      } else if (scope.includesClusterScoped()) {
        at.apply(CLUSTER_WIDE).onAny.putAll(kind, reads);
      }
    }
    if (selectsNamespaces) {
      at.apply(CLUSTER_WIDE)
          .others
          .add(Rule.onResource("", "namespaces", reads.toArray(String[]::new)));
    }
    for (RbacObject object : bundle.objects()) {
      beside.apply(object.key()).forEach(here -> here.onAny.put(object.key().kind(), "create"));
    }
    for (RbacObject object : allObjects().toList()) {
      beside.apply(object.key()).forEach(here -> here.toManage(object));
      if (object instanceof Binding binding && scope.contains(binding.roleKey())) {
        ObjectKey role = binding.roleKey();
        beside.apply(role).forEach(there -> there.onNamed(role.kind(), role.name(), "get"));
      }
    }
    return byPlace;
  }

  private Stream<RbacObject> allObjects() {
    return Stream.concat(Stream.of(bundle), earlier.stream())
        .flatMap(each -> each.objects().stream());
  }

  private static Bundle requireWithin(Scope scope, Bundle bundle) {
    List<String> problems =
        bundle.requireNamespaces().objects().stream()
            .map(RbacObject::key)
            .filter(key -> !scope.contains(key))
            .map(
                key ->
                    "%s is outside the scope (%s), so no rights would let it be applied or pruned. %s"
                        .formatted(
                            key,
                            scope,
                            !scope.kinds().contains(key.kind())
                                ? "Add its kind to Scope.limitedTo."
                                : key.kind().isNamespaced()
                                    ? "Add its namespace to the scope."
                                    : "Use Scope.withClusterScoped()."))
            .toList();
    if (!problems.isEmpty()) {
      throw new InvalidInputException(problems);
    }
    return bundle;
  }

  /** The verbs needed in one namespace, or cluster-wide. */
  private static final class Needs {
    private final TreeMultimap<Kind, String> onAny = TreeMultimap.create();
    private final Map<Kind, TreeMultimap<String, String>> byName = new EnumMap<>(Kind.class);
    private final List<Rule> others = new ArrayList<>();

    void toManage(RbacObject object) {
      ObjectKey key = object.key();
      onNamed(key.kind(), key.name(), "get", "patch", "delete");
      if (object instanceof Role role && (role.isAggregated() || !role.rules().isEmpty())) {
        onNamed(key.kind(), key.name(), "escalate");
      } else if (object instanceof Binding binding) {
        // An interrupted replace is finished or undone even if its binding is no longer desired.
        onAny.put(key.kind(), "create");
        ReservedKeys.temporaryNames(key)
            .forEach(name -> onNamed(key.kind(), name, "get", "patch", "delete"));
        // The server asks for bind in the binding's namespace, also on a ClusterRole.
        onNamed(binding.roleRef().kind(), binding.roleRef().name(), "bind");
      }
    }

    void onNamed(Kind kind, String name, String... verbs) {
      byName.computeIfAbsent(kind, unused -> TreeMultimap.create()).putAll(name, List.of(verbs));
    }

    List<Rule> rules() {
      var rules = new ArrayList<>(others);
      onAny.keySet().forEach(kind -> rules.add(rule(kind, onAny.get(kind), Set.of())));
      byName.forEach(
          (kind, verbsOf) ->
              Multimaps.index(verbsOf.keySet(), verbsOf::get)
                  .asMap()
                  .forEach((verbs, names) -> rules.add(rule(kind, verbs, Set.copyOf(names)))));
      return rules;
    }

    private static Rule rule(Kind kind, Set<String> verbs, Set<String> names) {
      return new Rule(verbs, Set.of(kind.apiGroup()), Set.of(kind.resource()), names, Set.of());
    }
  }
}
