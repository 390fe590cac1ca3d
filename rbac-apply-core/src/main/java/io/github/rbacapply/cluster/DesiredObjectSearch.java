package io.github.rbacapply.cluster;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.github.rbacapply.json.ListPage;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.plan.LiveObject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** Finds the desired objects: by name if they are few, and in lists if they are many. */
record DesiredObjectSearch(
    Scope scope, Pager pager, WholeListCache wholeLists, SnapshotBuilder found) {
  /** Up to this many objects of a kind are read by name, which needs no right to list. */
  static final int FEW_OF_A_KIND = 16;

  private static final int FEW_IN_A_NAMESPACE = 2;
  private static final int FEW_NAMESPACES = 3;

  /** How many objects may be downloaded to save one GET. */
  private static final int ITEMS_PER_GET = 10;

  /** The first page may show that the rest is not worth reading. */
  private static final int TRIAL_PAGE_SIZE = 500;

  /** Finds those of {@code desired} that have not been found yet, the cheapest way first. */
  void run(Collection<ObjectKey> desired, Parallel parallel) {
    var sought = new ArrayList<>(desired);
    for (ObjectKey key : sought) {
      if (!scope.contains(key)) {
        found.unread.put(key, ApiServer.outOfScope(key, scope));
      }
    }

    for (List<ObjectKey> keys : stillSought(sought, ListScope::of)) {
      wholeLists
          .objects(ListScope.of(keys.get(0)))
          .ifPresent(all -> keys.forEach(key -> found.add(key, all.get(key))));
    }

    parallel.forEach(
        stillSought(sought, ObjectKey::kind).stream().filter(this::areWidelySpread).toList(),
        keys -> scan(ListScope.of(keys.get(0)).everywhere(), keys));

    parallel.forEach(
        stillSought(sought, ObjectKey::kind).stream()
            .filter(keys -> keys.size() > FEW_OF_A_KIND)
            .flatMap(List::stream)
            .collect(groupingBy(ListScope::of))
            .values()
            .stream()
            .filter(keys -> keys.size() > FEW_IN_A_NAMESPACE)
            .toList(),
        keys -> scan(ListScope.of(keys.get(0)), keys));

    sought.removeIf(found::has);
    parallel.forEach(sought, key -> found.read(key, () -> LiveObject.of(key, pager.get(key))));
  }

  private boolean areWidelySpread(List<ObjectKey> keys) {
    return scope.namespaces().isEmpty()
        && keys.size() > FEW_OF_A_KIND
        && keys.stream().map(ObjectKey::namespace).distinct().count() > FEW_NAMESPACES;
  }

  private Collection<List<ObjectKey>> stillSought(
      List<ObjectKey> sought, Function<ObjectKey, ?> group) {
    sought.removeIf(found::has);
    return sought.stream().collect(groupingBy(group, LinkedHashMap::new, toList())).values();
  }

  /** Looks for {@code keys} in a list. If that is forbidden or too dear, they are still sought. */
  private void scan(ListScope where, List<ObjectKey> keys) {
    var missing = new HashSet<>(keys);
    Predicate<ListPage> whileWorthIt =
        page -> {
          for (Stored stored : page.items()) {
            if (missing.remove(stored.key())) {
              found.add(stored.key(), stored);
            }
          }
          return !missing.isEmpty() && page.remaining() <= (long) missing.size() * ITEMS_PER_GET;
        };
    try {
      int firstLimit = Math.min(TRIAL_PAGE_SIZE, keys.size() * ITEMS_PER_GET);
      if (pager.read(where, "", firstLimit, whileWorthIt)) {
        missing.forEach(key -> found.add(key, null));
      }
    } catch (RequestFailed failed) {
      if (failed.status() != 403) {
        Failure cause = failed.failure();
        for (ObjectKey key : missing) {
          found.unread.put(
              key, Failure.of(cause.reason(), key + " was not read. " + cause.message()));
        }
      }
    }
  }
}
