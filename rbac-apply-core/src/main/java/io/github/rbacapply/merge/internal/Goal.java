package io.github.rbacapply.merge.internal;

import io.github.rbacapply.internal.record.Marks;
import io.github.rbacapply.internal.record.Temporary;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Removal;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * What one call is to achieve.
 *
 * @param operation the call
 * @param desired the desired objects, which only an apply has
 * @param policy the caller's choices
 */
public record Goal(Operation operation, Bundle desired, Policy policy) {
  /** The calls that change a cluster. */
  public enum Operation {
    APPLY,
    DELETE_ALL,
    SWEEP
  }

  /**
   * Returns the goal of an apply.
   *
   * @throws InvalidInputException if the bundle or the policy is incomplete
   */
  public static Goal apply(Bundle desired, Policy policy) {
    if (policy.subjectMode() == SubjectMode.SHARED) {
      requireOwner(policy, "Shared mode");
    }
    if (policy.liveInstances().isPresent()) {
      requireOwner(policy, "Naming the live instances");
    }
    List<String> reserved =
        desired.objects().stream()
            .map(RbacObject::key)
            .filter(key -> key.kind().isBinding() && key.name().startsWith(Marks.TEMPORARY_PREFIX))
            .map(
                key ->
                    key
                        + ": names that start with "
                        + Marks.TEMPORARY_PREFIX
                        + " are kept for temporary bindings. Use another name.")
            .toList();
    if (!reserved.isEmpty()) {
      throw new InvalidInputException(reserved);
    }
    return new Goal(Operation.APPLY, desired.requireNamespaces(), policy);
  }

  /** Returns the goal of removing all that the owner has. */
  public static Goal deleteAll(Policy policy) {
    requireOwner(policy, "deleteAll");
    return new Goal(Operation.DELETE_ALL, Bundle.of(), policy);
  }

  /** Returns the goal of removing what the instances that are gone left behind. */
  public static Goal sweep(Policy policy, String manager, Predicate<String> isLive) {
    return new Goal(
        Operation.SWEEP, Bundle.of(), policy.ownedBy(Owner.of(manager)).withLiveInstances(isLive));
  }

  /** Returns whether objects that are no longer desired are removed. */
  public boolean prunes() {
    return policy.owner().isPresent()
        && (operation != Operation.APPLY
            || !desired.isEmpty()
            || policy.allows(Removal.BY_EMPTY_BUNDLE));
  }

  /** Returns whether an owner's empty bundle leaves all that it has in place. */
  public boolean sparesAll() {
    return policy.owner().isPresent() && !prunes();
  }

  /** Returns the key of the label that finds every object that might be pruned. */
  public Optional<String> searchLabel() {
    return policy
        .owner()
        .filter(owner -> prunes())
        .map(
            owner ->
                policy.liveInstances().isPresent()
                    ? Marks.managerLabel(owner)
                    : Marks.ownerLabel(owner));
  }

  /** Returns whether the caller's own access is kept even though it is not desired. */
  public boolean retainsOwnAccess() {
    return operation != Operation.APPLY && !policy.allows(Removal.OF_OWN_ACCESS);
  }

  /** Returns whether a temporary binding is this call's to finish or undo, whatever its target. */
  public boolean tidies(Temporary temporary) {
    Owner owner = temporary.owner();
    if (owner == null) {
      return true;
    }
    return operation == Operation.SWEEP
        ? Holders.isGone(owner, policy)
        : Holders.isUsOrGone(owner, policy);
  }

  boolean withdraws(Owner owner) {
    return prunes()
        && (operation == Operation.SWEEP
            ? Holders.isGone(owner, policy)
            : Holders.isUsOrGone(owner, policy));
  }

  /**
   * Returns whether the labels, which prove nothing, say that this call should remove the object.
   */
  boolean isLabelledOurs(RbacObject object) {
    return prunes()
        && policy
            .owner()
            .map(
                owner ->
                    operation == Operation.SWEEP
                        ? Marks.managerLabel(owner)
                        : Marks.ownerLabel(owner))
            .filter(object.metadata().labels()::containsKey)
            .isPresent();
  }

  private static void requireOwner(Policy policy, String what) {
    if (policy.owner().isEmpty()) {
      throw new InvalidInputException(
          what + " needs an owner. Name one with ownedBy (--owner on the command line).");
    }
  }
}
