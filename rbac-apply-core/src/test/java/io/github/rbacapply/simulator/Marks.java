package io.github.rbacapply.simulator;

import static java.util.stream.Collectors.toSet;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import io.github.rbacapply.merge.Adoption;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.record.Claim;
import io.github.rbacapply.record.OwnershipRecord;
import io.github.rbacapply.record.ParsedRecord;
import io.github.rbacapply.record.ReservedKeys;
import io.github.rbacapply.record.TemporaryBinding;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** What the marks on an object say about whose it is, as the stored format defines them. */
final class Marks {
  /** Parsing a record again for every law would take a fifth of the time. */
  private static final LoadingCache<RbacObject, ParsedRecord<OwnershipRecord>> RECORDS =
      CacheBuilder.newBuilder()
          .weakKeys()
          .maximumSize(1000)
          .build(CacheLoader.from(OwnershipRecord::read));

  private Marks() {}

  static List<Claim> claims(RbacObject object) {
    return RECORDS.getUnchecked(object).value().map(OwnershipRecord::claims).orElse(List.of());
  }

  /** A call with no owner has no records, but for ownerless bridges of what it desires. */
  static boolean hasSoundRecordOf(CallSpec call, Stored stored) {
    if (!Notation.isTemporary(stored.key())) {
      return claims(stored.object()).stream().anyMatch(claim -> claim.owner().equals(call.owner()));
    }
    return TemporaryBinding.read(stored)
        .value()
        .filter(record -> Objects.equals(record.owner(), call.owner()))
        .filter(record -> call.owner() != null || call.desired(record.target()) != null)
        .isPresent();
  }

  /** Returns whether a search by label finds the object, and its record is the caller's. */
  static boolean isFoundAsOwn(CallSpec call, Stored stored) {
    return hasSoundRecordOf(call, stored)
        && stored
            .object()
            .metadata()
            .labels()
            .containsKey(
                Notation.isTemporary(stored.key())
                    ? ReservedKeys.TEMPORARY
                    : ReservedKeys.ownerLabel(call.owner()));
  }

  static boolean isProtected(RbacObject object) {
    return object.metadata().annotations().containsKey(Tenant.AUTOUPDATE);
  }

  /** Returns whether the object is protected, or someone else has a say in it. */
  static boolean isNotOursAlone(CallSpec call, RbacObject object) {
    Metadata metadata = object.metadata();
    boolean evicts =
        call.policy().adoption() == Adoption.FORCE
            && call.policy().subjectMode() != SubjectMode.SHARED
            && call.desired(object.key()) != null;
    return isProtected(object)
        || cannotBeJoined(call, object)
        || (!evicts
            && (metadata.annotations().containsKey(Tenant.HELM)
                || metadata.ownerReferences().stream().anyMatch(OwnerReference::controller)
                || RECORDS.getUnchecked(object).state() == ParsedRecord.State.DAMAGED
                || claims(object).stream().anyMatch(claim -> !claim.owner().equals(call.owner()))));
  }

  /**
   * Returns whether it is a stranger's, and someone outside the bundle would gain or lose (4.2).
   */
  private static boolean cannotBeJoined(CallSpec call, RbacObject object) {
    RbacObject desired = call.desired(object.key());
    if (desired == null
        || call.owner() == null
        || !claims(object).isEmpty()
        || object.metadata().labels().containsKey(ReservedKeys.ownerLabel(call.owner()))
        || call.policy().adoption() == Adoption.FORCE) {
      return false;
    }
    return object instanceof Binding binding
        ? call.policy().subjectMode() == SubjectMode.EXACT
            && !((Binding) desired).subjects().containsAll(binding.subjects())
        : !Access.resources(object).equals(Access.resources(desired));
  }

  /** Returns whether the owner made the object, and all that is in it goes with it. */
  static boolean goesWhole(CallSpec call, RbacObject object) {
    return !isNotOursAlone(call, object)
        && RECORDS
            .getUnchecked(object)
            .value()
            .filter(OwnershipRecord::created)
            .filter(record -> record.claims().stream().noneMatch(Claim::shared))
            .isPresent();
  }

  static Set<Subject> subjectsClaimed(Binding binding, Predicate<Owner> by) {
    Predicate<String> claimed =
        Claim.anyOf(
            claims(binding).stream().filter(claim -> by.test(claim.owner())).toList(),
            Claim.Field.SUBJECTS);
    return binding.subjects().stream()
        .filter(subject -> claimed.test(Claim.keyOf(subject)))
        .collect(toSet());
  }

  /** Returns the parts that neither a bundle nor the library nor a webhook has set. */
  static Set<String> foreignParts(Stored stored) {
    Metadata metadata = stored.object().metadata();
    var parts = new TreeSet<String>();
    metadata.labels().keySet().stream()
        .filter(key -> key.startsWith("foreign"))
        .forEach(key -> parts.add("label " + key));
    metadata.annotations().keySet().stream()
        .filter(key -> key.startsWith("foreign") || key.equals(Tenant.HELM))
        .forEach(key -> parts.add("annotation " + key));
    metadata.ownerReferences().forEach(reference -> parts.add("reference " + reference.uid()));
    if (stored.object() instanceof Account account) {
      account.imagePullSecrets().forEach(secret -> parts.add("secret " + secret));
    }
    if (!stored.unmodelled().isEmpty()) {
      parts.add(stored.unmodelled());
    }
    return parts;
  }

  /**
   * Returns whether strangers have both names of a binding's bridge, or that of a keeper it needs.
   */
  static boolean namesAreTaken(CallSpec call, Store store, ObjectKey binding) {
    Predicate<ObjectKey> taken =
        key -> store.get(key) != null && !hasSoundRecordOf(call, store.get(key));
    return store.object(binding) instanceof Binding old
        && call.desired(binding) instanceof Binding desired
        && !old.roleRef().equals(desired.roleRef())
        && (TemporaryBinding.bridgeKeys(binding).stream().allMatch(taken)
            || (old.subjects().contains(call.caller().asSubject())
                && taken.test(TemporaryBinding.keeperKey(binding))));
  }
}
