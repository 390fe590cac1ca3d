package io.github.rbacapply.testkit;

import static io.github.rbacapply.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.kubernetes.client.openapi.apis.CoreV1Api;
import io.kubernetes.client.openapi.apis.RbacAuthorizationV1Api;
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
    eventually(
        () ->
            assertThat(
                    new RbacAuthorizationV1Api(cluster.admin())
                        .readClusterRole("view")
                        .execute()
                        .getRules())
                .isNotEmpty());
  }
}
