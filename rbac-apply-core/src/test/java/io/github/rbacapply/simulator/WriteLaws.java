package io.github.rbacapply.simulator;

import com.google.common.collect.Sets;
import io.github.rbacapply.merge.Adoption;
import io.github.rbacapply.merge.RoleRefChange;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.plan.Step;
import io.github.rbacapply.record.TemporaryBinding;
import java.util.HashSet;
import java.util.Set;

/** The laws that one write of a call can break. */
record WriteLaws(Call call, Witness witness, Step.Write write, World before, Store after) {

  void check() {
    Law.CONFINED.require(Notation.SCOPE.contains(write.key()), "wrote", write.key());
    noDeputy();
    isolated();
    nothingForeignIsLost();
    if (witness.found() != null) {
      ownAccess();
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

  private void ownAccess() {
    if (spec().retainsOwnAccess()) {
      Law.OWN_ACCESS.requireNone(
          Sets.difference(managingRights(before.store()), managingRights(after)),
          "the caller lost");
    }
  }

  /** A temporary binding is not the caller's to keep while the binding itself names the caller. */
  private Set<Rule> managingRights(Store all) {
    Store store =
        all.without(
            each ->
                Notation.isTemporary(each.key())
                    && before.store().object(Notation.target(each.key())) instanceof Binding target
                    && target.subjects().stream().anyMatch(spec().caller()::matches));
    return Sets.filter(
        store.authorizer().rulesOf(spec().caller(), Notation.NAMESPACE),
        BuiltIns.MANAGING::contains);
  }

  private void noGap() {
    var lost =
        new HashSet<>(Sets.difference(visible(before.store()).access(), visible(after).access()));
    lost.retainAll(visible(witness.found()).access());
    lost.removeIf(before.webhook()::decides);
    if (write.key().kind().isRole() && !lost.isEmpty() && mayBeObstructed()) {
      // Nothing tells a call who holds its roles through a stranger's binding.
      lost.retainAll(
          Sets.difference(
              withoutStrangersBindings(before.store()).access(),
              withoutStrangersBindings(after).access()));
    }
    if (!lost.isEmpty()
        && !isRecreate()
        && !dropsOlderOfTwoBridges()
        && !undoesRewrittenReplace()) {
      lost.retainAll(new DesiredState(spec(), visible(witness.found())).leastAccess());
      Law.NO_GAP.requireNone(lost, "interrupted");
    }
  }

  private boolean mayBeObstructed() {
    return !witness.denied().isEmpty()
        || !spec().unreadable().isEmpty()
        || witness.found().all().stream()
            .anyMatch(new Obstacles(spec(), witness.found())::standsInTheWay);
  }

  private Store withoutStrangersBindings(Store store) {
    return store.without(
        each ->
            each.key().kind().isBinding()
                && spec().desired(each.key()) == null
                && !Marks.isFoundAsOwn(spec(), each));
  }

  /** The caller has asked for this gap. */
  private boolean isRecreate() {
    return spec().policy().roleRefChange() == RoleRefChange.RECREATE
        && write instanceof Step.Delete
        && spec().desired(write.key()) != null;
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

  /** A replace that admission never lets succeed is undone, and what only its bridge gave goes. */
  private boolean undoesRewrittenReplace() {
    ObjectKey target = Notation.target(write.key());
    return Notation.isTemporary(write.key())
        && before.store().get(target) != null
        && admissionDefeats(spec().desired(target));
  }

  private boolean admissionDefeats(RbacObject desired) {
    RbacObject stored = desired == null ? null : before.webhook().rewrite(desired, null);
    return stored != null
        && !(Access.grants(stored).equals(Access.grants(desired))
            && stored.metadata().labels().equals(desired.metadata().labels()));
  }

  private void noExcess() {
    var gained =
        new HashSet<>(Sets.difference(visible(after).access(), visible(before.store()).access()));
    gained.removeAll(visible(witness.found()).access());
    gained.removeIf(before.webhook()::decides);
    if (gained.isEmpty()) {
      return;
    }
    gained.removeAll(new DesiredState(spec(), visible(witness.found())).mostAccess());
    // Where no order keeps both laws, a holder has a mixture of a role's old and new rules.
    for (Role role : spec().bundle().objects(Role.class)) {
      if (!gained.isEmpty()
          && call.machine().state.notes().stream()
              .anyMatch(
                  note ->
                      note.startsWith("To leave no gap") && note.contains(role.key().toString()))) {
        Set<String> mixture =
            Sets.union(
                Access.resources(role), Access.resources(witness.found().object(role.key())));
        gained.removeIf(permit -> mixture.contains(permit.resource()));
      }
    }
    Law.NO_EXCESS.requireNone(gained, "granted");
  }

  /** No call can take account of a binding that the server does not show it. */
  private Store visible(Store store) {
    return spec().unreadable().isEmpty()
        ? store
        : store.without(
            stored ->
                stored.key().kind().isBinding()
                    && spec().cannotList(stored.key())
                    && !(spec().isCached() && Marks.hasSoundRecordOf(spec(), stored))
                    && (spec().desired(Notation.target(stored.key())) == null
                        || spec().unreadable().containsKey(Notation.target(stored.key()))));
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
