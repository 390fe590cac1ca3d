package io.github.rbacapply.it.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Finding;
import io.github.rbacapply.access.Finding.Code;
import io.github.rbacapply.access.ResourceCatalog;
import io.github.rbacapply.access.ResourceScope;
import io.github.rbacapply.manifest.Manifests;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.rewrite.Move;
import io.github.rbacapply.rewrite.Narrow;
import io.github.rbacapply.rewrite.Rewritten;
import io.github.rbacapply.testkit.Controller;
import io.github.rbacapply.testkit.RealCluster;
import java.util.List;
import org.junit.jupiter.api.Test;

@RealCluster(controllers = Controller.AGGREGATION)
class RewriteOnServerTest extends RealCallsTest {
  private static final String NODES = "/api/v1/nodes";

  private Narrow narrow() {
    return Narrow.of(ns, List.of(ns));
  }

  private void assertPodsAreConfined() {
    assertThat(get("/api/v1/namespaces/" + ns + "/pods")).isEqualTo(200);
    assertThat(get("/api/v1/namespaces/default/pods")).isEqualTo(403);
  }

  @Test
  void narrow_unknownScope_isRefused_andEachWayToSayItKeepsTheResource() {
    String group = ns + ".example.com";
    String definition = server.define(group, "Widget", "Cluster");
    Bundle wide =
        Bundle.of(
            role(Rule.onResource(group, "widgets", "list"), Rule.onResource("", "pods", "list")),
            everywhere());
    assertThatThrownBy(() -> narrow().applyTo(wide))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll(
            "widgets." + group, "CRD", "Discovery.read", "ResourceCatalog.with");

    Bundle narrow =
        Manifests.parse(definition + "---\n" + Manifests.toYaml(wide)).narrow(narrow()).bundle();
    for (ResourceCatalog catalog :
        List.of(
            server.discover(),
            ResourceCatalog.empty().with(group, "widgets", ResourceScope.CLUSTER))) {
      assertThat(narrow().knowing(catalog).applyTo(wide).bundle()).isEqualTo(narrow);
    }
    apply(narrow);
    assertThat(get("/apis/" + group + "/v1/widgets")).isEqualTo(200);
    assertPodsAreConfined();
  }

  @Test
  void narrow_withNoOwner_endsTheWideGrant() {
    Bundle wide = Bundle.of(role(Rule.onResource("", "pods", "list")), everywhere());
    apply(wide);
    assertThat(get("/api/v1/namespaces/default/pods")).isEqualTo(200);
    apply(narrow().applyTo(wide).bundle());
    assertPodsAreConfined();
  }

  @Test
  void narrow_wildcardOfACustomGroup_keepsOnlyItsClusterScopedResourcesEverywhere() {
    String group = ns + ".example.com";
    String definitions =
        server.define(group, "Widget", "Cluster")
            + "---\n"
            + server.define(group, "Gadget", "Namespaced");
    Bundle wide = Bundle.of(role(Rule.onResource(group, "*", "list")), everywhere());
    apply(
        Manifests.parse(definitions + "---\n" + Manifests.toYaml(wide)).narrow(narrow()).bundle());
    assertThat(get("/apis/" + group + "/v1/widgets")).isEqualTo(200);
    assertThat(get("/apis/" + group + "/v1/namespaces/" + ns + "/gadgets")).isEqualTo(200);
    assertThat(get("/apis/" + group + "/v1/gadgets")).isEqualTo(403);
  }

  @Test
  void narrow_wildcardOverEverything_isRefused_sinceTheModesDiffer() {
    Bundle wide = Bundle.of(role(Rule.onResource("*", "*", "list")), everywhere());
    assertThatThrownBy(() -> narrow().applyTo(wide))
        .hasMessageContainingAll("CONFINE_WILDCARDS", "EXPAND_WILDCARDS");
    apply(narrow().with(Narrow.Mode.CONFINE_WILDCARDS).applyTo(wide).bundle());
    assertThat(get(NODES)).isEqualTo(403);
    apply(narrow().with(Narrow.Mode.EXPAND_WILDCARDS).applyTo(wide).bundle());
    assertThat(get(NODES)).isEqualTo(200);
    assertPodsAreConfined();
  }

  @Test
  void narrow_anyGroup_keepsNodes() {
    Role role = role(Rule.onResources("*", List.of("nodes", "pods"), "get", "list"));
    apply(Bundle.of(role, everywhere()));
    Rewritten narrow = narrow().applyTo(Bundle.of(role, everywhere()));
    apply(narrow.bundle());
    assertThat(narrow.findings()).isEmpty();
    assertThat(get(NODES)).isEqualTo(200);
    assertPodsAreConfined();
  }

  @Test
  void narrow_aggregatedRole_isSplitByItsParts() {
    Role part = part("part", "op", Rule.onResources("", List.of("nodes", "pods"), "list"));
    Rewritten narrow = narrow().applyTo(Bundle.of(selecting(role(), "op"), part, everywhere()));
    apply(narrow.bundle());
    server.awaitAggregation();
    assertThat(narrow.findings()).map(Finding::code).containsExactly(Code.LATER_PARTS);
    assertThat(get(NODES)).isEqualTo(200);
    assertPodsAreConfined();
  }

  @Test
  void move_accountThatHeldARoleAsPartOfKubeSystem_keepsIt() {
    Bundle bundle =
        Bundle.of(
            Account.of("kube-system", "agent"),
            role(Rule.onResource("", "nodes", "list")),
            everywhere()
                .withSubjects(List.of(Subject.group("system:serviceaccounts:kube-system"))));
    apply(Move.of("kube-system", ns).applyTo(bundle).bundle());
    assertThat(get(NODES)).isEqualTo(200);
  }

  @Test
  void move_rightToImpersonateAGroup_followsIt() {
    Rule rule = Rule.onResource("", "groups", "impersonate").named("system:serviceaccounts:old");
    apply(Move.of("old", ns).applyTo(Bundle.of(role(rule), everywhere())).bundle());
    AccessRequest group = AccessRequest.to("impersonate").onResource("", "groups");
    assertThat(cluster.allows(who, group.named("system:serviceaccounts:" + ns))).isTrue();
    assertThat(cluster.allows(who, group.named("system:serviceaccounts:old"))).isFalse();
  }
}
