package io.github.rbacapply.it.applier;

import io.github.rbacapply.apply.Cluster;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.testkit.TestCluster;
import io.kubernetes.client.openapi.ApiClient;

/** Connects the applier to the test cluster. */
final class Transport {
  private Transport() {}

  static Cluster connect(TestCluster cluster, ApiClient client) {
    return OfficialClient.cluster(client);
  }
}
