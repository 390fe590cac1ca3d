package io.github.rbacapply.internal.testkit.memory;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** The controllers, which here finish their work before the write that caused it returns. */
final class ControlLoops {
  private static final String NAMESPACES = "namespace";
  private static final String ACCOUNTS = "serviceaccount";
  private static final String AGGREGATION = "clusterrole-aggregation";

  /** Roles that select each other could reorder their rules for ever. */
  private static final int AGGREGATION_PASSES = 20;

  private final Store store;
  private final Deletes deletes;
  private final Set<String> running = new HashSet<>();
  private final Map<String, JsonElement> aggregatedByUid = new HashMap<>();

  ControlLoops(Store store, Deletes deletes) {
    this.store = store;
    this.deletes = deletes;
  }

  void start(List<String> names) {
    for (String name : names) {
      if (!Set.of(NAMESPACES, ACCOUNTS, AGGREGATION).contains(name)) {
        throw new UnsupportedOperationException(
            "The in-memory cluster does not model the "
                + name
                + " controller. Use @RealCluster for this test.");
      }
    }
    running.addAll(names);
    afterWrite(ResourceType.NAMESPACE);
  }

  void afterWrite(ResourceType type) {
    int passes = type == ResourceType.CLUSTER_ROLE ? AGGREGATION_PASSES : 0;
    while (passes > 0 && aggregateOnce()) {
      passes--;
    }
    for (JsonObject namespace :
        running.isEmpty() ? List.<JsonObject>of() : store.list(ResourceType.NAMESPACE, "")) {
      String name = Meta.name(namespace);
      if (Meta.isTerminating(namespace)) {
        if (running.contains(NAMESPACES)) {
          empty(namespace);
        }
      } else if (running.contains(ACCOUNTS)
          && store.find(ResourceType.ACCOUNT, name, "default") == null) {
        JsonObject account =
            JsonTree.of("metadata", JsonTree.of("name", "default", "namespace", name));
        store.put(ResourceType.ACCOUNT, Writes.initialize(ResourceType.ACCOUNT, account));
      }
    }
  }

  private void empty(JsonObject namespace) {
    boolean held = !Meta.finalizers(namespace).isEmpty();
    for (ResourceType type :
        List.of(ResourceType.ACCOUNT, ResourceType.ROLE, ResourceType.ROLE_BINDING)) {
      for (JsonObject object : store.list(type, Meta.name(namespace))) {
        held |=
            deletes
                .delete(type, object, JsonTree.of("propagationPolicy", "Background"))
                .isPresent();
      }
    }
    if (!held) {
      store.remove(ResourceType.NAMESPACE, namespace);
    }
  }

  private boolean aggregateOnce() {
    int before = store.version();
    List<JsonObject> roles = store.list(ResourceType.CLUSTER_ROLE, "");
    for (JsonObject role : roles) {
      if (role.has("aggregationRule")) {
        JsonElement rules = gather(role, roles);
        JsonElement stored = JsonTree.at(role, "rules");
        // The controller applies its list, so an empty one removes only rules that it wrote itself.
        boolean handWritten =
            rules.isJsonNull() && !stored.equals(aggregatedByUid.get(Meta.uid(role)));
        if (!rules.equals(stored) && !handWritten) {
          JsonObject filled = role.deepCopy();
          filled.add("rules", rules);
          aggregatedByUid.put(Meta.uid(role), rules);
          store.put(ResourceType.CLUSTER_ROLE, filled);
        }
      }
    }
    return store.version() > before;
  }

  private static JsonElement gather(JsonObject role, List<JsonObject> roles) {
    Set<JsonElement> rules = new LinkedHashSet<>();
    for (JsonElement selector : JsonTree.items(role, "aggregationRule", "clusterRoleSelectors")) {
      Predicate<JsonObject> selected = Selectors.of(selector);
      for (JsonObject source : roles) {
        if (!Meta.name(source).equals(Meta.name(role)) && selected.test(source)) {
          rules.addAll(JsonTree.items(source, "rules"));
        }
      }
    }
    return rules.isEmpty() ? JsonNull.INSTANCE : JsonTree.element(rules);
  }
}
