package io.github.rbacapply.manifest;

import io.github.rbacapply.internal.rules.Validation;
import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.model.RbacObject;
import java.util.HashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks on a desired object that need its text: leftover templates, and the line of a fault. */
final class DesiredChecks {
  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*+\"");

  private DesiredChecks() {}

  /** Returns whether {@code text} is refused unless it is tagged {@code !!str}. */
  static boolean looksLikeTemplate(String text) {
    int open = text.indexOf("{{");
    return open >= 0 && text.indexOf("}}", open) >= 0;
  }

  /** Returns whether {@code text} is warned of unless it is tagged {@code !!str}. */
  static boolean looksLikeVariable(String text) {
    return text.contains("${") || text.contains("$(");
  }

  static void checkRendered(Fields object, Consumer<Fault> warnings) {
    checkAnnotations(object.fields("metadata").fields("annotations"));
    forEachScalar(
        object.node(),
        scalar -> {
          if (scalar.style() == Node.Style.TAGGED) {
            return;
          }
          if (looksLikeTemplate(scalar.text())) {
            throw new Fault(
                scalar.line(),
                Text.quoted(scalar.text())
                    + " is an unrendered template. Render the file first, or put !!str before text that is meant literally.");
          }
          if (looksLikeVariable(scalar.text())) {
            warnings.accept(
                new Fault(
                    scalar.line(),
                    Text.quoted(scalar.text())
                        + " looks like a variable, and is taken literally. Substitute it first."));
          }
        });
  }

  private static void checkAnnotations(Fields annotations) {
    for (var entry : annotations.node().entries().entrySet()) {
      if (entry.getValue() instanceof Node.Scalar value
          && value.style() == Node.Style.PLAIN
          && looksLikeTemplate(value.text())) {
        throw annotations.fault(
            entry.getKey(),
            "is an unrendered template. Render the file first, or quote text that is meant literally.");
      }
    }
  }

  /**
   * Returns the model's objections, each on the line of the value that it quotes, if that is clear.
   */
  static List<Fault> validate(RbacObject object, Fields fields) {
    List<String> problems = Validation.problems(object);
    if (problems.isEmpty()) {
      return List.of();
    }
    int start = fields.node().line();
    var lines = new HashMap<String, Integer>();
    forEachScalar(
        fields.node(),
        scalar -> lines.merge(Text.quoted(scalar.text()), scalar.line(), (first, second) -> start));
    return problems.stream()
        .limit(InputLimits.MESSAGES)
        .map(
            problem -> {
              int line = start;
              for (Matcher value = QUOTED.matcher(problem); value.find(); ) {
                line = value.group().length() > 2 ? lines.getOrDefault(value.group(), line) : line;
              }
              return new Fault(line, problem);
            })
        .toList();
  }

  /** Leaves out annotations, which hold other tools' templates. */
  private static void forEachScalar(Node node, Consumer<Node.Scalar> action) {
    if (node instanceof Node.Scalar scalar) {
      action.accept(scalar);
    } else if (node instanceof Node.Sequence list) {
      list.items().forEach(item -> forEachScalar(item, action));
    } else if (node instanceof Node.Mapping mapping) {
      mapping
          .entries()
          .forEach(
              (key, value) -> {
                if (!key.equals("annotations") && !key.equals("managedFields")) {
                  forEachScalar(value, action);
                }
              });
    }
  }
}
