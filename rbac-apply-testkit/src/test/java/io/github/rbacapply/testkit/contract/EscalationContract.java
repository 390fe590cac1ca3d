package io.github.rbacapply.testkit.contract;

import static io.github.rbacapply.testkit.contract.Fixtures.ANN;
import static io.github.rbacapply.testkit.contract.Fixtures.BO;
import static io.github.rbacapply.testkit.contract.Fixtures.MANAGE;
import static io.github.rbacapply.testkit.contract.Fixtures.READ_PODS;
import static io.github.rbacapply.testkit.contract.Fixtures.READ_SECRETS;
import static io.github.rbacapply.testkit.contract.Fixtures.binding;
import static io.github.rbacapply.testkit.contract.Fixtures.clusterUserWith;
import static io.github.rbacapply.testkit.contract.Fixtures.role;
import static io.github.rbacapply.testkit.contract.Fixtures.rule;
import static io.github.rbacapply.testkit.contract.Fixtures.settle;
import static io.github.rbacapply.testkit.contract.Fixtures.userWith;

import com.google.gson.JsonObject;
import io.github.rbacapply.testkit.Api;
import io.github.rbacapply.testkit.TestCluster;
import org.junit.jupiter.api.Test;

/** Nobody grants what they do not hold. */
interface EscalationContract {
  String NOT_HELD = "attempting to grant RBAC permissions not currently held";

  @Test
  default void bindingToUnheldRules_isRefusedEvenEmptyOrDry(TestCluster cluster) throws Exception {
    var admin = Api.admin(cluster);
    admin.post(admin.roles(), role("secrets", READ_SECRETS)).is(201);
    Api user = userWith(cluster, MANAGE);
    user.post(user.bindings(), binding("b", "secrets", ANN))
        .is(403, NOT_HELD + ":\n{APIGroups:[\"\"], Resources:[\"secrets\"], Verbs:[\"get\"]}")
        .has("reason", "Forbidden");
    user.post(user.bindings() + "?dryRun=All", binding("b", "secrets")).is(403, NOT_HELD);
  }

  @Test
  default void bind_liftsTheCheckAlsoForAMissingRole(TestCluster cluster) throws Exception {
    Api user =
        userWith(
            cluster,
            MANAGE,
            "{verbs: [bind], apiGroups: ['*'], resources: [clusterroles], resourceNames: [cluster-admin, NS-missing]}");
    user.post(user.bindings(), binding("a", "ClusterRole", "cluster-admin", ANN, "")).is(201);
    user.post(user.bindings(), binding("b", "ClusterRole", "NS-missing", ANN, "")).is(201);
    user.post(user.bindings(), binding("c", "missing", ANN)).is(404).has("details.name", "missing");
  }

  @Test
  default void unheldBinding_canBeDeletedButNotShrunk(TestCluster cluster) throws Exception {
    var admin = Api.admin(cluster);
    admin.post(admin.roles(), role("secrets", READ_SECRETS)).is(201);
    JsonObject stored =
        admin.post(admin.bindings(), binding("b", "secrets", ANN, BO)).is(201).body();
    Api user = userWith(cluster, MANAGE);
    String path = user.bindings() + "/b";
    user.patch(path, "{subjects: [" + ANN + "]}").is(403, NOT_HELD);
    user.patch(path, "{metadata: {labels: {a: b}}}").is(403, NOT_HELD);
    user.put(path, stored).is(200);
    user.patch(path, "{metadata: {finalizers: ['example.com/hold']}}").is(200);
    user.patch(path, "{metadata: {finalizers: null}}").is(200);
    user.delete(path).is(200);
  }

  @Test
  default void unheldRole_canOnlyBeEmptied(TestCluster cluster) throws Exception {
    var admin = Api.admin(cluster);
    admin.post(admin.roles(), role("r", READ_SECRETS, READ_PODS)).is(201);
    Api user = userWith(cluster, MANAGE);
    user.put(user.roles() + "/r", role("r", READ_SECRETS)).is(403, NOT_HELD);
    user.put(user.roles() + "/r", role("r")).is(200);
  }

  @Test
  default void wildcards_areHeldOnlyThroughWildcards(TestCluster cluster) throws Exception {
    Api user =
        userWith(
            cluster,
            MANAGE,
            rule("get, list", "", "pods"),
            "{verbs: [get], apiGroups: [''], resources: [secrets], resourceNames: ['']}");
    user.post(user.roles(), role("a", READ_PODS)).is(201);
    user.post(user.roles(), role("b", rule("'*'", "", "pods"))).is(403, NOT_HELD);
    user.post(user.roles(), role("c", READ_SECRETS)).is(403, NOT_HELD);
  }

  @Test
  default void escalateByName_worksForPutOnly(TestCluster cluster) throws Exception {
    Api user =
        userWith(
            cluster,
            MANAGE,
            "{verbs: [escalate], apiGroups: ['*'], resources: [roles], resourceNames: [r]}");
    user.post(user.roles(), role("r", READ_SECRETS)).is(403, NOT_HELD);
    user.put(user.roles() + "/r", role("r", READ_SECRETS)).is(201);
  }

  @Test
  default void aggregationRule_needsEveryRight(TestCluster cluster) throws Exception {
    clusterUserWith(cluster, rule("create", "*", "clusterroles"))
        .post(
            Api.CLUSTER_ROLES,
            "{metadata: {name: NS}, aggregationRule: {clusterRoleSelectors: [{matchLabels: {to: NS}}]}}")
        .is(403, "must have cluster-admin privileges to use the aggregationRule");
  }

  @Test
  default void clusterBindingToARole_failsOnTheLookupBeforeValidation(TestCluster cluster)
      throws Exception {
    clusterUserWith(cluster, rule("create", "*", "clusterrolebindings"))
        .post(Api.CLUSTER_BINDINGS, binding("NS", "r", ANN))
        .is(400, "Namespace parameter required");
  }

  @Test
  default void dryRunCreate_reportsAClashOfNamesLast(TestCluster cluster) throws Exception {
    Api user = userWith(cluster, MANAGE);
    String dryRun = user.bindings() + "?dryRun=All";
    user.post(dryRun, binding("own", "own", ANN)).is(409).has("reason", "AlreadyExists");
    user.post(dryRun, binding("own", "own", "{kind: User}")).is(422);
    user.post(dryRun, binding("own", "ClusterRole", "cluster-admin", ANN, "")).is(403, NOT_HELD);
    user.post(user.roles() + "?dryRun=All", role("dry")).is(201);
    user.post(dryRun, binding("own", "dry", ANN)).is(404).has("details.name", "dry");
  }

  @Test
  default void deletingOnesOwnBinding_locksOneOut(TestCluster cluster) throws Exception {
    Api user = userWith(cluster, MANAGE);
    user.delete(user.bindings() + "/own").is(200);
    settle(cluster);
    user.post(user.bindings(), binding("own", "own", "{kind: User, name: NS}"))
        .is(403, "cannot create resource");
  }
}
