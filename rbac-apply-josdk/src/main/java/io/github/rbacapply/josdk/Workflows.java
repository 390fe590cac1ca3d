package io.github.rbacapply.josdk;

import static com.google.common.base.Preconditions.checkState;

import io.javaoperatorsdk.operator.api.config.dependent.DependentResourceSpec;
import io.javaoperatorsdk.operator.api.config.workflow.WorkflowSpec;

/** Refuses the settings of a workflow under which the SDK would leave grants behind. */
final class Workflows {
  private Workflows() {}

  static void check(WorkflowSpec workflow, RbacDependent<?> dependent) {
    for (DependentResourceSpec<?, ?, ?> spec : workflow.getDependentResourceSpecs()) {
      if (spec.getDependentResourceClass().isInstance(dependent)) {
        checkState(
            !workflow.handleExceptionsInReconciler(),
            "%s is in a workflow that ignores a failed cleanup, so the finalizer would go while grants stay. Remove handleExceptionsInReconciler, and handle failures in updateErrorStatus.",
            dependent.name());
        checkState(
            spec.getActivationCondition() == null,
            "%s has an activationCondition. Where that is false the SDK revokes nothing, and stops the informers for every resource. Use a reconcilePrecondition.",
            dependent.name());
      }
    }
  }
}
