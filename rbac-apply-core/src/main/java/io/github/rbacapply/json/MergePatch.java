package io.github.rbacapply.json;

import com.google.common.collect.Sets;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.github.rbacapply.Internal;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import java.util.Objects;

/** JSON merge patches (RFC 7386), which leave alone every field that they do not name. */
@Internal
public final class MergePatch {
  private MergePatch() {}

  /**
   * Returns the patch that turns {@code actual} into {@code result}, pinned to the version read.
   */
  public static JsonObject between(Stored actual, RbacObject result) {
    JsonObject wanted = ObjectWriter.write(result, actual.unmodelled());
    JsonObject patch = difference(ObjectWriter.write(actual.object(), actual.unmodelled()), wanted);
    if (actual.repeatedSubjects() > 0) {
      patch.add("subjects", wanted.get("subjects"));
    }
    if (result instanceof Role role && !role.isAggregated() && patch.has("aggregationRule")) {
      patch.add("aggregationRule", JsonNull.INSTANCE);
    }
    JsonObject meta = Json.object(patch, "metadata");
    Json.put(meta, "resourceVersion", new JsonPrimitive(actual.resourceVersion()));
    patch.add("metadata", meta);
    return patch;
  }

  /** Returns a patched copy of {@code target}. */
  public static JsonObject apply(JsonObject target, JsonObject patch) {
    JsonObject result = target.deepCopy();
    for (String field : patch.keySet()) {
      JsonElement value = patch.get(field);
      if (value.isJsonNull()) {
        result.remove(field);
      } else if (value instanceof JsonObject inner) {
        result.add(field, apply(Json.object(result, field), inner));
      } else {
        result.add(field, value);
      }
    }
    return result;
  }

  private static JsonObject difference(JsonObject from, JsonObject to) {
    var patch = new JsonObject();
    for (String field : Sets.union(from.keySet(), to.keySet())) {
      JsonElement old = from.get(field);
      JsonElement wanted = to.get(field);
      if (!Objects.equals(old, wanted)) {
        patch.add(
            field,
            old instanceof JsonObject inner ? difference(inner, Json.object(to, field)) : wanted);
      }
    }
    return patch;
  }
}
