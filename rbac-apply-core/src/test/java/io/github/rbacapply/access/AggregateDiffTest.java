package io.github.rbacapply.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Subject;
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
}
