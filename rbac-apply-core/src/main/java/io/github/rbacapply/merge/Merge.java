package io.github.rbacapply.merge;

import io.github.rbacapply.internal.plan.Planner;
import io.github.rbacapply.internal.plan.ReconcileRequest;
import io.github.rbacapply.internal.plan.Snapshot;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import java.util.Collection;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what must change, with no cluster.
 *
 * <pre>{@code
 * Plan plan = Merge.bundle(desired, List.of(), Policy.defaults()); // on an empty cluster
 * Change change = Merge.object(Account.of("ops", "agent"), null, Policy.defaults());
 * }</pre>
 */
public final class Merge {
  private Merge() {}

  /**
   * Returns the change that makes one object as desired.
   *
   * <p><b>Idempotent:</b> merging {@code desired} into the change's {@code after()} changes nothing
   * more.
   *
   * @param actual the object in the cluster, or null if there is none
   * @throws InvalidInputException if {@code desired} is invalid, {@code actual} is another object,
   *     or the policy needs an owner
   */
  public static Change object(RbacObject desired, @Nullable Stored actual, Policy policy) {
    ReconcileRequest request = ReconcileRequest.apply(Bundle.of(desired), policy);
    if (actual != null && !actual.key().equals(desired.key())) {
      throw new InvalidInputException(
          desired.key()
              + " cannot be merged into "
              + actual.key()
              + ". Pass the object of the same name, or null.");
    }
    return request.withGoneInstancesAmong(Stream.ofNullable(actual)).merge(desired, actual);
  }

  /**
   * Returns the plan that makes a cluster holding {@code actual} as desired, pruning included.
   *
   * @throws InvalidInputException if a namespace is missing, or the policy needs an owner
   */
  public static Plan bundle(Bundle desired, Collection<Stored> actual, Policy policy) {
    ReconcileRequest request =
        ReconcileRequest.apply(desired, policy).withGoneInstancesAmong(actual.stream());
    return Planner.plan(request, Snapshot.of(request, actual));
  }
}
