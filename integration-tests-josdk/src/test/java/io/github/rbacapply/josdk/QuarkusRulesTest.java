package io.github.rbacapply.josdk;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.quarkiverse.operatorsdk.annotations.RBACRule;
import java.util.List;
import org.junit.jupiter.api.Test;

class QuarkusRulesTest {
  private static final String RBAC = "rbac.authorization.k8s.io";
  private static final Widget WIDGET = Widget.of("any", "w");
  private static final List<HasMetadata> LOCAL = List.of(WIDGET.role(), WIDGET.binding());

  @RBACRule(
      apiGroups = RBAC,
      resources = {"roles", "rolebindings"},
      verbs = {"create", "delete", "get", "list", "patch", "watch"})
  static class Managing {}

  @RBACRule(
      apiGroups = RBAC,
      resources = {"roles", "rolebindings"},
      verbs = RBACRule.ALL)
  static class Escalating {}

  @RBACRule(
      apiGroups = RBAC,
      resources = {"roles", "rolebindings"},
      verbs = RBACRule.ALL)
  @RBACRule(apiGroups = RBAC, resources = "clusterroles", verbs = "list")
  static class Listing {}

  @Test
  void ownRole_needsItsRules_orEscalateAndBind() {
    assertThat(QuarkusRules.missingFrom(Managing.class, LOCAL))
        .isEqualTo("@RBACRule(apiGroups = \"\", resources = \"pods\", verbs = \"get\")\n");
    assertThat(QuarkusRules.missingFrom(Escalating.class, LOCAL)).isEmpty();
  }

  @Test
  void roleOfOthers_keepsItsName_andIsReadIfItsKindIsListed() {
    assertThat(QuarkusRules.missingFrom(Listing.class, List.of(WIDGET.clusterBinding())))
        .isEqualTo(
            """
            @RBACRule(apiGroups = "%1$s", resources = "clusterrolebindings", verbs = {"create", "delete", "get", "list", "patch", "watch"})
            @RBACRule(apiGroups = "%1$s", resources = "clusterroles", resourceNames = "system:node-problem-detector", verbs = {"bind", "get"})
            @RBACRule(apiGroups = "%1$s", resources = "clusterroles", verbs = "watch")
            """
                .formatted(RBAC));
  }
}
