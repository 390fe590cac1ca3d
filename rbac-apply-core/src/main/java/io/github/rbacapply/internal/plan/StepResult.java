package io.github.rbacapply.internal.plan;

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

  /** A dry run or an access review has its answer. */
  record Reviewed(boolean allowed) implements StepResult {}

  /** An object was read. */
  record Observed(LiveObject live) implements StepResult {}

  /** Bindings were listed, except where {@code failures} say. */
  record Listed(List<Binding> bindings, List<Failure> failures) implements StepResult {}

  /** A request failed with an HTTP status, or with 0 if there was no answer. */
  record Failed(Failure failure, int status) implements StepResult {
    /** Returns whether the server may have carried the request out all the same. */
    boolean mayHaveTakenEffect() {
      return failure.reason() == Reason.UNAVAILABLE && status != 429;
    }
  }
}
