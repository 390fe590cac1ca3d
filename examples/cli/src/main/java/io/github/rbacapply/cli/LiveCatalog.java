package io.github.rbacapply.cli;

import io.github.rbacapply.access.ResourceCatalog;
import io.github.rbacapply.apply.Discovery;
import io.github.rbacapply.client.OfficialClient;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;

/** Learns the scopes of resources from the cluster, for {@code --narrow}. */
final class LiveCatalog {
  private LiveCatalog() {}

  /** Fails if the cluster does not answer: narrowing without it could take access away. */
  static ResourceCatalog read(ApiClient client) {
    try {
      return Discovery.read(OfficialClient.cluster(client));
    } catch (IOException e) {
      throw new UncheckedIOException(
          "--narrow needs discovery, and nothing was changed: " + e.getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new UncheckedIOException(
          "Interrupted, and nothing was changed.", new InterruptedIOException());
    }
  }
}
