package io.github.rbacapply.testkit.contract;

import static io.github.rbacapply.testkit.contract.Fixtures.ANN;
import static io.github.rbacapply.testkit.contract.Fixtures.BO;
import static io.github.rbacapply.testkit.contract.Fixtures.READ_PODS;
import static io.github.rbacapply.testkit.contract.Fixtures.binding;
import static io.github.rbacapply.testkit.contract.Fixtures.role;
import static io.github.rbacapply.testkit.contract.Fixtures.rule;
import static io.github.rbacapply.testkit.contract.Fixtures.settle;
import static io.github.rbacapply.testkit.contract.Fixtures.userWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.testkit.Api;
import io.github.rbacapply.testkit.TestCluster;
import io.kubernetes.client.openapi.apis.CoreV1Api;
import io.kubernetes.client.openapi.models.V1LocalObjectReference;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1ServiceAccount;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Versions, preconditions, finalizers and namespaces. */
interface WriteContract {
  String HOLD = "finalizers: ['example.com/hold']";

  @Test
  default void version_changesOnlyWithTheObject(TestCluster cluster) {
    var api = Api.admin(cluster);
    String path = api.bindings() + "/b";
    String first =
        api.post(api.bindings(), binding("b", "r", ANN, BO))
            .is(201)
            .has("metadata.generation", "")
            .version();
    api.put(path, binding("b", "r", ANN, BO)).is(200).has("metadata.resourceVersion", first);
    assertThat(api.put(path, binding("b", "r", BO, ANN)).is(200).version()).isNotEqualTo(first);

    String stale = "resourceVersion: '" + first + "'";
    api.put(path, binding("b", "Role", "r", ANN, stale))
        .is(409, "the object has been modified")
        .has("reason", "Conflict");
    api.patch(path, "{metadata: {" + stale + "}, subjects: null}")
        .is(409, "the object has been modified");
    api.post(api.bindings(), binding("c", "Role", "r", ANN, stale))
        .is(500, "resourceVersion should not be set");
  }

  @Test
  default void put_replacesMetadataAndCreatesWhatIsMissing(TestCluster cluster) throws Exception {
    var api = Api.admin(cluster);
    String path = api.bindings() + "/b";
    api.put(path, binding("b", "Role", "r", ANN, "uid: other"))
        .is(409, "Precondition failed: UID in precondition");
    api.put(path, binding("b", "Role", "r", ANN, "resourceVersion: '1', labels: {a: b}, " + HOLD))
        .is(201);
    api.put(path, binding("b", "Role", "r", ANN, "uid: other"))
        .is(409, "Precondition failed: UID in precondition");
    assertThat(
            JsonTree.object(api.put(path, binding("b", "r", ANN)).is(200).at("metadata")).keySet())
        .doesNotContain("labels", "finalizers");
    api.put(api.accounts() + "/a", "{metadata: {name: a}}").is(404);
    userWith(cluster, rule("update", "*", "roles")).put(api.roles() + "/r", role("r")).is(403);
  }

  @Test
  default void patches_ofEachType(TestCluster cluster) {
    var api = Api.admin(cluster);
    String path = api.bindings() + "/b";
    api.patch(path, "{}").is(404);
    api.post(api.bindings(), binding("b", "Role", "r", ANN, "labels: {a: x, b: y}, " + HOLD))
        .is(201);
    api.patch(path, "{metadata: {uid: other}}").is(422, "field is immutable");
    assertThat(api.patch(path, "{metadata: {labels: {a: null, c: z}}}").at("metadata.labels"))
        .isEqualTo(api.json("{b: y, c: z}"));

    var strategic =
        api.send(
                "PATCH",
                path,
                "application/strategic-merge-patch+json",
                "{metadata: {finalizers: ['example.com/more']}, subjects: [" + BO + "]}")
            .is(200);
    assertThat(JsonTree.items(strategic.at("subjects")))
        .extracting(subject -> JsonTree.string(subject, "name"))
        .containsExactly("bo");
    assertThat(JsonTree.strings(strategic.at("metadata.finalizers")))
        .containsExactly("example.com/more", "example.com/hold");

    var edited =
        api.send(
                "PATCH",
                path,
                "application/json-patch+json",
                "[{op: add, path: '/subjects/-', value: "
                    + ANN
                    + "}, {op: replace, path: '/subjects/0/name', value: cy},"
                    + " {op: move, from: '/metadata/labels/b', path: '/metadata/labels/x.io~1b'}, {op: remove, path: '/metadata/finalizers'}]")
            .is(200);
    assertThat(JsonTree.items(edited.at("subjects")))
        .extracting(subject -> JsonTree.string(subject, "name"))
        .containsExactly("cy", "ann");
    assertThat(edited.at("metadata.labels")).isEqualTo(api.json("{'x.io/b': y, c: z}"));
    api.send(
            "PATCH",
            path,
            "application/json-patch+json",
            "[{op: test, path: '/roleRef/name', value: other}]")
        .is(422);
    api.send("PATCH", path, "application/json", "{}").is(415);
  }

  @Test
  default void delete_honoursPreconditions(TestCluster cluster) {
    var api = Api.admin(cluster);
    String path = api.roles() + "/r";
    var created = api.post(api.roles(), role("r")).is(201);
    String matching =
        "{preconditions: {uid: '%s', resourceVersion: '%s'}}"
            .formatted(created.text("metadata.uid"), created.version());
    api.delete(path, "{preconditions: {uid: other}}")
        .is(409, "UID in the precondition", "does not match");
    api.delete(path, "{preconditions: {resourceVersion: '1'}}")
        .is(409, "ResourceVersion in the precondition");
    api.delete(path, matching).is(200).has("kind", "Status");
    api.delete(path, matching).is(404);
  }

  @Test
  default void delete_withABody_ignoresDryRunInTheQuery(TestCluster cluster) {
    var api = Api.admin(cluster);
    String path = api.roles() + "/r";
    api.post(api.roles(), role("r")).is(201);
    api.delete(path + "?dryRun=All").is(200);
    api.delete(path, "{dryRun: [All]}").is(200);
    api.get(path).is(200);
    api.delete(path + "?dryRun=All", "{}").is(200);
    api.get(path).is(404);
  }

  @Test
  default void delete_ofAnEmptyName_removesTheCollection(TestCluster cluster) throws Exception {
    var api = Api.admin(cluster);
    api.post(api.roles(), role("a")).is(201);
    api.post(api.roles(), role("b")).is(201);
    api.delete(api.roles() + "/").is(200);
    assertThat(api.get(api.roles()).names()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"Foreground, foregroundDeletion", "Orphan, orphan"})
  default void propagationPolicy_addsAFinalizer(
      String policy, String finalizer, TestCluster cluster) {
    var api = Api.admin(cluster);
    api.post(api.roles(), role("r")).is(201);
    assertThat(
            JsonTree.strings(
                api.delete(api.roles() + "/r", "{propagationPolicy: " + policy + "}")
                    .is(200)
                    .at("metadata.finalizers")))
        .containsExactly(finalizer);
  }

  @Test
  default void terminatingBinding_stillAuthorises(TestCluster cluster) throws Exception {
    var api = Api.admin(cluster);
    String path = api.bindings() + "/b";
    api.post(api.roles(), role("r", READ_PODS)).is(201);
    api.post(api.bindings(), binding("b", "Role", "r", ANN, HOLD)).is(201);
    assertThat(
            api.delete(path).is(200).has("kind", "RoleBinding").text("metadata.deletionTimestamp"))
        .isNotEmpty();
    settle(cluster);
    assertThat(
            cluster.allows(
                Identity.ofUser("ann"),
                AccessRequest.to("get").onResource("", "pods").in(cluster.namespace())))
        .isTrue();

    api.post(api.bindings(), binding("b", "r")).is(409, "object is being deleted");
    api.patch(path, "{metadata: {finalizers: ['example.com/new']}}").is(422, "no new finalizers");
    api.put(path, binding("b", "Role", "r", "", HOLD)).is(200);
    settle(cluster);
    assertThat(
            cluster.allows(
                Identity.ofUser("ann"),
                AccessRequest.to("get").onResource("", "pods").in(cluster.namespace())))
        .isFalse();
    api.patch(path, "{metadata: {finalizers: null}}").is(200);
    api.get(path).is(404);
  }

  @Test
  default void updateThatRemovesTheLastFinalizer_echoesEmptyRules(TestCluster cluster) {
    var api = Api.admin(cluster);
    api.post(api.roles(), "{metadata: {name: r, " + HOLD + "}}").is(201);
    api.delete(api.roles() + "/r").is(200);
    assertThat(api.put(api.roles() + "/r", role("r")).is(200).at("rules"))
        .isEqualTo(api.json("[]"));
  }

  @Test
  default void missingNamespace_failsOnlyCreates(TestCluster cluster) {
    var api = Api.admin(cluster);
    String roles = Api.RBAC + "/namespaces/NS-missing/roles";
    api.post(roles + "?dryRun=All", role("r")).is(404).has("details.kind", "namespaces");
    assertThat(api.get(roles).is(200).names()).isEmpty();
    api.get(roles + "/r").is(404).has("details.kind", "roles");
    new Api(cluster, cluster.asUser("nobody")).post(roles, role("r")).is(403);
  }

  @Test
  default void terminatingNamespace_refusesOnlyCreates(TestCluster cluster) throws Exception {
    var api = Api.admin(cluster);
    api.post(api.bindings(), binding("b", "Role", "r", ANN, HOLD)).is(201);
    api.delete("/api/v1/namespaces/NS").is(200).has("status.phase", "Terminating");
    var refusal = api.post(api.roles(), role("r")).is(403, "being terminated");
    assertThat(JsonTree.items(refusal.at("details.causes")))
        .extracting(cause -> JsonTree.string(cause, "reason"))
        .containsExactly("NamespaceTerminating");
    api.patch(api.bindings() + "/b", "{subjects: null}").is(200);
    api.delete(api.bindings() + "/b").is(200);
    api.patch(api.bindings() + "/b", "{metadata: {finalizers: null}}").is(200);
  }

  @Test
  default void typedClient_createsReadsAndDeletes(TestCluster cluster) throws Exception {
    var core = new CoreV1Api(cluster.admin());
    String namespace = cluster.namespace();
    V1ServiceAccount created =
        core.createNamespacedServiceAccount(
                namespace,
                new V1ServiceAccount()
                    .metadata(new V1ObjectMeta().name("a"))
                    .addImagePullSecretsItem(new V1LocalObjectReference().name("s")))
            .execute();
    assertThat(core.replaceNamespacedServiceAccount("a", namespace, created).execute())
        .isEqualTo(created);
    assertThat(core.deleteNamespacedServiceAccount("a", namespace).execute().getImagePullSecrets())
        .isEqualTo(created.getImagePullSecrets());
    assertThatThrownBy(core.readNamespacedServiceAccount("a", namespace)::execute)
        .hasFieldOrPropertyWithValue("code", 404);
    assertThat(core.deleteNamespace(namespace).execute().getKind()).isEqualTo("Namespace");
  }
}
