package io.github.rbacapply.apply;

import io.github.rbacapply.merge.Plan;
import java.time.Duration;

/**
 * Follows an applier's work, for metrics or a progress display. Its methods are called from several
 * threads at once. What they throw is logged and otherwise ignored.
 */
public interface Listener {
  /** Called before the first write, and again if the call has to start over. */
  default void planned(Plan plan) {}

  /** Called after each request, with its HTTP status or 0 if there was no answer. */
  default void requestFinished(Cluster.Request request, int status, Duration duration) {}

  /** Called when an object's outcome is known. */
  default void objectFinished(Outcome outcome) {}

  /** Called at the end of an apply, a {@code deleteAll} or a sweep. */
  default void callFinished(Report report, Duration duration) {}
}
