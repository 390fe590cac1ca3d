package io.github.rbacapply.internal.testkit.state;

import io.github.rbacapply.access.ResourceCatalog;
import io.github.rbacapply.apply.Discovery;
import io.github.rbacapply.client.OfficialClient;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;

/** Where tests learn the scopes of custom resources. */
public final class Scopes {
  public static final String WAYS_TO_SAY =
      "Pass knowing(...) the catalog() of its manifests, the result of Discovery.read, or that of ResourceCatalog.with.";

  private Scopes() {}

  public static ResourceCatalog discover(ApiClient client) {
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
