package io.github.rbacapply.json;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.github.rbacapply.Internal;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One type of JSON object: its fields, and how they map to a value of the model and back.
 *
 * @param <T> the model's type
 */
@Internal
public final class Struct<T> {
  /** What a field holds. */
  public enum Type {
    TEXT,
    FLAG,
    TEXTS,
    TEXT_MAP,
    OBJECT,
    OBJECTS,
    /** A field that exists, and that this library does not read. */
    IGNORED
  }

  /** A field's type, with the struct of the objects that it holds, if any. */
  public record Field(Type type, @Nullable Struct<?> struct) {}

  /** Reads a value from the JSON of the whole struct. */
  interface Reader<V> {
    V in(JsonObject json);
  }

  private final Map<String, Field> fields = new LinkedHashMap<>();
  private final Map<String, Function<T, JsonElement>> writers = new LinkedHashMap<>();
  private final Reader<T> reader;

  /** {@code description} declares the fields, and returns how they make a value. */
  Struct(Function<Struct<T>.Builder, Reader<T>> description) {
    reader = description.apply(new Builder());
  }

  /** Returns the fields by name, in the order in which they are written. */
  public Map<String, Field> fields() {
    return Collections.unmodifiableMap(fields);
  }

  T read(JsonObject json) {
    return reader.in(json);
  }

  /** Leaves out what is empty, as the server does. */
  JsonObject write(T value) {
    var json = new JsonObject();
    writers.forEach((name, writer) -> Json.put(json, name, writer.apply(value)));
    return json;
  }

  /** Each call declares a field by its name and the model's getter, and returns its reader. */
  final class Builder {
    Reader<String> text(String name, Function<T, String> get) {
      declare(name, Type.TEXT, null, value -> new JsonPrimitive(get.apply(value)));
      // Cached objects repeat kinds, groups and names.
      return json -> Json.string(json, name).intern();
    }

    Reader<Boolean> flag(String name, Predicate<T> get) {
      declare(
          name,
          Type.FLAG,
          null,
          value -> get.test(value) ? new JsonPrimitive(true) : JsonNull.INSTANCE);
      return json -> Json.flag(json, name);
    }

    /** A flag for which absent is not the same as false. */
    Reader<Optional<Boolean>> optionalFlag(String name, Function<T, @Nullable Boolean> get) {
      declare(
          name,
          Type.FLAG,
          null,
          value ->
              get.apply(value) == null ? JsonNull.INSTANCE : new JsonPrimitive(get.apply(value)));
      return json -> Json.has(json, name) ? Optional.of(Json.flag(json, name)) : Optional.empty();
    }

    Reader<Set<String>> texts(String name, Function<T, Set<String>> get) {
      declare(name, Type.TEXTS, null, value -> Json.array(get.apply(value), JsonPrimitive::new));
      return json -> Json.sortedStrings(json, name);
    }

    Reader<Map<String, String>> textMap(String name, Function<T, Map<String, String>> get) {
      declare(name, Type.TEXT_MAP, null, value -> Json.textMap(get.apply(value)));
      return json -> Json.stringMap(json, name);
    }

    <V> Reader<V> object(String name, Struct<V> struct, Function<T, V> get) {
      declare(name, Type.OBJECT, struct, value -> struct.write(get.apply(value)));
      return json -> struct.read(Json.object(json, name));
    }

    <V> Reader<List<V>> objects(String name, Struct<V> struct, Function<T, Set<V>> get) {
      declare(name, Type.OBJECTS, struct, value -> Json.array(get.apply(value), struct::write));
      return json ->
          Json.list(json, name, (item, field) -> struct.read(Json.asObject(item, field)));
    }

    /** Declares fields that the model does not hold, and that are never written. */
    void unwritten(Type type, String... names) {
      List.of(names).forEach(name -> fields.put(name, new Field(type, null)));
    }

    private void declare(
        String name, Type type, @Nullable Struct<?> struct, Function<T, JsonElement> writer) {
      fields.put(name, new Field(type, struct));
      writers.put(name, writer);
    }
  }
}
