package io.github.rbacapply.json;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Sets;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.github.rbacapply.Internal;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Reads objects as a server or a client's model spells them. It throws {@link JsonParseException}
 * for what no server would store.
 */
@Internal
public final class ObjectReader {
  private static final Set<String> BINDING_FIELDS =
      ImmutableSortedSet.copyOf(
          String.CASE_INSENSITIVE_ORDER, Schema.of(Kind.ROLE_BINDING).fields().keySet());

  private ObjectReader() {}

  /** Reads an object. The kind is given, since the items of a list carry none. */
  public static Stored read(Kind kind, JsonObject json) {
    JsonObject meta = Json.object(json, "metadata");
    RbacObject object = Schema.of(kind).read(json);
    int repeats =
        object instanceof Binding binding && Json.has(json, "subjects")
            ? json.getAsJsonArray("subjects").size() - binding.subjects().size()
            : 0;
    return new Stored(
        object,
        Json.string(meta, "uid"),
        Json.string(meta, "resourceVersion"),
        List.copyOf(Json.strings(meta, "finalizers")),
        Json.has(meta, "deletionTimestamp"),
        repeats,
        unmodelled(kind, json),
        fieldManagers(meta, "Apply"),
        fieldManagers(meta, "Update"));
  }

  private static List<String> fieldManagers(JsonObject meta, String operation) {
    var managers = new ArrayList<String>();
    for (JsonObject entry : Json.objects(meta, "managedFields")) {
      if (Json.string(entry, "operation").equals(operation)) {
        managers.add(Json.string(entry, "manager"));
      }
    }
    return managers;
  }

  /** Reads the labels, annotations and owner references of a {@code metadata} field. */
  public static Metadata metadata(JsonObject meta) {
    return Schema.METADATA.read(meta).metadata();
  }

  /**
   * Keeps what a write could lose: a replace makes a binding anew, and a patch replaces a whole
   * list. A field that the model knows is never kept, in any letter case, since a server may read
   * {@code Subjects} as {@code subjects}.
   */
  public static String unmodelled(Kind kind, JsonObject json) {
    var rest = new JsonObject();
    if (kind.isBinding()) {
      Sets.difference(json.keySet(), BINDING_FIELDS)
          .forEach(field -> rest.add(field, json.get(field)));
    } else if (kind == Kind.SERVICE_ACCOUNT && json.has("secrets")) {
      List<JsonObject> detailed =
          Json.objects(json, "secrets").stream().filter(secret -> secret.size() > 1).toList();
      Json.put(rest, "secrets", Json.array(detailed, secret -> secret));
    }
    return rest.size() == 0 ? "" : rest.toString();
  }
}
