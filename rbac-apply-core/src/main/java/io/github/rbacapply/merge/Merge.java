package io.github.rbacapply.merge;

import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what must change in one object, with no cluster.
 *
 * <pre>{@code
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
    ObjectMerge merge = ObjectMerge.toApply(Bundle.of(desired), policy);
    if (actual != null && !actual.key().equals(desired.key())) {
      throw new InvalidInputException(
          desired.key()
              + " cannot be merged into "
              + actual.key()
              + ". Pass the object of the same name, or null.");
    }
    return merge.withGoneInstancesAmong(Stream.ofNullable(actual)).decide(desired, actual);
  }
}
