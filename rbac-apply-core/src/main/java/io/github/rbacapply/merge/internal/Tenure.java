package io.github.rbacapply.merge.internal;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import io.github.rbacapply.internal.record.Claim;
import io.github.rbacapply.internal.record.OwnershipRecord;
import io.github.rbacapply.internal.record.Reading;
import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.merge.Adoption;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Our standing on an object that we desire.
 *
 * @param found the sound record that the object has
 * @param created whether this library created the object
 * @param ours the claims that are ours to change: our own and those taken over
 * @param theirs the claims of the owners that stay
 * @param outsider the Helm release or controller that we share it with
 * @param adopts whether we are taking it on now
 * @param refusal why we may not write to it
 */
record Tenure(
    Optional<OwnershipRecord> found,
    boolean created,
    List<Claim> ours,
    List<Claim> theirs,
    Optional<String> outsider,
    boolean adopts,
    Optional<Failure> refusal) {
  static final Tenure NEW_OBJECT =
      new Tenure(
          Optional.empty(), true, List.of(), List.of(), Optional.empty(), false, Optional.empty());

  Tenure {
    // "Every subject is ours" stops being true once an outsider writes, and nothing says which
    // still are.
    ours =
        outsider.isPresent() ? ours.stream().map(claim -> claim.listing(Set.of())).toList() : ours;
  }

  static Tenure of(RbacObject desired, RbacObject actual, Policy policy) {
    ObjectKey key = actual.key();
    Reading<OwnershipRecord> reading = OwnershipRecord.read(actual);
    Optional<String> protection = Holders.protection(actual.metadata(), reading.value());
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

    if (reading.state() == Reading.State.NEWER
        || (reading.state() == Reading.State.DAMAGED && !force)) {
      return refused(Holders.unreadable(key, reading.state()));
    }

    boolean shared = policy.subjectMode() == SubjectMode.SHARED;
    boolean evicts = force && !shared;
    List<Claim> claims = reading.value().map(OwnershipRecord::claims).orElse(List.of());
    boolean adopts =
        policy
            .owner()
            .filter(us -> !Iterables.any(claims, claim -> claim.owner().equals(us)))
            .isPresent();
    var ours = new ArrayList<Claim>();
    var theirs = new ArrayList<Claim>();
    for (Claim claim : claims) {
      if (evicts || Holders.isUsOrGone(claim.owner(), policy)) {
        ours.add(claim);
      } else {
        theirs.add(actual instanceof Binding binding ? claim.listing(binding.subjects()) : claim);
      }
    }
    Optional<String> outsider =
        evicts
            ? Optional.empty()
            : Holders.outsider(actual.metadata(), desired.metadata(), claims, policy);
    boolean created = reading.value().map(OwnershipRecord::created).orElse(false);
    var tenure =
        new Tenure(reading.value(), created, ours, theirs, outsider, adopts, Optional.empty());

    if (!shared && (outsider.isPresent() || (ours.isEmpty() && !theirs.isEmpty()))) {
      return refused(
          Failures.of(
              Reason.CONFLICT,
              key
                  + " is held by "
                  + tenure.others()
                  + (outsider.isPresent()
                      ? ". Use another name, apply in shared mode, or adopt it by force. If a controller named here is yours, give its owner reference to the policy."
                      : ". Use another name, apply in shared mode, say which instances still exist, or adopt it by force.")));
    }
    if (policy.adoption() == Adoption.NEVER && ours.isEmpty() && !(shared && !theirs.isEmpty())) {
      return refused(
          Failures.of(
              Reason.CONFLICT,
              key + " exists already and is not ours. Use another name, or allow adoption."));
    }
    return tenure;
  }

  boolean isShared() {
    return !theirs.isEmpty() || outsider.isPresent();
  }

  /** Names the other parties. */
  String others() {
    return Text.shortened(
        Stream.concat(outsider.stream(), theirs.stream().map(claim -> "owner " + claim.owner()))
            .collect(joining(" and ")),
        500);
  }

  private static Tenure refused(Failure failure) {
    return new Tenure(
        Optional.empty(),
        false,
        List.of(),
        List.of(),
        Optional.empty(),
        false,
        Optional.of(failure));
  }
}
