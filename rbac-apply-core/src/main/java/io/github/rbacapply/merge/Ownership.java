package io.github.rbacapply.merge;

import static java.util.stream.Collectors.joining;

import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.record.Claim;
import io.github.rbacapply.record.OwnershipRecord;
import io.github.rbacapply.record.ParsedRecord;
import io.github.rbacapply.record.ReservedKeys;
import io.github.rbacapply.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Who owns one object, as a call sees it.
 *
 * @param record the sound record that the object has
 * @param created whether this library created the object, or has taken it over
 * @param ours the claims that are ours to change: our own and those taken over
 * @param theirs the claims of the owners that stay
 * @param foreignOwner the Helm release, controller or tool that we share it with
 * @param takesOver whether the caller says that what it declares there is its own work
 * @param refusal why we may not write to it
 */
record Ownership(
    Optional<OwnershipRecord> record,
    boolean created,
    List<Claim> ours,
    List<Claim> theirs,
    Optional<String> foreignOwner,
    boolean takesOver,
    Optional<Failure> refusal) {

  public Ownership {
    // "Every subject is ours" stops being true once someone else writes, and nothing says which
    // still are.
    ours =
        foreignOwner.isPresent()
            ? ours.stream().map(claim -> claim.listing(Set.of())).toList()
            : ours;
  }

  static Ownership ofNewObject(ObjectKey key) {
    return unclaimed(!ForeignOwnership.isDefaultAccount(key), Optional.empty());
  }

  /** Returns who owns an object that is desired (4.2 to 4.5). */
  static Ownership of(RbacObject desired, Stored stored, ObjectMerge merge) {
    Policy policy = merge.policy();
    RbacObject actual = stored.object();
    ObjectKey key = actual.key();
    ParsedRecord<OwnershipRecord> parsed = OwnershipRecord.read(actual);
    List<Claim> claims = parsed.value().map(OwnershipRecord::claims).orElse(List.of());
    boolean takesOver =
        TakeOver.isAskedFor(actual, policy)
            || TakeOver.belongsToOurResource(stored, desired.metadata(), parsed.value(), policy);
    Optional<String> protection =
        ForeignOwnership.protection(
            actual, desired.metadata(), parsed.value(), takesOver || policy.owner().isEmpty());
    boolean force = policy.adoption() == Adoption.FORCE;
    if (protection.isPresent()) {
      // Our claims still say whether it is as desired.
      return new Ownership(
          Optional.empty(),
          false,
          claims.stream().filter(claim -> merge.isUsOrGone(claim.owner())).toList(),
          claims.stream()
              .filter(
                  claim ->
                      !merge.isUsOrGone(claim.owner())
                          && policy.subjectMode() == SubjectMode.SHARED)
              .toList(),
          Optional.empty(),
          false,
          Optional.of(
              Failure.of(
                  Reason.PROTECTED,
                  "%s %s and was left alone. Use another name, or take it out of the bundle."
                      .formatted(key, protection.get()))));
    } else if (parsed.state() == ParsedRecord.State.NEWER) {
      return refused(
          key,
          Reason.UNREADABLE_RECORD,
          "was left alone: a later release of rbac-apply wrote its record. Upgrade this program.");
    } else if (parsed.state() == ParsedRecord.State.DAMAGED && !force) {
      return refused(
          key,
          Reason.UNREADABLE_RECORD,
          "was left alone: its annotation %s is damaged. Restore it, adopt the object by force, or delete the object by hand."
              .formatted(ReservedKeys.OWNERSHIP));
    }

    boolean evicts = force && policy.subjectMode() != SubjectMode.SHARED;
    var ours = new ArrayList<Claim>();
    var theirs = new ArrayList<Claim>();
    for (Claim claim : claims) {
      if (evicts || merge.isUsOrGone(claim.owner())) {
        ours.add(claim);
      } else {
        theirs.add(actual instanceof Binding binding ? claim.listing(binding.subjects()) : claim);
      }
    }
    boolean takesWhole = takesOver && theirs.isEmpty();
    var ownership =
        new Ownership(
            parsed.value(),
            countsAsCreated(key, parsed.value(), takesWhole),
            ours,
            theirs,
            evicts || takesWhole
                ? Optional.empty()
                : ForeignOwnership.holder(stored, desired.metadata(), parsed.value(), policy),
            takesOver,
            Optional.empty());
    return ownership
        .conflict(desired, stored, merge)
        .map(why -> refused(key, Reason.CONFLICT, why))
        .orElse(ownership);
  }

  /**
   * Returns who owns an object that is left. What was there before an owner came is not its own.
   */
  static Ownership onLeaving(
      Stored actual,
      Optional<OwnershipRecord> record,
      List<Claim> leaving,
      List<Claim> staying,
      boolean takenOver,
      Policy policy) {
    return new Ownership(
        record,
        countsAsCreated(actual.key(), record, takenOver),
        leaving.stream().map(Claim::withoutPreexisting).toList(),
        staying,
        takenOver
            ? Optional.empty()
            : ForeignOwnership.holder(actual, Metadata.NONE, record, policy),
        false,
        Optional.empty());
  }

  boolean isShared() {
    return !theirs.isEmpty() || foreignOwner.isPresent();
  }

  /** Names the other parties. */
  String others() {
    return Text.shortened(
        Stream.concat(foreignOwner.stream(), theirs.stream().map(claim -> "owner " + claim.owner()))
            .collect(joining(" and ")),
        500);
  }

  private Optional<String> conflict(RbacObject desired, Stored stored, ObjectMerge merge) {
    Policy policy = merge.policy();
    boolean shares = policy.subjectMode() == SubjectMode.SHARED;
    if (!shares && foreignOwner.isPresent()) {
      return Optional.of("is held by %s. %s".formatted(others(), TakeOver.ADVICE));
    }
    if (!shares && ours.isEmpty() && !theirs.isEmpty()) {
      return Optional.of(
          "is held by %s. Use another name, apply in shared mode, or adopt it by force. If that instance is gone, let the caller get its resource, or say so with withLiveInstances."
              .formatted(others()));
    }
    boolean isStrangers = record.isEmpty() && !takesOver;
    if (policy.adoption() == Adoption.NEVER && isStrangers) {
      return Optional.of("exists already and is not ours. Use another name, or allow adoption.");
    }
    Optional<String> applier =
        policy.adoption() == Adoption.UNMANAGED && !created
            ? ForeignOwnership.tool(stored, desired.metadata(), ours)
                .or(() -> ForeignOwnership.serverSideApplier(stored))
            : Optional.empty();
    if (applier.isPresent()) {
      return Optional.of("is managed by %s. %s".formatted(applier.get(), TakeOver.ADVICE));
    }
    return isStrangers
            && !isShared()
            && policy.owner().isPresent()
            && policy.adoption() != Adoption.FORCE
        ? Joining.harm(desired, stored.object(), merge)
            .map(harm -> "exists and is not ours: %s. %s".formatted(harm, TakeOver.ADVICE))
        : Optional.empty();
  }

  private static boolean countsAsCreated(
      ObjectKey key, Optional<OwnershipRecord> record, boolean takenOver) {
    return !ForeignOwnership.isDefaultAccount(key)
        && (takenOver || record.filter(OwnershipRecord::created).isPresent());
  }

  private static Ownership refused(ObjectKey key, Reason reason, String causeAndFix) {
    return unclaimed(false, Optional.of(Failure.of(reason, key + " " + causeAndFix)));
  }

  private static Ownership unclaimed(boolean created, Optional<Failure> refusal) {
    return new Ownership(
        Optional.empty(), created, List.of(), List.of(), Optional.empty(), false, refusal);
  }
}
