package io.github.rbacapply.internal.testkit.state;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import io.github.rbacapply.access.Authorizer;
import io.github.rbacapply.access.Coverage;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.testkit.rights.Rules;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Who may do what under some roles and bindings. It judges excess and gaps for every suite. */
public final class Grants {
  /** A subject in one namespace, or cluster-wide. */
  private record Holder(Subject subject, String namespace) {
    String line(String what) {
      return subject + " " + what + (namespace.isEmpty() ? " everywhere" : " in " + namespace);
    }
  }

  private final Authorizer authorizer;
  private final Set<ObjectKey> present;
  private final SetMultimap<Holder, ObjectKey> bound = LinkedHashMultimap.create();

  /** Takes the objects as a cluster stores them. */
  public Grants(Collection<RbacObject> objects) {
    authorizer = Authorizer.ofStored(objects);
    present = objects.stream().map(RbacObject::key).collect(toSet());
    for (Binding binding : Iterables.filter(objects, Binding.class)) {
      for (Subject subject : binding.subjects()) {
        bound.put(new Holder(subject, binding.key().namespace()), binding.roleKey());
      }
    }
  }

  /** Describes all that is granted here and by none of {@code states}. */
  public Set<String> excessOver(List<Grants> states) {
    var excess = new TreeSet<String>();
    for (Holder holder : bound.keySet()) {
      List<Rule> allowed =
          states.stream().flatMap(state -> state.rulesOf(holder).stream()).toList();
      missing(allowed, rulesOf(holder)).forEach(rule -> excess.add(holder.line("may " + rule)));
      absentRoles(holder)
          .filter(
              role -> states.stream().noneMatch(state -> state.bound.containsEntry(holder, role)))
          .forEach(role -> excess.add(holder.line("is bound to the absent " + role)));
    }
    return excess;
  }

  /** Describes all that each of {@code states} grants, and that is not granted here. */
  public Set<String> gapsAgainst(List<Grants> states) {
    var gaps = new TreeSet<String>();
    for (Grants state : states) {
      for (Holder holder : state.bound.keySet()) {
        List<Rule> lost =
            missing(rulesOf(holder), state.rulesOf(holder)).stream()
                .flatMap(rule -> Rules.split(rule).stream())
                .flatMap(Rules::byName)
                .filter(
                    rule ->
                        states.stream()
                            .allMatch(each -> Coverage.covers(each.rulesOf(holder), List.of(rule))))
                .toList();
        Rules.join(lost).forEach(rule -> gaps.add(holder.line("may not " + rule)));
        state
            .absentRoles(holder)
            .filter(role -> !bound.containsEntry(holder, role))
            .filter(
                role -> states.stream().allMatch(each -> each.bound.containsEntry(holder, role)))
            .forEach(role -> gaps.add(holder.line("is not bound to " + role)));
      }
    }
    return gaps;
  }

  /** Most holders are the cluster's own, and have the same rules in every state. */
  private static List<Rule> missing(Collection<Rule> held, Set<Rule> wanted) {
    return held.containsAll(wanted) ? List.of() : Coverage.missing(held, wanted);
  }

  private Set<Rule> rulesOf(Holder holder) {
    return authorizer.rulesOf(Identity.of(holder.subject()), holder.namespace());
  }

  /** Such a binding grants nothing here, but does wherever the role exists. */
  private Stream<ObjectKey> absentRoles(Holder holder) {
    return bound.get(holder).stream().filter(role -> !present.contains(role));
  }
}
