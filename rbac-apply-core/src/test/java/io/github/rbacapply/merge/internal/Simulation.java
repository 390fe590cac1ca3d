package io.github.rbacapply.merge.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.fixtures.Laws;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Runs the pure planner, schedule and steps against a map, and remembers every state on the way.
 */
final class Simulation {
  final Map<ObjectKey, Stored> objects = new TreeMap<>();
  final List<List<RbacObject>> moments = new ArrayList<>();
  final List<Step> steps = new ArrayList<>();
  final Map<ObjectKey, Failure> heldBack = new TreeMap<>();
  Identity caller = Identity.ofUser("operator");
  Set<ObjectKey> failing = Set.of();
  TaskPlan plan;

  List<RbacObject> state() {
    return objects.values().stream().map(Stored::object).toList();
  }

  void addForeignParts() {
    objects.replaceAll((key, stored) -> Stored.of(Laws.withForeignParts(stored.object())));
  }

  Simulation apply(Bundle desired, Policy policy) {
    return run(Goal.apply(desired, policy), Integer.MAX_VALUE);
  }

  /** Works towards {@code goal}, and crashes after {@code writes} writes. */
  Simulation run(Goal goal, int writes) {
    moments.clear();
    steps.clear();
    heldBack.clear();
    moments.add(state());
    plan = Planner.plan(goal, Snapshot.of(goal, objects.values()));
    plan = goal.retainsOwnAccess() ? plan.retaining(caller, List.of()) : plan;
    var tasks = new HashMap<>(Maps.uniqueIndex(plan.tasks(), Task::key));
    var schedule = new Schedule(plan, () -> Optional.of(caller));
    var stopped = new HashSet<ObjectKey>();
    for (Schedule.Job job : Iterables.concat(schedule.waves())) {
      Optional<Failure> failure =
          failing.contains(job.key())
              ? Optional.of(Failures.of(Reason.UNAVAILABLE, "injected"))
              : schedule.holdBack(job);
      failure.ifPresent(
          cause -> {
            schedule.failed(job.key(), cause);
            stopped.add(job.key());
            if (cause.reason() == Reason.HELD_BACK) {
              heldBack.putIfAbsent(job.key(), cause);
            }
          });
      while (!stopped.contains(job.key()) && steps.size() < writes) {
        Task task = tasks.get(job.key());
        Optional<Step> step = Steps.next(task, job.stage(), () -> Optional.of(caller));
        if (step.isEmpty()) {
          break;
        }
        write(step.get());
        tasks.put(
            job.key(), task.at(task.site().with(step.get().key(), objects.get(step.get().key()))));
      }
    }
    return this;
  }

  /** Returns each write as a verb and a name, with a temporary binding called by its purpose. */
  List<String> writes() {
    return steps.stream()
        .map(
            step ->
                step.getClass().getSimpleName()
                    + " "
                    + step.key().name().replaceAll("rbac-apply-tmp-\\w+-", ""))
        .toList();
  }

  private void write(Step step) {
    assertThat(steps).hasSizeLessThan(200);
    if (step instanceof Step.Create create) {
      assertThat(objects.put(step.key(), Stored.of(create.object()))).isNull();
    } else if (step instanceof Step.Patch patch) {
      assertThat(objects.put(step.key(), Stored.of(patch.result()))).isEqualTo(patch.actual());
      if (patch.result() instanceof Binding binding) {
        assertThat(binding.roleRef()).isEqualTo(((Binding) patch.actual().object()).roleRef());
      }
    } else {
      assertThat(objects.remove(step.key())).isEqualTo(((Step.Delete) step).actual());
    }
    steps.add(step);
    moments.add(state());
  }
}
