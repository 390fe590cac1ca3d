package io.github.rbacapply.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuthorizerTest {
  private static final Subject AGENT = Subject.account("ops", "agent");
  private static final Identity ME = Identity.of(AGENT);
  private static final Rule GET_PODS = Rule.onResource("", "pods", "get");
  private static final AccessRequest POD = AccessRequest.to("get").onResource("", "pods");
  private static final Role READER = Role.of(ObjectKey.clusterRole("r"), GET_PODS);

  private static Binding everywhere(Subject subject) {
    return Binding.of(ObjectKey.clusterRoleBinding("b"), RoleRef.clusterRole("r"), subject);
  }

  private static Binding inside(String namespace) {
    return Binding.of(ObjectKey.roleBinding(namespace, "b"), RoleRef.clusterRole("r"), AGENT);
  }

  private static Authorizer of(RbacObject... objects) {
    return Authorizer.of(List.of(objects));
  }

  private static Role aggregate(String name, String label, String selects, Rule... rules) {
    return new Role(
        ObjectKey.clusterRole(name),
        Metadata.NONE.withLabel("tier", label),
        Set.of(rules),
        Set.of(Selector.of("tier", selects)));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # case                         | verb | group | resource | name | asked    | name | allowed
      exact                          | get  | apps  | pods     |      | pods     | web  | true
      verb in upper case             | GET  | apps  | pods     |      | pods     |      | false
      every verb and group           | *    | *     | pods     |      | pods     |      | true
      a group prefix is no wildcard  | get  | ap*   | pods     |      | pods     |      | false
      star includes subresources     | get  | apps  | *        |      | pods/log |      | true
      a parent does not              | get  | apps  | pods     |      | pods/log |      | false
      a subresource of anything      | get  | apps  | */log    |      | pods/log |      | true
      but not its parent             | get  | apps  | */log    |      | pods     |      | false
      pods/* is no wildcard          | get  | apps  | pods/*   |      | pods/log |      | false
      the name listed                | get  | apps  | pods     | web  | pods     | web  | true
      names deny a nameless request  | get  | apps  | pods     | web  | pods     |      | false
      a star name is no wildcard     | get  | apps  | pods     | *    | pods     | web  | false
      """)
  void allows_resource(
      String title,
      String verb,
      String group,
      String resource,
      String name,
      String asked,
      String askedName,
      boolean allowed) {
    Rule rule = Rule.onResource(group, resource, verb);
    var authorizer =
        of(Role.of(READER.key(), name == null ? rule : rule.named(name)), everywhere(AGENT));
    var request =
        AccessRequest.to("get").onResource("apps", asked).named(askedName == null ? "" : askedName);
    assertThat(authorizer.allows(ME, request)).isEqualTo(allowed);
    assertThat(authorizer.explain(ME, request).isAllowed()).isEqualTo(allowed);
  }

  @ParameterizedTest
  @CsvSource({
    "/foo*,/foo,true",
    "/foo**,/foobar/x,true",
    "/bar/*,/bar,false",
    "/a/*/b,/a/x/b,false",
    "*,/x,true",
    "/x,/x/y,false"
  })
  void allows_url(String pattern, String url, boolean allowed) {
    Role role = Role.of(READER.key(), Rule.onUrl(pattern, "get"));
    assertThat(of(role, everywhere(AGENT)).allows(ME, AccessRequest.to("get").onUrl(url)))
        .isEqualTo(allowed);
    assertThat(of(role, inside("ops")).allows(ME, AccessRequest.to("get").onUrl(url))).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "USER,system:serviceaccount:ops:agent,true",
    "GROUP,system:serviceaccounts:ops,true",
    "GROUP,system:serviceaccounts,true",
    "GROUP,system:authenticated,true",
    "GROUP,system:serviceaccount:ops:agent,false",
    "USER,system:serviceaccounts:ops,false",
    "USER,agent,false",
    "USER,*,false"
  })
  void allows_otherSpellingsOfAnAccount(Subject.Type type, String name, boolean allowed) {
    var subject = new Subject(type, "", name);
    assertThat(of(READER, everywhere(subject)).allows(ME, POD)).isEqualTo(allowed);
    assertThat(ME.matches(subject)).isEqualTo(allowed);
  }

  @Test
  void allows_roleBinding_onlyInItsNamespace() {
    var authorizer = of(READER, inside("a"), inside(""));
    assertThat(authorizer.allows(ME, POD.in("a"))).isTrue();
    assertThat(authorizer.allows(ME, POD.in("b"))).isFalse();
    assertThat(authorizer.allows(ME, POD)).isFalse();
    assertThat(authorizer.rulesOf(ME, "a")).containsExactly(GET_PODS);
    assertThat(authorizer.rulesOf(ME, "")).isEmpty();
  }

  @Test
  void allows_aggregation_followsPartsThroughCycles() {
    Role leaf =
        Role.of(ObjectKey.clusterRole("leaf"), GET_PODS)
            .withMetadata(Metadata.NONE.withLabel("tier", "top"));
    assertThat(
            of(
                    aggregate("r", "top", "mid"),
                    aggregate("mid", "mid", "top"),
                    leaf,
                    everywhere(AGENT))
                .allows(ME, POD))
        .isTrue();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "no part,none,true",
    "a part with no rules,empty,true",
    "a part with rules,full,false",
    "a cycle,cycle,true"
  })
  void rulesBesideAggregation_countOnlyWhereAServerKeepsThem(
      String title, String part, boolean kept) {
    Role full =
        Role.of(ObjectKey.clusterRole("full"), Rule.onResource("", "secrets", "get"))
            .withMetadata(Metadata.NONE.withLabel("tier", "mid"));
    var objects =
        new ArrayList<RbacObject>(
            List.of(aggregate("r", "top", "mid", GET_PODS), everywhere(AGENT)));
    objects.addAll(
        switch (part) {
          case "empty" -> List.of(full.withRules(List.of()));
          case "full" -> List.of(full);
          case "cycle" -> List.of(full, aggregate("mid", "mid", "top"));
          default -> List.<Role>of();
        });
    assertThat(Authorizer.ofStored(objects).allows(ME, POD)).isEqualTo(kept);
    assertThat(Authorizer.of(objects).allows(ME, POD)).isFalse();
  }

  @Test
  void kubernetesOwnAggregatedRole_countsAsGiven() {
    Binding viewer = everywhere(AGENT).withRoleRef(RoleRef.clusterRole("view"));
    String label = "rbac.authorization.k8s.io/aggregate-to-view";
    var view =
        new Role(
            viewer.roleKey(), Metadata.NONE, Set.of(GET_PODS), Set.of(Selector.of(label, "true")));
    Role part =
        Role.of(READER.key(), Rule.onResource("x.io", "widgets", "get"))
            .withMetadata(Metadata.NONE.withLabel(label, "true"));
    assertThat(of(view, viewer).allows(ME, POD)).isTrue();
    assertThat(of(view, part, viewer).allows(ME, POD)).isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "get,'',nodes,'',false",
    "impersonate,'',users,ann,false",
    "get,x.io,widgets,'',false",
    "list,'',namespaces,'',false",
    "create,'',namespaces,'',false",
    "get,'',namespaces,b,false",
    "get,'',namespaces,a,true",
    "get,'',namespaces,'',true",
    "bind,rbac.authorization.k8s.io,clusterroles,view,true",
    "use,x.io,widgets,'',true",
    "drain,'',nodes,'',true"
  })
  void allows_clusterScopedThroughARoleBinding_onlyWhereARealCallHasItsNamespace(
      String verb, String group, String resource, String name, boolean allowed) {
    var authorizer =
        of(Role.of(READER.key(), Rule.onResource("*", "*", "*")), inside("a"))
            .knowing(ResourceCatalog.empty().with("x.io", "widgets", ResourceScope.CLUSTER));
    AccessRequest request = AccessRequest.to(verb).onResource(group, resource).named(name).in("a");
    assertThat(authorizer.allows(ME, request)).isEqualTo(allowed);
    assertThat(authorizer.explain(ME, request).isAllowed()).isEqualTo(allowed);
  }

  @Test
  void allows_superuser_withoutAnyBinding() {
    Identity admin = Identity.ofUser("root", "system:masters");
    assertThat(of().allows(admin, POD)).isTrue();
    assertThat(of().explain(admin, POD).isAllowed()).isTrue();
  }

  @Test
  void explain_allowed_namesBindingAndRule() {
    assertThat(of(READER, inside("a")).explain(ME, POD.in("a")))
        .hasToString(
            "ServiceAccount ops/agent may get pods in namespace a: RoleBinding/a/b grants ClusterRole/r to ServiceAccount ops/agent, with the rule \"get pods\"");
  }

  @Test
  void explain_denied_saysWhy() {
    assertThat(of(READER).explain(ME, POD).message()).contains("no binding names it");
    assertThat(of(everywhere(AGENT)).explain(ME, POD).message())
        .contains("ClusterRole/r, which is absent");
    assertThat(of(READER, inside("a")).explain(ME, POD).message())
        .contains("only inside its namespace");
    assertThat(
            of(READER, everywhere(AGENT)).explain(ME, AccessRequest.to("get").onUrl("/")).message())
        .contains("no rule matches", "ClusterRole/r");
  }

  @Test
  void identity_userSpelledLikeAnAccount_isThatAccount() {
    assertThat(Identity.of(Subject.user("system:serviceaccount:ops:agent"))).isEqualTo(ME);
    assertThat(ME.asSubject()).isEqualTo(AGENT);
    assertThat(Identity.ofUser("system:serviceaccount:a:b:c").asSubject().type())
        .isEqualTo(Subject.Type.USER);
    assertThat(Identity.of(Subject.group("devs")).groups())
        .containsExactly("devs", "system:authenticated");
  }

  @Test
  void request_urlWithNamespaceOrName_isRefused() {
    assertThatThrownBy(() -> AccessRequest.to("get").onUrl("/x").in("a"))
        .hasMessageContaining("no namespace");
    assertThatThrownBy(() -> AccessRequest.to("get").onUrl("/x").named("a"))
        .hasMessageContaining("no name");
  }
}
