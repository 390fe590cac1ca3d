package io.github.rbacapply.internal.testkit.server;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Installs the binaries from conda-forge into the user's cache folder, once, and runs them. */
record CondaBackEnd(Settings settings) implements BackEnd {
  private static final Logger log = LoggerFactory.getLogger(CondaBackEnd.class);
  private static final String ETCD = "etcd=3.4.16";
  private static final Duration INSTALL_LIMIT = Duration.ofMinutes(15);

  @Override
  public String name() {
    return "conda";
  }

  @Override
  public Optional<String> obstacle() {
    if (settings.property("os.name").orElse("").startsWith("Windows")) {
      return Optional.of("run the tests under WSL; the binaries need Linux or macOS");
    }
    return Files.exists(marker()) || installer().isPresent()
        ? Optional.empty()
        : Optional.of(
            "put micromamba, mamba or conda on the PATH; the server is then installed into "
                + prefix());
  }

  @Override
  public Server start() throws IOException {
    return LocalServer.start(install());
  }

  /** Returns the folder of binaries. Threads and JVMs that call this at once install only once. */
  Path install() throws IOException {
    if (!Files.exists(marker())) {
      Files.createDirectories(settings.cacheFolder());
      synchronized (CondaBackEnd.class) {
        try (FileChannel lock =
            FileChannel.open(
                sibling(".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
          lock.lock();
          if (!Files.exists(marker())) {
            runInstaller();
            Files.createFile(marker());
          }
        }
      }
    }
    return prefix().resolve("bin");
  }

  private void runInstaller() throws IOException {
    if (Files.exists(prefix())) {
      // Without the marker, this is what an interrupted install left.
      MoreFiles.deleteRecursively(prefix(), RecursiveDeleteOption.ALLOW_INSECURE);
    }
    log.info("Installing Kubernetes {} from conda-forge into {}", settings.version(), prefix());
    List<String> command =
        List.of(
            installer().orElseThrow().toString(),
            "create",
            "--yes",
            "--prefix",
            prefix().toString(),
            "--override-channels",
            "--channel",
            "conda-forge",
            "kubernetes-server=" + settings.version(),
            ETCD);
    try (ChildProcess installer = ChildProcess.start(command, sibling(".log"))) {
      installer.awaitSuccess(INSTALL_LIMIT);
    }
  }

  private Optional<Path> installer() {
    return Stream.of("micromamba", "mamba", "conda")
        .flatMap(name -> settings.onPath(name).stream())
        .findFirst();
  }

  private Path prefix() {
    return sibling("");
  }

  private Path marker() {
    return prefix().resolve("installed");
  }

  private Path sibling(String suffix) {
    return settings.cacheFolder().resolve("kubernetes-" + settings.version() + suffix);
  }
}
