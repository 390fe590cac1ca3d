package io.github.rbacapply.plan;

import static io.github.rbacapply.fixtures.Rbac.reader;
import static io.github.rbacapply.plan.HoldBackTest.grant;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Selector;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The three rules, where a role's holders have it through an aggregate. */
class AggregateOrderTest {
  private static final Policy OWNED = Policy.defaults().ownedBy(Owner.of("op"));
  private static final String VIEW = "rbac.authorization.k8s.io/aggregate-to-view";

  private final Simulation cluster = new Simulation();

  @Test
  void roleThatJoinsAnAggregate_takesNoOldRuleAlong() {
    apply(role("app", "pods", "secrets"), grant("app", "* app op"));

    assertThat(
            apply(
                part(VIEW, role("app", "pods")),
                grant("app", "* app op"),
                role("private", "secrets"),
                grant("private", "* private op")))
        .containsExactly("Create private", "Create private", "Patch app");
  }

  @Test
  void roleThatLeavesAnAggregate_givesItNoNewRule() {
    apply(part(VIEW, role("app", "pods")));

    assertThat(apply(role("app", "pods", "secrets"), part(VIEW, role("app-view", "pods"))))
        .containsExactly("Create app-view", "Patch app");
  }

  @Test
  void partOfView_gainsNothingWhileALeaverStillHoldsEdit() {
    apply(part(VIEW, role("part", "pods")), grant("b", "a edit eve"));
    cluster.failing = Set.of(ObjectKey.roleBinding("a", "b"));

    assertThat(apply(part(VIEW, role("part", "pods", "widgets")))).isEmpty();
  }

  @Test
  void part_gainsNothingUntilTheAggregateThatDropsItHas() {
    apply(part("x", role("part", "pods")), aggregate("x"), grant("b", "* whole eve"));
    Role wider = part("x", role("part", "pods", "secrets"));

    cluster.failing = Set.of(ObjectKey.clusterRole("whole"));
    assertThat(apply(wider, aggregate("y"), grant("b", "* whole eve"))).isEmpty();

    cluster.failing = Set.of(ObjectKey.clusterRoleBinding("b"));
    assertThat(apply(wider)).containsExactly("Delete whole", "Patch part");
  }

  private static Role role(String name, String... resources) {
    return reader("", name, resources).withKey(ObjectKey.clusterRole(name));
  }

  private static Role part(String label, Role role) {
    return role.withMetadata(Metadata.NONE.withLabel(label, "true"));
  }

  private static Role aggregate(String label) {
    return new Role(
        ObjectKey.clusterRole("whole"),
        Metadata.NONE,
        Set.of(),
        Set.of(Selector.of(label, "true")));
  }

  private List<String> apply(RbacObject... objects) {
    return cluster.apply(Bundle.of(objects), OWNED).writes();
  }
}
