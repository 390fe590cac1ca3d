package io.github.rbacapply.plan;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.fixtures.Laws;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Gone;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Answers the state machine's steps from a map, and remembers every state on the way. It decides
 * nothing itself.
 */
final class Simulation {
  final Map<ObjectKey, Stored> objects = new TreeMap<>();
  final List<List<RbacObject>> moments = new ArrayList<>();

  /** The writes that took effect. */
  final List<Step.Write> steps = new ArrayList<>();

  /** Every step that the machine asked for. */
  final List<Step> asked = new ArrayList<>();

  final Map<ObjectKey, Failure> heldBack = new TreeMap<>();
  final Map<ObjectKey, ObjectOutcome> outcomes = new TreeMap<>();

  /** Null if the server will not say who calls. */
  Identity caller = Identity.ofUser("operator");

  /** The objects whose writes all fail, with those of their temporary bindings. */
  Set<ObjectKey> failing = Set.of();

  /** May answer a step in the server's place, or change the cluster just before it. */
  Function<Step, StepResult> interference = step -> null;

  /** What the server makes of each object that it is sent. */
  UnaryOperator<RbacObject> admission = object -> object;

  int attempts = 3;
  private final Multiset<ObjectKey> backOffs = HashMultiset.create();

  Plan plan;

  /** The warnings of the call that has ended. */
  List<String> notes = List.of();

  /** The writes of each round, which may be sent at the same time. */
  final List<List<String>> rounds = new ArrayList<>();

  /** The states that the objects went through. */
  final List<String> trace = new ArrayList<>();

  /** The objects that cannot be read. */
  Set<ObjectKey> unreadable = Set.of();

  List<RbacObject> state() {
    return objects.values().stream().map(Stored::object).toList();
  }

  /** Opts an object out of updates, as an administrator would. */
  void freeze(ObjectKey key) {
    RbacObject object = objects.get(key).object();
    Metadata frozen =
        object.metadata().withAnnotation("rbac.authorization.kubernetes.io/autoupdate", "false");
    objects.put(key, Stored.of(object.withMetadata(frozen)));
  }

  void addForeignParts() {
    objects.replaceAll((key, stored) -> Stored.of(Laws.withForeignParts(stored.object())));
  }

  @CanIgnoreReturnValue
  Simulation apply(Bundle desired, Policy policy) {
    return run(ReconcileRequest.apply(desired, policy), Integer.MAX_VALUE);
  }

  /** Works towards {@code request}, and crashes after {@code writes} writes. */
  @CanIgnoreReturnValue
  Simulation run(ReconcileRequest request, int writes) {
    List.of(moments, steps, asked, backOffs, rounds, trace).forEach(Collection::clear);
    List.of(heldBack, outcomes).forEach(Map::clear);
    moments.add(state());

    Reconciliation state = answered(Reconciliation.of(request, read(request)));
    plan = state.plan();
    for (var turns = state.turns(); !turns.isEmpty(); turns = state.turns()) {
      int before = steps.size();
      var ends = new ArrayList<ObjectReconciliation>();
      for (ObjectReconciliation object : turns) {
        while (object.step().isPresent()) {
          if (steps.size() >= writes) {
            return this;
          }
          trace.add(object.state());
          object = object.next(answer(object.step().get(), object.key()));
        }
        trace.add(object.state());
        ends.add(object);
      }
      rounds.add(writes().subList(before, steps.size()));
      state = answered(state.next(ends));
    }
    notes = state.notes();
    for (ObjectOutcome outcome : state.outcomes()) {
      outcomes.put(outcome.change().key(), outcome);
      outcome
          .failure()
          .filter(failure -> failure.reason() == Reason.HELD_BACK)
          .ifPresent(failure -> heldBack.put(outcome.change().key(), failure));
    }
    assertThat(outcomes).hasSameSizeAs(plan.changes());
    return this;
  }

  /** Returns each write as a verb and a name, with a temporary binding called by its purpose. */
  List<String> writes() {
    return steps.stream().map(Simulation::describe).toList();
  }

  /** Returns every step, as {@link #writes} does. */
  String script() {
    return asked.stream().map(Simulation::describe).collect(joining(", "));
  }

  static String describe(Step step) {
    ObjectKey key = null;
    if (step instanceof Step.Write write) {
      key = write.key();
    } else if (step instanceof Step.DryRunDelete delete) {
      key = delete.key();
    }
    return step.getClass().getSimpleName()
        + (key == null ? "" : " " + key.name().replaceAll("rbac-apply-tmp-\\w+-", ""));
  }

  static StepResult.Failed failed(Reason reason, int status) {
    return new StepResult.Failed(
        Failure.of(reason, "injected"), status, 0, StepResult.Quota.NO_OBSTACLE);
  }

  private Snapshot read(ReconcileRequest request) {
    Snapshot all = Snapshot.of(request, objects.values());
    Map<ObjectKey, Failure> unread =
        Maps.asMap(unreadable, key -> failed(Reason.UNAVAILABLE, 500).failure());
    return all.updatedBy(new Snapshot(Map.of(), unread, Map.of(), List.of(), List.of()));
  }

  private Reconciliation answered(Reconciliation start) {
    Reconciliation state = start;
    while (state.question().isPresent()) {
      state = state.next(answer(state.question().get(), null));
    }
    return state;
  }

  private StepResult answer(Step step, ObjectKey about) {
    assertThat(asked).hasSizeLessThan(500);
    asked.add(step);
    StepResult instead = interference.apply(step);
    if (instead != null) {
      return instead;
    } else if (step instanceof Step.Write write) {
      return failing.contains(about) ? failed(Reason.UNAVAILABLE, 429) : write(write);
    } else if (step instanceof Step.Read read) {
      return new StepResult.Observed(LiveObject.read(read.key(), objects::get));
    } else if (step instanceof Step.DryRunCreate create) {
      return objects.containsKey(create.object().key())
          ? failed(Reason.CONTENDED, 409)
          : new StepResult.Admitted(Stored.of(admission.apply(create.object())));
    } else if (step instanceof Step.DryRunPatch dryRun) {
      return new StepResult.Admitted(Stored.of(admission.apply(dryRun.patch().result())));
    } else if (step instanceof Step.BackOff) {
      return new StepResult.Verdict(backOffs.add(about, 1) < attempts - 1);
    } else if (step instanceof Step.WhoAmI) {
      return caller == null
          ? Caller.unknown(failed(Reason.FORBIDDEN, 403).failure())
          : Caller.of(caller);
    } else if (step instanceof Step.Survey survey) {
      Bundle all = Bundle.of(state());
      return new StepResult.Surveyed(
          all.objects(Binding.class).stream()
              .filter(binding -> survey.boundRoles().contains(binding.roleKey()))
              .toList(),
          all.objects(Role.class).stream()
              .filter(role -> survey.unknownRoles().contains(role.key()))
              .toList(),
          List.of());
    } else if (step instanceof Step.AskIfGone) {
      return new StepResult.Vanished(Gone.NOTHING, null, List.of());
    }
    return new StepResult.Verdict(true);
  }

  StepResult write(Step.Write step) {
    Stored found = objects.get(step.key());
    if (step instanceof Step.Create create) {
      assertThat(objects.put(step.key(), Stored.of(admission.apply(create.object())))).isNull();
    } else if (step instanceof Step.Patch patch) {
      assertThat(found).isEqualTo(patch.actual());
      if (patch.result() instanceof Binding binding) {
        assertThat(binding.roleRef()).isEqualTo(((Binding) found.object()).roleRef());
      }
      objects.put(step.key(), Stored.of(admission.apply(patch.result())));
    } else {
      assertThat(objects.remove(step.key())).isEqualTo(((Step.Delete) step).actual());
    }
    steps.add(step);
    moments.add(state());
    return new StepResult.Written(objects.get(step.key()));
  }
}
