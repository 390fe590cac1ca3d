package io.github.rbacapply.manifest;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.github.rbacapply.internal.text.Text;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;

/** A YAML or JSON value, with the line on which it starts. */
sealed interface Node {
  int line();

  /** Returns what a message calls this type of value. */
  default String description() {
    if (this instanceof Scalar scalar) {
      return "the text " + Text.quoted(scalar.text());
    }
    if (this instanceof Null value) {
      return value.blank() ? "blank" : "null";
    }
    return this instanceof Sequence ? "a list" : "a mapping";
  }

  /** Returns how many keys and values this holds, itself included, with aliases expanded. */
  default int size() {
    return 1;
  }

  /** Returns the length of all keys and values in this, with aliases expanded. */
  default int characters() {
    if (this instanceof Scalar scalar) {
      return scalar.text().length();
    }
    int keys =
        this instanceof Mapping mapping ? sum(mapping.entries().keySet(), String::length) : 0;
    return keys + sum(children(), Node::characters);
  }

  /** Returns how many levels lie below this. */
  default int height() {
    int height = 0;
    for (Node child : children()) {
      height = Math.max(height, 1 + child.height());
    }
    return height;
  }

  private Collection<Node> children() {
    if (this instanceof Mapping mapping) {
      return mapping.entries().values();
    }
    return this instanceof Sequence list ? list.items() : List.of();
  }

  private static <T> int sum(Collection<T> parts, ToIntFunction<T> measure) {
    int sum = 0;
    for (T part : parts) {
      sum += measure.applyAsInt(part);
    }
    return sum;
  }

  /** Returns a value that is equal for nodes that hold the same, wherever and however written. */
  default Object content() {
    if (this instanceof Sequence list) {
      return Lists.transform(list.items(), Node::content);
    }
    if (this instanceof Mapping mapping) {
      return Maps.transformValues(mapping.entries(), Node::content);
    }
    if (this instanceof Scalar scalar) {
      return scalar.text();
    }
    return this instanceof Null ? Null.class : new Object();
  }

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

  record Sequence(int line, List<Node> items, int size) implements Node {
    static Sequence of(int line, List<Node> items) {
      return new Sequence(line, List.copyOf(items), 1 + sum(items, Node::size));
    }
  }

  record Mapping(int line, Map<String, Node> entries, int size) implements Node {
    static Mapping of(int line, Map<String, Node> entries) {
      int size = 1 + entries.size() + sum(entries.values(), Node::size);
      return new Mapping(line, ImmutableMap.copyOf(entries), size);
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
