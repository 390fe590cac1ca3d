package io.github.rbacapply.testkit.check;

import static java.util.stream.Collectors.toSet;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.FormatMethod;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.testkit.Api;
import io.kubernetes.client.openapi.ApiClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * A small operator that does not use the library, with room for one flaw. It polls. A Widget gets
 * an account, a Role by its level with a binding, and a ClusterRoleBinding that is named after it
 * alone.
 */
final class WidgetOperator implements AutoCloseable {
  enum Flaw {
    NONE,
    COMPUTES_FOR_LONG,
    FILLS_IN_ONLY_ON_CREATE,
    APPENDS_A_SUBJECT_AT_START,
    CLEANS_EVERY_NAMESPACE,
    NAMES_ITS_USUAL_NAMESPACE,
    RECREATES_ITS_ROLE,
    LENDS_ANOTHER_VERB,
    SKIPS_WHAT_IT_FINDS_AT_START,
    OVERWRITES_METADATA,
    KEEPS_STRAY_SUBJECTS,
    TRUSTS_THAT_THE_ACCOUNT_CAME_LAST,
    FORGETS_THE_CLUSTER_BINDING,
    KEEPS_ITS_FINALIZER,
    KEEPS_THE_EARLIER_BINDING,
    EMPTIES_A_BINDING_AT_START,
    BINDS_IN_A_MISSING_NAMESPACE,
    WRITES_ONLY_ITS_FINALIZER,
    DOES_NOTHING
  }

  private static final String FINALIZER = "check.example.com/cleanup";

  private final Launch launch;
  private final ApiClient client;
  private final Supplier<Flaw> flaw;
  private final boolean earlier;
  private final Map<String, String> foundAtStart = new HashMap<>();
  private final Thread thread = new Thread(this::poll);
  private volatile boolean closed;
  private boolean atStart = true;

  /** The earlier release has a second binding, for its support staff. */
  WidgetOperator(Launch launch, Supplier<Flaw> flaw, boolean earlier) {
    this.launch = launch;
    this.client = launch.client();
    this.flaw = flaw;
    this.earlier = earlier;
    thread.start();
  }

  @Override
  public void close() {
    closed = true;
    Uninterruptibles.joinUninterruptibly(thread);
  }

  private void poll() {
    send("GET", "/apis/storage.k8s.io/v1/storageclasses", null);
    while (!closed) {
      List<String> scopes =
          launch.watchedNamespaces().isEmpty()
              ? List.of("")
              : launch.watchedNamespaces().stream().map(each -> "/namespaces/" + each).toList();
      List<JsonElement> widgets =
          scopes.stream()
              .map(scope -> send("GET", "/apis/check.example.com/v1" + scope + "/widgets", null))
              .flatMap(list -> JsonTree.items(list, "items").stream())
              .toList();
      widgets.forEach(
          widget -> reconcile(widget, widgets.stream().allMatch(WidgetOperator::isDeleted)));
      atStart = false;
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(60));
    }
  }

  private void reconcile(JsonElement widget, boolean noneStays) {
    String namespace = JsonTree.string(widget, "metadata", "namespace");
    String name = JsonTree.string(widget, "metadata", "name");
    String level = JsonTree.string(widget, "spec", "level");
    String self = "/apis/check.example.com/v1/namespaces/" + namespace + "/widgets/" + name;
    String rbac = Api.RBAC + "/namespaces/" + namespace;
    String accounts = "/api/v1/namespaces/" + namespace + "/serviceaccounts";
    // A hash, so that the name does not show where it comes from.
    String wide = "widget-" + Integer.toHexString(name.hashCode());
    if (atStart) {
      foundAtStart.put(self, level);
    }
    if (has(Flaw.DOES_NOTHING)
        || (has(Flaw.SKIPS_WHAT_IT_FINDS_AT_START) && level.equals(foundAtStart.get(self)))) {
      return;
    }
    if (isDeleted(widget)) {
      if (has(Flaw.CLEANS_EVERY_NAMESPACE)
          && !send("GET", Api.RBAC + "/rolebindings", null).has("items")) {
        return;
      }
      if (noneStays && !has(Flaw.FORGETS_THE_CLUSTER_BINDING)) {
        send("DELETE", Api.CLUSTER_BINDINGS + "/" + wide, null);
      }
      if (!has(Flaw.KEEPS_ITS_FINALIZER)) {
        send("PATCH", self, json("{metadata: {finalizers: []}}"));
      }
      return;
    }
    if (JsonTree.items(widget, "metadata", "finalizers").isEmpty()) {
      long end = System.nanoTime() + Duration.ofMillis(1200).toNanos();
      while (has(Flaw.COMPUTES_FOR_LONG) && System.nanoTime() - end < 0) {
        Thread.onSpinWait();
      }
      send("PATCH", self, json("{metadata: {finalizers: ['%s']}}", FINALIZER));
    }
    if (has(Flaw.WRITES_ONLY_ITS_FINALIZER)) {
      return;
    } else if (has(Flaw.BINDS_IN_A_MISSING_NAMESPACE)) {
      send(
          "POST",
          Api.RBAC + "/namespaces/absent/rolebindings",
          json("{metadata: {name: x}, roleRef: {kind: ClusterRole, name: widget-nodes}}"));
    } else if (has(Flaw.EMPTIES_A_BINDING_AT_START) && atStart) {
      send("PATCH", rbac + "/rolebindings/" + name, json("{subjects: []}"));
    }
    send("GET", "/api/v1/namespaces/" + namespace + "/configmaps/widget-defaults", null);
    send(
        "GET",
        "/api/v1/namespaces/" + namespace + "/secrets/" + JsonTree.string(widget, "spec", "secret"),
        null);
    if (has(Flaw.TRUSTS_THAT_THE_ACCOUNT_CAME_LAST)
        && atStart
        && send("GET", accounts + "/" + name, null).has("metadata")) {
      foundAtStart.put(self + "/done", level);
    }
    if (level.equals(foundAtStart.get(self + "/done"))) {
      return;
    }
    String owned =
        "metadata: {name: '%%s', ownerReferences: [{apiVersion: 'check.example.com/v1', kind: Widget, name: '%s', uid: '%s'}]}"
            .formatted(name, JsonTree.string(widget, "metadata", "uid"));
    String own = owned.replace("%s", name);
    String agent = "{kind: ServiceAccount, name: '%s', namespace: '%s'}".formatted(name, namespace);
    String operator =
        "{kind: ServiceAccount, name: operator, namespace: '%s'}"
            .formatted(has(Flaw.NAMES_ITS_USUAL_NAMESPACE) ? "widget-system" : launch.namespace());
    String resources = level.equals("logs") ? "pods, 'pods/log'" : "pods";
    String role = "roleRef: {kind: Role, name: '%s'}".formatted(name);
    ensure(accounts, json("{%s}", own), "");
    ensure(
        rbac + "/roles",
        json("{%s, rules: [{verbs: [get], apiGroups: [''], resources: [%s]}]}", own, resources),
        "rules");
    ensure(
        rbac + "/rolebindings",
        json("{%s, %s, subjects: [%s, %s]}", own, role, agent, operator),
        "subjects");
    ensure(
        Api.CLUSTER_BINDINGS,
        json(
            "{metadata: {name: '%s'}, roleRef: {kind: ClusterRole, name: widget-nodes}, subjects: [%s, %s]}",
            wide, agent, user("monitor")),
        "subjects");
    String support = rbac + "/rolebindings/support";
    if (earlier) {
      ensure(
          rbac + "/rolebindings",
          json("{%s, %s, subjects: [%s]}", owned.replace("%s", "support"), role, user("support")),
          "subjects");
    } else if (atStart && !has(Flaw.KEEPS_THE_EARLIER_BINDING)) {
      send("DELETE", support, null);
    }
  }

  private void ensure(String collection, JsonObject desired, String field) {
    String path = collection + "/" + JsonTree.string(desired, "metadata", "name");
    JsonObject actual = send("GET", path, null);
    if (!actual.has("metadata")) {
      send("POST", collection, desired);
      return;
    }
    var wanted = new ArrayList<>(JsonTree.items(desired, field));
    List<JsonElement> found = JsonTree.items(actual, field);
    boolean clusterWide = collection.equals(Api.CLUSTER_BINDINGS);
    if (has(Flaw.APPENDS_A_SUBJECT_AT_START) && clusterWide && atStart) {
      // The server has filled in apiGroup, so no stored subject equals this one.
      wanted.add(json("{kind: User, name: monitor, namespace: '%s'}", launch.namespace()));
    } else if (names(found).equals(names(wanted))
        || (has(Flaw.FILLS_IN_ONLY_ON_CREATE) && clusterWide)
        || (has(Flaw.KEEPS_STRAY_SUBJECTS)
            && field.equals("subjects")
            && found.containsAll(wanted))) {
      return;
    }
    if (has(Flaw.RECREATES_ITS_ROLE) && field.equals("rules")) {
      send("DELETE", path, null);
      send("POST", collection, desired);
      return;
    }
    if (has(Flaw.LENDS_ANOTHER_VERB) && field.equals("rules")) {
      send(
          "PATCH",
          path,
          json("{rules: [{verbs: [get, delete], apiGroups: [''], resources: [pods]}]}"));
    }
    JsonObject patch = JsonTree.of(field, wanted);
    if (has(Flaw.OVERWRITES_METADATA)) {
      patch.add("metadata", json("{labels: null}"));
    }
    send("PATCH", path, patch);
  }

  private static Set<String> names(List<JsonElement> items) {
    return items.stream()
        .map(
            item ->
                JsonTree.string(item, "kind").equals("User")
                    ? JsonTree.string(item, "name")
                    : item.toString())
        .collect(toSet());
  }

  private static String user(String name) {
    return "{kind: User, apiGroup: 'rbac.authorization.k8s.io', name: " + name + "}";
  }

  private static boolean isDeleted(JsonElement widget) {
    return JsonTree.object(widget, "metadata").has("deletionTimestamp");
  }

  private boolean has(Flaw which) {
    return flaw.get() == which;
  }

  @FormatMethod
  private static JsonObject json(String format, Object... values) {
    return JsonParser.parseString(format.formatted(values)).getAsJsonObject();
  }

  /** Returns the reply, or an empty object for a failure. The next poll tries again. */
  @CanIgnoreReturnValue
  private JsonObject send(String method, String path, JsonObject body) {
    Clients.Reply reply = Clients.send(client, method, path, body);
    return reply.code() / 100 == 2 ? JsonTree.parseOrEmpty(reply.text()) : new JsonObject();
  }
}
