package io.github.rbacapply.watch;

import io.github.rbacapply.Internal;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What an informer needs from a Kubernetes client: a GET whose answer is read as it arrives. */
@Internal
public interface StreamingClient {
  /** How the server answered, with its Retry-After header. */
  record Status(int code, @Nullable String retryAfter) {}

  /**
   * Sends a GET. If the answer is 200, {@code onOpen} runs and then {@code onLine} gets each line,
   * in order and on {@code executor}. The future completes after the last, and cancelling it ends
   * the request.
   */
  CompletableFuture<Status> stream(
      String path, Duration timeout, Executor executor, Runnable onOpen, Consumer<String> onLine);

  /** Opens a watch. It is a {@link #stream}, unless the client gives that only once it is whole. */
  default CompletableFuture<Status> watch(
      String path, Duration timeout, Executor executor, Runnable onOpen, Consumer<String> onLine) {
    return stream(path, timeout, executor, onOpen, onLine);
  }

  /** Returns whether the client's user has closed it for good. */
  default boolean isClosed() {
    return false;
  }
}
