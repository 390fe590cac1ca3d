package io.github.rbacapply.testkit.check;

import com.google.common.collect.Maps;
import com.google.gson.JsonObject;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.internal.testkit.state.ClusterRbac;
import io.github.rbacapply.json.ObjectWriter;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import io.kubernetes.client.openapi.ApiClient;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Keeps account of what an operator has written, so that it can be judged and undone. A {@link
 * Gate} holds its lock through each write, so that no moment is missed.
 */
final class Ledger {
  /** The state after a change, and what made it. */
  record Moment(String cause, State state) {}

  private final ApiClient admin;
  private final Set<ObjectKey> keys = new HashSet<>();
  private final Set<String> created = new HashSet<>();
  private final List<Moment> moments = new ArrayList<>();
  private Map<ObjectKey, RbacObject> base = Map.of();
  private State last = new State(Map.of(), Set.of());

  Ledger(ApiClient admin) {
    this.admin = admin;
  }

  /**
   * Takes all that the operator has not written as given. Call it after manifests are installed.
   */
  synchronized void readBase() {
    var given = new HashMap<>(Maps.filterKeys(base, keys::contains));
    ClusterRbac.readWithAccounts(admin).stream()
        .filter(stored -> !keys.contains(stored.key()))
        .forEach(stored -> given.put(stored.key(), stored.object()));
    base = given;
  }

  synchronized Map<ObjectKey, RbacObject> base() {
    return base;
  }

  synchronized void noteWritten(ObjectKey key) {
    keys.add(key);
  }

  /** Notes the path of an object of any kind, which a later install must not find. */
  synchronized void noteCreated(String path) {
    created.add(path);
  }

  /** Reads the state. If it has changed, that is a moment with this cause. */
  synchronized boolean look(String cause) {
    var written = new TreeMap<ObjectKey, Stored>();
    var removed = new TreeSet<ObjectKey>();
    for (ObjectKey key : List.copyOf(keys)) {
      Optional<Stored> stored = ClusterRbac.findStored(admin, key);
      if (stored.isPresent()) {
        written.put(key, stored.get());
      } else if (base.containsKey(key)) {
        removed.add(key);
      } else {
        keys.remove(key);
      }
    }
    State before = last;
    last = new State(written, removed);
    return !last.equals(before) && moments.add(new Moment(cause, last));
  }

  synchronized State last() {
    return last;
  }

  /** Returns the moments since the last call. */
  synchronized List<Moment> takeMoments() {
    List<Moment> taken = List.copyOf(moments);
    moments.clear();
    return taken;
  }

  /** Puts an object back as it was. */
  synchronized void restore(RbacObject object) {
    String path = ClusterRbac.path(object.key());
    JsonObject json = ObjectWriter.write(object, "");
    if (Clients.send(admin, "PUT", path, json).code() / 100 != 2) {
      // A PUT neither creates an account nor changes a roleRef.
      remove(path);
      Clients.send(admin, "POST", path.substring(0, path.lastIndexOf('/')), json)
          .orThrow("restore " + object.key());
    }
    keys.add(object.key());
  }

  /** Undoes all that the operator has written. */
  synchronized void wipe() {
    created.forEach(this::remove);
    created.clear();
    Maps.filterKeys(base, keys::contains).values().forEach(this::restore);
    keys.clear();
    moments.clear();
    last = new State(Map.of(), Set.of());
  }

  /** Deletes an object of any kind, despite its finalizers. */
  void remove(String path) {
    if (Clients.send(admin, "DELETE", path, null).code() != 404) {
      Clients.Reply reply =
          Clients.send(
              admin, "PATCH", path, JsonTree.of("metadata", JsonTree.of("finalizers", List.of())));
      if (reply.code() != 404) {
        reply.orThrow("remove " + path);
      }
    }
  }
}
