package io.github.rbacapply.internal.merge;

import static java.util.Objects.requireNonNull;

import io.github.rbacapply.internal.record.Claim;
import io.github.rbacapply.internal.record.OwnershipRecord;
import io.github.rbacapply.internal.record.ParsedRecord;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Removal;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Decides what happens to an object that some of its owners no longer desire. */
public final class Withdrawal {
  private Withdrawal() {}

  /**
   * Returns what must happen to {@code stored}.
   *
   * @param leaves whether an owner's claim is withdrawn
   * @param labelledOurs whether its labels, which prove nothing, say that it is ours to remove
   */
  public static ObjectChange decide(
      Stored stored, Predicate<Owner> leaves, boolean labelledOurs, ObjectMerge merge) {
    Policy policy = merge.policy();
    RbacObject actual = stored.object();
    ObjectKey key = actual.key();
    ParsedRecord<OwnershipRecord> parsed = OwnershipRecord.read(actual);
    if (parsed.value().isEmpty()) {
      return labelledOurs
          ? withoutRecord(stored, parsed.state())
          : ObjectChange.leave(Action.NONE, key, stored);
    }

    OwnershipRecord record = parsed.value().get();
    var leaving = new ArrayList<Claim>();
    var staying = new ArrayList<Claim>();
    record.claims().forEach(claim -> (leaves.test(claim.owner()) ? leaving : staying).add(claim));
    if (leaving.isEmpty()) {
      return ObjectChange.leave(Action.NONE, key, stored);
    }
    Optional<String> protection = ForeignOwnership.protection(actual.metadata(), parsed.value());
    if (protection.isPresent()) {
      return ObjectChange.leave(
          Action.RETAIN, key, stored, "It " + protection.get() + ", so it is left alone.");
    }

    Optional<String> foreignOwner =
        ForeignOwnership.holder(actual.metadata(), Metadata.NONE, record.claims(), policy);
    var ownership =
        new Ownership(
            parsed.value(),
            record.created(),
            leaving,
            staying,
            foreignOwner,
            false,
            Optional.empty());
    RbacObject rest = new ContentMerge(policy, ownership, Extent.WHOLE).withdrawFrom(actual);
    String whyItStays;
    if (ownership.isShared()) {
      whyItStays = "It stays for " + ownership.others() + ".";
    } else if (!record.created() && !policy.allows(Removal.OF_ADOPTED_OBJECTS)) {
      whyItStays =
          "It stays because it was adopted, not created."
              + (actual instanceof Role ? " It keeps the rules that it was given." : "");
    } else if (leaving.stream().anyMatch(Claim::shared)
        && rest instanceof Binding binding
        && !binding.subjects().isEmpty()) {
      whyItStays = "It stays for the subjects that were added by hand.";
    } else {
      return new ObjectChange(key, Action.DELETE, stored, null, false, null, List.of());
    }
    RbacObject released =
        new OwnershipRecord(record.created(), staying)
            .stamp(rest, Optional.empty(), requireNonNull(merge.labels()));
    return new ObjectChange(
        key, Action.RELEASE, stored, released, false, null, List.of(whyItStays));
  }

  /**
   * A label only finds an object. Anyone may set it, so it leads to no write and no failure (7.2).
   */
  private static ObjectChange withoutRecord(Stored stored, ParsedRecord.State state) {
    String why =
        switch (state) {
          case DAMAGED -> "its record is damaged";
          case NEWER -> "a later release of rbac-apply wrote its record";
          default -> "no record of its own, so it may be a copy";
        };
    return ObjectChange.leave(
        Action.RETAIN,
        stored.key(),
        stored,
        "It has our label but " + why + ". Delete it by hand if it is not wanted.");
  }
}
