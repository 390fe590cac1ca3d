package io.github.rbacapply.internal.testkit.server;

import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Uses a cluster that someone else started, and only when told to by name. */
record ExistingBackEnd(Settings settings) implements BackEnd {
  @Override
  public String name() {
    return "existing";
  }

  @Override
  public Optional<String> obstacle() {
    boolean named = settings.property(Settings.BACK_END).filter(name()::equals).isPresent();
    return named && settings.property(Settings.KUBECONFIG).isPresent()
        ? Optional.empty()
        : Optional.of(
            "for a disposable cluster of your own, pass -D%s=existing -D%s=FILE"
                .formatted(Settings.BACK_END, Settings.KUBECONFIG));
  }

  @Override
  public Server start() throws IOException {
    Path file = Path.of(settings.property(Settings.KUBECONFIG).orElseThrow());
    if (!Files.isRegularFile(file)) {
      throw new IOException("-D" + Settings.KUBECONFIG + "=" + file + " is not a file.");
    }
    Path usual = settings.home().resolve(".kube/config");
    if (Files.exists(usual) && Files.isSameFile(file, usual)) {
      throw new IOException(
          file
              + " is your default kubeconfig, whose current context may be any cluster, and"
              + " tests change RBAC cluster-wide. Give the test cluster a kubeconfig of its own.");
    }
    Connection connection = Connection.read(file);
    connection.awaitReady(settings.startupTimeout(), () -> {});
    return new Existing(connection.admin(), connection.anonymous());
  }

  private record Existing(ApiClient admin, ApiClient anonymous) implements Server {
    @Override
    public boolean isPermanent() {
      return true;
    }

    @Override
    public void close() {
      admin.getHttpClient().connectionPool().evictAll();
    }
  }
}
