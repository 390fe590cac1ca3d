package io.github.rbacapply.internal.testkit.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.internal.testkit.http.RequestInfo;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Predicate;

/** Lists, in pages that all show the moment of the first. */
final class Reads {
  private Reads() {}

  static JsonObject get(Store store, ServedRequest served, ResourceType type) {
    requestedVersion(store, served.request());
    return type.present(store.get(type, served.namespaceOf(type), served.request().name()));
  }

  static JsonObject list(Store store, ServedRequest served, ResourceType type) {
    RequestInfo request = served.request();
    Options.checkList(request);
    Predicate<JsonObject> selected = Selectors.of(request);
    boolean cached =
        request.query("resourceVersion").equals("0") && request.query("continue").isEmpty();
    int limit = cached ? 0 : number(request, "limit");
    Position from = start(store, request, limit);
    var items = new ArrayList<JsonObject>();
    var next = from;
    int unread = 0;
    for (var entry : store.snapshot(type, served.namespaceOf(type), from.version()).entrySet()) {
      if (limit > 0 && items.size() == limit) {
        unread++;
      } else if (entry.getKey().compareTo(from.afterKey()) > 0 && selected.test(entry.getValue())) {
        items.add(entry.getValue());
        next = new Position(from.version(), entry.getKey());
      }
    }
    // With a selector the server cannot count what remains without reading it, so it does not.
    boolean counted =
        unread > 0
            && request.query("labelSelector").isEmpty()
            && request.query("fieldSelector").isEmpty();
    return listOf(
        type,
        JsonTree.of(
            "resourceVersion",
            Integer.toString(from.version()),
            "continue",
            unread > 0 ? next.token() : null,
            "remainingItemCount",
            counted ? unread : null),
        items);
  }

  private static Position start(Store store, RequestInfo request, int limit) {
    if (!request.query("continue").isEmpty()) {
      if (number(request, "resourceVersion") > 0) {
        throw ApiError.badRequest("specifying resource version is not allowed when using continue");
      }
      return Position.parse(request.query("continue"));
    }
    int version = requestedVersion(store, request);
    String match = request.query("resourceVersionMatch");
    // A limit makes a bare version exact, as it did before there was a way to say so.
    boolean exact = version > 0 && (match.equals("Exact") || (match.isEmpty() && limit > 0));
    return new Position(exact ? version : store.version(), "");
  }

  /** Returns the version that a read asks for, or 0 if any will do. */
  private static int requestedVersion(Store store, RequestInfo request) {
    String text = request.query("resourceVersion");
    if (!text.matches("\\d*")) {
      throw ApiError.badRequest("invalid resource version: " + ApiError.quote(text));
    }
    int version = number(request, "resourceVersion");
    if (version > store.version()) {
      var error =
          new ApiError(
              504,
              "Timeout",
              "Timeout: Too large resource version: " + text + ", current: " + store.version());
      error.status().add("details", JsonTree.of("retryAfterSeconds", 1));
      throw error.because(
          List.of(
              JsonTree.of(
                  "reason", "ResourceVersionTooLarge", "message", "Too large resource version")));
    }
    return version;
  }

  static JsonObject listOf(ResourceType type, JsonObject metadata, List<JsonObject> items) {
    return JsonTree.of(
        "kind",
        type.kind + "List",
        "apiVersion",
        type.apiVersion(),
        "metadata",
        metadata,
        "items",
        items);
  }

  /** Returns a numeric query parameter, or 0 if it is absent. */
  static int number(RequestInfo request, String parameter) {
    String text = request.query(parameter);
    try {
      return text.isEmpty()
          ? 0
          : (int) Math.max(0, Math.min(Long.parseLong(text), Integer.MAX_VALUE));
    } catch (NumberFormatException e) {
      throw ApiError.badRequest(parameter + " must be a number, but is " + ApiError.quote(text));
    }
  }

  private record Position(int version, String afterKey) {
    static Position parse(String token) {
      try {
        String text = new String(Base64.getUrlDecoder().decode(token), UTF_8);
        int space = text.indexOf(' ');
        return new Position(
            Integer.parseUnsignedInt(text.substring(0, Math.max(space, 0))),
            text.substring(space + 1));
      } catch (IllegalArgumentException e) {
        throw ApiError.badRequest("invalid continue token: continue key is not valid");
      }
    }

    String token() {
      return Base64.getUrlEncoder()
          .withoutPadding()
          .encodeToString((version + " " + afterKey).getBytes(UTF_8));
    }
  }
}
