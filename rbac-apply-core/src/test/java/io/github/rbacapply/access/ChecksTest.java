package io.github.rbacapply.access;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import io.github.rbacapply.access.Finding.Code;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Subject;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChecksTest {
  private static final Account AGENT = Account.of("ops", "agent");
  private static final Rule NODES = Rule.onResource("", "nodes", "get", "list");

  private static List<Code> codes(RbacObject... objects) {
    return Checks.run(Bundle.of(objects)).stream().map(Finding::code).toList();
  }

  private static Role role(String name, Rule... rules) {
    return Role.of(ObjectKey.clusterRole(name), rules);
  }

  private static Binding inside(String namespace, String role) {
    return Binding.of(
        ObjectKey.roleBinding(namespace, role), RoleRef.clusterRole(role), AGENT.asSubject());
  }

  private static Binding everywhere(String role, Subject subject) {
    return Binding.of(ObjectKey.clusterRoleBinding(role), RoleRef.clusterRole(role), subject);
  }

  @Test
  void clusterScopedBehindRoleBindings_isOneErrorWithWhatIsLacking() {
    var findings =
        Checks.run(
            Bundle.of(
                AGENT,
                role("r", NODES, Rule.onUrl("/metrics", "get")),
                inside("a", "r"),
                inside("b", "r"),
                role("half", Rule.onResource("", "nodes", "get")),
                everywhere("half", AGENT.asSubject())));
    assertThat(findings).hasSize(1);
    assertThat(findings.get(0).rules())
        .containsExactly(Rule.onResource("", "nodes", "list"), Rule.onUrl("/metrics", "get"));
    assertThat(findings.get(0).toString())
        .startsWith("error [cluster-scoped-behind-role-binding] RoleBinding/a/r: ")
        .contains("list nodes", "ops/agent");
  }

  @Test
  void clusterScoped_grantedByAnyRoute_isQuiet() {
    for (Subject route :
        List.of(
            AGENT.asSubject(),
            Subject.user("system:serviceaccount:ops:agent"),
            Subject.group("system:serviceaccounts:ops"))) {
      assertThat(codes(AGENT, role("r", NODES), inside("a", "r"), everywhere("r", route)))
          .isEmpty();
      assertThat(
              codes(
                  AGENT,
                  role("r", NODES),
                  inside("a", "r"),
                  everywhere("cluster-admin", route).withKey(ObjectKey.clusterRoleBinding("b"))))
          .isEmpty();
    }
    assertThat(
            codes(AGENT, role("r", NODES), inside("a", "r"), everywhere("r", Subject.user("ann"))))
        .containsExactly(Code.CLUSTER_SCOPED_BEHIND_ROLE_BINDING);
  }

  @ParameterizedTest
  @CsvSource({
    "*,*,get",
    "*,pods,get",
    "'',namespaces,get",
    "x.io,widgets,get",
    "rbac.authorization.k8s.io,clusterroles,bind",
    "apps,*/scale,get"
  })
  void rulesThatMayWorkInANamespace_areQuiet(String group, String resource, String verb) {
    Rule rule = Rule.onResource(group, resource, verb);
    assertThat(
            codes(
                AGENT, role("r", rule), inside("a", "r"), Role.of(ObjectKey.role("a", "r"), rule)))
        .isEmpty();
  }

  @Test
  void wildcardBesideANamedResource_doesNotHideIt() {
    assertThat(
            codes(
                AGENT,
                role(
                    "r",
                    new Rule(Set.of("get"), Set.of(""), Set.of("*", "nodes"), Set.of(), Set.of())),
                inside("a", "r")))
        .containsExactly(Code.CLUSTER_SCOPED_BEHIND_ROLE_BINDING);
  }

  @Test
  void accountMovedWithoutItsSubject_isAnError() {
    Binding stale = everywhere("view", Subject.account("old", "agent"));
    assertThat(codes(AGENT, stale))
        .containsExactly(Code.ACCOUNT_NAMESPACE_MISMATCH, Code.ACCOUNT_ABSENT);
    assertThat(codes(AGENT, stale, inside("a", "view"))).containsExactly(Code.ACCOUNT_ABSENT);
    assertThat(codes(Account.of("", "agent"), stale)).isEmpty();
  }

  @Test
  void absentReferences_warnUnlessKubernetesProvidesThem() {
    assertThat(codes(AGENT, inside("a", "veiw"))).containsExactly(Code.ROLE_ABSENT);
    assertThat(
            codes(
                everywhere("view", Subject.account("a", "default")),
                everywhere("edit", Subject.account("kube-system", "horizontal-pod-autoscaler"))))
        .isEmpty();
    RoleRef reader = RoleRef.role("extension-apiserver-authentication-reader");
    assertThat(codes(Binding.of(ObjectKey.roleBinding("kube-system", "b"), reader))).isEmpty();
    assertThat(codes(Binding.of(ObjectKey.roleBinding("ops", "b"), reader)))
        .containsExactly(Code.ROLE_ABSENT);
  }

  @ParameterizedTest
  @CsvSource({
    "'',pods/*,get,FALSE_WILDCARD",
    "'',*/*,get,FALSE_WILDCARD",
    "bat*,jobs,get,FALSE_WILDCARD",
    "'',pods,get*,FALSE_WILDCARD",
    "'',Endpoints,get,LETTER_CASE",
    "'',pods,GET,LETTER_CASE",
    "'',Pod,get,LETTER_CASE",
    "'',configMaps,get,LETTER_CASE",
    "'',pods/portForward,create,LETTER_CASE",
    "*,NetworkPolicy,get,LETTER_CASE",
    "example.com,runs,deleteCollection,LETTER_CASE",
    "Apps,deployments,get,LETTER_CASE",
    "'',deployments,get,NO_SUCH_RESOURCE",
    "extensions,deployments/scale,get,NO_SUCH_RESOURCE",
    "v1,pods,get,NO_SUCH_RESOURCE",
    "apps/v1,deployments,get,NO_SUCH_RESOURCE",
    "'',secret,get,NO_SUCH_RESOURCE",
    "'',pods/logs,get,NO_SUCH_RESOURCE",
    "authentication.k8s.io,users,impersonate,NO_SUCH_RESOURCE",
    "'',namespaces,list,NAMESPACES_BEHIND_ROLE_BINDING",
    "'',namespaces,watch,NAMESPACES_BEHIND_ROLE_BINDING",
    "*,namespaces,create,NAMESPACES_BEHIND_ROLE_BINDING",
    "*,nodes,get,CLUSTER_SCOPED_IN_ROLE",
    "'',nodes,get,CLUSTER_SCOPED_IN_ROLE"
  })
  void ruleThatMatchesNothing_warns(String group, String resource, String verb, Code code) {
    assertThat(codes(Role.of(ObjectKey.role("a", "r"), Rule.onResource(group, resource, verb))))
        .containsExactly(code);
  }

  @Test
  void starsInNamesUrlsAndSubjects() {
    assertThat(
            codes(
                role("r", NODES.named("*"), Rule.onUrl("/a/*/b", "get")),
                everywhere("r", Subject.user("*"))))
        .containsExactly(Code.FALSE_WILDCARD, Code.FALSE_WILDCARD, Code.FALSE_WILDCARD);
    assertThat(
            codes(
                role(
                    "r",
                    Rule.onResource("certificates.k8s.io", "signers", "sign").named("x.io/*"),
                    Rule.onUrl("/a/*", "get"))))
        .isEmpty();
  }

  /** Any program may ask the server about a verb, group or resource of its own invention. */
  @ParameterizedTest
  @CsvSource({
    "example.com,runs,reportMetrics",
    "'',pods,debugShell",
    "'',pods/debugShell,create",
    "'',nodes,drain",
    "example.com,runTemplates,get",
    "example.com,deployments,get",
    "'',runs,get",
    "authentication.k8s.io,serviceaccounts,impersonate:serviceaccount",
    "Example.com,runs,get",
    "custom.metrics.k8s.io,pods/HTTP_requests,get"
  })
  void ruleThatACustomApiMayAskFor_isNoFinding(String group, String resource, String verb) {
    Rule rule = Rule.onResource(group, resource, verb);

    assertThat(codes(Role.of(ObjectKey.role("a", "r"), rule))).isEmpty();
    assertThat(codes(AGENT, role("r", rule), inside("a", "r"))).isEmpty();
  }

  @Test
  void customVerbBesideAStandardOne_isLeftOutOfTheFinding() {
    Role role = Role.of(ObjectKey.role("a", "r"), Rule.onResource("", "nodes", "drain", "get"));

    assertThat(Checks.run(Bundle.of(role)))
        .flatMap(Finding::rules)
        .containsExactly(Rule.onResource("", "nodes", "get"));
  }

  @ParameterizedTest
  @CsvSource({"*,true", "get,false"})
  void starThatMayStandForBind_isNotSimplyToBeRemoved(String verb, boolean caveat) {
    Rule rule = Rule.onResource("rbac.authorization.k8s.io", "clusterroles", verb);
    Role inRole = Role.of(ObjectKey.role("a", "r"), rule);

    assertThat(Checks.run(Bundle.of(inRole, AGENT, role("r", rule), inside("a", "r"))))
        .map(finding -> finding.fix().contains("keep that verb"))
        .containsExactly(caveat, caveat);
  }

  @Test
  void capitalsInAResourceOfTheCatalogue_warn() {
    Role role = role("r", Rule.onResource("example.com", "Widget", "get"));
    var catalog =
        ResourceCatalog.builtIn().with("example.com", "widgets", ResourceScope.NAMESPACED);

    assertThat(Checks.run(Bundle.of(role), catalog))
        .map(Finding::fix)
        .containsExactly("Write \"widgets\".");
  }

  @ParameterizedTest
  @CsvSource({
    "scheduling.k8s.io,workloads,NAMESPACED",
    "scheduling.k8s.io,podgroups/status,NAMESPACED",
    "lifecycle.k8s.io,evictionrequests,NAMESPACED",
    "resource.k8s.io,resourcepoolstatusrequests,CLUSTER"
  })
  void resourceOfARecentRelease_isKnown(String group, String resource, ResourceScope scope) {
    assertThat(ResourceCatalog.builtIn().scopeOf(group, resource)).isEqualTo(scope);
  }

  @ParameterizedTest
  @CsvSource({"podgroup-protection-controller", "resourcepoolstatusrequest-controller"})
  void controllerOfARecentRelease_isProvided(String account) {
    assertThat(codes(everywhere("view", Subject.account("kube-system", account)))).isEmpty();
  }

  @Test
  void clusterScopedInAnyGroup_isAnError_unlessGrantedOrNamespacedSomewhere() {
    Bundle bundle =
        Bundle.of(AGENT, role("r", Rule.onResource("*", "nodes", "get")), inside("a", "r"));
    assertThat(Checks.run(bundle))
        .flatMap(Finding::rules)
        .containsExactly(Rule.onResource("", "nodes", "get"));
    assertThat(
            Checks.run(
                bundle.plus(Bundle.of(role("n", NODES), everywhere("n", AGENT.asSubject())))))
        .isEmpty();
    assertThat(
            Checks.run(
                bundle, ResourceCatalog.builtIn().with("x.io", "nodes", ResourceScope.NAMESPACED)))
        .isEmpty();
  }

  @Test
  void namesakeThatExists_isNoMismatch() {
    assertThat(codes(AGENT, Account.of("other", "agent"), inside("a", "view"))).isEmpty();
    assertThat(
            codes(Account.of("b", "default"), everywhere("view", Subject.account("a", "default"))))
        .isEmpty();
  }

  @Test
  void namespacesBehindARoleBinding_warnOfWhatCannotWork() {
    Role role = role("r", Rule.onResources("", List.of("namespaces", "nodes"), "get", "list"));
    assertThat(Checks.run(Bundle.of(AGENT, role, inside("a", "r"))))
        .map(finding -> finding.code().id() + finding.rules())
        .containsExactly(
            "cluster-scoped-behind-role-binding[get,list nodes]",
            "namespaces-behind-role-binding[list namespaces]");
    assertThat(codes(AGENT, role, inside("a", "r"), everywhere("r", AGENT.asSubject()))).isEmpty();
    Rule named = Rule.onResource("", "namespaces", "get").named("b");
    assertThat(codes(Role.of(ObjectKey.role("a", "r"), named)))
        .containsExactly(Code.NAMESPACES_BEHIND_ROLE_BINDING);
    assertThat(codes(Role.of(ObjectKey.role("b", "r"), named))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "configmaps,create,true",
    "configmaps,deletecollection,true",
    "configmaps,list,false",
    "configmaps,*,false",
    "pods/exec,create,false",
    "runs,create,false"
  })
  void verbLimitedByName_warnsIfItsRequestHasNone(String resource, String verb, boolean warns) {
    assertThat(codes(role("r", Rule.onResource("", resource, verb).named("x"))))
        .isEqualTo(warns ? List.of(Code.LIMITED_BY_NAME) : List.of());
  }

  @Test
  void deadRule_isQuietIfEveryHolderMayMakeTheCallAnyway() {
    Rule create = Rule.onResource("", "configmaps", "create");
    Rule list = Rule.onResource("apps", "deployments", "list");
    Role dead = role("r", create.named("x"), Rule.onResource("extensions", "deployments", "list"));
    Role live = role("live", create, list);
    assertThat(codes(dead.withRules(Sets.union(dead.rules(), live.rules())))).isEmpty();
    assertThat(codes(AGENT, dead, live, inside("a", "r"), inside("a", "live"))).isEmpty();
    assertThat(codes(AGENT, dead, live, inside("a", "r"), inside("b", "live")))
        .containsExactly(Code.LIMITED_BY_NAME, Code.NO_SUCH_RESOURCE);
  }

  @Test
  void deadRuleOnPods_isNotMadeUpForByTheirMetrics() {
    Rule metrics = Rule.onResource("metrics.k8s.io", "pods", "list");
    assertThat(codes(role("r", Rule.onResource("v1", "pods", "list"), metrics)))
        .containsExactly(Code.NO_SUCH_RESOURCE);
  }

  @ParameterizedTest
  @CsvSource({
    "GROUP,system:serviceaccount:a:default,ServiceAccount a/default",
    "USER,system:serviceaccounts:a:default,ServiceAccount a/default",
    "USER,system:serviceaccounts:a,Group system:serviceaccounts:a",
    "GROUP,system:serviceaccount:a,Group system:serviceaccounts:a",
    "USER,system:authenticated,Group system:authenticated",
    "GROUP,system:anonymous,User system:anonymous"
  })
  void subjectOfTheWrongKind_isToldTheRightOne(Subject.Type type, String name, String meant) {
    assertThat(Checks.run(Bundle.of(everywhere("view", new Subject(type, "", name)))))
        .map(Finding::fix)
        .containsExactly("Write the subject as " + meant + ".");
  }

  @Test
  void builtInName_isAnError_butNotForANameThatOnlyLooksLikeOne() {
    assertThat(codes(role("view", NODES), everywhere("system:discovery", Subject.user("ann"))))
        .containsExactly(Code.BUILT_IN_NAME, Code.BUILT_IN_NAME);
    assertThat(
            codes(
                role("system:controller:my-add-on", NODES),
                Role.of(ObjectKey.role("a", "view")),
                everywhere("edit", Subject.user("ann"))))
        .isEmpty();
  }

  @Test
  void rulesBesideAggregation_warnUnlessAPartHasThem() {
    Role whole =
        new Role(
            ObjectKey.clusterRole("r"),
            Metadata.NONE,
            Set.of(NODES),
            Set.of(Selector.of("to", "r")));
    assertThat(codes(whole)).containsExactly(Code.RULES_BESIDE_AGGREGATION);
    assertThat(codes(whole, role("part", NODES).withMetadata(Metadata.NONE.withLabel("to", "r"))))
        .isEmpty();
  }

  @Test
  void aggregationCycle_throughKubernetesOwnRoles_isFound() {
    String to = "rbac.authorization.k8s.io/aggregate-to-";
    Metadata partOfView = Metadata.NONE.withLabel(to + "view", "true");
    ObjectKey key = ObjectKey.clusterRole("r");
    assertThat(
            Checks.run(
                Bundle.of(
                    new Role(key, partOfView, Set.of(), Set.of(Selector.of(to + "edit", "true"))))))
        .singleElement()
        .asString()
        .startsWith(
            "error [aggregation-cycle] ClusterRole/r: ClusterRole/r, ClusterRole/view aggregate");
    assertThat(codes(new Role(key, partOfView, Set.of(), Set.of(Selector.of(to + "view", "true")))))
        .as("a role does not select itself")
        .isEmpty();
  }
}
