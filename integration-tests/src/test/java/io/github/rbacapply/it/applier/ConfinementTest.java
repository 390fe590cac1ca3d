package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Scope;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.openapi.apis.RbacAuthorizationV1Api;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@DependsOnTransport
class ConfinementTest extends ServerTest {
  private static final List<Rule> RIGHTS = List.of(MANAGE_RBAC, Rule.onResource("", "pods", "get"));

  private static Bundle app(String namespace, String role) {
    return Bundle.of(
        Account.of(namespace, "app"),
        reader(namespace, role, "pods"),
        binding(namespace, "b", role, "ann"));
  }

  private void assertConfinedTo(String namespace) {
    assertThat(recorder.requests())
        .isNotEmpty()
        .noneMatch(request -> request.status() == 403)
        .allMatch(
            request ->
                request.namespace().equals(namespace)
                    || request.resource().equals("selfsubjectreviews"));
  }

  @Test
  void identityWithOneNamespace_appliesPrunesAndDeletes_whereANaiveCleanupIsForbidden() {
    String elsewhere = cluster.newNamespace();
    succeeds(admin().ownedBy(owner).apply(app(elsewhere, "r")));
    ApiClient client = userWith(RIGHTS, ns);
    assertThatThrownBy(
            () -> new RbacAuthorizationV1Api(client).listRoleBindingForAllNamespaces().execute())
        .isInstanceOfSatisfying(ApiException.class, e -> assertThat(e.getCode()).isEqualTo(403));
    recorder.clear();

    RbacApplier mine = as(client).within(Scope.parse(ns)).build().ownedBy(owner);
    succeeds(mine.apply(app(ns, "first")));
    succeeds(mine.apply(app(ns, "second")));
    assertThat(names(ns)).containsExactly("app", "second", "b");
    succeeds(mine.deleteAll());

    assertThat(names(ns)).isEmpty();
    assertThat(names(elsewhere)).hasSize(3);
    assertConfinedTo(ns);
  }

  @Test
  void within_narrowsAndNeverWidens() {
    RbacApplier both = confined(userWith(RIGHTS, ns), ns, "forbidden").ownedBy(owner);
    succeeds(both.within(Scope.of(ns)).deleteAll());
    assertConfinedTo(ns);
    for (Scope wider :
        List.of(Scope.all(), Scope.of(ns, "other"), Scope.of(ns).withClusterScoped())) {
      assertThatThrownBy(() -> both.within(wider)).hasMessageContaining("reaches outside");
    }
  }

  @Test
  void objectOutsideTheScope_isRefusedWithoutARequest() {
    Role clusterRole = Role.of(ObjectKey.clusterRole(ns));
    Account far = Account.of("default", "far");
    Binding view = Binding.of(ObjectKey.roleBinding(ns, "view"), RoleRef.clusterRole("view"));
    create(binding(ns, "view", "old", ""));
    RbacApplier applier = confined(cluster.admin(), ns).ownedBy(owner);
    Bundle bundle = app(ns, "r").plus(Bundle.of(clusterRole, far, view));

    assertThat(applier.plan(bundle).isConverged()).isFalse();
    Report report = applier.apply(bundle);

    assertThat(failure(report, clusterRole).message()).contains("Scope.withClusterScoped");
    assertThat(failure(report, far).reason()).isEqualTo(Reason.OUT_OF_SCOPE);
    assertThat(report.written()).hasSize(4);
    assertConfinedTo(ns);
  }

  @ParameterizedTest
  @EnumSource(
      value = Reason.class,
      names = {"FORBIDDEN", "NAMESPACE_MISSING", "NAMESPACE_TERMINATING"})
  void oneBadNamespaceOfThree_theOthersConverge(Reason reason) {
    String second = cluster.newNamespace();
    String bad = reason == Reason.NAMESPACE_MISSING ? ns + "-missing" : cluster.newNamespace();
    ApiClient client = reason == Reason.FORBIDDEN ? userWith(RIGHTS, ns, second) : cluster.admin();
    RbacApplier mine = confined(client, ns, second, bad).ownedBy(owner);
    succeeds(
        confined(client, ns, second).ownedBy(owner).apply(app(ns, "old").plus(app(second, "old"))));
    if (reason == Reason.NAMESPACE_TERMINATING) {
      send(
          "PATCH",
          "/api/v1/namespaces/" + bad,
          "{\"metadata\":{\"finalizers\":[\"example.com/hold\"]}}");
      send("DELETE", "/api/v1/namespaces/" + bad, null);
      await(
          () ->
              !confined(client, bad)
                  .apply(Bundle.of(reader(bad, UUID.randomUUID().toString())))
                  .isSuccess(),
          "admission to see the deletion");
    }

    Report report = mine.apply(app(ns, "r").plus(app(second, "r")).plus(app(bad, "r")));

    assertThat(names(ns, second)).containsExactly("app", "r", "b", "app", "r", "b");
    assertThat(failure(report, reader(bad, "r")).reason()).isEqualTo(reason);
    assertThat(report.outcomes())
        .allMatch(
            outcome -> outcome.failure().isPresent() == outcome.key().namespace().equals(bad));
  }

  @Test
  void ownerWithoutTheRightToList_appliesButSaysThatItCannotPrune() {
    RbacApplier mine =
        confined(userWith(List.of(Rule.onResource("*", "*", "get", "create")), ns), ns)
            .ownedBy(owner);
    Report report = mine.apply(app(ns, "r"));
    assertThat(report.written()).hasSize(3);
    assertThat(report.searchFailures())
        .hasSize(3)
        .allMatch(failure -> failure.reason() == Reason.FORBIDDEN);
    assertThat(mine.deleteAll().isSuccess()).isFalse();
  }
}
