package io.github.rbacapply.it.access;

import static io.github.rbacapply.it.PlainRequests.collection;
import static io.github.rbacapply.it.PlainRequests.send;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.gson.JsonObject;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.access.ResourceCatalog;
import io.github.rbacapply.access.ResourceScope;
import io.github.rbacapply.apply.Discovery;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.it.PlainRequests.Reply;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.json.ObjectReader;
import io.github.rbacapply.manifest.Manifests;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.testkit.TestCluster;
import io.kubernetes.client.openapi.ApiClient;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Reads and writes as an admin without the applier, and deletes what it made when closed. */
final class Server implements AutoCloseable {
  private final TestCluster cluster;
  private final ApiClient admin;
  private final Deque<String> made = new ArrayDeque<>();

  Server(TestCluster cluster) {
    this.cluster = cluster;
    this.admin = cluster.admin();
  }

  static void await(String what, BooleanSupplier condition) {
    for (int attempt = 0; !condition.getAsBoolean(); attempt++) {
      assertThat(attempt).as("attempts while waiting for %s", what).isLessThan(3000);
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(20));
    }
  }

  void createNamespaces(Bundle bundle) {
    namespacesOf(bundle).forEach(cluster::createNamespace);
  }

  static Set<String> namespacesOf(Bundle bundle) {
    return bundle.objects().stream()
        .map(object -> object.key().namespace())
        .filter(name -> !name.isEmpty())
        .collect(toSet());
  }

  void create(Bundle bundle) {
    createNamespaces(bundle);
    for (RbacObject object : bundle.objects()) {
      create(
          collection(object.key().kind(), object.key().namespace()),
          object.key().name(),
          Manifests.toYaml(Bundle.of(object)));
    }
    deleteAggregatedFirst(bundle);
  }

  void create(String collection, String name, String yaml) {
    Reply reply = send(admin, "POST", collection, yaml);
    assertThat(reply.status()).as(reply.body()).isEqualTo(201);
    made.push(collection + "/" + admin.escapeString(name));
  }

  /** Returns the client of a user who may manage RBAC and accounts, and nothing else. */
  ApiClient operator() {
    String name = "operator-" + UUID.randomUUID();
    create(
        Bundle.of(
            Role.of(
                ObjectKey.clusterRole(name),
                Rule.onResource(Kind.RBAC_GROUP, "*", "*"),
                Rule.onResource("", "serviceaccounts", "*")),
            Binding.of(
                ObjectKey.clusterRoleBinding(name),
                RoleRef.clusterRole(name),
                Subject.user(name))));
    settle();
    return cluster.asUser(name);
  }

  /** Defines a custom resource of version v1, waits until it is served, and returns its CRD. */
  String define(String group, String kind, String scope) {
    String plural = kind.toLowerCase(Locale.ROOT) + "s";
    String yaml =
        """
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: %s.%s}
        spec:
          group: %s
          scope: %s
          names: {plural: %s, kind: %s}
          versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
        """
            .formatted(plural, group, group, scope, plural, kind);
    create("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", plural + "." + group, yaml);
    await(
        plural,
        () ->
            send(admin, "GET", "/apis/" + group + "/v1/" + plural, null).status() == 200
                && discover().scopeOf(group, plural) != ResourceScope.UNKNOWN);
    return yaml;
  }

  ResourceCatalog discover() {
    try {
      return Discovery.read(OfficialClient.cluster(cluster.asUser("nobody")));
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** Deletes these objects too on closing, should a test fail before the applier has done so. */
  void deleteOnClose(Bundle bundle) {
    assertThat(existing(bundle)).as("objects that are not this test's to delete").isEmpty();
    bundle.objects().forEach(object -> made.push(path(object.key())));
    deleteAggregatedFirst(bundle);
  }

  /** If a part went first, the controller's server-side apply could bring a deleted role back. */
  private void deleteAggregatedFirst(Bundle bundle) {
    bundle.objects(Role.class).stream()
        .filter(Role::isAggregated)
        .forEach(role -> made.push(path(role.key())));
  }

  /** Returns those of the bundle's keys that exist. */
  List<ObjectKey> existing(Bundle bundle) {
    return bundle.objects().stream()
        .map(RbacObject::key)
        .filter(key -> send(admin, "GET", path(key), null).status() != 404)
        .toList();
  }

  List<RbacObject> list(Kind... kinds) {
    return Stream.of(kinds)
        .map(kind -> send(admin, "GET", collection(kind, ""), null).body())
        .flatMap(
            json ->
                Manifests.readActual(new ByteArrayInputStream(json.getBytes(UTF_8)), "server")
                    .stream())
        .map(Stored::object)
        .toList();
  }

  List<RbacObject> rolesAndBindings() {
    return list(Kind.CLUSTER_ROLE, Kind.ROLE, Kind.CLUSTER_ROLE_BINDING, Kind.ROLE_BINDING);
  }

  /**
   * Returns the roles and bindings that the API server made itself. Add-ons and tests use its label
   * too, but not the field manager that wrote {@code cluster-admin}.
   */
  List<RbacObject> bootstrapPolicy() {
    Set<String> servers =
        managersOf(send(admin, "GET", path(ObjectKey.clusterRole("cluster-admin")), null).json());
    return Stream.of(Kind.CLUSTER_ROLE, Kind.ROLE, Kind.CLUSTER_ROLE_BINDING, Kind.ROLE_BINDING)
        .flatMap(
            kind -> {
              String labelled = "?labelSelector=kubernetes.io/bootstrapping=rbac-defaults";
              return Json.objects(
                      send(admin, "GET", collection(kind, "") + labelled, null).json(), "items")
                  .stream()
                  .filter(item -> managersOf(item).containsAll(servers))
                  .map(item -> ObjectReader.read(kind, item).object());
            })
        .toList();
  }

  private static Set<String> managersOf(JsonObject object) {
    return Json.objects(Json.object(object, "metadata"), "managedFields").stream()
        .map(entry -> Json.string(entry, "manager"))
        .collect(toSet());
  }

  /** Waits until the authorizer has seen every earlier write: it watches each kind in order. */
  void settle() {
    String name = "marker-" + UUID.randomUUID();
    String namespace = cluster.namespace();
    try (var markers = new Server(cluster)) {
      markers.create(
          Bundle.of(
              Role.of(ObjectKey.clusterRole(name), Rule.onResource("", "markers", "get")),
              Role.of(ObjectKey.role(namespace, name), Rule.onResource("", "markers", "list")),
              Binding.of(
                  ObjectKey.clusterRoleBinding(name),
                  RoleRef.clusterRole(name),
                  Subject.user(name)),
              Binding.of(
                  ObjectKey.roleBinding(namespace, name), RoleRef.role(name), Subject.user(name))));
      await(
          "the authorizer",
          () ->
              Stream.of("get", "list")
                  .allMatch(
                      verb ->
                          cluster.allows(
                              Identity.ofUser(name),
                              AccessRequest.to(verb).onResource("", "markers").in(namespace))));
    }
  }

  /**
   * Waits until each aggregated role holds just the rules of the roles that it selects. If those
   * have none, the controller clears only what it wrote itself.
   */
  void awaitAggregation() {
    await(
        "aggregation",
        () -> {
          List<JsonObject> items =
              Json.objects(
                  send(admin, "GET", collection(Kind.CLUSTER_ROLE, ""), null).json(), "items");
          List<Role> roles = items.stream().map(Server::clusterRole).toList();
          return items.stream().allMatch(item -> isFilledIn(item, roles));
        });
    settle();
  }

  private static Role clusterRole(JsonObject item) {
    return (Role) ObjectReader.read(Kind.CLUSTER_ROLE, item).object();
  }

  private static boolean isFilledIn(JsonObject item, List<Role> roles) {
    Role role = clusterRole(item);
    Set<Rule> ofParts =
        roles.stream()
            .filter(role::aggregates)
            .flatMap(part -> part.rules().stream())
            .collect(toSet());
    boolean controllerHasRules =
        Json.objects(Json.object(item, "metadata"), "managedFields").stream()
            .anyMatch(
                entry ->
                    Json.string(entry, "manager").equals("clusterrole-aggregation-controller")
                        && Json.object(entry, "fieldsV1").has("f:rules"));
    return !role.isAggregated()
        || role.rules().equals(ofParts)
        || (ofParts.isEmpty() && !controllerHasRules);
  }

  private String path(ObjectKey key) {
    return collection(key.kind(), key.namespace()) + "/" + admin.escapeString(key.name());
  }

  @Override
  public void close() {
    while (!made.isEmpty()) {
      send(admin, "DELETE", made.pop(), null);
    }
  }
}
