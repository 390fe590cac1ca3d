package io.github.rbacapply.apply;

import static java.util.Objects.requireNonNull;

import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Stored;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/** Lists an area page by page. */
final class Pages {
  private static final int MOST_RESTARTS = 3;

  private final Exchange exchange;
  private final ApiServer server;

  Pages(Exchange exchange, ApiServer server) {
    this.exchange = exchange;
    this.server = server;
  }

  List<Stored> list(Area area, String label) {
    var items = new LinkedHashMap<ObjectKey, Stored>();
    page(
        area,
        label,
        page -> {
          page.items().forEach(stored -> items.put(stored.key(), stored));
          return true;
        });
    return List.copyOf(items.values());
  }

  /** Reads pages while {@code goOn} says so, and returns whether it saw the last. */
  boolean page(Area area, String label, Predicate<ApiServer.Page> goOn) {
    var next = new AtomicReference<>("");
    var restarts = new AtomicInteger();

    while (true) {
      ApiServer.Page page =
          exchange.retrying(
              () -> {
                try {
                  return server.list(
                      area.kind(), area.namespace(), label, requireNonNull(next.get()));
                } catch (RequestFailed failed) {
                  if (failed.status() == 410 && restarts.incrementAndGet() <= MOST_RESTARTS) {
                    next.set(
                        ""); // The token expired. What was seen stays valid: every write checks its
                    // version.
                  }
                  throw failed;
                }
              });
      boolean wanted = goOn.test(page);
      if (page.next().isEmpty() || !wanted) {
        return page.next().isEmpty();
      }
      next.set(page.next());
    }
  }
}
