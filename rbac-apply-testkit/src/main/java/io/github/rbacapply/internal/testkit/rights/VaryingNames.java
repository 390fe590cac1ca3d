package io.github.rbacapply.internal.testkit.rights;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import io.github.rbacapply.access.Authorizer;
import io.github.rbacapply.access.Coverage;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Rule;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells the names that belong to a test from those that the operator uses for any resource. */
public final class VaryingNames {
  private static final Pattern TEST_NAMESPACE = Pattern.compile("test-[0-9a-f]{12}");

  /** On every role, either verb would be all the rights there are. */
  static final Set<String> SENSITIVE = Set.of("bind", "escalate");

  private record Name(String group, String resource, String name) {}

  private final boolean anyName;
  private final List<Pattern> words;
  private final Set<Name> seenToVary = new HashSet<>();
  private final IdentityHashMap<Recording, Authorizer> shipped = new IdentityHashMap<>();

  /**
   * Learns from the recordings.
   *
   * @param values text of the custom resources, such as the name of a Secret in a spec
   * @param anyName whether a name varies unless it is known to be fixed
   */
  public VaryingNames(List<Recording> recordings, Collection<String> values, boolean anyName) {
    this.anyName = anyName;
    words =
        Stream.concat(
                values.stream(),
                recordings.stream()
                    .flatMap(recording -> recording.demands().stream())
                    .flatMap(demand -> demand.resources.stream())
                    .flatMap(resource -> Stream.of(resource.name(), resource.uid())))
            .filter(word -> !word.isEmpty())
            .distinct()
            .map(word -> Pattern.compile("(?<![a-z0-9])" + Pattern.quote(word) + "(?![a-z0-9])"))
            .toList();
    for (Recording one : recordings) {
      shipped.put(one, Authorizer.of(one.with(one.installed())));
      recordings.stream()
          .filter(other -> areOfOtherResources(one, other))
          .forEach(other -> compare(one, other));
    }
  }

  /** Returns whether a rule for one verb, one resource and one name has to hold for any name. */
  boolean varies(Rule rule, String namespace, Recording recording) {
    var name =
        new Name(
            rule.apiGroups().iterator().next(),
            rule.resources().iterator().next(),
            rule.resourceNames().iterator().next());
    if (isInstalled(name, recording) || isShippedByName(rule, namespace, recording)) {
      return false;
    }
    return hasATestsNamespace(name.name(), recording)
        || words.stream().anyMatch(word -> word.matcher(name.name()).find())
        || seenToVary.contains(name)
        || (anyName && !SENSITIVE.containsAll(rule.verbs()));
  }

  /** Returns whether a rule would let the operator bind any role, which its manifests do not. */
  boolean wouldEscalate(Rule rule, String namespace, Recording recording) {
    return recording.placement().isPresent()
        && SENSITIVE.containsAll(rule.verbs())
        && rule.resourceNames().isEmpty()
        && !Coverage.covers(shippedRules(namespace, recording), List.of(rule));
  }

  private Set<Rule> shippedRules(String namespace, Recording recording) {
    return requireNonNull(shipped.get(recording)).rulesOf(recording.who(), namespace);
  }

  private static boolean isInstalled(Name name, Recording recording) {
    return recording.with(recording.installed()).stream()
        .map(RbacObject::key)
        .anyMatch(
            key -> name.equals(new Name(key.kind().apiGroup(), key.kind().resource(), key.name())));
  }

  /** A right that is shipped for some names keeps them. */
  private boolean isShippedByName(Rule rule, String namespace, Recording recording) {
    Set<Rule> held = shippedRules(namespace, recording);
    return Coverage.covers(held, List.of(rule))
        && !Coverage.covers(held, List.of(Rules.with(rule, rule.verbs(), Set.of())));
  }

  private static boolean hasATestsNamespace(String name, Recording recording) {
    return recording
        .placement()
        .filter(
            where ->
                where.watched().contains(name)
                    || TEST_NAMESPACE
                        .matcher(name)
                        .results()
                        .map(MatchResult::group)
                        .anyMatch(where.isTemporary()))
        .isPresent();
  }

  private static boolean areOfOtherResources(Recording one, Recording other) {
    return !resources(one).isEmpty()
        && !resources(other).isEmpty()
        && Collections.disjoint(resources(one), resources(other));
  }

  /** A name may be a hash of the resource's. Another resource then has another in its place. */
  private void compare(Recording one, Recording other) {
    Set<Name> theirs = Sets.difference(names(other), names(one));
    for (Name name : Sets.difference(names(one), names(other))) {
      if (theirs.stream()
          .anyMatch(each -> new Name(each.group(), each.resource(), name.name()).equals(name))) {
        seenToVary.add(name);
      }
    }
  }

  private static Set<String> resources(Recording recording) {
    return recording.demands().stream()
        .flatMap(demand -> demand.resources.stream())
        .map(resource -> resource.namespace() + "/" + resource.name())
        .collect(toSet());
  }

  private static Set<Name> names(Recording recording) {
    return recording.needs().stream()
        .map(Need::access)
        .filter(access -> !access.name().isEmpty())
        .map(access -> new Name(access.apiGroup(), access.resource(), access.name()))
        .collect(toSet());
  }
}
