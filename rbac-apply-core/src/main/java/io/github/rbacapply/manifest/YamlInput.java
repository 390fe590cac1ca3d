package io.github.rbacapply.manifest;

import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * Feeds SnakeYAML's scanner from a string, and stops it before it builds too long a value. Its own
 * reader has no such bound, and takes time quadratic in the length of a line.
 *
 * <p>A surrogate pair is served as two characters, which the scanner only ever copies.
 */
final class YamlInput extends StreamReader {
  private static final int[] NO_SNIPPET = {};

  private final String text;
  private int index;
  private int line;
  private int column;
  private int valueIndex;
  private int valueLine;

  YamlInput(String text) {
    super("");
    this.text = text;
    for (int at = 0; at < text.length(); ) {
      int point = text.codePointAt(at);
      if (!isPrintable(point)) {
        throw new Fault(
            Decoding.lineAt(text, at),
            "YAML does not allow the character U+%04X. Remove it, or escape it inside double quotes."
                .formatted(point));
      }
      at += Character.charCount(point);
    }
  }

  /** Counts what is read from here on as the next key or value. */
  void startValue() {
    valueIndex = index;
    valueLine = line;
  }

  @Override
  public int peek() {
    return peek(0);
  }

  @Override
  public int peek(int ahead) {
    return index + ahead < text.length() ? text.charAt(index + ahead) : 0;
  }

  @Override
  public String prefix(int length) {
    return text.substring(index, end(length));
  }

  @Override
  public String prefixForward(int length) {
    String prefix = prefix(length);
    index += prefix.length();
    column += prefix.length();
    return prefix;
  }

  @Override
  public void forward() {
    forward(1);
  }

  @Override
  public void forward(int length) {
    for (int end = end(length); index < end; ) {
      char passed = text.charAt(index++);
      if (endsLine(passed)) {
        line++;
        column = 0;
      } else if (passed != '\uFEFF') {
        column++;
      }
      // The scanner skips a # only where a comment starts; one inside a value it copies.
      if (passed == '#') {
        startValue();
      }
    }
  }

  @Override
  public Mark getMark() {
    return new Mark("", index, line, column, NO_SNIPPET, 0);
  }

  @Override
  public int getIndex() {
    return index;
  }

  @Override
  public int getLine() {
    return line;
  }

  @Override
  public int getColumn() {
    return column;
  }

  private boolean endsLine(char passed) {
    return switch (passed) {
      case '\n', '\u0085', '\u2028', '\u2029' -> true;
      case '\r' -> index < text.length() && text.charAt(index) != '\n';
      default -> false;
    };
  }

  private int end(int length) {
    int end = Math.min(text.length(), index + length);
    InputLimits.checkValueLength(end - valueIndex, valueLine + 1);
    return end;
  }
}
