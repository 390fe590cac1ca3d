package io.github.rbacapply.testkit.check;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import io.github.rbacapply.manifest.Manifests;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.testkit.RealCluster;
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
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

@RealCluster
class OperatorCheckTest {
  private volatile Flaw flaw = Flaw.NONE;
  @TempDir Path folder;

  private OperatorCheck check(String rights, String confinedRights) {
    return OperatorCheck.of(
            shipped(rights), launch -> new WidgetOperator(launch, () -> flaw, false))
        .samples("check/pods.yaml", "check/logs.yaml")
        .confinedBy(shipped(confinedRights))
        .upgradedFrom(shipped(rights), launch -> new WidgetOperator(launch, () -> Flaw.NONE, true))
        .waiting(Duration.ofMillis(800), Duration.ofMinutes(1));
  }

  private static ShippedOperator shipped(String rights) {
    return ShippedOperator.from("check/operator.yaml", "check/" + rights + ".yaml");
  }

  /** One check serves every row, since none of these flaws shows in a fresh install. */
  @TestFactory
  Stream<DynamicTest> eachScenario_namesAFlaw(TestCluster cluster) {
    Stream<DynamicTest> stream = check("cluster-wide", "confined").tests(cluster);
    Map<String, Executable> tests = byName(stream);
    Stream<DynamicTest> sound =
        Stream.of(Scenario.values())
            // The examples show that a sound operator passes. The last test would end the check.
            .filter(each -> Boolean.getBoolean("rbacapply.thorough") && each != Scenario.UPGRADE)
            .map(each -> dynamicTest(each + " passes", () -> pass(tests.get(each.name()))));
    Stream<DynamicTest> flawed =
        """
        MOVE               | FILLS_IN_ONLY_ON_CREATE           | Too much: ServiceAccount NS/main may get nodes everywhere…Too little: ServiceAccount NS/main may not get nodes…"moved instance"…Stop the operator.…Delete Widget NS/main.…Create Widget NS/main…Start the operator
        RESTART            | APPENDS_A_SUBJECT_AT_START        | has gained another copy of a subject…"growing subjects"…It sends: patch clusterrolebindings
        RESTART            | EMPTIES_A_BINDING_AT_START        | for a while, by patch rolebindings NS/main
        CONFINED           | CLEANS_EVERY_NAMESPACE            | list rolebindings -> 403…"cleanup out of scope"…watching NS and NS
        EDIT               | RECREATES_ITS_ROLE                | after delete roles NS/main…A gap: ServiceAccount NS/main may not get pods in NS
        EDIT               | LENDS_ANOTHER_VERB                | An excess: ServiceAccount NS/main may delete pods in NS
        EDIT_WHILE_STOPPED | SKIPS_WHAT_IT_FINDS_AT_START      | may not get pods/log in NS…Stop the operator.…Edit it into…logs.yaml
        TAMPER             | OVERWRITES_METADATA               | Role/NS/main has lost a label or an annotation
        TAMPER             | KEEPS_STRAY_SUBJECTS              | Too much: User intruder may get nodes everywhere…Too much: User intruder may get pods in NS
        CRASH              | TRUSTS_THAT_THE_ACCOUNT_CAME_LAST | Too little…It sends: create serviceaccounts NS/main\\s+Stop the operator.
        DELETE             | FORGETS_THE_CLUSTER_BINDING       | Too much: User monitor may get nodes everywhere
        DELETE             | KEEPS_ITS_FINALIZER               | Widget NS/main is still there…check.example.com/cleanup
        UPGRADE            | KEEPS_THE_EARLIER_BINDING         | Too much: User support may get pods in NS…Start the earlier release
        """
            .lines()
            .map(Splitter.on('|').trimResults()::splitToList)
            .map(
                row ->
                    dynamicTest(
                        row.get(0) + " finds " + row.get(1),
                        () -> {
                          flaw = Flaw.valueOf(row.get(1));
                          assertFails(tests, row.get(0), row.get(2));
                        }));
    DynamicTest slow =
        dynamicTest(
            "An operator that computes in silence is waited for",
            () -> {
              flaw = Flaw.COMPUTES_FOR_LONG;
              pass(tests.get("EDIT"));
              flaw = Flaw.NONE;
            });
    return Streams.concat(Stream.of(slow), sound, flawed).onClose(stream::close);
  }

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

  private static Map<String, Executable> byName(Stream<DynamicTest> tests) {
    return tests.collect(toMap(DynamicTest::getDisplayName, DynamicTest::getExecutable));
  }

  /** A skip is no pass. */
  private static void pass(Executable test) {
    assertThatCode(test::execute).doesNotThrowAnyException();
  }

  private static void assertFails(Map<String, Executable> tests, String name, String pattern) {
    assertThatThrownBy(tests.get(name)::execute)
        .isInstanceOf(AssertionError.class)
        .hasMessageStartingWith("[" + name + "] ")
        .hasMessageFindingMatch("(?s)" + pattern.replace("NS", "test-\\w+").replace("…", ".*"));
  }

  private static void assertSkipped(Executable test, String reason) {
    assertThatThrownBy(test::execute)
        .isNotInstanceOf(AssertionError.class)
        .hasMessageContaining(reason);
  }
}
