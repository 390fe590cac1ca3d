package io.github.rbacapply.testkit.assertions;

import io.github.rbacapply.access.Identity;
import io.github.rbacapply.access.ResourceCatalog;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.testkit.RequestRecorder;
import io.github.rbacapply.testkit.ShippedOperator;
import io.github.rbacapply.testkit.TestCluster;
import io.github.rbacapply.testkit.UsedRights;
import io.kubernetes.client.openapi.ApiClient;

/**
 * Entry points of the assertions. A failure says what happened instead, and why.
 *
 * <pre>{@code
 * assertThatAccess(cluster, Identity.ofAccount("ops", "agent"))
 *     .can(AccessRequest.to("list").onResource("", "pods").in("team-a"))
 *     .cannot(AccessRequest.to("get").onResource("", "secrets").in("team-a"));
 * assertThatReconcile(cluster.admin(), client -> new MyReconciler(client).reconcile("team-a"))
 *     .isIdempotent();
 * }</pre>
 */
public final class RbacAssertions {
  private RbacAssertions() {}

  /**
   * Asserts what someone may do in a cluster. The server decides, and is given a moment to catch up
   * with a write.
   */
  public static AccessAssert assertThatAccess(TestCluster cluster, Identity who) {
    return AccessAssert.in(cluster, who);
  }

  /** Asserts what someone may do under a bundle alone, with no cluster. */
  public static AccessAssert assertThatAccess(Bundle bundle, Identity who) {
    return AccessAssert.under(bundle, who);
  }

  /**
   * Asserts how {@code reconcile} behaves. Each assertion runs it, with a recorded copy of {@code
   * client}.
   */
  public static ReconcileAssert assertThatReconcile(
      ApiClient client, ReconcileAssert.Reconcile reconcile) {
    return new ReconcileAssert(client, reconcile);
  }

  /** Asserts something about the requests that have been recorded. */
  public static RequestsAssert assertThatRequests(RequestRecorder recorder) {
    return new RequestsAssert(recorder.requests(), ResourceCatalog::empty);
  }

  /**
   * Asserts that an operator's manifests grant what it has used in this test class, and no more.
   *
   * <pre>{@code
   * assertThatRights(shipped).areSufficient().areAllUsed(Rule.onResource("", "events", "patch"));
   * }</pre>
   */
  public static RightsAssert assertThatRights(ShippedOperator shipped) {
    return assertThatRights(shipped.usedRights(), shipped.bundle());
  }

  /** Asserts the same of any recorded requests and any bundle. */
  public static RightsAssert assertThatRights(UsedRights used, Bundle shipped) {
    return new RightsAssert(used, shipped);
  }

  /** Asserts what a plan would do. */
  public static PlanAssert assertThatPlan(Plan plan) {
    return new PlanAssert(plan);
  }
}
