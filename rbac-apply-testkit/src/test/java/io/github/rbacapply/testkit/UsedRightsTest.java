package io.github.rbacapply.testkit;

import static io.github.rbacapply.testkit.Eventually.eventually;
import static io.github.rbacapply.testkit.assertions.RbacAssertions.assertThatRequests;
import static io.github.rbacapply.testkit.assertions.RbacAssertions.assertThatRights;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.manifest.Manifests;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class UsedRightsTest {
  private static final String RBAC = "rbac.authorization.k8s.io";
  private static final Subject OPERATOR = Subject.user("operator");
  private static final String READS_PODS = "[{apiGroups: [''], resources: [pods], verbs: [get]}]";

  private final RequestRecorder recorder = new RequestRecorder();

  /** The server judges both directions: the rights suffice, and no verb can go. */
  @Test
  @RealCluster
  void derivedRights_areTheLeastThatTheServerAccepts(TestCluster cluster) throws Exception {
    Subject who = Subject.user(cluster.namespace());
    work(new Api(cluster, recorder.wrap(cluster.admin())));
    UsedRights used = UsedRights.of(recorder, who);
    Bundle least = used.toBundle(cluster.namespace());

    assertThat(least.objects(Role.class).stream().flatMap(role -> role.rules().stream()))
        .map(Rule::toString)
        .containsExactlyInAnyOrder(
            "get /logs/none",
            "list nodes",
            "list configmaps named settings",
            "get pods",
            "get pods/log named web",
            "create serviceaccounts/token named default-not",
            "bind clusterroles in " + RBAC + " named view",
            "create rolebindings in " + RBAC,
            "delete rolebindings in " + RBAC + " named own",
            "delete,patch rolebindings in " + RBAC + " named viewers",
            "create,delete,update roles in " + RBAC + " named reader");
    assertThatRights(used, least).areSufficient().areAllUsed();

    RbacApplier admin = RbacApplier.on(OfficialClient.cluster(cluster.admin())).build();
    admin.apply(least).orThrow();
    eventually(() -> assertThatRequests(workAs(cluster, who)).wereNeverForbidden());
    assertThat(withOneVerbLess(least)).hasSize(14);
    for (Bundle less : withOneVerbLess(least)) {
      assertThat(used.missingFrom(less)).isNotEmpty();
      admin.apply(less).orThrow();
      eventually(
          () ->
              assertThat(workAs(cluster, who).requests())
                  .anyMatch(request -> request.status() == 403));
    }
  }

  private static RequestRecorder workAs(TestCluster cluster, Subject who) {
    var again = new RequestRecorder();
    work(new Api(cluster, again.wrap(cluster.asUser(who.name()))));
    Api admin = Api.admin(cluster);
    Stream.of(admin.bindings() + "/own", admin.bindings() + "/viewers", admin.roles() + "/reader")
        .forEach(admin::delete);
    return again;
  }

  private static void work(Api api) {
    api.get("/version");
    api.get("/apis");
    api.get("/logs/none");
    api.get("/api/v1/nodes");
    api.get("/api/v1/namespaces/NS/configmaps?fieldSelector=metadata.name%3Dsettings");
    api.get("/api/v1/namespaces/NS/pods/web");
    api.get("/api/v1/namespaces/NS/pods/web/log");
    api.post(api.accounts() + "/default-not/token", "{spec: {}}");
    api.put(api.roles() + "/reader", "{metadata: {name: reader}, rules: " + READS_PODS + "}");
    api.post(api.bindings(), "{metadata: {name: own}, roleRef: {kind: Role, name: reader}}");
    api.post(
        api.bindings(), "{metadata: {name: viewers}, roleRef: {kind: ClusterRole, name: view}}");
    api.patch(api.bindings() + "/viewers", "{subjects: [{kind: User, name: ann}]}");
    api.delete(api.bindings() + "/own");
    api.delete(api.bindings() + "/viewers");
    api.delete(api.roles() + "/reader");
  }

  private static List<Bundle> withOneVerbLess(Bundle bundle) {
    var bundles = new ArrayList<Bundle>();
    for (Role role : bundle.objects(Role.class)) {
      for (Rule rule : role.rules()) {
        for (String verb : rule.verbs()) {
          var rules = new ArrayList<>(Sets.difference(role.rules(), Set.of(rule)));
          if (rule.verbs().size() > 1) {
            rules.add(
                new Rule(
                    Sets.difference(rule.verbs(), Set.of(verb)),
                    rule.apiGroups(),
                    rule.resources(),
                    rule.resourceNames(),
                    rule.nonResourceUrls()));
          }
          bundles.add(
              Bundle.of(
                  bundle.objects().stream()
                      .map(object -> object.equals(role) ? role.withRules(rules) : object)
                      .toList()));
        }
      }
    }
    return bundles;
  }

  @Test
  @InMemoryCluster
  void missingRight_namesTheRequestAndPrintsARuleThatCuresIt(TestCluster cluster) {
    Api api = new Api(cluster, recorder.wrap(cluster.admin()));
    api.post(api.roles(), "{metadata: {name: reader}, rules: " + READS_PODS + "}").is(201);
    UsedRights used = UsedRights.of(recorder, OPERATOR);
    Rule create = Rule.onResource(RBAC, "roles", "create");
    String rule = "- {apiGroups: [\"\"], resources: [\"pods\"], verbs: [\"get\"]}";

    assertThatThrownBy(() -> assertThatRights(used, granting(create)).areSufficient())
        .hasMessageContainingAll(
            "create roles " + cluster.namespace() + "/reader -> 201",
            "Escalation prevention",
            rule);

    Role pasted =
        Manifests.parse(
                "apiVersion: %s/v1\nkind: ClusterRole\nmetadata: {name: x}\nrules:\n%s"
                    .formatted(RBAC, rule))
            .bundle()
            .objects(Role.class)
            .get(0);
    assertThatRights(used, granting(create, Iterables.getOnlyElement(pasted.rules())))
        .areSufficient()
        .areAllUsed();
    assertThatRights(used, granting(create, Rule.onResource(RBAC, "roles", "escalate")))
        .areSufficient()
        .areAllUsed();
    // A POST has no name when it is authorized.
    assertThat(
            used.missingFrom(
                granting(create, Rule.onResource(RBAC, "roles", "escalate").named("reader"))))
        .hasSize(1);
  }

  @Test
  @InMemoryCluster
  void unusedVerbsAndWildcards_areListedUnlessExcused(TestCluster cluster) {
    Api api = new Api(cluster, recorder.wrap(cluster.admin()));
    api.get(api.accounts());
    api.get(api.roles() + "/one");
    UsedRights used = UsedRights.of(recorder, OPERATOR);
    Rule accounts = Rule.onResource("", "serviceaccounts", "list", "watch", "delete");
    Rule roles = Rule.onResource(RBAC, "roles", "*");
    Bundle shipped = granting(accounts, roles, Rule.onUrl("/metrics/*", "get"));

    assertThat(used.unusedIn(shipped, Rule.onResource(RBAC, "roles", "get")))
        .containsExactly(
            "ClusterRole/operator: delete,watch serviceaccounts",
            "ClusterRole/operator: the wildcard in \"* roles in %s\", which was used only to get roles in %s"
                .formatted(RBAC, RBAC),
            "ClusterRole/operator: the wildcard in \"get /metrics/*\", of which nothing was used");
    assertThatThrownBy(() -> assertThatRights(used, shipped).areAllUsed(roles))
        .hasMessageContaining("delete,watch serviceaccounts")
        .hasMessageNotContaining("* roles");
    assertThatRights(used, shipped).areAllUsed(accounts, roles, Rule.onUrl("*", "get"));
  }

  @Test
  @InMemoryCluster
  void roleOutsideTheBundle_isNotTakenForEmpty(TestCluster cluster) {
    Api api = new Api(cluster, recorder.wrap(cluster.admin()));
    api.get(api.accounts());
    UsedRights used = UsedRights.of(recorder, OPERATOR);

    assertThat(used.missingFrom(Bundle.of(bindingTo("cluster-admin")))).isEmpty();
    assertThat(used.unusedIn(Bundle.of(bindingTo("cluster-admin"))))
        .containsExactly(
            "ClusterRole/cluster-admin is not in the manifests, and was needed only to list serviceaccounts. Grant just that, or excuse it.");
    Bundle twice =
        granting(Rule.onResource("", "serviceaccounts", "list"))
            .plus(Bundle.of(bindingTo("view").withKey(ObjectKey.clusterRoleBinding("view"))));
    assertThat(used.unusedIn(twice))
        .containsExactly(
            "ClusterRole/view is not in the manifests, and nothing of it was needed. Drop its binding, or excuse it.");
    assertThatRights(used, Bundle.of(bindingTo("view")))
        .excusingRoles("view")
        .areSufficient()
        .areAllUsed();
    assertThatRights(used, Bundle.of(bindingTo("theirs"))).excusingRoles("theirs").areAllUsed();
    assertThat(used.unusedIn(Bundle.of(bindingTo("theirs"))))
        .singleElement()
        .asString()
        .contains("ClusterRole/theirs is granted, but its rules are unknown");
  }

  @Test
  @InMemoryCluster
  void forAnyName_keepsOnlyTheNamesOfRolesToBind(TestCluster cluster) {
    Api api = new Api(cluster, recorder.wrap(cluster.admin()));
    api.post(api.bindings(), "{metadata: {name: b}, roleRef: {kind: ClusterRole, name: view}}");
    api.delete(api.bindings() + "/b").is(200);

    assertThat(UsedRights.of(recorder, OPERATOR).forAnyName().toBundle("x").objects(Role.class))
        .singleElement()
        .extracting(Role::rules)
        .isEqualTo(
            Set.of(
                Rule.onResource(RBAC, "rolebindings", "create", "delete"),
                Rule.onResource(RBAC, "clusterroles", "bind").named("view")));
  }

  @Test
  @InMemoryCluster
  void patchOfABinding_needsItsRoleUnlessOnlyFinalizersChange(TestCluster cluster) {
    Api admin = Api.admin(cluster);
    admin.post(admin.bindings(), "{metadata: {name: b}, roleRef: {kind: ClusterRole, name: view}}");
    Api api = new Api(cluster, recorder.wrap(cluster.admin()));
    Bundle patchOnly = granting(Rule.onResource(RBAC, "rolebindings", "patch"));

    api.patch(api.bindings() + "/b", "{metadata: {finalizers: ['example.com/x']}}").is(200);
    assertThat(UsedRights.of(recorder, OPERATOR).missingFrom(patchOnly)).isEmpty();

    api.patch(api.bindings() + "/b", "{metadata: {labels: {a: b}}}").is(200);
    assertThat(UsedRights.of(recorder, OPERATOR).missingFrom(patchOnly))
        .singleElement()
        .asString()
        .contains("resourceNames: [\"view\"], verbs: [\"bind\"]")
        .doesNotContain("without resourceNames");
  }

  @Test
  @InMemoryCluster
  void accessReview_countsUnlessTheAskerCarriesOnAfterANo(TestCluster cluster) {
    String question = "{spec: {resourceAttributes: {verb: list, resource: nodes}}}";
    String reviews = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews";
    Api refused = new Api(cluster, recorder.wrap(cluster.asUser("operator")));

    refused.post(reviews, question).is(201);
    assertThat(UsedRights.of(recorder, OPERATOR).missingFrom(Bundle.of()))
        .singleElement()
        .asString()
        .contains("was told no, and did nothing more", "resources: [\"nodes\"], verbs: [\"list\"]");

    refused.get("/version").is(200);
    assertThat(UsedRights.of(recorder, OPERATOR).missingFrom(Bundle.of())).isEmpty();

    new Api(cluster, recorder.wrap(cluster.admin())).post(reviews, question).is(201);
    assertThatRights(
            UsedRights.of(recorder, OPERATOR), granting(Rule.onResource("", "nodes", "list")))
        .areSufficient()
        .areAllUsed();
  }

  /**
   * As Java Operator SDK does. It patches its lease, and refuses to start unless it may update it.
   */
  @Test
  @RealCluster
  void rulesReview_needsWhatTheSdkLooksForInIt(TestCluster cluster) {
    String reviews = "/apis/authorization.k8s.io/v1/selfsubjectrulesreviews";
    String leases = "/apis/coordination.k8s.io/v1/namespaces/NS/leases";
    new Api(cluster, recorder.wrap(cluster.asUser("operator")))
        .post(reviews, "{spec: {namespace: NS}}")
        .is(201);
    assertThat(UsedRights.of(recorder, OPERATOR).missingFrom(Bundle.of()))
        .hasSize(3)
        .allMatch(line -> line.contains("reviewed its own rules") && line.contains("leases"));

    recorder.clear();
    Api api = new Api(cluster, recorder.wrap(cluster.admin()));
    api.post(reviews, "{spec: {namespace: NS}}").is(201);
    api.post(leases, "{metadata: {name: lock}}").is(201);
    api.patch(leases + "/lock", "{spec: {holderIdentity: me}}").is(200);
    UsedRights used = UsedRights.of(recorder, OPERATOR);
    assertThat(used.toBundle("x").objects(Role.class))
        .flatMap(Role::rules)
        .map(Rule::toString)
        .containsExactlyInAnyOrder(
            "create leases in coordination.k8s.io",
            "get,patch,update leases in coordination.k8s.io named lock");
    assertThatRights(used, used.toBundle("x")).areSufficient().areAllUsed();
  }

  @Test
  void noRequest_provesNothing() {
    assertThatThrownBy(
            () -> assertThatRights(UsedRights.of(recorder, OPERATOR), Bundle.of()).areSufficient())
        .hasMessageContaining("No request was recorded");
  }

  private static Bundle granting(Rule... rules) {
    return Bundle.of(Role.of(ObjectKey.clusterRole("operator"), rules), bindingTo("operator"));
  }

  private static Binding bindingTo(String role) {
    return Binding.of(
        ObjectKey.clusterRoleBinding("operator"), RoleRef.clusterRole(role), OPERATOR);
  }
}
