package io.github.rbacapply.internal.plan;

import static java.util.Objects.requireNonNull;

import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The state of one call, from its plan to its outcomes. It is immutable, and does no I/O.
 *
 * <p>First it asks its {@link #question}s, one at a time. Then it hands out {@link #wave}s of
 * objects, which may be worked on at the same time, until a wave is empty. A failure stops only
 * what relies on it, and counts from the next wave on, so that the result does not depend on
 * timing. What was held back gets a second pass, since the first may have removed the cause.
 */
public final class Reconciliation {
  private final BundlePlan plan;
  private final Caller caller;
  private final Optional<List<Binding>> otherBindings;
  private final @Nullable Step question;
  private final @Nullable Progress progress;

  /** How far the writing has come. {@code objects} are those that have work to do. */
  private record Progress(
      Schedule schedule,
      int wave,
      HoldBack holdBack,
      Map<ObjectKey, ObjectReconciliation> objects) {}

  private Reconciliation(
      BundlePlan plan,
      Caller caller,
      Optional<List<Binding>> otherBindings,
      @Nullable Step question,
      @Nullable Progress progress) {
    this.plan = plan;
    this.caller = caller;
    this.otherBindings = otherBindings;
    this.question = question;
    this.progress = progress;
  }

  /** Returns the state before the first request. */
  public static Reconciliation of(BundlePlan plan) {
    return prepare(plan, Caller.NOT_ASKED, Optional.empty());
  }

  /** Returns what has to be learned before the first write. */
  public Optional<Step> question() {
    return Optional.ofNullable(question);
  }

  /** Returns the state once the {@link #question} has this answer. */
  public Reconciliation next(StepResult answer) {
    return answer instanceof StepResult.Listed listed
        ? prepare(
            OwnAccess.refuseManagingRoles(plan, listed.failures()),
            caller,
            Optional.of(listed.bindings()))
        : prepare(plan, (Caller) answer, otherBindings);
  }

  /** Returns the plan, which is final once no question is left. */
  public BundlePlan plan() {
    return plan;
  }

  /** Returns the objects to work on now. None are left when the call is over. */
  public List<ObjectReconciliation> wave() {
    if (progress == null || progress.wave == progress.schedule.waves().size()) {
      return List.of();
    }
    var wave = new ArrayList<ObjectReconciliation>();
    for (Schedule.Job job : progress.schedule.waves().get(progress.wave)) {
      ObjectReconciliation object = requireNonNull(progress.objects.get(job.key()));
      wave.add(
          object.begin(
              progress.schedule.isLast(job) ? Stage.FINISH : job.stage(), progress.holdBack));
    }
    return wave;
  }

  /** Returns the state once each object of the {@link #wave} has no step left. */
  public Reconciliation next(List<ObjectReconciliation> wave) {
    Progress before = requireNonNull(progress);
    var objects = new HashMap<>(before.objects);
    var failures = new HashMap<ObjectKey, HoldBack.Failed>();
    for (ObjectReconciliation object : wave) {
      objects.put(object.key(), object);
      object.failureToGrant().ifPresent(failure -> failures.put(object.key(), failure));
    }
    Progress after =
        new Progress(before.schedule, before.wave + 1, before.holdBack.after(failures), objects);
    boolean passIsOver = after.wave == after.schedule.waves().size();
    return new Reconciliation(
        plan, caller, otherBindings, null, passIsOver ? secondPass(after) : after);
  }

  /** Schedules what was held back as a new call would, but for the failures that are known. */
  private Progress secondPass(Progress first) {
    if (first.objects.values().stream().noneMatch(ObjectReconciliation::awaitsSecondPass)) {
      return first;
    }
    var objects = new HashMap<>(first.objects);
    var waiting = new ArrayList<ObjectPlan>();
    var failures = new HashMap<ObjectKey, HoldBack.Failed>();
    for (ObjectPlan planned : plan.work()) {
      ObjectReconciliation object = requireNonNull(objects.get(planned.key()));
      if (object.awaitsSecondPass()) {
        waiting.add(object.plan());
        object = object.inSecondPass();
        objects.put(planned.key(), object);
      }
      object.failureToGrant().ifPresent(failure -> failures.put(planned.key(), failure));
    }
    BundlePlan now =
        plan.withEach(
            old ->
                Optional.ofNullable(objects.get(old.key()))
                    .map(ObjectReconciliation::plan)
                    .orElse(old));
    var deltas = new AccessDeltas(now.objects());
    return new Progress(
        Schedule.of(now, waiting, deltas, caller.identity()),
        0,
        HoldBack.byRefusals(now, deltas).after(failures),
        objects);
  }

  /** Returns the outcomes that are known, in key order. When the call is over, that is all. */
  public List<ObjectOutcome> outcomes() {
    var outcomes = new ArrayList<ObjectOutcome>(plan.objects().size());
    for (ObjectPlan planned : plan.objects()) {
      ObjectReconciliation object = progress == null ? null : progress.objects.get(planned.key());
      if (object == null) {
        outcomes.add(ObjectOutcome.of(planned, planned.change(), List.of()));
      } else {
        object.outcome().ifPresent(outcomes::add);
      }
    }
    return outcomes;
  }

  private static Reconciliation prepare(
      BundlePlan given, Caller caller, Optional<List<Binding>> otherBindings) {
    BundlePlan plan = given;
    if (plan.hasWork() && plan.work().stream().anyMatch(ObjectPlan::retainsOwnAccess)) {
      // A cleanup must not remove what lets the caller finish it, whoever bound that to the caller.
      if (otherBindings.isEmpty()) {
        Step list = new Step.ListBindings(OwnAccess.managingRolesToDelete(plan));
        return new Reconciliation(plan, caller, otherBindings, list, null);
      }
      if (!caller.wasAsked()) {
        return new Reconciliation(plan, caller, otherBindings, new Step.WhoAmI(), null);
      }
      plan = OwnAccess.retainIn(plan, caller, otherBindings.get());
    }
    if (!plan.hasWork()) {
      return new Reconciliation(plan, caller, otherBindings, null, null);
    }

    var deltas = new AccessDeltas(plan.objects());
    if (!caller.wasAsked() && Schedule.dependsOnCaller(plan, deltas)) {
      return new Reconciliation(plan, caller, otherBindings, new Step.WhoAmI(), null);
    }
    HoldBack holdBack = HoldBack.byRefusals(plan, deltas);
    var objects = new HashMap<ObjectKey, ObjectReconciliation>();
    for (ObjectPlan work : plan.work()) {
      objects.put(work.key(), new ObjectReconciliation(work, caller, holdBack));
    }
    var start =
        new Progress(
            Schedule.of(plan, plan.work(), deltas, caller.identity()), 0, holdBack, objects);
    return new Reconciliation(plan, caller, otherBindings, null, start);
  }
}
