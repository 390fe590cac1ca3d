package io.github.rbacapply.manifest;

import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import io.github.rbacapply.manifest.InputLimit.ValueCount;
import java.io.EOFException;
import java.io.IOException;
import java.io.Reader;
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
 * <p>Gson tells no position, so it gets the text in pieces that end with a token or a line.
 */
final class JsonDocuments {
  private static final Pattern START = Pattern.compile("\\s*+(---\\s++)?(\\[\\s*+)?\\{\\s*+\"");
  private static final Pattern BETWEEN_VALUES =
      Pattern.compile("(?md)\\s++|^---\\r?\\n|(#|//)[^\\r\\n]*+|/\\*(?s:.*?)\\*/");

  private final String text;
  private final ValueCount values;
  private int cursor;

  /** The line of the last character that the cursor has passed. */
  private int line = 1;

  /** Where the cursor stood when Gson began the current key or value. */
  private int tokenStart;

  private JsonDocuments(String text, ValueCount values) {
    this.text = text;
    this.values = values;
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
      documents.moveTo(documents.cursor + 1);
      problem = "not valid JSON: text between or after the objects. Remove it.";
    } catch (OpenQuote e) {
      problem = "not valid JSON: a quote is not closed on its line. Close it.";
    } catch (EOFException e) {
      problem = "the JSON ends too soon. Is the file truncated?";
    } catch (IOException | NumberFormatException e) { // Older Gsons throw that for a bad escape.
      int column = documents.cursor - text.lastIndexOf('\n', documents.cursor - 2) - 1;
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
    tokenStart = cursor;
    return node(new JsonReader(new Pieces()), 0);
  }

  private Node node(JsonReader json, int depth) throws IOException {
    JsonToken token = json.peek();
    InputLimit.DEPTH.check(depth, line);
    values.hold(1, line);
    tokenStart = cursor;
    return switch (token) {
      case BEGIN_OBJECT -> mapping(json, depth);
      case BEGIN_ARRAY -> sequence(json, depth);
      case STRING -> scalar(line, json.nextString(), Node.Style.QUOTED);
      case NUMBER -> scalar(line, json.nextString(), Node.Style.PLAIN);
      case BOOLEAN -> scalar(line, String.valueOf(json.nextBoolean()), Node.Style.PLAIN);
      default -> {
        json.nextNull();
        yield new Node.Null(line, false);
      }
    };
  }

  private Node.Scalar scalar(int start, String value, Node.Style style) throws IOException {
    InputLimit.VALUE_CHARACTERS.check(value.length(), start);
    if (line != start) {
      line = start;
      throw new OpenQuote();
    }
    return new Node.Scalar(start, value, style);
  }

  private Node sequence(JsonReader json, int depth) throws IOException {
    int start = line;
    var items = new ArrayList<Node>();
    json.beginArray();
    while (json.hasNext()) {
      items.add(node(json, depth + 1));
    }
    json.endArray();
    return new Node.Sequence(start, List.copyOf(items));
  }

  private Node mapping(JsonReader json, int depth) throws IOException {
    int start = line;
    var mapping = new MappingBuilder();
    json.beginObject();
    while (json.hasNext()) {
      values.hold(1, line);
      tokenStart = cursor;
      mapping.put(scalar(line, json.nextName(), Node.Style.QUOTED), node(json, depth + 1));
    }
    json.endObject();
    return mapping.build(start);
  }

  private void moveTo(int index) {
    for (; cursor < index; cursor++) {
      line += cursor > 0 && text.charAt(cursor - 1) == '\n' ? 1 : 0;
    }
  }

  private static final class OpenQuote extends IOException {
    private static final long serialVersionUID = 1;
  }

  private final class Pieces extends Reader {
    @Override
    public int read(char[] buffer, int offset, int length) {
      if (cursor == text.length()) {
        return -1;
      }
      InputLimit.LOOK_AHEAD.check(cursor - tokenStart, line);
      int start = cursor;
      int end = start + 1;
      int most = Math.min(start + length, text.length());
      while (end < most && "\n\"[]{}".indexOf(text.charAt(end - 1)) < 0) {
        end++;
      }
      text.getChars(start, end, buffer, offset);
      moveTo(end);
      return end - start;
    }

    @Override
    public void close() {}
  }
}
