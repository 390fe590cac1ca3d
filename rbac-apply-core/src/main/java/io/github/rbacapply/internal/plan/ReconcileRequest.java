package io.github.rbacapply.internal.plan;

import static java.util.stream.Collectors.toSet;

import io.github.rbacapply.internal.merge.Extent;
import io.github.rbacapply.internal.merge.ObjectChange;
import io.github.rbacapply.internal.merge.ObjectMerge;
import io.github.rbacapply.internal.merge.Ownership;
import io.github.rbacapply.internal.record.OwnerLabels;
import io.github.rbacapply.internal.record.OwnershipRecord;
import io.github.rbacapply.internal.record.ReservedKeys;
import io.github.rbacapply.internal.record.TemporaryBinding;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Removal;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one call is to achieve.
 *
 * @param operation the call
 * @param desired the desired objects, which only an apply has
 * @param merge the merge under the caller's policy
 */
public record ReconcileRequest(Operation operation, Bundle desired, ObjectMerge merge) {
  /** The calls that change a cluster. */
  public enum Operation {
    APPLY,
    DELETE_ALL,
    SWEEP
  }

  /**
   * Returns the request of an apply.
   *
   * @throws InvalidInputException if the bundle or the policy is incomplete
   */
  public static ReconcileRequest apply(Bundle desired, Policy policy) {
    if (policy.subjectMode() == SubjectMode.SHARED) {
      requireOwner(policy, "Shared mode");
    }
    if (policy.liveInstances().isPresent()) {
      requireOwner(policy, "Naming the live instances");
    }
    List<String> reserved =
        desired.objects().stream()
            .map(RbacObject::key)
            .filter(TemporaryBinding::isReservedName)
            .map(
                key ->
                    "%s: names that start with %s are kept for temporary bindings. Use another name."
                        .formatted(key, ReservedKeys.TEMPORARY_PREFIX))
            .toList();
    if (!reserved.isEmpty()) {
      throw new InvalidInputException(reserved);
    }
    return new ReconcileRequest(
        Operation.APPLY, desired.requireNamespaces(), ObjectMerge.under(policy));
  }

  /** Returns the request to remove all that the owner has. */
  public static ReconcileRequest deleteAll(Policy policy) {
    requireOwner(policy, "deleteAll");
    return new ReconcileRequest(Operation.DELETE_ALL, Bundle.of(), ObjectMerge.under(policy));
  }

  /** Returns the request to remove what the instances that are gone left behind. */
  public static ReconcileRequest sweep(Policy policy, String manager, Predicate<String> isLive) {
    Policy sweeping = policy.ownedBy(Owner.of(manager)).withLiveInstances(isLive);
    return new ReconcileRequest(Operation.SWEEP, Bundle.of(), ObjectMerge.under(sweeping));
  }

  public Policy policy() {
    return merge.policy();
  }

  /** Returns this request with another test for live instances. */
  public ReconcileRequest withLiveInstances(Predicate<String> isLive) {
    return new ReconcileRequest(
        operation, desired, new ObjectMerge(policy().withLiveInstances(isLive), merge.labels()));
  }

  /**
   * Asks the caller's test once about each instance that {@code found} names, and returns a request
   * that knows the answers and asks no more. An instance that turns up later counts as live.
   */
  public ReconcileRequest withGoneInstancesAmong(Stream<Stored> found) {
    if (policy().liveInstances().isEmpty()) {
      return this;
    }
    Set<String> gone =
        found
            .flatMap(OwnershipRecord::ownersNamedBy)
            .distinct()
            .filter(owner -> Ownership.isGone(owner, policy()))
            .map(Owner::instance)
            .collect(toSet());
    return withLiveInstances(instance -> !gone.contains(instance));
  }

  /** Returns what must happen for {@code actual} to become as desired, on its own. */
  public ObjectChange merge(RbacObject object, @Nullable Stored actual) {
    return Replace.unlessUnsafe(merge.decide(object, actual, Extent.WHOLE), object, policy());
  }

  public boolean desires(ObjectKey key) {
    return desired.find(key).isPresent();
  }

  /** Returns whether objects that are no longer desired are removed (4.7). */
  public boolean prunes() {
    return policy().owner().isPresent()
        && (operation != Operation.APPLY
            || !desired.isEmpty()
            || policy().allows(Removal.BY_EMPTY_BUNDLE));
  }

  /** Returns whether an owner's empty bundle leaves all that it has in place. */
  public boolean sparesAll() {
    return policy().owner().isPresent() && !prunes();
  }

  /** Returns the key of the label that finds every object that might be pruned. */
  public Optional<String> searchLabel() {
    return labelsToPrune()
        .map(
            labels ->
                policy().liveInstances().isPresent() ? labels.managerKey() : labels.ownerKey());
  }

  /** Returns whether the caller's own access is kept even though it is not desired. */
  boolean retainsOwnAccess() {
    return operation != Operation.APPLY && !policy().allows(Removal.OF_OWN_ACCESS);
  }

  /** Returns whether this call removes the claims of {@code owner} from what is not desired. */
  boolean withdraws(Owner owner) {
    return prunes() && actsFor(owner);
  }

  /** Returns whether the labels, which prove nothing, say that this call should remove it. */
  boolean isLabelledOurs(RbacObject object) {
    return labelsToPrune()
        .map(labels -> operation == Operation.SWEEP ? labels.managerKey() : labels.ownerKey())
        .filter(object.metadata().labels()::containsKey)
        .isPresent();
  }

  /** Returns whether what {@code owner} holds is this call's to change. */
  boolean actsFor(Owner owner) {
    return operation == Operation.SWEEP
        ? Ownership.isGone(owner, policy())
        : Ownership.isUsOrGone(owner, policy());
  }

  private Optional<OwnerLabels> labelsToPrune() {
    return prunes() ? Optional.ofNullable(merge.labels()) : Optional.empty();
  }

  private static void requireOwner(Policy policy, String what) {
    if (policy.owner().isEmpty()) {
      throw new InvalidInputException(what + " needs an owner. Name one with ownedBy.");
    }
  }
}
