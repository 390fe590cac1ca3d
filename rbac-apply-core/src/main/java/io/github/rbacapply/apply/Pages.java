package io.github.rbacapply.apply;

import io.github.rbacapply.internal.json.ListPage;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Stored;
import java.util.LinkedHashMap;
import java.util.List;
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
        ApiServer.PAGE_SIZE,
        page -> {
          page.items().forEach(stored -> items.put(stored.key(), stored));
          return true;
        });
    return List.copyOf(items.values());
  }

  /** Reads pages while {@code goOn} says so, and returns whether it saw the last. */
  boolean page(Area area, String label, int firstLimit, Predicate<ListPage> goOn) {
    String next = "";
    int restarts = 0;
    while (true) {
      String token = next;
      ListPage page;
      try {
        page =
            exchange.retrying(
                () ->
                    server.list(
                        area, label, token, token.isEmpty() ? firstLimit : ApiServer.PAGE_SIZE));
      } catch (RequestFailed failed) {
        if (!failed.isExpiredToken() || ++restarts > MOST_RESTARTS) {
          throw failed;
        }
        next = ""; // What was seen stays valid: every write checks its version.
        continue;
      }
      boolean wanted = goOn.test(page);
      if (page.next().isEmpty() || !wanted) {
        return page.next().isEmpty();
      }
      next = page.next();
    }
  }
}
