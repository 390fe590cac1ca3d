package io.github.rbacapply.manifest;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.github.rbacapply.text.Text;
import java.util.List;
import java.util.Map;

/** A YAML or JSON value, and its line. It has no text, items or entries but those of its type. */
sealed interface Node {
  int line();

  default String text() {
    return "";
  }

  default List<Node> items() {
    return List.of();
  }

  default Map<String, Node> entries() {
    return Map.of();
  }

  /** Returns the value of a key, or a null on this line if there is none. */
  default Node get(String key) {
    Node value = entries().get(key);
    return value == null ? new Null(line(), false) : value;
  }

  /** Returns what a message calls this type of value. */
  default String description() {
    if (this instanceof Scalar) {
      return "the text " + Text.quoted(text());
    }
    if (this instanceof Null value) {
      return value.blank() ? "blank" : "null";
    }
    return this instanceof Sequence ? "a list" : "a mapping";
  }

  /** Measures this value, with aliases expanded. */
  default Size size() {
    int values = 1 + entries().size();
    int characters = text().length();
    int height = 0;
    for (String key : entries().keySet()) {
      characters += key.length();
    }
    for (Node child : this instanceof Mapping ? entries().values() : items()) {
      Size size = child.size();
      values += size.values;
      characters += size.characters;
      height = Math.max(height, 1 + size.height);
    }
    return new Size(values, characters, height);
  }

  /** Returns a value that is equal for nodes that hold the same, wherever and however written. */
  default Object content() {
    if (this instanceof Sequence) {
      return Lists.transform(items(), Node::content);
    }
    if (this instanceof Mapping) {
      return Maps.transformValues(entries(), Node::content);
    }
    if (this instanceof Scalar) {
      return text();
    }
    return this instanceof Null ? Null.class : new Object();
  }

  /** The number of keys and values, the length of their text, and the levels of nesting. */
  record Size(int values, int characters, int height) {}

  /** How a scalar was written. */
  enum Style {
    PLAIN,
    QUOTED,
    /** With {@code !!str}, which vouches for text that looks like a template. */
    TAGGED
  }

  record Scalar(int line, String text, Style style) implements Node {}

  /** A null; {@code blank} if nothing at all was written, as when a template yields nothing. */
  record Null(int line, boolean blank) implements Node {}

  record Sequence(int line, List<Node> items) implements Node {}

  /** {@code repeats} are the keys that were written again with the same value. */
  record Mapping(int line, Map<String, Node> entries, List<Scalar> repeats) implements Node {}

  /** A value with no one meaning. It is refused if read, and harmless inside a Deployment. */
  record Unreadable(int line, String description) implements Node {}
}
