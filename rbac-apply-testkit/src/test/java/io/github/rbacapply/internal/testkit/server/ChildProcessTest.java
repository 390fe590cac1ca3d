package io.github.rbacapply.internal.testkit.server;

import static io.github.rbacapply.testkit.Eventually.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.testkit.Jvms;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChildProcessTest {
  /** Starts a program that ignores polite signals, and waits to be killed. */
  public static void main(String[] arguments) throws Exception {
    Path folder = Path.of(System.getProperty("folder"));
    try (var remover = ChildProcess.removerOf(folder);
        var program =
            ChildProcess.start(
                List.of("sh", "-c", "trap '' TERM; echo up; exec sleep 120"),
                folder.resolve("log"))) {
      eventually(() -> assertThat(program.output()).contains("up"));
      remover.checkAlive();
      System.out.println("ready");
      Thread.sleep(120_000);
    }
  }

  @Test
  void jvmKilledOutright_leavesNoProcessAndNoFolder(@TempDir Path parent) throws Exception {
    Path folder = Files.createDirectory(parent.resolve("data"));
    Process jvm = Jvms.java(getClass(), "-Dfolder=" + folder).start();
    List<ProcessHandle> children;
    try {
      assertThat(jvm.inputReader(UTF_8).lines().anyMatch("ready"::equals)).isTrue();
      children = jvm.descendants().toList();
    } finally {
      jvm.destroyForcibly().waitFor();
    }

    assertThat(children).hasSizeGreaterThanOrEqualTo(3);
    // A process that has ended but that nobody has reaped yet counts as alive, and has no command.
    eventually(
        () ->
            assertThat(children)
                .noneMatch(child -> child.isAlive() && child.info().command().isPresent()));
    assertThat(folder).doesNotExist();
  }
}
