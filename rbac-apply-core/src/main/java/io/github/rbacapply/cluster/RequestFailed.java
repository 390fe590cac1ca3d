package io.github.rbacapply.cluster;

import io.github.rbacapply.Internal;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.plan.StepResult;
import java.time.Duration;

/** A request that did not succeed. It never reaches a user: it becomes part of a report. */
@Internal
public final class RequestFailed extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient StepResult.Failed result;

  public RequestFailed(StepResult.Failed result) {
    super(result.failure().message(), null, false, false);
    this.result = result;
  }

  /** Creates the failure of a request that got no answer, or was never sent. */
  RequestFailed(Failure failure) {
    this(new StepResult.Failed(failure, 0, 0, StepResult.Quota.NO_OBSTACLE));
  }

  RequestFailed(Reason reason, String message) {
    this(Failure.of(reason, message));
  }

  public StepResult.Failed result() {
    return result;
  }

  public Failure failure() {
    return result.failure();
  }

  /** Returns the HTTP status, or 0 if there was no answer. */
  public int status() {
    return result.status();
  }

  Duration retryAfter() {
    return Duration.ofSeconds(result.retryAfterSeconds());
  }

  boolean isExpiredToken() {
    return status() == 410;
  }

  public boolean is(Reason reason) {
    return failure().reason() == reason;
  }
}
