package io.github.rbacapply.internal.testkit.rights;

import static io.github.rbacapply.internal.testkit.rights.Placement.CLUSTER_WIDE;
import static io.github.rbacapply.internal.testkit.rights.Placement.UNNAMED;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import io.github.rbacapply.access.Authorizer;
import io.github.rbacapply.access.Coverage;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Derives roles and bindings from which no verb can be taken without a request being denied. */
public final class LeastBundle {
  private final SetMultimap<String, Rule> byPlace = LinkedHashMultimap.create();
  private final VaryingNames names;

  private LeastBundle(VaryingNames names) {
    this.names = names;
  }

  /** Returns roles and bindings called {@code name}, limited to the object names that are fixed. */
  public static Bundle of(
      List<Recording> recordings, Subject who, String name, VaryingNames names) {
    var least = new LeastBundle(names);
    // What is used directly, or held to write a role, may make a bind needless.
    least.meet(recordings, need -> need.role().isEmpty());
    least.meet(recordings, need -> need.role().isPresent());
    least.dropCovered();
    return least.grantedTo(who, name);
  }

  private void meet(List<Recording> recordings, Predicate<Need> which) {
    for (Recording recording : recordings) {
      Authorizer given = Authorizer.of(recording.given());
      for (Need need : recording.needs()) {
        if (which.test(need) && !need.isMetBy(given, recording.who())) {
          String place = recording.grantIn(need);
          var held = new ArrayList<>(heldIn(place));
          held.addAll(given.rulesOf(recording.who(), CLUSTER_WIDE));
          List<Rule> rules = byName(need.rulesToAdd(held), need, recording);
          if (need.orHolding().isPresent()
              && rules.stream()
                  .anyMatch(
                      rule -> names.wouldEscalate(rule, need.access().namespace(), recording))) {
            rules = byName(Coverage.missing(held, need.orHolding().get()), need, recording);
          }
          byPlace.putAll(place, rules);
        }
      }
    }
  }

  private List<Rule> byName(List<Rule> rules, Need need, Recording recording) {
    return rules.stream()
        .flatMap(rule -> Rules.split(rule).stream())
        .flatMap(rule -> byName(rule, need, recording))
        .toList();
  }

  private Stream<Rule> byName(Rule rule, Need need, Recording recording) {
    if (rule.resourceNames().isEmpty()) {
      return Stream.of(rule);
    }
    return rule.resourceNames().stream()
        .map(rule::named)
        .map(
            named ->
                names.varies(named, need.access().namespace(), recording)
                    ? Rules.with(rule, rule.verbs(), Set.of())
                    : named);
  }

  private Set<Rule> heldIn(String place) {
    return Sets.union(byPlace.get(place), byPlace.get(CLUSTER_WIDE));
  }

  private void dropCovered() {
    for (String place : List.copyOf(byPlace.keySet())) {
      for (Rule rule : List.copyOf(byPlace.get(place))) {
        byPlace.remove(place, rule);
        if (!Coverage.covers(heldIn(place), List.of(rule))) {
          byPlace.put(place, rule);
        }
      }
    }
  }

  private Bundle grantedTo(Subject who, String name) {
    var objects = new ArrayList<RbacObject>();
    for (String place : byPlace.keySet()) {
      boolean wide = place.equals(CLUSTER_WIDE);
      boolean unnamed = place.equals(UNNAMED);
      // The operator's own namespace may be one of those that it watches.
      String unique = unnamed && !who.namespace().isEmpty() ? name + "-watched" : name;
      var role = new ObjectKey(wide ? Kind.CLUSTER_ROLE : Kind.ROLE, unnamed ? "" : place, unique);
      objects.add(Role.of(role).withRules(Rules.join(byPlace.get(place))));
      objects.add(
          Binding.of(
              new ObjectKey(
                  wide ? Kind.CLUSTER_ROLE_BINDING : Kind.ROLE_BINDING, role.namespace(), unique),
              new RoleRef(role.kind(), unique),
              who));
    }
    return Bundle.of(objects);
  }
}
