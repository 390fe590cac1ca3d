package io.github.rbacapply.testkit.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.manifest.Manifests;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.testkit.ShippedOperator;
import io.github.rbacapply.testkit.TestCluster;
import io.github.rbacapply.testkit.check.WidgetOperator.Flaw;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class OperatorCheckTest extends WidgetCheckTest {
  @TempDir Path folder;

  @Test
  void faultsOfAnInstall_areNamed(TestCluster cluster) {
    flaw = Flaw.NAMES_ITS_USUAL_NAMESPACE;
    OperatorCheck check =
        check("cluster-wide", "confined-too-far")
            .samples("check/pods.yaml")
            .without(Scenario.TAMPER, "it heals hourly")
            .derivingRights(folder.resolve("rights.yaml"));
    try (Stream<DynamicTest> stream = check.tests(cluster)) {
      Map<String, Executable> tests = byName(stream);

      assertFails(
          tests,
          "ELSEWHERE",
          "RoleBinding/NS/main names ServiceAccount widget-system/operator…\"namespace override\"");
      assertFails(
          tests,
          "CONFINED",
          "list storageclasses -> 403…a RoleBinding grants only inside…\"watched namespaces\"");
      assertSkipped(tests.get("TAMPER"), "Left out: it heals hourly");
      assertSkipped(tests.get("EDIT"), "only one sample");
      assertSkipped(tests.get("Deriving the rights"), "have all passed");
      assertSkipped(tests.get("Writing the rights"), "have all passed");
    }
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void manifestsWhoseSubjectsStayedBehind_areNamed(TestCluster cluster) throws IOException {
    String bindings = Files.readString(Path.of("src/test/resources/check/cluster-wide.yaml"));
    Path stale =
        Files.writeString(folder.resolve("stale.yaml"), bindings.replace("widget-system", "old"));
    OperatorCheck check =
        OperatorCheck.of(
                ShippedOperator.from("check/operator.yaml", stale.toString()),
                launch -> new WidgetOperator(launch, () -> flaw, false))
            .samples("check/pods.yaml");
    try (Stream<DynamicTest> stream = check.tests(cluster)) {
      assertFails(byName(stream), "ELSEWHERE", "The operator was denied…\"namespace override\"");
    }
  }

  @Test
  void operatorThatNeverActs_failsEveryScenario(TestCluster cluster) {
    flaw = Flaw.DOES_NOTHING;
    try (Stream<DynamicTest> stream = check("cluster-wide", "confined").tests(cluster)) {
      Map<String, Executable> tests = byName(stream);

      assertThat(tests).hasSize(Scenario.values().length);
      tests.keySet().forEach(name -> assertFails(tests, name, "wrote nothing for any sample"));
    }
  }

  @Test
  void operatorThatWritesNoRbac_failsEachScenarioThatNeedsSome(TestCluster cluster) {
    flaw = Flaw.WRITES_ONLY_ITS_FINALIZER;
    try (Stream<DynamicTest> stream = check("cluster-wide", "confined").tests(cluster)) {
      Map<String, Executable> tests = byName(stream);

      Stream.of("RESTART", "EDIT").forEach(name -> assertFails(tests, name, "wrote no role"));
    }
  }

  @Test
  void writeThatTheServerRefuses_failsTheInstall(TestCluster cluster) {
    flaw = Flaw.BINDS_IN_A_MISSING_NAMESPACE;
    try (Stream<DynamicTest> stream = check("cluster-wide", "confined").tests(cluster)) {
      assertFails(byName(stream), "RESTART", "refuses…create rolebindings absent -> 404");
    }
  }

  @Test
  void samplesThatGrantTheSame_failAnEdit(TestCluster cluster) {
    try (Stream<DynamicTest> stream =
        check("cluster-wide", "confined")
            .samples("check/pods.yaml", "check/pods.yaml")
            .tests(cluster)) {
      assertFails(byName(stream), "EDIT", "All samples grant the same");
    }
  }

  @Test
  void starterThatTakesNoClient_isToldSo(TestCluster cluster) {
    try (Stream<DynamicTest> stream =
        OperatorCheck.of(shipped("cluster-wide"), launch -> () -> {})
            .samples("check/pods.yaml")
            .waiting(Duration.ofMillis(100), Duration.ofMinutes(1))
            .tests(cluster)) {
      assertFails(byName(stream), "RESTART", "took no client…another cluster");
    }
  }

  @Test
  void partOfViewThatStays_isTooMuch() {
    Role part =
        Role.of(ObjectKey.clusterRole("part"))
            .withMetadata(
                Metadata.NONE.withLabel("rbac.authorization.k8s.io/aggregate-to-view", "true"));
    var left = new State(Map.of(part.key(), Stored.of(part)), Set.of());

    assertThat(new Oracle(Map.of()).differences(left, new State(Map.of(), Set.of())))
        .containsExactly("Too much: ClusterRole/part adds its rules to view.");
  }

  @Test
  void processThatEnds_failsWithItsOutput(TestCluster cluster) {
    Starter starter =
        launch ->
            launch
                .setting("WORD", "bye")
                .process("sh", "-c", "grep namespace $KUBECONFIG; echo $WORD $WATCH_NAMESPACE");
    try (Stream<DynamicTest> stream =
        OperatorCheck.of(shipped("confined"), starter).samples("check/pods.yaml").tests(cluster)) {
      assertFails(
          byName(stream),
          "RESTART",
          "process has ended…namespace: " + cluster.namespace() + "…bye NS,NS");
    }
  }

  @Test
  void derivedRights_keepOnlyTheNamesThatAreFixed(TestCluster cluster) {
    Path file = folder.resolve("rights.yaml");
    OperatorCheck check = check("cluster-wide", "confined").derivingRights(file);
    try (Stream<DynamicTest> stream = check.tests(cluster)) {
      Map<String, Executable> tests = byName(stream);
      Stream.of(
              "DELETE",
              "Deriving the rights",
              "DELETE under the derived rights",
              "Writing the rights")
          .forEach(name -> pass(tests.get(name)));
    }

    Bundle derived = Manifests.read(file).bundle();
    assertThat(derived.objects())
        .map(object -> object.key().toString())
        .containsExactlyInAnyOrder(
            "ServiceAccount/widget-system/operator",
            "ClusterRole/widget-nodes",
            "ClusterRole/operator",
            "ClusterRoleBinding/operator");
    assertThat(((Role) derived.find(ObjectKey.clusterRole("operator")).orElseThrow()).rules())
        .filteredOn(rule -> !rule.resourceNames().isEmpty())
        .map(Rule::toString)
        .containsExactlyInAnyOrder(
            "get configmaps named widget-defaults",
            "bind clusterroles in rbac.authorization.k8s.io named widget-nodes");
  }

  @Test
  void samplesOfTwoKinds_areRefused() {
    assertThatThrownBy(
            () -> check("confined", "confined").samples("check/pods.yaml", "check/confined.yaml"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll(
            "confined.yaml ends with a ClusterRoleBinding", "check each kind by itself");
  }
}
