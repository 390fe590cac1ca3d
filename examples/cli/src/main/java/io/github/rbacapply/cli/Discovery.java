package io.github.rbacapply.cli;

import io.github.rbacapply.access.DiscoveryDocument;
import io.github.rbacapply.access.ResourceCatalog;
import io.github.rbacapply.model.InvalidInputException;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.ApiException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okhttp3.Response;

/** Asks a cluster which resources are namespaced. The library's own part in this is pure. */
final class Discovery {
  private static final int TIMEOUT_SECONDS = 30;

  private Discovery() {}

  /** Fails if the cluster does not answer: narrowing without it could take access away. */
  static ResourceCatalog catalog(ApiClient client, Terminal terminal) {
    ResourceCatalog catalog = ResourceCatalog.empty();
    for (String root : List.of("/api", "/apis")) {
      DiscoveryDocument index = get(client, root);
      catalog = catalog.plus(index.catalog());
      for (String path : index.paths()) {
        try {
          catalog = catalog.plus(get(client, path).catalog());
        } catch (UncheckedIOException e) {
          catalog = catalog.plus(DiscoveryDocument.unavailable(path).catalog());
        }
      }
    }
    catalog
        .unavailable()
        .forEach(
            group ->
                terminal.note(
                    "warning: discovery of "
                        + group
                        + " failed, so the scope of its resources may be unknown."));
    return catalog;
  }

  private static DiscoveryDocument get(ApiClient client, String path) {
    try {
      Call call =
          client.buildCall(
              null,
              path,
              "GET",
              new ArrayList<>(),
              new ArrayList<>(),
              null,
              new HashMap<>(Map.of("Accept", DiscoveryDocument.ACCEPT)),
              new HashMap<>(),
              new HashMap<>(),
              new String[] {"BearerToken"},
              null);
      call.timeout().timeout(TIMEOUT_SECONDS, TimeUnit.SECONDS);
      try (Response response = call.execute()) {
        if (!response.isSuccessful()) {
          throw new IOException("the server answered " + response.code());
        }
        return DiscoveryDocument.parse(response.body().string());
      }
    } catch (IOException | ApiException | InvalidInputException e) {
      throw new UncheckedIOException(
          "--narrow needs discovery, and GET "
              + path
              + " failed: "
              + e.getMessage()
              + ". Nothing was changed.",
          new IOException(e));
    }
  }
}
