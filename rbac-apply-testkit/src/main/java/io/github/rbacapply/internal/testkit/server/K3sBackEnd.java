package io.github.rbacapply.internal.testkit.server;

import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.k3s.K3sContainer;
import org.testcontainers.utility.DockerImageName;

/**
 * Runs k3s in a container. Testcontainers' reaper removes it if the JVM dies.
 *
 * @param settings where the version comes from
 * @param dockerAnswers asked first, since the constructor of a container already needs Docker
 * @param containers makes a container from an image name
 */
record K3sBackEnd(
    Settings settings,
    BooleanSupplier dockerAnswers,
    Function<DockerImageName, K3sContainer> containers)
    implements BackEnd {

  K3sBackEnd(Settings settings) {
    this(
        settings,
        () -> DockerClientFactory.instance().isDockerAvailable(),
        image -> new K3sContainer(image));
  }

  @Override
  public String name() {
    return "k3s";
  }

  @Override
  public Optional<String> obstacle() {
    return dockerAnswers.getAsBoolean()
        ? Optional.empty()
        : Optional.of("start a Docker engine that allows privileged containers");
  }

  @Override
  public Server start() throws IOException {
    K3sContainer container =
        containers.apply(DockerImageName.parse("rancher/k3s:v" + settings.version() + "-k3s1"));
    try {
      container.start();
      String kubeconfig = container.getKubeConfigYaml();
      Connection connection = Connection.parse(kubeconfig);
      // The container counts as started on a log line, which may come before RBAC is set up.
      connection.awaitReady(() -> {});
      return new K3s(container, kubeconfig, connection.admin(), connection.anonymous());
    } catch (IOException | RuntimeException e) {
      container.stop();
      throw e;
    }
  }

  private record K3s(
      K3sContainer container, String kubeconfig, ApiClient admin, ApiClient anonymous)
      implements Server {
    @Override
    public Optional<String> adminKubeconfig() {
      return Optional.of(kubeconfig);
    }

    @Override
    public void restart() {
      throw new UnsupportedOperationException(
          "A restarted k3s container gets another port, which its clients"
              + " would not find. Use the binaries or conda back end.");
    }

    @Override
    public void close() {
      container.stop();
    }
  }
}
