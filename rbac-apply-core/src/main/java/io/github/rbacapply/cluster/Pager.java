package io.github.rbacapply.cluster;

import io.github.rbacapply.json.ListPage;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Stored;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads objects by name, and lists them page by page.
 *
 * @param retries whether failed requests are retried and expired lists begun again. A list that has
 *     a fallback does without.
 */
record Pager(RequestSender sender, ApiServer server, boolean retries) {
  private static final int MOST_RESTARTS = 3;

  Pager withoutRetries() {
    return new Pager(sender, server, false);
  }

  @Nullable Stored get(ObjectKey key) {
    return sender.retryingRead(() -> server.get(key));
  }

  /** Returns the objects with {@code label}, or all if it is empty. */
  List<Stored> list(ListScope where, String label) {
    var items = new LinkedHashMap<ObjectKey, Stored>();
    var unused =
        read(
            where,
            label,
            ListPage.SIZE,
            page -> {
              page.items().forEach(stored -> items.put(stored.key(), stored));
              return true;
            });
    return List.copyOf(items.values());
  }

  /** Reads pages while {@code goOn} says so, and returns whether it saw the last. */
  boolean read(ListScope where, String label, int firstLimit, Predicate<ListPage> goOn) {
    String next = "";
    int restarts = 0;
    while (true) {
      String token = next;
      Supplier<ListPage> request =
          () -> server.list(where, label, token, token.isEmpty() ? firstLimit : ListPage.SIZE);
      try {
        ListPage page = retries ? sender.retryingRead(request) : request.get();
        if (!goOn.test(page) || page.next().isEmpty()) {
          return page.next().isEmpty();
        }
        next = page.next();
      } catch (RequestFailed failed) {
        if (!retries) {
          sender.heedRetryAfter(failed); // The fallback must wait too.
        }
        if (!retries || !failed.isExpiredToken() || ++restarts > MOST_RESTARTS) {
          throw failed;
        }
        next = ""; // What was seen stays valid: every write checks its version.
      }
    }
  }
}
