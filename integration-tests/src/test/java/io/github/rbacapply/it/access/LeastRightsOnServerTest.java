package io.github.rbacapply.it.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.access.LeastRights;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.testkit.RealCluster;
import io.github.rbacapply.testkit.RequestRecorder;
import io.github.rbacapply.testkit.TestCluster;
import java.io.IOException;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@RealCluster
class LeastRightsOnServerTest {
  private static final Rule PODS = Rule.onResource("", "pods", "get");
  private static final Rule SECRETS = Rule.onResource("", "secrets", "get");

  private final RequestRecorder recorder = new RequestRecorder();

  /** Installs the rights for a new account, and returns an applier that acts as it. */
  private RbacApplier operator(
      TestCluster cluster, Server server, LeastRights rights, Scope scope) {
    String name = "operator-" + UUID.randomUUID();
    server.create(rights.grantedTo(Subject.account(cluster.namespace(), name), name));
    server.settle();
    return RbacApplier.on(
            OfficialClient.cluster(recorder.wrap(cluster.asAccount(cluster.namespace(), name))))
        .within(scope)
        .build()
        .ownedBy(Owner.of("least-rights", cluster.namespace()));
  }

  /** A role's first POST is refused as an escalation by design; nothing else may be. */
  private void assertNothingElseWasForbidden() {
    assertThat(recorder.requests())
        .filteredOn(request -> request.status() == 403)
        .allMatch(
            request -> request.verb().equals("create") && request.resource().endsWith("roles"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"all", "listed"})
  void everyCorpusBundle_isAppliedReappliedAndDeleted(String reach, TestCluster cluster)
      throws IOException {
    for (String file : Corpus.files()) {
      Bundle bundle = Corpus.bundle(file);
      Scope listed = Scope.of(Server.namespacesOf(bundle));
      Scope scope =
          reach.equals("all")
              ? Scope.all()
              : bundle.objects().stream().allMatch(object -> listed.contains(object.key()))
                  ? listed
                  : listed.withClusterScoped();
      try (var server = new Server(cluster)) {
        server.deleteOnClose(bundle);
        RbacApplier mine = operator(cluster, server, LeastRights.toApply(bundle, scope), scope);

        assertThat(mine.apply(bundle).failures()).as(file).isEmpty();
        assertThat(server.existing(bundle)).hasSameSizeAs(bundle.objects());
        assertNothingElseWasForbidden();
        recorder.clear();
        assertThat(mine.apply(bundle).failures()).as(file).isEmpty();
        assertThat(recorder.writes()).as(file).isEmpty();
        assertThat(mine.deleteAll().failures()).as(file).isEmpty();
        assertThat(server.existing(bundle)).as(file).isEmpty();
        assertNothingElseWasForbidden();
      }
    }
  }

  @Test
  void upgrade_replacesRoleRefsAndPrunes_onlyWithTheEarlierBundlesRights(TestCluster cluster) {
    String namespace = cluster.namespace();
    Bundle first = version(namespace, namespace + "-v1", PODS);
    Bundle second = version(namespace, namespace + "-v2", SECRETS);
    Scope scope = Scope.of(namespace).withClusterScoped();
    try (var server = new Server(cluster)) {
      server.deleteOnClose(first);
      server.deleteOnClose(second);
      assertThat(
              operator(cluster, server, LeastRights.toApply(first, scope), scope)
                  .apply(first)
                  .failures())
          .isEmpty();
      RbacApplier upgrading =
          operator(cluster, server, LeastRights.toApply(second, scope).upgradingFrom(first), scope);

      assertThat(upgrading.apply(second).failures()).isEmpty();

      assertNothingElseWasForbidden();
      assertThat(server.existing(first)).allMatch(key -> key.kind().isBinding());
      assertThat(server.list(Kind.ROLE_BINDING, Kind.CLUSTER_ROLE_BINDING))
          .filteredOn(binding -> ((Binding) binding).subjects().contains(Subject.user(namespace)))
          .hasSize(2);
      server.settle();
      assertThat(
              cluster.allows(
                  Identity.ofUser(namespace), AccessRequest.to("get").onResource("", "secrets")))
          .isTrue();
      assertThat(
              cluster.allows(
                  Identity.ofUser(namespace),
                  AccessRequest.to("get").onResource("", "pods").in(namespace)))
          .isFalse();
      assertThat(
              operator(cluster, server, LeastRights.toApply(first, scope), scope)
                  .apply(first)
                  .isSuccess())
          .isFalse();
    }
  }

  @Test
  void namespacedScope_bindsAndReplacesAClusterRoleWithNoClusterRights(TestCluster cluster) {
    Scope scope = Scope.of(cluster.namespace());
    ObjectKey key = ObjectKey.roleBinding(cluster.namespace(), "b");
    Bundle first =
        Bundle.of(
            Binding.of(key, RoleRef.clusterRole("system:aggregate-to-view"), Subject.user("ann")));
    Bundle second =
        Bundle.of(
            Binding.of(key, RoleRef.clusterRole("system:aggregate-to-edit"), Subject.user("ann")));
    try (var server = new Server(cluster)) {
      RbacApplier mine =
          operator(cluster, server, LeastRights.toApply(second, scope).upgradingFrom(first), scope);
      assertThat(mine.apply(first).failures()).isEmpty();
      assertThat(mine.apply(second).failures()).isEmpty();
      assertThat(mine.deleteAll().failures()).isEmpty();
      assertThat(server.existing(second)).isEmpty();
      assertNothingElseWasForbidden();
    }
  }

  private static Bundle version(String namespace, String role, Rule rule) {
    return Bundle.of(
        Account.of(namespace, role),
        Role.of(ObjectKey.role(namespace, role), rule),
        Role.of(ObjectKey.clusterRole(role), rule),
        Binding.of(
            ObjectKey.roleBinding(namespace, "b"), RoleRef.role(role), Subject.user(namespace)),
        Binding.of(
            ObjectKey.clusterRoleBinding(namespace),
            RoleRef.clusterRole(role),
            Subject.user(namespace)));
  }
}
