package io.github.rbacapply.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Collections2;
import com.google.common.collect.Iterables;
import io.github.rbacapply.Lazy;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.text.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Chooses the objects that write next, among those that the three rules let go. */
final class Order {
  private static final int SHOWN = 5;

  /** Each round belongs to the first of these that has something to write. */
  private enum Phase {
    ADDITIONS,
    /** Removals that an addition waits for, and additions that cannot be made without removing. */
    AWAITED,
    BINDINGS,
    /** Before their parts, or the aggregation controller's update could create them again. */
    AGGREGATES,
    ROLES_AND_ACCOUNTS,
    /** Removals from objects that will need another write. */
    REST
  }

  private record Round(List<ObjectReconciliation> turns, boolean overrulesGuesses) {}

  private final Supplier<Round> round = Lazy.of(this::nextRound);
  private final Map<ObjectKey, Progress> objects;
  private final List<Progress> unfinished;
  private final CallFacts facts;
  private final Caller caller;
  private final WaitGraph graph;
  private final Supplier<Optional<OwnAccess>> ownAccess;

  Order(Map<ObjectKey, Progress> objects, CallFacts facts) {
    this(objects, facts, /* guesses= */ true);
  }

  private Order(Map<ObjectKey, Progress> objects, CallFacts facts, boolean guesses) {
    this.objects = objects;
    this.facts = facts;
    this.caller = facts.caller();
    this.unfinished = objects.values().stream().filter(object -> !object.isDone()).toList();
    this.graph =
        new WaitGraph(
            unfinished.stream().flatMap(Progress::steps).toList(),
            new Dependencies(objects, facts, guesses));
    this.ownAccess =
        Lazy.of(
            () ->
                caller
                    .identity()
                    .map(
                        known ->
                            new OwnAccess(
                                known,
                                Collections2.transform(objects.values(), Progress::plan),
                                StepResult.Surveyed.NOTHING)));
  }

  /** Returns the cached objects that have to be read before anything is written. */
  List<ObjectKey> reads() {
    return graph.reads();
  }

  /** Returns the objects that write next, each at the start of its turn. */
  List<ObjectReconciliation> turns() {
    return round.get().turns();
  }

  private Round nextRound() {
    List<ObjectReconciliation> others = turnsOnOthersAccess();
    if (!others.isEmpty()) {
      return new Round(others, false);
    }
    List<ObjectReconciliation> own = turnsOnOwnAccess();
    // After such a turn the caller might revoke nothing more, so no removal waits for it on a
    // guess.
    boolean isLastChance =
        graph.hasGuesses()
            && ownAccess
                .get()
                .filter(
                    access ->
                        Iterables.any(own, turn -> access.mayManageRbac(turn.progress().plan())))
                .isPresent();
    List<ObjectReconciliation> hurried =
        isLastChance
            ? new Order(objects, facts, /* guesses= */ false).turnsOnOthersAccess()
            : List.of();
    return hurried.isEmpty() ? new Round(own, false) : new Round(hurried, true);
  }

  private List<ObjectReconciliation> turnsOnOthersAccess() {
    for (Phase phase : Phase.values()) {
      List<ObjectReconciliation> turns =
          unfinished.stream()
              .flatMap(
                  object ->
                      allowance(object, phase)
                          .flatMap(each -> ObjectReconciliation.begin(object, each, caller))
                          .stream())
              .toList();
      if (!turns.isEmpty()) {
        return turns;
      }
    }
    return List.of();
  }

  /** The caller's own access goes last, and what lets it remove the rest last of all. */
  private List<ObjectReconciliation> turnsOnOwnAccess() {
    List<ObjectReconciliation> own =
        unfinished.stream()
            .flatMap(
                object ->
                    ObjectReconciliation.begin(
                        object, everythingReady(object, mayGain(object)), caller)
                        .stream())
            .toList();
    if (own.isEmpty() || ownAccess.get().isEmpty()) {
      return own;
    }
    Comparator<ObjectReconciliation> byNeed =
        Comparator.comparing(
            turn -> turn.progress().plan(), ownAccess.get().get().leastNeededFirst());
    ObjectReconciliation first = Collections.min(own, byNeed);
    return own.stream().filter(object -> byNeed.compare(object, first) == 0).toList();
  }

  /** Returns why an object that has not failed itself still has something to do. */
  Optional<Failure> whatHoldsBack(Progress object) {
    for (AccessStep step : object.steps().toList()) {
      WaitGraph.Obstacle obstacle = graph.obstacleTo(step).orElse(null);
      if (obstacle != null && object.failureOf((AccessStep.OnObject) step).isEmpty()) {
        return Optional.of(
            Failure.heldBackBy(
                obstacle.cause(), object.key() + " " + explain(step, obstacle, object)));
      }
    }
    return Optional.empty();
  }

  private boolean mayTake(AccessStep step) {
    return graph.obstacleTo(step).isEmpty();
  }

  /** Says who has more or less than both states give them, where the waits form a cycle. */
  List<String> notesOnCycles() {
    var notes = new ArrayList<String>();
    graph
        .excesses()
        .asMap()
        .forEach(
            (gain, skipped) ->
                notes.add(
                    "To leave no gap, %s until both are changed. Apply in two steps to avoid that."
                        .formatted(describeExcess(object(gain), skipped))));
    var early = new TreeSet<>(graph.possibleGaps());
    if (caller.identity().isPresent() && graph.hasGuesses() && round.get().overrulesGuesses()) {
      turns().forEach(turn -> early.add(turn.key()));
    }
    if (!early.isEmpty()) {
      notes.add(
          "To give nobody too much, access is taken from %s before some is granted. Someone who has it through a group or through someone else's binding may have a gap in between."
              .formatted(Text.firstOf(early, SHOWN)));
    }
    return notes;
  }

  private Optional<Allowance> allowance(Progress object, Phase phase) {
    boolean mayGain =
        phase == Phase.ADDITIONS
            ? graph.isReady(new AccessStep.Gain(object.key()))
            : mayGain(object);
    Allowance ready = everythingReady(object, mayGain);
    boolean makesKeeper =
        mayGain && object.isReplacing() && ready.allowsLossesOfObject(object.delta());
    Set<AccessStep.Loss> losses =
        ready.losses().stream()
            .filter(loss -> !isCallersOwn(loss, makesKeeper))
            .filter(
                loss ->
                    phase != Phase.ADDITIONS
                        || (mayGain && (caller.failure().isEmpty() || unfinished.size() == 1)))
            .collect(toSet());
    return Optional.of(new Allowance(ready.gain(), losses))
        .filter(allowance -> phase == Phase.ADDITIONS || phase == phaseOf(object, allowance));
  }

  private Phase phaseOf(Progress object, Allowance allowance) {
    boolean breaksCycle =
        allowance.gain() != null && !graph.isReady(new AccessStep.Gain(object.key()));
    if (breaksCycle
        || (allowance.gain() != null && object.isIndivisible())
        || Iterables.any(allowance.losses(), graph::isAwaited)) {
      return Phase.AWAITED;
    } else if (object
        .steps()
        .anyMatch(
            step ->
                mayTake(step)
                    && !(step instanceof AccessStep.Loss loss
                        ? allowance.losses().contains(loss)
                            || graph.isReady(loss)
                            || isOfTemporary(loss)
                        : allowance.gain() != null))) {
      return Phase.REST;
    } else if (object.key().kind().isBinding()) {
      return Phase.BINDINGS;
    }
    return object.plan().desired() == null
            && object.plan().found() instanceof Role role
            && role.isAggregated()
        ? Phase.AGGREGATES
        : Phase.ROLES_AND_ACCOUNTS;
  }

  private static boolean isOfTemporary(AccessStep.Loss loss) {
    return !loss.holder().equals(loss.key());
  }

  private boolean mayGain(Progress object) {
    var gain = new AccessStep.Gain(object.key());
    return object.delta().gain() != null
        && (graph.isReady(gain) || (mayTake(gain) && graph.breaksCycle(gain)));
  }

  /** A turn makes its gain first, so a loss need not wait for another turn because of that. */
  private Allowance everythingReady(Progress object, boolean mayGain) {
    var gain = new AccessStep.Gain(object.key());
    Set<AccessStep.Loss> losses =
        object.delta().losses().stream()
            .filter(loss -> mayGain ? graph.isReadyAfter(loss, gain) : graph.isReady(loss))
            .collect(toCollection(HashSet::new));
    // What has failed on its own may still go with the whole object.
    losses.addAll(object.history().unrevoked().keySet());
    if (mayGain && object.isIndivisible()) {
      losses.addAll(object.delta().lossesOfObject());
    }
    return new Allowance(mayGain ? object.delta().gain() : null, losses);
  }

  /** A replace leaves the caller its old role through the keeper. */
  private boolean isCallersOwn(AccessStep.Loss loss, boolean makesKeeper) {
    return !(makesKeeper && !isOfTemporary(loss))
        && ownAccess.get().filter(own -> own.isAffectedBy(loss)).isPresent();
  }

  private String explain(AccessStep step, WaitGraph.Obstacle obstacle, Progress object) {
    ObjectKey awaited = obstacle.awaited();
    if (awaited == null) {
      return "was held back: its new rules could reach subjects that should no longer have it. "
          + obstacle.cause().message();
    } else if (step instanceof AccessStep.Loss
        || (object.isIndivisible()
            && awaited.kind().isBinding() == object.key().kind().isBinding())) {
      return "still grants what it should not: the removal was held back because %s, which takes over some of that access, is not as desired. Fix that first."
          .formatted(awaited);
    } else if (awaited.kind().isBinding()) {
      return "was held back: its new rules would reach subjects that %s should no longer have. Fix that binding first."
          .formatted(awaited);
    }
    return awaited.kind().isRole()
        ? "was held back: it would grant %s, which is not as desired. Fix that role first."
            .formatted(awaited)
        : "was held back: it would grant to %s, which may be someone else's. Fix that account first."
            .formatted(awaited);
  }

  private String describeExcess(Progress gaining, Collection<AccessStep> skipped) {
    Delta.Gained gain = requireNonNull(gaining.delta().gain());
    if (gaining.key().kind().isRole()) {
      List<Subject> leavers =
          skipped.stream()
              .filter(AccessStep.Leave.class::isInstance)
              .map(step -> ((AccessStep.Leave) step).subject())
              .distinct()
              .toList();
      return "%s will have %s through %s"
          .formatted(Text.firstOf(leavers, SHOWN), describe(gain.rules()), gaining.key());
    }
    return skipped.stream()
        .map(step -> object((AccessStep.OnObject) step))
        .map(
            role ->
                "%s will have %s through %s"
                    .formatted(
                        Text.firstOf(gain.subjects(), SHOWN),
                        describe(role.delta().lostRules()),
                        role.key()))
        .collect(joining(", and "));
  }

  private static String describe(@Nullable Set<Rule> rules) {
    return rules == null ? "other rules" : Text.quotedList(List.copyOf(rules));
  }

  private Progress object(AccessStep.OnObject step) {
    return requireNonNull(objects.get(step.key()));
  }
}
