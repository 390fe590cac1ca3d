package io.github.rbacapply.internal.testkit.server;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Packages from conda-forge, installed once into the user's cache folder.
 *
 * @param settings where the cache and the installer are
 * @param name the folder's name, which must change when the packages do
 * @param packages each as {@code name=version}
 */
public record CondaEnvironment(Settings settings, String name, List<String> packages) {
  private static final Logger log = LoggerFactory.getLogger(CondaEnvironment.class);
  private static final Duration INSTALL_LIMIT = Duration.ofMinutes(15);

  /** Returns whether the packages are installed, or there is a program to install them. */
  public boolean isAvailable() {
    return Files.exists(marker()) || installer().isPresent();
  }

  /** Returns the folder of binaries. Threads and JVMs that call this at once install only once. */
  public Path install() throws IOException {
    if (!Files.exists(marker())) {
      Files.createDirectories(settings.cacheFolder());
      synchronized (CondaEnvironment.class) {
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
      Folders.delete(prefix());
    }
    log.info("Installing {} from conda-forge into {}", packages, prefix());
    var command =
        new ArrayList<>(
            List.of(
                installer().orElseThrow().toString(),
                "create",
                "--yes",
                "--prefix",
                prefix().toString(),
                "--override-channels",
                "--channel",
                "conda-forge"));
    command.addAll(packages);
    try (ChildProcess installer = ChildProcess.start(command, sibling(".log"))) {
      installer.awaitSuccess(INSTALL_LIMIT);
    }
  }

  private Optional<Path> installer() {
    return Stream.of("micromamba", "mamba", "conda")
        .flatMap(name -> settings.onPath(name).stream())
        .findFirst();
  }

  Path prefix() {
    return sibling("");
  }

  private Path marker() {
    return prefix().resolve("installed");
  }

  private Path sibling(String suffix) {
    return settings.cacheFolder().resolve(name + suffix);
  }
}
