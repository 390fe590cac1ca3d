package io.github.rbacapply.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import okhttp3.Headers;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import okhttp3.Response;

/**
 * Plain requests for tests. Bodies are lenient JSON, in which NS stands for the test's namespace.
 */
public record Api(TestCluster cluster, ApiClient client) {
  public static final String RBAC = "/apis/rbac.authorization.k8s.io/v1";
  public static final String CLUSTER_ROLES = RBAC + "/clusterroles";
  public static final String CLUSTER_BINDINGS = RBAC + "/clusterrolebindings";
  public static final String MERGE_PATCH = "application/merge-patch+json";

  public static Api admin(TestCluster cluster) {
    return new Api(cluster, cluster.admin());
  }

  public String roles() {
    return RBAC + "/namespaces/" + cluster.namespace() + "/roles";
  }

  public String bindings() {
    return RBAC + "/namespaces/" + cluster.namespace() + "/rolebindings";
  }

  public String accounts() {
    return "/api/v1/namespaces/" + cluster.namespace() + "/serviceaccounts";
  }

  public Answer get(String path) {
    return send("GET", path, null, null);
  }

  public Answer post(String path, Object body) {
    return send("POST", path, "application/json", body);
  }

  public Answer put(String path, Object body) {
    return send("PUT", path, "application/json", body);
  }

  public Answer patch(String path, Object body) {
    return send("PATCH", path, MERGE_PATCH, body);
  }

  public Answer delete(String path) {
    return send("DELETE", path, null, null);
  }

  public Answer delete(String path, Object options) {
    return send("DELETE", path, "application/json", options);
  }

  public JsonElement json(Object text) {
    return JsonParser.parseString(fill(text.toString()));
  }

  public Answer send(String method, String path, String type, Object body) {
    try {
      RequestBody content =
          body == null
              ? null
              : RequestBody.create(json(body).toString().getBytes(UTF_8), MediaType.get(type));
      var request = Clients.request(client, fill(path)).method(method, content).build();
      try (Response response = client.getHttpClient().newCall(request).execute()) {
        return new Answer(
            response.code(), JsonTree.parseOrEmpty(response.body().string()), response.headers());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String fill(String text) {
    return text.contains("NS") ? text.replaceAll("\\bNS\\b", cluster.namespace()) : text;
  }

  /** A reply, with assertions that show it whole when they fail. */
  public record Answer(int code, JsonObject body, Headers headers) {
    public Answer is(int expected, String... inMessage) {
      assertThat(code).as("%.2000s", body).isEqualTo(expected);
      for (String part : inMessage) {
        assertThat(text("message")).contains(part);
      }
      return this;
    }

    public Answer has(String dottedPath, String expected) {
      assertThat(text(dottedPath)).as("%s of %.2000s", dottedPath, body).isEqualTo(expected);
      return this;
    }

    public JsonElement at(String dottedPath) {
      return JsonTree.at(body, dottedPath.split("\\.", -1));
    }

    public String text(String dottedPath) {
      return JsonTree.string(at(dottedPath));
    }

    public String version() {
      return text("metadata.resourceVersion");
    }

    public List<String> names() {
      return JsonTree.items(body, "items").stream()
          .map(item -> JsonTree.string(item, "metadata", "name"))
          .toList();
    }
  }
}
