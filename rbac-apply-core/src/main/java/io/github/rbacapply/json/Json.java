package io.github.rbacapply.json;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.primitives.Longs;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import io.github.rbacapply.Internal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Typed access to JSON. An absent or null field reads as empty, as it does in Kubernetes; a field
 * of the wrong type throws {@link JsonParseException}.
 */
@Internal
public final class Json {
  private static final JsonPrimitive NO_TEXT = new JsonPrimitive("");

  private Json() {}

  /** Parses strict JSON whose top level is an object. */
  public static JsonObject parseObject(String text) {
    return asObject(StrictJson.parse(text), "the document");
  }

  /** Returns whether the field is present and not null. */
  public static boolean has(JsonObject json, String field) {
    JsonElement value = json.get(field);
    return value != null && !value.isJsonNull();
  }

  public static String string(JsonObject json, String field) {
    JsonElement value = json.get(field);
    return value == null || value.isJsonNull() ? "" : asString(value, field);
  }

  /** Returns a text field that must be present. */
  public static String requiredString(JsonObject json, String field) {
    return asString(json.get(field), field);
  }

  /** Returns a whole number that must be present. */
  public static long integer(JsonObject json, String field) {
    if (json.get(field) instanceof JsonPrimitive value && value.isNumber()) {
      Long number = Longs.tryParse(value.getAsString());
      if (number != null) {
        return number;
      }
    }
    throw wrongType(field, "a whole number");
  }

  public static boolean flag(JsonObject json, String field) {
    if (!has(json, field)) {
      return false;
    }
    if (json.get(field) instanceof JsonPrimitive value && value.isBoolean()) {
      return value.getAsBoolean();
    }
    throw wrongType(field, "true or false");
  }

  public static JsonObject object(JsonObject json, String field) {
    return has(json, field) ? asObject(json.get(field), field) : new JsonObject();
  }

  public static List<JsonObject> objects(JsonObject json, String field) {
    return list(json, field, Json::asObject);
  }

  /** Returns a list of texts, in order and without repeats. */
  public static Set<String> strings(JsonObject json, String field) {
    return ImmutableSet.copyOf(list(json, field, Json::asString));
  }

  /** Sorts as the model does, which then need not copy. */
  static Set<String> sortedStrings(JsonObject json, String field) {
    List<String> strings = list(json, field, Json::asString);
    return strings.isEmpty() ? ImmutableSortedSet.of() : ImmutableSortedSet.copyOf(strings);
  }

  /** Interns the strings, since thousands of cached objects have the same labels. */
  public static Map<String, String> stringMap(JsonObject json, String field) {
    var map = ImmutableSortedMap.<String, String>naturalOrder();
    for (var entry : object(json, field).entrySet()) {
      map.put(entry.getKey().intern(), asString(entry.getValue(), field).intern());
    }
    return map.buildOrThrow();
  }

  public static <T> JsonArray array(
      Collection<T> values, Function<T, ? extends JsonElement> toJson) {
    var array = new JsonArray(values.size());
    values.forEach(value -> array.add(toJson.apply(value)));
    return array;
  }

  static JsonObject textMap(Map<String, String> values) {
    var map = new JsonObject();
    values.forEach(map::addProperty);
    return map;
  }

  /** Sets a field unless the value is null or empty, as the server does. */
  static void put(JsonObject json, String field, JsonElement value) {
    boolean empty =
        value.isJsonNull()
            || value.equals(NO_TEXT)
            || (value instanceof JsonArray list && list.isEmpty())
            || (value instanceof JsonObject object && object.size() == 0);
    if (!empty) {
      json.add(field, value);
    }
  }

  /** Sets a list of texts unless it is empty. */
  public static void putStrings(JsonObject json, String field, Collection<String> values) {
    put(json, field, array(values, JsonPrimitive::new));
  }

  /** Sets a boolean field unless it is false. */
  public static void putFlag(JsonObject json, String field, boolean value) {
    if (value) {
      json.addProperty(field, true);
    }
  }

  /** Returns a list, each element of which is read with the field's name. */
  static <T> List<T> list(JsonObject json, String field, BiFunction<JsonElement, String, T> read) {
    JsonElement value = json.get(field);
    if (value == null || value.isJsonNull()) {
      return List.of();
    }
    if (!(value instanceof JsonArray array)) {
      throw wrongType(field, "a list");
    }
    var values = new ArrayList<T>(array.size());
    for (int i = 0; i < array.size(); i++) {
      values.add(read.apply(array.get(i), field));
    }
    return values;
  }

  static JsonObject asObject(@Nullable JsonElement element, String field) {
    if (element instanceof JsonObject object) {
      return object;
    }
    throw wrongType(field, "an object");
  }

  private static String asString(@Nullable JsonElement element, String field) {
    if (element instanceof JsonPrimitive value && value.isString()) {
      return value.getAsString();
    }
    throw wrongType(field, "text");
  }

  private static JsonParseException wrongType(String field, String type) {
    return new JsonParseException("expected " + type + " in " + field);
  }
}
