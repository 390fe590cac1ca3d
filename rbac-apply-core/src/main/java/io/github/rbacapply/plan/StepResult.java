package io.github.rbacapply.plan;

import io.github.rbacapply.Internal;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Gone;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a {@link Step} ended. */
@Internal
public interface StepResult {
  /** A write took effect, and left {@code stored} under its key. */
  record Written(@Nullable Stored stored) implements StepResult {}

  /** A dry run would have stored this. */
  record Admitted(Stored stored) implements StepResult {}

  /** The step is allowed or not: a dry-run delete, an escalate, or another try after a back-off. */
  record Verdict(boolean allowed) implements StepResult {}

  /** An object was read. */
  record Observed(LiveObject live) implements StepResult {}

  /** Several objects were read. */
  record Shown(Snapshot snapshot) implements StepResult {}

  /** These are gone and, if there are any, the cluster was searched again for what they left. */
  record Vanished(Gone gone, @Nullable Snapshot snapshot, List<Failure> failures)
      implements StepResult {}

  /**
   * Bindings were listed, except where {@code failures} say.
   *
   * @param roles those that could be read. One that is absent has no rules.
   */
  record Surveyed(List<Binding> bindings, List<Role> roles, List<Failure> failures)
      implements StepResult {
    static final Surveyed NOTHING = new Surveyed(List.of(), List.of(), List.of());
  }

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
   * @param mayHaveTakenEffect whether the server may have carried out this attempt or an earlier
   *     one
   */
  record Failed(
      Failure failure, int status, long retryAfterSeconds, Quota quota, boolean mayHaveTakenEffect)
      implements StepResult {
    public Failed(Failure failure, int status, long retryAfterSeconds, Quota quota) {
      this(
          failure,
          status,
          retryAfterSeconds,
          quota,
          failure.reason() == Reason.UNAVAILABLE && status != 429);
    }

    public Failed afterLostReply() {
      return new Failed(failure, status, retryAfterSeconds, quota, true);
    }

    Failed as(Reason reason) {
      return new Failed(Failure.of(reason, failure.message()), status, retryAfterSeconds, quota);
    }
  }
}
