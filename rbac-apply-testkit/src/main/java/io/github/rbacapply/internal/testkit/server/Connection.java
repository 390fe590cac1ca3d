package io.github.rbacapply.internal.testkit.server;

import static com.google.common.base.Preconditions.checkState;

import io.github.rbacapply.internal.testkit.http.Clients;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.util.ClientBuilder;
import io.kubernetes.client.util.KubeConfig;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The clients for a real server: one with a kubeconfig's credentials and one with none. */
record Connection(ApiClient admin, ApiClient anonymous) {
  static Connection parse(String kubeconfig) throws IOException {
    return of(KubeConfig.loadKubeConfig(new StringReader(kubeconfig)));
  }

  static Connection read(Path file) throws IOException {
    KubeConfig config = KubeConfig.loadKubeConfig(new StringReader(Files.readString(file)));
    config.setFile(file.toAbsolutePath().toFile());
    return of(config);
  }

  private static Connection of(KubeConfig config) throws IOException {
    ClientBuilder builder = ClientBuilder.kubeconfig(config);
    ApiClient admin = builder.build();
    return new Connection(admin, builder.setAuthentication(client -> {}).build());
  }

  /** Waits until the built-in roles and namespaces exist. {@code checkAlive} throws to give up. */
  void awaitReady(Duration limit, Runnable checkAlive) throws IOException {
    for (String path :
        List.of("/readyz", "/api/v1/namespaces/kube-system", "/api/v1/namespaces/default")) {
      Polling.until(
          limit,
          () -> {
            checkAlive.run();
            try {
              Clients.Reply reply = Clients.send(admin, "GET", path, null);
              checkState(
                  reply.code() != 401,
                  "%s rejects the kubeconfig's credentials.",
                  admin.getBasePath());
              return reply.code() == 200
                  ? Optional.empty()
                  : Optional.of(path + " answers " + reply);
            } catch (UncheckedIOException e) {
              return Optional.of(admin.getBasePath() + ": " + e.getMessage());
            }
          });
    }
  }
}
