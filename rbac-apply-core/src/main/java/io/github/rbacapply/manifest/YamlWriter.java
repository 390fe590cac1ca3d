package io.github.rbacapply.manifest;

import com.google.common.collect.Ordering;
import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Subject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes canonical YAML. SnakeYAML's emitter would leave {@code y} bare and bidi controls raw. */
final class YamlWriter {
  /** Text that starts with a letter or a slash is never a number or a date, in YAML 1.1 or 1.2. */
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z/][-A-Za-z0-9_./:@]*+(?<!:)");

  private static final Set<String> KEYWORDS =
      Set.of("y", "n", "yes", "no", "on", "off", "true", "false", "null");

  private final List<String> lines = new ArrayList<>();

  private YamlWriter() {}

  static String write(Bundle bundle) {
    // String.join allocates once, where a growing builder needs three times the text.
    return String.join(
        "---\n",
        bundle.objects().stream()
            .map(object -> String.join("\n", object(object).lines) + "\n")
            .toList());
  }

  private static YamlWriter object(RbacObject object) {
    ObjectKey key = object.key();
    var out =
        new YamlWriter()
            .text("apiVersion", key.kind().apiVersion())
            .text("kind", key.kind().toString());
    out.block(
        "metadata",
        new YamlWriter()
            .text("name", key.name())
            .text("namespace", key.namespace())
            .block("labels", map(object.metadata().labels()))
            .block("annotations", map(object.metadata().annotations()))
            .list(
                "ownerReferences", sorted(object.metadata().ownerReferences(), YamlWriter::owner)));
    if (object instanceof Binding binding) {
      out.block(
          "roleRef",
          new YamlWriter()
              .text("apiGroup", Kind.RBAC_GROUP)
              .text("kind", binding.roleRef().kind().toString())
              .text("name", binding.roleRef().name()));
      out.list("subjects", binding.subjects().stream().map(YamlWriter::subject).toList());
      if (binding.subjects().isEmpty()) {
        out.lines.add("subjects: []");
      }
    } else if (object instanceof Role role) {
      out.block(
          "aggregationRule",
          new YamlWriter()
              .list("clusterRoleSelectors", sorted(role.aggregation(), YamlWriter::selector)));
      out.list("rules", sorted(role.rules(), YamlWriter::rule));
      if (role.rules().isEmpty() && role.aggregation().isEmpty()) {
        out.lines.add("rules: []");
      }
    } else if (object instanceof Account account) {
      out.flag("automountServiceAccountToken", account.automountToken());
      out.list("secrets", sorted(account.secrets(), name -> new YamlWriter().text("name", name)));
      out.list(
          "imagePullSecrets",
          sorted(account.imagePullSecrets(), name -> new YamlWriter().text("name", name)));
    }
    return out;
  }

  private static YamlWriter owner(OwnerReference owner) {
    return new YamlWriter()
        .text("apiVersion", owner.apiVersion())
        .text("kind", owner.kind())
        .text("name", owner.name())
        .text("uid", owner.uid())
        .flag("controller", owner.controller() ? Boolean.TRUE : null)
        .flag("blockOwnerDeletion", owner.blockOwnerDeletion() ? Boolean.TRUE : null);
  }

  private static YamlWriter subject(Subject subject) {
    return new YamlWriter()
        .text("apiGroup", subject.type().apiGroup())
        .text("kind", subject.type().toString())
        .text("name", subject.name())
        .text("namespace", subject.namespace());
  }

  private static YamlWriter rule(Rule rule) {
    return new YamlWriter()
        .texts("apiGroups", rule.apiGroups())
        .texts("resources", rule.resources())
        .texts("resourceNames", rule.resourceNames())
        .texts("nonResourceURLs", rule.nonResourceUrls())
        .texts("verbs", rule.verbs());
  }

  private static YamlWriter selector(Selector selector) {
    return new YamlWriter()
        .block("matchLabels", map(selector.matchLabels()))
        .list(
            "matchExpressions",
            sorted(
                selector.matchExpressions(),
                requirement ->
                    new YamlWriter()
                        .text("key", requirement.key())
                        .text("operator", requirement.operator())
                        .texts("values", requirement.values())));
  }

  private static YamlWriter map(Map<String, String> map) {
    var out = new YamlWriter();
    map.forEach((key, value) -> out.lines.add(scalar(key) + ": " + scalar(value)));
    return out;
  }

  /** Equal sets must give equal text, whatever order they were built in. */
  private static <T> List<YamlWriter> sorted(Set<T> values, Function<T, YamlWriter> writer) {
    return values.stream()
        .map(writer)
        .sorted(
            Comparator.comparing(out -> out.lines, Ordering.<String>natural().lexicographical()))
        .toList();
  }

  private YamlWriter text(String key, String value) {
    if (!value.isEmpty()) {
      lines.add(key + ": " + scalar(value));
    }
    return this;
  }

  private YamlWriter flag(String key, @Nullable Boolean value) {
    if (value != null) {
      lines.add(key + ": " + value);
    }
    return this;
  }

  private YamlWriter texts(String key, Set<String> values) {
    if (!values.isEmpty()) {
      lines.add(key + ":");
      values.forEach(value -> lines.add("- " + scalar(value)));
    }
    return this;
  }

  private YamlWriter block(String key, YamlWriter block) {
    if (!block.lines.isEmpty()) {
      lines.add(key + ":");
      block.lines.forEach(line -> lines.add("  " + line));
    }
    return this;
  }

  private YamlWriter list(String key, List<YamlWriter> items) {
    if (!items.isEmpty()) {
      lines.add(key + ":");
    }
    for (YamlWriter item : items) {
      lines.add("- " + (item.lines.isEmpty() ? "{}" : item.lines.get(0)));
      item.lines.stream().skip(1).forEach(line -> lines.add("  " + line));
    }
    return this;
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
      default ->
          (point >= ' ' && point <= '~')
                  || (Character.isDefined(point) && Text.printable(character).equals(character))
              ? character
              : Character.isBmpCodePoint(point)
                  ? "\\u%04X".formatted(point)
                  : "\\U%08X".formatted(point);
    };
  }
}
