package io.github.rbacapply.josdk;

import static com.google.common.base.Preconditions.checkState;

import io.javaoperatorsdk.operator.api.config.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.config.dependent.DependentResourceSpec;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Deleter;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a dependent has to know of its workflow, and the settings that would leave grants behind.
 */
final class Workflows {
  private Workflows() {}

  static void check(ControllerConfiguration<?> controller, RbacDependent<?> dependent) {
    boolean isDeleter = dependent instanceof Deleter;
    List<DependentResourceSpec<?, ?, ?>> listed = specsOf(controller, dependent.getClass());
    checkState(
        isDeleter || !listed.isEmpty(),
        "%s is not in a @Workflow, so it would not be told if its workflow switched it off. List it with @Dependent, or have it implement Deleter.",
        dependent.name());
    for (DependentResourceSpec<?, ?, ?> spec : listed) {
      checkState(
          spec.getActivationCondition() == null,
          "%s has an activationCondition. Where that is false the SDK revokes nothing, and stops the informers for every resource. Return an empty list from desired instead.",
          dependent.name());
      checkState(
          isDeleter || !isConditional(spec, controller),
          "%s, or a dependent that it waits for, has a condition, and the SDK tells only a Deleter when that is unmet. Return an empty list from desired instead, or have it implement Deleter.",
          dependent.name());
      checkState(
          !isDeleter || !controller.getWorkflowSpec().orElseThrow().handleExceptionsInReconciler(),
          "%s is in a workflow that ignores a failed cleanup, so the finalizer would go while grants stay. Remove handleExceptionsInReconciler, and handle failures in updateErrorStatus.",
          dependent.name());
    }
  }

  /** Returns whether the SDK calls the dependent's {@code delete}, under a finalizer of its own. */
  static boolean cleansUp(ControllerConfiguration<?> controller, RbacDependent<?> dependent) {
    return dependent instanceof Deleter && !specsOf(controller, dependent.getClass()).isEmpty();
  }

  /** Returns whether the controller's finalizer has another use. When in doubt, it has. */
  @SuppressWarnings("unchecked") // The SDK returns its workflow factory as a raw type.
  static boolean usesFinalizer(ControllerConfiguration<?> controller, Class<?> dependent) {
    return specsOf(controller, dependent).isEmpty()
        || controller
            .getConfigurationService()
            .getWorkflowFactory()
            .workflowFor(controller)
            .hasCleaner()
        || mayBeCleaner(controller.getAssociatedReconcilerClassName(), dependent.getClassLoader());
  }

  static long rbacDependentsIn(ControllerConfiguration<?> controller) {
    return specs(controller)
        .filter(spec -> RbacDependent.class.isAssignableFrom(spec.getDependentResourceClass()))
        .count();
  }

  /**
   * Orders dependents by name: first those that run in every reconcile, and otherwise as listed.
   */
  static Comparator<String> mainFirst(ControllerConfiguration<?> controller) {
    List<String> order =
        specs(controller)
            .sorted(
                Comparator.<DependentResourceSpec<?, ?, ?>, Boolean>comparing(
                        spec -> isConditional(spec, controller))
                    .thenComparing(spec -> !spec.getDependsOn().isEmpty()))
            .map(DependentResourceSpec::getName)
            .toList();
    return Comparator.comparingInt(order::indexOf);
  }

  /** Returns whether {@code name} is what the SDK calls a controller that was given none. */
  static boolean isNameOfReconciler(String name, ControllerConfiguration<?> controller) {
    String reconciler = "." + controller.getAssociatedReconcilerClassName();
    return reconciler
        .toLowerCase(Locale.ROOT)
        .replace('$', '.')
        .endsWith("." + name.replace('$', '.'));
  }

  /** The SDK gives only the reconciler's canonical name, in which a nested class follows a dot. */
  private static boolean mayBeCleaner(@Nullable String reconciler, ClassLoader loader) {
    if (reconciler == null) {
      return true;
    }
    try {
      return Cleaner.class.isAssignableFrom(Class.forName(reconciler, false, loader));
    } catch (ClassNotFoundException e) {
      return !reconciler.contains(".")
          || mayBeCleaner(reconciler.replaceFirst("\\.([^.]*)$", "\\$$1"), loader);
    }
  }

  private static boolean isConditional(
      DependentResourceSpec<?, ?, ?> spec, ControllerConfiguration<?> controller) {
    return spec.getReconcileCondition() != null
        || spec.getActivationCondition() != null
        || specs(controller)
            .filter(other -> spec.getDependsOn().contains(other.getName()))
            .anyMatch(other -> isConditional(other, controller));
  }

  /** A framework may have made the instance from a subclass of what is listed. */
  private static List<DependentResourceSpec<?, ?, ?>> specsOf(
      ControllerConfiguration<?> controller, Class<?> dependent) {
    return specs(controller)
        .filter(spec -> spec.getDependentResourceClass().isAssignableFrom(dependent))
        .toList();
  }

  static Stream<DependentResourceSpec<?, ?, ?>> specs(ControllerConfiguration<?> controller) {
    return controller.getWorkflowSpec().stream()
        .flatMap(workflow -> workflow.getDependentResourceSpecs().stream())
        .map(spec -> (DependentResourceSpec<?, ?, ?>) spec);
  }
}
