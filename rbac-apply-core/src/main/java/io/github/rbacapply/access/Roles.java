package io.github.rbacapply.access;

import static java.util.stream.Collectors.collectingAndThen;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import io.github.rbacapply.Internal;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * The roles at hand, with aggregation worked out as the control plane does it. Of two roles with
 * one key, the later counts.
 */
@Internal
public final class Roles {
  private final Map<ObjectKey, Role> byKey = new TreeMap<>();
  private final Map<ObjectKey, List<Role>> parts = new HashMap<>();
  private final Map<ObjectKey, List<Role>> closures = new ConcurrentHashMap<>();

  /** Kubernetes' roles that are not at hand, through which aggregation still passes. */
  private final Set<ObjectKey> standIns = new HashSet<>();

  private Roles(Iterable<? extends RbacObject> objects) {
    Iterables.filter(objects, Role.class).forEach(role -> byKey.put(role.key(), role));
    for (Role role : BootstrapPolicy.aggregationStandIns()) {
      if (byKey.putIfAbsent(role.key(), role) == null) {
        standIns.add(role.key());
      }
    }
    for (Role role : byKey.values()) {
      if (role.isAggregated()) {
        parts.put(role.key(), byKey.values().stream().filter(role::aggregates).toList());
      }
    }
  }

  /** Returns the roles as a server holds them. */
  public static Roles stored(Collection<? extends RbacObject> objects) {
    return new Roles(objects);
  }

  /** Returns the roles as the applier writes them. */
  public static Roles desired(Collection<? extends RbacObject> objects) {
    return new Roles(Iterables.transform(Iterables.filter(objects, Role.class), Roles::asWritten));
  }

  /**
   * Returns the role without the rules beside its aggregationRule. Kubernetes' own roles are never
   * written, so theirs say what a server holds.
   */
  public static Role asWritten(Role role) {
    return role.isAggregated() && !BootstrapPolicy.contains(role.key())
        ? role.withRules(List.of())
        : role;
  }

  /**
   * Returns the keys of the roles at hand, and of Kubernetes' own that aggregation passes through.
   */
  public Set<ObjectKey> keys() {
    return Collections.unmodifiableSet(byKey.keySet());
  }

  /**
   * Returns the rules that a role holds from turning aggregation on until the control plane fills
   * it in. They permit what {@code old} did, or else nothing.
   *
   * <p>The control plane writes no rules that are there already, and clears none that it did not
   * write. So where the parts may have just the old rules, one is repeated in a narrower form.
   */
  public static List<Rule> untilFilledIn(Set<Rule> old, Role aggregated, List<Role> desired) {
    if (desired.stream()
        .filter(part -> aggregated.aggregates(part) && !part.isAggregated())
        .anyMatch(part -> !old.containsAll(part.rules()))) {
      return List.copyOf(old);
    }
    return old.stream()
        .map(rule -> narrower(rule, aggregated.key().name()))
        .filter(rule -> !old.contains(rule))
        .findFirst()
        .map(repeated -> Stream.concat(old.stream(), Stream.of(repeated)).toList())
        .orElse(List.of());
  }

  private static Rule narrower(Rule rule, String anyName) {
    Set<String> verb = ImmutableSet.copyOf(Iterables.limit(rule.verbs(), 1));
    Set<String> name =
        rule.nonResourceUrls().isEmpty()
            ? Set.of(rule.resourceNames().stream().findFirst().orElse(anyName))
            : Set.of();
    return new Rule(verb, rule.apiGroups(), rule.resources(), name, rule.nonResourceUrls());
  }

  /** Returns the role, if it is at hand. */
  public Optional<Role> find(ObjectKey key) {
    return Optional.ofNullable(byKey.get(key)).filter(role -> !standIns.contains(key));
  }

  /** Returns the role and all that it takes in, at any depth. */
  public List<Role> withParts(ObjectKey key) {
    return closures.computeIfAbsent(key, this::closureOf);
  }

  private List<Role> closureOf(ObjectKey key) {
    var found = new ArrayList<>(Optional.ofNullable(byKey.get(key)).stream().toList());
    var seen = new HashSet<>(Set.of(key));
    for (int i = 0; i < found.size(); i++) {
      partsOf(found.get(i)).stream().filter(part -> seen.add(part.key())).forEach(found::add);
    }
    return List.copyOf(found);
  }

  /** Returns what the role permits once the control plane has filled it in. */
  public Set<Rule> rulesOf(ObjectKey key) {
    return withParts(key).stream()
        .filter(role -> !role.rules().isEmpty() && keepsItsRules(role))
        .flatMap(role -> role.rules().stream())
        .collect(collectingAndThen(toList(), ImmutableSet::copyOf));
  }

  /**
   * Returns a role whose rules are not at hand and count towards this one's, which may be itself.
   */
  public Optional<ObjectKey> missingFrom(ObjectKey key) {
    if (find(key).isEmpty()) {
      return Optional.of(key);
    }
    // A role that a server has filled in speaks for all of its parts.
    List<Role> all = withParts(key);
    Set<Role> spokenFor =
        all.stream()
            .filter(role -> role.isAggregated() && !role.rules().isEmpty())
            .flatMap(role -> withParts(role.key()).stream())
            .collect(toSet());
    return all.stream()
        .filter(role -> standIns.contains(role.key()) && !spokenFor.contains(role))
        .map(Role::key)
        .findFirst();
  }

  /** Returns whether the role takes in its own rules again, through another. */
  boolean isInCycle(Role role) {
    return role.isAggregated()
        && withParts(role.key()).stream().anyMatch(part -> part.aggregates(role));
  }

  /** Returns each set of roles that take in one another. */
  List<Set<ObjectKey>> cycles() {
    var cycles = new ArrayList<Set<ObjectKey>>();
    for (Role role : byKey.values()) {
      if (isInCycle(role) && cycles.stream().noneMatch(cycle -> cycle.contains(role.key()))) {
        cycles.add(
            withParts(role.key()).stream()
                .map(Role::key)
                .filter(part -> withParts(part).contains(role))
                .collect(toCollection(TreeSet::new)));
      }
    }
    return cycles;
  }

  /** Its rules stay if its parts have none, if they stand for parts not at hand, or in a cycle. */
  private boolean keepsItsRules(Role role) {
    return !role.isAggregated()
        || withParts(role.key()).stream().skip(1).allMatch(part -> part.rules().isEmpty())
        || withParts(role.key()).stream().anyMatch(part -> standIns.contains(part.key()))
        || isInCycle(role);
  }

  private List<Role> partsOf(Role role) {
    return parts.getOrDefault(role.key(), List.of());
  }
}
