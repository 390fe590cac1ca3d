package io.github.rbacapply.internal.merge;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import io.github.rbacapply.internal.record.Claim;
import io.github.rbacapply.internal.record.OwnershipRecord;
import io.github.rbacapply.internal.record.ParsedRecord;
import io.github.rbacapply.internal.record.ReservedKeys;
import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.merge.Adoption;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Who owns one object, as a call sees it.
 *
 * @param record the sound record that the object has
 * @param created whether this library created the object
 * @param ours the claims that are ours to change: our own and those taken over
 * @param theirs the claims of the owners that stay
 * @param foreignOwner the Helm release or controller that we share it with
 * @param adopts whether we are taking it on now
 * @param refusal why we may not write to it
 */
public record Ownership(
    Optional<OwnershipRecord> record,
    boolean created,
    List<Claim> ours,
    List<Claim> theirs,
    Optional<String> foreignOwner,
    boolean adopts,
    Optional<Failure> refusal) {
  static final Ownership OF_NEW_OBJECT =
      new Ownership(
          Optional.empty(), true, List.of(), List.of(), Optional.empty(), false, Optional.empty());

  public Ownership {
    // "Every subject is ours" stops being true once someone else writes, and nothing says which
    // still are.
    ours =
        foreignOwner.isPresent()
            ? ours.stream().map(claim -> claim.listing(Set.of())).toList()
            : ours;
  }

  static Ownership of(RbacObject desired, RbacObject actual, Policy policy) {
    ObjectKey key = actual.key();
    ParsedRecord<OwnershipRecord> parsed = OwnershipRecord.read(actual);
    Optional<String> protection = ForeignOwnership.protection(actual.metadata(), parsed.value());
    if (protection.isPresent()) {
      return refused(
          Failures.of(
              Reason.PROTECTED,
              key
                  + " "
                  + protection.get()
                  + " and was left alone. Use another name, or take it out of the bundle."));
    }

    boolean force = policy.adoption() == Adoption.FORCE;

    if (parsed.state() == ParsedRecord.State.NEWER
        || (parsed.state() == ParsedRecord.State.DAMAGED && !force)) {
      return refused(unreadable(key, parsed.state()));
    }

    boolean shared = policy.subjectMode() == SubjectMode.SHARED;
    boolean evicts = force && !shared;
    List<Claim> claims = parsed.value().map(OwnershipRecord::claims).orElse(List.of());
    boolean adopts =
        policy
            .owner()
            .filter(us -> !Iterables.any(claims, claim -> claim.owner().equals(us)))
            .isPresent();
    var ours = new ArrayList<Claim>();
    var theirs = new ArrayList<Claim>();
    for (Claim claim : claims) {
      if (evicts || isUsOrGone(claim.owner(), policy)) {
        ours.add(claim);
      } else {
        theirs.add(actual instanceof Binding binding ? claim.listing(binding.subjects()) : claim);
      }
    }
    Optional<String> foreignOwner =
        evicts
            ? Optional.empty()
            : ForeignOwnership.holder(actual.metadata(), desired.metadata(), claims, policy);
    boolean created = parsed.value().map(OwnershipRecord::created).orElse(false);
    var ownership =
        new Ownership(
            parsed.value(), created, ours, theirs, foreignOwner, adopts, Optional.empty());

    if (!shared && (foreignOwner.isPresent() || (ours.isEmpty() && !theirs.isEmpty()))) {
      return refused(
          Failures.of(
              Reason.CONFLICT,
              key
                  + " is held by "
                  + ownership.others()
                  + (foreignOwner.isPresent()
                      ? ". Use another name, apply in shared mode, or adopt it by force. If a controller named here is yours, give its owner reference to the policy."
                      : ". Use another name, apply in shared mode, say which instances still exist, or adopt it by force.")));
    }
    if (policy.adoption() == Adoption.NEVER && ours.isEmpty() && !(shared && !theirs.isEmpty())) {
      return refused(
          Failures.of(
              Reason.CONFLICT,
              key + " exists already and is not ours. Use another name, or allow adoption."));
    }
    return ownership;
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

  private static Ownership refused(Failure failure) {
    return new Ownership(
        Optional.empty(),
        false,
        List.of(),
        List.of(),
        Optional.empty(),
        false,
        Optional.of(failure));
  }

  /** Returns whether {@code other} is an instance of our manager that the caller says is gone. */
  public static boolean isGone(Owner other, Policy policy) {
    return !other.instance().isEmpty()
        && policy
            .owner()
            .filter(us -> us.manager().equals(other.manager()) && !us.equals(other))
            .isPresent()
        && policy.liveInstances().filter(exists -> !exists.test(other.instance())).isPresent();
  }

  /** Returns whether what {@code other} holds is ours to change. */
  public static boolean isUsOrGone(Owner other, Policy policy) {
    return policy.owner().filter(other::equals).isPresent() || isGone(other, policy);
  }

  /** Returns the refusal for a record that is damaged or newer. */
  static Failure unreadable(ObjectKey key, ParsedRecord.State state) {
    return Failures.of(
        Reason.UNREADABLE_RECORD,
        key
            + (state == ParsedRecord.State.NEWER
                ? " was left alone: a later release of rbac-apply wrote its record. Upgrade this program."
                : " was left alone: its annotation "
                    + ReservedKeys.OWNERSHIP
                    + " is damaged. Restore it, adopt the object by force, or delete the object by hand."));
  }
}
