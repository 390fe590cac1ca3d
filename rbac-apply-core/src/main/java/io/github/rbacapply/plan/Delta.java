package io.github.rbacapply.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import io.github.rbacapply.access.Coverage;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.ObjectMerge;
import io.github.rbacapply.merge.RuleMode;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.record.Claim;
import io.github.rbacapply.record.OwnershipRecord;
import io.github.rbacapply.record.TemporaryBinding;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The access that one object's change gives and takes or, if it is refused, should have.
 *
 * @param gain what a binding's subjects or a role's holders gain; null if there is no such step
 * @param losses the steps that take something away
 * @param lostRules what a role's holders lose; null if that is unknown
 * @param mustStay those who should lose the role, and are not ours to remove
 * @param isIndivisible whether the gain can be made only in one write with the losses
 */
record Delta(
    @Nullable Gained gain,
    List<AccessStep.Loss> losses,
    @Nullable Set<Rule> lostRules,
    Set<Subject> mustStay,
    boolean isIndivisible) {
  static final Delta NONE = new Delta(null, List.of(), Set.of(), Set.of(), false);

  /**
   * The content of a gain, which may be nothing but the object's existence.
   *
   * @param rules null if they are unknown
   */
  record Gained(Set<Subject> subjects, @Nullable Set<Rule> rules) {}

  static Delta of(ObjectPlan plan) {
    if (plan.change().action() == Action.NONE && plan.live().temporaries().isEmpty()) {
      return NONE;
    } else if (plan.key().kind().isBinding()) {
      return ofBinding(plan);
    } else if (plan.key().kind().isRole()) {
      return ofRole(plan);
    }
    boolean isMissing = plan.desired() != null && plan.live().stored() == null;
    return new Delta(
        isMissing ? new Gained(Set.of(), Set.of()) : null,
        removalIf(isDeleted(plan), plan),
        Set.of(),
        Set.of(),
        false);
  }

  /** Returns the losses of the object itself, without those of its temporary bindings. */
  List<AccessStep.Loss> lossesOfObject() {
    return losses.stream().filter(loss -> loss.holder().equals(loss.key())).toList();
  }

  boolean mustStay(AccessStep.Leave leave) {
    return leave.holder().equals(leave.key()) && mustStay.contains(leave.subject());
  }

  /** Returns those who are to leave the binding or a temporary one, by a step that passes. */
  Set<Subject> leaversOf(Binding holder, Predicate<AccessStep.Leave> filter) {
    return losses.stream()
        .map(AccessStep.Leave.class::cast)
        .filter(leave -> leave.holder().equals(holder.key()) && filter.test(leave))
        .map(AccessStep.Leave::subject)
        .collect(toCollection(LinkedHashSet::new));
  }

  private static Delta ofBinding(ObjectPlan plan) {
    Binding found = (Binding) plan.found();
    Binding intended = (Binding) plan.intended();
    Gained gain = null;
    if (plan.desired() != null && intended != null) {
      Set<Subject> gained = onlyIn(intended, found);
      boolean isNew = found == null || !found.roleRef().equals(intended.roleRef());
      gain = isNew || !gained.isEmpty() ? new Gained(gained, Set.of()) : null;
    }
    var losses = new ArrayList<AccessStep.Loss>();
    if (found != null) {
      leavers(plan, found)
          .forEach(each -> losses.add(new AccessStep.Leave(plan.key(), plan.key(), each)));
    }
    boolean swapsSubjects = gain != null && !losses.isEmpty();
    for (TemporaryBinding temporary : plan.live().temporaries()) {
      for (Subject each : onlyIn(temporary.binding(), (Binding) plan.desired())) {
        if (!plan.isRetainedFor(each)) {
          losses.add(new AccessStep.Leave(plan.key(), temporary.stored().key(), each));
        }
      }
    }
    return new Delta(
        gain,
        losses,
        Set.of(),
        plan.subjectsThatMustStay(),
        Replace.isRecreate(plan) || (swapsSubjects && hasNoRoomForBoth(plan)));
  }

  /** Returns who is to lose the binding, whether or not it is ours to write. */
  private static Set<Subject> leavers(ObjectPlan plan, Binding found) {
    if (plan.change().failure() != null && plan.desired() instanceof Binding desired) {
      return desired.roleRef().equals(found.roleRef())
          ? plan.undesiredSubjects()
          : found.subjects();
    }
    if (plan.change().action() == Action.RETAIN && plan.retainedFor() == null) {
      Predicate<String> ours =
          Claim.anyOf(
              OwnershipRecord.claimsOn(found).stream()
                  .filter(claim -> plan.request().withdraws(claim.owner()))
                  .toList(),
              Claim.Field.SUBJECTS);
      return Sets.filter(found.subjects(), each -> ours.test(Claim.keyOf(each)));
    }
    return onlyIn(found, (Binding) plan.change().result());
  }

  /** Returns the subjects that {@code other} does not give this binding's role. */
  static Set<Subject> onlyIn(Binding binding, @Nullable Binding other) {
    return other != null && other.roleRef().equals(binding.roleRef())
        ? Sets.difference(binding.subjects(), other.subjects()).immutableCopy()
        : binding.subjects();
  }

  /** The record may not hold the claims of the old and the new subjects together. */
  private static boolean hasNoRoomForBoth(ObjectPlan plan) {
    if (plan.change().action() != Action.UPDATE) {
      return false;
    }
    Binding found = (Binding) requireNonNull(plan.found());
    return NextWrite.keeping(found.subjects(), plan).failure() != null;
  }

  private static Delta ofRole(ObjectPlan plan) {
    Role empty = Role.of(plan.key());
    Role found = requireNonNullElse((Role) plan.found(), empty);
    Role intended = requireNonNullElse((Role) plan.intended(), empty);
    boolean keepsItsRules =
        plan.change().failure() != null && plan.request().policy().ruleMode() == RuleMode.ADDITIVE;
    Set<Rule> gained = rulesOnlyIn(intended, found, plan.request());
    Set<Rule> lost = keepsItsRules ? Set.of() : rulesOnlyIn(found, intended, plan.request());
    boolean gains =
        plan.desired() != null && (plan.found() == null || gained == null || !gained.isEmpty());
    boolean loses = isDeleted(plan) || lost == null || !lost.isEmpty();
    // Whoever holds an aggregate that it joins or leaves must not get the old rules with the new.
    boolean isIndivisible =
        gains
            && loses
            && (ObjectMerge.switchesAggregation(intended, found)
                || plan.request().regroups(found, intended));
    return new Delta(
        gains ? new Gained(Set.of(), gained) : null,
        removalIf(loses, plan),
        lost,
        Set.of(),
        isIndivisible);
  }

  /** A role that is part of an aggregate that {@code other} is not counts with all of its rules. */
  private static @Nullable Set<Rule> rulesOnlyIn(Role role, Role other, ReconcileRequest request) {
    if (!other.aggregation().containsAll(role.aggregation())) {
      return null;
    } else if (!request.aggregatesOf(other).containsAll(request.aggregatesOf(role))) {
      return role.isAggregated() ? null : role.rules();
    } else if (role.isAggregated()) {
      return Set.of();
    }
    return other.isAggregated()
        ? role.rules()
        : ImmutableSet.copyOf(Coverage.missing(other.rules(), role.rules()));
  }

  private static boolean isDeleted(ObjectPlan plan) {
    return plan.change().action() == Action.DELETE;
  }

  private static List<AccessStep.Loss> removalIf(boolean loses, ObjectPlan plan) {
    return loses ? List.of(new AccessStep.Shrink(plan.key())) : List.of();
  }
}
