package io.github.rbacapply.manifest;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import io.github.rbacapply.internal.json.Schema;
import io.github.rbacapply.internal.text.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Typed access to one mapping. Each fault names the field by its path. */
final class Fields {
  private final Node.Mapping mapping;
  private final String path;

  private Fields(Node.Mapping mapping, String path) {
    this.mapping = mapping;
    this.path = path;
  }

  /** Opens a whole object. */
  static Fields of(Node node) {
    if (node instanceof Node.Mapping mapping) {
      return new Fields(mapping, "");
    }
    throw mismatch(node, "this entry", "an object with apiVersion and kind");
  }

  private static Fields of(Node node, String path) {
    if (node instanceof Node.Mapping mapping) {
      return new Fields(mapping, path + ".");
    }
    throw mismatch(node, path, "a mapping");
  }

  Node.Mapping node() {
    return mapping;
  }

  String path(String key) {
    return path + Text.shortened(key, 200);
  }

  Set<String> keys() {
    return mapping.entries().keySet();
  }

  /** Returns the line of a field, or of this mapping if the field is absent. */
  int line(String key) {
    return mapping.entries().getOrDefault(key, mapping).line();
  }

  /** Returns a fault whose message starts with the field's path. */
  LineProblem fault(String key, String problem) {
    return new LineProblem(line(key), path(key) + " " + problem);
  }

  LineProblem cannotBe(String key, String value, String fix) {
    return fault(key, "cannot be " + Text.quoted(value) + ". " + fix);
  }

  /** Refuses every other field. */
  Fields only(Collection<String> known) {
    for (String key : keys()) {
      if (!known.contains(key)) {
        if ((path + key).equals("roleRef.namespace")) {
          throw new LineProblem(line(key), Schema.NO_ROLE_REF_NAMESPACE);
        }
        throw new LineProblem(
            line(key),
            "unknown field " + Text.quoted(path + key) + ". " + Spelling.fix(key, known));
      }
    }
    return this;
  }

  /** Returns whether the field is there and not null. */
  boolean has(String key) {
    return value(key) != null;
  }

  boolean isNull(String key) {
    return mapping.entries().get(key) instanceof Node.Null;
  }

  boolean isBlank(String key) {
    return mapping.entries().get(key) instanceof Node.Null value && value.blank();
  }

  /** Returns the text as typed, or the empty string for an absent or null field. */
  String text(String key) {
    Node value = value(key);
    return value == null ? "" : text(value, key);
  }

  String requiredText(String key) {
    return require(key).text(key);
  }

  /** Returns the choice that the field spells. */
  <T> T oneOf(String key, List<T> choices) {
    String text = requiredText(key);
    List<String> spellings = Lists.transform(choices, Object::toString);
    if (!spellings.contains(text)) {
      throw cannotBe(key, text, Spelling.fix(text, spellings));
    }
    return choices.get(spellings.indexOf(text));
  }

  boolean flag(String key) {
    Node value = requireNonNull(value(key));
    String word =
        value instanceof Node.Scalar scalar && scalar.style() == Node.Style.PLAIN
            ? scalar.text()
            : "";
    return switch (word.toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on", "y" -> true;
      case "false", "no", "off", "n" -> false;
      default -> throw mismatch(value, path(key), "true or false, without quotes");
    };
  }

  /** Returns a mapping, which is empty for an absent or null field. */
  Fields fields(String key) {
    Node value = value(key);
    return of(value == null ? new Node.Mapping(line(key), Map.of(), 1) : value, path(key));
  }

  Fields requiredFields(String key) {
    return require(key).fields(key);
  }

  /** Returns the entries of a list, which has none for an absent or null field. */
  List<Node> items(String key) {
    Node value = value(key);
    if (value == null) {
      return List.of();
    }
    if (value instanceof Node.Sequence list) {
      return list.items();
    }
    throw mismatch(value, path(key), "a list");
  }

  Set<String> texts(String key) {
    var texts = ImmutableSet.<String>builder();
    for (Node item : items(key)) {
      if (item instanceof Node.Null) {
        throw new LineProblem(
            item.line(),
            "%s has an entry that is %s. Remove it, or quote the text that you mean, such as \"\"."
                .formatted(path(key), item.description()));
      }
      texts.add(text(item, key));
    }
    return texts.build();
  }

  /** Returns the mappings in a list. */
  List<Fields> each(String key) {
    var mappings = new ArrayList<Fields>();
    items(key).forEach(item -> mappings.add(of(item, path(key) + "[" + mappings.size() + "]")));
    return mappings;
  }

  Fields require(String key) {
    if (!has(key)) {
      throw fault(
          key,
          isNull(key) && !isBlank(key)
              ? "is null. Give a value, in quotes if it is the word null."
              : "is missing. Add it; is the file truncated?");
    }
    return this;
  }

  private @Nullable Node value(String key) {
    Node value = mapping.entries().get(key);
    return value instanceof Node.Null ? null : value;
  }

  private String text(Node value, String key) {
    if (value instanceof Node.Scalar scalar) {
      return scalar.text();
    }
    throw mismatch(value, path(key), "text");
  }

  private static LineProblem mismatch(Node found, String path, String expected) {
    String fix = found instanceof Node.Unreadable ? "" : ". It must be " + expected + ".";
    return new LineProblem(found.line(), path + " is " + found.description() + fix);
  }
}
