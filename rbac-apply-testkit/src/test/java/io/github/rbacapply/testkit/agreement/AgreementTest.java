package io.github.rbacapply.testkit.agreement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.gson.JsonObject;
import io.github.rbacapply.testkit.Api;
import io.github.rbacapply.testkit.RealCluster;
import io.github.rbacapply.testkit.TestCluster;
import java.util.ArrayList;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The in-memory cluster and a real server answer the same random requests alike. */
@RealCluster
class AgreementTest {
  private static final int OPERATIONS = 600;

  static IntStream seeds() {
    // The fixed ones each reach a rare answer that the first ten do not.
    return IntStream.concat(
            IntStream.rangeClosed(1, Integer.getInteger("rbacapply.agreement.seeds", 10)),
            IntStream.of(11, 13, 25, 28))
        .distinct();
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void randomOperations_haveTheSameOutcome(int seed, TestCluster cluster) {
    assumeTrue(
        Api.admin(cluster).get("/api/v1/nodes").names().isEmpty(),
        "The controllers of a whole cluster would race with the operations");
    assumeTrue(
        Api.admin(cluster).get("/version").text("minor").startsWith("34"),
        "The in-memory cluster follows 1.34");
    var real = new Side(cluster);
    var fake = new Side(TestCluster.inMemory());
    var operations = new Operations(seed, cluster.namespace());
    var script = new ArrayList<>(operations.opening());
    for (int i = 0; i < OPERATIONS; i++) {
      script.add(
          i == OPERATIONS * 3 / 4 ? operations.terminateSecondNamespace() : operations.next());
    }
    Set<String> seen = new TreeSet<>();

    for (int i = 0; i < script.size(); i++) {
      Operation operation = script.get(i);
      JsonObject expected = real.send(operation);
      assertThat(fake.send(operation))
          .as("seed %d, step %d: %s", seed, i, operation)
          .isEqualTo(expected);
      seen.add((operation.actor().isEmpty() ? "admin " : "user ") + expected.get("code"));
    }

    assertThat(seen)
        .as("the sequence reaches the outcomes that matter")
        .contains(
            "admin 200",
            "admin 201",
            "admin 404",
            "admin 409",
            "admin 422",
            "user 200",
            "user 201",
            "user 403",
            "user 404",
            "user 409",
            "user 422");
  }
}
