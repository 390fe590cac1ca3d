package io.github.rbacapply.testkit.check;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import io.github.rbacapply.testkit.TestCluster;
import io.github.rbacapply.testkit.check.WidgetOperator.Flaw;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;

class ScenariosTest extends WidgetCheckTest {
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
}
