package io.github.rbacapply.manifest;

import com.google.gson.stream.JsonReader;
import io.github.rbacapply.internal.json.StrictJson;
import io.github.rbacapply.manifest.InputLimit.ValueCount;
import java.io.EOFException;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Builds trees from one JSON value or several in a row. YAML parsers refuse the latter, and some
 * valid JSON too: tabs, long keys, raw control characters.
 *
 * <p>Gson tells no position, so a cursor passes over each token as Gson is asked for it.
 */
final class JsonDocuments {
  private static final Pattern START = Pattern.compile("\\s*+(---\\s++)?(\\[\\s*+)?\\{\\s*+\"");
  private static final Pattern BETWEEN_VALUES =
      Pattern.compile("(?md)\\s++|^---\\r?\\n|(#|//)[^\\r\\n]*+|/\\*(?s:.*?)\\*/");
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)\"[^\"\\\\]*+(?:\\\\.[^\"\\\\]*+)*+\"?|[\\[\\]{}]|[^ \t\r\n,:\\[\\]{}]++");

  private final Matcher token;
  private final String text;
  private final ValueCount values;
  private int cursor;
  private int line = 1;

  private JsonDocuments(String text, ValueCount values) {
    this.text = text;
    this.values = values;
    token = TOKEN.matcher(text);
  }

  static boolean startsLikeJson(String text) {
    return START.matcher(text).lookingAt();
  }

  /**
   * Hands over each value in turn, so that only one is in memory. Returns the fault if the text is
   * not JSON, though it may still be YAML in flow style.
   */
  static Optional<LineProblem> forEach(String text, ValueCount values, Consumer<Node> action) {
    var documents = new JsonDocuments(text, values);
    String problem;
    try {
      while (documents.hasNext()) {
        action.accept(documents.document());
      }
      if (documents.cursor == text.length()) {
        return Optional.empty();
      }
      problem = "not valid JSON: text between or after the objects. Remove it.";
    } catch (EOFException e) {
      problem = "the JSON ends too soon. Is the file truncated?";
    } catch (IOException e) {
      int column = documents.cursor - text.lastIndexOf('\n', documents.cursor - 1) - 1;
      problem =
          "not valid JSON by column %d. Check quotes, commas and brackets; is the file truncated?"
              .formatted(column);
    }
    return Optional.of(new LineProblem(documents.line, problem));
  }

  private boolean hasNext() {
    Matcher between = BETWEEN_VALUES.matcher(text).useAnchoringBounds(false);
    while (between.region(cursor, text.length()).lookingAt()) {
      moveTo(between.end());
    }
    return text.startsWith("{", cursor) || text.startsWith("[", cursor);
  }

  private Node document() throws IOException {
    var rest = new StringReader(text);
    var unused = rest.skip(cursor);
    var json = new JsonReader(rest);
    passToken();
    return node(json, 0);
  }

  /** Reads the value whose first token the cursor has just passed. */
  private Node node(JsonReader json, int depth) throws IOException {
    InputLimit.DEPTH.check(depth, line);
    values.hold(1, line);
    return switch (json.peek()) {
      case BEGIN_OBJECT -> mapping(json, depth);
      case BEGIN_ARRAY -> sequence(json, depth);
      case STRING -> new Node.Scalar(line, json.nextString(), Node.Style.QUOTED);
      case NUMBER -> new Node.Scalar(line, json.nextString(), Node.Style.PLAIN);
      case BOOLEAN -> new Node.Scalar(line, String.valueOf(json.nextBoolean()), Node.Style.PLAIN);
      default -> {
        json.nextNull();
        yield new Node.Null(line, false);
      }
    };
  }

  private Node sequence(JsonReader json, int depth) throws IOException {
    int start = line;
    var items = new ArrayList<Node>();
    json.beginArray();
    for (passToken(); json.hasNext(); passToken()) {
      items.add(node(json, depth + 1));
    }
    json.endArray();
    return new Node.Sequence(start, List.copyOf(items));
  }

  private Node mapping(JsonReader json, int depth) throws IOException {
    int start = line;
    var mapping = new MappingBuilder();
    json.beginObject();
    for (passToken(); json.hasNext(); passToken()) {
      var key = new Node.Scalar(line, json.nextName(), Node.Style.QUOTED);
      values.hold(1, line);
      passToken();
      mapping.put(key, node(json, depth + 1));
    }
    json.endObject();
    return mapping.build(start);
  }

  /** Passes a bracket, a string or a literal, and refuses one too long before Gson builds it. */
  private void passToken() throws IOException {
    // A search with the pattern would spend most of its time on indentation.
    while (cursor < text.length() && " \n,:\t\r".indexOf(text.charAt(cursor)) >= 0) {
      moveTo(cursor + 1);
    }
    if (token.region(cursor, text.length()).lookingAt()) {
      cursor = token.end();
      InputLimit.VALUE_CHARACTERS.check(cursor - token.start(), line);
      StrictJson.check(text, token.start(), cursor);
    }
  }

  private void moveTo(int index) {
    for (; cursor < index; cursor++) {
      line += text.charAt(cursor) == '\n' ? 1 : 0;
    }
  }
}
