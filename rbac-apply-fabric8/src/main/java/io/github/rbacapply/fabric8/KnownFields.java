package io.github.rbacapply.fabric8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.json.Schema;
import io.github.rbacapply.json.Struct;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.text.Text;

/**
 * Refuses a model's additional properties. A misspelt {@code resourceNames} lands there, and
 * dropping it would grant every name.
 */
final class KnownFields {
  private KnownFields() {}

  static void check(JsonObject object) {
    check(object, Schema.of(Kind.parse(Json.string(object, "kind")).orElseThrow()), "");
  }

  private static void check(JsonElement json, Struct<?> struct, String path) {
    if (json instanceof JsonArray array) {
      for (int i = 0; i < array.size(); i++) {
        check(array.get(i), struct, path + "[" + i + "]");
      }
    } else if (json instanceof JsonObject object) {
      for (String name : object.keySet()) {
        String fieldPath = path.isEmpty() ? name : path + "." + name;
        Struct.Field field = struct.fields().get(name);
        if (field == null) {
          throw new JsonParseException(
              fieldPath.equals("roleRef.namespace")
                  ? Schema.NO_ROLE_REF_NAMESPACE
                  : "unknown field %s. Remove it, or use one of %s."
                      .formatted(
                          Text.quoted(fieldPath), String.join(", ", struct.fields().keySet())));
        }
        if (field.struct() != null) {
          check(object.get(name), field.struct(), fieldPath);
        }
      }
    }
  }
}
