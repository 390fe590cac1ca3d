package io.github.rbacapply.access;

import static java.util.stream.Collectors.collectingAndThen;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What each subject holds, and where, on one side of an {@link AccessDiff}. */
final class AccessBySubject {
  private static final Held NOTHING = new Held(Set.of(), Set.of());

  private final Map<Subject, Map<String, Held>> bySubject = new TreeMap<>();
  private final RuleScopes scopes;

  /** Rules, and roles that stand for rules which are not at hand. */
  private record Held(Set<Rule> rules, Set<ObjectKey> unknown) {
    Held plus(Held other) {
      return equals(NOTHING)
          ? other
          : new Held(
              Sets.union(rules, other.rules).immutableCopy(),
              Sets.union(unknown, other.unknown).immutableCopy());
    }

    Held minus(Held other) {
      return new Held(
          ImmutableSet.copyOf(Coverage.missing(other.rules, rules)),
          Sets.difference(unknown, other.unknown).immutableCopy());
    }
  }

  AccessBySubject(
      Collection<? extends RbacObject> objects,
      Function<ObjectKey, Set<Rule>> rulesOf,
      Predicate<ObjectKey> isUnknown,
      ResourceCatalog catalog) {
    scopes = new RuleScopes(catalog);
    var everywhere = new HashMap<ObjectKey, Held>();
    var inside = new HashMap<Held, Held>();
    for (Binding binding : Iterables.filter(objects, Binding.class)) {
      Held whole =
          everywhere.computeIfAbsent(
              binding.roleKey(),
              role ->
                  new Held(rulesOf.apply(role), isUnknown.test(role) ? Set.of(role) : Set.of()));
      Held held =
          binding.key().kind().isNamespaced()
              ? inside.computeIfAbsent(whole, this::withinNamespace)
              : whole;
      for (Subject subject : binding.subjects()) {
        bySubject
            .computeIfAbsent(Identity.canonical(subject), unused -> new TreeMap<>())
            .merge(binding.key().namespace(), held, Held::plus);
      }
    }
  }

  /** Returns what is held here and not in {@code other}, by any route that its bindings show. */
  List<AccessChange> beyond(AccessBySubject other) {
    var changes = new ArrayList<AccessChange>();
    var differences = new HashMap<List<Held>, Held>();
    for (Subject subject : bySubject.keySet()) {
      List<Map<String, Held>> routes = other.routesOf(subject);
      for (var place : bySubject.get(subject).entrySet()) {
        String namespace = place.getKey();
        Held held = place.getValue();
        Held there = heldIn(routes, namespace);
        Held extra = differences.computeIfAbsent(List.of(held, there), unused -> held.minus(there));
        if (!extra.equals(NOTHING)) {
          Set<String> except = namespace.isEmpty() ? namespacesHolding(routes, extra) : Set.of();
          changes.add(new AccessChange(subject, namespace, extra.rules(), extra.unknown(), except));
        }
      }
    }
    return List.copyOf(changes);
  }

  private List<Map<String, Held>> routesOf(Subject subject) {
    return Stream.concat(
            Stream.of(subject), Identity.of(subject).groups().stream().map(Subject::group))
        .distinct()
        .map(route -> bySubject.getOrDefault(route, Map.of()))
        .toList();
  }

  private static Held heldIn(List<Map<String, Held>> routes, String namespace) {
    return routes.stream()
        .flatMap(
            places -> Stream.of("", namespace).distinct().map(places::get).filter(Objects::nonNull))
        .reduce(NOTHING, Held::plus);
  }

  private Set<String> namespacesHolding(List<Map<String, Held>> routes, Held extra) {
    Set<String> candidates =
        routes.stream()
            .flatMap(places -> places.keySet().stream())
            .filter(namespace -> !namespace.isEmpty())
            .collect(toSet());
    Held usable = candidates.isEmpty() ? NOTHING : withinNamespace(extra);
    return usable.equals(NOTHING)
        ? Set.of()
        : Sets.filter(
            candidates, namespace -> usable.minus(heldIn(routes, namespace)).equals(NOTHING));
  }

  private Held withinNamespace(Held held) {
    return new Held(
        held.rules().stream()
            .flatMap(rule -> scopes.withinNamespace(rule).stream())
            .collect(collectingAndThen(toList(), ImmutableSet::copyOf)),
        held.unknown());
  }
}
