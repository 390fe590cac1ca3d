package io.github.rbacapply.testkit.check;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assumptions.abort;

import io.github.rbacapply.manifest.Manifests;
import io.github.rbacapply.testkit.ShippedOperator;
import io.github.rbacapply.testkit.TestCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.function.Executable;

/** Turns the scenarios into JUnit tests, which share an operator and so run one at a time. */
final class Run {
  private final TestCluster cluster;
  private Setup setup;
  private @Nullable Scenarios scenarios;
  private int begun;
  private int passed;
  private boolean hasControllers;
  private boolean derived;

  Run(TestCluster cluster, Setup setup) {
    this.cluster = cluster;
    this.setup = setup;
  }

  /**
   * With a file, more tests derive the rights, run every scenario under them, and then write them.
   */
  Stream<DynamicTest> tests(Optional<Path> rightsFile) {
    var bodies = new LinkedHashMap<String, Executable>();
    for (Scenario scenario : Scenario.values()) {
      bodies.put(scenario.name(), () -> run(scenario));
    }
    if (rightsFile.isPresent()) {
      bodies.put("Deriving the rights", this::derive);
      for (Scenario scenario : Scenario.values()) {
        if (scenario != Scenario.CONFINED || setup.confined().isEmpty()) {
          bodies.put(scenario + " under the derived rights", () -> runDerived(scenario));
        }
      }
      bodies.put("Writing the rights", () -> write(rightsFile.get()));
    }
    List<String> names = List.copyOf(bodies.keySet());
    return bodies.entrySet().stream()
        .map(
            test ->
                DynamicTest.dynamicTest(
                    test.getKey(),
                    () ->
                        execute(
                            test.getKey(),
                            test.getValue(),
                            names.indexOf(test.getKey()) == names.size() - 1)))
        .onClose(this::close);
  }

  /** Build tools print a dynamic test's number, so the message has its name. */
  private synchronized void execute(String name, Executable body, boolean last) throws Throwable {
    try {
      body.execute();
    } catch (AssertionError e) {
      var named = new AssertionError("[" + name + "] " + e.getMessage());
      named.setStackTrace(e.getStackTrace());
      throw named;
    } finally {
      // The stream may go on with other tests, and an operator that still ran would disturb them.
      if (last) {
        close();
      }
    }
  }

  private void run(Scenario scenario) throws IOException {
    skipUnless(
        !setup.leftOut().containsKey(scenario), "Left out: " + setup.leftOut().get(scenario));
    begun++;
    if (scenarios == null) {
      scenarios = new Scenarios(cluster, setup);
    }
    Optional<String> obstacle = scenarios.obstacle(scenario);
    if (obstacle.isPresent()) {
      begun--;
      abort(obstacle.get());
    }
    if (!hasControllers) {
      scenarios.startControllers();
      hasControllers = true;
    }
    scenarios.run(scenario);
    passed++;
  }

  private void runDerived(Scenario scenario) throws IOException {
    skipUnless(derived, "No rights were derived.");
    run(scenario);
  }

  private void derive() throws IOException {
    requireAllPassed();
    close();
    // Another name in another namespace shows which names vary, even those that are hashes.
    Setup renamed = setup.named("second-sample");
    scenarios = new Scenarios(cluster, renamed);
    boolean anyName = scenarios.live();
    close();
    if (!anyName) {
      scenarios = new Scenarios(cluster, setup);
      var unused = scenarios.live();
      close();
    }
    ShippedOperator least =
        setup
            .release()
            .shipped()
            .withLeastRights(
                setup.samples().stream().flatMap(Sample::values).toArray(String[]::new));
    // A third name, which the derived rights cannot have.
    setup = (anyName ? setup.named("third-sample") : setup).under(least);
    derived = true;
  }

  private void write(Path file) throws IOException {
    requireAllPassed();
    skipUnless(derived, "No rights were derived.");
    Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
    Files.writeString(file, Manifests.toYaml(setup.release().shipped().bundle()));
  }

  private void requireAllPassed() {
    skipUnless(
        passed == begun && passed > 0,
        "Rights are derived only from scenarios that have all passed.");
  }

  private static void skipUnless(boolean condition, String reason) {
    if (!condition) {
      abort(reason);
    }
  }

  private synchronized void close() {
    try {
      if (scenarios != null) {
        scenarios.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      scenarios = null;
    }
  }
}
