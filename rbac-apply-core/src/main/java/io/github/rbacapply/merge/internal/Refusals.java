package io.github.rbacapply.merge.internal;

import com.google.common.collect.Sets;
import io.github.rbacapply.internal.record.Claim;
import io.github.rbacapply.internal.rules.Validation;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.RoleRefChange;
import io.github.rbacapply.merge.RuleMode;
import io.github.rbacapply.merge.SharedChange;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import java.util.List;
import java.util.Optional;

/**
 * The changes to an object of ours that are not made. Numbers are those of the rules in
 * docs/semantics.md.
 */
record Refusals(RbacObject desired, RbacObject actual, Policy policy, Tenure tenure) {
  // 2.6
  Optional<Failure> ofAggregationSwitch() {
    if (policy.ruleMode() == RuleMode.ADDITIVE
        && desired instanceof Role role
        && Content.switchesAggregation(role, (Role) actual)) {
      return refusal(
          Reason.CONFLICT,
          "was left unchanged: turning aggregation on or off replaces its rules, and additive mode removes nothing. Use another name, or RuleMode.EXACT.");
    }
    return Optional.empty();
  }

  // 4.11
  Optional<Failure> ofSharedChange(RbacObject merged) {
    boolean mayOverwrite =
        tenure.outsider().isEmpty()
            && tenure.theirs().stream().allMatch(Claim::shared)
            && !(actual instanceof Binding);
    if (!tenure.isShared()
        || !changesWhatIsShared(merged)
        || (mayOverwrite && policy.sharedChange() == SharedChange.OVERWRITE)) {
      return Optional.empty();
    }
    return refusal(
        Reason.CONFLICT,
        "is shared with "
            + tenure.others()
            + ", and differs from what you asked for in more than subjects and metadata. Use another name"
            + (mayOverwrite
                ? " or, to change it for them all, SharedChange.OVERWRITE (--shared-change overwrite)."
                : "."));
  }

  // 4.1
  Optional<Failure> ofOversize(RbacObject result) {
    return Validation.annotationsFit(result.metadata())
        ? Optional.empty()
        : refusal(
            Reason.TOO_LARGE,
            "was left unchanged: with our record its annotations would exceed "
                + Validation.ANNOTATION_LIMIT
                + " bytes. Spread the subjects over several bindings, or shorten the annotations.");
  }

  // 3.1 and 3.4
  Optional<Failure> ofReplace(RbacObject result, List<String> finalizers) {
    if (actual instanceof Binding old
        && result instanceof Binding next
        && !old.roleRef().equals(next.roleRef())) {
      return obstacleToReplace(next, finalizers)
          .flatMap(
              obstacle ->
                  refusal(
                      Reason.ROLE_REF_IMMUTABLE,
                      "was left unchanged, its subjects too: it grants "
                          + old.roleRef()
                          + ", you asked for "
                          + next.roleRef()
                          + ", and "
                          + obstacle));
    }
    return Optional.empty();
  }

  private Optional<String> obstacleToReplace(Binding next, List<String> finalizers) {
    if (policy.roleRefChange() == RoleRefChange.REFUSE) {
      return Optional.of(
          "the policy forbids replacing it. Use a new binding name, or allow RoleRefChange.REPLACE.");
    }
    if (!finalizers.isEmpty()) {
      return Optional.of(
          "its finalizers "
              + finalizers
              + " would block a replace. Remove them, or use a new binding name.");
    }
    return Sets.difference(next.subjects(), ((Binding) desired).subjects()).stream()
        .findFirst()
        .map(
            stranger ->
                stranger
                    + " must stay in it and would get a role that nobody gave it. Use a new binding name.");
  }

  private boolean changesWhatIsShared(RbacObject merged) {
    if (actual instanceof Binding binding) {
      return !binding.roleRef().equals(((Binding) merged).roleRef());
    }
    if (actual instanceof Account account) {
      return account.automountToken() != null
          && !account.automountToken().equals(((Account) merged).automountToken());
    }
    return !merged.withMetadata(actual.metadata()).equals(actual);
  }

  private Optional<Failure> refusal(Reason reason, String causeAndFix) {
    return Optional.of(Failures.of(reason, desired.key() + " " + causeAndFix));
  }
}
