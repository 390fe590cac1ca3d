package io.github.rbacapply.cluster;

import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.plan.LiveObject;
import io.github.rbacapply.plan.Snapshot;
import io.github.rbacapply.record.TemporaryBinding;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the readers of one call have found so far. They add to it from several threads. */
final class SnapshotBuilder {
  final Map<ObjectKey, LiveObject> objects = new ConcurrentHashMap<>();
  final Map<ObjectKey, Failure> unread = new ConcurrentHashMap<>();
  private final Map<ObjectKey, Failure> unsearched = new ConcurrentHashMap<>();
  final Queue<String> notes = new ConcurrentLinkedQueue<>();

  /** The temporary bindings that any search has come across. */
  final Map<ObjectKey, Stored> temporaries = new ConcurrentHashMap<>();

  void failedToSearch(ListScope where, Failure why) {
    unsearched.putIfAbsent(new ObjectKey(where.kind(), where.namespace(), ""), why);
  }

  void add(ObjectKey key, @Nullable Stored stored) {
    objects.put(key, LiveObject.of(key, stored));
  }

  /** Takes an object that may be the owner's. */
  void addCandidate(Stored stored) {
    if (!TemporaryBinding.isReservedName(stored.key())) {
      add(stored.key(), stored);
    } else {
      temporaries.put(stored.key(), stored);
    }
  }

  /** Takes what {@code read} returns for {@code key}, or else why it failed. */
  void read(ObjectKey key, Supplier<LiveObject> read) {
    try {
      objects.put(key, read.get());
    } catch (RequestFailed failed) {
      objects.remove(key);
      unread.put(key, failed.failure());
    }
  }

  boolean has(ObjectKey key) {
    return objects.containsKey(key) || unread.containsKey(key);
  }

  Snapshot build() {
    return new Snapshot(objects, unread, Map.copyOf(unsearched), List.of(), List.copyOf(notes));
  }
}
