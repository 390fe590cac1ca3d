package io.github.rbacapply.internal.testkit.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A program that cannot outlive this JVM. A shell holds the far end of a pipe from the JVM, which
 * the kernel closes however the JVM ends, and kills the program when it closes.
 */
public final class ChildProcess implements AutoCloseable {
  private static final String KILL_AT_END_OF_INPUT =
      """
      exec 3<&0
      "$@" </dev/null 3<&- &
      program=$!
      trap '' HUP INT TERM
      { read -r line <&3; kill -9 $program; } &
      watcher=$!
      wait $program
      status=$?
      kill -9 $watcher 2>/dev/null
      exit $status
      """;

  /** The second attempt removes what a dying program wrote during the first. */
  private static final String REMOVE_AT_END_OF_INPUT =
      """
      trap '' HUP INT TERM
      read -r line
      rm -rf "$1" || { sleep 1; rm -rf "$1"; }
      """;

  private final String name;
  private final Process shell;
  private final Path logFile;

  private ChildProcess(
      String script, List<String> arguments, Map<String, String> environment, Path logFile)
      throws IOException {
    var command = new ArrayList<>(List.of("/bin/sh", "-c", script, "rbac-apply-testkit"));
    command.addAll(arguments);
    this.name = arguments.get(0);
    this.logFile = logFile;
    var builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(logFile.toFile());
    builder.environment().keySet().retainAll(environment.keySet());
    builder.environment().putAll(environment);
    this.shell = builder.start();
  }

  static ChildProcess start(List<String> command, Path logFile) throws IOException {
    return start(command, System.getenv(), logFile);
  }

  /** Starts a program with exactly this environment. */
  public static ChildProcess start(
      List<String> command, Map<String, String> environment, Path logFile) throws IOException {
    return new ChildProcess(KILL_AT_END_OF_INPUT, command, environment, logFile);
  }

  /** Starts a process that removes {@code folder} when it is closed or the JVM ends. */
  static ChildProcess removerOf(Path folder) throws IOException {
    return new ChildProcess(
        REMOVE_AT_END_OF_INPUT,
        List.of(folder.toString()),
        System.getenv(),
        folder.resolve("remover.log"));
  }

  /** Returns whether the program still runs. */
  public boolean isAlive() {
    return shell.isAlive();
  }

  /** Returns the program and those that it has started. */
  public Stream<ProcessHandle> descendants() {
    return shell.descendants();
  }

  /** Ends the program and those that it has started, as a script would. */
  public void closeWithDescendants() {
    List<ProcessHandle> descendants = descendants().toList();
    close();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  void checkAlive() {
    if (!shell.isAlive()) {
      throw new IllegalStateException(obituary());
    }
  }

  void awaitSuccess(Duration limit) throws IOException {
    Polling.until(
        limit,
        () ->
            shell.isAlive()
                ? Optional.of(name + " is still running; see " + logFile)
                : Optional.empty());
    if (shell.exitValue() != 0) {
      throw new IOException(obituary());
    }
  }

  String output() {
    try {
      return new String(Files.readAllBytes(logFile), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the last lines that the program has printed. */
  public String lastOutput() {
    List<String> lines = output().lines().toList();
    return String.join("\n", lines.subList(Math.max(0, lines.size() - 20), lines.size()));
  }

  private String obituary() {
    return name + " ended with status " + shell.exitValue() + ". Its last output:\n" + lastOutput();
  }

  /** Ends the program and waits until it is gone. */
  @Override
  public void close() {
    try {
      shell.getOutputStream().close();
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot stop " + name, e);
    }
    shell.onExit().join();
  }
}
