package io.github.rbacapply.testkit.assertions;

import io.github.rbacapply.access.ResourceCatalog;
import io.github.rbacapply.apply.Discovery;
import io.github.rbacapply.client.OfficialClient;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;

/** Where assertions learn the scopes of custom resources. */
final class Scopes {
  static final String WAYS_TO_SAY =
      "Pass knowing(...) the catalog() of its manifests, the result of Discovery.read, or that of ResourceCatalog.with.";

  private Scopes() {}

  static ResourceCatalog discover(ApiClient client) {
    try {
      return Discovery.read(OfficialClient.cluster(client));
    } catch (IOException e) {
      throw new AssertionError(e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError("Interrupted during discovery.", e);
    }
  }
}
