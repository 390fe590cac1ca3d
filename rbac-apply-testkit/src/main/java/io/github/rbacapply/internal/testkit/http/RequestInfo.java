package io.github.rbacapply.internal.testkit.http;

import io.github.rbacapply.model.Kind;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.RequestBody;
import okio.Buffer;

/**
 * A request as an API server reads it. Parts that a request lacks are empty.
 *
 * @param http the request itself
 * @param body its body as text
 * @param verb the RBAC verb, or the method in lower case for a non-resource URL
 * @param group the API group
 * @param version the API version
 * @param namespace the namespace in the path; for a Namespace, its own name
 * @param resource the plural name, empty for a non-resource URL
 * @param name the object's name in the path
 * @param subresource such as {@code token}
 */
public record RequestInfo(
    Request http,
    String body,
    String verb,
    String group,
    String version,
    String namespace,
    String resource,
    String name,
    String subresource) {

  /** Reads a request made to the server at {@code baseUrl}, which may have a path of its own. */
  public static RequestInfo parse(Request http, HttpUrl baseUrl) throws IOException {
    var body = new Buffer();
    RequestBody content = http.body();
    if (content != null) {
      content.writeTo(body);
    }
    List<String> segments = segments(http.url());
    int prefix = Math.min(segments(baseUrl).size(), segments.size());
    Deque<String> path = new ArrayDeque<>(segments.subList(prefix, segments.size()));
    String root = next(path);
    String group = root.equals("apis") ? next(path) : "";
    String version = next(path);
    if (!(root.equals("api") || root.equals("apis")) || path.isEmpty()) {
      String verb = http.method().toLowerCase(Locale.ROOT);
      return new RequestInfo(http, body.readUtf8(), verb, "", "", "", "", "", "");
    }
    String resource = next(path);
    String name = next(path);
    String namespace = resource.equals("namespaces") ? name : "";
    if (!namespace.isEmpty()
        && !path.isEmpty()
        && !Set.of("status", "finalize").contains(path.peek())) {
      resource = next(path);
      name = next(path);
    }
    return new RequestInfo(
        http,
        body.readUtf8(),
        verb(http, name),
        group,
        version,
        namespace,
        resource,
        name,
        next(path));
  }

  /** Returns a query parameter, or the empty string. */
  public String query(String parameter) {
    return Objects.requireNonNullElse(http.url().queryParameter(parameter), "");
  }

  /**
   * Returns whether nothing will be stored. A delete with a body takes that from the body alone.
   */
  public boolean isDryRun() {
    if (http.method().equals("DELETE") && !body.isEmpty()) {
      return !JsonTree.items(JsonTree.parseOrEmpty(body), "dryRun").isEmpty();
    }
    return !query("dryRun").isEmpty();
  }

  /** Returns whether this creates, changes or deletes, dry run or not. Reviews are not writes. */
  public boolean isWrite() {
    boolean review = group.equals("authorization.k8s.io") || group.equals("authentication.k8s.io");
    return !review && Set.of("POST", "PUT", "PATCH", "DELETE").contains(http.method());
  }

  /** Returns the kind, if the request is for roles, bindings or accounts. */
  public Optional<Kind> kind() {
    return Stream.of(Kind.values())
        .filter(kind -> kind.apiGroup().equals(group) && kind.resource().equals(resource))
        .findFirst();
  }

  private static List<String> segments(HttpUrl url) {
    var segments = new ArrayList<>(url.pathSegments());
    segments.removeAll(List.of(""));
    return segments;
  }

  private static String next(Deque<String> path) {
    return path.isEmpty() ? "" : path.remove();
  }

  private static String verb(Request http, String name) {
    String watch = http.url().queryParameter("watch");
    boolean watching = watch != null && !watch.equalsIgnoreCase("false") && !watch.equals("0");
    return switch (http.method()) {
      case "GET", "HEAD" -> !name.isEmpty() ? "get" : watching ? "watch" : "list";
      case "POST" -> "create";
      case "PUT" -> "update";
      case "DELETE" -> name.isEmpty() ? "deletecollection" : "delete";
      default -> http.method().toLowerCase(Locale.ROOT);
    };
  }
}
