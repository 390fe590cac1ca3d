package io.github.rbacapply.internal.testkit.server;

import com.google.common.collect.ObjectArrays;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.k3s.K3sContainer;
import org.testcontainers.utility.DockerImageName;

/**
 * Runs k3s in a container. Testcontainers' reaper removes it if the JVM dies.
 *
 * @param settings where the image and the timeout come from
 * @param dockerAnswers asked first, since the constructor of a container already needs Docker
 * @param containers makes a container from an image name
 */
record K3sBackEnd(
    Settings settings,
    BooleanSupplier dockerAnswers,
    Function<DockerImageName, K3sContainer> containers)
    implements BackEnd {
  /** No test needs these, and until metrics-server is ready no namespace finishes deleting. */
  private static final String WITHOUT_ADD_ONS =
      "--disable=metrics-server,coredns,local-storage,servicelb";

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
    // With an older core, K3sContainer misses a class only after it has started its container.
    String core = String.valueOf(DockerClientFactory.class.getPackage().getImplementationVersion());
    if (core.startsWith("1.")) {
      return Optional.of(
          "use Testcontainers 2.0.5 or later in place of %s; under Spring Boot's parent, set the property testcontainers.version"
              .formatted(core));
    }
    return dockerAnswers.getAsBoolean()
        ? Optional.empty()
        : Optional.of("start a Docker engine that allows privileged containers");
  }

  @Override
  public boolean mayFailWithoutObstacle() {
    return true;
  }

  @Override
  public Server start() throws IOException {
    Duration limit = settings.startupTimeout();
    K3sContainer container = containers.apply(image());
    try {
      // The container's own command holds the name under which it is reached.
      container.setCommand(ObjectArrays.concat(container.getCommandParts(), WITHOUT_ADD_ONS));
      container.withStartupTimeout(limit);
      container.start();
      // The container counts as started on a log line, which may come before RBAC is set up.
      return WholeCluster.await(container.getKubeConfigYaml(), limit, container::stop);
    } catch (IOException | RuntimeException | LinkageError e) {
      container.stop();
      throw e;
    }
  }

  private DockerImageName image() {
    String name =
        settings
            .property(Settings.K3S_IMAGE)
            .orElse("rancher/k3s:v" + settings.version() + "-k3s1");
    try {
      DockerImageName image = DockerImageName.parse(name);
      image.assertValid();
      return image.asCompatibleSubstituteFor("rancher/k3s");
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "-D%s=%s is not an image's name. Give one such as rancher/k3s:v%s-k3s1."
              .formatted(Settings.K3S_IMAGE, name, Settings.DEFAULT_VERSION),
          e);
    }
  }
}
