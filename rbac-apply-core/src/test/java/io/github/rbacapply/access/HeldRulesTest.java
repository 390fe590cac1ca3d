package io.github.rbacapply.access;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeldRulesTest {
  private static final Identity ANN = Identity.ofUser("ann");

  @Test
  void rulesOf_countsARoleBindingOnlyInItsNamespace() {
    Role pods = reader("a", "r", "pods");
    Authorizer authorizer = Authorizer.of(List.of(pods, binding("a", "b", "r", "ann")));
    assertThat(authorizer.rulesOf(ANN, "a")).isEqualTo(pods.rules());
    assertThat(authorizer.rulesOf(ANN, "b")).isEmpty();
  }

  @ParameterizedTest(name = "{0} roles")
  @CsvSource({"5, Role/a/r4)", "7, Role/a/r4 and 2 more)"})
  void denial_namesAtMostFiveHeldRoles(int count, String ending) {
    List<RbacObject> objects =
        IntStream.range(0, count)
            .mapToObj(i -> "r" + i)
            .flatMap(
                name -> Stream.<RbacObject>of(reader("a", name), binding("a", name, name, "ann")))
            .toList();
    assertThat(
            Authorizer.of(objects)
                .explain(ANN, AccessRequest.to("get").onResource("", "pods").in("a"))
                .toString())
        .endsWith(ending);
  }

  @Test
  void check_groupThatHoldsTheClusterScopedPart_isQuiet() {
    Role nodes = Role.of(ObjectKey.clusterRole("r"), Rule.onResource("", "nodes", "get"));
    Binding inside =
        Binding.of(ObjectKey.roleBinding("a", "b"), RoleRef.clusterRole("r"), Subject.group("dev"));
    assertThat(
            Checks.run(Bundle.of(nodes, inside, inside.withKey(ObjectKey.clusterRoleBinding("b")))))
        .isEmpty();
  }

  @Test
  void check_accountBoundThroughItsNamespacesGroup_isQuiet() {
    Binding binding =
        Binding.of(
            ObjectKey.clusterRoleBinding("b"),
            RoleRef.clusterRole("view"),
            Subject.account("b", "app"),
            Subject.group("system:serviceaccounts:a"));
    assertThat(Checks.run(Bundle.of(Account.of("a", "app"), Account.of("b", "app"), binding)))
        .isEmpty();
  }
}
