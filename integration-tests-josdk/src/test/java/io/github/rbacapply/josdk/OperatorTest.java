package io.github.rbacapply.josdk;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.github.rbacapply.testkit.RealCluster;
import io.github.rbacapply.testkit.RequestRecorder;
import io.github.rbacapply.testkit.TestCluster;
import io.javaoperatorsdk.operator.Operator;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** What the tests share that run an operator for widgets. */
@RealCluster(install = "widgets.yaml")
abstract class OperatorTest {
  static final PatchContext MERGE = PatchContext.of(PatchType.JSON_MERGE);

  final RequestRecorder recorder = new RequestRecorder();
  TestCluster cluster;
  KubernetesClient admin;
  String ns;
  Operator operator;

  @BeforeEach
  void connect(TestCluster injected) {
    cluster = injected;
    admin = cluster.fabric8().admin();
    ns = cluster.namespace();
  }

  @AfterEach
  void stop() {
    if (operator != null) {
      operator.stop();
      operator = null;
    }
  }

  static void await(String what, BooleanSupplier condition) {
    for (int i = 0; !condition.getAsBoolean(); i++) {
      assertThat(i).as("waiting for %s", what).isLessThan(600);
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
    }
  }
}
