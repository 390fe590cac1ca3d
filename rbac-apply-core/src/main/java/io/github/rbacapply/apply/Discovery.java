package io.github.rbacapply.apply;

import io.github.rbacapply.access.ResourceCatalog;
import io.github.rbacapply.cluster.DiscoveryDocument;
import io.github.rbacapply.model.InvalidInputException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks a cluster which of its resources are namespaced. Any authenticated caller may. */
public final class Discovery {
  private static final Logger LOG = LoggerFactory.getLogger(Discovery.class);
  private static final Duration TIMEOUT = Duration.ofSeconds(15);

  private Discovery() {}

  /**
   * Returns the resources that the cluster serves: in two requests, or in one more for each group
   * version if it lacks aggregated discovery. Nothing is retried. A group version that fails is
   * listed in {@link ResourceCatalog#unavailable}, and the rest is returned.
   *
   * @throws IOException if {@code /api} or {@code /apis} cannot be read
   * @throws InterruptedException if the thread was interrupted while it waited
   */
  public static ResourceCatalog read(Cluster cluster) throws IOException, InterruptedException {
    ResourceCatalog catalog = ResourceCatalog.empty();
    for (String root : List.of("/api", "/apis")) {
      DiscoveryDocument document = fetch(cluster, root, DiscoveryDocument.ACCEPT);
      catalog = catalog.plus(document.catalog());
      for (String path : document.paths()) {
        catalog = catalog.plus(fetchGroupVersion(cluster, path).catalog());
      }
    }
    return catalog;
  }

  private static DiscoveryDocument fetchGroupVersion(Cluster cluster, String path)
      throws InterruptedException {
    try {
      return fetch(cluster, path, "application/json");
    } catch (IOException e) {
      if (Thread.interrupted()) {
        throw new InterruptedException("Interrupted while reading " + path);
      }
      LOG.debug("Discovery of {} failed with {}", path, e.getClass().getName());
      return DiscoveryDocument.unavailable(path);
    }
  }

  private static DiscoveryDocument fetch(Cluster cluster, String path, String accept)
      throws IOException, InterruptedException {
    Cluster.Response response =
        cluster.send(new Cluster.Request("GET", path, accept, null, TIMEOUT));
    if (response.status() != 200) {
      throw new IOException(
          "Discovery failed: GET %s got status %d. Check the client's address and credentials, then try again."
              .formatted(path, response.status()));
    }
    try {
      return DiscoveryDocument.parse(response.body());
    } catch (InvalidInputException e) {
      throw new IOException("Discovery failed at " + path + ": " + e.getMessage(), e);
    }
  }
}
