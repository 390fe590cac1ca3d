package io.github.rbacapply.testkit.check;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.testkit.RealCluster;
import io.github.rbacapply.testkit.ShippedOperator;
import io.github.rbacapply.testkit.check.WidgetOperator.Flaw;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.function.Executable;

/** What the tests that check a {@link WidgetOperator} share. */
@RealCluster
abstract class WidgetCheckTest {
  volatile Flaw flaw = Flaw.NONE;

  OperatorCheck check(String rights, String confinedRights) {
    return OperatorCheck.of(
            shipped(rights), launch -> new WidgetOperator(launch, () -> flaw, false))
        .samples("check/pods.yaml", "check/logs.yaml")
        .confinedBy(shipped(confinedRights))
        .upgradedFrom(shipped(rights), launch -> new WidgetOperator(launch, () -> Flaw.NONE, true))
        .waiting(Duration.ofMillis(800), Duration.ofMinutes(1));
  }

  static ShippedOperator shipped(String rights) {
    return ShippedOperator.from("check/operator.yaml", "check/" + rights + ".yaml");
  }

  static Map<String, Executable> byName(Stream<DynamicTest> tests) {
    return tests.collect(toMap(DynamicTest::getDisplayName, DynamicTest::getExecutable));
  }

  /** A skip is no pass. */
  static void pass(Executable test) {
    assertThatCode(test::execute).doesNotThrowAnyException();
  }

  static void assertFails(Map<String, Executable> tests, String name, String pattern) {
    assertThatThrownBy(tests.get(name)::execute)
        .isInstanceOf(AssertionError.class)
        .hasMessageStartingWith("[" + name + "] ")
        .hasMessageFindingMatch("(?s)" + pattern.replace("NS", "test-\\w+").replace("…", ".*"));
  }

  static void assertSkipped(Executable test, String reason) {
    assertThatThrownBy(test::execute)
        .isNotInstanceOf(AssertionError.class)
        .hasMessageContaining(reason);
  }
}
