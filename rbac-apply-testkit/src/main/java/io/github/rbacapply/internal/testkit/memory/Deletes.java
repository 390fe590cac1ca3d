package io.github.rbacapply.internal.testkit.memory;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.internal.testkit.http.RequestInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Deletes, with their preconditions and finalizers. */
final class Deletes {
  static final String ORPHAN = "orphan";
  static final String FOREGROUND = "foregroundDeletion";

  private final Store store;

  Deletes(Store store) {
    this.store = store;
  }

  /** Returns a Status if an RBAC object is gone, and else the object. */
  JsonObject delete(ServedRequest served, ResourceType type) {
    String name = served.request().name();
    JsonObject options = options(served.request());
    if (type == ResourceType.NAMESPACE
        && Set.of("default", "kube-system", "kube-public").contains(name)) {
      throw ApiError.forbidden("", type.plural, name, "this namespace may not be deleted");
    }
    JsonObject object = store.get(type, served.namespaceOf(type), name);
    Optional<JsonObject> remaining = delete(type, object, options);
    if (remaining.isEmpty() && isDryRun(options) && !Meta.finalizers(object).isEmpty()) {
      // A quirk: the dry run of a delete that drops the collector's finalizer shows a blank object.
      return type.present(
          JsonTree.of(
              "metadata",
              JsonTree.of(),
              "rules",
              type.isRole() ? JsonNull.INSTANCE : null,
              "roleRef",
              type.isBinding() ? JsonTree.of("apiGroup", "", "kind", "", "name", "") : null));
    } else if (remaining.isPresent() || type == ResourceType.ACCOUNT) {
      return type.present(remaining.orElse(object));
    }
    JsonObject details = ApiError.details(type.group, type.plural, name);
    details.addProperty("uid", Meta.uid(object));
    return JsonTree.of(
        "kind",
        "Status",
        "apiVersion",
        "v1",
        "metadata",
        JsonTree.of(),
        "status",
        "Success",
        "details",
        details);
  }

  /** Deletes an object, and returns what is left of it if finalizers hold it. */
  Optional<JsonObject> delete(ResourceType type, JsonObject old, JsonObject options) {
    requireMatch(type, old, "UID", JsonTree.at(options, "preconditions", "uid"), Meta.uid(old));
    requireMatch(
        type,
        old,
        "ResourceVersion",
        JsonTree.at(options, "preconditions", "resourceVersion"),
        Meta.version(old));
    boolean dryRun = isDryRun(options);
    List<String> finalizers = finalizers(old, JsonTree.string(options, "propagationPolicy"));
    if (finalizers.isEmpty() && type != ResourceType.NAMESPACE) {
      if (!dryRun) {
        store.remove(type, old);
      }
      return Optional.empty();
    }
    JsonObject held = old.deepCopy();
    Meta.of(held).asMap().putIfAbsent("deletionTimestamp", new JsonPrimitive(Meta.now()));
    Meta.copy(
        "finalizers",
        JsonTree.of("finalizers", finalizers.isEmpty() ? null : finalizers),
        Meta.of(held));
    if (type == ResourceType.NAMESPACE) {
      held.add("status", JsonTree.of("phase", "Terminating"));
    } else {
      Meta.of(held).addProperty("deletionGracePeriodSeconds", 0);
    }
    return Optional.of(dryRun || held.equals(old) ? held : store.put(type, held));
  }

  JsonObject deleteCollection(ServedRequest served, ResourceType type) {
    for (String option : List.of("limit", "continue", "resourceVersion", "resourceVersionMatch")) {
      if (!Set.of("", "0").contains(served.request().query(option))) {
        throw ApiError.notModelled(option + " in the delete of a collection");
      }
    }
    JsonObject options = options(served.request());
    List<JsonObject> chosen =
        store.list(type, served.namespaceOf(type)).stream()
            .filter(Selectors.of(served.request()))
            .toList();
    JsonObject list =
        Reads.listOf(
            type, JsonTree.of("resourceVersion", Integer.toString(store.version())), chosen);
    chosen.forEach(object -> delete(type, object, options));
    return list;
  }

  /** A body replaces the query whole, so that a dry run asked for only in the query deletes. */
  private static JsonObject options(RequestInfo request) {
    JsonObject options =
        !request.body().isEmpty()
            ? JsonTree.object(Decoder.parse(request.body()))
            : JsonTree.of(
                "propagationPolicy",
                request.query("propagationPolicy"),
                "dryRun",
                request.http().url().queryParameterValues("dryRun"));
    if (!JsonTree.at(options, "orphanDependents").isJsonNull()
        || (request.body().isEmpty() && !request.query("orphanDependents").isEmpty())) {
      throw ApiError.notModelled("orphanDependents, which propagationPolicy replaces");
    }
    Options.requireOneOf(
        "DeleteOptions",
        "propagationPolicy",
        JsonTree.string(options, "propagationPolicy"),
        "Foreground",
        "Background",
        "Orphan");
    Options.requireKnownDryRun("DeleteOptions", JsonTree.strings(options, "dryRun"));
    return options;
  }

  private static boolean isDryRun(JsonObject options) {
    return !JsonTree.items(options, "dryRun").isEmpty();
  }

  private static List<String> finalizers(JsonObject object, String policy) {
    List<String> stored = Meta.finalizers(object);
    if (policy.isEmpty()) {
      return stored;
    }
    var wanted = new ArrayList<>(stored);
    wanted.removeAll(List.of(ORPHAN, FOREGROUND));
    if (!policy.equals("Background")) {
      wanted.add(policy.equals("Orphan") ? ORPHAN : FOREGROUND);
    }
    return Set.copyOf(wanted).equals(Set.copyOf(stored)) ? stored : wanted;
  }

  private static void requireMatch(
      ResourceType type, JsonObject object, String field, JsonElement expected, String actual) {
    if (!expected.isJsonNull() && !JsonTree.string(expected).equals(actual)) {
      throw ApiError.conflict(
          type.group,
          type.kind,
          Meta.name(object),
          "the "
              + field
              + " in the precondition ("
              + JsonTree.string(expected)
              + ") does not match the "
              + field
              + " in record ("
              + actual
              + "). The object might have been "
              + (field.equals("UID") ? "deleted and then recreated" : "modified"));
    }
  }
}
