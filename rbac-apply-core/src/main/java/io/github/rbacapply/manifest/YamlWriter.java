package io.github.rbacapply.manifest;

import com.google.common.collect.Ordering;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.github.rbacapply.json.ObjectWriter;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Writes canonical YAML. SnakeYAML's emitter would leave {@code y} bare and bidi controls raw. */
final class YamlWriter {
  /** Text that starts with a letter or a slash is never a number or a date, in YAML 1.1 or 1.2. */
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z/][-A-Za-z0-9_./:@]*+(?<!:)");

  private static final Set<String> KEYWORDS =
      Set.of("y", "n", "yes", "no", "on", "off", "true", "false", "null");

  private YamlWriter() {}

  static String write(Bundle bundle) {
    // String.join allocates once, where a growing builder needs three times the text.
    var texts =
        bundle.objects().stream().map(each -> String.join("\n", lines(toJson(each))) + "\n");
    return String.join("---\n", texts.toList());
  }

  /** Spells out an empty list where a missing one would be taken for a truncated file. */
  private static JsonObject toJson(RbacObject object) {
    JsonObject json = ObjectWriter.write(object, "");
    Kind kind = object.key().kind();
    if (kind.isBinding() || (kind.isRole() && !json.has("aggregationRule"))) {
      json.asMap().putIfAbsent(kind.isBinding() ? "subjects" : "rules", new JsonArray());
    }
    return json;
  }

  private static List<String> lines(JsonObject json) {
    var lines = new ArrayList<String>();
    for (var field : json.entrySet()) {
      String key = scalar(field.getKey()) + ":";
      JsonElement value = field.getValue();
      if (value instanceof JsonObject object) {
        lines.add(key);
        lines(object).forEach(line -> lines.add("  " + line));
      } else if (value instanceof JsonArray list) {
        lines.add(list.isEmpty() ? key + " []" : key);
        for (List<String> item : items(field.getKey(), list)) {
          lines.add("- " + (item.isEmpty() ? "{}" : item.get(0)));
          item.stream().skip(1).forEach(line -> lines.add("  " + line));
        }
      } else {
        boolean isText = value.getAsJsonPrimitive().isString();
        lines.add(key + " " + (isText ? scalar(value.getAsString()) : value));
      }
    }
    return lines;
  }

  /** Equal sets must give equal text, so those that the model does not sort are sorted here. */
  private static List<List<String>> items(String field, JsonArray list) {
    var items = new ArrayList<List<String>>();
    for (JsonElement item : list) {
      items.add(
          item instanceof JsonObject object ? lines(object) : List.of(scalar(item.getAsString())));
    }
    if (!field.equals("subjects") && list.asList().stream().anyMatch(JsonElement::isJsonObject)) {
      items.sort(Ordering.<String>natural().lexicographical());
    }
    return items;
  }

  private static String scalar(String text) {
    if (PLAIN.matcher(text).matches() && !KEYWORDS.contains(text.toLowerCase(Locale.ROOT))) {
      return text;
    }
    boolean tagged = DesiredChecks.looksLikeTemplate(text) || DesiredChecks.looksLikeVariable(text);
    var quoted = new StringBuilder(tagged ? "!!str \"" : "\"");
    text.codePoints().forEach(point -> quoted.append(escaped(point)));
    return quoted.append('"').toString();
  }

  private static String escaped(int point) {
    String character = Character.toString(point);
    return switch (point) {
      case '"', '\\' -> "\\" + character;
      case '\n' -> "\\n";
      case '\t' -> "\\t";
      default -> {
        boolean visible = Character.isDefined(point) && Text.printable(character).equals(character);
        yield visible ? character : (point > 0xFFFF ? "\\U%08X" : "\\u%04X").formatted(point);
      }
    };
  }
}
