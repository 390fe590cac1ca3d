package io.github.rbacapply.cli;

import static java.util.stream.Collectors.toSet;

import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Selector;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a label selector as kubectl spells one. */
final class LabelSelectors {
  private static final Pattern TERM =
      Pattern.compile(
          "\\s*(?:!\\s*(?<absent>[^\\s!=(),]+)|(?<key>[^\\s!=(),]+)(?:\\s*(?<sign>==?|!=)\\s*(?<value>[^\\s!=(),]*)|\\s+(?<set>in|notin)\\s*\\((?<values>[^()]*)\\))?)\\s*");

  private LabelSelectors() {}

  /** Returns the default policy, taking over what {@code text} selects if there is any. */
  static Policy takingOver(@Nullable String text) {
    return text == null ? Policy.defaults() : Policy.defaults().takingOver(parse(text));
  }

  static Selector parse(String text) {
    var terms = new LinkedHashSet<Selector.Requirement>();
    for (String term : text.isBlank() ? new String[0] : text.split(",(?![^()]*\\))", -1)) {
      Matcher parts = TERM.matcher(term);
      if (!parts.matches()) {
        throw new InvalidInputException(
            "--take-over-labels has the term \""
                + term
                + "\". Use key=value, key!=value, key in (a,b), key notin (a,b), key or !key.");
      }
      terms.add(requirement(parts));
    }
    return new Selector(Map.of(), terms);
  }

  private static Selector.Requirement requirement(Matcher parts) {
    String key = parts.group("key");
    if (key == null) {
      return new Selector.Requirement(parts.group("absent"), "DoesNotExist", Set.of());
    }
    if (parts.group("sign") != null) {
      return new Selector.Requirement(
          key, parts.group("sign").equals("!=") ? "NotIn" : "In", Set.of(parts.group("value")));
    }
    if (parts.group("set") != null) {
      return new Selector.Requirement(
          key,
          parts.group("set").equals("in") ? "In" : "NotIn",
          Stream.of(parts.group("values").split(",", -1)).map(String::strip).collect(toSet()));
    }
    return new Selector.Requirement(key, "Exists", Set.of());
  }
}
