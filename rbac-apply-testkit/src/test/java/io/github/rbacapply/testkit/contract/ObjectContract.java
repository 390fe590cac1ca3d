package io.github.rbacapply.testkit.contract;

import static io.github.rbacapply.testkit.contract.Fixtures.ANN;
import static io.github.rbacapply.testkit.contract.Fixtures.binding;
import static io.github.rbacapply.testkit.contract.Fixtures.role;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonNull;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.testkit.Api;
import io.github.rbacapply.testkit.TestCluster;
import io.kubernetes.client.openapi.apis.RbacAuthorizationV1Api;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1Role;
import java.util.Collections;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Defaulting and validation. */
interface ObjectContract {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      user gets the group     | {kind: User, name: a}                         | {kind: User, name: a, apiGroup: rbac.authorization.k8s.io}
      empty group is filled   | {kind: Group, name: a, apiGroup: ''}          | {kind: Group, name: a, apiGroup: rbac.authorization.k8s.io}
      account has no group    | {kind: ServiceAccount, name: a, apiGroup: ''} | {kind: ServiceAccount, name: a}
      user keeps a namespace  | {kind: User, name: 'a/% b', namespace: X}     | {kind: User, name: 'a/% b', namespace: X, apiGroup: rbac.authorization.k8s.io}
      namespace is unchecked  | {kind: ServiceAccount, name: a, namespace: '${X}'} | {kind: ServiceAccount, name: a, namespace: '${X}'}
      repeats and order stay  | {kind: ServiceAccount, name: b}, {kind: ServiceAccount, name: a}, {kind: ServiceAccount, name: b} \
                              | {kind: ServiceAccount, name: b}, {kind: ServiceAccount, name: a}, {kind: ServiceAccount, name: b}
      """)
  default void subjects_areStored(String name, String sent, String stored, TestCluster cluster) {
    var api = Api.admin(cluster);
    api.post(api.bindings(), binding("b", "r", sent))
        .is(201)
        .has("roleRef.apiGroup", "rbac.authorization.k8s.io");
    assertThat(api.get(api.bindings() + "/b").at("subjects"))
        .isEqualTo(api.json("[" + stored + "]"));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      account in the RBAC group | subjects: [{kind: ServiceAccount, name: a, apiGroup: rbac.authorization.k8s.io}] | subjects[0].apiGroup: Unsupported value
      group with a version      | subjects: [{kind: User, name: a, apiGroup: 'rbac.authorization.k8s.io/v1'}] | subjects[0].apiGroup: Unsupported value
      kind in lower case        | subjects: [{kind: user, name: a}]              | subjects[0].kind: Unsupported value
      no name                   | subjects: [{kind: User}]                       | subjects[0].name: Required value
      account in upper case     | subjects: [{kind: ServiceAccount, name: A}]    | subjects[0].name: Invalid value
      role kind in lower case   | roleRef: {kind: role, name: r}                 | roleRef.kind: Unsupported value
      role of another group     | roleRef: {kind: Role, name: r, apiGroup: x}    | roleRef.apiGroup: Unsupported value
      no object name            | metadata: {}                                   | metadata.name: Required value
      two dots                  | metadata: {name: '..'}                         | metadata.name: Invalid value
      slash                     | metadata: {name: 'a/b'}                        | metadata.name: Invalid value
      percent                   | metadata: {name: 'a%b'}                        | metadata.name: Invalid value
      colon in a label          | metadata: {name: b, labels: {a: 'x:y'}}        | metadata.labels: Invalid value
      bad annotation key        | metadata: {name: b, annotations: {'a b': c}}   | metadata.annotations: Invalid value
      unqualified finalizer     | metadata: {name: b, finalizers: [hold]}        | metadata.finalizers[0]: Invalid value
      owner without a uid       | metadata: {name: b, ownerReferences: [{apiVersion: v1, kind: Pod, name: p}]} | metadata.ownerReferences.uid
      """)
  default void binding_isInvalid(String name, String fields, String message, TestCluster cluster) {
    var api = Api.admin(cluster);
    api.post(
            api.bindings(), "{metadata: {name: b}, roleRef: {kind: Role, name: r}, " + fields + "}")
        .is(422, message)
        .has("reason", "Invalid");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      no verbs        | {apiGroups: [''], resources: [pods]}       | rules[0].verbs: Required value
      no groups       | {verbs: [get], resources: [pods]}          | rules[0].apiGroups: Required value
      no resources    | {verbs: [get], apiGroups: ['']}            | rules[0].resources: Required value
      URL in a Role   | {verbs: [get], nonResourceURLs: ['/x']}    | namespaced rules cannot apply to non-resource URLs
      URL with a name | {verbs: [get], nonResourceURLs: ['/x'], resourceNames: [a]} | both regular resources and non-resource URLs
      """)
  default void rule_isInvalid(String name, String rule, String message, TestCluster cluster) {
    var api = Api.admin(cluster);
    api.post(api.roles(), role("r", rule)).is(422, message);
  }

  @Test
  default void clusterBinding_needsAccountNamespacesAndAClusterRole(TestCluster cluster) {
    var api = Api.admin(cluster);
    api.post(Api.CLUSTER_BINDINGS, binding("NS", "r", "{kind: ServiceAccount, name: a}"))
        .is(
            422,
            "subjects[0].namespace: Required value",
            "roleRef.kind: Unsupported value: \"Role\"");
  }

  @Test
  default void emptyLists_comeBackAbsentOrNull(TestCluster cluster) {
    var api = Api.admin(cluster);
    assertThat(api.post(api.bindings(), binding("b", "r")).is(201).body().keySet())
        .doesNotContain("subjects");
    assertThat(api.post(api.roles(), role("r")).is(201).body().get("rules"))
        .isEqualTo(JsonNull.INSTANCE);
    assertThat(
            api.post(
                    api.roles(),
                    role(
                        "odd",
                        "{verbs: [x, x], apiGroups: [null], resources: [Y], resourceNames: []}"))
                .at("rules"))
        .isEqualTo(api.json("[{verbs: [x, x], apiGroups: [''], resources: [Y]}]"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"system:a", " a b ", "UP", "zoë", "?#+,=*"})
  default void oddNames_roundTrip(String name, TestCluster cluster) throws Exception {
    var rbac = new RbacAuthorizationV1Api(cluster.admin());
    rbac.createNamespacedRole(
            cluster.namespace(), new V1Role().metadata(new V1ObjectMeta().name(name)))
        .execute();
    assertThat(rbac.readNamespacedRole(name, cluster.namespace()).execute().getMetadata().getName())
        .isEqualTo(name);
  }

  @Test
  default void labelsAndAnnotations_haveLimits(TestCluster cluster) {
    var api = Api.admin(cluster);
    String object = "{metadata: {generateName: r, %s: {a: %s}}}";
    api.post(api.roles(), object.formatted("labels", "x".repeat(63))).is(201);
    api.post(api.roles(), object.formatted("labels", "x".repeat(64))).is(422, "63");
    api.post(api.roles(), object.formatted("annotations", "x".repeat(262_143))).is(201);
    api.post(api.roles(), object.formatted("annotations", "x".repeat(262_144))).is(422, "Too long");
  }

  @Test
  default void roleRef_isImmutable(TestCluster cluster) {
    var api = Api.admin(cluster);
    api.post(api.bindings(), binding("b", "r", ANN)).is(201);
    api.put(api.bindings() + "/b", binding("b", "other", ANN)).is(422, "cannot change roleRef");
    var refusal =
        api.patch(api.bindings() + "/b", "{roleRef: {kind: ClusterRole}}")
            .is(422, "cannot change roleRef");
    assertThat(JsonTree.items(refusal.at("details.causes")))
        .extracting(cause -> JsonTree.string(cause, "field"))
        .containsExactly("roleRef");
  }

  @Test
  default void unknownField_isDroppedOrRefused(TestCluster cluster) {
    var api = Api.admin(cluster);
    String object = "{metadata: {generateName: b}, roleRef: {kind: Role, name: r, namespace: x}}";
    assertThat(
            api.post(api.bindings(), object)
                .is(201)
                .has("roleRef.namespace", "")
                .headers()
                .values("Warning"))
        .containsExactly("299 - \"unknown field \\\"roleRef.namespace\\\"\"");
    assertThat(
            api.post(api.bindings() + "?fieldValidation=Ignore", object)
                .is(201)
                .headers()
                .values("Warning"))
        .isEmpty();
    api.post(api.bindings() + "?fieldValidation=Strict", object).is(400, "strict decoding error");
    api.post(api.bindings(), "{metadata: {name: b}, subjects: ann}").is(400, "cannot unmarshal");
  }

  @Test
  default void namespaceInTheBody_mustMatchOrIsDropped(TestCluster cluster) {
    var api = Api.admin(cluster);
    api.post(api.bindings(), binding("b", "Role", "r", "", "namespace: other"))
        .is(400, "does not match");
    api.post(Api.CLUSTER_BINDINGS, binding("NS", "ClusterRole", "r", "", "namespace: other"))
        .is(201)
        .has("metadata.namespace", "");
  }

  @Test
  default void size_isLimitedByEtcdAndByTheBody(TestCluster cluster) {
    var api = Api.admin(cluster);
    String subject =
        "{kind: ServiceAccount, name: %s, namespace: %s}".formatted("a".repeat(22), "n".repeat(12));
    Function<Integer, String> withSubjects =
        count -> binding("b", "r", String.join(",", Collections.nCopies(count, subject)));
    api.post(api.bindings(), withSubjects.apply(40_000)).is(413);
    // A whole cluster may have another store. That of k3s takes all that the server sends it.
    if (api.get("/api/v1/nodes").names().isEmpty()) {
      api.post(api.bindings(), withSubjects.apply(27_156))
          .is(500, "etcdserver: request is too large");
    }
    api.post(api.bindings() + "?dryRun=All", withSubjects.apply(27_156)).is(201);
    api.post(api.bindings(), withSubjects.apply(27_015)).is(201);
    api.delete(api.bindings() + "/b").is(200);
  }
}
