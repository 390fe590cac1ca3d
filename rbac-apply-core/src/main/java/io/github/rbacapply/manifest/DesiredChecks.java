package io.github.rbacapply.manifest;

import com.google.common.collect.Iterables;
import io.github.rbacapply.internal.rules.Validation;
import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.internal.text.Violations.Violation;
import io.github.rbacapply.model.RbacObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.function.Consumer;

/** Checks on a desired object that need its text: leftover templates, and the line of a fault. */
final class DesiredChecks {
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

  static void checkRendered(Fields object, Consumer<LineProblem> warnings) {
    checkAnnotations(object.fields("metadata").fields("annotations"));
    for (Node.Scalar scalar : scalars(object.node(), new ArrayList<>())) {
      String text = scalar.style() == Node.Style.TAGGED ? "" : scalar.text();
      if (looksLikeTemplate(text)) {
        throw new LineProblem(
            scalar.line(),
            Text.quoted(text)
                + " is an unrendered template. Render the file first, or put !!str before text that is meant literally.");
      }
      if (looksLikeVariable(text)) {
        warnings.accept(
            new LineProblem(
                scalar.line(),
                Text.quoted(text)
                    + " looks like a variable, and is taken literally. Substitute it first."));
      }
    }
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

  /** Returns the model's objections, each on the line of its value, if only one line has that. */
  static List<LineProblem> validate(RbacObject object, Fields fields) {
    List<Violation> violations = Validation.violations(object);
    if (violations.isEmpty()) {
      return List.of();
    }
    int start = fields.node().line();
    var lines = new HashMap<String, Integer>();
    scalars(fields.node(), new ArrayList<>())
        .forEach(scalar -> lines.merge(scalar.text(), scalar.line(), (first, second) -> start));
    lines.remove(""); // The core group's name, and no sign of where a value is missing.
    var faults = new ArrayList<LineProblem>();
    for (Violation violation : Iterables.limit(violations, Contents.MOST_MESSAGES)) {
      int line = start;
      for (String value : violation.values()) {
        line = lines.getOrDefault(value, line);
      }
      faults.add(new LineProblem(line, violation.problem()));
    }
    return faults;
  }

  /** Adds the scalars in {@code node}, but not annotations, which hold other tools' templates. */
  private static List<Node.Scalar> scalars(Node node, List<Node.Scalar> found) {
    if (node instanceof Node.Scalar scalar) {
      found.add(scalar);
    } else if (node instanceof Node.Sequence list) {
      list.items().forEach(item -> scalars(item, found));
    } else if (node instanceof Node.Mapping mapping) {
      for (var entry : mapping.entries().entrySet()) {
        if (!entry.getKey().equals("annotations") && !entry.getKey().equals("managedFields")) {
          scalars(entry.getValue(), found);
        }
      }
    }
    return found;
  }
}
