package io.github.rbacapply.apply;

import static java.util.Objects.requireNonNull;

import io.github.rbacapply.internal.record.Temporary;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.internal.Decision;
import io.github.rbacapply.merge.internal.Schedule;
import io.github.rbacapply.merge.internal.Steps;
import io.github.rbacapply.merge.internal.Task;
import io.github.rbacapply.merge.internal.TaskPlan;
import io.github.rbacapply.model.ObjectKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Carries out a whole plan in the order of its schedule. A failure stops only what relies on it.
 */
final class Execution {
  private final TaskPlan plan;
  private final Exchange exchange;
  private final ApiServer server;
  private final Caller caller;
  private final Workers workers;
  private final Listener listener;
  private final Map<ObjectKey, TaskRun> runs = new HashMap<>();
  private final Map<ObjectKey, Schedule.Job> lastJobs = new HashMap<>();
  private final Map<ObjectKey, Outcome> outcomes = new ConcurrentHashMap<>();

  Execution(
      TaskPlan plan,
      Exchange exchange,
      ApiServer server,
      Caller caller,
      Workers workers,
      Listener listener) {
    this.plan = plan;
    this.exchange = exchange;
    this.server = server;
    this.caller = caller;
    this.workers = workers;
    this.listener = listener;
  }

  List<Outcome> run() {
    for (Task task : plan.tasks()) {
      if (!task.hasWork()) {
        finish(Outcome.of(task.decision(), task.shortfall().orElse(null)));
      } else {
        Optional<Failure> unknown =
            task.goal().retainsOwnAccess() ? caller.unknownFor(task.key()) : Optional.empty();
        unknown.ifPresentOrElse(
            failure -> finish(Outcome.of(task.decision(), failure)),
            () -> runs.put(task.key(), new TaskRun(task, exchange, server, caller)));
      }
    }
    if (!runs.isEmpty()) {
      var schedule = new Schedule(plan, caller::identity);
      schedule.waves().forEach(wave -> wave.forEach(job -> lastJobs.put(job.key(), job)));
      for (List<Schedule.Job> wave : schedule.waves()) {
        // Failures count from the next wave on, so that the result does not depend on timing.
        var failures = new ConcurrentHashMap<ObjectKey, Failure>();
        workers.forEach(
            wave.stream().filter(job -> !outcomes.containsKey(job.key())).toList(),
            job -> run(job, schedule, failures));
        failures.forEach(schedule::failed);
      }
    }
    return plan.tasks().stream().map(task -> requireNonNull(outcomes.get(task.key()))).toList();
  }

  private void run(Schedule.Job job, Schedule schedule, Map<ObjectKey, Failure> failures) {
    TaskRun run = requireNonNull(runs.get(job.key()));
    boolean last = job.equals(lastJobs.get(job.key()));
    Optional<Failure> failure = schedule.holdBack(job).filter(held -> run.task().hasWork());
    if (failure.isEmpty()) {
      failure = run.advance(last ? Steps.Stage.TIDY : job.stage());
    }
    boolean granted = job.stage() != Steps.Stage.GRANT && run.task().desired() == null;
    failure.filter(cause -> !granted).ifPresent(cause -> failures.put(job.key(), cause));
    if (last || failure.filter(cause -> !mayStillFinish(job, run, cause)).isPresent()) {
      finish(outcome(run, failure.or(run.task()::shortfall)));
    }
  }

  /**
   * Old and new rules together may be more than the caller holds, or than fits, where the new alone
   * are not.
   */
  private static boolean mayStillFinish(Schedule.Job job, TaskRun run, Failure cause) {
    Decision decision = run.task().decision();
    return decision.failure() != null // A refusal still leaves temporary bindings to remove.
        || (job.stage() == Steps.Stage.GRANT
            && decision.action() == Action.UPDATE
            && (cause.reason() == Reason.ESCALATION || cause.reason() == Reason.TOO_LARGE));
  }

  private static Outcome outcome(TaskRun run, Optional<Failure> failure) {
    // What another process left behind is not this caller's fault.
    if (failure.filter(cause -> !cause.isRetryable()).isPresent()
        && run.task().isStray()
        && run.task().site().temporaries().stream()
            .allMatch(temporary -> temporary.owner() == null)) {
      return Outcome.leftBehind(run.task().decision(), failure.get());
    }
    Decision decision = run.decision();
    for (Temporary left : run.task().site().temporaries()) {
      decision =
          decision.noting(
              left.stored().key()
                  + " grants "
                  + left.binding().roleRef()
                  + " until a later call can finish or undo the replace.");
    }
    return Outcome.of(decision, failure.orElse(null));
  }

  private void finish(Outcome outcome) {
    outcomes.put(outcome.key(), outcome);
    listener.objectFinished(outcome);
  }
}
