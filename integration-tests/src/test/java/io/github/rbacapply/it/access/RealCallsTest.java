package io.github.rbacapply.it.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.access.Identity;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.it.PlainRequests;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.testkit.TestCluster;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * An operator that is no administrator applies, with no option, and an account makes real calls.
 */
abstract class RealCallsTest {
  TestCluster cluster;
  Server server;
  RbacApplier applier;
  String ns;
  Subject agent;
  Identity who;

  private final Set<ObjectKey> applied = new HashSet<>();

  @BeforeEach
  void connect(TestCluster given) {
    cluster = given;
    server = new Server(cluster);
    applier = RbacApplier.on(OfficialClient.cluster(server.operator())).build();
    ns = cluster.namespace();
    agent = Subject.account(ns, "agent");
    who = Identity.of(agent);
  }

  @AfterEach
  void removeWhatWasApplied() {
    server.close();
  }

  Report apply(Bundle bundle) {
    server.deleteOnClose(
        Bundle.of(bundle.objects().stream().filter(object -> applied.add(object.key())).toList()));
    Report report = applier.apply(bundle);
    assertThat(report.failures()).isEmpty();
    server.settle();
    return report;
  }

  /** Returns the status of the agent's GET. */
  int get(String path) {
    return PlainRequests.send(cluster.asAccount(ns, "agent"), "GET", path, null).status();
  }

  Role role(Rule... rules) {
    return Role.of(ObjectKey.clusterRole(ns), rules);
  }

  /** Returns a ClusterRole with this value of the test's label. */
  Role part(String name, String label, Rule... rules) {
    return Role.of(ObjectKey.clusterRole(ns + name), rules)
        .withMetadata(Metadata.NONE.withLabel(ns, label));
  }

  Role selecting(Role role, String label) {
    return new Role(role.key(), role.metadata(), role.rules(), Set.of(Selector.of(ns, label)));
  }

  Binding everywhere() {
    return Binding.of(ObjectKey.clusterRoleBinding(ns), RoleRef.clusterRole(ns), agent);
  }

  Binding atHome() {
    return everywhere().withKey(ObjectKey.roleBinding(ns, ns));
  }
}
