package io.github.rbacapply.testkit;

import static io.github.rbacapply.testkit.Eventually.eventually;
import static io.github.rbacapply.testkit.assertions.RbacAssertions.assertThatAccess;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Identity;
import io.kubernetes.client.openapi.apis.CoreV1Api;
import org.junit.jupiter.api.Test;

@RealCluster
class RealTestClusterTest extends TestClusterCases {
  @Test
  @RealCluster(controllers = {Controller.DEFAULT_ACCOUNT, Controller.AGGREGATION})
  void controllers_runOnRequest() throws Exception {
    var core = new CoreV1Api(cluster.admin());
    eventually(
        () ->
            assertThat(core.listNamespacedServiceAccount(cluster.namespace()).execute().getItems())
                .extracting(account -> account.getMetadata().getName())
                .containsExactly("default"));
    Api api = Api.admin(cluster);
    createAggregatedRole(api);
    eventually(
        () ->
            assertThat(api.get(Api.CLUSTER_ROLES + "/NS").at("rules").toString())
                .contains("secrets"));
  }

  @Test
  void cannot_throughAnAggregatedRoleThatIsStillEmpty_fails() {
    Api api = Api.admin(cluster);
    createAggregatedRole(api);
    api.post(
            api.bindings(),
            "{metadata: {name: b}, roleRef: {kind: ClusterRole, name: NS}, subjects: [{kind: User, name: ann}]}")
        .is(201);
    AccessRequest secrets =
        AccessRequest.to("get").onResource("", "secrets").in(cluster.namespace());
    assertThatThrownBy(() -> assertThatAccess(cluster, Identity.ofUser("ann")).cannot(secrets))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("ClusterRole/" + cluster.namespace());
  }

  private static void createAggregatedRole(Api api) {
    api.post(
            Api.CLUSTER_ROLES,
            "{metadata: {name: NS-part, labels: {to: NS}}, rules: [{verbs: [get], apiGroups: [''], resources: [secrets]}]}")
        .is(201);
    api.post(
            Api.CLUSTER_ROLES,
            "{metadata: {name: NS}, aggregationRule: {clusterRoleSelectors: [{matchLabels: {to: NS}}]}}")
        .is(201);
  }
}
