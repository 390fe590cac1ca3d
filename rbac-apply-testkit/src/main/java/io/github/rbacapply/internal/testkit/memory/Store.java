package io.github.rbacapply.internal.testkit.memory;

import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The objects and every change to them, as etcd keeps them. Callers synchronize on the store. */
final class Store {
  /** One write. Either side is absent for a create or a delete. */
  record Change(
      ResourceType type, String key, @Nullable JsonObject before, @Nullable JsonObject after) {}

  private final Map<ResourceType, NavigableMap<String, JsonObject>> objects =
      new EnumMap<>(ResourceType.class);
  private final List<Change> history = new ArrayList<>();

  static String key(String namespace, String name) {
    return namespace + "/" + name;
  }

  /** Returns the version of the latest change. Versions count changes, from 1. */
  int version() {
    return history.size();
  }

  Change change(int version) {
    return history.get(version - 1);
  }

  @Nullable JsonObject find(ResourceType type, String namespace, String name) {
    return table(type).get(key(namespace, name));
  }

  JsonObject get(ResourceType type, String namespace, String name) {
    JsonObject found = find(type, namespace, name);
    if (found == null) {
      throw ApiError.notFound(type, name);
    }
    return found;
  }

  /** Returns the objects of one namespace, or of all if it is empty, in the order of their keys. */
  List<JsonObject> list(ResourceType type, String namespace) {
    return new ArrayList<>(within(table(type), namespace).values());
  }

  /** Returns the objects by key as they were at an earlier version. */
  NavigableMap<String, JsonObject> snapshot(ResourceType type, String namespace, int version) {
    var snapshot = new TreeMap<>(within(table(type), namespace));
    for (int undone = version(); undone > version; undone--) {
      Change change = change(undone);
      if (change.type() == type) {
        snapshot.compute(change.key(), (key, later) -> change.before());
      }
    }
    return within(snapshot, namespace);
  }

  /** Stamps the object with a new version and stores it. The caller must not change it after. */
  JsonObject put(ResourceType type, JsonObject object) {
    Meta.of(object).addProperty("resourceVersion", Integer.toString(version() + 1));
    String key = key(Meta.namespace(object), Meta.name(object));
    history.add(new Change(type, key, table(type).put(key, object), object));
    return object;
  }

  void remove(ResourceType type, JsonObject object) {
    String key = key(Meta.namespace(object), Meta.name(object));
    history.add(new Change(type, key, table(type).remove(key), null));
  }

  private NavigableMap<String, JsonObject> table(ResourceType type) {
    return objects.computeIfAbsent(type, unused -> new TreeMap<>());
  }

  private static NavigableMap<String, JsonObject> within(
      NavigableMap<String, JsonObject> table, String namespace) {
    // '0' is the character after '/'.
    return namespace.isEmpty()
        ? table
        : table.subMap(namespace + "/", true, namespace + "0", false);
  }
}
