package io.github.rbacapply.watch;

import com.google.common.util.concurrent.MoreExecutors;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * Lets a few lists run at a time. Hundreds at once would burden the server, and use up the 100
 * streams of an HTTP/2 connection that the rest of the program needs too. Over HTTP/1.1, each would
 * cost a TLS handshake.
 */
final class ListQueue {
  private static final int MOST_AT_ONCE = 4;

  /** Stands in for a lock, and keeps the stack flat when lists end at once. */
  private final Executor inOrder =
      MoreExecutors.newSequentialExecutor(MoreExecutors.directExecutor());

  private final Queue<Supplier<CompletableFuture<?>>> waiting = new ArrayDeque<>();
  private int running;

  void add(Supplier<CompletableFuture<?>> list) {
    change(() -> waiting.add(list));
  }

  private void change(Runnable change) {
    inOrder.execute(
        () -> {
          change.run();
          if (running < MOST_AT_ONCE && !waiting.isEmpty()) {
            CompletableFuture<?> list = waiting.remove().get();
            running++;
            var unused = list.whenComplete((result, thrown) -> change(() -> running--));
          }
        });
  }
}
