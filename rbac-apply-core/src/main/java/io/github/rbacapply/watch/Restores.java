package io.github.rbacapply.watch;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** How often the server has gone back. What one informer notices makes all of them list again. */
final class Restores {
  private static final Duration CHECK_INTERVAL = Duration.ofSeconds(20);

  private final AtomicInteger count = new AtomicInteger();

  /** By kind, since the server keeps a watch cache for each. */
  private final Map<String, Long> lastChecked = new ConcurrentHashMap<>();

  int count() {
    return count.get();
  }

  /** Counts a restore, unless another informer has since {@code known} was the count. */
  void noticed(int known) {
    if (count.compareAndSet(known, known + 1)) {
      InformerHealth.LOG.warn(
          "The API server has gone back to an earlier version, as after a restore of etcd. The informers are listing again.");
    }
  }

  boolean isCheckDue(String kind, long now) {
    Long last = lastChecked.get(kind);
    return last == null || now - last >= CHECK_INTERVAL.toNanos();
  }

  void checked(String kind, long now) {
    lastChecked.put(kind, now);
  }
}
