package io.github.rbacapply.apply;

import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.internal.Failures;
import io.github.rbacapply.merge.internal.Goal;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Keeps a caller's test for live instances from ending a call half-way. When in doubt, an instance
 * exists.
 */
final class Liveness {
  private volatile @Nullable Failure failure;

  Goal guard(Goal goal) {
    return goal.policy()
        .liveInstances()
        .map(
            exists ->
                new Goal(
                    goal.operation(),
                    goal.desired(),
                    goal.policy().withLiveInstances(instance -> ask(exists, instance))))
        .orElse(goal);
  }

  /** Returns {@code others}, then the failure of the test if it threw. */
  List<Failure> after(List<Failure> others) {
    return Stream.concat(others.stream(), Stream.ofNullable(failure)).toList();
  }

  private boolean ask(Predicate<String> exists, String instance) {
    try {
      return exists.test(instance);
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(RbacApplier.class).warn("The test for live instances failed", e);
      failure =
          Failures.of(
              Reason.UNAVAILABLE,
              "The test for live instances threw "
                  + e.getClass().getName()
                  + ", so what other instances hold was left alone. Fix it, or try again.");
      return true;
    }
  }
}
