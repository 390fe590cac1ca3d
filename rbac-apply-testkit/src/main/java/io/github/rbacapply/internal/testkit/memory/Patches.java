package io.github.rbacapply.internal.testkit.memory;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Applies merge, strategic merge and JSON patches. */
final class Patches {
  /** The lists that a strategic patch merges, by the field that identifies an item. */
  private static final Map<String, String> MERGE_KEYS =
      Map.of("finalizers", "", "ownerReferences", "uid", "secrets", "name");

  private Patches() {}

  /** Returns the patch of a request, or throws if its type or syntax is wrong. */
  static UnaryOperator<JsonElement> parse(String mediaType, String body) {
    return switch (mediaType) {
      case "application/merge-patch+json" -> target -> merge(target, objectPatch(body), Map.of());
      case "application/strategic-merge-patch+json" -> {
        if (Pattern.compile("\"\\$(patch|retainKeys|setElementOrder/|deleteFromPrimitiveList/)")
            .matcher(body)
            .find()) {
          throw ApiError.notModelled("directives in a strategic merge patch");
        }
        yield target -> merge(target, objectPatch(body), MERGE_KEYS);
      }
      case "application/json-patch+json" -> target -> applyOperations(target, Decoder.parse(body));
      case "application/apply-patch+yaml" -> throw ApiError.notModelled("server-side apply");
      default ->
          throw new ApiError(
              415,
              "UnsupportedMediaType",
              "the body of the request was in an unknown format - accepted media types include:"
                  + " application/json-patch+json, application/merge-patch+json, application/strategic-merge-patch+json");
    };
  }

  private static JsonObject objectPatch(String body) {
    if (Decoder.parse(body) instanceof JsonObject patch) {
      return patch;
    }
    throw ApiError.badRequest("error decoding patch: it must be an object");
  }

  private static JsonElement merge(
      JsonElement target, JsonElement patch, Map<String, String> mergeKeys) {
    if (!(patch instanceof JsonObject changes)) {
      return patch;
    }
    JsonObject result = JsonTree.object(target);
    changes
        .asMap()
        .forEach(
            (name, change) -> {
              String mergeKey = mergeKeys.get(name);
              if (change.isJsonNull()) {
                result.remove(name);
              } else if (mergeKey != null && change.isJsonArray()) {
                result.add(
                    name,
                    mergeList(JsonTree.items(result, name), JsonTree.items(change), mergeKey));
              } else {
                result.add(name, merge(JsonTree.at(result, name), change, mergeKeys));
              }
            });
    return result;
  }

  private static JsonElement mergeList(
      List<JsonElement> stored, List<JsonElement> changes, String mergeKey) {
    Function<JsonElement, JsonElement> identity =
        item -> mergeKey.isEmpty() ? item : JsonTree.at(item, mergeKey);
    Map<JsonElement, JsonElement> merged = new LinkedHashMap<>();
    changes.forEach(change -> merged.put(identity.apply(change), change));
    stored.forEach(
        item ->
            merged.merge(
                identity.apply(item), item, (change, same) -> merge(same, change, Map.of())));
    return JsonTree.element(merged.values());
  }

  private static JsonElement applyOperations(JsonElement target, JsonElement operations) {
    if (!operations.isJsonArray()) {
      throw ApiError.badRequest("error decoding patch: it must be an array");
    }
    // The holder gives the whole document, whose pointer is "", a parent like any other value.
    JsonObject holder = JsonTree.of("", target);
    for (JsonElement operation : JsonTree.items(operations)) {
      Pointer path = Pointer.resolve(holder, JsonTree.string(operation, "path"));
      JsonElement value = JsonTree.at(operation, "value");
      switch (JsonTree.string(operation, "op")) {
        case "add" -> path.add(value);
        case "remove" -> path.remove();
        case "replace" -> {
          if (path.isAbsentField()) {
            throw ApiError.notModelled("a JSON patch that replaces an absent field");
          }
          path.remove();
          path.add(value);
        }
        case "copy" ->
            path.add(Pointer.resolve(holder, JsonTree.string(operation, "from")).get().deepCopy());
        case "move" ->
            path.add(Pointer.resolve(holder, JsonTree.string(operation, "from")).remove());
        case "test" -> {
          if (path.isAbsentField() && value.isJsonNull()) {
            throw ApiError.notModelled("a JSON patch that tests an absent field for null");
          } else if (!path.get().equals(value)) {
            throw rejected();
          }
        }
        default -> throw rejected();
      }
    }
    return JsonTree.at(holder, "");
  }

  private static ApiError rejected() {
    return new ApiError(
        422, "Invalid", "the server rejected our request due to an error in our request");
  }

  private record Pointer(JsonElement parent, String step) {
    static Pointer resolve(JsonObject holder, String pointer) {
      Pointer current = new Pointer(holder, "");
      for (String step : Iterables.skip(Splitter.on('/').split(pointer), 1)) {
        current = new Pointer(current.get(), step.replace("~1", "/").replace("~0", "~"));
      }
      return current;
    }

    boolean isAbsentField() {
      return parent instanceof JsonObject object && !object.has(step);
    }

    JsonElement get() {
      if (parent instanceof JsonArray array) {
        return array.get(index(array.size() - 1));
      } else if (parent instanceof JsonObject object && object.has(step)) {
        return object.get(step);
      }
      throw rejected();
    }

    JsonElement remove() {
      JsonElement removed = get();
      if (parent instanceof JsonArray array) {
        array.remove(index(array.size() - 1));
      } else {
        JsonTree.object(parent).remove(step);
      }
      return removed;
    }

    void add(JsonElement value) {
      if (parent instanceof JsonArray array) {
        array.asList().add(step.equals("-") ? array.size() : index(array.size()), value);
      } else if (parent instanceof JsonObject object) {
        object.add(step, value);
      } else {
        throw rejected();
      }
    }

    private int index(int highest) {
      if (step.matches("-\\d+")) {
        throw ApiError.notModelled("a negative index in a JSON patch");
      } else if (!step.matches("\\d{1,9}") || Integer.parseInt(step) > highest) {
        throw rejected();
      }
      return Integer.parseInt(step);
    }
  }
}
