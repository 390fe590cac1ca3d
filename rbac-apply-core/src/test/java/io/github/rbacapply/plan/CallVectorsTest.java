package io.github.rbacapply.plan;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.github.rbacapply.fixtures.vectors.Runner;
import io.github.rbacapply.fixtures.vectors.States;
import io.github.rbacapply.fixtures.vectors.Vector;
import io.github.rbacapply.json.ObjectWriter;
import io.github.rbacapply.merge.Reason;
import java.io.IOException;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the state machine to the vectors for a whole call. */
class CallVectorsTest {
  static Stream<Vector> calls() throws IOException {
    return Vector.all().stream().filter(Vector::isCall);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("calls")
  void call_sendsTheExpectedWritesInOrder_andHasTheExpectedOutcomes(Vector vector) {
    var cluster = new Simulation();
    vector.actual().stream()
        .map(Runner::stored)
        .forEach(stored -> cluster.objects.put(stored.key(), stored));
    cluster.unreadable =
        Sets.filter(
            cluster.objects.keySet(),
            key -> vector.failures().containsKey("read " + States.path(key)));
    cluster.interference =
        step -> {
          String reason =
              step instanceof Step.Write write ? vector.failures().get(spelling(write)) : null;
          return reason == null
              ? null
              : Simulation.failed(Runner.constant(Reason.class, reason), 429);
        };

    cluster.apply(Runner.desired(vector), Runner.policy(vector));

    assertThat(cluster.steps).map(CallVectorsTest::spelling).isEqualTo(vector.expectedWrites());
    Runner.assertActions(
        vector, cluster.outcomes.values().stream().map(ObjectOutcome::change).toList());
    Runner.assertReasons(
        vector,
        Maps.filterValues(
            Maps.transformValues(cluster.outcomes, each -> each.failure().orElse(null)),
            Objects::nonNull));
    Runner.assertWarnings(vector, cluster.plan.notes());
    States.assertEqual(
        States.byPath(Lists.transform(cluster.state(), each -> ObjectWriter.write(each, ""))),
        vector.expectedState());
  }

  private static String spelling(Step.Write write) {
    String verb =
        write instanceof Step.Create
            ? "create "
            : write instanceof Step.Patch ? "update " : "delete ";
    return verb + States.path(write.key());
  }
}
