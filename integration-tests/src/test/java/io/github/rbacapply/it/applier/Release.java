package io.github.rbacapply.it.applier;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.internal.testkit.http.Kubeconfigs;
import io.github.rbacapply.internal.testkit.http.LoopbackProxy;
import io.github.rbacapply.internal.testkit.http.Replies;
import io.github.rbacapply.manifest.Manifests;
import io.github.rbacapply.model.Bundle;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.util.ClientBuilder;
import io.kubernetes.client.util.KubeConfig;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * A release that {@code .ci/releases} lists, whose command line runs in a class loader of its own.
 */
record Release(String commit, String version) {
  private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  private static final Duration PATIENCE = Duration.ofMinutes(10);
  private static final Map<Release, ClassLoader> LOADED = new HashMap<>();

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
    return new CommandLine(LOADED.computeIfAbsent(this, Release::load), kubeconfig, () -> false);
  }

  private ClassLoader load() {
    try {
      URL jar = build().resolve("rbac-apply.jar").toUri().toURL();
      return new URLClassLoader(new URL[] {jar}, ClassLoader.getPlatformClassLoader());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String toString() {
    return version;
  }

  record CommandLine(ClassLoader classes, String kubeconfig, BooleanSupplier kill) {
    /** Returns a command line none of whose requests gets out once {@code condition} holds. */
    CommandLine killedWhen(BooleanSupplier condition) {
      return new CommandLine(classes, kubeconfig, condition);
    }

    Exit apply(Bundle desired, String... options) {
      var arguments = new ArrayList<>(List.of("apply", "--filename", "-"));
      arguments.addAll(List.of(options));
      var output = new StringWriter();
      try (LoopbackProxy proxy = LoopbackProxy.start(untilKilled())) {
        Path config = temporaryFile(Kubeconfigs.plain(proxy.url()));
        config.toFile().deleteOnExit();
        arguments.addAll(List.of("--kubeconfig", config.toString()));
        int status =
            assertTimeoutPreemptively(
                PATIENCE,
                () -> run(Manifests.toYaml(desired), new PrintWriter(output), arguments),
                output::toString);
        return new Exit(status, output.toString());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    /** A refusal ends the command at once, and leaves no request under way. */
    private ApiClient untilKilled() throws IOException {
      return Clients.intercept(
          ClientBuilder.kubeconfig(KubeConfig.loadKubeConfig(new StringReader(kubeconfig))).build(),
          chain ->
              kill.getAsBoolean()
                  ? Replies.json(
                      chain.request(), 401, Replies.failure(401, "Unauthorized", "killed"))
                  : chain.proceed(chain.request()));
    }

    /** Does what its {@code main} does, short of ending this JVM. */
    private int run(String input, PrintWriter output, List<String> arguments)
        throws ReflectiveOperationException {
      Class<?> terminal = classes.loadClass("io.github.rbacapply.cli.Terminal");
      Constructor<?> constructor = terminal.getDeclaredConstructors()[0];
      Method run =
          classes
              .loadClass("io.github.rbacapply.cli.Main")
              .getDeclaredMethod("run", terminal, String[].class);
      constructor.setAccessible(true);
      run.setAccessible(true);
      var in = new ByteArrayInputStream(input.getBytes(UTF_8));
      return (int)
          run.invoke(
              null,
              constructor.newInstance(in, output, output, Map.of(), false),
              arguments.toArray(String[]::new));
    }
  }

  /** Returns the folder of its jars. The first use builds them. */
  Path build() {
    Path folder = ROOT.resolve("target/releases").resolve(commit);
    try {
      Files.createDirectories(folder.getParent());
      // Tests in other JVMs need the same release.
      try (var file = FileChannel.open(folder.resolveSibling(commit + ".lock"), CREATE, WRITE)) {
        file.lock();
        if (!Files.isDirectory(folder)) {
          buildFromGit();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return folder;
  }

  private void buildFromGit() {
    assumeTrue(
        Files.exists(ROOT.resolve(".git")) || Boolean.parseBoolean(System.getenv("CI")),
        "Earlier releases are built from git, and this is not a clone.");
    var command = new ArrayList<>(List.of(ROOT.resolve(".ci/build-release").toString(), commit));
    // Surefire sets this, so that both builds use one local repository.
    String repository = System.getProperty("localRepository");
    if (repository != null) {
      command.add("-Dmaven.repo.local=" + repository);
    }
    execute(new ProcessBuilder(command), "").assertSuccess();
  }

  static Exit execute(ProcessBuilder builder, String input) {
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
        assertThat(process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS))
            .as("the end of %s", builder.command())
            .isTrue();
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
