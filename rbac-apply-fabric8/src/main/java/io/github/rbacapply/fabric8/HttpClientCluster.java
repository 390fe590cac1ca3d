package io.github.rbacapply.fabric8;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.RequestConfig;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.github.rbacapply.Lazy;
import io.github.rbacapply.apply.Cluster;
import io.github.rbacapply.cluster.DaemonThreads;
import io.github.rbacapply.watch.StreamingClient;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends raw requests through the client's HTTP layer, once each. */
final class HttpClientCluster implements Cluster, StreamingClient {
  private static final Duration HANDSHAKE_TIMEOUT = Duration.ofSeconds(15);

  private final KubernetesClient client;
  private final Supplier<String> masterUrl;
  private final CrudMock mock = new CrudMock();
  private final ExecutorService starters = DaemonThreads.pool("rbac-apply-http-%d");

  HttpClientCluster(KubernetesClient client) {
    this.client = client;
    this.masterUrl =
        Lazy.of(() -> CharMatcher.is('/').trimTrailingFrom(client.getMasterUrl().toString()));
  }

  @Override
  public Response send(Request request) throws IOException, InterruptedException {
    CrudMock.Server server = (method, path, body) -> exchange(request, method, path, body);
    String body = request.body().orElse(null);
    return mock.isRuledOut()
        ? server.send(request.method(), request.path(), body)
        : mock.send(server, request.method(), request.path(), body);
  }

  private Response exchange(Request request, String method, String path, @Nullable String sent)
      throws IOException, InterruptedException {
    long deadline = System.nanoTime() + request.timeout().toNanos();
    var body = new ByteArrayOutputStream();
    Function<HttpClient, HttpRequest> build =
        http -> {
          HttpRequest.Builder builder = requestTo(http, path, request.accept(), request.timeout());
          String type =
              method.equals(request.method()) ? request.contentType() : "application/json";
          return (method.equals("GET") ? builder : builder.method(method, type, sent)).build();
        };
    CompletableFuture<HttpResponse<AsyncBody>> head = startInTime(build, request.timeout(), body);
    boolean whole = false;
    try {
      HttpResponse<AsyncBody> response =
          head.get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      response.body().done().get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
      whole = true;
      return Response.of(response.code(), body.toString(UTF_8), retryAfter(response))
          .withWarnings(warnings(response));
    } catch (ExecutionException e) {
      throw failure(requireNonNull(e.getCause()));
    } catch (TimeoutException | CancellationException e) {
      throw new IOException(e);
    } finally {
      if (!whole && !head.cancel(true) && !head.isCompletedExceptionally()) {
        LineStream.cancelUnlessDone(head.join().body());
      }
    }
  }

  @Override
  public CompletableFuture<Status> stream(
      String path, Duration timeout, Executor executor, Runnable onOpen, Consumer<String> onLine) {
    var stream = new LineStream(executor, onOpen, onLine);
    stream.startWhole(
        this::withoutRetries, http -> requestTo(http, path, "application/json", timeout));
    return within(timeout, stream);
  }

  /** As fabric8's own watches: over HTTP/2, each would hold one of the client's 100 streams. */
  @Override
  public CompletableFuture<Status> watch(
      String path, Duration timeout, Executor executor, Runnable onOpen, Consumer<String> onLine) {
    var stream = new LineStream(executor, onOpen, onLine);
    if (client.getConfiguration().isOnlyHttpWatches()) {
      get(stream, path, timeout);
      return within(timeout, stream);
    }
    stream.startWebSocket(
        () ->
            withoutRetries()
                .newWebSocketBuilder()
                .uri(uriOf(path))
                .header("Origin", uriOf("/").resolve("/").toString()) // The server demands one.
                .connectTimeout(HANDSHAKE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS),
        () -> get(stream, path, timeout));
    return within(timeout, stream);
  }

  private void get(LineStream stream, String path, Duration timeout) {
    stream.start(
        this::withoutRetries, http -> requestTo(http, path, "application/json", timeout).build());
  }

  private static CompletableFuture<Status> within(Duration timeout, LineStream stream) {
    // The client's own timeout ends with the head of the answer.
    var unused =
        stream
            .result
            .copy()
            .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
            .whenComplete(
                (status, failure) -> {
                  if (failure instanceof TimeoutException) {
                    stream.fail(failure);
                  }
                });
    return stream.result;
  }

  @Override
  public boolean isClosed() {
    return client.getHttpClient().isClosed();
  }

  private HttpRequest.Builder requestTo(
      HttpClient http, String path, String accept, Duration timeout) {
    return http.newHttpRequestBuilder()
        .uri(uriOf(path))
        .header("Accept", accept)
        .timeout(timeout.toMillis(), TimeUnit.MILLISECONDS);
  }

  private URI uriOf(String path) {
    return URI.create(masterUrl.get() + path);
  }

  static byte[] copyOf(List<ByteBuffer> buffers) {
    var all = ByteBuffer.allocate(buffers.stream().mapToInt(ByteBuffer::remaining).sum());
    buffers.forEach(all::put);
    return all.array();
  }

  static @Nullable String retryAfter(HttpResponse<?> response) {
    return Iterables.getFirst(headers(response, "Retry-After"), null);
  }

  /** fabric8 refreshes credentials on the thread that starts a request, and that can hang. */
  @SuppressWarnings("FutureReturnValueIgnored") // The inner future is returned.
  private CompletableFuture<HttpResponse<AsyncBody>> startInTime(
      Function<HttpClient, HttpRequest> request, Duration timeout, ByteArrayOutputStream body)
      throws IOException, InterruptedException {
    Future<CompletableFuture<HttpResponse<AsyncBody>>> started =
        starters.submit(() -> start(request, body));
    try {
      return started.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
      throw new IOException(e.getCause());
    } catch (TimeoutException e) {
      throw new IOException(e);
    } finally {
      started.cancel(true);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The caller sees a failure on the future returned.
  private CompletableFuture<HttpResponse<AsyncBody>> start(
      Function<HttpClient, HttpRequest> request, ByteArrayOutputStream body) throws IOException {
    try {
      HttpClient http = withoutRetries();
      CompletableFuture<HttpResponse<AsyncBody>> head =
          http.consumeBytes(
              request.apply(http),
              (buffers, rest) -> {
                body.writeBytes(copyOf(buffers));
                rest.consume();
              });
      head.thenAccept(response -> response.body().consume());
      return head;
    } catch (RuntimeException e) {
      throw failure(e);
    }
  }

  /** Returns a view of the client's connections. It is not closed, since that would close them. */
  private HttpClient withoutRetries() {
    HttpClient http = client.getHttpClient();
    // The settings in force also say whom to impersonate. Losing them would widen the caller's
    // rights.
    RequestConfig tagged =
        http instanceof Interceptor.RequestTags tags ? tags.getTag(RequestConfig.class) : null;
    RequestConfig settings = tagged == null ? client.getConfiguration().getRequestConfig() : tagged;
    return http.newBuilder()
        .tag(new RequestConfigBuilder(settings).withRequestRetryBackoffLimit(0).build())
        .build();
  }

  /** The server writes UTF-8, and the client reads a header as one character for each byte. */
  private static List<String> warnings(HttpResponse<?> response) {
    return Lists.transform(
        headers(response, "Warning"), header -> new String(header.getBytes(ISO_8859_1), UTF_8));
  }

  private static List<String> headers(HttpResponse<?> response, String name) {
    // HTTP/2 spells header names in lower case.
    var values = new ArrayList<String>();
    for (var header : response.headers().entrySet()) {
      if (header.getKey().equalsIgnoreCase(name)) {
        values.addAll(header.getValue());
      }
    }
    return values;
  }

  private static IOException failure(Throwable cause) {
    if (cause instanceof IllegalArgumentException) {
      // No cause is kept: it quotes the offending header, which may be the token.
      throw new IllegalStateException(
          "The KubernetesClient's address or one of its headers is malformed. Check the master URL, and the token for a line break.");
    }
    // Vert.x reports a dropped connection as an unchecked exception.
    return new IOException(cause);
  }
}
