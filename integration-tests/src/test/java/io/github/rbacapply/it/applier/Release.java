package io.github.rbacapply.it.applier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import io.github.rbacapply.manifest.Manifests;
import io.github.rbacapply.model.Bundle;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** A release that {@code .ci/releases} lists, whose command line runs in a process of its own. */
record Release(String commit, String version) {
  private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  /** What a process ended with, and what it printed on either stream. */
  record Exit(int status, String output) {
    void assertSuccess() {
      assertThat(status).as("%s", output).isZero();
    }
  }

  static List<Release> all() throws IOException {
    return Files.readAllLines(ROOT.resolve(".ci/releases")).stream()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .map(Splitter.on(' ')::splitToList)
        .map(words -> new Release(words.get(0), words.get(1)))
        .toList();
  }

  /** Returns the command line, acting as {@code kubeconfig} says. The first use builds it. */
  CommandLine commandLine(String kubeconfig) {
    return new CommandLine(build().resolve("rbac-apply.jar"), kubeconfig, () -> false);
  }

  @Override
  public String toString() {
    return version;
  }

  record CommandLine(Path jar, String kubeconfig, BooleanSupplier kill) {
    /** Returns a command line whose process is killed as soon as {@code condition} holds. */
    CommandLine killedWhen(BooleanSupplier condition) {
      return new CommandLine(jar, kubeconfig, condition);
    }

    Exit apply(Bundle desired, String... options) {
      var arguments = new ArrayList<>(List.of("apply", "--filename", "-"));
      arguments.addAll(List.of(options));
      return run(Manifests.toYaml(desired), arguments);
    }

    /** Runs any command, with {@code input} as its standard input. */
    Exit run(String input, List<String> arguments) {
      Path config = temporaryFile(kubeconfig);
      try {
        var command =
            new ArrayList<>(
                List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-XX:TieredStopAtLevel=1",
                    "-XX:+UseSerialGC",
                    "-jar",
                    jar.toString()));
        command.addAll(arguments);
        command.addAll(List.of("--kubeconfig", config.toString()));
        return execute(new ProcessBuilder(command), input, kill);
      } finally {
        config.toFile().delete();
      }
    }
  }

  /** Returns the folder of its jars. The first use builds them. */
  Path build() {
    Path folder = ROOT.resolve("target/releases").resolve(commit);
    synchronized (Release.class) {
      if (!Files.isDirectory(folder)) {
        assumeTrue(
            Files.exists(ROOT.resolve(".git")) || Boolean.parseBoolean(System.getenv("CI")),
            "Earlier releases are built from git, and this is not a clone.");
        var command =
            new ArrayList<>(List.of(ROOT.resolve(".ci/build-release").toString(), commit));
        // Surefire sets this, so that both builds use one local repository.
        String repository = System.getProperty("localRepository");
        if (repository != null) {
          command.add("-Dmaven.repo.local=" + repository);
        }
        execute(new ProcessBuilder(command), "", () -> false).assertSuccess();
      }
    }
    return folder;
  }

  static Exit execute(ProcessBuilder builder, String input, BooleanSupplier kill) {
    Path in = temporaryFile(input);
    Path out = temporaryFile("");
    try {
      Process process =
          builder
              .redirectInput(in.toFile())
              .redirectOutput(out.toFile())
              .redirectErrorStream(true)
              .start();
      try {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (!process.waitFor(10, TimeUnit.MILLISECONDS) && !kill.getAsBoolean()) {
          assertThat(Instant.now()).as("waiting for %s", builder.command()).isBefore(deadline);
        }
      } finally {
        process.destroyForcibly();
      }
      return new Exit(process.waitFor(), Files.readString(out));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    } finally {
      in.toFile().delete();
      out.toFile().delete();
    }
  }

  private static Path temporaryFile(String content) {
    try {
      return Files.writeString(Files.createTempFile("rbac-apply-release", null), content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
