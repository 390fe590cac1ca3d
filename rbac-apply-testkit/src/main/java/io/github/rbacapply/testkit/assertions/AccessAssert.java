package io.github.rbacapply.testkit.assertions;

import com.google.common.util.concurrent.Uninterruptibles;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Authorizer;
import io.github.rbacapply.access.Decision;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.testkit.state.ClusterRbac;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.testkit.TestCluster;
import java.time.Duration;
import java.util.function.Supplier;
import org.assertj.core.api.AbstractAssert;
import org.jspecify.annotations.Nullable;

/** Assertions about what one identity may do. */
public final class AccessAssert extends AbstractAssert<AccessAssert, Identity> {
  private static final int MOST_POLLS = 250;

  private final Supplier<Authorizer> authorizer;
  private final @Nullable TestCluster cluster;

  private AccessAssert(
      Identity who, Supplier<Authorizer> authorizer, @Nullable TestCluster cluster) {
    super(who, AccessAssert.class);
    this.authorizer = authorizer;
    this.cluster = cluster;
  }

  static AccessAssert in(TestCluster cluster, Identity who) {
    return new AccessAssert(who, () -> ClusterRbac.authorizer(cluster.admin()), cluster);
  }

  static AccessAssert under(Bundle bundle, Identity who) {
    return new AccessAssert(who, () -> Authorizer.of(bundle.requireNamespaces().objects()), null);
  }

  /** Verifies that the request is allowed; otherwise says why no binding grants it. */
  public AccessAssert can(AccessRequest request) {
    return answers(request, true);
  }

  /** Verifies that the request is denied; otherwise names the binding and rule that grant it. */
  public AccessAssert cannot(AccessRequest request) {
    return answers(request, false);
  }

  /**
   * Verifies that the request is allowed, and that {@code binding} is one of those that grant it.
   */
  public AccessAssert canThrough(ObjectKey binding, AccessRequest request) {
    Decision decision = can(request).authorizer.get().explain(actual, request);
    if (decision.grants().stream().noneMatch(grant -> grant.binding().equals(binding))) {
      throw failure("Expected %s to grant it, but:%n  %s", binding, decision);
    }
    return this;
  }

  private AccessAssert answers(AccessRequest request, boolean expected) {
    Decision stored = authorizer.get().explain(actual, request);
    boolean allowed =
        cluster == null ? stored.isAllowed() : ask(cluster, request, stored.isAllowed());
    if (allowed != expected) {
      throw failure(
          "Expected %s to be %s %s, but:%n  %s",
          actual.user(),
          expected ? "allowed to" : "unable to",
          request,
          allowed == stored.isAllowed()
              ? stored.reason()
              : "the server answers otherwise than its roles and bindings imply, so another authorizer decides");
    }
    return this;
  }

  /**
   * Waits for the server to agree with what it stores, not with the test: a stale answer must not
   * pass either.
   */
  private boolean ask(TestCluster server, AccessRequest request, boolean implied) {
    String resource = !request.url().isEmpty() ? request.url() : qualified(request);
    for (int polls = 0; polls < MOST_POLLS; polls++) {
      if (server.allows(actual, request.verb(), resource, request.namespace(), request.name())
          == implied) {
        return implied;
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
    }
    return !implied;
  }

  private static String qualified(AccessRequest request) {
    int slash = request.resource().indexOf('/');
    return new StringBuilder(request.resource())
        .insert(
            slash < 0 ? request.resource().length() : slash,
            request.apiGroup().isEmpty() ? "" : "." + request.apiGroup())
        .toString();
  }
}
