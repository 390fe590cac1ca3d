package io.github.rbacapply.testkit.agreement;

import static java.util.stream.Collectors.joining;

import io.github.rbacapply.testkit.Api;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Draws requests from a small world, so that they often meet the same objects. */
final class Operations {
  private static final String RBAC_GROUP = "rbac.authorization.k8s.io";
  private static final String JSON = "application/json";

  private final Random random;
  private final String world;

  /** Every namespace, user and cluster-scoped name starts with {@code world}. */
  Operations(long seed, String world) {
    this.random = new Random(seed);
    this.world = world;
  }

  /** Makes two namespaces, and users who may write RBAC: one in the first, one everywhere. */
  List<Operation> opening() {
    String manage =
        "{metadata: {name: %s-manage}, rules: [{verbs: [get, list, create, update, patch, delete, deletecollection],"
            + " apiGroups: ['', %s], resources: [roles, rolebindings, clusterroles, clusterrolebindings, serviceaccounts, pods]}]}";
    String grant =
        "{metadata: {name: %1$s-manage}, roleRef: {kind: ClusterRole, name: %1$s-manage}, subjects: [{kind: User, name: %1$s-%2$s}]}";
    return List.of(
        create("/api/v1/namespaces", "{metadata: {name: " + world + "-a}}"),
        create("/api/v1/namespaces", "{metadata: {name: " + world + "-b}}"),
        create(Api.CLUSTER_ROLES, manage.formatted(world, RBAC_GROUP)),
        create(
            Api.RBAC + "/namespaces/" + world + "-a/rolebindings", grant.formatted(world, "local")),
        create(Api.CLUSTER_BINDINGS, grant.formatted(world, "global")));
  }

  Operation terminateSecondNamespace() {
    return new Operation("", "DELETE", "/api/v1/namespaces/" + world + "-b", "", null, null);
  }

  Operation next() {
    String actor =
        chance(45)
            ? ""
            : pick(
                world + "-global",
                world + "-global",
                world + "-local",
                world + "-local",
                world + "-guest",
                account());
    String resource =
        pick(
            "roles",
            "roles",
            "rolebindings",
            "rolebindings",
            "rolebindings",
            "clusterroles",
            "clusterrolebindings",
            "serviceaccounts");
    boolean clusterScoped = resource.startsWith("cluster");
    String collection =
        (resource.equals("serviceaccounts") ? "/api/v1" : Api.RBAC)
            + (clusterScoped ? "" : "/namespaces/" + namespace())
            + "/"
            + resource;
    String name = name();
    String path = collection + "/" + name;
    String dryRun = chance(10) ? "dryRun=All" : "";
    int roll = random.nextInt(100);
    if (roll < 24) {
      return new Operation(
          actor,
          "POST",
          collection,
          dryRun,
          JSON,
          object(resource, chance(3) ? pick("", "a/b", "UP" + world) : name));
    } else if (roll < 38) {
      return new Operation(
          actor,
          "PUT",
          path,
          dryRun,
          JSON,
          chance(15) ? Operation.AS_STORED : object(resource, chance(2) ? "other" : name));
    } else if (roll < 58) {
      String type = chance(85) ? Api.MERGE_PATCH : "application/strategic-merge-patch+json";
      return new Operation(actor, "PATCH", path, dryRun, type, patch(resource));
    } else if (roll < 70) {
      return new Operation(
          actor, "DELETE", path, dryRun, JSON, chance(40) ? null : deleteOptions());
    } else if (roll < 71 && !clusterScoped) {
      return new Operation(actor, "DELETE", collection, "labelSelector=colour=red", null, null);
    } else if (roll < 76) {
      return new Operation(actor, "GET", path, "", null, null);
    } else if (roll < 84) {
      String selector =
          clusterScoped
              ? "labelSelector=world=" + world + pick("", ",colour")
              : pick(
                  "",
                  "limit=1",
                  "limit=2",
                  "labelSelector=colour!=red",
                  "fieldSelector=metadata.name=" + name);
      return new Operation(actor, "GET", collection, selector, null, null);
    }
    return review(actor.isEmpty() ? account() : actor);
  }

  private Operation review(String actor) {
    String attributes =
        chance(10)
            ? "nonResourceAttributes: {verb: get, path: '%s'}".formatted(pick("/x", "/x/y", "/z"))
            : "resourceAttributes: {verb: %s, group: '%s', resource: %s, subresource: '%s', namespace: '%s', name: '%s'}"
                .formatted(
                    pick("get", "list", "bind"),
                    pick("", "", RBAC_GROUP),
                    pick("pods", "secrets", "roles"),
                    pick("", "", "log"),
                    pick("", namespace(), namespace()),
                    pick("", name()));
    return new Operation(
        actor,
        "POST",
        "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
        "",
        JSON,
        "{spec: {" + attributes + "}}");
  }

  private String object(String resource, String name) {
    return fields(
        "metadata: "
            + fields(
                "name: '" + name + "'",
                "labels: " + fields("world: " + world, maybe(50, colour())),
                maybe(15, finalizers()),
                maybe(6, version()),
                maybe(4, uid()),
                maybe(2, "namespace: elsewhere"),
                maybe(5, owners())),
        content(resource),
        resource.endsWith("bindings") ? roleRef(resource) : "",
        maybe(3, "unknown: 1"));
  }

  private String patch(String resource) {
    return fields(
        "metadata: "
            + fields(
                maybe(35, version()),
                maybe(6, uid()),
                maybe(25, "labels: " + fields(chance(25) ? "colour: null" : colour())),
                maybe(30, chance(60) ? "finalizers: null" : finalizers()),
                maybe(10, "annotations: {note: " + pick("a", "''", "null") + "}")),
        maybe(50, content(resource)),
        resource.endsWith("bindings") ? maybe(10, roleRef(resource)) : "");
  }

  private String content(String resource) {
    if (resource.endsWith("bindings")) {
      return "subjects: " + list(this::subject);
    } else if (resource.equals("serviceaccounts")) {
      return pick(
          "imagePullSecrets: [{name: s}]",
          "secrets: [{name: s, namespace: x}]",
          "automountServiceAccountToken: false",
          "imagePullSecrets: []");
    }
    // A selector that matches nothing, since a real controller would answer at a time of its own.
    String aggregation =
        ", aggregationRule: {clusterRoleSelectors: "
            + pick("[{matchLabels: {never: matched}}]", "[{matchLabels: {never: matched}}]", "[]")
            + "}";
    return "rules: "
        + list(() -> rule(resource))
        + (resource.equals("clusterroles") ? maybe(10, aggregation) : "");
  }

  private String rule(String resource) {
    if (chance(resource.equals("roles") ? 2 : 15)) {
      return fields(
          "verbs: [get]",
          "nonResourceURLs: ['" + pick("/x", "/x*", "/x/*", "*") + "']",
          maybe(8, "resources: [pods]"));
    }
    return fields(
        maybe(
            98,
            "verbs: "
                + pick(
                    "[get]",
                    "[get]",
                    "[get, list]",
                    "['*']",
                    "[bind]",
                    "[escalate]",
                    "[update, patch]")),
        maybe(98, "apiGroups: " + pick("['']", "['']", "['*']", "[" + RBAC_GROUP + "]")),
        "resources: "
            + pick(
                "[pods]",
                "[pods]",
                "[secrets]",
                "['pods/log']",
                "['*/log']",
                "['*']",
                "[roles, clusterroles]",
                "[rolebindings]"),
        maybe(20, "resourceNames: " + pick("[" + name() + "]", "['']", "[]")));
  }

  private String subject() {
    if (chance(4)) {
      return pick(
          "{kind: user, name: a}",
          "{kind: User}",
          "{kind: ServiceAccount, name: A, namespace: a}",
          "{kind: Group, name: a, apiGroup: x}");
    }
    return pick(
        "{kind: User, name: " + world + pick("-local", "-global", "-guest") + "}",
        "{kind: User, name: " + world + "-guest, namespace: x, apiGroup: ''}",
        "{kind: User, name: '" + account() + "'}",
        "{kind: Group, name: 'system:serviceaccounts:" + namespace() + "'}",
        fields("kind: ServiceAccount", "name: robot", maybe(75, "namespace: " + namespace())));
  }

  private String roleRef(String resource) {
    String kind =
        chance(2)
            ? "role"
            : chance(resource.startsWith("cluster") ? 4 : 55) ? "Role" : "ClusterRole";
    return "roleRef: "
        + fields(
            "kind: " + kind,
            "name: " + (chance(15) ? world + "-manage" : name()),
            maybe(30, "apiGroup: " + (chance(95) ? RBAC_GROUP : "x")));
  }

  private String deleteOptions() {
    return fields(
        "preconditions: " + fields(maybe(40, uid()), maybe(40, version())),
        maybe(10, "dryRun: [All]"),
        maybe(
            40,
            "propagationPolicy: "
                + pick("Background", "Background", "Background", "Foreground", "Orphan")));
  }

  private String version() {
    return "resourceVersion: '" + (chance(75) ? Operation.VERSION : "1") + "'";
  }

  private String uid() {
    return "uid: '" + (chance(70) ? Operation.UID : "other") + "'";
  }

  private String colour() {
    return "colour: " + (chance(4) ? "'not:valid'" : pick("red", "blue", "''"));
  }

  private String finalizers() {
    return "finalizers: "
        + (chance(8) ? "[unqualified]" : pick("['example.com/a']", "['example.com/b']", "[]"));
  }

  private String owners() {
    return "ownerReferences: "
        + list(
            () ->
                fields(
                    "apiVersion: v1, kind: Pod, name: p",
                    maybe(90, "uid: " + pick("x", "y")),
                    maybe(40, "controller: true")));
  }

  private String name() {
    return world + pick("-x", "-y", "-z");
  }

  private String namespace() {
    return world + (chance(2) ? "-missing" : pick("-a", "-a", "-b"));
  }

  private String account() {
    return "system:serviceaccount:" + world + "-a:robot";
  }

  private static Operation create(String collection, String body) {
    return new Operation("", "POST", collection, "", JSON, body);
  }

  private String list(Supplier<String> item) {
    return Stream.generate(item).limit(random.nextInt(4)).collect(joining(", ", "[", "]"));
  }

  private static String fields(String... fields) {
    return Stream.of(fields).filter(field -> !field.isEmpty()).collect(joining(", ", "{", "}"));
  }

  private String maybe(int percent, String text) {
    return chance(percent) ? text : "";
  }

  private boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  private String pick(String... options) {
    return options[random.nextInt(options.length)];
  }
}
