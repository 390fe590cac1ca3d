package io.github.rbacapply.internal.testkit.memory;

import com.google.gson.JsonObject;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import java.time.Instant;
import java.util.List;

/** Reads the metadata of an object. */
final class Meta {
  private Meta() {}

  /** Returns the metadata itself, so that changes to it change the object. */
  static JsonObject of(JsonObject object) {
    return JsonTree.object(object, "metadata");
  }

  static String name(JsonObject object) {
    return JsonTree.string(object, "metadata", "name");
  }

  static String namespace(JsonObject object) {
    return JsonTree.string(object, "metadata", "namespace");
  }

  static String uid(JsonObject object) {
    return JsonTree.string(object, "metadata", "uid");
  }

  static String version(JsonObject object) {
    return JsonTree.string(object, "metadata", "resourceVersion");
  }

  static List<String> finalizers(JsonObject object) {
    return JsonTree.strings(object, "metadata", "finalizers");
  }

  static boolean isTerminating(JsonObject object) {
    return of(object).has("deletionTimestamp");
  }

  /** Gives {@code to} the value that {@code from} has for a field, or none if that has none. */
  static void copy(String field, JsonObject from, JsonObject to) {
    if (from.has(field)) {
      to.add(field, from.get(field));
    } else {
      to.remove(field);
    }
  }

  static String now() {
    return Instant.ofEpochSecond(Instant.now().getEpochSecond()).toString();
  }
}
