package io.github.rbacapply.json;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonParseException;
import com.google.gson.TypeAdapter;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.MalformedJsonException;
import io.github.rbacapply.Internal;
import java.io.IOException;
import java.io.StringReader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads JSON and nothing looser, with any Gson from 2.10.1. Frameworks pin that version, which has
 * no strict mode and no limit on depth.
 */
@Internal
public final class StrictJson {
  private static final int MOST_DEPTH = 255;
  private static final Pattern CODE_UNIT = Pattern.compile("u\\p{XDigit}{4}");

  // Unlike JsonParser, this does not make the reader lenient.
  private static final TypeAdapter<JsonElement> TREES = new Gson().getAdapter(JsonElement.class);

  private StrictJson() {}

  /** Parses one value, and blank text as null. Anything else throws {@link JsonParseException}. */
  public static JsonElement parse(String text) {
    if (text.isBlank()) {
      return JsonNull.INSTANCE;
    }
    try {
      JsonReader reader = reader(text);
      JsonElement value = TREES.read(reader);
      var unused = reader.peek(); // Throws on trailing text.
      return value;
    } catch (IOException e) {
      throw new JsonParseException(e);
    }
  }

  private static JsonReader reader(String text) throws MalformedJsonException {
    check(text);
    return new JsonReader(new StringReader(text));
  }

  /** Refuses what a {@code JsonReader} lets pass by default. */
  private static void check(String text) throws MalformedJsonException {
    int depth = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '"') {
        i = endOfString(text, i + 1, text.length());
      } else if (c == '[' || c == '{') {
        require(++depth <= MOST_DEPTH, "nesting that is too deep", i);
      } else if (c == ']' || c == '}') {
        depth--;
      } else if (c >= 'A' && c <= 'Z') {
        boolean exponent = c == 'E' && i > 0 && Character.isDigit(text.charAt(i - 1));
        require(exponent, "a capital outside a string", i);
      }
    }
  }

  private static int endOfString(String text, int start, int end) throws MalformedJsonException {
    for (int i = start; i < end; i++) {
      char c = text.charAt(i);
      if (c == '"') {
        return i;
      }
      require(c >= ' ', "a control character in a string", i);
      if (c == '\\' && ++i < end && "\"\\/bfnrt".indexOf(text.charAt(i)) < 0) {
        Matcher unit = CODE_UNIT.matcher(text).region(i, end);
        require(unit.lookingAt(), "an invalid escape", i);
      }
    }
    return end;
  }

  private static void require(boolean valid, String fault, int index)
      throws MalformedJsonException {
    if (!valid) {
      throw new MalformedJsonException(fault + " at character " + (index + 1));
    }
  }
}
