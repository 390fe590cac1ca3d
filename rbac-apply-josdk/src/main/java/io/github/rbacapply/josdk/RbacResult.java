package io.github.rbacapply.josdk;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.github.rbacapply.apply.Condition;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.model.InvalidInputException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How an {@link RbacDependent}'s apply or cleanup ended, and the ways to tell a resource's author.
 *
 * <pre>{@code
 * protected void report(RbacResult result) {
 *   result.patchCondition("RbacReady").recordEvents();
 * }
 * }</pre>
 */
public final class RbacResult {
  private final @Nullable Report report;
  private final @Nullable InvalidInputException refusal;
  private final HasMetadata primary;
  private final StatusWriter status;

  private RbacResult(
      @Nullable Report report,
      @Nullable InvalidInputException refusal,
      HasMetadata primary,
      StatusWriter status) {
    this.report = report;
    this.refusal = refusal;
    this.primary = primary;
    this.status = status;
  }

  static RbacResult of(Report report, HasMetadata primary, StatusWriter status) {
    return new RbacResult(report, null, primary, status);
  }

  static RbacResult ofInvalidInput(
      InvalidInputException refusal, HasMetadata primary, StatusWriter status) {
    return new RbacResult(null, refusal, primary, status);
  }

  /**
   * Returns the result of this reconcile, for a reconciler's {@code reconcile} or {@code
   * updateErrorStatus}. It is empty if the dependent has not run. Of several, a failure comes
   * first.
   */
  public static Optional<RbacResult> in(Context<?> context) {
    return context
        .managedWorkflowAndDependentResourceContext()
        .get(RbacResult.class, RbacResult.class);
  }

  /** Returns whether the RBAC is as desired or, after a cleanup, gone. */
  public boolean isSuccess() {
    return report != null && report.isSuccess();
  }

  /** Returns the applier's report, or nothing if the desired objects were invalid. */
  public Optional<Report> report() {
    return Optional.ofNullable(report);
  }

  /**
   * Returns the status condition of this type, for a reconciler that writes the status itself. Its
   * time of transition stays while its status does.
   */
  public io.fabric8.kubernetes.api.model.Condition condition(String type) {
    return status.condition(primary, type, summary());
  }

  /**
   * Sets that condition in the resource's {@code status.conditions}, if it differs. This is a
   * server-side apply, so the CRD must declare the conditions as a list of type map with the key
   * {@code type}. The operator needs {@code patch} on the status.
   */
  @CanIgnoreReturnValue
  public RbacResult patchCondition(String type) {
    if (!(isSuccess() && primary.isMarkedForDeletion())) {
      status.patchCondition(primary, type, summary());
    }
    return this;
  }

  /**
   * Records a Kubernetes event on the resource for each write and each failure. One that cannot be
   * recorded is logged. The operator needs {@code create} on events.
   */
  @CanIgnoreReturnValue
  public RbacResult recordEvents() {
    if (report == null) {
      status.record(primary, "Warning", summary().reason(), summary().message());
    } else {
      status.record(primary, report.events());
    }
    return this;
  }

  void keepIn(Context<?> context) {
    var shared = context.managedWorkflowAndDependentResourceContext();
    synchronized (shared) {
      if (in(context).map(earlier -> earlier.isSuccess() && !isSuccess()).orElse(true)) {
        var unused = shared.put(RbacResult.class, this);
      }
    }
  }

  private Condition summary() {
    return report != null ? report.condition() : Condition.ofInvalidInput(requireNonNull(refusal));
  }

  @Override
  public String toString() {
    return summary().toString();
  }
}
