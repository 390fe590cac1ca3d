package io.github.rbacapply.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns bytes into text that the parsers can take. */
final class Decoding {
  private static final char BYTE_ORDER_MARK = '\uFEFF';
  private static final String FIX = " Save the file as UTF-8.";

  /** A key or a list entry in single bytes. As UTF-16 it is gibberish that a comment can hide. */
  private static final Pattern SINGLE_BYTE_TEXT =
      Pattern.compile("[a-z]{3}(:\\s|\":)|\n *+- [!-~]");

  private Decoding() {}

  /**
   * Decodes UTF-8, or UTF-16 with a byte order mark. A guess could change a name, so none is made.
   */
  static String decode(InputStream in) throws IOException {
    var bytes = ByteBuffer.wrap(in.readNBytes(InputLimits.BYTES + 1));
    checkSize(bytes.limit());
    char mark = bytes.limit() < 2 ? 0 : bytes.getChar(0);
    Charset charset = mark == 0xFEFF || mark == 0xFFFE ? StandardCharsets.UTF_16 : UTF_8;
    var text = CharBuffer.allocate(bytes.limit());
    boolean malformed = charset.newDecoder().decode(bytes, text, true).isError();
    text.flip();
    if (malformed) {
      throw new Fault(lineAt(text, text.length()), "the text is not valid " + charset + "." + FIX);
    }
    if (!charset.equals(UTF_8)) {
      Matcher joined =
          SINGLE_BYTE_TEXT.matcher(new String(bytes.array(), StandardCharsets.ISO_8859_1));
      if (joined.find()) {
        throw new Fault(
            lineAt(text, Math.max(0, joined.start() / 2 - 1)),
            "the text changes from UTF-16 to UTF-8 here. Convert each part to UTF-8 before joining them.");
      }
    }
    return withoutMarks(text.array(), text.length());
  }

  /** Drops the byte order marks that joining files leaves at the start of lines. */
  static String clean(String text) {
    checkSize(text.length());
    int nul = text.indexOf('\0');
    if (nul >= 0) {
      throw new Fault(
          lineAt(text, nul),
          "a NUL character: this is binary data, UTF-32, or UTF-16 with no byte order mark." + FIX);
    }
    for (int at = text.indexOf(BYTE_ORDER_MARK);
        at >= 0;
        at = text.indexOf(BYTE_ORDER_MARK, at + 1)) {
      if (at == 0 || isLineEnd(text.charAt(at - 1))) {
        return withoutMarks(text.toCharArray(), text.length());
      }
    }
    return text;
  }

  /** Works in place, since the heap has no room for many copies of the largest input. */
  private static String withoutMarks(char[] text, int length) {
    int kept = 0;
    for (int i = 0; i < length; i++) {
      if (text[i] != BYTE_ORDER_MARK || (kept > 0 && !isLineEnd(text[kept - 1]))) {
        text[kept++] = text[i];
      }
    }
    return new String(text, 0, kept);
  }

  private static boolean isLineEnd(char character) {
    return character == '\n' || character == '\r';
  }

  static int lineAt(CharSequence text, int index) {
    return 1 + CharMatcher.is('\n').countIn(text.subSequence(0, index));
  }

  private static void checkSize(int size) {
    if (size > InputLimits.BYTES) {
      throw InputLimits.exceeded(
          1, (InputLimits.BYTES >> 20) + " MiB", "Split it into several files.");
    }
  }
}
