package io.github.rbacapply.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.util.Map;

/** What the API server accepts as a name, a label and annotations. */
public final class Syntax {
  /** The most bytes that the server accepts in an object's annotations, keys included. */
  public static final int ANNOTATION_LIMIT = 262_144;

  private static final CharMatcher DNS_END =
      CharMatcher.inRange('a', 'z').or(CharMatcher.inRange('0', '9'));
  private static final CharMatcher DNS_INNER = DNS_END.or(CharMatcher.is('-'));
  private static final CharMatcher LABEL_END = DNS_END.or(CharMatcher.inRange('A', 'Z'));
  private static final CharMatcher LABEL_INNER = LABEL_END.or(CharMatcher.anyOf("-_."));
  private static final Splitter DOTS = Splitter.on('.');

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
    return text.length() <= 63 && isWord(text, DNS_END, DNS_INNER);
  }

  public static boolean isLabelPart(String text) {
    return text.length() <= 63 && isWord(text, LABEL_END, LABEL_INNER);
  }

  public static boolean isSubdomain(String text) {
    return text.length() <= 253
        && Iterables.all(DOTS.split(text), part -> isWord(part, DNS_END, DNS_INNER));
  }

  private static boolean isWord(String text, CharMatcher end, CharMatcher inner) {
    return !text.isEmpty()
        && end.matches(text.charAt(0))
        && end.matches(text.charAt(text.length() - 1))
        && inner.matchesAllOf(text);
  }
}
