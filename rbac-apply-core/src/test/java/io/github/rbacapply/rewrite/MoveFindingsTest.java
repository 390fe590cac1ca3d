package io.github.rbacapply.rewrite;

import static io.github.rbacapply.fixtures.Rbac.reader;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What a move leaves behind, and says so. */
class MoveFindingsTest {
  private static final Move MOVE = Move.of("kube-system", "new");
  private static final Account APP = Account.of("kube-system", "app");

  private static List<String> findings(Move move, RbacObject... objects) {
    return move.applyTo(Bundle.of(objects).plus(Bundle.of(APP))).findings().stream()
        .map(finding -> finding.code().id())
        .toList();
  }

  static Stream<RbacObject> shipped() {
    return Stream.of(
        Account.of("kube-system", "horizontal-pod-autoscaler"),
        reader("kube-system", "extension-apiserver-authentication-reader", "configmaps"));
  }

  @ParameterizedTest
  @MethodSource("shipped")
  void nameThatKubernetesUses_isReportedUnlessPinnedOrElsewhere(RbacObject object) {
    assertThat(findings(MOVE, object)).containsExactly("not-moved");
    assertThat(findings(MOVE.pinning(object.key()), object)).isEmpty();
    assertThat(findings(Move.of("old", "new"), object, Account.of("old", "a"))).isEmpty();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      an account that moves | serviceaccount:kube-system:app            | serviceaccount:new:app
      an account elsewhere  | serviceaccount:other:app                  | serviceaccount:other:app
      an account that stays | serviceaccount:kube-system:job-controller | serviceaccount:kube-system:job-controller
      a group that moves    | serviceaccounts:old                       | serviceaccounts:newer
      kube-system's group   | serviceaccounts:kube-system               | serviceaccounts:kube-system
      another group         | serviceaccounts:other                     | serviceaccounts:other
      """)
  void ruleThatNamesAnIdentity_followsItUnlessPinned(String title, String before, String after) {
    Rule rule = Rule.onResources("", List.of("users", "groups"), "impersonate");
    Role role = Role.of(ObjectKey.clusterRole("r"), rule.named("system:" + before));
    Move move = MOVE.and("old", "newer");
    assertThat(move.applyTo(Bundle.of(role)).bundle().objects())
        .containsExactly(Role.of(role.key(), rule.named("system:" + after)));
    assertThat(move.pinning(role.key()).applyTo(Bundle.of(role)).bundle().objects())
        .containsExactly(role);
  }

  @Test
  void secrets_areReportedOnlyIfTheirAccountMoves() {
    var account =
        new Account(
            ObjectKey.account("kube-system", "puller"), Metadata.NONE, null, Set.of(), Set.of("s"));
    assertThat(findings(MOVE, account)).containsExactly("moved-undefined");
    assertThat(findings(MOVE.pinning(account.key()), account)).isEmpty();
  }

  @Test
  void accountThatOnlyASubjectNames_canBePinned() {
    Subject outside = Subject.account("kube-system", "outside");
    Binding binding =
        Binding.of(ObjectKey.clusterRoleBinding("b"), RoleRef.clusterRole("view"), outside);
    assertThat(MOVE.pinning(outside).applyTo(Bundle.of(binding)).bundle())
        .isEqualTo(Bundle.of(binding));
  }

  @Test
  void roleThatMoves_namesItsNewNamespaceUnlessPinned() {
    Rule rule = Rule.onResource("", "namespaces", "get");
    Role role = Role.of(ObjectKey.role("kube-system", "r"), rule.named("kube-system"));
    assertThat(MOVE.applyTo(Bundle.of(role)).bundle().objects())
        .containsExactly(Role.of(ObjectKey.role("new", "r"), rule.named("new")));
    assertThat(MOVE.pinning(role.key()).applyTo(Bundle.of(role)).bundle().objects())
        .containsExactly(role);
  }

  @Test
  void toString_namesTheRewriteAndItsResult() {
    assertThat(MOVE).hasToString("Move{kube-system=new}");
    assertThat(Narrow.of("b", List.of("a"))).hasToString("Narrow ClusterRoleBinding/b to [a]");
    assertThat(Copy.of(ObjectKey.roleBinding("ns", "b"), List.of("a")))
        .hasToString("Copy RoleBinding/ns/b into [a]");
    assertThat(MOVE.applyTo(Bundle.of()).toString())
        .startsWith("Bundle[]\nwarning [nothing-to-move]");
  }
}
