package io.github.rbacapply.simulator;

import com.google.common.collect.Sets;
import io.github.rbacapply.internal.plan.Step;
import io.github.rbacapply.internal.record.TemporaryBinding;
import io.github.rbacapply.merge.Adoption;
import io.github.rbacapply.merge.RoleRefChange;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import java.util.HashSet;
import java.util.Set;

/** The laws that one write of a call can break. */
record WriteLaws(Call call, Witness witness, Step.Write write, World before, Store after) {
  private static final Scope SCOPE = Scope.of(Notation.NAMESPACE).withClusterScoped();

  void check() {
    Law.CONFINED.require(SCOPE.contains(write.key()), "wrote", write.key());
    noDeputy();
    isolated();
    nothingForeignIsLost();
    if (witness.found() != null) {
      noGap();
      noExcess();
    }
  }

  private void noDeputy() {
    ObjectKey key = write.key();
    RbacObject desired = spec().desired(Notation.target(key));
    Law.NO_DEPUTY.require(
        desired != null || !(write instanceof Step.Create), "no bundle names", key);
    RbacObject old = before.store().object(key);
    RbacObject sent = sent() == null ? null : sent().object();
    var grants = new HashSet<>(Access.grants(sent));
    grants.removeAll(Access.grants(desired));
    grants.removeAll(Access.grants(old));
    if (Notation.isTemporary(key)) {
      grants.removeAll(witness.granted());
    }
    Law.NO_DEPUTY.requireNone(grants, "granted");
    Law.NO_DEPUTY.requireNone(
        Sets.difference(
            Access.resources(sent), Sets.union(Access.resources(desired), Access.resources(old))),
        "added rules for");
  }

  private void isolated() {
    Stored old = before.store().get(write.key());
    if (old == null || spec().desired(old.key()) != null || Marks.hasSoundRecordOf(spec(), old)) {
      return;
    }
    // For a desired binding, a temporary one with no owner is ours too, and under force any (3.5).
    boolean takenOn =
        spec().desired(Notation.target(old.key())) != null
            && TemporaryBinding.read(old)
                .value()
                .filter(
                    record ->
                        record.owner() == null || spec().policy().adoption() == Adoption.FORCE)
                .isPresent();
    Law.ISOLATED.require(takenOn, "wrote to a stranger's", old.key());
  }

  private void nothingForeignIsLost() {
    Law law = Law.NOTHING_FOREIGN_IS_LOST;
    Stored old = before.store().get(write.key());
    Stored now = after.get(write.key());
    if (old != null && now != null) {
      law.requireNone(
          Sets.difference(Marks.foreignParts(old), Marks.foreignParts(now)), "an update lost");
    }
    if (old != null
        && old.object() instanceof Binding binding
        && !Notation.isTemporary(old.key())
        && spec().policy().adoption() != Adoption.FORCE) {
      Set<Subject> kept = sent() == null ? Set.of() : ((Binding) sent().object()).subjects();
      law.requireNone(
          Sets.difference(
              Marks.subjectsClaimed(binding, owner -> !owner.equals(spec().owner())), kept),
          "another owner lost");
    }
    World.Debt debt = before.debts().get(write.key());
    if (old == null && debt != null && witness.found() != null && debt.bindsCall(call)) {
      law.requireNone(Sets.difference(debt.parts(), Marks.foreignParts(now)), "a replace lost");
    }
  }

  private void noGap() {
    var lost = new HashSet<>(Sets.difference(before.store().access(), after.access()));
    lost.retainAll(witness.found().access());
    lost.removeIf(before.webhook()::decides);
    boolean statedGap =
        spec().policy().roleRefChange() == RoleRefChange.RECREATE
            && write instanceof Step.Delete
            && (spec().desired(write.key()) != null || recreatesSeveral());
    if (!lost.isEmpty() && !statedGap && !dropsOlderOfTwoBridges() && !undoesRefusedReplace()) {
      lost.retainAll(new DesiredState(spec(), witness.found()).leastAccess());
      Law.NO_GAP.requireNone(lost, "interrupted");
    }
  }

  /** Two bindings that are recreated can trade access, and one has to be finished first. */
  private boolean recreatesSeveral() {
    return spec().bundle().objects(Binding.class).stream()
            .filter(
                next ->
                    witness.found().object(next.key()) instanceof Binding old
                        && !old.roleRef().equals(next.roleRef()))
            .count()
        > 1;
  }

  /** A binding has room for two unfinished replaces. */
  private boolean dropsOlderOfTwoBridges() {
    ObjectKey target = Notation.target(write.key());
    return write instanceof Step.Delete
        && Notation.isTemporary(write.key())
        && before.store().object(target) instanceof Binding old
        && spec().desired(target) instanceof Binding desired
        && !old.roleRef().equals(desired.roleRef())
        && TemporaryBinding.bridgeKeys(target).stream()
            .allMatch(key -> before.store().get(key) != null);
  }

  /** A replace that has come to be refused is undone, and what only its bridge gave goes. */
  private boolean undoesRefusedReplace() {
    ObjectKey target = Notation.target(write.key());
    Stored binding = before.store().get(target);
    return Notation.isTemporary(write.key())
        && binding != null
        && (new Obstacles(spec(), witness.found()).standsInTheWay(binding)
            || admissionDefeats(spec().desired(target)));
  }

  private boolean admissionDefeats(RbacObject desired) {
    RbacObject stored = desired == null ? null : before.webhook().rewrite(desired, null);
    return stored != null
        && !(Access.grants(stored).equals(Access.grants(desired))
            && stored.metadata().labels().equals(desired.metadata().labels()));
  }

  private void noExcess() {
    var gained = new HashSet<>(Sets.difference(after.access(), before.store().access()));
    gained.removeAll(witness.found().access());
    gained.removeIf(before.webhook()::decides);
    if (gained.isEmpty()) {
      return;
    }
    gained.removeAll(new DesiredState(spec(), witness.found()).mostAccess());
    // A holder can have a mixture of a role's old and new rules, if the plan says so.
    for (Role role : spec().bundle().objects(Role.class)) {
      String warning = "Both the rules and the holders of " + role.key();
      if (!gained.isEmpty()
          && call.machine().state.plan().notes().stream()
              .anyMatch(note -> note.startsWith(warning))) {
        Set<String> mixture =
            Sets.union(
                Access.resources(role), Access.resources(witness.found().object(role.key())));
        gained.removeIf(permit -> mixture.contains(permit.resource()));
      }
    }
    Law.NO_EXCESS.requireNone(gained, "granted");
  }

  /** Returns what the server received, before admission; null for a delete. */
  private Stored sent() {
    if (write instanceof Step.Create create) {
      return ServerModel.received(create);
    }
    return write instanceof Step.Patch patch ? Stored.of(patch.result()) : null;
  }

  private CallSpec spec() {
    return call.spec();
  }
}
