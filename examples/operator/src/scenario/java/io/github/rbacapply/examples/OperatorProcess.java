package io.github.rbacapply.examples;

import static org.assertj.core.api.Assertions.fail;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** An operator in a JVM of its own, with its kubeconfig and its log in {@code folder}. */
public record OperatorProcess(Process process, Path folder) {

  static OperatorProcess start(
      Class<?> main, Path folder, String kubeconfig, String home, String watchNamespace)
      throws IOException {
    Path file = Files.writeString(folder.resolve("kubeconfig"), kubeconfig);
    var builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            System.getProperty("java.class.path"),
            main.getName());
    builder.environment().clear();
    builder
        .environment()
        .putAll(
            Map.of(
                "KUBECONFIG",
                file.toString(),
                "POD_NAMESPACE",
                home,
                "WATCH_NAMESPACE",
                watchNamespace));
    return new OperatorProcess(
        builder.redirectErrorStream(true).redirectOutput(folder.resolve("log").toFile()).start(),
        folder);
  }

  public void await(String what, BooleanSupplier condition) {
    long deadline = System.nanoTime() + Duration.ofMinutes(1).toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0 || !process.isAlive()) {
        fail("Gave up waiting for %s. The operator's log:%n%s", what, log());
      }
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
    }
  }

  void stop() throws InterruptedException {
    process.destroyForcibly().waitFor();
  }

  private String log() {
    try {
      return Files.readString(folder.resolve("log"));
    } catch (IOException e) {
      return e.toString();
    }
  }
}
