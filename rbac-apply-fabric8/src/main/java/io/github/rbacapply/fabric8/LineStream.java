package io.github.rbacapply.fabric8;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.MoreExecutors;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.WebSocket;
import io.fabric8.kubernetes.client.http.WebSocketHandshakeException;
import io.github.rbacapply.watch.StreamingClient.Status;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one answer line by line, or a WebSocket message by message. No thread waits for it, and
 * nothing runs on the HTTP client's own threads, where a caller's code must not block.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Every failure completes the result.
final class LineStream {
  private static final int NORMAL_CLOSURE = 1000;

  /** How proxies answer a request for a WebSocket that they do not support. */
  private static final Set<Integer> NO_UPGRADE = Set.of(200, 400, 405, 426, 501, 503);

  final CompletableFuture<Status> result = new CompletableFuture<>();

  private final Executor inOrder;
  private final Runnable onOpen;
  private final Consumer<String> onLine;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();

  /** What came before the head, which says whether it is wanted. Null once that has come. */
  private @Nullable List<byte[]> early = new ArrayList<>();

  private volatile boolean isWhole;

  /** The answer, once its head has shown it to be a refusal. It stands however the body ends. */
  private @Nullable Status refusal;

  LineStream(Executor executor, Runnable onOpen, Consumer<String> onLine) {
    this.inOrder = MoreExecutors.newSequentialExecutor(executor);
    this.onOpen = onOpen;
    this.onLine = onLine;
  }

  /**
   * Reads the whole answer as one line. It may be compressed, which spares TLS most of its work.
   */
  void startWhole(Supplier<HttpClient> http, Function<HttpClient, HttpRequest.Builder> request) {
    isWhole = true;
    start(http, client -> request.apply(client).header("Accept-Encoding", "gzip").build());
  }

  void start(Supplier<HttpClient> http, Function<HttpClient, HttpRequest> request) {
    run(
        () -> {
          HttpClient client = http.get();
          CompletableFuture<HttpResponse<AsyncBody>> head =
              client.consumeBytes(request.apply(client), this::received);
          result.whenComplete(
              (status, failure) -> {
                head.thenAccept(response -> cancelUnlessDone(response.body()));
                head.cancel(true);
              });
          head.whenComplete((response, failure) -> runUnless(failure, () -> opened(response)));
        });
  }

  static void cancelUnlessDone(AsyncBody body) {
    if (!body.done().isDone()) {
      body.cancel();
    }
  }

  /**
   * Reads from a WebSocket, which has a connection of its own.
   *
   * @param otherwise what to do if something on the way cannot upgrade the connection
   */
  void startWebSocket(Supplier<WebSocket.Builder> request, Runnable otherwise) {
    run(
        () ->
            request
                .get()
                .buildAsync(new Messages())
                .whenComplete(
                    (socket, failure) -> {
                      if (failure == null) {
                        result.whenComplete(
                            (status, end) -> socket.sendClose(NORMAL_CLOSURE, null));
                      } else {
                        run(() -> refused(failure, otherwise));
                      }
                    }));
  }

  private void refused(Throwable failure, Runnable otherwise) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof WebSocketHandshakeException handshake) {
        HttpResponse<?> response = handshake.getResponse();
        if (NO_UPGRADE.contains(response.code())) {
          otherwise.run();
          return;
        } else if (response.code() >= 300) {
          result.complete(new Status(response.code(), HttpClientCluster.retryAfter(response)));
          return;
        }
      }
    }
    result.completeExceptionally(failure);
  }

  private final class Messages implements WebSocket.Listener {
    @Override
    public void onOpen(WebSocket socket) {
      run(onOpen);
    }

    @Override
    public void onMessage(WebSocket socket, String text) {
      if (result.isDone()) {
        socket.request(); // The answer to our close comes after this.
      }
      run(
          () -> {
            try {
              onLine.accept(text);
            } finally {
              socket.request();
            }
          });
    }

    @Override
    public void onMessage(WebSocket socket, ByteBuffer bytes) {
      onMessage(socket, UTF_8.decode(bytes).toString());
    }

    @Override
    public void onClose(WebSocket socket, int code, String reason) {
      run(() -> result.complete(new Status(200, null)));
    }

    @Override
    public void onError(WebSocket socket, Throwable error) {
      fail(error);
    }
  }

  private void opened(HttpResponse<AsyncBody> response) {
    var status = new Status(response.code(), HttpClientCluster.retryAfter(response));
    // A refusal is read to its end too. Vert.x may have given its connection to another request
    // already, and would close that to cancel this one.
    if (status.code() == 200) {
      onOpen.run();
    } else {
      refusal = status;
    }
    requireNonNull(early).forEach(this::split);
    early = null;
    response
        .body()
        .done()
        .whenComplete(
            (unused, failure) ->
                runUnless(
                    failure,
                    () -> {
                      endLine();
                      result.complete(status);
                    }));
    response.body().consume();
  }

  private void received(List<ByteBuffer> buffers, AsyncBody rest) {
    byte[] bytes = HttpClientCluster.copyOf(buffers);
    run(
        () -> {
          if (early != null) {
            early.add(bytes);
          } else {
            split(bytes);
            rest.consume();
          }
        });
  }

  private void split(byte[] bytes) {
    if (refusal != null) {
      return;
    }
    if (isWhole) {
      line.writeBytes(bytes);
      return;
    }
    int from = 0;
    for (int i = 0; i < bytes.length; i++) {
      if (bytes[i] == '\n') {
        line.write(bytes, from, i - from);
        endLine();
        from = i + 1;
      }
    }
    line.write(bytes, from, bytes.length - from);
  }

  private void endLine() {
    if (line.size() > 0) {
      onLine.accept(isWhole ? inflated(line.toByteArray()) : line.toString(UTF_8));
      line.reset();
    }
  }

  /** The header does not tell, since some HTTP clients inflate an answer and leave it on. */
  private static String inflated(byte[] body) {
    if (body[0] != (byte) GZIPInputStream.GZIP_MAGIC) {
      return new String(body, UTF_8);
    }
    try (var text = new GZIPInputStream(new ByteArrayInputStream(body), 65_536)) {
      return new String(text.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Ends the stream as failed, after the line that is being handled. */
  void fail(Throwable failure) {
    run(
        () -> {
          if (refusal == null) {
            result.completeExceptionally(failure);
          } else {
            result.complete(refusal);
          }
        });
  }

  private void runUnless(@Nullable Throwable failure, Runnable work) {
    if (failure != null) {
      fail(failure);
    } else {
      run(work);
    }
  }

  private void run(Runnable work) {
    try {
      inOrder.execute(
          () -> {
            try {
              if (!result.isDone()) {
                work.run();
              }
            } catch (RuntimeException | Error e) { // Or the watch would seem to go on.
              result.completeExceptionally(e);
            }
          });
    } catch (RuntimeException | Error e) { // The executor is full, or out of threads.
      result.completeExceptionally(e);
    }
  }
}
