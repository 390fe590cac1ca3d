package io.github.rbacapply.apply;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.net.PercentEscaper;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.json.Json;
import io.github.rbacapply.internal.json.ListPage;
import io.github.rbacapply.internal.json.MergePatch;
import io.github.rbacapply.internal.json.ObjectReader;
import io.github.rbacapply.internal.json.ObjectWriter;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.internal.Failures;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Stored;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The API server as one call sees it. Every request for an object gets its path here, and so passes
 * the scope.
 */
final class ApiServer {
  private static final String JSON = "application/json";
  static final int PAGE_SIZE = 2_500;

  private static final PercentEscaper ESCAPER = new PercentEscaper("-._~", false);

  /** Whether a write takes effect. */
  enum Effect {
    REAL,
    DRY_RUN
  }

  private final Exchange exchange;
  private final Scope scope;

  ApiServer(Exchange exchange, Scope scope) {
    this.exchange = exchange;
    this.scope = scope;
  }

  @Nullable Stored get(ObjectKey key) {
    String attempt = key + " could not be read";
    Cluster.Response response = exchange.send(attempt, "GET", objectPath(key), JSON, null);
    return ServerErrors.isNotFound(response) ? null : object(attempt, key, response);
  }

  /** Lists the objects with {@code label}, or all if it is empty. */
  ListPage list(Area area, String label, String next, int limit) {
    Kind kind = area.kind();
    String namespace = area.namespace();
    String attempt =
        kind + "s" + (namespace.isEmpty() ? "" : " in " + namespace) + " could not be listed";
    String path =
        collectionPath(new ObjectKey(kind, namespace, ""))
            + "?limit="
            + limit
            + (label.isEmpty() ? "" : "&labelSelector=" + ESCAPER.escape(label))
            + (next.isEmpty() ? "" : "&continue=" + ESCAPER.escape(next));
    return parseText(
        attempt,
        exchange.send(attempt, "GET", path, JSON, null),
        text -> ListPage.read(kind, text));
  }

  Stored create(RbacObject object, String unmodelled, Effect effect) {
    ObjectKey key = object.key();
    String attempt = key + " could not be created";
    String path =
        collectionPath(key)
            + "?fieldManager=rbac-apply"
            + (effect == Effect.DRY_RUN ? "&dryRun=All" : "");
    return object(
        attempt,
        key,
        exchange.send(
            attempt, "POST", path, JSON, ObjectWriter.write(object, unmodelled).toString()));
  }

  Stored patch(Stored actual, RbacObject result) {
    ObjectKey key = actual.key();
    String attempt = key + " could not be updated";
    Cluster.Response response =
        exchange.send(
            attempt,
            "PATCH",
            objectPath(key) + "?fieldManager=rbac-apply",
            JSON,
            MergePatch.between(actual, result).toString());
    if (ServerErrors.isNotFound(response)) {
      // A missing role is a 404 too, and often has the binding's name.
      Stored now = get(key);
      if (now == null || !now.uid().equals(actual.uid())) {
        throw new RequestFailed(
            Reason.CONTENDED, attempt + ": others deleted it meanwhile. Try again.");
      }
    }
    return object(attempt, key, response);
  }

  /** Deletes exactly the object that was read, and returns it if finalizers hold it. */
  @Nullable Stored delete(Stored actual) {
    var preconditions = new JsonObject();
    preconditions.addProperty("uid", actual.uid());
    preconditions.addProperty("resourceVersion", actual.resourceVersion());
    var options = new JsonObject();
    options.add("preconditions", preconditions);
    return delete(actual.key(), options);
  }

  /** Fails unless the caller may delete the object with this key, which need not exist. */
  void checkDelete(ObjectKey key) {
    var options = new JsonObject();
    Json.putStrings(
        options, "dryRun", List.of("All")); // With a body, the server ignores dryRun in the query.
    delete(key, options);
  }

  Identity whoAmI() {
    String attempt =
        "The caller's identity, which needs Kubernetes 1.28 or later, could not be learned";
    return review(
        attempt,
        "authentication.k8s.io/v1",
        "SelfSubjectReview",
        new JsonObject(),
        status -> {
          JsonObject user = Json.object(status, "userInfo");
          return new Identity(Json.requiredString(user, "username"), Json.strings(user, "groups"));
        });
  }

  boolean mayEscalate(ObjectKey role) {
    var attributes = new JsonObject();
    Map.of(
            "verb",
            "escalate",
            "group",
            Kind.RBAC_GROUP,
            "resource",
            role.kind().resource(),
            "namespace",
            role.namespace(),
            "name",
            role.name())
        .forEach(attributes::addProperty);
    var spec = new JsonObject();
    spec.add("resourceAttributes", attributes);
    var body = new JsonObject();
    body.add("spec", spec);
    return review(
        role + " could not be created",
        "authorization.k8s.io/v1",
        "SelfSubjectAccessReview",
        body,
        status -> Json.flag(status, "allowed"));
  }

  /** Returns the refusal for an object outside {@code scope}. */
  static Failure outOfScope(ObjectKey key, Scope scope) {
    return Failures.of(
        Reason.OUT_OF_SCOPE,
        key
            + " is outside the scope, "
            + scope
            + ". "
            + (key.kind().isNamespaced()
                ? "Add its namespace to the Scope given to within (--within"
                : "Widen the scope with Scope.withClusterScoped (--cluster-scoped")
            + " on the command line).");
  }

  private @Nullable Stored delete(ObjectKey key, JsonObject options) {
    String attempt = key + " could not be deleted";
    options.addProperty("apiVersion", "v1");
    options.addProperty("kind", "DeleteOptions");
    options.addProperty("propagationPolicy", "Background"); // The other policies add a finalizer.
    Cluster.Response response =
        exchange.send(attempt, "DELETE", objectPath(key), JSON, options.toString());
    if (ServerErrors.isNotFound(response)
        || parse(attempt, response, json -> Json.string(json, "kind").equals("Status"))) {
      return null;
    }
    Stored last = object(attempt, key, response);
    return last.finalizers().isEmpty() ? null : last;
  }

  private <T> T review(
      String attempt,
      String apiVersion,
      String kind,
      JsonObject body,
      Function<JsonObject, T> read) {
    body.addProperty("apiVersion", apiVersion);
    body.addProperty("kind", kind);
    String path = "/apis/" + apiVersion + "/" + kind.toLowerCase(Locale.ROOT) + "s";
    Cluster.Response response = exchange.send(attempt, "POST", path, JSON, body.toString());
    if (response.status() == 404) {
      throw new RequestFailed(
          Reason.FORBIDDEN, attempt + ": the server has no " + kind + ". Upgrade it.");
    }
    return parse(attempt, response, json -> read.apply(Json.object(json, "status")));
  }

  private String objectPath(ObjectKey key) {
    // These would address the collection, where a DELETE removes everything.
    checkArgument(!Set.of("", ".", "..").contains(key.name()), "%s has no usable name", key);
    return collectionPath(key) + "/" + ESCAPER.escape(key.name());
  }

  private String collectionPath(ObjectKey key) {
    if (!scope.contains(key)) {
      throw new RequestFailed(outOfScope(key, scope), 0, Duration.ZERO);
    }
    return (key.kind().apiGroup().isEmpty() ? "/api/" : "/apis/")
        + key.kind().apiVersion()
        + (key.namespace().isEmpty() ? "" : "/namespaces/" + ESCAPER.escape(key.namespace()))
        + "/"
        + key.kind().resource();
  }

  private static Stored object(String attempt, ObjectKey key, Cluster.Response response) {
    return parse(
        attempt,
        response,
        json -> {
          Stored stored = ObjectReader.read(key.kind(), json);
          if (!stored.key().equals(key)) {
            throw new JsonParseException("another object");
          }
          return stored;
        });
  }

  private static <T> T parse(
      String attempt, Cluster.Response response, Function<JsonObject, T> read) {
    return parseText(attempt, response, read.compose(Json::parseObject));
  }

  private static <T> T parseText(
      String attempt, Cluster.Response response, Function<String, T> read) {
    if (response.status() / 100 != 2) {
      throw ServerErrors.explain(attempt, response);
    }
    try {
      return read.apply(response.body());
    } catch (JsonParseException e) {
      throw new RequestFailed(
          Reason.UNAVAILABLE,
          attempt
              + ": the answer is not what an API server sends. Check the client's address and any proxy.");
    }
  }
}
