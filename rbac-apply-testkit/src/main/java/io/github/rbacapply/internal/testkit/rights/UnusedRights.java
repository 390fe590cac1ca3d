package io.github.rbacapply.internal.testkit.rights;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import io.github.rbacapply.access.Authorizer;
import io.github.rbacapply.access.Coverage;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Rule;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Finds the verbs and wildcards that a bundle grants and that no request needed. */
public final class UnusedRights {
  /** One verb on one resource, in the shipped role that has it. */
  private record Right(ObjectKey role, Rule rule) {}

  private final Set<Right> granted = new LinkedHashSet<>();
  private final Set<Right> needed = new HashSet<>();
  private final SetMultimap<Right, Rule> usesOfWildcards = LinkedHashMultimap.create();
  private final Set<ObjectKey> outside = new HashSet<>();
  private final Set<String> lines = new TreeSet<>();

  private UnusedRights() {}

  /** Returns a line for each role and resource. What {@code excused} covers is left out. */
  public static List<String> of(List<Recording> recordings, Bundle shipped, List<Rule> excused) {
    var unused = new UnusedRights();
    recordings.forEach(recording -> unused.add(recording, shipped));
    return unused.describe(excused);
  }

  private void add(Recording recording, Bundle shipped) {
    Bundle placed = recording.place(shipped);
    List<RbacObject> objects = recording.with(placed);
    Authorizer authorizer = Authorizer.of(objects);
    List<Need> needs = recording.needs().stream().map(need -> need.knowing(objects)).toList();
    Authorizer byOwnRoles =
        Authorizer.of(objects.stream().filter(object -> !bindsOutside(object, placed)).toList());
    for (Binding binding : placed.objects(Binding.class)) {
      if (binding.subjects().stream().noneMatch(recording.who()::matches)) {
        continue;
      }
      ObjectKey key = binding.roleKey();
      ObjectKey role = recording.placement().map(where -> where.origin(key, shipped)).orElse(key);
      Optional<Set<Rule>> rules = Rules.ofRole(key, objects);
      if (rules.isEmpty()) {
        lines.add(
            role
                + " is granted, but its rules are unknown. Add it, drop its binding, or excuse it.");
      } else if (bindsOutside(binding, placed)) {
        outside.add(role);
      }
      String namespace = binding.key().namespace();
      List<Need> reached =
          needs.stream()
              .filter(need -> namespace.isEmpty() || namespace.equals(need.access().namespace()))
              .filter(need -> !outside.contains(role) || !need.isMetBy(byOwnRoles, recording.who()))
              .toList();
      rules.orElse(Set.of()).stream()
          .flatMap(rule -> Rules.split(rule).stream())
          .forEach(rule -> judge(new Right(role, rule), reached, authorizer, recording.who()));
    }
  }

  private static boolean bindsOutside(RbacObject object, Bundle placed) {
    return object instanceof Binding binding
        && placed.find(binding.key()).isPresent()
        && placed.find(binding.roleKey()).isEmpty();
  }

  private void judge(Right right, List<Need> needs, Authorizer authorizer, Identity who) {
    granted.add(right);
    for (Need need : needs) {
      Set<Rule> wanted =
          need.orHolding()
              .filter(rules -> !authorizer.allows(who, need.access()))
              .orElse(Set.of(Rules.allowing(need.access())));
      List<Rule> uses =
          wanted.stream()
              .flatMap(rule -> Rules.split(rule).stream())
              .filter(rule -> serves(right.rule(), rule))
              .toList();
      // A wildcard is needed only to hand on that same wildcard.
      if (Rules.hasWildcard(right.rule()) && !Coverage.covers(uses, List.of(right.rule()))) {
        uses.forEach(rule -> usesOfWildcards.put(right, Rules.with(rule, rule.verbs(), Set.of())));
      } else if (!uses.isEmpty()) {
        needed.add(right);
      }
    }
  }

  /** A right for one name helps to hold a rule with several names, but not a rule with none. */
  private static boolean serves(Rule right, Rule wanted) {
    return Rules.byName(wanted).anyMatch(part -> Coverage.covers(List.of(right), List.of(part)));
  }

  private List<String> describe(List<Rule> excused) {
    SetMultimap<ObjectKey, Rule> plain = LinkedHashMultimap.create();
    var idle = new HashSet<ObjectKey>();
    for (Right right : Sets.difference(granted, needed)) {
      if (Coverage.covers(excused, List.of(right.rule()))) {
        continue;
      }
      if (outside.contains(right.role())) {
        idle.add(right.role());
      } else if (Rules.hasWildcard(right.rule())) {
        List<Rule> uses = Rules.join(usesOfWildcards.get(right));
        lines.add(
            "%s: the wildcard in \"%s\", %s"
                .formatted(
                    right.role(),
                    right.rule(),
                    uses.isEmpty()
                        ? "of which nothing was used"
                        : uses.stream()
                            .map(Rule::toString)
                            .collect(joining("; ", "which was used only to ", ""))));
      } else {
        plain.put(right.role(), right.rule());
      }
    }
    plain
        .asMap()
        .forEach((role, rules) -> Rules.join(rules).forEach(rule -> lines.add(role + ": " + rule)));
    idle.forEach(role -> lines.add(describeOutside(role)));
    return List.copyOf(lines);
  }

  /** Its rules are not the author's to trim, so one line says what would do in its place. */
  private String describeOutside(ObjectKey role) {
    List<Rule> uses =
        granted.stream()
            .filter(right -> right.role().equals(role))
            .flatMap(
                right ->
                    needed.contains(right)
                        ? Stream.of(right.rule())
                        : usesOfWildcards.get(right).stream())
            .toList();
    return role
        + " is not in the manifests, and "
        + (uses.isEmpty()
            ? "nothing of it was needed. Drop its binding, or excuse it."
            : Rules.join(uses).stream()
                .map(Rule::toString)
                .collect(joining("; ", "was needed only to ", ". Grant just that, or excuse it.")));
  }
}
