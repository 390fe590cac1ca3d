package io.github.rbacapply.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Subject;
import java.util.List;
import org.junit.jupiter.api.Test;

class LeastRightsTest {
  private static final Subject OPERATOR = Subject.account("ops", "operator");
  private static final Role ROLE =
      Role.of(ObjectKey.role("a", "r"), Rule.onResource("", "pods", "get"));
  private static final Binding VIEW =
      Binding.of(ObjectKey.roleBinding("a", "b"), RoleRef.clusterRole("view"), Subject.user("ann"));
  private static final Bundle BUNDLE = Bundle.of(ROLE, VIEW);

  private static boolean allows(
      LeastRights rights, String verb, String resource, String namespace, String name) {
    return Authorizer.of(rights.grantedTo(OPERATOR, "rights").objects())
        .allows(
            Identity.of(OPERATOR),
            AccessRequest.to(verb).onResource(Kind.RBAC_GROUP, resource).in(namespace).named(name));
  }

  @Test
  void namespacedScope_needsNothingClusterWide() {
    Bundle rights = LeastRights.toApply(BUNDLE, Scope.of("a", "b")).grantedTo(OPERATOR, "rights");
    assertThat(rights.objects())
        .map(object -> object.key().toString())
        .containsExactly(
            "Role/a/rights", "Role/b/rights", "RoleBinding/a/rights", "RoleBinding/b/rights");
    assertThat(rights.objects(Role.class).get(1).rules()).flatMap(Rule::verbs).containsOnly("list");
    assertThat(Checks.run(rights.plus(Bundle.of(Account.of("ops", "operator"))))).isEmpty();
  }

  @Test
  void allNamespaces_listsEverywhereAndWritesOnlyWhereTheObjectsAre() {
    LeastRights rights = LeastRights.toApply(BUNDLE, Scope.all());
    assertThat(allows(rights, "list", "rolebindings", "", "")).isTrue();
    assertThat(allows(rights, "bind", "clusterroles", "a", "view")).isTrue();
    assertThat(allows(rights, "bind", "clusterroles", "b", "view")).isFalse();
    assertThat(allows(rights, "create", "rolebindings", "b", "")).isFalse();
    assertThat(allows(rights, "create", "clusterrolebindings", "", "")).isFalse();
    assertThat(rights.grantedTo(OPERATOR, "rights").objects(Role.class))
        .flatMap(Role::rules)
        .filteredOn(rule -> rule.resourceNames().isEmpty())
        .flatMap(Rule::verbs)
        .containsOnly("list", "create");
  }

  @Test
  void upgrade_mayDeleteAnEarlierRoleButNotCreateOne() {
    LeastRights fresh = LeastRights.toApply(Bundle.of(VIEW), Scope.of("a"));
    assertThat(allows(fresh, "delete", "roles", "a", "r")).isFalse();
    assertThat(allows(fresh.upgradingFrom(BUNDLE), "delete", "roles", "a", "r")).isTrue();
    assertThat(allows(fresh.upgradingFrom(BUNDLE), "create", "roles", "a", "")).isFalse();
  }

  @Test
  void withInformers_addsWatchOnlyWhereTheApplierMayList() {
    LeastRights plain = LeastRights.toApply(BUNDLE, Scope.of("a", "b"));
    LeastRights watching = plain.withInformers().upgradingFrom(Bundle.of(ROLE));
    assertThat(allows(plain, "watch", "roles", "b", "")).isFalse();
    assertThat(allows(watching, "watch", "roles", "b", "")).isTrue();
    assertThat(allows(watching, "watch", "roles", "c", "")).isFalse();
    assertThat(allows(watching, "watch", "clusterroles", "", "")).isFalse();
    assertThat(verbsOnNamespaces(watching)).isEmpty();
  }

  @Test
  void withNamespaceSelector_repeatsTheRightsInTheScope_andOnlyReadsNamespaces() {
    LeastRights rights = LeastRights.toApply(BUNDLE, Scope.of("a", "b")).withNamespaceSelector();
    assertThat(allows(rights, "bind", "clusterroles", "b", "view")).isTrue();
    assertThat(allows(rights, "delete", "roles", "b", "r")).isTrue();
    assertThat(allows(rights, "delete", "roles", "b", "other")).isFalse();
    assertThat(allows(rights, "create", "rolebindings", "c", "")).isFalse();
    assertThat(verbsOnNamespaces(rights)).containsExactly("list");
    assertThat(verbsOnNamespaces(rights.withInformers())).containsExactly("list", "watch");

    LeastRights everywhere = LeastRights.toApply(BUNDLE, Scope.all()).withNamespaceSelector();
    assertThat(allows(everywhere, "create", "rolebindings", "c", "")).isTrue();
    assertThat(allows(everywhere, "create", "clusterrolebindings", "", "")).isFalse();
  }

  private static List<String> verbsOnNamespaces(LeastRights rights) {
    return rights.grantedTo(OPERATOR, "rights").objects(Role.class).stream()
        .flatMap(role -> role.rules().stream())
        .filter(rule -> rule.resources().contains("namespaces"))
        .flatMap(rule -> rule.verbs().stream())
        .toList();
  }

  @Test
  void badInput_isRefused() {
    LeastRights rights = LeastRights.toApply(BUNDLE, Scope.of("a"));
    assertThatThrownBy(() -> LeastRights.toApply(BUNDLE, Scope.of("b")))
        .hasMessageContaining("Role/a/r is outside the scope");
    assertThatThrownBy(() -> rights.upgradingFrom(Bundle.of(Account.of("c", "x"))))
        .hasMessageContaining("outside the scope");
    assertThatThrownBy(() -> rights.grantedTo(OPERATOR, "r"))
        .hasMessageContaining("uses that name");
    assertThatThrownBy(() -> rights.grantedTo(Subject.account("", "x"), "rights"))
        .hasMessageContaining("no namespace");
  }
}
