package io.github.rbacapply.manifest;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.rbacapply.json.Schema;
import io.github.rbacapply.text.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Typed access to one mapping. Absent and null read as empty; a fault names the field's path. */
record Fields(Node node, String path) {
  /** Opens a whole object. */
  static Fields of(Node node) {
    if (node instanceof Node.Mapping) {
      return new Fields(node, "");
    }
    throw mismatch(node, "this entry", "an object with apiVersion and kind");
  }

  String path(String key) {
    return (path.isEmpty() ? "" : path + ".") + Text.shortened(key, 200);
  }

  Set<String> keys() {
    return node.entries().keySet();
  }

  /** Returns a fault on the field's line, or on the mapping's if the field is absent. */
  LineProblem fault(String key, String problem) {
    return new LineProblem(node.get(key).line(), path(key) + " " + problem);
  }

  LineProblem cannotBe(String key, String value, String fix) {
    return fault(key, "cannot be " + Text.quoted(value) + ". " + fix);
  }

  /** Refuses every other field, and a null in place of the mapping. */
  Fields only(Collection<String> known) {
    if (node instanceof Node.Null) {
      throw mismatch(node, path, "a mapping");
    }
    for (String key : keys()) {
      if (!known.contains(key)) {
        throw new LineProblem(
            node.get(key).line(),
            path(key).equals("roleRef.namespace")
                ? Schema.NO_ROLE_REF_NAMESPACE
                : "unknown field " + Text.quoted(path(key)) + ". " + Spelling.fix(key, known));
      }
    }
    return this;
  }

  /** Returns a warning for each key that is written again with the same value. */
  List<LineProblem> repeats() {
    return Lists.transform(
        node instanceof Node.Mapping mapping ? mapping.repeats() : List.of(),
        key -> new LineProblem(key.line(), path(key.text()) + " is repeated. Keep one."));
  }

  /** Returns whether the field is there and not null. */
  boolean has(String key) {
    return !(node.get(key) instanceof Node.Null);
  }

  boolean isNull(String key) {
    return node.entries().get(key) instanceof Node.Null;
  }

  boolean isBlank(String key) {
    return node.get(key) instanceof Node.Null value && value.blank();
  }

  @CanIgnoreReturnValue
  Fields require(String key) {
    if (isNull(key) && !isBlank(key)) {
      throw fault(key, "is null. Give a value, in quotes if it is the word null.");
    } else if (!has(key)) {
      throw fault(key, "is missing. Add it; is the file truncated?");
    }
    return this;
  }

  /** Returns the text as typed. */
  String text(String key) {
    return text(node.get(key), key);
  }

  /** Returns the text of the field's value, or of an entry of it. */
  String text(Node value, String key) {
    return expect(value, key, Node.Scalar.class, "text").text();
  }

  String requiredText(String key) {
    return require(key).text(key);
  }

  /** Returns the choice that the field spells. */
  @CanIgnoreReturnValue
  <T> T oneOf(String key, List<T> choices) {
    String text = requiredText(key);
    List<String> spellings = Lists.transform(choices, Object::toString);
    if (!spellings.contains(text)) {
      throw cannotBe(key, text, Spelling.fix(text, spellings));
    }
    return choices.get(spellings.indexOf(text));
  }

  boolean flag(String key) {
    Node value = node.get(key);
    boolean plain = value instanceof Node.Scalar scalar && scalar.style() == Node.Style.PLAIN;
    return switch (plain ? value.text().toLowerCase(Locale.ROOT) : "") {
      case "true", "yes", "on", "y" -> true;
      case "false", "no", "off", "n" -> false;
      default -> throw mismatch(value, path(key), "true or false, without quotes");
    };
  }

  Fields fields(String key) {
    return fields(node.get(key), key);
  }

  private Fields fields(Node value, String key) {
    return new Fields(expect(value, key, Node.Mapping.class, "a mapping"), path(key));
  }

  Fields requiredFields(String key) {
    return require(key).fields(key);
  }

  List<Node> items(String key) {
    return expect(node.get(key), key, Node.Sequence.class, "a list").items();
  }

  /** Returns the mappings in a list. */
  List<Fields> each(String key) {
    var mappings = new ArrayList<Fields>();
    items(key).forEach(item -> mappings.add(fields(item, key + "[" + mappings.size() + "]")));
    return mappings;
  }

  private Node expect(Node value, String key, Class<? extends Node> type, String expected) {
    if (type.isInstance(value) || value instanceof Node.Null) {
      return value;
    }
    throw mismatch(value, path(key), expected);
  }

  private static LineProblem mismatch(Node found, String path, String expected) {
    String fix = found instanceof Node.Unreadable ? "" : ". It must be " + expected + ".";
    return new LineProblem(found.line(), path + " is " + found.description() + fix);
  }
}
