package io.github.rbacapply.merge;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static io.github.rbacapply.fixtures.Rbac.users;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.plan.Planner;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What a plan tells its reader. */
class PlanTest {
  private static final Policy OWNED = Policy.defaults().ownedBy(Owner.of("op"));
  private static final Role PODS = reader("ns", "r", "pods");
  private static final Binding ANN = binding("ns", "b", "r", "ann");

  private static Plan plan(
      List<? extends RbacObject> actual, Policy policy, RbacObject... desired) {
    return Planner.plan(Bundle.of(desired), actual.stream().map(Stored::of).toList(), policy);
  }

  private static List<RbacObject> owned(RbacObject... objects) {
    return plan(List.of(), OWNED, objects).after();
  }

  static Stream<Arguments> lines() {
    Policy plain = Policy.defaults();
    return Stream.of(
        arguments("create RoleBinding/ns/b", plan(List.of(), plain, ANN)),
        arguments("keep RoleBinding/ns/b", plan(List.of(ANN), plain, ANN)),
        arguments("adopt RoleBinding/ns/b", plan(List.of(ANN), OWNED, ANN)),
        arguments(
            "update RoleBinding/ns/b (+User bo; -User ann)",
            plan(List.of(ANN), plain, ANN.withSubjects(users("bo")))),
        arguments(
            "update Role/ns/r (+get nodes; -get pods)",
            plan(List.of(PODS), plain, reader("ns", "r", "nodes"))),
        arguments(
            "replace RoleBinding/ns/b (Role/r -> Role/s)",
            plan(List.of(ANN), OWNED, binding("ns", "b", "s", "ann"))),
        arguments("delete RoleBinding/ns/b", plan(owned(ANN), OWNED)),
        arguments(
            "update RoleBinding/ns/b (+User b; +User c; +User d; +User e; +User f)",
            plan(List.of(ANN), plain, ANN.withSubjects(users("ann b c d e f")))),
        arguments(
            "update RoleBinding/ns/b (+User b; +User c; +User d; +User e; +User f; +2 more)",
            plan(List.of(ANN), plain, ANN.withSubjects(users("ann b c d e f g h")))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("lines")
  void toString_isALinePerChange(String line, Plan plan) {
    assertThat(plan).hasToString(line);
  }

  @Test
  void toString_showsRefusalsAndNotes() {
    assertThat(plan(owned(ANN), Policy.defaults(), ANN).toString())
        .isEqualTo("keep RoleBinding/ns/b\n  note: It is as desired, but is not ours to change.");
    assertThat(plan(owned(ANN), Policy.defaults(), ANN.withSubjects(users("bo"))).toString())
        .startsWith("refuse RoleBinding/ns/b is held by owner op.");
    assertThat(plan(owned(ANN, PODS), OWNED, ANN).toString())
        .endsWith(
            "note: RoleBinding/ns/b stays but will grant nothing, since Role/ns/r is no longer desired.");
  }

  @Test
  void isConverged_onlyWithNothingToWriteAndNothingRefused() {
    assertThat(plan(owned(ANN), OWNED, ANN).isConverged()).isTrue();
    assertThat(plan(List.of(), OWNED, ANN).isConverged()).isFalse();
    assertThat(plan(List.of(ANN), OWNED.with(Adoption.NEVER), ANN).isConverged()).isFalse();
  }

  @Test
  void beforeAndAfter_includeTheRolesThatAreOnlyGranted() {
    Binding bo = ANN.withSubjects(users("bo"));
    Plan plan = plan(List.of(PODS, ANN, Account.of("ns", "unrelated")), Policy.defaults(), bo);
    assertThat(plan.before()).containsExactlyInAnyOrder(PODS, ANN);
    assertThat(plan.after()).containsExactlyInAnyOrder(PODS, bo);
    assertThat(plan(List.of(PODS), Policy.defaults(), PODS).before()).containsExactly(PODS);
  }

  @Test
  void notes_areSilentIfTheOrderKeepsBothLaws() {
    Plan plan =
        plan(
            owned(PODS, binding("ns", "b", "r", "ann bo")),
            OWNED,
            reader("ns", "r", "pods", "nodes"),
            ANN);

    assertThat(plan.notes()).isEmpty();
  }
}
