package io.github.rbacapply.cluster;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import io.github.rbacapply.Internal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs independent work on an executor, a bounded amount at a time.
 *
 * @param callerHelps whether the calling thread takes a share. It must on a user's executor, which
 *     may be busy, or be the very one that the call runs on.
 */
@Internal
public record Parallel(ExecutorService executor, int concurrency, boolean callerHelps) {
  /** Runs {@code aside} on one thread while {@code main} has the others. */
  void alongside(Runnable aside, Consumer<Parallel> main) {
    var rest = new Parallel(executor, concurrency - 1, callerHelps);
    forEach(List.<Runnable>of(aside, () -> main.accept(rest)), Runnable::run);
  }

  public <T> void forEach(Collection<T> items, Consumer<T> action) {
    var unused =
        map(
            items,
            item -> {
              action.accept(item);
              return item;
            });
  }

  /**
   * Returns the result for each item, in order. No work outlives this method. An interrupt reaches
   * the work and stays set on the caller.
   */
  public <T, R> List<R> map(Collection<T> items, Function<T, R> work) {
    int workers = Math.min(concurrency, items.size());
    if (workers <= 1 || Thread.currentThread().isInterrupted()) {
      return items.stream().map(work).toList();
    }
    var batch = new Batch<>(List.copyOf(items), work);
    // Tasks of our own, since those of a ForkJoinPool cannot be interrupted.
    var helpers = new ArrayList<FutureTask<?>>();
    try {
      while (helpers.size() < (callerHelps ? workers - 1 : workers)) {
        var helper = new FutureTask<>(() -> batch.runWhile(this::helperGoesOn), true);
        helpers.add(helper);
        executor.execute(helper);
      }
      batch.runWhile(() -> callerHelps);
    } catch (RejectedExecutionException e) {
      batch.runWhile(() -> true);
    }
    try {
      batch.unfinished.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      helpers.forEach(helper -> helper.cancel(true));
      batch.runWhile(() -> true); // What is left now fails at once, and says why.
      Uninterruptibles.awaitUninterruptibly(batch.unfinished);
    }
    if (executor instanceof ThreadPoolExecutor pool) {
      helpers.forEach(pool::remove); // Those that never began would crowd a busy pool's queue.
    }
    return batch.results();
  }

  /** A user's executor that is shut down interrupts our helpers. The caller then does the rest. */
  private boolean helperGoesOn() {
    return !callerHelps || !Thread.currentThread().isInterrupted();
  }

  /** Items that several threads take one at a time. Once one has thrown, the rest are skipped. */
  private static final class Batch<T, R> {
    final CountDownLatch unfinished;
    private final List<T> items;
    private final Function<T, R> work;
    private final AtomicInteger taken = new AtomicInteger();
    private final Map<Integer, R> results = new ConcurrentSkipListMap<>();
    private final AtomicReference<@Nullable Throwable> thrown = new AtomicReference<>();

    Batch(List<T> items, Function<T, R> work) {
      this.items = items;
      this.work = work;
      this.unfinished = new CountDownLatch(items.size());
    }

    void runWhile(BooleanSupplier goOn) {
      while (goOn.getAsBoolean()) {
        int index = taken.getAndIncrement();
        if (index >= items.size()) {
          return;
        }
        try {
          if (thrown.get() == null) {
            results.put(index, work.apply(items.get(index)));
          }
        } catch (RuntimeException | Error e) {
          thrown.compareAndSet(null, e);
        } finally {
          unfinished.countDown();
        }
      }
    }

    List<R> results() {
      Throwable first = thrown.get();
      if (first != null) {
        Throwables.throwIfUnchecked(first);
      }
      return List.copyOf(results.values());
    }
  }
}
