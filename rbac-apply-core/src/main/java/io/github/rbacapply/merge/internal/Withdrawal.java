package io.github.rbacapply.merge.internal;

import io.github.rbacapply.internal.record.Claim;
import io.github.rbacapply.internal.record.OwnershipRecord;
import io.github.rbacapply.internal.record.Reading;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Removal;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Decides what happens to an object that some of its owners no longer desire. */
final class Withdrawal {
  private Withdrawal() {}

  static Decision decide(Stored stored, Goal goal) {
    RbacObject actual = stored.object();
    ObjectKey key = actual.key();
    Reading<OwnershipRecord> reading = OwnershipRecord.read(actual);
    if (reading.value().isEmpty()) {
      return withoutRecord(stored, reading.state(), goal);
    }

    OwnershipRecord record = reading.value().get();
    var leaving = new ArrayList<Claim>();
    var staying = new ArrayList<Claim>();
    record
        .claims()
        .forEach(claim -> (goal.withdraws(claim.owner()) ? leaving : staying).add(claim));
    if (leaving.isEmpty()) {
      return Decision.leave(Action.NONE, key, stored);
    }
    Optional<String> protection = Holders.protection(actual.metadata(), reading.value());
    if (protection.isPresent()) {
      return Decision.leave(
          Action.RETAIN, key, stored, "It " + protection.get() + ", so it is left alone.");
    }

    Optional<String> outsider =
        Holders.outsider(actual.metadata(), Metadata.NONE, record.claims(), goal.policy());
    var tenure =
        new Tenure(
            reading.value(), record.created(), leaving, staying, outsider, false, Optional.empty());
    RbacObject rest = withoutOurEntries(actual, tenure);
    String whyItStays;
    if (tenure.isShared()) {
      whyItStays = "It stays for " + tenure.others() + ".";
    } else if (!record.created() && !goal.policy().allows(Removal.OF_ADOPTED_OBJECTS)) {
      whyItStays =
          "It stays because it was adopted, not created."
              + (actual instanceof Role ? " It keeps the rules that it was given." : "");
    } else if (leaving.stream().anyMatch(Claim::shared)
        && rest instanceof Binding binding
        && !binding.subjects().isEmpty()) {
      whyItStays = "It stays for the subjects that were added by hand.";
    } else {
      return new Decision(key, Action.DELETE, stored, null, false, null, List.of());
    }
    RbacObject released = new OwnershipRecord(record.created(), staying).stamp(rest);
    return new Decision(key, Action.RELEASE, stored, released, false, null, List.of(whyItStays));
  }

  /** A label only finds an object. Without a sound record it never leads to a write. */
  private static Decision withoutRecord(Stored stored, Reading.State state, Goal goal) {
    if (!goal.isLabelledOurs(stored.object())) {
      return Decision.leave(Action.NONE, stored.key(), stored);
    }
    if (state == Reading.State.DAMAGED || state == Reading.State.NEWER) {
      return Decision.refuse(stored.key(), stored, Holders.unreadable(stored.key(), state));
    }
    return Decision.leave(
        Action.RETAIN,
        stored.key(),
        stored,
        "It has our label but no record of its own, so it may be a copy. Delete it by hand if it is not wanted.");
  }

  private static RbacObject withoutOurEntries(RbacObject actual, Tenure tenure) {
    var entries = new Entries(tenure, Entries.Extent.WHOLE);
    Metadata metadata = entries.metadata(Metadata.NONE, actual.metadata());
    if (actual instanceof Binding binding) {
      return new Binding(
          binding.key(),
          metadata,
          binding.roleRef(),
          entries.sharedSubjects(Set.of(), binding.subjects()));
    }
    if (actual instanceof Account account) {
      return new Account(
          account.key(),
          metadata,
          account.automountToken(),
          entries.names(Claim.Field.SECRETS, Set.of(), account.secrets()),
          entries.names(Claim.Field.PULL_SECRETS, Set.of(), account.imagePullSecrets()));
    }
    return actual.withMetadata(metadata);
  }
}
