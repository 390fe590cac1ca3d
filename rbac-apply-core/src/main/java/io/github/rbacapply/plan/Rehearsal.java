package io.github.rbacapply.plan;

import com.google.common.collect.Maps;
import io.github.rbacapply.Internal;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.merge.Gone;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Stored;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs a call against a server that accepts everything, to foresee what its refusals hold back. */
@Internal
public final class Rehearsal {
  private static final Caller NOBODY = Caller.of(new Identity("system:nobody", Set.of()));

  private Rehearsal() {}

  /** Returns the call once it is over. */
  public static Reconciliation of(Reconciliation start) {
    Reconciliation call = answered(start);
    for (var turns = call.turns(); !turns.isEmpty(); turns = call.turns()) {
      call = answered(call.next(turns.stream().map(Rehearsal::take).toList()));
    }
    return call;
  }

  private static Reconciliation answered(Reconciliation start) {
    Reconciliation call = start;
    while (call.question().isPresent()) {
      call = call.next(answer(call.question().get()));
    }
    return call;
  }

  private static StepResult answer(Step question) {
    if (question instanceof Step.ReadAll read) {
      Map<ObjectKey, LiveObject> same = Maps.uniqueIndex(read.cached(), LiveObject::key);
      return new StepResult.Shown(new Snapshot(same, Map.of(), Map.of(), List.of(), List.of()));
    } else if (question instanceof Step.AskIfGone) {
      return new StepResult.Vanished(Gone.NOTHING, null, List.of());
    }
    return question instanceof Step.Survey ? StepResult.Surveyed.NOTHING : NOBODY;
  }

  private static ObjectReconciliation take(ObjectReconciliation start) {
    ObjectReconciliation object = start;
    while (object.step().isPresent()) {
      object = object.next(resultOf(object.step().get(), object.progress().plan().live()));
    }
    return object;
  }

  private static StepResult resultOf(Step step, LiveObject live) {
    if (step instanceof Step.Create create) {
      return new StepResult.Written(Stored.of(create.object(), create.unmodelled()));
    } else if (step instanceof Step.Patch patch) {
      Stored old = patch.actual();
      return new StepResult.Written(
          new Stored(
              patch.result(),
              old.uid(),
              old.resourceVersion(),
              old.finalizers(),
              old.isTerminating(),
              0,
              old.unmodelled(),
              old.appliers(),
              old.updaters()));
    } else if (step instanceof Step.Delete) {
      return new StepResult.Written(null);
    }
    return step instanceof Step.Read ? new StepResult.Observed(live) : new StepResult.Verdict(true);
  }
}
