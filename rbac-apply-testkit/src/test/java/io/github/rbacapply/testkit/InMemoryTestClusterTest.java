package io.github.rbacapply.testkit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import io.github.rbacapply.internal.testkit.server.Server;
import org.junit.jupiter.api.Test;

@InMemoryCluster
class InMemoryTestClusterTest extends TestClusterCases {
  @Test
  void namespaceDeletion_onRequest_waitsForFinalizers() throws Exception {
    cluster.startControllers(Controller.NAMESPACE_DELETION, Controller.DEFAULT_ACCOUNT);
    var api = Api.admin(cluster);
    String namespace = "/api/v1/namespaces/" + cluster.namespace();
    api.get(api.accounts() + "/default").is(200);
    api.post(api.roles(), "{metadata: {name: held, finalizers: ['example.com/hold']}}").is(201);

    api.delete(namespace).is(200);
    api.get(api.accounts() + "/default").is(404);
    api.get(namespace).is(200);

    api.patch(api.roles() + "/held", "{metadata: {finalizers: null}}").is(200);
    api.get(namespace).is(404);
  }

  @Test
  void close_onAPermanentCluster_deletesOnlyTheNamespacesItMade() {
    Server existing = mock(Server.class);
    when(existing.admin()).thenReturn(cluster.admin());
    when(existing.isPermanent()).thenReturn(true);
    String made;
    try (TestCluster view = TestCluster.sharing(existing)) {
      view.createNamespace(cluster.namespace());
      made = view.namespace();
    }

    Api.admin(cluster).get("/api/v1/namespaces/" + made).has("status.phase", "Terminating");
    Api.admin(cluster).get("/api/v1/namespaces/NS").has("status.phase", "Active");
  }

  @Test
  void closed_refusesRequests() {
    var api = Api.admin(cluster);
    cluster.close();
    assertThatThrownBy(() -> api.get("/version")).hasMessageContaining("closed");
  }

  /** Not in the contract, because a real server waits three seconds before it says the same. */
  @Test
  void read_ofAFutureVersion_timesOut() {
    var api = Api.admin(cluster);
    api.get(api.roles() + "?resourceVersion=99999999").is(504, "Too large resource version");
    api.get(Api.CLUSTER_ROLES + "/view?resourceVersion=99999999").is(504);
  }
}
