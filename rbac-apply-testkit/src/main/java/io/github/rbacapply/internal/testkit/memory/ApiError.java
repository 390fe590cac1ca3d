package io.github.rbacapply.internal.testkit.memory;

import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.internal.testkit.http.Replies;
import java.util.List;

/**
 * A refusal, worded as kube-apiserver words it, since callers tell refusals apart by their text.
 */
final class ApiError extends RuntimeException {
  private static final long serialVersionUID = 1;

  final int code;
  private final transient JsonObject status;

  ApiError(int code, String reason, String message) {
    super(message, null, false, false);
    this.code = code;
    this.status = Replies.failure(code, reason, message);
  }

  static ApiError badRequest(String message) {
    return new ApiError(400, "BadRequest", message);
  }

  /** Neither 404, which callers take for "absent", nor 5xx, which they retry. */
  static ApiError notModelled(String what) {
    return badRequest(
        "the in-memory cluster does not model " + what + "; use @RealCluster for this test");
  }

  static ApiError methodNotAllowed() {
    return new ApiError(
        405, "MethodNotAllowed", "the server does not allow this method on the requested resource");
  }

  static ApiError noSuchPath() {
    return new ApiError(404, "NotFound", "the server could not find the requested resource");
  }

  static ApiError notFound(ResourceType type, String name) {
    return new ApiError(404, "NotFound", describe(type, name) + " not found")
        .about(type.group, type.plural, name);
  }

  static ApiError alreadyExists(ResourceType type, JsonObject existing) {
    String prefix = Meta.isTerminating(existing) ? "object is being deleted: " : "";
    return new ApiError(
            409, "AlreadyExists", prefix + describe(type, Meta.name(existing)) + " already exists")
        .about(type.group, type.plural, Meta.name(existing));
  }

  static ApiError conflict(String group, String kind, String name, String cause) {
    return new ApiError(
            409,
            "Conflict",
            "Operation cannot be fulfilled on "
                + ResourceType.qualify(kind, group)
                + " "
                + quote(name)
                + ": "
                + cause)
        .about(group, kind, name);
  }

  static ApiError forbidden(String group, String resource, String name, String cause) {
    String object =
        ResourceType.qualify(resource, group) + (name.isEmpty() ? "" : " " + quote(name));
    return new ApiError(
            403, "Forbidden", (object.isEmpty() ? "" : object + " is ") + "forbidden: " + cause)
        .about(group, resource, name);
  }

  static ApiError invalid(String group, String kind, String name, List<JsonObject> causes) {
    List<String> lines =
        causes.stream()
            .map(
                cause -> JsonTree.string(cause, "field") + ": " + JsonTree.string(cause, "message"))
            .distinct()
            .toList();
    String all = lines.size() == 1 ? lines.get(0) : lines.toString();
    return new ApiError(
            422,
            "Invalid",
            ResourceType.qualify(kind, group) + " " + quote(name) + " is invalid: " + all)
        .about(group, kind, name)
        .because(causes);
  }

  static JsonObject cause(String reason, String field, String message) {
    return JsonTree.of("reason", reason, "message", message, "field", field);
  }

  static JsonObject details(String group, String kind, String name) {
    return JsonTree.of(
        "name",
        name.isEmpty() ? null : name,
        "group",
        group.isEmpty() ? null : group,
        "kind",
        kind.isEmpty() ? null : kind);
  }

  static String quote(String text) {
    return new JsonPrimitive(text).toString();
  }

  ApiError because(List<JsonObject> causes) {
    JsonTree.object(status, "details").add("causes", JsonTree.element(causes));
    return this;
  }

  JsonObject status() {
    return status;
  }

  private ApiError about(String group, String kind, String name) {
    status.add("details", details(group, kind, name));
    return this;
  }

  private static String describe(ResourceType type, String name) {
    return ResourceType.qualify(type.plural, type.group) + " " + quote(name);
  }
}
