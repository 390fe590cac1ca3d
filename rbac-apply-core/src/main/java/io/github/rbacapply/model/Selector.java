package io.github.rbacapply.model;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.ImmutableSortedSet;
import java.util.Map;
import java.util.Set;

/**
 * A label selector, with which an aggregated ClusterRole picks its parts. An empty one picks all.
 *
 * @param matchLabels labels that must have these values
 * @param matchExpressions further requirements, all of which must hold
 */
public record Selector(Map<String, String> matchLabels, Set<Requirement> matchExpressions) {
  /**
   * One entry of {@code matchExpressions}.
   *
   * @param key the label's key
   * @param operator {@code In}, {@code NotIn}, {@code Exists} or {@code DoesNotExist}
   * @param values the values for {@code In} and {@code NotIn}
   */
  public record Requirement(String key, String operator, Set<String> values) {
    /** Creates the requirement. */
    public Requirement {
      requireNonNull(key, "key");
      requireNonNull(operator, "operator");
      values = ImmutableSortedSet.copyOf(values);
    }

    boolean matches(Map<String, String> labels) {
      String value = labels.get(key);
      return switch (operator) {
        case "In" -> value != null && values.contains(value);
        case "NotIn" -> value == null || !values.contains(value);
        case "Exists" -> value != null;
        case "DoesNotExist" -> value == null;
        default -> false;
      };
    }
  }

  /** Creates the selector. */
  public Selector {
    matchLabels = ImmutableSortedMap.copyOf(matchLabels);
    matchExpressions = ImmutableSet.copyOf(matchExpressions);
  }

  /** Returns a selector for one label. */
  public static Selector of(String key, String value) {
    return new Selector(Map.of(key, value), Set.of());
  }

  /** Returns whether an object with these labels is selected. */
  public boolean matches(Map<String, String> labels) {
    return labels.entrySet().containsAll(matchLabels.entrySet())
        && matchExpressions.stream().allMatch(requirement -> requirement.matches(labels));
  }
}
