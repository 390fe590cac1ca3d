package io.github.rbacapply.internal.testkit.http;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and builds JSON trees in which, as in Kubernetes, absent, null and empty are alike. */
public final class JsonTree {
  private JsonTree() {}

  /** Builds an object from alternating names and values. Null values are left out. */
  public static JsonObject of(@Nullable Object... namesAndValues) {
    var object = new JsonObject();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      Object value = namesAndValues[i + 1];
      if (value != null) {
        object.add(String.valueOf(namesAndValues[i]), element(value));
      }
    }
    return object;
  }

  /** Converts a string, number, boolean, iterable or tree. */
  public static JsonElement element(Object value) {
    if (value instanceof JsonElement element) {
      return element;
    } else if (value instanceof Iterable<?> items) {
      var array = new JsonArray();
      items.forEach(item -> array.add(element(item)));
      return array;
    } else if (value instanceof Boolean flag) {
      return new JsonPrimitive(flag);
    } else if (value instanceof Number number) {
      return new JsonPrimitive(number);
    }
    return new JsonPrimitive(value.toString());
  }

  /** Returns the object that {@code text} holds, or an empty one if it holds anything else. */
  public static JsonObject parseOrEmpty(String text) {
    try {
      return object(JsonParser.parseString(text));
    } catch (JsonParseException notJson) {
      return new JsonObject();
    }
  }

  /** Returns the value at a path, or JSON null. */
  public static JsonElement at(JsonElement root, String... path) {
    JsonElement current = root;
    for (String name : path) {
      if (!(current instanceof JsonObject object) || !object.has(name)) {
        return JsonNull.INSTANCE;
      }
      current = object.get(name);
    }
    return current;
  }

  /** Returns the object at a path, or a detached empty one. */
  public static JsonObject object(JsonElement root, String... path) {
    return at(root, path) instanceof JsonObject object ? object : new JsonObject();
  }

  /** Returns the text at a path, or the empty string. */
  public static String string(JsonElement root, String... path) {
    return at(root, path) instanceof JsonPrimitive value ? value.getAsString() : "";
  }

  /** Returns the items of the array at a path, or none. */
  public static List<JsonElement> items(JsonElement root, String... path) {
    return at(root, path) instanceof JsonArray array ? array.asList() : List.of();
  }

  /** Returns the strings of the array at a path, or none. */
  public static List<String> strings(JsonElement root, String... path) {
    var strings = new ArrayList<String>();
    for (JsonElement item : items(root, path)) {
      strings.add(string(item));
    }
    return strings;
  }
}
