package io.github.rbacapply.merge.internal;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Comparators;
import com.google.common.collect.Streams;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Subject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Orders a plan so that access which both the old and the new state grant is never interrupted.
 *
 * <p>Additions go first: roles, then bindings. Removals follow: bindings, then roles and accounts,
 * then the caller's own. An update whose removals rely on no other change is made in one write.
 */
public final class Schedule {
  /**
   * Past this many comparisons a removal simply waits, which is always safe and keeps planning
   * linear.
   */
  private static final int MOST_COMPARISONS = 200;

  /**
   * One task, to be carried as far as a stage.
   *
   * @param key the task's object
   * @param stage how far to go
   */
  public record Job(ObjectKey key, Steps.Stage stage) {}

  private final Map<ObjectKey, Task> tasks = new HashMap<>();
  private final Map<ObjectKey, List<Flow>> losses = new HashMap<>();
  private final Map<ObjectKey, Failure> failures = new HashMap<>();
  private final Map<ObjectKey, ObjectKey> stuckBindingByRole = new HashMap<>();
  private final Gains failedGains = new Gains();
  private final Flows flows;
  private final List<List<Job>> waves = new ArrayList<>();

  /**
   * Orders {@code plan}.
   *
   * @param caller asked only if the order depends on who calls; empty if that is unknown
   */
  public Schedule(TaskPlan plan, Supplier<Optional<Identity>> caller) {
    flows = new Flows(plan.tasks());
    List<Task> work = plan.tasks().stream().filter(Task::hasWork).toList();
    plan.tasks().forEach(task -> tasks.put(task.key(), task));
    work.forEach(task -> losses.put(task.key(), flows.losses(task)));
    plan.tasks()
        .forEach(
            task -> task.decision().refusal().ifPresent(refusal -> failed(task.key(), refusal)));

    List<Task> removing =
        work.stream()
            .filter(
                task ->
                    !lossesOf(task.key()).isEmpty() || task.decision().action() == Action.DELETE)
            .toList();
    var gains = new Gains();
    if (!removing.isEmpty()) {
      plan.tasks().stream()
          .filter(task -> task.hasWork() || task.decision().failure() != null)
          .forEach(task -> flows.gains(task).forEach(gains::add));
    }
    boolean orderMatters =
        work.size() > 1 && (!removing.isEmpty() || work.stream().anyMatch(Schedule::mayNeedKeeper));
    Optional<OwnAccess> own =
        orderMatters
            ? caller.get().map(identity -> new OwnAccess(identity, plan.tasks(), List.of()))
            : Optional.empty();

    var ownLast = new ArrayList<Task>();
    var later = new ArrayList<Task>();
    for (Task task : removing) {
      if (own.filter(access -> access.isAffectedBy(task)).isPresent()) {
        ownLast.add(task);
      } else if (task.desired() == null
          || (orderMatters && own.isEmpty())
          || mayRelyOn(gains, task)) {
        later.add(task);
      }
    }
    // The caller's own change does not go last if others wait for it and the caller can do without
    // it.
    for (Task task : List.copyOf(ownLast)) {
      if (Steps.isIndivisible(task)
          && task.decision().before().orElse(null) instanceof Role role
          && !OwnAccess.managesRbac(role)
          && later.stream().anyMatch(other -> reliesOn(other, task))) {
        ownLast.remove(task);
        later.add(task);
      }
    }
    Set<ObjectKey> deferred =
        Stream.concat(ownLast.stream(), later.stream()).map(Task::key).collect(toSet());
    Function<Task, Steps.Stage> firstStage =
        task -> deferred.contains(task.key()) ? Steps.Stage.GRANT : Steps.Stage.FINISH;
    addWave(work, task -> !task.key().kind().isBinding(), firstStage);
    addWave(work, task -> task.key().kind().isBinding(), firstStage);
    // These add only as they remove, so they go after the other additions and before the other
    // removals.
    List<Task> indivisible = later.stream().filter(Steps::isIndivisible).toList();
    addGrantsFirst(indivisible);
    Set<ObjectKey> placed = indivisible.stream().map(Task::key).collect(toSet());
    later.removeIf(task -> placed.contains(task.key()));
    addWave(later, task -> task.key().kind().isBinding(), task -> Steps.Stage.FINISH);
    // If a part goes first, the aggregation controller's update can create its aggregate again.
    addWave(later, Schedule::deletesAggregate, task -> Steps.Stage.FINISH);
    addWave(
        later,
        task -> !task.key().kind().isBinding() && !deletesAggregate(task),
        task -> Steps.Stage.FINISH);

    Comparator<Task> order =
        own.map(OwnAccess::leastNeededFirst).orElse(Comparator.comparing(Task::key));
    var last = new ArrayList<>(ownLast);
    work.stream().filter(task -> mayNeedKeeper(task) && !ownLast.contains(task)).forEach(last::add);
    last.stream()
        .sorted(order)
        .forEach(task -> waves.add(List.of(new Job(task.key(), Steps.Stage.TIDY))));
  }

  /** Returns the jobs in order. Those of one wave may run at the same time. */
  public List<List<Job>> waves() {
    return waves;
  }

  /** Records that a task's additions were not made, so that what relies on them is held back. */
  public synchronized void failed(ObjectKey key, Failure failure) {
    if (failures.putIfAbsent(key, failure) == null) {
      Task task = requireNonNull(tasks.get(key));
      flows.gains(task).forEach(failedGains::add);
      if (task.decision().before().orElse(null) instanceof Binding found
          && keepsUnwantedHolders(task, found)) {
        stuckBindingByRole.merge(found.roleKey(), key, Comparators::min);
      }
    }
  }

  /** Returns why {@code job} must not run, given the failures so far. */
  public synchronized Optional<Failure> holdBack(Job job) {
    if (failures.isEmpty()) {
      return Optional.empty();
    }
    Task task = requireNonNull(tasks.get(job.key()));
    return holdBackGains(task)
        .or(() -> job.stage() == Steps.Stage.GRANT ? Optional.empty() : holdBackLosses(task));
  }

  private Optional<Failure> holdBackGains(Task task) {
    ObjectKey key = task.key();
    ObjectKey stuck = stuckBindingByRole.get(key);
    if (stuck != null
        && (!task.decision().addedRules().isEmpty() || Planner.changesSelectors(task.decision()))) {
      return heldBackBy(
          stuck,
          key
              + " was held back: its new rules would reach subjects that "
              + stuck
              + " should no longer have. Fix that binding first.");
    }
    for (Flow gain : key.kind().isBinding() ? flows.gains(task) : List.<Flow>of()) {
      // A role that is not as desired may grant anything. One that opted out of updates is meant to
      // differ.
      if (failures.containsKey(gain.role()) && !failedFor(gain.role(), Reason.PROTECTED)) {
        return heldBackBy(
            gain.role(),
            key
                + " was held back: it would grant "
                + gain.role()
                + ", which is not as desired. Fix that role first.");
      }
      for (Subject subject : requireNonNull(gain.subjects())) {
        ObjectKey account = ObjectKey.account(subject.namespace(), subject.name());
        if (failedFor(account, Reason.CONFLICT)) {
          return heldBackBy(
              account,
              key
                  + " was held back: it would grant to "
                  + account
                  + ", which someone else holds. Fix that account first.");
        }
      }
    }
    return Optional.empty();
  }

  private Optional<Failure> holdBackLosses(Task task) {
    return lossesOf(task.key()).stream()
        .flatMap(loss -> Streams.stream(failedGains.candidates(loss)).filter(loss::isMadeUpBy))
        .map(Flow::source)
        .min(Comparator.naturalOrder())
        .flatMap(
            failed ->
                heldBackBy(
                    failed,
                    task.key()
                        + " still grants what it should not: the removal was held back because "
                        + failed
                        + ", which may take over some of that access, is not as desired. Fix that first."));
  }

  private Optional<Failure> heldBackBy(ObjectKey failed, String message) {
    return Optional.of(Failures.heldBackBy(requireNonNull(failures.get(failed)), message));
  }

  private boolean failedFor(ObjectKey key, Reason reason) {
    return failures.containsKey(key) && failures.get(key).reason() == reason;
  }

  private static boolean keepsUnwantedHolders(Task task, Binding found) {
    if (!(task.desired() instanceof Binding wanted) || !wanted.roleRef().equals(found.roleRef())) {
      return !found.subjects().isEmpty();
    }
    return task.goal().policy().subjectMode() == SubjectMode.EXACT
        && !wanted.subjects().containsAll(found.subjects());
  }

  /**
   * Gives each task a wave, after those that it relies on. In a circle, the first by key goes
   * first.
   */
  private void addGrantsFirst(List<Task> tasks) {
    var waiting = new ArrayList<>(tasks);
    while (!waiting.isEmpty()) {
      Task next =
          waiting.stream()
              .filter(task -> waiting.stream().noneMatch(other -> reliesOn(task, other)))
              .findFirst()
              .orElse(waiting.get(0));
      waiting.removeIf(task -> task.key().equals(next.key()));
      waves.add(List.of(new Job(next.key(), Steps.Stage.FINISH)));
    }
  }

  private boolean reliesOn(Task task, Task granting) {
    return flows.gains(granting).stream()
        .anyMatch(gain -> lossesOf(task.key()).stream().anyMatch(loss -> loss.isMadeUpBy(gain)));
  }

  private boolean mayRelyOn(Gains gains, Task task) {
    int comparisons = 0;
    for (Flow loss : lossesOf(task.key())) {
      for (Flow gain : gains.candidates(loss)) {
        if (++comparisons > MOST_COMPARISONS || loss.isMadeUpBy(gain)) {
          return true;
        }
      }
    }
    return false;
  }

  private static boolean deletesAggregate(Task task) {
    return task.decision().action() == Action.DELETE
        && task.decision().before().orElse(null) instanceof Role role
        && role.isAggregated();
  }

  private static boolean mayNeedKeeper(Task task) {
    return task.decision().action() == Action.REPLACE || task.site().keeper().isPresent();
  }

  private List<Flow> lossesOf(ObjectKey key) {
    return losses.getOrDefault(key, List.of());
  }

  private void addWave(
      List<Task> candidates, Predicate<Task> filter, Function<Task, Steps.Stage> stage) {
    waves.add(
        candidates.stream()
            .filter(filter)
            .map(task -> new Job(task.key(), stage.apply(task)))
            .toList());
  }
}
