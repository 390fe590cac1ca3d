package io.github.rbacapply.testkit.assertions;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Authorizer;
import io.github.rbacapply.access.BuiltInResources;
import io.github.rbacapply.access.Decision;
import io.github.rbacapply.access.Grant;
import io.github.rbacapply.access.GroupResource;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.access.ResourceCatalog;
import io.github.rbacapply.access.ResourceScope;
import io.github.rbacapply.access.Roles;
import io.github.rbacapply.internal.testkit.state.ClusterRbac;
import io.github.rbacapply.internal.testkit.state.Scopes;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.testkit.TestCluster;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.assertj.core.api.AbstractAssert;
import org.jspecify.annotations.Nullable;

/**
 * Assertions about what one identity may do. A request is judged {@linkplain AccessRequest#asSent
 * as a real call}, so a RoleBinding never grants a cluster-scoped resource.
 */
public final class AccessAssert extends AbstractAssert<AccessAssert, Identity> {
  private static final int MOST_POLLS = 250;

  private final Supplier<List<RbacObject>> rbac;
  private final @Nullable TestCluster cluster;
  private ResourceCatalog catalog = ResourceCatalog.builtIn();

  private AccessAssert(
      Identity who, Supplier<List<RbacObject>> rbac, @Nullable TestCluster cluster) {
    super(who, AccessAssert.class);
    this.rbac = rbac;
    this.cluster = cluster;
  }

  static AccessAssert in(TestCluster cluster, Identity who) {
    return new AccessAssert(
        who,
        () -> ClusterRbac.read(cluster.admin()).stream().map(Stored::object).toList(),
        cluster);
  }

  static AccessAssert under(Bundle bundle, Identity who) {
    return new AccessAssert(who, () -> bundle.requireNamespaces().objects(), null);
  }

  /** Adds the scopes of resources that are neither built in nor served by the cluster. */
  public AccessAssert knowing(ResourceCatalog more) {
    catalog = catalog.plus(more);
    return this;
  }

  /**
   * Verifies that the request is allowed; otherwise says why no binding grants it. With no
   * namespace it must be allowed in all of them, and with no name for every name. A create is
   * judged as a POST, which has no name.
   *
   * <p>It also fails if only RoleBindings grant a resource whose scope is unknown.
   */
  public AccessAssert can(AccessRequest request) {
    requireAllowed(request, grant -> true);
    return this;
  }

  /**
   * Verifies that the request is allowed, and that {@code binding} is one of those that grant it.
   */
  public AccessAssert canThrough(ObjectKey binding, AccessRequest request) {
    Decision decision = requireAllowed(request, grant -> grant.binding().equals(binding));
    if (decision.grants().stream().noneMatch(grant -> grant.binding().equals(binding))) {
      throw failure("Expected %s to grant it, but:%n  %s", binding, decision);
    }
    return this;
  }

  /**
   * Verifies that the request is denied; otherwise names the binding and rule that grant it. With
   * no namespace it must be denied in each of them, and with no name for each name.
   *
   * <p>It also fails where a denial proves nothing: if Kubernetes has no such resource, if a
   * binding that applies needs a role that the bundle lacks, or if a server denies it only because
   * an aggregated role is not filled in.
   */
  public AccessAssert cannot(AccessRequest request) {
    AccessRequest asked = asSent(request);
    if (isOfUnknownScope(asked) && BuiltInResources.isClosed(asked.apiGroup())) {
      throw failure(
          "Expected %s to be unable to %s, but:%n  Kubernetes has no such resource, so a denial proves nothing. Correct the group or the plural name. If a program does ask for it: %s",
          actual.user(), asked, Scopes.WAYS_TO_SAY);
    }
    List<RbacObject> known = rbac.get();
    Authorizer authorizer = authorizer(known);
    for (AccessRequest call : callsMeantBy(asked, known, authorizer)) {
      Decision stored = authorizer.explain(actual, call);
      if (cluster != null) {
        requireAggregated(known, stored, call);
      } else if (!stored.isAllowed()) {
        requireRoles(known, call);
      }
      requireAnswer(call, stored, false);
    }
    return this;
  }

  private Decision requireAllowed(AccessRequest request, Predicate<Grant> counts) {
    boolean isPost = request.verb().equals("create") && !request.resource().contains("/");
    AccessRequest call = asSent(isPost && request.url().isEmpty() ? request.named("") : request);
    Decision stored = authorizer(rbac.get()).explain(actual, call);
    requireAnswer(call, stored, true);
    List<Grant> grants = stored.grants().stream().filter(counts).toList();
    if (!grants.isEmpty()
        && grants.stream().allMatch(grant -> grant.binding().kind().isNamespaced())
        && isOfUnknownScope(call)
        && !call.asSent(takingAsClusterScoped(call)).equals(call)) {
      throw failure(
          "Expected %s to be allowed to %s, but:%n  the resource's scope is unknown, and %s cannot grant it if it is cluster-scoped. %s",
          actual.user(), call, grants.get(0).binding(), Scopes.WAYS_TO_SAY);
    }
    return stored;
  }

  private AccessRequest asSent(AccessRequest request) {
    if (cluster != null && isOfUnknownScope(request)) {
      catalog = Scopes.discover(cluster.admin()).plus(catalog);
    }
    return request.asSent(catalog);
  }

  private boolean isOfUnknownScope(AccessRequest request) {
    return resourceOf(request).isPlain()
        && catalog.scopeOf(request.apiGroup(), request.resource()) == ResourceScope.UNKNOWN;
  }

  private ResourceCatalog takingAsClusterScoped(AccessRequest request) {
    return catalog.with(request.apiGroup(), resourceOf(request).resource(), ResourceScope.CLUSTER);
  }

  private static GroupResource resourceOf(AccessRequest request) {
    return new GroupResource(request.apiGroup(), request.resource()).parent();
  }

  private Authorizer authorizer(List<RbacObject> known) {
    return (cluster == null ? Authorizer.of(known) : Authorizer.ofStored(known)).knowing(catalog);
  }

  /** Fills in what the request leaves open with each namespace and name that could be granted. */
  private Set<AccessRequest> callsMeantBy(
      AccessRequest request, List<RbacObject> known, Authorizer authorizer) {
    var calls = new LinkedHashSet<>(List.of(request));
    if (request.url().isEmpty() && request.namespace().isEmpty()) {
      bindingsIn(known)
          .forEach(binding -> calls.add(request.in(binding.key().namespace()).asSent(catalog)));
    }
    if (request.url().isEmpty() && request.name().isEmpty()) {
      for (AccessRequest call : List.copyOf(calls)) {
        authorizer.rulesOf(actual, call.namespace()).stream()
            .flatMap(rule -> rule.resourceNames().stream())
            .map(name -> call.named(name).asSent(catalog))
            .filter(named -> authorizer.allows(actual, named))
            .forEach(calls::add);
      }
    }
    return calls;
  }

  private List<Binding> bindingsIn(List<RbacObject> known) {
    return known.stream()
        .filter(Binding.class::isInstance)
        .map(Binding.class::cast)
        .filter(binding -> binding.subjects().stream().anyMatch(actual::matches))
        .toList();
  }

  private void requireAnswer(AccessRequest call, Decision stored, boolean expected) {
    boolean allowed = cluster == null ? stored.isAllowed() : ask(cluster, call, stored.isAllowed());
    if (allowed != expected) {
      throw failure(
          "Expected %s to be %s %s, but:%n  %s",
          actual.user(),
          expected ? "allowed to" : "unable to",
          call,
          allowed == stored.isAllowed()
              ? stored.message()
              : "the server answers otherwise than its roles and bindings imply, so another authorizer decides");
    }
  }

  private void requireRoles(List<RbacObject> known, AccessRequest call) {
    Roles roles = Roles.desired(known);
    for (Binding binding : bindingsIn(known)) {
      String namespace = binding.key().namespace();
      Optional<ObjectKey> missing = roles.missingFrom(binding.roleKey());
      if ((namespace.isEmpty() || namespace.equals(call.namespace())) && missing.isPresent()) {
        throw failure(
            "Expected %s to be unable to %s, but:%n  %s grants %s, which is not in the bundle and may allow it. Add that role to the bundle, or assert against a cluster.",
            actual.user(), call, binding.key(), missing.get());
      }
    }
  }

  /** The decision has worked out aggregation, while a server goes by the rules that it stores. */
  private void requireAggregated(List<RbacObject> known, Decision stored, AccessRequest request) {
    Map<ObjectKey, RbacObject> byKey = Maps.uniqueIndex(known, RbacObject::key);
    for (Grant grant : stored.grants()) {
      if (byKey.get(grant.binding()) instanceof Binding binding
          && byKey.get(binding.roleKey()) instanceof Role role
          && role.isAggregated()
          && !role.rules().contains(grant.rule())) {
        throw failure(
            "Expected %s to be unable to %s, but:%n  %s, as soon as %s is filled in from its parts. Controller.AGGREGATION does that.",
            actual.user(), request, grant, role.key());
      }
    }
  }

  /**
   * Waits for the server to agree with what it stores, not with the test: a stale answer must not
   * pass either.
   */
  private boolean ask(TestCluster server, AccessRequest request, boolean implied) {

    for (int polls = 0; polls < MOST_POLLS; polls++) {
      if (server.allows(actual, request) == implied) {
        return implied;
      }
      Uninterruptibles.sleepUninterruptibly(20, TimeUnit.MILLISECONDS);
    }
    return !implied;
  }
}
