package io.github.rbacapply.text;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import io.github.rbacapply.Internal;
import java.util.Collection;
import java.util.Set;

/** Keeps text from manifests and servers harmless in messages, logs and terminals. */
@Internal
public final class Text {
  private static final int QUOTED_LENGTH = 200;
  private static final CharMatcher PLAIN = CharMatcher.inRange(' ', '~');

  private Text() {}

  /** Returns {@code text} with control, formatting and line-breaking characters escaped. */
  public static String printable(String text) {
    if (PLAIN.matchesAllOf(text)) {
      return text;
    }
    return text.codePoints()
        .mapToObj(
            point -> isUnprintable(point) ? "\\u%04x".formatted(point) : Character.toString(point))
        .collect(joining());
  }

  /** Returns {@code text} printable, in quotes, and cut short if it is long. */
  public static String quoted(String text) {
    return '"' + printable(shortened(text, QUOTED_LENGTH)) + '"';
  }

  /** Returns values that print safely, such as rules, in one pair of quotes and cut short. */
  public static String quotedList(Collection<?> values) {
    return '"' + shortened(values.stream().map(Object::toString).collect(joining("; ")), 400) + '"';
  }

  /** Returns the first {@code length} characters of {@code text}, with dots if there were more. */
  public static String shortened(String text, int length) {
    if (text.length() <= length) {
      return text;
    }
    boolean splitsPair =
        length > 0 && Character.isSupplementaryCodePoint(text.codePointAt(length - 1));
    return text.substring(0, splitsPair ? length - 1 : length) + "...";
  }

  /** Returns the first {@code most} values, joined by commas, and how many more there are. */
  public static String firstOf(Collection<?> values, int most) {
    return values.stream().limit(most).map(Object::toString).collect(joining(", "))
        + (values.size() > most ? " and " + (values.size() - most) + " more" : "");
  }

  /** Returns the words of a table in the source, in order. */
  public static Set<String> words(String table) {
    return ImmutableSet.copyOf(
        Splitter.on(CharMatcher.whitespace()).omitEmptyStrings().split(table));
  }

  /** Returns whether {@code text} has no lone surrogate, and so survives UTF-8. */
  public static boolean isWellFormed(String text) {
    return PLAIN.matchesAllOf(text)
        || text.codePoints().noneMatch(point -> Character.getType(point) == Character.SURROGATE);
  }

  private static boolean isUnprintable(int point) {
    return switch (Character.getType(point)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR,
          Character.SURROGATE ->
          true;
      default -> false;
    };
  }
}
