package io.github.rbacapply.internal.http;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Runs independent work on an executor, a bounded amount at a time.
 *
 * @param callerHelps whether the calling thread takes a share. It must on a user's executor, which
 *     may be busy, or be the very one that the call runs on.
 */
public record Parallel(ExecutorService executor, int concurrency, boolean callerHelps) {
  /** Runs {@code aside} on one thread while {@code main} has the others. */
  public void alongside(Runnable aside, Consumer<Parallel> main) {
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
    List<FutureTask<R>> tasks =
        items.stream().map(item -> new FutureTask<>(() -> work.apply(item))).toList();
    Queue<FutureTask<R>> queue = new ConcurrentLinkedQueue<>(tasks);

    var helpers = new ArrayList<Future<?>>();
    try {
      while (helpers.size() < (callerHelps ? workers - 1 : workers)) {
        helpers.add(executor.submit(() -> drain(queue)));
      }
    } catch (RejectedExecutionException e) {
      drain(queue);
    }
    if (callerHelps) {
      drain(queue);
    }
    var results = new ArrayList<R>();
    Throwable thrown = null;
    for (FutureTask<R> task : tasks) {
      try {
        results.add(await(task, helpers, queue));
      } catch (CancellationException e) {
        // Another task has thrown, and says why.
      } catch (ExecutionException e) {
        thrown = thrown == null ? e.getCause() : thrown;
      }
    }
    if (thrown != null) {
      Throwables.throwIfUnchecked(thrown);
      throw new IllegalStateException(thrown);
    }
    return results;
  }

  private static <R> R await(
      FutureTask<R> task, List<Future<?>> helpers, Queue<FutureTask<R>> queue)
      throws ExecutionException {
    try {
      return task.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      helpers.forEach(helper -> helper.cancel(true));
      drain(queue); // What is left now fails at once, and says that it was interrupted.
      return requireNonNull(Uninterruptibles.getUninterruptibly(task));
    }
  }

  /** After a task has thrown, the rest are cancelled. */
  private static <R> void drain(Queue<FutureTask<R>> queue) {
    for (FutureTask<R> task = queue.poll(); task != null; task = queue.poll()) {
      task.run();
      try {
        var unused = Futures.getDone(task);
      } catch (ExecutionException e) {
        Iterables.consumingIterable(queue).forEach(waiting -> waiting.cancel(false));
      }
    }
  }
}
