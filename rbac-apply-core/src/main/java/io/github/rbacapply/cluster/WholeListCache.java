package io.github.rbacapply.cluster;

import io.github.rbacapply.Lazy;
import io.github.rbacapply.json.ListPage;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Stored;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Lists with no selector, each made once, of the places whose bindings are mostly the bundle's own.
 *
 * <p>A list by label costs the server a full scan. One list of everything answers for the desired,
 * the prunable and the temporary bindings at the price of one scan, and at one moment.
 */
final class WholeListCache {
  private static final int MANY = 500;

  private final Map<ListScope, Supplier<Optional<Map<ObjectKey, Stored>>>> lists = new HashMap<>();

  WholeListCache(Pager pager, Scope scope, Bundle desired) {
    var counts = new HashMap<ListScope, Integer>();
    for (Binding binding : desired.objects(Binding.class)) {
      ListScope home = ListScope.of(binding.key());
      if (scope.contains(binding.key())) {
        counts.merge(scope.namespaces().isEmpty() ? home.everywhere() : home, 1, Integer::sum);
      }
    }
    counts.values().removeIf(count -> count <= MANY);
    counts.forEach(
        (where, count) -> lists.put(where, Lazy.of(() -> list(pager, where, 2L * count))));
  }

  /** Returns all that is in {@code where}, perhaps among more, if it could be read whole. */
  Optional<Map<ObjectKey, Stored>> objects(ListScope where) {
    return Optional.ofNullable(lists.getOrDefault(where, lists.get(where.everywhere())))
        .flatMap(Supplier::get);
  }

  /** Returns what matches in one part of the scope, if that could be read whole. */
  Optional<List<Stored>> matching(ListScope where, Selector selector) {
    return objects(where)
        .map(
            all ->
                all.values().stream()
                    .filter(stored -> selector.matches(stored.object().metadata().labels()))
                    .toList());
  }

  private static Optional<Map<ObjectKey, Stored>> list(Pager pager, ListScope where, long most) {
    var all = new HashMap<ObjectKey, Stored>();
    Predicate<ListPage> whileMostlyOurs =
        page -> {
          page.items().forEach(stored -> all.put(stored.key(), stored));
          return all.size() + page.remaining() <= most;
        };
    try {
      // A first page of one says how many more there are.
      boolean whole = pager.withoutRetries().read(where, "", 1, whileMostlyOurs);
      return whole ? Optional.of(all) : Optional.empty();
    } catch (RequestFailed failed) {
      return Optional.empty(); // The narrower reads retry, fall back and report.
    }
  }
}
