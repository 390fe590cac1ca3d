package io.github.rbacapply.internal.http;

import io.github.rbacapply.internal.merge.Failures;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import java.time.Duration;

/** A request that did not succeed. It never reaches a user: it becomes part of a report. */
public final class RequestFailed extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient Failure failure;
  private final int status;
  private final Duration retryAfter;

  RequestFailed(Failure failure, int status, Duration retryAfter) {
    super(failure.message(), null, false, false);
    this.failure = failure;
    this.status = status;
    this.retryAfter = retryAfter;
  }

  RequestFailed(Reason reason, String message) {
    this(Failures.of(reason, message), 0, Duration.ZERO);
  }

  public Failure failure() {
    return failure;
  }

  /** Returns the HTTP status, or 0 if there was no answer. */
  public int status() {
    return status;
  }

  public Duration retryAfter() {
    return retryAfter;
  }

  public boolean isExpiredToken() {
    return status == 410;
  }

  public boolean is(Reason reason) {
    return failure.reason() == reason;
  }
}
