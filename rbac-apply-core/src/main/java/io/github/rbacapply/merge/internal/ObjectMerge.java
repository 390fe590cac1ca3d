package io.github.rbacapply.merge.internal;

import io.github.rbacapply.internal.json.StoredObject;
import io.github.rbacapply.internal.record.Marks;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.internal.Entries.Extent;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides how one desired object is merged into the actual one. Numbers are those of the rules in
 * docs/semantics.md.
 */
public final class ObjectMerge {
  private ObjectMerge() {}

  /** Returns what must happen for {@code actual} to become as desired. */
  public static Decision decide(RbacObject desired, @Nullable Stored actual, Policy policy) {
    return decide(desired, actual, policy, Extent.WHOLE);
  }

  static Decision decide(RbacObject given, @Nullable Stored stored, Policy policy, Extent extent) {
    // 4.1: records in desired input are ignored.
    RbacObject desired = given.withMetadata(Marks.strip(given.metadata()));

    // 2.1: creating an object is merging into an empty one.
    RbacObject actual = stored == null ? blank(desired) : stored.object();

    // 2.2 to 2.8: what the object should hold, given what is ours in it.
    Tenure tenure = stored == null ? Tenure.NEW_OBJECT : Tenure.of(desired, actual, policy);
    var content = new Content(policy, tenure, extent);
    RbacObject merged = content.merge(desired, actual);

    // 2.9, and 4.2 to 4.5: it may not be ours to write.
    if (tenure.refusal().isPresent()) {
      Failure refusal = tenure.refusal().get();
      boolean wouldRecord = policy.owner().isPresent() && refusal.reason() != Reason.PROTECTED;
      return wouldRecord || !merged.equals(actual)
          ? Decision.refuse(desired.key(), stored, refusal)
          : Decision.leave(
              Action.NONE, desired.key(), stored, "It is as desired, but is not ours to change.");
    }

    // 4.1: the owner records what it claims.
    RbacObject result = content.recorded(desired, merged);

    // 2.6, 4.11, 4.1 and 3.4: changes that are unsafe, or that the server could not store.
    var refusals = new Refusals(desired, actual, policy, tenure);
    Optional<Failure> refusal =
        refusals
            .ofAggregationSwitch()
            .or(() -> refusals.ofSharedChange(merged))
            .or(() -> refusals.ofOversize(result))
            .or(() -> refusals.ofReplace(result, stored == null ? List.of() : stored.finalizers()));
    if (refusal.isPresent()) {
      return Decision.refuse(desired.key(), stored, refusal.get());
    }

    return new Decision(
        desired.key(),
        action(stored, result),
        stored,
        result,
        tenure.adopts(),
        null,
        content.notes());
  }

  private static Action action(@Nullable Stored stored, RbacObject result) {
    if (stored == null) {
      return Action.CREATE; // 2.1
    }
    if (stored.object() instanceof Binding old
        && !old.roleRef().equals(((Binding) result).roleRef())) {
      return Action.REPLACE; // 3.1
    }
    if (StoredObject.repeatedSubjectsIn(stored) > 0) {
      return Action.UPDATE; // 2.4
    }
    return result.equals(stored.object()) ? Action.NONE : Action.UPDATE; // 2.1
  }

  private static RbacObject blank(RbacObject desired) {
    ObjectKey key = desired.key();
    if (desired instanceof Binding binding) {
      return Binding.of(key, binding.roleRef());
    }
    return desired instanceof Role ? Role.of(key) : Account.of(key.namespace(), key.name());
  }
}
