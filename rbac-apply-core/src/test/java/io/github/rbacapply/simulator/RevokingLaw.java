package io.github.rbacapply.simulator;

import com.google.common.collect.Sets;
import io.github.rbacapply.merge.RoleRefChange;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.plan.ObjectOutcome;
import io.github.rbacapply.record.Claim;
import io.github.rbacapply.record.TemporaryBinding;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Revoking: what is no longer desired goes, unless one of the law's own reasons keeps it. */
record RevokingLaw(OutcomeLaws end) {
  void check() {
    for (Stored stored : end.store().all()) {
      if (stored.object() instanceof Binding binding && !call().cannotList(binding.key())) {
        boolean temporary = Notation.isTemporary(binding.key());
        for (Subject subject :
            temporary
                ? undesiredInBridge(stored)
                : undesiredIn(binding, call(), end.witness().found())) {
          String who = subject.name() + " in " + Notation.name(binding.key());
          Law.REVOKING.require(mayKeep(binding, subject), "nothing excuses keeping", who);
          // With no reply, a call cannot know whom admission has added.
          boolean unknown =
              end.webhook().decidesFor(subject.name())
                  && end.witness().unwritable().contains(Notation.target(binding.key()));
          // In shared mode, whom admission adds back once our claim has gone is not ours (4.9).
          boolean foreign =
              end.webhook().decidesFor(subject.name())
                  && !temporary
                  && call().policy().subjectMode() == SubjectMode.SHARED
                  && !Marks.subjectsClaimed(binding, owner -> owner.equals(call().owner()))
                      .contains(subject);
          Law.REVOKING.require(
              unknown || foreign || isReported(binding, subject), "the report does not name", who);
        }
        if (call().desired(binding.key()) instanceof Binding desired
            && !desired.roleRef().equals(binding.roleRef())
            && !binding.subjects().isEmpty()) {
          Law.REVOKING.require(
              mayKeepOldRole(stored, desired), "nothing excuses the old role of", binding.key());
        }
      }
    }
  }

  /**
   * Returns the subjects of a binding that the call's mode says should go (2.2, 2.3, 4.7 to 4.10).
   */
  static Set<Subject> undesiredIn(Binding binding, CallSpec call, Store found) {
    Stored before = found.get(binding.key());
    Binding old = before == null ? binding : (Binding) before.object();
    Binding desired = (Binding) call.desired(binding.key());
    SubjectMode mode = call.policy().subjectMode();
    if (desired == null
        ? before == null || !call.prunes() || !Marks.isFoundAsOwn(call, before)
        : mode == SubjectMode.ADDITIVE) {
      return Set.of();
    }
    var undesired = new HashSet<>(binding.subjects());
    if (desired == null ? !Marks.goesWhole(call, old) : mode == SubjectMode.SHARED) {
      undesired.retainAll(Marks.subjectsClaimed(old, owner -> owner.equals(call.owner())));
      if (Marks.isNotOursAlone(call, old)
          && Marks.claims(old).stream().anyMatch(Claim::allSubjects)) {
        return Set.of(); // "Every subject" claims nothing once another holds the binding.
      }
    }
    undesired.removeAll(desired == null ? Set.of() : desired.subjects());
    undesired.removeAll(Marks.subjectsClaimed(binding, owner -> !owner.equals(call.owner())));
    return undesired;
  }

  private Set<Subject> undesiredInBridge(Stored stored) {
    ObjectKey target = Notation.target(stored.key());
    Binding desired = (Binding) call().desired(target);
    if (!Marks.isFoundAsOwn(call(), stored) || (desired == null && !call().prunes())) {
      return Set.of();
    }
    Set<Subject> subjects =
        Sets.difference(
            ((Binding) stored.object()).subjects(),
            desired == null ? Set.of() : desired.subjects());
    // A keeper holds the caller's means to finish the replace (3.3).
    return stored.key().equals(TemporaryBinding.keeperKey(target))
        ? Sets.difference(subjects, Set.of(call().caller().asSubject()))
        : subjects;
  }

  private boolean mayKeep(Binding binding, Subject subject) {
    return end.webhook().decidesFor(subject.name())
        || (call().retainsOwnAccess() && call().caller().matches(subject))
        || end.witness().unwritable().contains(Notation.target(binding.key()))
        || (!Notation.isTemporary(binding.key()) && Marks.isNotOursAlone(call(), binding))
        || (call().policy().roleRefChange() == RoleRefChange.REFUSE
            && call().desired(binding.key()) instanceof Binding desired
            && !desired.roleRef().equals(binding.roleRef()))
        || missingGrantMayMakeUpFor(binding, subject, call().bundle().objects());
  }

  /** Only trouble with the binding itself, its new role or a new grantee may stop a replace. */
  private boolean mayKeepOldRole(Stored stored, Binding desired) {
    Binding old = (Binding) stored.object();
    // A replace is no excuse for itself.
    List<RbacObject> others =
        call().bundle().objects().stream().filter(object -> !object.equals(desired)).toList();
    return end.standsInTheWay(stored)
        || (end.witness().found().get(old.key()) != null
            && end.standsInTheWay(end.witness().found().get(old.key())))
        || TemporaryBinding.keys(old.key()).stream()
            .map(end.store()::get)
            .anyMatch(temporary -> temporary != null && temporary.isTerminating())
        || end.witness().denied().contains(old.key())
        || end.webhook().rewrites()
        || end.failed(desired.roleKey())
        || Sets.difference(desired.subjects(), old.subjects()).stream()
            .anyMatch(subject -> end.failed(ObjectKey.account(subject.namespace(), subject.name())))
        || end.witness().found().objects().stream()
            .filter(found -> Notation.target(found.key()).equals(old.key()))
            .map(Binding.class::cast)
            .anyMatch(
                found ->
                    found.subjects().stream()
                        .anyMatch(subject -> missingGrantMayMakeUpFor(found, subject, others)));
  }

  /** "No gap": a grant to that same subject is missing, and would give some of this back. */
  private boolean missingGrantMayMakeUpFor(
      Binding binding, Subject subject, Collection<RbacObject> grants) {
    return grants.stream()
        .anyMatch(
            desired ->
                desired instanceof Binding other
                    && ((other.subjects().contains(subject)
                            && isMissing(other.withSubjects(Set.of(subject))))
                        || (isToHold(other, subject) && isMissing(call().desired(other.roleKey()))))
                    && mayOverlap(binding.roleKey(), other.roleKey()));
  }

  /** A subject that is not desired holds the role too, if the mode lets it stay. */
  private boolean isToHold(Binding desired, Subject subject) {
    return desired.subjects().contains(subject)
        || (end.store().object(desired.key()) instanceof Binding stored
            && stored.subjects().contains(subject)
            && !undesiredIn(stored, call(), end.witness().found()).contains(subject));
  }

  private boolean isMissing(RbacObject desired) {
    if (desired == null || !end.failed(desired.key())) {
      return false;
    }
    // After a write with no reply, the call cannot know more than what it found.
    Store known =
        end.witness().unwritable().contains(desired.key()) ? end.witness().found() : end.store();
    return call().unreadable().containsKey(desired.key())
        || !DesiredState.hasAllOf(desired, known.object(desired.key()));
  }

  /** The caller need have no right to read a role outside its bundle. */
  private boolean mayOverlap(ObjectKey held, ObjectKey desired) {
    return call().desired(held) == null
        || call().unreadable().containsKey(held)
        || call().desired(desired) == null
        || end.witness().found().object(held) == null
        || !Collections.disjoint(
            Access.resources(end.witness().found().object(held)),
            Access.resources(call().desired(desired)));
  }

  private boolean isReported(Binding binding, Subject subject) {
    ObjectOutcome outcome = end.outcomes().get(Notation.target(binding.key()));
    return outcome != null
        && outcome.change().notes().stream()
            .anyMatch(
                note ->
                    note.contains(subject.toString())
                        && note.contains(binding.roleRef().toString()));
  }

  private CallSpec call() {
    return end.call();
  }
}
