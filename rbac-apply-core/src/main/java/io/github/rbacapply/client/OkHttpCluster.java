package io.github.rbacapply.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.github.rbacapply.apply.Cluster;
import io.github.rbacapply.cluster.DaemonThreads;
import io.github.rbacapply.watch.StreamingClient;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.ApiException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import okhttp3.Call;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/**
 * Sends raw requests through the client. Its typed and generic calls are avoided: they drop delete
 * preconditions, reject unknown fields and have no timeout.
 */
final class OkHttpCluster implements Cluster, StreamingClient {
  private final ApiClient client;

  // A blocked socket read ignores interrupts, so the caller waits for another thread instead.
  private final ExecutorService senders = DaemonThreads.pool("rbac-apply-http-%d");

  OkHttpCluster(ApiClient client) {
    this.client = client;
  }

  @Override
  public Response send(Request request) throws IOException, InterruptedException {
    var headers = new HashMap<>(Map.of("Accept", request.accept()));
    request.body().ifPresent(text -> headers.put("Content-Type", request.contentType()));
    byte[] body = request.body().map(text -> text.getBytes(UTF_8)).orElse(null);
    Call call =
        http()
            .callTimeout(request.timeout())
            .build()
            .newCall(authenticated(request.method(), request.path(), headers, body));
    try {
      return senders
          .submit(
              () -> {
                try (okhttp3.Response response = call.execute()) {
                  return Response.of(
                          response.code(),
                          new String(requireNonNull(response.body()).bytes(), UTF_8),
                          response.header("Retry-After"))
                      .withWarnings(response.headers("Warning"));
                }
              })
          .get(request.timeout().toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      call.cancel();
      throw e;
    } catch (TimeoutException e) {
      call.cancel(); // OkHttp's own timeout does not end a credential refresh that hangs.
      throw new IOException(e);
    } catch (ExecutionException e) {
      Throwable cause = requireNonNull(e.getCause());
      Throwables.throwIfInstanceOf(cause, IOException.class);
      // By name, since clients before 24 lack the class.
      if (!cause.getClass().getSimpleName().equals("TokenAquisitionException")) {
        Throwables.throwIfUnchecked(cause);
      }
      throw new IOException(e);
    }
  }

  /** One task of the executor waits for the whole answer. */
  @Override
  public CompletableFuture<Status> stream(
      String path, Duration timeout, Executor executor, Runnable onOpen, Consumer<String> onLine) {
    var result = new CompletableFuture<Status>();
    Runnable read =
        () -> {
          try {
            var headers = new HashMap<>(Map.of("Accept", "application/json"));
            // Only after a read timeout does OkHttp find out that its HTTP/2 connection is dead.
            Call call =
                http()
                    .readTimeout(timeout)
                    .build()
                    .newCall(authenticated("GET", path, headers, null));
            var unused = result.whenComplete((status, failure) -> call.cancel());
            result.complete(readLines(call, onOpen, onLine));
          } catch (IOException | RuntimeException | Error e) { // Or the watch would seem to go on.
            result.completeExceptionally(e);
          }
        };
    executor.execute(read);
    return result;
  }

  private static Status readLines(Call call, Runnable onOpen, Consumer<String> onLine)
      throws IOException {
    try (okhttp3.Response response = call.execute()) {
      if (response.code() == 200) {
        onOpen.run();
        var lines = requireNonNull(response.body()).source();
        for (String line = lines.readUtf8Line(); line != null; line = lines.readUtf8Line()) {
          onLine.accept(line);
        }
      }
      return new Status(response.code(), response.header("Retry-After"));
    }
  }

  private OkHttpClient.Builder http() {
    return client
        .getHttpClient()
        .newBuilder()
        .callTimeout(Duration.ZERO)
        .readTimeout(Duration.ZERO)
        .writeTimeout(Duration.ZERO)
        .followRedirects(false);
  }

  private okhttp3.Request authenticated(
      String method, String path, Map<String, String> headers, byte @Nullable [] body)
      throws IOException {
    try {
      return client.buildRequest(
          null,
          path,
          method,
          new ArrayList<>(),
          new ArrayList<>(),
          body,
          headers,
          new HashMap<>(),
          new HashMap<>(),
          new String[] {"BearerToken"},
          null);
    } catch (ApiException e) {
      throw new IOException(e);
    } catch (IllegalArgumentException e) {
      // No cause is kept: OkHttp quotes the offending header, which may be the token.
      throw new IllegalStateException(
          "The ApiClient's address or one of its headers is malformed. Check the base path, and the token for a line break.");
    }
  }
}
