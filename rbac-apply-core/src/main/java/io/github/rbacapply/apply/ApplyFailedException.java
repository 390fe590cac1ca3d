package io.github.rbacapply.apply;

import static com.google.common.base.Preconditions.checkState;

/** What {@link Report#orThrow} throws. Its message is that of the report's condition. */
public final class ApplyFailedException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final transient Report report;

  ApplyFailedException(Report report) {
    super(report.condition().message());
    this.report = report;
  }

  /**
   * Returns the report, which has every outcome and says when to try again.
   *
   * @throws IllegalStateException if this exception was deserialized
   */
  public Report report() {
    checkState(report != null, "A report is not serialized with its exception.");
    return report;
  }
}
