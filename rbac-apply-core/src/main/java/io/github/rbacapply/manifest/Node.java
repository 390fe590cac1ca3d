package io.github.rbacapply.manifest;

import com.google.common.collect.ImmutableMap;
import io.github.rbacapply.internal.text.Text;
import java.util.List;
import java.util.Map;

/** A YAML or JSON value, with the line on which it starts. */
sealed interface Node {
  int line();

  /** Returns what a message calls this type of value. */
  String description();

  /** Returns how many keys and values this holds, itself included, with aliases expanded. */
  default int size() {
    return 1;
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
