package io.github.rbacapply.internal.testkit.memory;

import com.google.common.base.Splitter;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.internal.testkit.http.RequestInfo;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Label and field selectors, as tests of an object. */
final class Selectors {
  private static final Pattern TERM_SEPARATOR = Pattern.compile(",(?![^(]*\\))");
  private static final Pattern LABEL_TERM =
      Pattern.compile(
          "\\s*(?:(?<not>!)?\\s*(?<bare>[^\\s=!(),<>]+)"
              + "|(?<key>[^\\s=!(),<>]+)(?:\\s*(?<sign>==?|!=)\\s*(?<value>\\S*)|\\s+(?<word>in|notin)\\s*\\((?<values>[^()]*)\\)))\\s*");
  private static final Pattern FIELD_SEPARATOR = Pattern.compile("(?<!\\\\),");
  private static final Pattern FIELD_TERM = Pattern.compile("(.*?)(!=|==?)(.*)", Pattern.DOTALL);

  private Selectors() {}

  /** Returns the test for the selectors of a list, watch or delete of a collection. */
  static Predicate<JsonObject> of(RequestInfo request) {
    Predicate<JsonObject> all = object -> true;
    String labels = request.query("labelSelector");
    if (!labels.isBlank()) {
      for (String term : TERM_SEPARATOR.split(labels, -1)) {
        all = all.and(labelTerm(term));
      }
    }
    for (String term : FIELD_SEPARATOR.split(request.query("fieldSelector"), -1)) {
      if (request.resource().equals("namespaces") && term.startsWith("status.phase")) {
        throw ApiError.notModelled("the field selector status.phase");
      }
      all = term.isEmpty() ? all : all.and(fieldTerm(term));
    }
    return all;
  }

  /** Returns the test for a {@code LabelSelector} object. */
  static Predicate<JsonObject> of(JsonElement selector) {
    Predicate<JsonObject> all = object -> true;
    for (var label : JsonTree.object(selector, "matchLabels").entrySet()) {
      all = all.and(hasLabel(label.getKey(), List.of(label.getValue().getAsString())));
    }
    for (JsonElement expression : JsonTree.items(selector, "matchExpressions")) {
      Predicate<JsonObject> has =
          hasLabel(JsonTree.string(expression, "key"), JsonTree.strings(expression, "values"));
      all = all.and(JsonTree.string(expression, "operator").contains("Not") ? has.negate() : has);
    }
    return all;
  }

  /** Returns the one name that a field selector admits, which the authorizer goes by, or "". */
  static String requiredName(String fieldSelector) {
    for (String term : FIELD_SEPARATOR.split(fieldSelector, -1)) {
      Matcher parts = FIELD_TERM.matcher(term);
      if (parts.matches()
          && parts.group(1).equals("metadata.name")
          && !parts.group(2).equals("!=")) {
        return unescape(parts.group(3));
      }
    }
    return "";
  }

  private static Predicate<JsonObject> labelTerm(String term) {
    Matcher parts = LABEL_TERM.matcher(term);
    if (term.matches("[^<>]+[<>]\\s*\\d+\\s*")) {
      throw ApiError.notModelled("label selectors that compare numbers");
    } else if (!parts.matches()) {
      throw ApiError.badRequest("unable to parse requirement: " + ApiError.quote(term));
    }
    String key = Objects.requireNonNullElse(parts.group("key"), parts.group("bare"));
    List<String> values =
        parts.group("bare") != null
            ? List.of()
            : parts.group("sign") != null
                ? List.of(parts.group("value"))
                : Splitter.on(',').trimResults().splitToList(parts.group("values"));
    Optional<String> problem =
        Names.qualifiedName(key)
            .or(
                () ->
                    values.stream().flatMap(value -> Names.labelValue(value).stream()).findFirst());
    if (problem.isPresent()) {
      throw ApiError.badRequest(
          "unable to parse requirement: " + ApiError.quote(term) + ": " + problem.get());
    }
    boolean negated =
        parts.group("not") != null
            || "!=".equals(parts.group("sign"))
            || "notin".equals(parts.group("word"));
    return negated ? hasLabel(key, values).negate() : hasLabel(key, values);
  }

  /** With no values, any value will do. */
  private static Predicate<JsonObject> hasLabel(String key, List<String> values) {
    return object ->
        JsonTree.at(object, "metadata", "labels", key) instanceof JsonPrimitive label
            && (values.isEmpty() || values.contains(label.getAsString()));
  }

  private static Predicate<JsonObject> fieldTerm(String term) {
    Matcher parts = FIELD_TERM.matcher(term);
    if (!parts.matches()) {
      throw ApiError.badRequest("invalid selector: can't understand '" + term + "'");
    }
    Function<JsonObject, String> field =
        switch (parts.group(1)) {
          case "metadata.name" -> Meta::name;
          case "metadata.namespace" -> Meta::namespace;
          default ->
              throw ApiError.badRequest(
                  ApiError.quote(parts.group(1))
                      + " is not a known field selector: only \"metadata.name\", \"metadata.namespace\"");
        };
    String value = unescape(parts.group(3));
    boolean wantEqual = !parts.group(2).equals("!=");
    return object -> field.apply(object).equals(value) == wantEqual;
  }

  private static String unescape(String value) {
    return value.replaceAll("\\\\(.)", "$1");
  }
}
