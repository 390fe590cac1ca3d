package io.github.rbacapply.internal.plan;

import io.github.rbacapply.internal.merge.Failures;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Stored;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a {@link Step} ended. */
public interface StepResult {
  /** A write took effect, and left {@code stored} under its key. */
  record Written(@Nullable Stored stored) implements StepResult {}

  /** A dry run would have stored this. */
  record Admitted(Stored stored) implements StepResult {}

  /** The step is allowed or not: a dry-run delete, an escalate, or another try after a back-off. */
  record Verdict(boolean allowed) implements StepResult {}

  /** An object was read. */
  record Observed(LiveObject live) implements StepResult {}

  /** Bindings were listed, except where {@code failures} say. */
  record Listed(List<Binding> bindings, List<Failure> failures) implements StepResult {}

  /** How a quota stood that denied a create. */
  enum Quota {
    NO_OBSTACLE,
    /** One object fewer would make room. */
    FULL,
    OVERDRAWN
  }

  /**
   * A request failed.
   *
   * @param status the HTTP status, or 0 if there was no answer
   * @param retryAfterSeconds how long the server asked us to wait
   */
  record Failed(Failure failure, int status, long retryAfterSeconds, Quota quota)
      implements StepResult {
    Failed as(Reason reason) {
      return new Failed(Failures.of(reason, failure.message()), status, retryAfterSeconds, quota);
    }

    /** Returns whether the server may have carried the request out all the same. */
    public boolean mayHaveTakenEffect() {
      return failure.reason() == Reason.UNAVAILABLE && status != 429;
    }
  }
}
