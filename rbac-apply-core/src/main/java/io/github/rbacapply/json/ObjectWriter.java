package io.github.rbacapply.json;

import com.google.gson.JsonObject;
import io.github.rbacapply.Internal;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.RbacObject;
import java.util.List;

/** Writes objects as the server stores them: defaults filled in, empty fields left out. */
@Internal
public final class ObjectWriter {
  private ObjectWriter() {}

  /** Returns {@code object} with the unmodelled fields of its predecessor put back. */
  public static JsonObject write(RbacObject object, String unmodelled) {
    JsonObject json = Schema.of(object.key().kind()).write(object);
    if (unmodelled.isEmpty()) {
      return json;
    }
    JsonObject rest = Json.parseObject(unmodelled);
    if (object instanceof Binding) {
      rest.asMap().forEach(json.asMap()::putIfAbsent);
    } else {
      List<JsonObject> detailed = Json.objects(rest, "secrets");
      List<JsonObject> named = Json.objects(json, "secrets");
      Json.put(json, "secrets", Json.array(named, secret -> namesake(secret, detailed)));
    }
    return json;
  }

  /** Returns the labels, annotations and owner references of a {@code metadata} field. */
  public static JsonObject metadata(Metadata metadata) {
    return Schema.METADATA.write(new Schema.ObjectMeta("", "", metadata));
  }

  private static JsonObject namesake(JsonObject secret, List<JsonObject> detailed) {
    return detailed.stream()
        .filter(other -> Json.string(other, "name").equals(Json.string(secret, "name")))
        .findFirst()
        .orElse(secret);
  }
}
