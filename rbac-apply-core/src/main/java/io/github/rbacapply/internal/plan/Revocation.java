package io.github.rbacapply.internal.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.github.rbacapply.internal.merge.ObjectChange;
import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.RoleRefChange;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes a binding from the subjects that are no longer desired, when the rest of its change is
 * refused or blocked (7.3).
 */
final class Revocation {
  private static final int SUBJECTS_SHOWN = 10;

  private Revocation() {}

  /** Returns {@code change} or, if it refuses a binding, the refusal that still revokes. */
  static ObjectChange revokeIfRefused(
      ObjectChange change, LiveObject live, ReconcileRequest request) {
    Stored stored = live.stored();
    if (change.failure() == null
        || stored == null
        || !(stored.object() instanceof Binding found)
        || !(request.desired().find(live.key()).orElse(null) instanceof Binding desired)) {
      return change;
    }
    return change.resultingIn(
        without(found, undesiredIn(stored, desired, request), desired, subject -> true));
  }

  /** Returns the writes that revoke from the binding and from its temporary ones. */
  static Stream<Step.Write> writes(ObjectPlan plan, HoldBack holdBack, Caller caller) {
    return patches(plan, caller, holdBack::allowsRevoking);
  }

  /** Returns whether some subject stays only because another object's grant has failed. */
  static boolean isHeldBack(ObjectPlan plan, HoldBack holdBack, Caller caller) {
    return patches(plan, caller, (binding, subject) -> !holdBack.allowsRevoking(binding, subject))
        .findAny()
        .isPresent();
  }

  private static Stream<Step.Write> patches(
      ObjectPlan plan, Caller caller, BiPredicate<Binding, Subject> mayGo) {
    if (!plan.key().kind().isBinding()) {
      return Stream.empty();
    }
    Stream.Builder<Step.Write> patches = Stream.builder();
    Binding missing = stillToGrant(plan);
    for (Stored stored : plan.live().all().toList()) {
      Binding found = (Binding) stored.object();
      // The caller may need its keeper to finish the replace later.
      boolean isKeeper = Replace.isKeeper(stored.key(), plan.key());
      Binding underOwnName = found.withKey(plan.key());
      Binding rest =
          without(
              found,
              undesiredIn(found, plan),
              missing,
              subject -> !(isKeeper && caller.mayBe(subject)) && mayGo.test(underOwnName, subject));
      if (!rest.equals(found)) {
        patches.add(new Step.Patch(stored, rest));
      }
    }
    return patches.build();
  }

  /**
   * Returns a failed or retaining {@code change}, with a note on the access that should have gone.
   */
  static ObjectChange sayingWhoStillHasWhat(ObjectChange change, ObjectPlan plan) {
    ObjectChange noted = change;
    for (Stored stored :
        plan.key().kind().isBinding() ? plan.live().all().toList() : List.<Stored>of()) {
      Binding found = (Binding) stored.object();
      Set<Subject> staying =
          change.action() == Action.RETAIN ? found.subjects() : undesiredIn(found, plan);
      if (plan.desired() instanceof Binding desired && found.key().equals(plan.key())) {
        if (!desired.roleRef().equals(found.roleRef())) {
          staying = found.subjects();
        } else if (plan.request().policy().subjectMode() == SubjectMode.EXACT) {
          staying = Sets.difference(found.subjects(), desired.subjects());
        } else {
          staying = plan.request().merge().undesiredSubjects(desired, stored);
        }
      }
      if (!staying.isEmpty()) {
        String who = Text.firstOf(staying, SUBJECTS_SHOWN);
        noted =
            noted.noting("%s still gives %s to %s.".formatted(found.key(), found.roleRef(), who));
      }
    }
    return noted;
  }

  /** Returns the desired binding, without the subjects that the stored one gives that role. */
  private static @Nullable Binding stillToGrant(ObjectPlan plan) {
    Binding desired = (Binding) plan.desired();
    Stored stored = plan.live().stored();
    return desired != null
            && stored != null
            && stored.object() instanceof Binding found
            && found.roleRef().equals(desired.roleRef())
        ? desired.withSubjects(Sets.difference(desired.subjects(), found.subjects()))
        : desired;
  }

  /**
   * Returns the subjects that the call should take from the binding or a temporary one, and may.
   */
  private static Set<Subject> undesiredIn(Binding found, ObjectPlan plan) {
    Binding desired = (Binding) plan.desired();
    if (!found.key().equals(plan.key())) {
      return plan.retainedFor() != null
          ? Set.of()
          : Sets.difference(found.subjects(), desired == null ? Set.of() : desired.subjects());
    }
    return desired == null
        ? plan.change().removedSubjects()
        : undesiredIn(requireNonNull(plan.live().stored()), desired, plan.request());
  }

  private static Set<Subject> undesiredIn(
      Stored stored, Binding desired, ReconcileRequest request) {
    Binding found = (Binding) stored.object();
    boolean mustStayWhole =
        request.policy().roleRefChange() == RoleRefChange.REFUSE
            && !desired.roleRef().equals(found.roleRef());
    return mustStayWhole ? Set.of() : request.merge().subjectsToRemove(desired, stored);
  }

  /** A subject stays if one that the binding should gain, a group perhaps, may stand for it. */
  private static Binding without(
      Binding found, Set<Subject> undesired, @Nullable Binding desired, Predicate<Subject> mayGo) {
    var gained =
        new Grantees(
            desired == null ? Set.of() : Sets.difference(desired.subjects(), found.subjects()));
    return found.withSubjects(
        found.subjects().stream()
            .filter(
                each -> !undesired.contains(each) || gained.mayOverlap(each) || !mayGo.test(each))
            .toList());
  }
}
