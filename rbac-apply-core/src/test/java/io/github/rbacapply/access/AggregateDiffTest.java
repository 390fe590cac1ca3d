package io.github.rbacapply.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.plan.Planner;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The cluster may hold parts of an aggregated role that a diff is not given. */
class AggregateDiffTest {
  private static final Rule PODS = Rule.onResource("", "pods", "get");
  private static final Rule NODES = Rule.onResource("", "nodes", "get");
  private static final Binding ANN =
      Binding.of(
          ObjectKey.clusterRoleBinding("b"), RoleRef.clusterRole("whole"), Subject.user("ann"));

  private static Role whole(String label, Rule... filledIn) {
    return new Role(
        ANN.roleKey(), Metadata.NONE, Set.of(filledIn), Set.of(Selector.of(label, "true")));
  }

  @Test
  void newHolder_gainsWhatTheControlPlaneFilledIn() {
    Role whole = whole("a", PODS);
    assertThat(AccessDiff.between(List.of(whole), List.of(whole, ANN)))
        .hasToString("User ann gains cluster-wide:\n  + get pods");
  }

  @Test
  void otherSelectors_loseTheOldRulesAndGainUnknownOnes() {
    AccessDiff diff =
        AccessDiff.between(List.of(whole("a", NODES), ANN), List.of(whole("b", NODES), ANN));
    assertThat(diff.gained()).flatMap(AccessChange::unknownRoles).containsExactly(ANN.roleKey());
    assertThat(diff.lost()).flatMap(AccessChange::rules).containsExactly(NODES);
  }

  @Test
  void oneSelectorFewer_mayLoseWhatUnknownPartsGave_sinceTheOtherMaySelectThem() {
    Set<Selector> both = Set.of(Selector.of("a", "true"), Selector.of("b", "true"));
    Role old = new Role(ANN.roleKey(), Metadata.NONE, Set.of(NODES, PODS), both);
    Role part =
        Role.of(ObjectKey.clusterRole("part"), PODS)
            .withMetadata(Metadata.NONE.withLabel("b", "true"));
    assertThat(AccessDiff.between(List.of(old, part, ANN), List.of(whole("a"), part, ANN)))
        .hasToString(
            """
            User ann loses cluster-wide:
              - get pods
            Whoever holds ClusterRole/whole may lose:
              - get nodes""");
  }

  @Test
  void nestedRoleWithOtherSelectors_changesTheRoleAboveIt() {
    Metadata label = Metadata.NONE.withLabel("a", "true");
    Role old = whole("b", NODES).withKey(ObjectKey.clusterRole("mid")).withMetadata(label);
    Role next = whole("c", NODES).withKey(old.key()).withMetadata(label);
    Role top = whole("a", NODES);
    AccessDiff diff = AccessDiff.between(List.of(top, old, ANN), List.of(top, next, ANN));
    assertThat(diff.gained()).flatMap(AccessChange::unknownRoles).containsExactly(ANN.roleKey());
    assertThat(diff.lost()).flatMap(AccessChange::rules).containsExactly(NODES);
  }

  @Test
  void rulesBesideANewAggregation_areNoGain() {
    assertThat(AccessDiff.between(List.of(), List.of(whole("a", PODS), ANN)).gained())
        .singleElement()
        .satisfies(change -> assertThat(change.rules()).isEmpty());
  }

  @Test
  void newPartOfView_isAGainForWhoeverHoldsIt() {
    Role part =
        Role.of(ObjectKey.clusterRole("part"), NODES)
            .withMetadata(
                Metadata.NONE.withLabel("rbac.authorization.k8s.io/aggregate-to-view", "true"));
    assertThat(AccessDiff.between(List.of(), List.of(part)))
        .hasToString(
            "Whoever holds ClusterRole/admin, ClusterRole/edit, ClusterRole/view may gain:\n  + get nodes");
    Binding editor = ANN.withRoleRef(RoleRef.clusterRole("edit"));
    assertThat(AccessDiff.between(List.of(part, editor), List.of(editor)).lost())
        .flatMap(AccessChange::rules)
        .containsExactly(NODES);
  }

  @Test
  void changedRoleWithNoBindingAtHand_isNotNoChange() {
    Role role = Role.of(ANN.roleKey(), PODS);
    assertThat(AccessDiff.between(List.of(role), List.of(role.withRules(List.of(NODES)))))
        .hasToString(
            """
            Whoever holds ClusterRole/whole may gain:
              + get nodes
            Whoever holds ClusterRole/whole may lose:
              - get pods""");
  }

  @Test
  void rulesThatMoveToAPart_arePermittedThroughout_inAFormThatTheControlPlaneReplaces() {
    Role part =
        Role.of(ObjectKey.clusterRole("part"), PODS)
            .withMetadata(Metadata.NONE.withLabel("a", "true"));
    Plan plan =
        Planner.plan(
            Bundle.of(whole("a"), part),
            List.of(Stored.of(Role.of(ANN.roleKey(), PODS))),
            Policy.defaults());
    assertThat(plan.after()).contains(whole("a", PODS, PODS.named("whole")));
  }
}
