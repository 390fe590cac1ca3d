package io.github.rbacapply.examples.operator;

import static io.github.rbacapply.testkit.assertions.RbacAssertions.assertThatRights;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.record.ReservedKeys;
import io.github.rbacapply.testkit.RealCluster;
import io.github.rbacapply.testkit.ShippedOperator;
import io.github.rbacapply.testkit.TestCluster;
import io.github.rbacapply.testkit.check.Launch;
import io.github.rbacapply.testkit.check.OperatorCheck;
import io.github.rbacapply.testkit.check.Scenario;
import io.kubernetes.client.util.generic.GenericKubernetesApi;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs the operator as a process, under the rights in its {@code deploy} folder. */
@RealCluster
class AgentRbacTest {
  private final ShippedOperator shipped = shippedWith("deploy/all-namespaces.yaml");

  @TestFactory
  Stream<DynamicTest> rbac(TestCluster cluster) {
    OperatorCheck check =
        OperatorCheck.of(shipped, launch -> launch.java(AgentOperator.class))
            .samples("samples/pods.yaml", "samples/pods-and-logs.yaml")
            .confinedBy(shippedWith("deploy/watched-namespace.yaml"))
            .upgradedFrom(shipped, AgentRbacTest::startAnEarlierRelease);
    if (!Boolean.getBoolean("rbacapply.thorough")) {
      check.waiting(Duration.ofSeconds(3), Duration.ofMinutes(1));
      Stream.of(Scenario.EDIT_WHILE_STOPPED, Scenario.CRASH)
          .forEach(
              slow -> check.without(slow, "It starts many JVMs. Pass -Drbacapply.thorough=true."));
    }
    return Stream.concat(
        check.tests(cluster),
        Stream.of(dynamicTest("Every shipped right was used", this::assertAllUsed)));
  }

  private void assertAllUsed() {
    assertThatRights(shipped)
        .areSufficient()
        .areAllUsed(
            // To check the new role of a swap when its informers cannot answer.
            Rule.onResource(Kind.RBAC_GROUP, "clusterroles", "get"),
            // To empty a temporary binding that someone's finalizer holds.
            Rule.onResource(Kind.RBAC_GROUP, "rolebindings", "patch")
                .named(ReservedKeys.temporaryNames(ObjectKey.roleBinding("any", "example-agent"))));
  }

  private static ShippedOperator shippedWith(String binding) {
    return ShippedOperator.from("deploy/crd.yaml", "deploy/rights.yaml", binding);
  }

  /** It applied as an owner that named only a namespace. */
  private static AutoCloseable startAnEarlierRelease(Launch launch) {
    var agents =
        new GenericKubernetesApi<>(
            Agent.class,
            Agent.AgentList.class,
            Agent.GROUP,
            Agent.VERSION,
            Agent.PLURAL,
            launch.client());
    RbacApplier rbac = RbacApplier.on(OfficialClient.cluster(launch.client())).build();
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    var unused =
        timer.scheduleWithFixedDelay(
            () -> {
              for (Agent agent : agents.list().getObject().items) {
                String namespace = agent.metadata.getNamespace();
                var unusedReport =
                    rbac.ownedBy(AgentRbac.formerOwner(namespace))
                        .apply(AgentRbac.desired(namespace, agent.spec.access));
              }
            },
            0,
            300,
            TimeUnit.MILLISECONDS);
    return timer::shutdownNow;
  }
}
