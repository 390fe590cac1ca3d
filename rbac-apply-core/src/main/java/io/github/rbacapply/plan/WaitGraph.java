package io.github.rbacapply.plan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.MultimapBuilder;
import com.google.common.graph.Traverser;
import io.github.rbacapply.Lazy;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.plan.Dependencies.Law;
import io.github.rbacapply.plan.Dependencies.Wait;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The steps that a call has left and their waits: which may go, and which never will. */
final class WaitGraph {
  /** Why a step cannot be done, and the object that it waits for, unless it has failed itself. */
  record Obstacle(Failure cause, @Nullable ObjectKey awaited) {}

  private final Map<AccessStep, List<Wait>> waits = new LinkedHashMap<>();
  private final ListMultimap<AccessStep, AccessStep> waiters = ArrayListMultimap.create();
  private final Map<AccessStep, Obstacle> obstacles = new HashMap<>();
  private final Set<ObjectKey> possibleGaps = new TreeSet<>();
  private final Supplier<Set<AccessStep>> released = Lazy.of(this::breakCycles);

  WaitGraph(List<AccessStep> steps, Dependencies dependencies) {
    var open = new ArrayDeque<>(steps);
    var failed = new ArrayDeque<AccessStep>();
    ListMultimap<AccessStep, AccessStep> heldBackBy = ArrayListMultimap.create();
    for (AccessStep step = open.poll(); step != null; step = open.poll()) {
      if (waits.containsKey(step)) {
        continue;
      }
      Optional<Failure> failure =
          step instanceof AccessStep.OnObject own ? dependencies.failureOf(own) : Optional.empty();
      List<Wait> its = failure.isPresent() ? List.of() : dependencies.of(step);
      waits.put(step, its);
      for (Wait wait : its) {
        open.add(wait.step());
        if (wait.law() != Law.ORDER_ONLY) {
          heldBackBy.put(wait.step(), step);
        }
      }
      if (failure.isPresent()) {
        obstacles.put(step, new Obstacle(failure.get(), null));
        failed.add(step);
      }
    }
    holdBack(failed, heldBackBy);
    waits.keySet().removeAll(obstacles.keySet());
    // A guess is settled once all of its grants have failed.
    waits
        .entrySet()
        .removeIf(
            guess ->
                Guess.isOne(guess.getKey())
                    && Iterables.all(guess.getValue(), wait -> obstacles.containsKey(wait.step())));
    waits.replaceAll(
        (step, its) -> its.stream().filter(wait -> waits.containsKey(wait.step())).toList());
    indexWaiters();
    if (hasGuesses()) {
      cycles().forEach(this::dropGuesses);
      indexWaiters();
    }
  }

  boolean hasGuesses() {
    return Iterables.any(waits.keySet(), Guess::isOne);
  }

  /** Returns the objects that take access away before a grant that may be to the same people. */
  Set<ObjectKey> possibleGaps() {
    return possibleGaps;
  }

  /** Returns the cached objects on which some step rests. */
  List<ObjectKey> reads() {
    return waits.keySet().stream()
        .filter(AccessStep.Read.class::isInstance)
        .map(step -> ((AccessStep.Read) step).key())
        .toList();
  }

  Optional<Obstacle> obstacleTo(AccessStep step) {
    return Optional.ofNullable(obstacles.get(step));
  }

  boolean isReady(AccessStep step) {
    return waits.containsKey(step) && before(step).isEmpty();
  }

  /** Returns whether {@code step} waits for nothing, or only for {@code gain}. */
  boolean isReadyAfter(AccessStep step, AccessStep.Gain gain) {
    return waits.containsKey(step)
        && before(step).stream()
            .allMatch(
                each ->
                    each.equals(gain)
                        || (each instanceof AccessStep.GivenBack && isReadyAfter(each, gain)));
  }

  boolean isAwaited(AccessStep step) {
    return waiters.containsKey(step);
  }

  /** Returns whether {@code gain} is to go first in a cycle that waits for nothing else. */
  boolean breaksCycle(AccessStep.Gain gain) {
    return released.get().contains(gain);
  }

  /**
   * Returns the gains that have to give more than is desired, each with the steps that it skips.
   */
  ListMultimap<AccessStep.Gain, AccessStep> excesses() {
    ListMultimap<AccessStep.Gain, AccessStep> skipped =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();
    for (Set<AccessStep> cycle : cycles()) {
      for (AccessStep.Gain gain : firstIn(cycle)) {
        waitsIn(cycle, gain)
            .filter(wait -> wait.law() != Law.NO_GAP)
            .forEach(wait -> skipped.put(gain, wait.step()));
      }
    }
    return skipped;
  }

  private void indexWaiters() {
    waiters.clear();
    waits.forEach((step, its) -> its.forEach(wait -> waiters.put(wait.step(), step)));
  }

  private void holdBack(Deque<AccessStep> failed, ListMultimap<AccessStep, AccessStep> heldBackBy) {
    for (AccessStep step = failed.poll(); step != null; step = failed.poll()) {
      Obstacle its = requireNonNull(obstacles.get(step));
      var obstacle =
          step instanceof AccessStep.OnObject own ? new Obstacle(its.cause(), own.key()) : its;
      for (AccessStep waiter : heldBackBy.get(step)) {
        if (obstacles.putIfAbsent(waiter, obstacle) == null) {
          failed.add(waiter);
        }
      }
    }
  }

  /** A guess gives way to the rules. */
  private void dropGuesses(Set<AccessStep> cycle) {
    boolean avoidsExcess =
        cycle.stream()
            .flatMap(step -> waitsIn(cycle, step))
            .anyMatch(wait -> wait.law() == Law.NO_EXCESS);
    for (AccessStep step : cycle) {
      List<Wait> guesses = waitsIn(cycle, step).filter(wait -> Guess.isOne(wait.step())).toList();
      waits.put(
          step,
          requireNonNull(waits.get(step)).stream()
              .filter(wait -> !guesses.contains(wait))
              .toList());
      if (avoidsExcess && !guesses.isEmpty()) {
        possibleGaps.add(((AccessStep.OnObject) step).key());
      }
    }
  }

  private Set<AccessStep> breakCycles() {
    return cycles().stream()
        .filter(cycle -> cycle.stream().allMatch(step -> waitsOnlyIn(cycle, step)))
        .flatMap(cycle -> firstIn(cycle).stream())
        .collect(toSet());
  }

  /** A replace whose bridge stands is ready, but ends only together with its losses. */
  private boolean waitsOnlyIn(Set<AccessStep> cycle, AccessStep step) {
    return Iterables.all(
        before(step),
        each ->
            cycle.contains(each)
                || (each instanceof AccessStep.Gain
                    && step instanceof AccessStep.Leave
                    && isReady(each)));
  }

  /** "No gap" wins, unless every gain has to take something away as it gives. */
  private List<AccessStep.Gain> firstIn(Set<AccessStep> cycle) {
    List<AccessStep.Gain> gains =
        cycle.stream()
            .filter(AccessStep.Gain.class::isInstance)
            .map(AccessStep.Gain.class::cast)
            .toList();
    List<AccessStep.Gain> harmless =
        gains.stream()
            .filter(
                gain ->
                    waitsIn(cycle, gain)
                        .noneMatch(
                            wait -> wait.law() == Law.NO_GAP && !waitsOnlyFor(wait.step(), gain)))
            .toList();
    return harmless.isEmpty() ? gains : harmless;
  }

  /** An indivisible change that gives back what it takes waits for itself. */
  private boolean waitsOnlyFor(AccessStep step, AccessStep.Gain gain) {
    return step instanceof AccessStep.GivenBack && isReadyAfter(step, gain);
  }

  private Stream<Wait> waitsIn(Set<AccessStep> cycle, AccessStep step) {
    return requireNonNull(waits.get(step)).stream().filter(wait -> cycle.contains(wait.step()));
  }

  /** Returns the strongly connected components that have a cycle, by Kosaraju's algorithm. */
  private List<Set<AccessStep>> cycles() {
    List<AccessStep> finished =
        ImmutableList.copyOf(
            Traverser.<AccessStep>forGraph(this::before).depthFirstPostOrder(waits.keySet()));
    var placed = new HashSet<AccessStep>();
    Traverser<AccessStep> unplacedWaiters =
        Traverser.forGraph(
            step -> Iterables.filter(waiters.get(step), each -> !placed.contains(each)));
    var cycles = new ArrayList<Set<AccessStep>>();
    for (AccessStep step : Lists.reverse(finished)) {
      if (!placed.contains(step)) {
        Set<AccessStep> component = ImmutableSet.copyOf(unplacedWaiters.breadthFirst(step));
        placed.addAll(component);
        if (component.size() > 1) {
          cycles.add(component);
        }
      }
    }
    return cycles;
  }

  private List<AccessStep> before(AccessStep step) {
    return Lists.transform(requireNonNull(waits.get(step)), Wait::step);
  }
}
