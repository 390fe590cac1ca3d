package io.github.rbacapply.apply;

import com.google.common.base.Suppliers;
import io.github.rbacapply.internal.json.ListPage;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Stored;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The areas whose bindings are mostly the bundle's own, each listed once with no selector.
 *
 * <p>A list by label costs the server a scan of the area. One list of everything answers for the
 * desired, the prunable and the temporary bindings at the price of one scan, and at one moment.
 */
final class WholeAreas {
  private static final int MANY = 500;

  private final Exchange exchange;
  private final ApiServer server;
  private final Map<Area, Supplier<Optional<Map<ObjectKey, Stored>>>> listings = new HashMap<>();

  WholeAreas(Exchange exchange, ApiServer server, Scope scope, Bundle desired) {
    this.exchange = exchange;
    this.server = server;
    if (desired.objects().size() > MANY) {
      var counts = new HashMap<Area, Integer>();
      for (RbacObject object : desired.objects()) {
        ObjectKey key = object.key();
        if (key.kind().isBinding() && scope.contains(key)) {
          counts.merge(
              scope.namespaces().isEmpty() ? new Area(key.kind(), "") : Area.of(key),
              1,
              Integer::sum);
        }
      }
      counts.values().removeIf(count -> count <= MANY);
      counts.forEach(
          (area, count) -> listings.put(area, Suppliers.memoize(() -> list(area, 2L * count))));
    }
  }

  /** Returns all that is in {@code area}, perhaps among more, if it could be read whole. */
  Optional<Map<ObjectKey, Stored>> objects(Area area) {
    return Optional.ofNullable(listings.getOrDefault(area, listings.get(new Area(area.kind(), ""))))
        .flatMap(Supplier::get);
  }

  /**
   * Returns what has {@code label} in one of the areas that make up the scope, if it could be read
   * whole.
   */
  Optional<List<Stored>> labelled(Area area, String label) {
    return objects(area)
        .map(
            all ->
                all.values().stream()
                    .filter(stored -> stored.object().metadata().labels().containsKey(label))
                    .toList());
  }

  private Optional<Map<ObjectKey, Stored>> list(Area area, long most) {
    var all = new HashMap<ObjectKey, Stored>();
    try {
      String next = "";
      do {
        // A first page of one says how many more there are.
        ListPage page = server.list(area, "", next, next.isEmpty() ? 1 : ApiServer.PAGE_SIZE);
        page.items().forEach(stored -> all.put(stored.key(), stored));
        next = page.next();
        if (!next.isEmpty() && all.size() + page.remaining() > most) {
          return Optional.empty();
        }
      } while (!next.isEmpty());
      return Optional.of(all);
    } catch (RequestFailed failed) {
      exchange.pause(failed.retryAfter());
      return Optional.empty(); // The narrower reads retry, fall back and report.
    }
  }
}
