package io.github.rbacapply.it;

import io.github.rbacapply.internal.testkit.server.BackEnds;
import io.github.rbacapply.internal.testkit.server.Settings;

/** Runs in Maven's own JVM, so that a build without a server ends by saying what it left out. */
public final class SkipNotice {
  private SkipNotice() {}

  public static void main(String[] args) {
    BackEnds.choose(Settings.current())
        .reasonToSkip()
        .map(
            "%nThe tests that need a real API server were SKIPPED: those of the applier, the operators and the testkit's contract.%n%s"
                ::formatted)
        .ifPresent(
            notice ->
                Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(notice))));
  }
}
