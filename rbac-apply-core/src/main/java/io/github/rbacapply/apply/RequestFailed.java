package io.github.rbacapply.apply;

import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.internal.Failures;
import java.time.Duration;

/** A request that did not succeed. It never leaves this package: it becomes part of a report. */
final class RequestFailed extends RuntimeException {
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

  Failure failure() {
    return failure;
  }

  /** Returns the HTTP status, or 0 if there was no answer. */
  int status() {
    return status;
  }

  Duration retryAfter() {
    return retryAfter;
  }

  boolean isExpiredToken() {
    return status == 410;
  }

  boolean is(Reason reason) {
    return failure.reason() == reason;
  }
}
