package io.github.rbacapply.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.access.Finding.Code;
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
              codes(AGENT, role("r", NODES), inside("a", "r"), everywhere("cluster-admin", route)))
          .isEmpty();
    }
    assertThat(
            codes(AGENT, role("r", NODES), inside("a", "r"), everywhere("r", Subject.user("ann"))))
        .containsExactly(Code.CLUSTER_SCOPED_BEHIND_ROLE_BINDING);
  }

  @ParameterizedTest
  @CsvSource({
    "*,*,get",
    "*,nodes,get",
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
}
