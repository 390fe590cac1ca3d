package io.github.rbacapply.manifest;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import io.github.rbacapply.internal.text.Text;
import java.io.EOFException;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/**
 * Builds trees from one JSON value or several in a row. YAML parsers refuse the latter, and some
 * valid JSON too: tabs, long keys, raw control characters.
 */
final class JsonDocuments {
  private static final Pattern START = Pattern.compile("\\s*+(---\\s++)?(\\[\\s*+)?\\{\\s*+\"");

  private final Lines lines;
  private final JsonReader json;
  private boolean started;

  private JsonDocuments(String text) {
    lines = new Lines(text);
    json = new JsonReader(lines);
  }

  /** Text that is not JSON, though it may still be YAML in flow style. */
  static final class NotJson extends Exception {
    private static final long serialVersionUID = 1L;

    final Fault fault;

    NotJson(Fault fault) {
      this.fault = fault;
    }
  }

  static boolean startsLikeJson(String text) {
    return START.matcher(text).lookingAt();
  }

  /** Hands over each value in turn, so that only one is in memory. */
  static void forEach(String text, InputLimits limits, Consumer<Node> action) throws NotJson {
    var documents = new JsonDocuments(text);
    try {
      while (documents.hasNext()) {
        action.accept(documents.node(limits, 0));
      }
    } catch (EOFException e) {
      throw new NotJson(
          new Fault(documents.lines.line, "the JSON ends too soon. Is the file truncated?"));
    } catch (IOException e) {
      // Gson's message ends in a position and in advice for programmers.
      String cause =
          String.valueOf(e.getMessage())
              .replaceAll("(?s)^Use JsonReader.*malformed JSON| path \\$.*", "")
              .replaceAll(" at line \\d+", " at");
      throw new NotJson(
          new Fault(
              documents.lines.line,
              "not valid JSON: "
                  + Text.shortened(cause.strip(), 200)
                  + ". Check quotes, commas and brackets; is the file truncated?"));
    }
  }

  /** Gson takes a second top-level value only while lenient. */
  private boolean hasNext() throws IOException {
    json.setStrictness(started ? Strictness.LENIENT : Strictness.STRICT);
    started = true;
    lines.startValue();
    lines.betweenValues = true;
    JsonToken token = json.peek();
    lines.betweenValues = false;
    json.setStrictness(Strictness.STRICT);
    if (token != JsonToken.END_DOCUMENT
        && token != JsonToken.BEGIN_OBJECT
        && token != JsonToken.BEGIN_ARRAY) {
      throw new IOException("text between or after the objects");
    }
    return token != JsonToken.END_DOCUMENT;
  }

  private Node node(InputLimits limits, int depth) throws IOException {
    lines.startValue();
    JsonToken token = json.peek();
    int line = lines.line;
    InputLimits.checkDepth(depth, line);
    limits.hold(1, line);
    return switch (token) {
      case BEGIN_OBJECT -> mapping(limits, line, depth);
      case BEGIN_ARRAY -> sequence(limits, line, depth);
      case STRING -> new Node.Scalar(line, json.nextString(), Node.Style.QUOTED);
      case NUMBER -> new Node.Scalar(line, json.nextString(), Node.Style.PLAIN);
      case BOOLEAN -> new Node.Scalar(line, String.valueOf(json.nextBoolean()), Node.Style.PLAIN);
      case NULL -> {
        json.nextNull();
        yield new Node.Null(line, false);
      }
      default -> throw new IOException("a value is missing");
    };
  }

  private Node sequence(InputLimits limits, int line, int depth) throws IOException {
    var items = new ArrayList<Node>();
    json.beginArray();
    while (json.hasNext()) {
      items.add(node(limits, depth + 1));
    }
    json.endArray();
    return Node.Sequence.of(line, items);
  }

  private Node mapping(InputLimits limits, int line, int depth) throws IOException {
    var entries = new LinkedHashMap<String, Node>();
    Node flaw = null;
    json.beginObject();
    while (json.hasNext()) {
      lines.startValue();
      String key = json.nextName();
      int keyLine = lines.line;
      limits.hold(1, keyLine);
      if (entries.put(key, node(limits, depth + 1)) != null && flaw == null) {
        flaw = Node.Unreadable.duplicateKey(keyLine, key);
      }
    }
    json.endObject();
    return flaw == null ? Node.Mapping.of(line, entries) : flaw;
  }

  /** Serves at most a line per read, which reveals the line that Gson is on. Hides separators. */
  private static final class Lines extends Reader {
    private final String text;
    private int position;
    private int valueStart;
    int line = 1;
    boolean betweenValues;

    Lines(String text) {
      this.text = text;
    }

    /** Counts what is read from here on as the next key or value. */
    void startValue() {
      valueStart = position;
    }

    @Override
    public int read(char[] buffer, int offset, int length) {
      InputLimits.checkValueLength(position - valueStart, line);
      if (position == text.length()) {
        return -1;
      }
      if (length > 0 && position > 0 && text.charAt(position - 1) == '\n') {
        line++;
      }
      if (betweenValues
          && (position == 0 || text.charAt(position - 1) == '\n')
          && (text.startsWith("---\n", position) || text.startsWith("---\r\n", position))) {
        position += "---".length();
      }
      int count = 0;
      while (count < length && position < text.length()) {
        char next = text.charAt(position++);
        buffer[offset + count++] = next;
        if (next == '\n') {
          break;
        }
      }
      return count;
    }

    @Override
    public void close() {}
  }
}
