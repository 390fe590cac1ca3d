package io.github.rbacapply.merge;

import static java.util.Objects.requireNonNull;

import io.github.rbacapply.Internal;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.record.Claim;
import io.github.rbacapply.record.OwnershipRecord;
import io.github.rbacapply.record.ParsedRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides what happens to an object that some of its owners no longer desire. */
@Internal
public final class Withdrawal {
  private Withdrawal() {}

  /**
   * What a call knows of an object that it does not desire.
   *
   * @param leaves whether an owner's claim is withdrawn
   * @param labelledOurs whether its labels, which prove nothing, say that it is ours to remove
   * @param selected whether it has the labels of what the caller takes over
   * @param named the object as the caller once made it, if the caller says to remove it
   */
  public record Grounds(
      Predicate<Owner> leaves,
      boolean labelledOurs,
      boolean selected,
      @Nullable RbacObject named) {}

  /** Returns what must happen to {@code stored}. */
  public static Change decide(Stored stored, Grounds grounds, ObjectMerge merge) {
    Policy policy = merge.policy();
    RbacObject actual = stored.object();
    ObjectKey key = actual.key();
    ParsedRecord<OwnershipRecord> parsed = OwnershipRecord.read(actual);
    var leaving = new ArrayList<Claim>();
    var staying = new ArrayList<Claim>();
    for (Claim claim : parsed.value().map(OwnershipRecord::claims).orElse(List.of())) {
      (grounds.leaves().test(claim.owner()) ? leaving : staying).add(claim);
    }

    // What the caller names or selects counts as created by it, unless an owner holds it (8.2,
    // 8.3).
    boolean unrecorded = parsed.state() == ParsedRecord.State.ABSENT;
    Metadata declared = grounds.named() == null ? Metadata.NONE : grounds.named().metadata();
    boolean takenOver =
        (grounds.named() != null
                || grounds.selected()
                || ((!unrecorded || SdkPart.of(policy).unrecorded().contains(key))
                    && TakeOver.belongsToOurResource(stored, declared, parsed.value(), policy)))
            && staying.isEmpty()
            && (unrecorded || !leaving.isEmpty());
    if (grounds.named() != null
        && (takenOver || (!staying.isEmpty() && policy.subjectMode() == SubjectMode.SHARED))) {
      leaving.add(TakeOver.claimOn(grounds.named(), policy));
    } else if (leaving.isEmpty() && !takenOver) {
      return notOurs(stored, parsed, grounds);
    }

    Optional<String> protection =
        ForeignOwnership.protection(actual, declared, parsed.value(), takenOver);
    if (protection.isPresent()) {
      return Change.leave(
          Action.RETAIN, key, stored, "It " + protection.get() + ", so it is left alone.");
    }

    Ownership ownership =
        Ownership.onLeaving(stored, parsed.value(), leaving, staying, takenOver, policy);
    RbacObject rest = new ContentMerge(policy, ownership).withdrawFrom(actual);
    Optional<String> whyItStays = whyItStays(rest, ownership, policy);
    if (whyItStays.isEmpty()) {
      return new Change(key, Action.DELETE, stored, null, false, null, List.of());
    }
    RbacObject released =
        new OwnershipRecord(ownership.created(), staying)
            .stamp(rest, parsed.value(), requireNonNull(merge.labels()));
    Action action = released.equals(actual) ? Action.RETAIN : Action.RELEASE;
    return new Change(key, action, stored, released, false, null, List.of(whyItStays.get()));
  }

  private static Optional<String> whyItStays(RbacObject rest, Ownership ownership, Policy policy) {
    if (ownership.isShared()) {
      return Optional.of("It stays for " + ownership.others() + ".");
    }
    if (ForeignOwnership.isDefaultAccount(rest.key())) {
      return Optional.of("It stays because it is its namespace's default account.");
    }
    if (!ownership.created() && !policy.allows(Removal.OF_ADOPTED_OBJECTS)) {
      return Optional.of(
          "It stays because it was adopted, not created."
              + (rest instanceof Role ? " It keeps the rules that it was given." : ""));
    }
    return ownership.ours().stream().anyMatch(Claim::shared)
            && rest instanceof Binding binding
            && !binding.subjects().isEmpty()
        ? Optional.of("It stays for the subjects that were added by hand.")
        : Optional.empty();
  }

  /**
   * A label only finds an object. Anyone may set it, so it leads to no write and no failure (7.2).
   */
  private static Change notOurs(
      Stored stored, ParsedRecord<OwnershipRecord> parsed, Grounds grounds) {
    boolean expected =
        grounds.named() != null || (grounds.labelledOurs() && parsed.value().isEmpty());
    if (!expected) {
      return Change.leave(Action.NONE, stored.key(), stored);
    }
    String why =
        switch (parsed.state()) {
          case VALID -> "another owner holds it";
          case DAMAGED -> "its record is damaged";
          case NEWER -> "a later release of rbac-apply wrote its record";
          case ABSENT, COPIED -> "no record of its own, so it may be a copy";
        };
    return Change.leave(
        Action.RETAIN,
        stored.key(),
        stored,
        "It has our %s but %s. Delete it by hand if it is not wanted."
            .formatted(grounds.named() == null ? "label" : "name", why));
  }
}
