package io.github.rbacapply.testkit.agreement;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.testkit.Api;
import io.github.rbacapply.testkit.Eventually;
import io.github.rbacapply.testkit.TestCluster;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Sends operations to one cluster, and reduces each answer to what two clusters can share. */
final class Side {
  private static final Set<String> OWN_METADATA =
      Set.of("uid", "resourceVersion", "creationTimestamp", "deletionTimestamp", "continue");

  private final TestCluster cluster;
  private final Api admin;
  private final Map<String, Api> actors = new HashMap<>();

  /** Whether a kind has been written since the authorizer was last known to be up to date. */
  private final Set<String> unsettled = new HashSet<>();

  private int marks;
  private int roleMark;
  private int bindingMark;
  private int clusterRoleMark;
  private int clusterBindingMark;

  Side(TestCluster cluster) {
    this.cluster = cluster;
    this.admin = Api.admin(cluster);
    unsettled.addAll(List.of("roles", "rolebindings", "clusterroles", "clusterrolebindings"));
  }

  JsonObject send(Operation operation) {
    Api actor = admin;
    if (!operation.actor().isEmpty()) {
      settle();
      actor = actors.computeIfAbsent(operation.actor(), this::clientOf);
    }
    boolean edit = Set.of("PUT", "PATCH", "DELETE").contains(operation.method());
    Api.Answer before = edit ? admin.get(operation.path()) : null;
    Api.Answer answer =
        actor.send(
            operation.method(),
            operation.path() + "?" + operation.query(),
            operation.type(),
            bodyFor(operation, before));
    JsonObject outcome =
        JsonTree.of(
            "code",
            answer.code(),
            "warned",
            !answer.headers().values("Warning").isEmpty(),
            "body",
            comparable(answer.body()));
    if (answer.code() / 100 == 2 && !operation.method().equals("GET")) {
      unsettled.addAll(Splitter.on('/').splitToList(operation.path()));
      if (edit && before.at("items").isJsonNull()) {
        Api.Answer after = admin.get(operation.path());
        outcome.add("stored", comparable(after.body()));
        outcome.addProperty("newVersion", !after.version().equals(before.version()));
      }
    }
    return outcome;
  }

  private static String bodyFor(Operation operation, Api.Answer before) {
    boolean found = before != null && before.code() == 200;
    if (operation.body() == null) {
      return null;
    } else if (operation.body().equals(Operation.AS_STORED)) {
      return found ? before.body().toString() : "{}";
    }
    return operation
        .body()
        .replace(Operation.VERSION, found ? before.version() : "1")
        .replace(Operation.UID, found ? before.text("metadata.uid") : "other");
  }

  private Api clientOf(String user) {
    List<String> parts = Splitter.on(':').splitToList(user);
    return new Api(
        cluster,
        parts.size() == 4 ? cluster.asAccount(parts.get(2), parts.get(3)) : cluster.asUser(user));
  }

  private static JsonObject comparable(JsonObject body) {
    if (JsonTree.string(body, "kind").equals("Status")) {
      return comparableStatus(body);
    } else if (JsonTree.string(body, "kind").endsWith("Review")) {
      return JsonTree.of("allowed", JsonTree.at(body, "status", "allowed"));
    }
    JsonObject copy = body.deepCopy();
    JsonObject metadata = JsonTree.object(copy, "metadata");
    metadata.remove("managedFields");
    OWN_METADATA.forEach(
        field ->
            metadata.asMap().computeIfPresent(field, (name, value) -> new JsonPrimitive("set")));
    if (metadata.has("finalizers")) {
      // A delete that changes them writes them in the order of a Go map.
      metadata.add(
          "finalizers", JsonTree.element(new TreeSet<>(JsonTree.strings(metadata, "finalizers"))));
    }
    if (copy.has("items")) {
      copy.add(
          "items",
          JsonTree.element(
              JsonTree.items(copy, "items").stream()
                  .map(item -> comparable(JsonTree.object(item)))
                  .toList()));
    }
    return copy;
  }

  private static JsonObject comparableStatus(JsonObject status) {
    Set<String> causes = new TreeSet<>();
    JsonTree.items(status, "details", "causes")
        .forEach(
            cause ->
                causes.add(
                    JsonTree.string(cause, "field") + " " + JsonTree.string(cause, "reason")));
    String kind = JsonTree.string(status, "details", "kind");
    String message = JsonTree.string(status, "message");
    String code = JsonTree.string(status, "code");
    if (code.equals("404")) {
      // For a missing role, 1.29 names the role's resource and 1.34 the binding's.
      kind = kind.contains("role") ? "RBAC" : kind;
      message = "";
    } else if (code.equals("422")) {
      message = "";
    }
    // Left out: values in parentheses, etcd's keys, and the hints about bindings to missing roles.
    message =
        message
            .replaceAll("(?s)(; resolution errors|: RBAC: |RBAC: |StorageError).*", "")
            .replaceAll("\\([^)]*\\)", "()");
    return JsonTree.of(
        "reason",
        JsonTree.string(status, "reason"),
        "kind",
        kind,
        "name",
        JsonTree.string(status, "details", "name"),
        "causes",
        causes,
        "message",
        message);
  }

  /** Waits until the authorizer, which follows each kind in order, honours a newer marker. */
  private void settle() {
    String inNamespace = Api.RBAC + "/namespaces/NS";
    int mark = ++marks;
    roleMark = markRole("roles", inNamespace, "pods", mark, roleMark);
    bindingMark = markBinding("rolebindings", inNamespace, "Role", mark, bindingMark);
    clusterRoleMark = markRole("clusterroles", Api.RBAC, "secrets", mark, clusterRoleMark);
    clusterBindingMark =
        markBinding("clusterrolebindings", Api.RBAC, "ClusterRole", mark, clusterBindingMark);
    if (roleMark == mark || bindingMark == mark) {
      await("pods", roleMark, bindingMark);
    }
    if (clusterRoleMark == mark || clusterBindingMark == mark) {
      await("secrets", clusterRoleMark, clusterBindingMark);
    }
  }

  private int markRole(String kind, String parent, String resource, int mark, int previous) {
    return mark(
            kind,
            parent,
            "rules: [{verbs: [get], apiGroups: [''], resources: [%s], resourceNames: [n%d]}]"
                .formatted(resource, mark))
        ? mark
        : previous;
  }

  private int markBinding(String kind, String parent, String roleKind, int mark, int previous) {
    return mark(
            kind,
            parent,
            "roleRef: {kind: %s, name: NS}, subjects: [{kind: User, name: NS-%d}]"
                .formatted(roleKind, mark))
        ? mark
        : previous;
  }

  private boolean mark(String kind, String parent, String fields) {
    if (!unsettled.remove(kind)) {
      return false;
    }
    assertThat(
            admin.put(parent + "/" + kind + "/NS", "{metadata: {name: NS}, " + fields + "}").code())
        .isIn(200, 201);
    return true;
  }

  private void await(String resource, int role, int binding) {
    Identity marker = Identity.ofUser(cluster.namespace() + "-" + binding);
    try {
      Eventually.eventually(
          () ->
              assertThat(
                      cluster.allows(
                          marker,
                          AccessRequest.to("get")
                              .onResource("", resource)
                              .in(cluster.namespace())
                              .named("n" + role)))
                  .isTrue());
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
