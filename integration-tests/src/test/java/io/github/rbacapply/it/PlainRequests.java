package io.github.rbacapply.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.model.Kind;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.ApiException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;

/** Talks to the server without the applier, so that tests can set up and check what it does. */
public final class PlainRequests {
  public record Reply(int status, String body) {
    public JsonObject json() {
      assertThat(status).as("%s", body).isBetween(200, 299);
      return Json.parseObject(body);
    }
  }

  private PlainRequests() {}

  /** Sends a merge patch, or else a body in JSON or YAML, or none if it is null. */
  public static Reply send(ApiClient client, String method, String path, String body) {
    String format = body == null || body.startsWith("{") ? "application/json" : "application/yaml";
    var headers =
        new HashMap<>(
            Map.of(
                "Accept",
                "application/json",
                "Content-Type",
                method.equals("PATCH") ? "application/merge-patch+json" : format));
    try (var response =
        client
            .buildCall(
                null,
                path,
                method,
                new ArrayList<>(),
                new ArrayList<>(),
                body == null ? null : body.getBytes(UTF_8),
                headers,
                new HashMap<>(),
                new HashMap<>(),
                new String[] {"BearerToken"},
                null)
            .execute()) {
      return new Reply(response.code(), response.body().string());
    } catch (IOException | ApiException e) {
      throw new AssertionError(e);
    }
  }

  public static String collection(Kind kind, String namespace) {
    return (kind == Kind.SERVICE_ACCOUNT ? "/api/" : "/apis/")
        + kind.apiVersion()
        + (namespace.isEmpty() ? "" : "/namespaces/" + namespace)
        + "/"
        + kind.resource();
  }
}
