package io.github.rbacapply.simulator;

import static java.util.stream.Collectors.joining;

import io.github.rbacapply.access.Authorizer;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What the cluster holds, immutably. Versions count the writes to each key, so that writes to
 * different keys lead to equal stores in either order.
 */
final class Store {
  static final Store EMPTY = new Store(new TreeMap<>(), Map.of());

  private final Map<ObjectKey, Stored> objects;
  private final Map<ObjectKey, Integer> versions;
  private final int hash;
  private Authorizer authorizer;
  private Set<Access.Permit> access;

  private Store(Map<ObjectKey, Stored> objects, Map<ObjectKey, Integer> versions) {
    this.objects = objects;
    this.versions = versions;
    int mixed = versions.hashCode();
    for (Stored stored : objects.values()) {
      mixed = mixed * 1_000_003 + stored.hashCode();
    }
    this.hash = mixed;
  }

  Stored get(ObjectKey key) {
    return objects.get(key);
  }

  /** Returns the content under {@code key}, built in or stored, or null. */
  RbacObject object(ObjectKey key) {
    return objects.containsKey(key) ? objects.get(key).object() : BuiltIns.OBJECTS.get(key);
  }

  Collection<Stored> all() {
    return objects.values();
  }

  List<RbacObject> objects() {
    return all().stream().map(Stored::object).toList();
  }

  /** Stores a new version, with a new UID if the key was free. */
  Store put(RbacObject object, List<String> finalizers, boolean terminating, String unmodelled) {
    ObjectKey key = object.key();
    var counted = new HashMap<>(versions);
    String version = String.valueOf(counted.merge(key, 1, Integer::sum));
    String uid = objects.containsKey(key) ? get(key).uid() : "uid" + version;
    var next = new TreeMap<>(objects);
    next.put(
        key,
        new Stored(
            object, uid, version, finalizers, terminating, 0, unmodelled, List.of(), List.of()));
    return new Store(next, counted);
  }

  Store without(Predicate<Stored> gone) {
    var next = new TreeMap<>(objects);
    next.values().removeIf(gone);
    return new Store(next, versions);
  }

  /** Returns the same content with no history, which is all that a new process can see. */
  Store renumbered() {
    var next = new TreeMap<>(objects);
    next.replaceAll(
        (key, old) ->
            new Stored(
                old.object(),
                "uid0",
                "0",
                old.finalizers(),
                old.isTerminating(),
                0,
                old.unmodelled(),
                List.of(),
                List.of()));
    return new Store(next, Map.of());
  }

  Authorizer authorizer() {
    if (authorizer == null) {
      authorizer =
          Authorizer.of(
              Stream.concat(BuiltIns.OBJECTS.values().stream(), objects().stream()).toList());
    }
    return authorizer;
  }

  Set<Access.Permit> access() {
    if (access == null) {
      access = Access.of(objects());
    }
    return access;
  }

  @Override
  public boolean equals(Object other) {
    return other == this
        || (other instanceof Store that
            && hash == that.hash
            && versions.equals(that.versions)
            && objects.equals(that.objects));
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return objects().stream().map(Notation::describe).collect(joining(" "));
  }
}
