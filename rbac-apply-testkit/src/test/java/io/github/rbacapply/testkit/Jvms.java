package io.github.rbacapply.testkit;

import java.nio.file.Path;

/** Runs a test's main method in a JVM of its own. */
public final class Jvms {
  private Jvms() {}

  public static ProcessBuilder java(Class<?> main, String option) {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            option,
            "-cp",
            System.getProperty("java.class.path"),
            main.getName())
        .redirectErrorStream(true);
  }
}
