package io.github.rbacapply.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/** Turns bytes into text that the parsers can take. */
final class Decoding {
  private static final String BYTE_ORDER_MARK = "\uFEFF";
  private static final String FIX = " Save the file as UTF-8.";

  private Decoding() {}

  /**
   * Decodes UTF-8, or UTF-16 with a byte order mark. A guess could change a name, so none is made.
   */
  static String decode(InputStream in) throws IOException {
    var bytes = ByteBuffer.wrap(in.readNBytes(Limits.BYTES + 1));
    checkSize(bytes.limit());
    char mark = bytes.limit() < 2 ? 0 : bytes.getChar(0);
    Charset charset = mark == 0xFEFF || mark == 0xFFFE ? StandardCharsets.UTF_16 : UTF_8;
    var text = CharBuffer.allocate(bytes.limit());
    boolean malformed = charset.newDecoder().decode(bytes, text, true).isError();
    text.flip();
    if (malformed) {
      throw new Fault(lineAt(text, text.length()), "the text is not valid " + charset + "." + FIX);
    }
    return text.toString();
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
    return text.contains(BYTE_ORDER_MARK) ? text.replaceAll("(?<![^\r\n])\uFEFF+", "") : text;
  }

  static int lineAt(CharSequence text, int index) {
    return 1 + CharMatcher.is('\n').countIn(text.subSequence(0, index));
  }

  private static void checkSize(int size) {
    if (size > Limits.BYTES) {
      throw Limits.exceeded(1, (Limits.BYTES >> 20) + " MiB", "Split it into several files.");
    }
  }
}
