package io.github.rbacapply.testkit.contract;

import static io.github.rbacapply.testkit.Eventually.eventually;
import static io.github.rbacapply.testkit.contract.Fixtures.READ_PODS;
import static io.github.rbacapply.testkit.contract.Fixtures.READ_SECRETS;
import static io.github.rbacapply.testkit.contract.Fixtures.binding;
import static io.github.rbacapply.testkit.contract.Fixtures.clusterUserWith;
import static io.github.rbacapply.testkit.contract.Fixtures.role;
import static io.github.rbacapply.testkit.contract.Fixtures.rule;
import static io.github.rbacapply.testkit.contract.Fixtures.settle;
import static io.github.rbacapply.testkit.contract.Fixtures.userWith;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonNull;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.testkit.Api;
import io.github.rbacapply.testkit.Eventually;
import io.github.rbacapply.testkit.TestCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What roles and bindings grant. */
interface AccessContract {
  @ParameterizedTest(name = "{0} -> {1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      {kind: ServiceAccount, name: a}                     | true
      {kind: ServiceAccount, name: a, namespace: other}   | false
      {kind: User, name: 'system:serviceaccount:NS:a'}    | true
      {kind: Group, name: 'system:serviceaccounts:NS'}    | true
      {kind: Group, name: 'system:serviceaccounts'}       | true
      {kind: User, name: 'system:serviceaccounts:NS'}     | false
      {kind: Group, name: 'system:serviceaccount:NS:a'}   | false
      {kind: User, name: '*'}                             | false
      """)
  default void subject_authorisesAnAccountsToken(
      String subject, boolean allowed, TestCluster cluster) throws Exception {
    var admin = Api.admin(cluster);
    admin.post(admin.accounts(), "{metadata: {name: a}}").is(201);
    admin.post(admin.roles(), role("r", rule("get", "", "serviceaccounts"))).is(201);
    admin.post(admin.bindings(), binding("b", "r", subject)).is(201);
    settle(cluster);
    new Api(cluster, cluster.withToken(cluster.token(cluster.namespace(), "a")))
        .get(admin.accounts() + "/a")
        .is(allowed ? 200 : 403);
  }

  @ParameterizedTest(name = "{0} asked for {1} {2} -> {3}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      apiGroups: [''], resources: [Pods]                       | ``    | pods              | false
      apiGroups: [''], resources: ['*']                        | ``    | pods/log          | true
      apiGroups: [''], resources: [pods]                       | ``    | pods/log          | false
      apiGroups: [''], resources: ['pods/*', '*/*']            | ``    | pods/log          | false
      apiGroups: [apps], resources: ['*/scale']                | apps  | deployments/scale | true
      apiGroups: [apps], resources: ['*/scale']                | apps  | deployments       | false
      apiGroups: ['bat*'], resources: [jobs]                   | batch | jobs              | false
      apiGroups: [''], resources: [pods], resourceNames: ['*'] | ``    | pods              | false
      apiGroups: [''], resources: [pods], resourceNames: ['']  | ``    | pods              | true
      nonResourceURLs: ['/foo*']                               | ``    | /foo/x/y          | true
      nonResourceURLs: ['/bar/*']                              | ``    | /bar              | false
      nonResourceURLs: ['/a/*/b']                              | ``    | /a/x/b            | false
      """)
  default void rule_grants(
      String fields, String group, String resource, boolean allowed, TestCluster cluster)
      throws Exception {
    clusterUserWith(cluster, "{verbs: [get], " + fields + "}");
    assertThat(
            cluster.allows(
                Identity.ofUser(cluster.namespace()),
                resource.startsWith("/")
                    ? AccessRequest.to("get").onUrl(resource)
                    : AccessRequest.to("get").onResource(group, resource)))
        .isEqualTo(allowed);
  }

  @Test
  default void resourceNames_allowAListByNameButNoCreate(TestCluster cluster) throws Exception {
    Api user =
        userWith(
            cluster,
            "{verbs: ['*'], apiGroups: [''], resources: [serviceaccounts], resourceNames: [a]}");
    user.get(user.accounts() + "?fieldSelector=metadata.name=a").is(200);
    user.get(user.accounts())
        .is(403, "cannot list resource \"serviceaccounts\" in API group \"\" in the namespace");
    user.post(user.accounts(), "{metadata: {name: a}}").is(403, "cannot create resource");
    user.delete(user.accounts() + "?fieldSelector=metadata.name=a").is(403);
  }

  @Test
  default void roleBinding_reachesNoClusterScopedObjectButItsOwnNamespace(TestCluster cluster)
      throws Exception {
    Api user = userWith(cluster, rule("'*'", "*", "'*'"));
    user.get("/api/v1/namespaces/NS").is(200);
    user.get("/api/v1/namespaces/default").is(403);
    user.get("/api/v1/namespaces?fieldSelector=metadata.name=NS").is(403);
    user.get(Api.CLUSTER_ROLES).is(403, "at the cluster scope");
    user.get("/metrics").is(403, "cannot get path \"/metrics\"");
    assertThat(
            cluster.allows(
                Identity.ofUser(cluster.namespace()),
                AccessRequest.to("list").onResource("", "nodes").in(cluster.namespace())))
        .as("a review misleads")
        .isTrue();
  }

  @Test
  default void reviews_ofOneselfNeedNoGrant(TestCluster cluster) throws Exception {
    Api user = userWith(cluster, READ_PODS);
    String reviews = "/apis/authorization.k8s.io/v1/";
    String question = "{spec: {resourceAttributes: {verb: get, namespace: NS, resource: %s}}}";
    user.post(reviews + "selfsubjectaccessreviews", question.formatted("pods"))
        .is(201)
        .has("status.allowed", "true");
    user.post(reviews + "selfsubjectaccessreviews", question.formatted("secrets"))
        .is(201)
        .has("status.allowed", "false");
    user.post(reviews + "subjectaccessreviews", question.formatted("pods")).is(403);
    Api.admin(cluster)
        .post(reviews + "subjectaccessreviews", question.formatted("pods"))
        .is(422, "user or group");
    user.post("/apis/authentication.k8s.io/v1/selfsubjectreviews", "{}")
        .is(201)
        .has("status.userInfo.username", cluster.namespace());
  }

  @Test
  default void aggregation_followsItsSources(TestCluster cluster) throws Exception {
    var api = Api.admin(cluster);
    String path = Api.CLUSTER_ROLES + "/NS";
    api.post(
            Api.CLUSTER_ROLES,
            "{metadata: {name: NS}, aggregationRule: {clusterRoleSelectors: []}}")
        .is(422);
    api.post(
            Api.CLUSTER_ROLES,
            "{metadata: {name: NS}, rules: [%s], aggregationRule: {clusterRoleSelectors: [{matchLabels: {to: NS}}]}}"
                .formatted(READ_SECRETS))
        .is(201);
    assertThat(api.get(path).at("rules"))
        .as("nothing matches yet")
        .isEqualTo(api.json("[" + READ_SECRETS + "]"));
    Eventually.Check readsPods =
        () -> assertThat(api.get(path).at("rules")).isEqualTo(api.json("[" + READ_PODS + "]"));

    api.post(
            Api.CLUSTER_ROLES,
            "{metadata: {name: NS-source, labels: {to: NS}}, rules: [%s]}".formatted(READ_PODS))
        .is(201);
    eventually(readsPods);
    api.patch(path, "{rules: []}").is(200);
    eventually(readsPods);
    api.delete(path + "-source").is(200);
    eventually(() -> assertThat(api.get(path).at("rules")).isEqualTo(JsonNull.INSTANCE));
  }

  @Test
  default void builtInRoles_areAggregatedAndMarked(TestCluster cluster) throws Exception {
    var api = Api.admin(cluster);
    Identity ann = Identity.ofUser("ann");
    api.post(api.bindings(), binding("b", "ClusterRole", "view", Fixtures.ANN, "")).is(201);
    eventually(
        () ->
            assertThat(
                    cluster.allows(
                        ann,
                        AccessRequest.to("list")
                            .onResource("apps", "deployments")
                            .in(cluster.namespace())))
                .isTrue());
    assertThat(
            cluster.allows(
                ann, AccessRequest.to("get").onResource("", "secrets").in(cluster.namespace())))
        .isFalse();
    assertThat(
            JsonTree.string(
                api.get(Api.CLUSTER_ROLES + "/view").at("metadata.labels"),
                "kubernetes.io/bootstrapping"))
        .isEqualTo("rbac-defaults");
  }
}
