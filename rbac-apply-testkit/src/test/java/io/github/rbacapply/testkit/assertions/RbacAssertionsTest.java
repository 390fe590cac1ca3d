package io.github.rbacapply.testkit.assertions;

import static io.github.rbacapply.testkit.assertions.RbacAssertions.assertThatAccess;
import static io.github.rbacapply.testkit.assertions.RbacAssertions.assertThatPlan;
import static io.github.rbacapply.testkit.assertions.RbacAssertions.assertThatReconcile;
import static io.github.rbacapply.testkit.assertions.RbacAssertions.assertThatRequests;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.plan.Planner;
import io.github.rbacapply.testkit.InMemoryCluster;
import io.github.rbacapply.testkit.RequestRecorder;
import io.github.rbacapply.testkit.TestCluster;
import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.openapi.apis.RbacAuthorizationV1Api;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

@InMemoryCluster
class RbacAssertionsTest {
  private static final Identity ANN = Identity.ofUser("ann");
  private static final AccessRequest SCALE =
      AccessRequest.to("get").onResource("apps", "deployments/scale").in("default");
  private static final Role ROLE =
      Role.of(ObjectKey.role("default", "r"), Rule.onResource("apps", "deployments/scale", "get"));
  private static final Binding BINDING =
      Binding.of(ObjectKey.roleBinding("default", "b"), RoleRef.role("r"), Subject.user("ann"));
  private static final Bundle BUNDLE = Bundle.of(ROLE, BINDING);

  private static void fails(ThrowingCallable assertion, String... saying) {
    assertThatThrownBy(assertion)
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll(saying);
  }

  @Test
  void access_explainsItselfWithAndWithoutACluster(TestCluster cluster) {
    RbacApplier.on(OfficialClient.cluster(cluster.admin())).build().apply(BUNDLE).orThrow();
    for (AccessAssert ann :
        List.of(assertThatAccess(cluster, ANN), assertThatAccess(BUNDLE, ANN))) {
      ann.can(SCALE)
          .canThrough(BINDING.key(), SCALE)
          .cannot(SCALE.in("other"))
          .cannot(AccessRequest.to("get").onUrl("/metrics"));
      fails(
          () -> ann.cannot(SCALE),
          "ann to be unable to",
          "RoleBinding/default/b",
          "deployments/scale");
      fails(() -> ann.can(SCALE.in("other")), "ann to be allowed to", "other");
      fails(
          () -> ann.canThrough(ObjectKey.clusterRoleBinding("x"), SCALE),
          "ClusterRoleBinding/x",
          "RoleBinding/default/b");
    }
  }

  @Test
  void cannot_withARoleOutsideTheBundle_failsWhereItsBindingApplies() {
    RoleRef admin = RoleRef.clusterRole("cluster-admin");
    Bundle wide =
        Bundle.of(
            Binding.of(
                ObjectKey.clusterRoleBinding("b"), admin, Subject.group("system:authenticated")));
    Bundle local = Bundle.of(Binding.of(BINDING.key(), admin, Subject.user("ann")));
    fails(
        () -> assertThatAccess(wide, ANN).cannot(SCALE),
        "ClusterRole/cluster-admin, which is not in the bundle");
    fails(
        () -> assertThatAccess(local, ANN).cannot(SCALE),
        "RoleBinding/default/b",
        "ClusterRole/cluster-admin");
    assertThatAccess(local, ANN).cannot(SCALE.in("other"));
    assertThatAccess(local, Identity.ofUser("bo")).cannot(SCALE);
  }

  @Test
  void requests_listsTheOffenders(TestCluster cluster) throws ApiException {
    var recorder = new RequestRecorder();
    var api = new RbacAuthorizationV1Api(recorder.wrap(cluster.admin()));
    api.listNamespacedRole("default").execute();
    api.listClusterRole().execute();
    assertThatRequests(recorder)
        .wroteNothing()
        .wereNeverForbidden()
        .stayedWithin(Scope.of("default").withClusterScoped());
    fails(
        () -> assertThatRequests(recorder).stayedWithin(Scope.of("default")),
        "1 of 2",
        "clusterroles");

    api.listRoleForAllNamespaces().execute();
    fails(
        () -> assertThatRequests(recorder).stayedWithin(Scope.of("default").withClusterScoped()),
        "1 of 3",
        "roles");
    assertThatThrownBy(
            new RbacAuthorizationV1Api(recorder.wrap(cluster.asUser("ann"))).listClusterRole()
                ::execute)
        .isInstanceOf(ApiException.class);
    fails(() -> assertThatRequests(recorder).wereNeverForbidden(), "403");
  }

  @Test
  void reconcile_thatIgnoresItsClient_doesNotPass(TestCluster cluster) {
    fails(
        () -> assertThatReconcile(cluster.admin(), client -> {}).isIdempotent(),
        "nothing was checked");
    fails(
        () -> assertThatReconcile(cluster.admin(), client -> {}).staysWithin(Scope.of("a")),
        "nothing was checked");
  }

  @Test
  void reconcile_thatIsDeniedEverything_isNotIdempotent(TestCluster cluster) {
    Bundle desired = Bundle.of(Account.of(cluster.namespace(), "a"));
    fails(
        () ->
            assertThatReconcile(
                    cluster.asUser("nobody"),
                    client -> {
                      var unused =
                          RbacApplier.on(OfficialClient.cluster(client)).build().apply(desired);
                    })
                .isIdempotent(),
        "first run");
  }

  @Test
  void plan_isPrintedOnFailure() {
    Plan plan =
        Planner.plan(
            BUNDLE,
            List.of(
                Stored.of(ROLE), Stored.of(BINDING.withSubjects(List.of(Subject.user("100%"))))),
            Policy.defaults());
    ObjectKey key = BINDING.key();
    assertThatPlan(plan)
        .hasExactlyChanges(Map.of(key, Action.UPDATE))
        .hasChange(ROLE.key(), Action.NONE)
        .addsSubjects(key, Subject.user("ann"))
        .removesSubjects(key, Subject.user("100%"));
    List.<Consumer<PlanAssert>>of(
            PlanAssert::isConverged,
            that -> that.hasExactlyChanges(Map.of()),
            that -> that.hasChange(key, Action.CREATE),
            that -> that.hasChange(ObjectKey.clusterRole("x"), Action.NONE),
            that -> that.addsSubjects(key),
            that -> that.removesSubjects(key))
        .forEach(
            wrong ->
                fails(
                    () -> wrong.accept(assertThatPlan(plan)),
                    "update RoleBinding/default/b (+User ann; -User 100%)"));
  }
}
