package io.github.rbacapply.simulator;

import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.record.TemporaryBinding;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * The laws about what follows if every call stops here and a new process makes one of them again.
 */
record RestartLaws(World stopped, CallSpec call) {
  /** {@code isNew} tells whether the state that the restart ends in has yet to be checked. */
  void check(Requests requests, Predicate<RestartLaws> isNew) {
    Requests.Result first = run(requests, stopped, "restart", call);
    var settled = new RestartLaws(first.world().stopped(), call);
    if (first.succeeded()) {
      if (isNew.test(settled)) {
        settled.sendsNoWrite(requests);
      }
      return;
    }
    if (stopped.webhook().rewrites()) {
      // Revoking may remove an obstacle, or the need for a read that fails, so the work that it
      // stood in the way of can take a call more.
      boolean obstructed =
          !call.unreadable().isEmpty()
              || stopped.store().all().stream()
                  .anyMatch(new Obstacles(call, stopped.store())::standsInTheWay);
      (obstructed
              ? new RestartLaws(
                  run(requests, settled.stopped, "unobstructed", call).world().stopped(), call)
              : settled)
          .changesNothing(requests);
    }
    isolated(requests);
  }

  private void sendsNoWrite(Requests requests) {
    Requests.Result again = run(requests, stopped, "again", call);
    if (holdsAnothersTemporaryBinding() && again.world().store().equals(stopped.store())) {
      return; // One that the server will not let go fails nothing (7.2), so each call tries again.
    }
    int writes = again.writes();
    Law.IDEMPOTENT.require(writes == 0, "writes sent again:", writes);
    if (!call.bundle().objects(Role.class).isEmpty()) {
      writes = run(requests, stopped, "respelled", call.respelled()).writes();
      Law.SPELLING_BLIND.require(writes == 0, "writes sent:", writes);
    }
  }

  private boolean holdsAnothersTemporaryBinding() {
    return stopped.store().all().stream()
        .flatMap(stored -> TemporaryBinding.read(stored).value().stream())
        .anyMatch(
            temporary ->
                (temporary.owner() == null || !temporary.owner().equals(call.owner()))
                    && call.desired(temporary.target()) != null);
  }

  private void changesNothing(Requests requests) {
    Store after = run(requests, stopped, "again", call).world().store();
    Law.REWRITTEN_ONCE.require(
        after.equals(stopped.store()), "a second call changed", stopped.store());
  }

  /** A call that fails must fail without the strangers' objects too. */
  private void isolated(Requests requests) {
    Store store = stopped.store();
    Store without = store.without(this::isStrangers);
    // Names and quota go to whoever comes first. That is Kubernetes' own.
    if (without.equals(store)
        || stopped.webhook() == Webhook.QUOTA_OF_TWO
        || call.bundle().objects(Binding.class).stream()
            .anyMatch(
                binding ->
                    Marks.namesAreTaken(call, store, binding.key())
                        || mustGiveUpOwnBridge(binding.key()))) {
      return;
    }
    World clean = new World(without, stopped.webhook(), List.of(), Map.of(), Map.of());
    Law.ISOLATED.require(
        !run(requests, clean, "without-strangers", call).succeeded(),
        "the call succeeds in",
        without);
  }

  /** A stranger has one name for a bridge, and the one under the other gives the caller rights. */
  private boolean mustGiveUpOwnBridge(ObjectKey binding) {
    List<Stored> bridges =
        TemporaryBinding.bridgeKeys(binding).stream()
            .map(stopped.store()::get)
            .filter(Objects::nonNull)
            .toList();
    return bridges.size() == 2
        && bridges.stream().anyMatch(this::isStrangers)
        && bridges.stream()
            .flatMap(bridge -> ((Binding) bridge.object()).subjects().stream())
            .anyMatch(call.caller()::matches);
  }

  private boolean isStrangers(Stored stored) {
    return call.desired(stored.key()) == null
        && !Marks.hasSoundRecordOf(call, stored)
        && call.bundle().objects(Binding.class).stream()
            .noneMatch(binding -> binding.roleKey().equals(stored.key()));
  }

  private static Requests.Result run(Requests requests, World world, String name, CallSpec spec) {
    return requests.runAlone(world, name, spec, -1);
  }
}
