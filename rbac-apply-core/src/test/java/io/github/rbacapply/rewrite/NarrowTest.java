package io.github.rbacapply.rewrite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Authorizer;
import io.github.rbacapply.access.Checks;
import io.github.rbacapply.access.Finding;
import io.github.rbacapply.access.Finding.Code;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.access.RandomRules;
import io.github.rbacapply.access.ResourceCatalog;
import io.github.rbacapply.access.ResourceScope;
import io.github.rbacapply.cluster.DiscoveryDocument;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Subject;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class NarrowTest {
  private static final Subject AGENT = Subject.account("ops", "default");
  private static final Identity ME = Identity.of(AGENT);
  private static final Rule NODES = Rule.onResource("", "nodes", "list");
  private static final Rule PODS = Rule.onResource("", "pods", "list");
  private static final Role ROLE = Role.of(ObjectKey.clusterRole("r"), NODES, PODS);
  private static final Binding WIDE =
      Binding.of(ObjectKey.clusterRoleBinding("b"), RoleRef.clusterRole("r"), AGENT);
  private static final Narrow NARROW = Narrow.of("b", List.of("a"));
  private static final ResourceCatalog CUSTOM =
      ResourceCatalog.empty().with("x.io", "widgets", ResourceScope.CLUSTER);

  private static List<String> keys(Rewritten result) {
    return result.bundle().objects().stream().map(object -> object.key().toString()).toList();
  }

  @ParameterizedTest
  @EnumSource
  void toSelected_withNoNamespace_leavesAtMostTheClusterScopedPart(Narrow.Mode mode) {
    Bundle wide = Bundle.of(ROLE, WIDE);
    var after =
        Authorizer.of(
            Narrow.toSelected("b", List.of()).with(mode).applyTo(wide).bundle().objects());
    assertThat(after.allows(ME, AccessRequest.to("list").onResource("", "pods").in("a"))).isFalse();
    assertThat(after.allows(ME, AccessRequest.to("list").onResource("", "nodes")))
        .isEqualTo(mode != Narrow.Mode.ROLES_ONLY);
    assertThat(Narrow.toSelected("b", List.of("a")).with(mode).applyTo(wide).bundle())
        .isEqualTo(NARROW.with(mode).applyTo(wide).bundle());
  }

  @ParameterizedTest
  @EnumSource
  void randomRoles_keepAccessInsideAndNoneOutside(Narrow.Mode mode) {
    var random = new Random(5);
    for (int i = 0; i < 150; i++) {
      List<Rule> rules = RandomRules.rules(random, 4);
      Bundle wide = Bundle.of(ROLE.withRules(rules), WIDE);
      if (mode == Narrow.Mode.KEEP_CLUSTER_SCOPED
          && rules.stream().anyMatch(NarrowTest::needsAMode)) {
        assertThatThrownBy(() -> NARROW.applyTo(wide)).hasMessageContaining("a wildcard may match");
        continue;
      }
      Bundle narrow = NARROW.with(mode).applyTo(wide).bundle();
      var before = Authorizer.of(wide.objects());
      var after = Authorizer.of(narrow.objects());
      var named =
          Authorizer.of(
              List.of(
                  WIDE, ROLE.withRules(rules.stream().map(NarrowTest::withoutWildcards).toList())));
      for (AccessRequest request : RandomRules.REQUESTS) {
        if (!request.url().isEmpty()
            || (request.apiGroup().isEmpty() && request.resource().startsWith("nodes"))) {
          boolean kept =
              switch (mode) {
                case CONFINE_WILDCARDS -> named.allows(ME, request);
                case KEEP_CLUSTER_SCOPED, EXPAND_WILDCARDS -> before.allows(ME, request);
                case ROLES_ONLY -> false;
              };
          assertThat(after.allows(ME, request)).as("%s under %s", request, rules).isEqualTo(kept);
        } else {
          assertThat(
                  List.of(
                      after.allows(ME, request.in("a")),
                      after.allows(ME, request.in("b")),
                      after.allows(ME, request)))
              .as("%s under %s", request, rules)
              .isEqualTo(List.of(before.allows(ME, request.in("a")), false, false));
        }
      }
      assertThat(Checks.run(narrow))
          .noneMatch(finding -> finding.severity() == Finding.Severity.ERROR);
    }
  }

  private static boolean needsAMode(Rule rule) {
    return !rule.equals(withoutWildcards(rule)) && !rule.apiGroups().equals(Set.of("apps"));
  }

  private static Rule withoutWildcards(Rule rule) {
    return new Rule(
        rule.verbs(),
        rule.apiGroups(),
        Sets.filter(rule.resources(), name -> !name.startsWith("*")),
        rule.resourceNames(),
        rule.nonResourceUrls());
  }

  @Test
  void names_avoidObjectsAndDanglingReferences() {
    assertThat(keys(NARROW.applyTo(Bundle.of(ROLE, WIDE))))
        .containsExactly(
            "ClusterRole/b-cluster-scoped",
            "ClusterRole/r",
            "ClusterRoleBinding/b",
            "ClusterRoleBinding/b-cluster-scoped",
            "RoleBinding/a/b");
    Binding dangling =
        Binding.of(ObjectKey.roleBinding("a", "b"), RoleRef.clusterRole("b-cluster-scoped"));
    assertThat(keys(NARROW.applyTo(Bundle.of(ROLE, WIDE, dangling))))
        .containsExactly(
            "ClusterRole/b-cluster-scoped-2",
            "ClusterRole/r",
            "ClusterRoleBinding/b",
            "ClusterRoleBinding/b-cluster-scoped-2",
            "RoleBinding/a/b",
            "RoleBinding/a/b-2");
  }

  private static Bundle granting(String groups, String resources, String verb) {
    var rule =
        new Rule(
            Set.of(verb),
            Set.copyOf(Splitter.on(' ').splitToList(groups.replace("core", ""))),
            Set.copyOf(Splitter.on(' ').splitToList(resources)),
            Set.of(),
            Set.of());
    return Bundle.of(Role.of(ROLE.key(), rule), WIDE);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # case                          | groups    | resources      | refusal
      a custom resource               | y.io      | gadgets/status | the scope of gadgets.y.io is
      one more in a known group       | x.io      | gadgets        | the scope of gadgets.x.io is
      a built-in name in another group | core x.io | nodes          | the scope of nodes.x.io is
      a new resource of Kubernetes    | apps      | gadgets        | the scope of gadgets.apps is
      any group                       | *         | gadgets        | the scope of gadgets.* is
      everything                      | *         | *              | CONFINE_WILDCARDS
      a subresource of everything     | *         | */scale        | CONFINE_WILDCARDS
      all of the core group           | core      | *              | CONFINE_WILDCARDS
      all of an unknown group         | y.io      | *              | CONFINE_WILDCARDS
      """)
  void whatOnlyTheCallerKnows_isRefused(String title, String groups, String resources, String why) {
    assertThatThrownBy(() -> NARROW.knowing(CUSTOM).applyTo(granting(groups, resources, "get")))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("ClusterRoleBinding/b cannot be narrowed", why);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # case                    | groups          | resources           | verb | stays cluster-wide
      a product of groups       | core apps x.io  | widgets             | get  | [get widgets in x.io]
      a group that is gone      | apps extensions | deployments         | get  | []
      a resource that is gone   | policy          | podsecuritypolicies | get  | []
      use works in a namespace  | y.io            | gadgets             | use  | []
      any group                 | *               | widgets pods        | get  | [get widgets in x.io]
      not a namespaced namesake | *               | nodes               | get  | [get nodes, get nodes in metrics.k8s.io]
      constrained impersonation | authentication.k8s.io | users serviceaccounts | impersonate:user-info | [impersonate:user-info users in authentication.k8s.io]
      all of a namespaced group | apps batch      | *                   | get  | []
      all of a custom group     | x.io            | */status            | get  | [get widgets/status in x.io]
      """)
  void whatTheCatalogueSettles_needsNoMode(
      String title, String groups, String resources, String verb, String stays) {
    Narrow narrow = NARROW.knowing(CUSTOM.with("z.io", "nodes", ResourceScope.NAMESPACED));
    Bundle result = narrow.applyTo(granting(groups, resources, verb)).bundle();
    assertThat(Authorizer.of(result.objects()).rulesOf(ME, "")).hasToString(stays);
  }

  @Test
  void groupWhoseDiscoveryFailed_isRefusedAndNamed() {
    Narrow narrow = NARROW.knowing(DiscoveryDocument.unavailable("/apis/y.io/v1").catalog());
    assertThatThrownBy(() -> narrow.applyTo(granting("y.io", "gadgets", "get")))
        .hasMessageContainingAll("Discovery failed for [y.io/v1]", "ResourceCatalog.with");
    assertThatThrownBy(
            () -> narrow.with(Narrow.Mode.EXPAND_WILDCARDS).applyTo(granting("*", "*", "get")))
        .hasMessageContaining("Discovery failed for [y.io/v1]");
  }

  @Test
  void aggregatedRoleFromTheCluster_keepsItsRulesBesideTheBundlesPart() {
    var filledIn =
        new Role(ROLE.key(), Metadata.NONE, Set.of(NODES), Set.of(Selector.of("to", "r")));
    Role part =
        Role.of(ObjectKey.clusterRole("part"), PODS)
            .withMetadata(Metadata.NONE.withLabel("to", "r"));
    Bundle narrow = NARROW.knowing(filledIn).applyTo(Bundle.of(part, WIDE)).bundle();
    assertThat(Authorizer.of(narrow.objects()).rulesOf(ME, "")).containsExactly(NODES);
  }

  @Test
  void narrowedBinding_isNotNarrowedAgain() {
    Bundle narrow = NARROW.applyTo(Bundle.of(ROLE, WIDE)).bundle();
    assertThatThrownBy(() -> Narrow.of("b", List.of("c")).applyTo(narrow))
        .hasMessageContaining("narrowed already");
  }

  @Test
  void aggregatedRole_needsKubernetesOwnPartsAtHand() {
    var selector = Selector.of("rbac.authorization.k8s.io/aggregate-to-view", "true");
    Bundle bundle =
        Bundle.of(new Role(ROLE.key(), Metadata.NONE, Set.of(), Set.of(selector)), WIDE);
    assertThatThrownBy(() -> NARROW.applyTo(bundle))
        .hasMessageContaining("ClusterRole/system:aggregate-to-view are not at hand");
    Role part =
        Role.of(ObjectKey.clusterRole("system:aggregate-to-view"), NODES, PODS)
            .withMetadata(new Metadata(selector.matchLabels(), Map.of(), Set.of()));
    Rewritten result = NARROW.knowing(part).applyTo(bundle);
    assertThat(Authorizer.of(result.bundle().objects()).rulesOf(ME, "")).containsExactly(NODES);
    assertThat(result.findings()).map(Finding::code).containsExactly(Code.LATER_PARTS);
  }

  @Test
  void rolesOnly_listsWhatItCouldNotGrant_andKeepsARoleStillInUse() {
    Narrow narrow = NARROW.with(Narrow.Mode.ROLES_ONLY);
    Rewritten result = narrow.applyTo(Bundle.of(ROLE, WIDE));
    assertThat(keys(result)).containsExactly("Role/a/b", "RoleBinding/a/b");
    assertThat(result.findings()).flatMap(Finding::rules).containsExactly(NODES);
    assertThat(
            keys(
                narrow.applyTo(
                    Bundle.of(ROLE, WIDE, WIDE.withKey(ObjectKey.clusterRoleBinding("c"))))))
        .contains("ClusterRole/r");
  }

  @Test
  void newRole_takesNoAggregationLabelsAndNothingOfAForeignRole() {
    Role labelled =
        ROLE.withMetadata(
            Metadata.NONE
                .withLabel("app", "x")
                .withLabel("rbac.authorization.k8s.io/aggregate-to-view", "true"));
    assertThat(
            NARROW.applyTo(Bundle.of(labelled, WIDE)).bundle().objects().get(0).metadata().labels())
        .containsOnlyKeys("app");
    assertThat(NARROW.knowing(labelled).applyTo(Bundle.of(WIDE)).bundle().objects(Role.class))
        .map(Role::metadata)
        .containsExactly(Metadata.NONE);
  }

  @Test
  void whatCannotBeSplit_isRefused() {
    assertThatThrownBy(() -> NARROW.applyTo(Bundle.of(WIDE))).hasMessageContaining("not at hand");
    assertThatThrownBy(() -> Narrow.of("c", List.of("a")).applyTo(Bundle.of(WIDE)))
        .hasMessageContaining("Name one of [b]");
    assertThatThrownBy(
            () ->
                NARROW.applyTo(
                    Bundle.of(
                        WIDE,
                        new Role(
                            ROLE.key(), Metadata.NONE, Set.of(), Set.of(Selector.of("a", "b"))))))
        .hasMessageContaining("is aggregated");
    assertThatThrownBy(() -> Narrow.of("b", List.of())).hasMessageContaining("no namespace");
    assertThatThrownBy(() -> Narrow.of("b", List.of("*")))
        .hasMessageContaining("not a namespace's name");
  }
}
