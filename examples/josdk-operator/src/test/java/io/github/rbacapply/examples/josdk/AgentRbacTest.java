package io.github.rbacapply.examples.josdk;

import static io.github.rbacapply.testkit.assertions.RbacAssertions.assertThatRights;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.github.rbacapply.manifest.Manifests;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.testkit.RealCluster;
import io.github.rbacapply.testkit.ShippedOperator;
import io.github.rbacapply.testkit.TestCluster;
import io.github.rbacapply.testkit.check.Launch;
import io.github.rbacapply.testkit.check.OperatorCheck;
import io.github.rbacapply.testkit.check.Scenario;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the operator in this JVM, with leader election, under the rights in its {@code deploy}
 * folder.
 */
@RealCluster
class AgentRbacTest {
  private static final Path DERIVED = Path.of("target", "derived-rights.yaml");

  private final ShippedOperator shipped = shippedWith("deploy/all-namespaces.yaml");

  @TestFactory
  Stream<DynamicTest> rbac(TestCluster cluster) {
    return Stream.concat(
        check(shipped).confinedBy(shippedWith("deploy/watched-namespace.yaml")).tests(cluster),
        Stream.of(
            dynamicTest(
                "Every shipped right was used",
                () -> assertThatRights(shipped).areSufficient().areAllUsed())));
  }

  /** Takes minutes, since it runs the scenarios once for each verb. */
  @TestFactory
  @EnabledIfSystemProperty(named = "rbacapply.thorough", matches = "true")
  Stream<DynamicTest> derivedRights(TestCluster cluster, @TempDir Path folder) {
    return Stream.concat(
        check(shipped).derivingRights(DERIVED).tests(cluster),
        Stream.of(dynamicTest("No verb can go", () -> assertNoVerbCanGo(cluster, folder))));
  }

  private static void assertNoVerbCanGo(TestCluster cluster, Path folder) throws IOException {
    Map<String, Bundle> lesser = Bundles.withOneVerbLess(Manifests.read(DERIVED).bundle());
    var spare = new ArrayList<String>();
    for (var less : lesser.entrySet()) {
      Path file = Files.writeString(folder.resolve("less.yaml"), Manifests.toYaml(less.getValue()));
      try (Stream<DynamicTest> tests =
          check(ShippedOperator.from("deploy/crd.yaml", file.toString())).tests(cluster)) {
        String failure =
            tests
                .map(test -> catchThrowable(test.getExecutable()::execute))
                .filter(AssertionError.class::isInstance)
                .map(Throwable::getMessage)
                .findFirst()
                .orElse("no failure");
        System.out.println("Without " + less.getKey() + ": " + failure.lines().limit(2).toList());
        // Any other failure would say nothing about the verb.
        if (!failure.contains("Add to ")) {
          spare.add(less.getKey());
        }
      }
    }
    assertThat(lesser).isNotEmpty();
    assertThat(spare).isEmpty();
  }

  private static OperatorCheck check(ShippedOperator rights) {
    return OperatorCheck.of(rights, AgentRbacTest::start)
        .samples("samples/pods.yaml", "samples/pods-and-logs.yaml")
        .waiting(Duration.ofSeconds(3), Duration.ofMinutes(1))
        .without(Scenario.UPGRADE, "This is its first release.");
  }

  private static ShippedOperator shippedWith(String binding) {
    return ShippedOperator.from("deploy/crd.yaml", "deploy/rights.yaml", binding);
  }

  private static AutoCloseable start(Launch launch) {
    var election =
        LeaderElectionConfigurationBuilder.aLeaderElectionConfiguration("agent-operator")
            .withLeaseNamespace(launch.namespace())
            .buildForTest(/* exitOnStopLeading= */ false);
    var operator =
        new Operator(
            settings ->
                settings
                    .withKubernetesClient(launch.fabric8())
                    .withLeaderElectionConfiguration(election)
                    // The default handler ends the JVM.
                    .withInformerStoppedHandler((informer, failure) -> {}));
    operator.register(
        new AgentReconciler(),
        settings -> {
          if (!launch.watchedNamespaces().isEmpty()) {
            settings.settingNamespaces(Set.copyOf(launch.watchedNamespaces()));
          }
        });
    operator.start();
    return operator::stop;
  }
}
