package io.github.rbacapply.manifest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.CharArrayWriter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Turns bytes into text that the parsers can take. */
final class Decoding {
  private static final char BYTE_ORDER_MARK = '\uFEFF';
  private static final String FIX = " Save the file as UTF-8.";
  private static final Pattern KEY_OR_LIST_ENTRY =
      Pattern.compile("[a-z]{3}(:\\s|\":)|\n *+- [!-~]");

  private Decoding() {}

  /**
   * Decodes UTF-8, or UTF-16 with a byte order mark. A guess could change a name, so none is made.
   */
  static String decode(InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(InputLimit.BYTES.most + 1);
    InputLimit.BYTES.check(bytes.length, 1);
    var reader = new UnicodeReader(new ByteArrayInputStream(bytes));
    var text = new CharArrayWriter(bytes.length);
    try {
      reader.transferTo(text);
    } catch (CharacterCodingException e) {
      Charset charset = Charset.forName(reader.getEncoding());
      String marked = new String(bytes, charset);
      throw LineProblem.at(
          marked, marked.indexOf('\uFFFD'), "the text is not valid " + charset + "." + FIX);
    }
    if (!Charset.forName(reader.getEncoding()).equals(UTF_8)) {
      refuseAppendedUtf8(bytes, text.toString());
    }
    return text.toString();
  }

  /** As UTF-16 it is gibberish, which a comment can hide, and then its objects would be pruned. */
  private static void refuseAppendedUtf8(byte[] bytes, String text) {
    Matcher appended = KEY_OR_LIST_ENTRY.matcher(new String(bytes, ISO_8859_1));
    if (appended.find()) {
      throw LineProblem.at(
          text,
          Math.max(0, appended.start() / 2 - 1),
          "the text changes from UTF-16 to UTF-8 here. Convert each part to UTF-8 before joining them.");
    }
  }

  /** Drops the byte order marks that joining files leaves at the start of lines. */
  static String clean(String text) {
    InputLimit.BYTES.check(text.length(), 1);
    if (text.indexOf('\0') >= 0) {
      throw LineProblem.at(
          text,
          text.indexOf('\0'),
          "a NUL character: this is binary data, UTF-32, or UTF-16 with no byte order mark." + FIX);
    }
    if (text.indexOf(BYTE_ORDER_MARK) < 0) {
      return text;
    }
    // In place, since the heap has no room for many copies of the largest input.
    char[] kept = text.toCharArray();
    int count = 0;
    for (char next : kept) {
      boolean startsLine = count == 0 || kept[count - 1] == '\n' || kept[count - 1] == '\r';
      if (next != BYTE_ORDER_MARK || !startsLine) {
        kept[count++] = next;
      }
    }
    return new String(kept, 0, count);
  }
}
