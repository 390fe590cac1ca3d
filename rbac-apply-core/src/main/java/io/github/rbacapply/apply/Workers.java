package io.github.rbacapply.apply;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs independent work on a bounded number of threads, none of which outlives the call. */
final class Workers {
  private final int concurrency;

  Workers(int concurrency) {
    this.concurrency = concurrency;
  }

  boolean hasSpare() {
    return concurrency > 1;
  }

  /** Runs {@code aside} on one thread while {@code main} has the others. */
  void alongside(Runnable aside, Consumer<Workers> main) {
    forEach(
        List.<Runnable>of(aside, () -> main.accept(new Workers(concurrency - 1))), Runnable::run);
  }

  /**
   * Runs {@code action} on every item. An interrupt reaches the workers and stays set on the
   * caller.
   */
  <T> void forEach(Collection<T> items, Consumer<T> action) {
    if (items.size() <= 1 || concurrency == 1 || Thread.currentThread().isInterrupted()) {
      items.forEach(action);
      return;
    }
    Queue<T> queue = new ConcurrentLinkedQueue<>(items);
    var crash = new AtomicReference<@Nullable Throwable>();
    var threads = new ArrayList<Thread>();
    for (int i = 0; i < Math.min(concurrency, items.size()); i++) {
      var thread =
          new Thread(
              () -> {
                for (T item = queue.poll();
                    item != null && crash.get() == null;
                    item = queue.poll()) {
                  action.accept(item);
                }
              },
              "rbac-apply-" + i);
      thread.setDaemon(true);
      thread.setUncaughtExceptionHandler((crashed, thrown) -> crash.compareAndSet(null, thrown));
      thread.start();
      threads.add(thread);
    }
    try {
      for (Thread thread : threads) {
        thread.join();
      }
    } catch (InterruptedException e) {
      threads.forEach(Thread::interrupt);
      threads.forEach(Uninterruptibles::joinUninterruptibly);
      Thread.currentThread().interrupt();
    }
    Throwable thrown = crash.get();
    if (thrown != null) {
      Throwables.throwIfUnchecked(thrown);
      throw new IllegalStateException(thrown);
    }
  }
}
