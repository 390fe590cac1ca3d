package io.github.rbacapply.model;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.github.rbacapply.text.Text;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One rule of a role: its verbs on every combination of its groups, resources and names, or on its
 * URLs.
 *
 * @param verbs such as {@code get}; {@code *} for all
 * @param apiGroups the empty string for the core group; {@code *} for all
 * @param resources such as {@code pods} or {@code pods/log}; {@code *} for all
 * @param resourceNames empty for every name
 * @param nonResourceUrls such as {@code /metrics}; a trailing {@code *} matches any rest
 */
public record Rule(
    Set<String> verbs,
    Set<String> apiGroups,
    Set<String> resources,
    Set<String> resourceNames,
    Set<String> nonResourceUrls) {
  /** Creates the rule, with each set sorted. */
  public Rule {
    verbs = ImmutableSortedSet.copyOf(verbs);
    apiGroups = ImmutableSortedSet.copyOf(apiGroups);
    resources = ImmutableSortedSet.copyOf(resources);
    resourceNames = ImmutableSortedSet.copyOf(resourceNames);
    nonResourceUrls = ImmutableSortedSet.copyOf(nonResourceUrls);
  }

  /**
   * Returns a rule that allows {@code verbs} on one resource of one group.
   *
   * @throws InvalidInputException if the resource is empty
   */
  public static Rule onResource(String apiGroup, String resource, String... verbs) {
    return onResources(apiGroup, List.of(resource), verbs);
  }

  /**
   * Returns a rule that allows {@code verbs} on several resources of one group.
   *
   * @throws InvalidInputException if a resource is empty
   */
  public static Rule onResources(String apiGroup, Collection<String> resources, String... verbs) {
    if (resources.stream().anyMatch(String::isEmpty)) {
      throw new InvalidInputException(
          "A rule's resource is empty. Give the group, then the resource, then the verbs.");
    }
    return new Rule(
        ImmutableSet.copyOf(verbs),
        Set.of(apiGroup),
        ImmutableSet.copyOf(resources),
        Set.of(),
        Set.of());
  }

  /** Returns a rule that allows {@code verbs} on one non-resource URL. */
  public static Rule onUrl(String url, String... verbs) {
    return new Rule(ImmutableSet.copyOf(verbs), Set.of(), Set.of(), Set.of(), Set.of(url));
  }

  /** Returns this rule for the objects with these names, in place of any that it had. */
  public Rule named(String name, String... more) {
    return named(Lists.asList(name, more));
  }

  /**
   * Returns this rule for the objects with these names, in place of any that it had.
   *
   * @throws InvalidInputException if a name is empty, or there is none, which Kubernetes would take
   *     to mean every name
   */
  public Rule named(Collection<String> names) {
    if (names.isEmpty() || names.stream().anyMatch(String::isEmpty)) {
      throw new InvalidInputException(
          "The rule "
              + Text.quoted(toString())
              + " was given no names, which would grant every name, or an empty one, which would allow listing them all. Give the names, or leave the rule out.");
    }
    return new Rule(verbs, apiGroups, resources, ImmutableSet.copyOf(names), nonResourceUrls);
  }

  /** Returns text such as {@code get,list deployments in apps named web}. */
  @Override
  public String toString() {
    var text = new StringBuilder(String.join(",", verbs)).append(' ');
    text.append(String.join(",", Sets.union(resources, nonResourceUrls)));
    if (!apiGroups.isEmpty() && !apiGroups.equals(Set.of(""))) {
      text.append(" in ")
          .append(
              apiGroups.stream()
                  .map(group -> group.isEmpty() ? "\"\"" : group)
                  .collect(joining(",")));
    }
    if (!resourceNames.isEmpty()) {
      text.append(" named ").append(String.join(",", resourceNames));
    }
    return Text.printable(text.toString());
  }

  // Written out for speed, as in ObjectKey.
  @Override
  public boolean equals(@Nullable Object other) {
    return other == this
        || (other instanceof Rule that
            && verbs.equals(that.verbs)
            && apiGroups.equals(that.apiGroups)
            && resources.equals(that.resources)
            && resourceNames.equals(that.resourceNames)
            && nonResourceUrls.equals(that.nonResourceUrls));
  }

  @Override
  public int hashCode() {
    return Objects.hash(verbs, apiGroups, resources, resourceNames, nonResourceUrls);
  }
}
