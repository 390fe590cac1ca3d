package io.github.rbacapply.testkit;

import static java.util.Objects.requireNonNull;

import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.internal.testkit.http.RequestInfo;
import io.github.rbacapply.model.Kind;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * Records the requests of the clients that it wraps. Thread-safe.
 *
 * <pre>{@code
 * var recorder = new RequestRecorder();
 * reconcile(recorder.wrap(cluster.admin()));
 * assertThat(recorder.writes()).isEmpty();
 * }</pre>
 *
 * <p>For another client library or another process, pass the wrapped client to {@link
 * TestCluster#kubeconfig}. Around a {@link FaultInjector} it records what the caller saw; inside
 * one, what the server saw.
 */
public final class RequestRecorder {
  private final List<RecordedRequest> requests = new ArrayList<>();
  private final List<Consumer<? super RecordedRequest>> hooks = new CopyOnWriteArrayList<>();
  private @Nullable Throwable hookFailure;

  /** Creates a recorder that has seen nothing. */
  public RequestRecorder() {}

  /** Returns a copy of {@code client} whose requests are recorded. The original is not changed. */
  public ApiClient wrap(ApiClient client) {
    HttpUrl baseUrl = HttpUrl.get(client.getBasePath());
    return Clients.intercept(
        client, chain -> observe(chain, RequestInfo.parse(chain.request(), baseUrl)));
  }

  /**
   * Returns the requests so far, in the order in which they ended. A watch counts once it is open.
   *
   * @throws AssertionError if a hook has failed since the last {@link #clear}
   */
  public synchronized List<RecordedRequest> requests() {
    if (hookFailure != null) {
      throw new AssertionError("A hook of the recorder failed: " + hookFailure, hookFailure);
    }
    return List.copyOf(requests);
  }

  /**
   * Returns the {@link #requests} that are {@linkplain ApiRequest#isWrite writes}, failed or not.
   */
  public List<RecordedRequest> writes() {
    return requests().stream().filter(ApiRequest::isWrite).toList();
  }

  /** Forgets the requests so far. Hooks stay. */
  public synchronized void clear() {
    requests.clear();
    hookFailure = null;
  }

  /**
   * Runs {@code hook} after each request, on its thread, before the caller gets the reply. The hook
   * should use a client that is not recorded. What it throws goes to the caller, and since callers
   * may swallow that, {@link #requests} throws it too.
   */
  public void afterEach(Consumer<? super RecordedRequest> hook) {
    hooks.add(requireNonNull(hook, "hook"));
  }

  private Response observe(Interceptor.Chain chain, RequestInfo info) throws IOException {
    Response response = null;
    try {
      RecordedRequest request = new RecordedRequest(info, 0, 0, "");
      try {
        response = chain.proceed(chain.request());
        boolean stream =
            response.code() == 101
                || (response.isSuccessful()
                    && (info.verb().equals("watch") || info.query("follow").equals("true")));
        long size = stream ? 0 : response.peekBody(Long.MAX_VALUE).contentLength();
        // Only these replies say something about rights. Others may be large, or secret.
        boolean kept =
            response.code() == 403
                || info.resource().startsWith("selfsubject")
                || (request.isWrite() && info.group().equals(Kind.RBAC_GROUP));
        String reply = kept ? response.peekBody(Long.MAX_VALUE).string() : "";
        request = new RecordedRequest(info, response.code(), size, reply);
      } finally {
        add(request);
      }
      return response;
    } catch (IOException | RuntimeException | AssertionError e) {
      if (response != null) {
        response.close();
      }
      throw e;
    }
  }

  private void add(RecordedRequest request) {
    synchronized (this) {
      requests.add(request);
    }
    try {
      hooks.forEach(hook -> hook.accept(request));
    } catch (RuntimeException | AssertionError e) {
      synchronized (this) {
        hookFailure = Objects.requireNonNullElse(hookFailure, e);
      }
      throw e;
    }
  }
}
