package io.github.rbacapply.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.github.rbacapply.access.Coverage;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.access.RuleIndex;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Chooses the next write for one object from what the cluster holds and what its turn allows. A
 * process that takes over after a crash therefore goes on just as the first would have.
 */
final class NextWrite {
  private NextWrite() {}

  /** Returns the next write of the object's change. {@code keeperFor} may need a keeper. */
  static Optional<Step.Write> ofChange(
      ObjectPlan plan,
      Delta delta,
      Allowance allowance,
      boolean isIndivisible,
      Optional<Identity> keeperFor) {
    Change change = plan.change();
    Stored stored = plan.live().stored();
    boolean mayLose = allowance.allowsLossesOfObject(delta);
    if (change.failure() != null
        || !change.writes()
        || !allowance.allowsGainOf(delta)
        || (isIndivisible && !mayLose)) {
      return Optional.empty();
    } else if (stored == null) {
      Stored predecessor = change.actual();
      return change
          .after()
          .map(
              object ->
                  new Step.Create(object, predecessor == null ? "" : predecessor.unmodelled()));
    } else if (change.action() == Action.REPLACE) {
      return Replace.nextWrite(plan, stored, mayLose, keeperFor);
    } else if (mayLose) {
      return change.action() == Action.DELETE
          ? remove(stored)
          : change.after().map(result -> new Step.Patch(stored, result));
    } else if (delta.gain() == null) {
      return Optional.empty();
    }
    Change interim =
        stored.object() instanceof Binding found
            ? keeping(waitingIn(found, delta, allowance), plan)
            : keepingOldRules(plan);
    return interim
        .after()
        .filter(result -> interim.writes())
        .map(result -> new Step.Patch(stored, result));
  }

  /** Returns a write that takes from the object what may go, and changes nothing else (7.3). */
  static Optional<Step.Write> revoking(ObjectPlan plan, Delta delta, Allowance allowance) {
    Stored stored = plan.live().stored();
    if (stored != null && stored.object() instanceof Binding) {
      return withoutLeavers(stored, delta, allowance);
    }
    return stored != null
            && stored.object() instanceof Role found
            && plan.change().result() instanceof Role next
            && canLoseFirst(plan)
            && !delta.losses().isEmpty()
            && allowance.allowsLossesOfObject(delta)
        ? Optional.of(
            new Step.Patch(
                stored, found.withRules(RuleIndex.intersection(found.rules(), next.rules()))))
        : Optional.empty();
  }

  /**
   * Returns the writes that get rid of temporary bindings, or of the subjects that may leave them.
   */
  static Stream<Step.Write> tidying(
      ObjectPlan plan, Delta delta, Allowance allowance, History history) {
    // No later call would finish such a replace either (7.4).
    boolean abandons = history.has(History.Fact.REWRITTEN);
    // The oldest bridge goes first, since the latest is the one that a recovery reads.
    return Stream.concat(plan.live().bridges().stream(), plan.live().keeper().stream())
        .flatMap(
            temporary -> {
              Stored stored = temporary.stored();
              boolean mayGo =
                  !history.undeleted().containsKey(stored.key())
                      && waitingIn(temporary.binding(), delta, allowance).isEmpty()
                      && !Iterables.any(temporary.binding().subjects(), plan::isRetainedFor)
                      && (abandons || !Replace.stillNeeds(temporary, plan));
              return Stream.concat(
                  mayGo ? remove(stored).stream() : Stream.empty(),
                  withoutLeavers(stored, delta, allowance.without(history.unrevoked().keySet()))
                      .stream());
            });
  }

  /** Returns whether a role's losses can be written before its gain. */
  static boolean canLoseFirst(ObjectPlan plan) {
    return plan.found() instanceof Role found
        && plan.intended() instanceof Role next
        && !found.isAggregated()
        && !next.isAggregated()
        && !plan.request().regroups(found, next);
  }

  /** Returns the change of a binding, were these subjects desired too. */
  static Change keeping(Set<Subject> subjects, ObjectPlan plan) {
    Binding desired = (Binding) requireNonNull(plan.desired());
    return plan.request()
        .merge()
        .decide(
            desired.withSubjects(Sets.union(desired.subjects(), subjects)), plan.live().stored());
  }

  private static Change keepingOldRules(ObjectPlan plan) {
    Role desired = (Role) requireNonNull(plan.desired());
    Role found = (Role) requireNonNull(plan.found());
    var labels = new HashMap<>(desired.metadata().labels());
    // An aggregated role may select it by a label that is to go.
    Map<String, String> next = requireNonNull(plan.change().result()).metadata().labels();
    labels.putAll(Maps.filterKeys(found.metadata().labels(), key -> !next.containsKey(key)));
    var both =
        new Role(
            desired.key(),
            new Metadata(
                labels, desired.metadata().annotations(), desired.metadata().ownerReferences()),
            desired.isAggregated()
                ? Set.of()
                : Sets.union(
                    found.rules(),
                    ImmutableSet.copyOf(Coverage.missing(found.rules(), desired.rules()))),
            Sets.union(found.aggregation(), desired.aggregation()));
    return plan.request().merge().decide(both, plan.live().stored());
  }

  private static Optional<Step.Write> withoutLeavers(
      Stored stored, Delta delta, Allowance allowance) {
    Binding binding = (Binding) stored.object();
    // Reading again may have shown that another owner has come to claim a subject.
    Set<Subject> going =
        delta.leaversOf(
            binding, leave -> allowance.losses().contains(leave) && !delta.mustStay(leave));
    return going.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Step.Patch(
                stored, binding.withSubjects(Sets.difference(binding.subjects(), going))));
  }

  private static Set<Subject> waitingIn(Binding binding, Delta delta, Allowance allowance) {
    return delta.leaversOf(binding, leave -> !allowance.losses().contains(leave));
  }

  /** A binding that finalizers hold goes on authorising, so it is emptied as well. */
  private static Optional<Step.Write> remove(Stored stored) {
    if (!stored.isTerminating()) {
      return Optional.of(new Step.Delete(stored));
    }
    return stored.object() instanceof Binding binding && !binding.subjects().isEmpty()
        ? Optional.of(new Step.Patch(stored, binding.withSubjects(Set.of())))
        : Optional.empty();
  }
}
