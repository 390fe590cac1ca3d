package io.github.rbacapply.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.rbacapply.Internal;
import java.util.Map;

/** What the API server accepts as a name, a label and annotations. */
@Internal
public final class Syntax {
  /** The most bytes that the server accepts in an object's annotations, keys included. */
  public static final int ANNOTATION_LIMIT = 262_144;

  private Syntax() {}

  /** Returns whether the server would accept this many bytes of annotations. */
  public static boolean annotationsFit(Map<String, String> annotations) {
    long bytes = 0;
    for (var entry : annotations.entrySet()) {
      bytes += entry.getKey().getBytes(UTF_8).length + entry.getValue().getBytes(UTF_8).length;
    }
    return bytes <= ANNOTATION_LIMIT;
  }

  public static boolean isNamespace(String text) {
    return text.length() <= 63 && isWord(text, 0, text.length(), /* isLabel= */ false);
  }

  public static boolean isLabelPart(String text) {
    return text.length() <= 63 && isWord(text, 0, text.length(), /* isLabel= */ true);
  }

  public static boolean isSubdomain(String text) {
    int from = 0;
    for (int dot = text.indexOf('.'); dot >= 0; dot = text.indexOf('.', from)) {
      if (!isWord(text, from, dot, /* isLabel= */ false)) {
        return false;
      }
      from = dot + 1;
    }
    return text.length() <= 253 && isWord(text, from, text.length(), /* isLabel= */ false);
  }

  /** A plain loop, since every reconcile checks every name. */
  private static boolean isWord(String text, int from, int to, boolean isLabel) {
    for (int i = from; i < to; i++) {
      char c = text.charAt(i);
      boolean alphanumeric =
          (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || (isLabel && c >= 'A' && c <= 'Z');
      boolean punctuation = c == '-' || (isLabel && (c == '_' || c == '.'));
      if (!alphanumeric && !(punctuation && i > from && i < to - 1)) {
        return false;
      }
    }
    return from < to;
  }
}
