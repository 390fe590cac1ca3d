package io.github.rbacapply.josdk;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.fabric8.Fabric8Client;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Subject;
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

  RbacApplier applier() {
    return RbacApplier.on(Fabric8Client.cluster(admin)).build();
  }

  /** Gives a role to the user {@code ns}, and waits until it allows {@code sample}. */
  void grant(Role role, AccessRequest sample) {
    ObjectKey key = role.key();
    Kind kind = key.kind().isNamespaced() ? Kind.ROLE_BINDING : Kind.CLUSTER_ROLE_BINDING;
    Binding binding =
        Binding.of(
            new ObjectKey(kind, key.namespace(), key.name()),
            new RoleRef(key.kind(), key.name()),
            Subject.user(ns));
    applier().apply(Bundle.of(role, binding)).orThrow();
    await("the rights", () -> cluster.allows(Identity.ofUser(ns), sample));
  }

  static void await(String what, BooleanSupplier condition) {
    for (int i = 0; !condition.getAsBoolean(); i++) {
      assertThat(i).as("waiting for %s", what).isLessThan(600);
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
    }
  }
}
