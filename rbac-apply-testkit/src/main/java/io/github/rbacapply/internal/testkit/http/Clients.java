package io.github.rbacapply.internal.testkit.http;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.openapi.Pair;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Type;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Copies official clients and sends plain requests through them. */
public final class Clients {
  private static final MediaType MERGE_PATCH = MediaType.get("application/merge-patch+json");

  private Clients() {}

  /** Returns a copy whose requests pass {@code interceptor} before any of the original's. */
  public static ApiClient intercept(ApiClient original, Interceptor interceptor) {
    OkHttpClient.Builder http = original.getHttpClient().newBuilder();
    http.interceptors().add(0, interceptor);
    return new Copy(original, http.build());
  }

  /** Returns a copy that sends this bearer token. */
  public static ApiClient withToken(ApiClient original, String token) {
    return intercept(
        original,
        chain ->
            chain.proceed(
                chain.request().newBuilder().header("Authorization", "Bearer " + token).build()));
  }

  /** Returns a copy that can be reconfigured without affecting the original. */
  public static ApiClient copy(ApiClient original) {
    return new Copy(original, original.getHttpClient().newBuilder().build());
  }

  /** Starts a request that carries the client's token and default headers. */
  public static Request.Builder request(ApiClient client, String pathAndQuery) throws IOException {
    try {
      return client
          .buildRequest(
              client.getBasePath(),
              pathAndQuery,
              "GET",
              new ArrayList<>(),
              new ArrayList<>(),
              null,
              new HashMap<>(),
              new HashMap<>(),
              new HashMap<>(),
              new String[] {"BearerToken"},
              null)
          .newBuilder();
    } catch (ApiException e) {
      throw new IOException("Cannot build a request for " + pathAndQuery, e);
    }
  }

  /** A response that has been read whole. */
  public record Reply(int code, String text) {
    /** Returns the body of a success, and throws for anything else. */
    public JsonObject orThrow(String attempt) {
      checkState(code / 100 == 2, "Could not %s: the server answered %s %s", attempt, code, text);
      return JsonTree.parseOrEmpty(text);
    }
  }

  /** Sends one request, with a JSON body or none, and waits at most a minute for the reply. */
  public static Reply send(
      ApiClient client, String method, String path, @Nullable JsonObject body) {
    try {
      MediaType type = method.equals("PATCH") ? MERGE_PATCH : Replies.JSON;
      // As bytes, since text would add a charset to the type, which the server refuses in a patch.
      RequestBody content =
          body == null ? null : RequestBody.create(body.toString().getBytes(UTF_8), type);
      var call =
          client.getHttpClient().newCall(request(client, path).method(method, content).build());
      call.timeout().timeout(1, TimeUnit.MINUTES);
      try (Response response = call.execute()) {
        return new Reply(response.code(), response.body().string());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(method + " " + path + " got no answer: " + e, e);
    }
  }

  /** Asks the original for headers and credentials, which the official client does not expose. */
  private static final class Copy extends LeanClient {
    private final ApiClient original;

    Copy(ApiClient original, OkHttpClient http) {
      super(http);
      this.original = original;
      setBasePath(original.getBasePath());
    }

    @Override
    public RequestBody serialize(Object body, String contentType) throws ApiException {
      return original.serialize(body, contentType);
    }

    @Override
    @SuppressWarnings("TypeParameterUnusedInFormals") // The signature is the official client's.
    public <T> T deserialize(Response response, Type type) throws ApiException {
      return original.deserialize(response, type);
    }

    @Override
    public void processHeaderParams(Map<String, String> headers, Request.Builder request) {
      super.processHeaderParams(headers, request);
      original.processHeaderParams(headers, request);
    }

    @Override
    public void updateParamsForAuth(
        String[] names,
        List<Pair> query,
        Map<String, String> headers,
        Map<String, String> cookies,
        String payload,
        String method,
        URI uri)
        throws ApiException {
      original.updateParamsForAuth(names, query, headers, cookies, payload, method, uri);
      super.updateParamsForAuth(names, query, headers, cookies, payload, method, uri);
    }
  }
}
