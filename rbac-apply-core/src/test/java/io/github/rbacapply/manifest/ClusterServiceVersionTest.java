package io.github.rbacapply.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import java.util.List;
import org.junit.jupiter.api.Test;

class ClusterServiceVersionTest {
  private static final String VERSION =
      """
      apiVersion: operators.coreos.com/v1alpha1
      kind: ClusterServiceVersion
      metadata: {name: w.v1, namespace: placeholder}
      spec:
        install:
          strategy: deployment
          spec:
            clusterPermissions:
              - serviceAccountName: op
                rules: [{apiGroups: [""], resources: [nodes], verbs: [get]}]
            permissions:
              - serviceAccountName: op
                rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
      """;
  private static final String ACCOUNT =
      "{apiVersion: v1, kind: ServiceAccount, metadata: {name: op}, automountServiceAccountToken: false}";

  @Test
  void parse_permissions_becomeObjectsWithAWarning() {
    Manifests manifests = Manifests.parse(VERSION);

    Account account = Account.of("", "op");
    assertThat(manifests.bundle())
        .isEqualTo(
            Bundle.of(
                account,
                Role.of(ObjectKey.clusterRole("w.v1-op"), Rule.onResource("", "nodes", "get")),
                Role.of(ObjectKey.role("", "w.v1-op"), Rule.onResource("", "pods", "get")),
                Binding.of(
                    ObjectKey.clusterRoleBinding("w.v1-op"),
                    RoleRef.clusterRole("w.v1-op"),
                    account.asSubject()),
                Binding.of(
                    ObjectKey.roleBinding("", "w.v1-op"),
                    RoleRef.role("w.v1-op"),
                    account.asSubject())));
    assertThat(manifests.warnings()).singleElement().asString().contains("that OLM would make");
  }

  @Test
  void parse_accountDefinedBesideIt_isTheOneThatCounts() {
    Manifests version = Manifests.parse(VERSION);
    Manifests account = Manifests.parse(ACCOUNT);

    assertThat(
            List.of(
                version.plus(account),
                account.plus(version),
                Manifests.parse(VERSION + "---\n" + ACCOUNT)))
        .allSatisfy(
            both ->
                assertThat(both.bundle().objects(Account.class))
                    .isEqualTo(account.bundle().objects()));
  }

  @Test
  void parse_misspeltRule_isRefusedOnItsLine() {
    assertThatThrownBy(
            () -> Manifests.parse(VERSION.replace("[pods],", "[pods], resourceName: [a],")))
        .hasMessageContainingAll("<text>:13: ", "resourceName");
  }

  @Test
  void readActual_passesItOver() {
    assertThat(Manifests.readActual(Samples.stream(VERSION), "saved")).isEmpty();
  }
}
