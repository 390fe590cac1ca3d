package io.github.rbacapply.internal.testkit.memory;

import com.google.gson.stream.JsonReader;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;

/** Finds the fields that a body gives twice, of which a parsed tree keeps no trace. */
final class DuplicateFields {
  private DuplicateFields() {}

  /** Returns the path of each, in a body that is known to be JSON. */
  static List<String> in(String body) {
    var paths = new ArrayList<String>();
    try {
      walk(new JsonReader(new StringReader(body)), paths);
    } catch (IOException e) {
      throw ApiError.badRequest("the body is not JSON: " + e.getMessage());
    }
    return paths;
  }

  private static void walk(JsonReader reader, List<String> paths) throws IOException {
    switch (reader.peek()) {
      case BEGIN_OBJECT -> {
        var seen = new HashSet<String>();
        reader.beginObject();
        while (reader.hasNext()) {
          if (!seen.add(reader.nextName())) {
            paths.add(reader.getPath().replaceFirst("^\\$\\.?", ""));
          }
          walk(reader, paths);
        }
        reader.endObject();
      }
      case BEGIN_ARRAY -> {
        reader.beginArray();
        while (reader.hasNext()) {
          walk(reader, paths);
        }
        reader.endArray();
      }
      default -> reader.skipValue();
    }
  }
}
