package io.github.rbacapply.internal.testkit.server;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Installs the binaries from conda-forge into the user's cache folder, once, and runs them. */
record CondaBackEnd(Settings settings) implements BackEnd {
  private static final String ETCD = "etcd=3.4.16";

  @Override
  public String name() {
    return "conda";
  }

  @Override
  public Optional<String> obstacle() {
    if (settings.property("os.name").orElse("").startsWith("Windows")) {
      return Optional.of("run the tests under WSL; the binaries need Linux or macOS");
    }
    return environment().isAvailable()
        ? Optional.empty()
        : Optional.of(
            "put micromamba, mamba or conda on the PATH; the server is then installed into "
                + environment().prefix());
  }

  @Override
  public Server start() throws IOException {
    return LocalServer.start(install(), LocalServer.Flags.BARE, settings.startupTimeout());
  }

  Path install() throws IOException {
    return environment().install();
  }

  private CondaEnvironment environment() {
    String version = settings.version();
    return new CondaEnvironment(
        settings, "kubernetes-" + version, List.of("kubernetes-server=" + version, ETCD));
  }
}
