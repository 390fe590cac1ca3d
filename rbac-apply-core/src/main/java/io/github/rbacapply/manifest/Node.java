package io.github.rbacapply.manifest;

import com.google.common.collect.ImmutableMap;
import io.github.rbacapply.internal.text.Text;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A YAML or JSON value, with the line on which it starts. */
sealed interface Node {
  int line();

  /** Returns what a message calls this type of value. */
  String description();

  /** Returns how many keys and values this holds, itself included, with aliases expanded. */
  default int size() {
    return 1;
  }

  /** Returns the length of all keys and values in this, with aliases expanded. */
  default int characters() {
    int count = 0;
    if (this instanceof Scalar scalar) {
      count = scalar.text().length();
    } else if (this instanceof Sequence list) {
      for (Node item : list.items()) {
        count += item.characters();
      }
    } else if (this instanceof Mapping mapping) {
      for (var entry : mapping.entries().entrySet()) {
        count += entry.getKey().length() + entry.getValue().characters();
      }
    }
    return count;
  }

  /** Returns whether {@code other} holds the same, wherever and however it is written. */
  default boolean saysTheSameAs(@Nullable Node other) {
    if (this instanceof Scalar a && other instanceof Scalar b) {
      return a.text().equals(b.text());
    }
    if (this instanceof Sequence a && other instanceof Sequence b) {
      return a.items().size() == b.items().size()
          && IntStream.range(0, a.items().size())
              .allMatch(i -> a.items().get(i).saysTheSameAs(b.items().get(i)));
    }
    if (this instanceof Mapping a && other instanceof Mapping b) {
      return a.entries().size() == b.entries().size()
          && a.entries().entrySet().stream()
              .allMatch(entry -> entry.getValue().saysTheSameAs(b.entries().get(entry.getKey())));
    }
    return this instanceof Null && other instanceof Null;
  }

  /** How a scalar was written. */
  enum Style {
    PLAIN,
    QUOTED,
    /** With {@code !!str}, which vouches for text that looks like a template. */
    TAGGED
  }

  record Scalar(int line, String text, Style style) implements Node {
    @Override
    public String description() {
      return "the text " + Text.quoted(text);
    }
  }

  /** A null; {@code blank} if nothing at all was written, as when a template yields nothing. */
  record Null(int line, boolean blank) implements Node {
    @Override
    public String description() {
      return blank ? "blank" : "null";
    }
  }

  record Sequence(int line, List<Node> items, int size) implements Node {
    static Sequence of(int line, List<Node> items) {
      int size = 1;
      for (Node item : items) {
        size += item.size();
      }
      return new Sequence(line, List.copyOf(items), size);
    }

    @Override
    public String description() {
      return "a list";
    }
  }

  record Mapping(int line, Map<String, Node> entries, int size) implements Node {
    static Mapping of(int line, Map<String, Node> entries) {
      int size = 1;
      for (Node value : entries.values()) {
        size += 1 + value.size();
      }
      return new Mapping(line, ImmutableMap.copyOf(entries), size);
    }

    @Override
    public String description() {
      return "a mapping";
    }
  }

  /** A value with no one meaning. It is refused if read, and harmless inside a Deployment. */
  record Unreadable(int line, String description) implements Node {
    static Unreadable duplicateKey(int line, String key) {
      return new Unreadable(
          line,
          "a mapping with the duplicate key "
              + Text.quoted(key)
              + ". Keep one, or put --- between two objects.");
    }
  }
}
