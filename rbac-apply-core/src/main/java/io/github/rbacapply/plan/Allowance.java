package io.github.rbacapply.plan;

import com.google.common.collect.Sets;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What one object may do in one turn. It names the very gain that the order has cleared, so a gain
 * that shows only on reading again waits for the next turn.
 */
record Allowance(Delta.@Nullable Gained gain, Set<AccessStep.Loss> losses) {
  boolean allowsGainOf(Delta delta) {
    return delta.gain() == null || delta.gain().equals(gain);
  }

  Allowance without(Set<AccessStep.Loss> failed) {
    return new Allowance(gain, Sets.difference(losses, failed));
  }

  boolean allowsLossesOfObject(Delta delta) {
    return losses.containsAll(delta.lossesOfObject());
  }
}
