package io.github.rbacapply.testkit;

import static io.github.rbacapply.testkit.assertions.RbacAssertions.assertThatRights;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import io.fabric8.kubernetes.client.Config;
import io.github.rbacapply.internal.testkit.memory.MemoryServer;
import io.github.rbacapply.manifest.Manifests;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import okhttp3.Interceptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShippedOperatorTest {
  private final ShippedOperator shipped = ShippedOperator.from("widgets/operator.yaml");
  @TempDir Path folder;

  @Test
  @RealCluster
  void operator_hasItsRightsAtOnceInTheTestsNamespaces(TestCluster cluster) {
    String watched = cluster.newNamespace();
    Installation installation = shipped.installIn(cluster, watched);
    installation.expectDenials(request -> request.namespace().equals(cluster.namespace()));
    Api api = new Api(cluster, installation.client());

    api.get(accountsIn(watched)).is(200);
    api.get(accountsIn(installation.namespaceFor("widget-data")) + "/none").is(404);
    api.get(api.accounts()).is(403);
    assertThat(installation.fabric8().namespaces().list().getItems()).isNotEmpty();

    assertThat(installation.account()).isEqualTo(Subject.account(cluster.namespace(), "operator"));
    assertThatRights(shipped).areSufficient();
    assertThat(shipped.usedRights().unusedIn(shipped.bundle()))
        .containsExactly("ClusterRole/widget-operator: create serviceaccounts");
  }

  @Test
  void rightsOfSeveralTests_areDerivedInTheManifestsNamespaces() {
    for (boolean first : List.of(true, false)) {
      try (TestCluster cluster = TestCluster.inMemory()) {
        String watched = cluster.newNamespace();
        Installation installation = shipped.installIn(cluster, watched, cluster.namespace());
        Api api = new Api(cluster, installation.client());
        if (first) {
          api.get(accountsIn(watched)).is(200);
          api.get("/api/v1/namespaces").is(200);
        } else {
          api.post(api.accounts(), "{metadata: {name: made}}").is(201);
          api.get(accountsIn(installation.namespaceFor("widget-data")) + "/made").is(404);
        }
      }
    }
    Bundle least = shipped.usedRights().toBundle("least");

    assertThat(least.objects(Role.class))
        .containsExactlyInAnyOrder(
            Role.of(ObjectKey.clusterRole("least"), Rule.onResource("", "namespaces", "list")),
            Role.of(ObjectKey.role("", "least-watched"), onAccounts("list")),
            Role.of(ObjectKey.role("widget-system", "least"), onAccounts("create")),
            Role.of(ObjectKey.role("widget-data", "least"), onAccounts("get").named("made")));
    assertThatRights(shipped.usedRights(), least).areSufficient().areAllUsed();
    assertThatRights(shipped).areSufficient().areAllUsed();
  }

  @Test
  void swallowedDenial_failsTheTestAtItsEnd() {
    TestCluster cluster = TestCluster.inMemory();
    Api api = new Api(cluster, shipped.installIn(cluster).client());
    api.get("/api/v1/serviceaccounts").is(403);

    assertThatThrownBy(cluster::close)
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll(
            "list serviceaccounts -> 403",
            "a RoleBinding grants only inside its namespace",
            "The request spans all namespaces",
            "Add to a ClusterRole that a ClusterRoleBinding grants:",
            "- {apiGroups: [\"\"], resources: [\"serviceaccounts\"], verbs: [\"list\"]}");
  }

  @Test
  void denialInTheOperatorsOwnNamespace_mayBeOneInEveryWatchedNamespace() {
    TestCluster cluster = TestCluster.inMemory();
    Api api = new Api(cluster, shipped.installIn(cluster).client());
    api.get(api.bindings()).is(403);

    assertThatThrownBy(cluster::close)
        .hasMessageContaining(
            "granted in namespace widget-system (or in each watched namespace, if");
  }

  @Test
  void denialThatTheManifestsDoNotExplain_failsToo() {
    TestCluster cluster = TestCluster.inMemory();
    Api api = new Api(cluster, shipped.installIn(cluster).client());
    Api.admin(cluster).delete(api.bindings() + "/widget-operator").is(200);
    api.get(api.accounts()).is(403);

    assertThatThrownBy(cluster::close).hasMessageContaining("The server denied it, though");
  }

  @Test
  @InMemoryCluster
  void requestWhoseEffectIsSeenBeforeItsReply_counts(TestCluster cluster) throws Exception {
    ApiClient client = shipped.installIn(cluster).client();
    Interceptor slowReply =
        chain -> {
          var response = chain.proceed(chain.request());
          Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(300));
          return response;
        };
    client.setHttpClient(client.getHttpClient().newBuilder().addInterceptor(slowReply).build());
    Api api = new Api(cluster, client);
    var operator =
        CompletableFuture.runAsync(() -> api.post(api.accounts(), "{metadata: {name: a}}"));

    Eventually.eventually(() -> Api.admin(cluster).get(api.accounts() + "/a").is(200));

    assertThat(shipped.usedRights().isEmpty()).isFalse();
    operator.join();
  }

  @Test
  void terminatingNamespace_isNoDenial() {
    try (TestCluster cluster = TestCluster.inMemory()) {
      Api api = new Api(cluster, shipped.installIn(cluster).client());
      Api.admin(cluster).delete("/api/v1/namespaces/NS").is(200);
      api.post(api.accounts(), "{metadata: {name: late}}").is(403, "being terminated");
      assertThatRights(shipped).areSufficient();
    }
  }

  @Test
  void twoTestsAtOnce_keepTheirOwnRightsUntilTheyEnd() {
    try (var server = new MemoryServer();
        TestCluster second = TestCluster.sharing(server)) {
      TestCluster first = TestCluster.sharing(server);
      Api ofFirst = new Api(first, shipped.installIn(first).client());
      Api ofSecond = new Api(second, shipped.installIn(second).client());
      ofFirst.get("/api/v1/namespaces").is(200);

      first.close();

      ofFirst.get("/api/v1/namespaces").is(403);
      ofSecond.get("/api/v1/namespaces").is(200);
      assertThatRights(shipped).areSufficient();
    }
  }

  @Test
  @InMemoryCluster
  void accountsWithoutNamespace_needAChoice(TestCluster cluster) throws IOException {
    Account operator = Account.of("", "operator");
    ShippedOperator both =
        shipping(
            operator,
            Account.of("", "agent"),
            Binding.of(
                ObjectKey.roleBinding("", "b"), RoleRef.clusterRole("view"), operator.asSubject()));
    assertThatThrownBy(() -> both.installIn(cluster))
        .hasMessageContainingAll("agent", "operator", "Choose one with runningAs");

    ShippedOperator chosen = both.runningAs("operator");
    String watched = cluster.newNamespace();
    new Api(cluster, chosen.installIn(cluster, watched).client()).get(accountsIn(watched)).is(200);

    assertThatRights(chosen).areSufficient();
    assertThatRights(chosen.usedRights(), chosen.usedRights().toBundle("least")).areSufficient();
  }

  /** As {@code helm template} prints many charts. */
  @Test
  @InMemoryCluster
  void accountWhoseNamespaceOnlyItsBindingsName_getsItsRights(TestCluster cluster)
      throws IOException {
    ShippedOperator chart =
        shipping(
            Account.of("", "operator"),
            Role.of(ObjectKey.role("", "r"), onAccounts("list")),
            Binding.of(
                ObjectKey.roleBinding("", "b"),
                RoleRef.role("r"),
                Subject.account("release", "operator")));

    Api api = new Api(cluster, chart.installIn(cluster).client());
    api.get(api.accounts()).is(200);

    assertThatRights(chart).areSufficient().areAllUsed();
    assertThatRights(chart.usedRights(), chart.usedRights().toBundle("least")).areSufficient();
  }

  @Test
  @InMemoryCluster
  void accountInKubeSystem_keepsItsBindingToARoleOfKubernetes(TestCluster cluster)
      throws IOException {
    Account operator = Account.of("kube-system", "operator");
    ShippedOperator addOn =
        shipping(
            operator,
            Binding.of(
                ObjectKey.roleBinding("kube-system", "b"),
                RoleRef.role("extension-apiserver-authentication-reader"),
                operator.asSubject()));

    new Api(cluster, addOn.installIn(cluster).client())
        .get("/api/v1/namespaces/kube-system/configmaps/extension-apiserver-authentication")
        .is(400, "does not model");

    assertThatRights(addOn).areSufficient();
  }

  @ParameterizedTest
  @CsvSource({"PATCH, application/apply-patch+yaml", "PUT, application/json"})
  @RealCluster
  void deniedCreateByPatchOrUpdate_printsTheRuleToAdd(
      String method, String type, TestCluster cluster) throws IOException {
    Account operator = Account.of("ops", "operator");
    ShippedOperator noCreate =
        shipping(
            operator,
            Role.of(
                ObjectKey.role("ops", "r"),
                Rule.onResource("coordination.k8s.io", "leases", "patch", "update")),
            Binding.of(ObjectKey.roleBinding("ops", "b"), RoleRef.role("r"), operator.asSubject()));
    Installation installation = noCreate.installIn(cluster);

    new Api(cluster, installation.client())
        .send(
            method,
            "/apis/coordination.k8s.io/v1/namespaces/NS/leases/l?fieldManager=m",
            type,
            "{apiVersion: 'coordination.k8s.io/v1', kind: Lease, metadata: {name: l}}")
        .is(403);

    assertThatThrownBy(() -> assertThatRights(noCreate).areSufficient())
        .hasMessageContaining("resourceNames: [\"l\"], verbs: [\"create\"]");
    assertThatThrownBy(cluster::close).hasMessageContaining("verbs: [\"create\"]");
  }

  @Test
  @InMemoryCluster
  void derivedRights_dropOnlyTheNamesThatVaryAndAreNeverWiderThanShipped(TestCluster cluster)
      throws IOException {
    Account operator = Account.of("ops", "operator");
    ShippedOperator mixed =
        shipping(
            operator,
            Role.of(
                ObjectKey.clusterRole("r"),
                Rule.onResource("", "serviceaccounts", "create", "get", "patch"),
                onAccounts("delete").named("main-lock"),
                Rule.onResource(Kind.RBAC_GROUP, "roles", "get")),
            Binding.of(
                ObjectKey.clusterRoleBinding("b"), RoleRef.clusterRole("r"), operator.asSubject()));
    Api api = new Api(cluster, mixed.installIn(cluster).client());
    String owner = "{apiVersion: 'example.com/v1', kind: Widget, name: main, uid: u}";
    api.post(api.accounts(), "{metadata: {name: main-agent, ownerReferences: [" + owner + "]}}")
        .is(201);
    api.patch(api.accounts() + "/main-agent", "{}").is(200);
    api.get(api.accounts() + "/domain").is(404);
    api.delete(api.accounts() + "/main-lock").is(404);
    api.get(api.roles() + "/for-NS").is(404);

    assertThat(mixed.usedRights().toBundle("x").objects(Role.class))
        .flatMap(Role::rules)
        .containsExactlyInAnyOrder(
            Rule.onResource("", "serviceaccounts", "create", "patch"),
            onAccounts("get").named("domain"),
            onAccounts("delete").named("main-lock"),
            Rule.onResource(Kind.RBAC_GROUP, "roles", "get"));
    assertThat(mixed.usedRights().forAnyName().toBundle("x").objects(Role.class))
        .flatMap(Role::rules)
        .filteredOn(rule -> !rule.resourceNames().isEmpty())
        .containsExactly(onAccounts("delete").named("main-lock"));
  }

  @Test
  @InMemoryCluster
  void derivedRights_holdARoleOfAVaryingNameWhereNoBindIsShipped(TestCluster cluster)
      throws IOException {
    Account operator = Account.of("ops", "operator");
    Rule binds = Rule.onResource(Kind.RBAC_GROUP, "rolebindings", "create");
    ShippedOperator holder =
        shipping(
            operator,
            Role.of(ObjectKey.clusterRole("holder"), binds, onAccounts("get")),
            Binding.of(
                ObjectKey.clusterRoleBinding("b"),
                RoleRef.clusterRole("holder"),
                operator.asSubject()));
    new Api(cluster, cluster.admin())
        .post(
            new Api(cluster, cluster.admin()).roles(),
            "{metadata: {name: for-NS}, rules: [{apiGroups: [''], resources: [serviceaccounts], verbs: [get]}]}")
        .is(201);
    Api api = new Api(cluster, holder.installIn(cluster).client());
    api.post(api.bindings(), "{metadata: {name: b}, roleRef: {kind: Role, name: for-NS}}").is(201);

    assertThat(holder.usedRights().toBundle("x").objects(Role.class))
        .flatMap(Role::rules)
        .containsExactlyInAnyOrder(binds, onAccounts("get"));
  }

  @Test
  void canGrant_needsNoCluster() throws IOException {
    Account operator = Account.of("ops", "operator");
    ShippedOperator granter =
        shipping(
            operator,
            Role.of(
                ObjectKey.clusterRole("r"),
                Rule.onResources(Kind.RBAC_GROUP, List.of("roles", "rolebindings"), "create"),
                Rule.onResource(Kind.RBAC_GROUP, "clusterroles", "bind").named("view"),
                onAccounts("get")),
            Binding.of(
                ObjectKey.roleBinding("", "b"), RoleRef.clusterRole("r"), operator.asSubject()));
    Subject ann = Subject.user("ann");
    ObjectKey key = ObjectKey.roleBinding("team", "b");
    Role held = Role.of(ObjectKey.role("team", "held"), onAccounts("get"));

    assertThatRights(granter)
        .canGrant(Bundle.of(held, Binding.of(key, RoleRef.role("held"), ann)))
        .canGrant(Bundle.of(Binding.of(key, RoleRef.clusterRole("view"), ann)));
    Map.of(
            held.withRules(List.of(onAccounts("delete"))),
            "resources: [\"serviceaccounts\"], verbs: [\"delete\"]",
            Binding.of(key, RoleRef.clusterRole("edit"), ann),
            "resourceNames: [\"edit\"], verbs: [\"bind\"]",
            Binding.of(ObjectKey.clusterRoleBinding("b"), RoleRef.clusterRole("view"), ann),
            "may not create clusterrolebindings")
        .forEach(
            (object, fix) ->
                assertThatThrownBy(() -> assertThatRights(granter).canGrant(Bundle.of(object)))
                    .hasMessageContainingAll("create " + object.key(), fix));
  }

  /** Quarkus writes each object twice, once as JSON. */
  @Test
  @InMemoryCluster
  void olmBundleAndQuarkusOutput_areRead(TestCluster cluster) throws IOException {
    String account =
        "{\"apiVersion\": \"v1\", \"kind\": \"ServiceAccount\", \"metadata\": {\"name\": \"operator\", \"labels\": {\"a\": \"b\"}}}";
    String service =
        "{\"apiVersion\": \"v1\", \"kind\": \"Service\", \"metadata\": {\"name\": \"s\"}}";
    Files.writeString(folder.resolve("kubernetes.json"), "[" + account + "," + service + "]");
    Files.writeString(folder.resolve("row.json"), account + service);
    Files.writeString(folder.resolve("kubernetes.yml"), account + "\n---\n" + service);
    Files.writeString(
        folder.resolve("operator.clusterserviceversion.yaml"),
        """
        apiVersion: operators.coreos.com/v1alpha1
        kind: ClusterServiceVersion
        metadata: {name: widgets.v1.0.0, namespace: placeholder}
        spec:
          install:
            spec:
              clusterPermissions:
                - {serviceAccountName: operator, rules: [{apiGroups: [""], resources: [namespaces], verbs: [list]}]}
              permissions:
                - {serviceAccountName: operator, rules: [{apiGroups: [""], resources: [serviceaccounts], verbs: [list]}]}
        """);
    ShippedOperator bundled = ShippedOperator.from(folder.toString());

    Api api = new Api(cluster, bundled.installIn(cluster).client());
    api.get("/api/v1/namespaces").is(200);
    api.get(api.accounts()).is(200);

    assertThatRights(bundled).areSufficient().areAllUsed();
  }

  @Test
  @RealCluster
  void kubeconfig_hasTheTestsNamespace(TestCluster cluster) {
    Stream.of(cluster.kubeconfig(cluster.admin()), shipped.installIn(cluster).kubeconfig())
        .forEach(
            text ->
                assertThat(Config.fromKubeconfig(text).getNamespace())
                    .isEqualTo(cluster.namespace()));
  }

  /** As clients in Go do. A reply in protobuf would hide what the operator has written. */
  @Test
  @RealCluster
  void processThatAsksForProtobuf_getsJson(TestCluster cluster) throws Exception {
    String server = Config.fromKubeconfig(shipped.installIn(cluster).kubeconfig()).getMasterUrl();
    var connection = URI.create(server + "api/v1/namespaces").toURL().openConnection();
    connection.setRequestProperty("Accept", "application/vnd.kubernetes.protobuf, */*");

    assertThat(connection.getContentType()).isEqualTo("application/json");
  }

  private ShippedOperator shipping(RbacObject... objects) throws IOException {
    Path file = folder.resolve("shipped.yaml");
    return ShippedOperator.from(
        Files.writeString(file, Manifests.toYaml(Bundle.of(objects))).toString());
  }

  private static Rule onAccounts(String verb) {
    return Rule.onResource("", "serviceaccounts", verb);
  }

  private static String accountsIn(String namespace) {
    return "/api/v1/namespaces/" + namespace + "/serviceaccounts";
  }
}
