package io.github.rbacapply.record;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.github.rbacapply.Internal;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Tells whom an update of a shared object concerns, so that one owner's join wakes no other. */
@Internal
public final class SharedUpdate {
  private record Entry(Claim.Field field, String key) {}

  private SharedUpdate() {}

  /**
   * Returns the owners whose claim has changed or has lost an entry, or nothing if the update may
   * concern every owner.
   */
  public static Optional<Set<Owner>> ownersAffected(Stored before, Stored after) {
    Optional<OwnershipRecord> old = OwnershipRecord.read(before.object()).value();
    Optional<OwnershipRecord> next = OwnershipRecord.read(after.object()).value();
    if (old.isEmpty()
        || next.isEmpty()
        || !next.get().claims().stream().allMatch(Claim::shared)
        || !differOnlyInEntries(before, after)) {
      return Optional.empty();
    }
    Set<Claim> changed =
        Sets.symmetricDifference(Set.copyOf(old.get().claims()), Set.copyOf(next.get().claims()))
            .immutableCopy();
    Set<Entry> lost = entriesOnlyIn(before.object(), after.object());
    Set<Entry> unexplained = entriesOnlyIn(after.object(), before.object());
    unexplained.addAll(lost);
    unexplained.remove(new Entry(Claim.Field.ANNOTATIONS, ReservedKeys.OWNERSHIP));
    var owners = new HashSet<Owner>();
    for (Claim claim : changed) {
      owners.add(claim.owner());
      unexplained.removeIf(entry -> declares(claim, entry));
      unexplained.remove(new Entry(Claim.Field.LABELS, ReservedKeys.ownerLabel(claim.owner())));
      // A manager's label comes with its first claim and goes with its last.
      if (!hasManagerOf(claim, old.get()) || !hasManagerOf(claim, next.get())) {
        unexplained.remove(new Entry(Claim.Field.LABELS, ReservedKeys.managerLabel(claim.owner())));
      }
    }
    for (Claim claim : next.get().claims()) {
      if (Iterables.any(lost, entry -> declares(claim, entry))) {
        owners.add(claim.owner());
      }
    }
    return unexplained.isEmpty() ? Optional.of(owners) : Optional.empty();
  }

  private static boolean hasManagerOf(Claim claim, OwnershipRecord record) {
    return Iterables.any(
        record.claims(), each -> each.owner().manager().equals(claim.owner().manager()));
  }

  /** Only a forged claim names a key of ours. */
  private static boolean declares(Claim claim, Entry entry) {
    return !ReservedKeys.isReserved(entry.key())
        && Claim.anyOf(List.of(claim), entry.field()).test(entry.key());
  }

  private static boolean differOnlyInEntries(Stored before, Stored after) {
    return before.uid().equals(after.uid())
        && !after.isTerminating()
        && after.repeatedSubjects() == 0
        && withoutEntries(before.object()).equals(withoutEntries(after.object()));
  }

  private static RbacObject withoutEntries(RbacObject object) {
    RbacObject bare =
        object.withMetadata(new Metadata(Map.of(), Map.of(), object.metadata().ownerReferences()));
    return bare instanceof Binding binding ? binding.withSubjects(List.of()) : bare;
  }

  /**
   * Returns the labels, annotations and subjects that {@code other} lacks, or has another value of.
   */
  private static Set<Entry> entriesOnlyIn(RbacObject object, RbacObject other) {
    var entries = new HashSet<Entry>();
    Metadata ours = object.metadata();
    Sets.difference(ours.labels().entrySet(), other.metadata().labels().entrySet())
        .forEach(label -> entries.add(new Entry(Claim.Field.LABELS, label.getKey())));
    Sets.difference(ours.annotations().entrySet(), other.metadata().annotations().entrySet())
        .forEach(each -> entries.add(new Entry(Claim.Field.ANNOTATIONS, each.getKey())));
    if (object instanceof Binding binding) {
      Sets.difference(binding.subjects(), ((Binding) other).subjects())
          .forEach(subject -> entries.add(new Entry(Claim.Field.SUBJECTS, Claim.keyOf(subject))));
    }
    return entries;
  }
}
