package io.github.rbacapply.testkit.assertions;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Authorizer;
import io.github.rbacapply.access.Decision;
import io.github.rbacapply.access.Grant;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.testkit.state.ClusterRbac;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.testkit.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.assertj.core.api.AbstractAssert;
import org.jspecify.annotations.Nullable;

/** Assertions about what one identity may do. */
public final class AccessAssert extends AbstractAssert<AccessAssert, Identity> {
  private static final int MOST_POLLS = 250;

  private final Supplier<List<RbacObject>> rbac;
  private final @Nullable TestCluster cluster;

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

  /** Verifies that the request is allowed; otherwise says why no binding grants it. */
  public AccessAssert can(AccessRequest request) {
    return answers(request, true);
  }

  /**
   * Verifies that the request is denied; otherwise names the binding and rule that grant it.
   *
   * <p>It also fails where a denial proves nothing: if a binding that applies names a role that the
   * bundle lacks, or if a server denies it only because an aggregated role is not filled in.
   */
  public AccessAssert cannot(AccessRequest request) {
    return answers(request, false);
  }

  /**
   * Verifies that the request is allowed, and that {@code binding} is one of those that grant it.
   */
  public AccessAssert canThrough(ObjectKey binding, AccessRequest request) {
    Decision decision = Authorizer.of(can(request).rbac.get()).explain(actual, request);
    if (decision.grants().stream().noneMatch(grant -> grant.binding().equals(binding))) {
      throw failure("Expected %s to grant it, but:%n  %s", binding, decision);
    }
    return this;
  }

  private AccessAssert answers(AccessRequest request, boolean expected) {
    List<RbacObject> known = rbac.get();
    Decision stored = Authorizer.of(known).explain(actual, request);
    if (!expected && cluster == null && !stored.isAllowed()) {
      requireRoles(known, request);
    } else if (!expected && cluster != null) {
      requireAggregated(known, stored, request);
    }
    boolean allowed =
        cluster == null ? stored.isAllowed() : ask(cluster, request, stored.isAllowed());
    if (allowed != expected) {
      throw failure(
          "Expected %s to be %s %s, but:%n  %s",
          actual.user(),
          expected ? "allowed to" : "unable to",
          request,
          allowed == stored.isAllowed()
              ? stored.message()
              : "the server answers otherwise than its roles and bindings imply, so another authorizer decides");
    }
    return this;
  }

  private void requireRoles(List<RbacObject> known, AccessRequest request) {
    Set<ObjectKey> keys = known.stream().map(RbacObject::key).collect(toSet());
    for (Binding binding : Iterables.filter(known, Binding.class)) {
      String namespace = binding.key().namespace();
      if ((namespace.isEmpty() || namespace.equals(request.namespace()))
          && binding.subjects().stream().anyMatch(actual::matches)
          && !keys.contains(binding.roleKey())) {
        throw failure(
            "Expected %s to be unable to %s, but:%n  %s grants %s, which is not in the bundle and may allow it. Add that role to the bundle, or assert against a cluster.",
            actual.user(), request, binding.key(), binding.roleKey());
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
