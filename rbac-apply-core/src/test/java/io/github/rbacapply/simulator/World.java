package io.github.rbacapply.simulator;

import com.google.common.collect.Maps;
import io.github.rbacapply.merge.RoleRefChange;
import io.github.rbacapply.model.ObjectKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Everything that the future of a schedule depends on. Equal worlds are explored once.
 *
 * @param witnesses one for each call that has begun and not ended, by the call's name
 * @param debts what each binding had that was deleted for a replace
 */
record World(
    Store store,
    Webhook webhook,
    List<Call> calls,
    Map<String, Witness> witnesses,
    Map<ObjectKey, Debt> debts) {
  static final World EMPTY = new World(Store.EMPTY, Webhook.NONE, List.of(), Map.of(), Map.of());

  /** The foreign parts that the successor of a binding must have. */
  record Debt(Set<String> parts, String call, CallSpec spec) {
    /** With no bridge, only the call that deleted the binding can know them. */
    boolean bindsCall(Call other) {
      return spec.policy().roleRefChange() == RoleRefChange.RECREATE
          ? call.equals(other.name())
          : Objects.equals(spec.owner(), other.spec().owner());
    }
  }

  Optional<Call> call(String name) {
    return calls.stream().filter(call -> call.name().equals(name)).findFirst();
  }

  World with(Webhook other) {
    return new World(store, other, calls, witnesses, debts);
  }

  /** Adds or replaces a call. Its witness is null unless it is in flight. */
  World with(Call call, Witness witness) {
    var all = new ArrayList<>(calls);
    call(call.name())
        .ifPresentOrElse(old -> all.set(calls.indexOf(old), call), () -> all.add(call));
    var known = new HashMap<>(witnesses);
    known.compute(call.name(), (name, old) -> witness);
    return new World(store, webhook, all, known, debts);
  }

  /** Returns what a new process finds if all calls stop now. */
  World stopped() {
    Map<ObjectKey, Debt> bridged =
        Maps.filterValues(
            debts, debt -> debt.spec.policy().roleRefChange() != RoleRefChange.RECREATE);
    return new World(store.renumbered(), webhook, List.of(), Map.of(), Map.copyOf(bridged));
  }

  /**
   * Returns the world once {@code writer}, which is null for the tenant, has changed {@code key}.
   */
  World written(Store after, ObjectKey key, Call writer) {
    var known = new HashMap<>(witnesses);
    known.replaceAll(
        (name, witness) ->
            writer != null && writer.name().equals(name)
                ? witness
                : witness.disturbed(
                    writer != null
                        && writer.spec().wantsTheSameAs(call(name).orElseThrow().spec())));
    var owed = new HashMap<>(debts);
    ObjectKey target = Notation.target(key);
    Debt debt = owed.get(target);
    // No precondition spans two objects, so a call that saw the binding may undo a bridge just
    // after
    // another desired state has deleted that binding.
    boolean raced =
        writer != null && witnesses.get(writer.name()).found() == null && !key.equals(target);
    if (writer == null
        || raced
        || writer.spec().desired(target) == null
        || after.get(target) != null
        || (debt != null && !debt.bindsCall(writer))) {
      owed.remove(target);
    } else if (key.equals(target) && witnesses.get(writer.name()).found() != null) {
      owed.put(key, new Debt(Marks.foreignParts(store.get(key)), writer.name(), writer.spec()));
    }
    return new World(after, webhook, calls, known, owed);
  }
}
