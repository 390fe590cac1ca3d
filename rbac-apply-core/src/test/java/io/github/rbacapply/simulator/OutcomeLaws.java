package io.github.rbacapply.simulator;

import io.github.rbacapply.merge.Action;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.plan.ObjectOutcome;
import java.util.List;
import java.util.Map;

/** The laws about how a call ends. All but Isolated assume that nobody else wrote meanwhile. */
record OutcomeLaws(
    CallSpec call,
    Witness witness,
    Map<ObjectKey, ObjectOutcome> outcomes,
    Store store,
    Webhook webhook) {
  void check() {
    for (ObjectKey key : outcomes.keySet()) {
      Law.ISOLATED.require(
          !failed(key) || call.desired(key) != null || witness.recorded().contains(key),
          "failed for a stranger's",
          key);
    }
    if (witness.alone()) {
      call.bundle().objects().forEach(this::reachedOrExplained);
      store.all().forEach(this::prunedOrExplained);
      failsOnlyForAReason();
      new RevokingLaw(this).check();
    }
  }

  boolean failed(ObjectKey key) {
    return outcomes.containsKey(key) && outcomes.get(key).failure().isPresent();
  }

  private void reachedOrExplained(RbacObject desired) {
    ObjectKey key = desired.key();
    RbacObject actual = store.object(key);
    Law.CONVERGENT.require(outcomes.containsKey(key), "no outcome for", key);
    if (!failed(key)) {
      Law.CONVERGENT.require(
          DesiredState.hasAllOf(desired, actual)
              && actual.metadata().labels().containsKey(Notation.DESIRED_LABEL)
              && Access.resources(desired).containsAll(Access.resources(actual))
              && (!(actual instanceof Binding binding)
                  || RevokingLaw.undesiredIn(binding, call, witness.found()).stream()
                      .allMatch(subject -> webhook.decidesFor(subject.name()))),
          "reported success, but not as desired:",
          key);
    }
  }

  private void prunedOrExplained(Stored stored) {
    ObjectKey target = Notation.target(stored.key());
    boolean desired = call.desired(target) != null;
    if (failed(target)
        || call.cannotList(target)
        || isRetained(target)
        || !(desired || call.prunes())
        || !Marks.isFoundAsOwn(call, stored)) {
      return;
    }
    Law.CRASH_SAFE.require(
        !Notation.isTemporary(stored.key()), "reported success, but left", stored.key());
    Law.CONVERGENT.require(
        desired || Marks.isProtected(stored.object()),
        "reported success, but still holds",
        stored.key());
  }

  private boolean isRetained(ObjectKey key) {
    return call.retainsOwnAccess()
        && outcomes.containsKey(key)
        && outcomes.get(key).change().action() == Action.RETAIN;
  }

  /** Saying why not is no way out where nothing stands in the way. */
  private void failsOnlyForAReason() {
    List<ObjectKey> failed = outcomes.keySet().stream().filter(this::failed).toList();
    if (!failed.isEmpty()
        && witness.denied().isEmpty()
        && call.unreadable().isEmpty()
        && !webhook.rewrites()) {
      Law.CONVERGENT.require(
          witness.found().all().stream().anyMatch(this::standsInTheWay),
          "nothing was in the way of",
          failed);
    }
  }

  boolean standsInTheWay(Stored stored) {
    return new Obstacles(call, witness.found()).standsInTheWay(stored);
  }
}
