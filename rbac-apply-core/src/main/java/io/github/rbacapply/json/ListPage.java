package io.github.rbacapply.json;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import io.github.rbacapply.Internal;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Stored;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * One page of a server's list.
 *
 * @param items its objects
 * @param next the token for the next page; empty on the last
 * @param remaining how many objects follow; 0 if the server does not say
 */
@Internal
public record ListPage(List<Stored> items, String next, long remaining) {
  /** How many objects a list asks for. */
  public static final int SIZE = 2_500;

  /**
   * Reads a page one item at a time, and keeps little of {@code managedFields}, which can be most
   * of it.
   *
   * @throws JsonParseException if the text is not a list of this kind
   */
  public static ListPage read(Kind kind, String text) {
    var items = new ArrayList<Stored>();
    JsonObject meta = read(kind.toString(), text, item -> items.add(ObjectReader.read(kind, item)));
    return new ListPage(
        items,
        Json.string(meta, "continue"),
        Json.has(meta, "remainingItemCount") ? Json.integer(meta, "remainingItemCount") : 0);
  }

  /** Gives each item of a page of any kind to {@code onItem}, and returns the list's metadata. */
  public static JsonObject read(String kind, String text, Consumer<JsonObject> onItem) {
    var list = new JsonObject();
    try (JsonReader reader = new JsonReader(new StringReader(text))) {
      reader.beginObject();
      while (reader.hasNext()) {
        String field = reader.nextName();
        if (field.equals("items") && reader.peek() != JsonToken.NULL) {
          reader.beginArray();
          while (reader.hasNext()) {
            onItem.accept(object(reader, /* isMetadata= */ false));
          }
          reader.endArray();
        } else {
          list.add(field, JsonParser.parseReader(reader));
        }
      }
      reader.endObject();
      var unused = reader.peek(); // A strict reader throws on trailing text.
    } catch (IOException | IllegalStateException e) {
      throw new JsonParseException("not a list", e);
    }
    if (!Json.string(list, "kind").equals(kind + "List")) {
      throw new JsonParseException("not a list of this kind");
    }
    return Json.object(list, "metadata");
  }

  /** Parses one object, or a watch's event about one, as sparingly as an item of a list. */
  public static JsonObject parseItem(String text) {
    try (JsonReader reader = new JsonReader(new StringReader(text))) {
      JsonObject item = object(reader, /* isMetadata= */ false);
      var unused = reader.peek(); // A strict reader throws on trailing text.
      return item;
    } catch (IOException | IllegalStateException e) {
      throw new JsonParseException("not an object", e);
    }
  }

  /** Reads an item, or the metadata inside one. */
  private static JsonObject object(JsonReader reader, boolean isMetadata) throws IOException {
    var json = new JsonObject();
    reader.beginObject();
    while (reader.hasNext()) {
      String field = reader.nextName();
      if (!isMetadata
          && (field.equals("metadata") || field.equals("object"))
          && reader.peek() == JsonToken.BEGIN_OBJECT) {
        json.add(field, object(reader, field.equals("metadata")));
      } else if (isMetadata && field.equals("managedFields")) {
        json.add(field, fieldManagers(reader));
      } else {
        json.add(field, JsonParser.parseReader(reader));
      }
    }
    reader.endObject();
    return json;
  }

  /** Reads {@code managedFields} for who has written, and how. */
  private static JsonArray fieldManagers(JsonReader reader) throws IOException {
    var entries = new JsonArray();
    if (reader.peek() != JsonToken.BEGIN_ARRAY) {
      reader.skipValue();
      return entries;
    }
    reader.beginArray();
    while (reader.hasNext()) {
      var entry = new JsonObject();
      reader.beginObject();
      while (reader.hasNext()) {
        String field = reader.nextName();
        if (field.equals("manager") || field.equals("operation")) {
          entry.addProperty(field, reader.nextString());
        } else {
          reader.skipValue();
        }
      }
      reader.endObject();
      entries.add(entry);
    }
    reader.endArray();
    return entries;
  }
}
