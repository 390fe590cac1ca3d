package io.github.rbacapply.manifest;

import io.github.rbacapply.access.ResourceScope;
import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Stored;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Gathers what inputs hold, and where, so that a clash can name both places. */
final class Contents {
  /** How many problems, and how many warnings, are reported. */
  static final int MOST_MESSAGES = 100;

  /** A value and the {@code file:line} at which it starts. */
  record Placed<T>(T value, String place) {}

  final Map<ObjectKey, Placed<Stored>> objects = new LinkedHashMap<>();
  final Map<String, Placed<ResourceScope>> scopes = new TreeMap<>();
  final Map<String, Integer> passedOver = new TreeMap<>();
  final List<String> warnings = new ArrayList<>();
  final List<String> problems = new ArrayList<>();

  void add(Placed<Stored> object) {
    Stored stored = object.value();
    Placed<Stored> earlier = objects.putIfAbsent(stored.key(), object);
    if (earlier != null && !earlier.value().object().equals(stored.object())) {
      refuse(
          "%s: %s: defined with different content at %s. Remove or rename one."
              .formatted(
                  object.place(), Text.shortened(stored.key().toString(), 400), earlier.place()));
    }
  }

  void addScope(String resource, Placed<ResourceScope> scope) {
    Placed<ResourceScope> earlier = scopes.putIfAbsent(resource, scope);
    if (earlier != null && earlier.value() != scope.value()) {
      refuse(
          "%s: CustomResourceDefinition %s: defined with another scope at %s. Remove one."
              .formatted(scope.place(), Text.quoted(resource), earlier.place()));
    }
  }

  void addAll(Contents other) {
    other.problems.forEach(this::refuse);
    other.warnings.forEach(this::warn);
    other.objects.values().forEach(this::add);
    other.scopes.forEach(this::addScope);
    other.passedOver.forEach((kind, count) -> passedOver.merge(kind, count, Integer::sum));
  }

  void warn(String warning) {
    append(warnings, warning, "Further warnings are left out.");
  }

  void refuse(String problem) {
    append(problems, problem, "Further problems are left out.");
  }

  /** Returns this, or throws every problem found. */
  Contents checked() {
    if (!problems.isEmpty()) {
      throw new InvalidInputException(problems);
    }
    return this;
  }

  private static void append(List<String> messages, String message, String last) {
    if (messages.size() <= MOST_MESSAGES) {
      messages.add(messages.size() == MOST_MESSAGES ? last : Text.printable(message));
    }
  }
}
