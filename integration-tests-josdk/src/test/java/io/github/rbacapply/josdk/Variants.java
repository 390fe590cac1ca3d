package io.github.rbacapply.josdk;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.SubjectMode;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Deleter;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;
import io.javaoperatorsdk.operator.api.reconciler.dependent.DependentResource;
import io.javaoperatorsdk.operator.processing.dependent.workflow.Condition;
import java.util.List;

/** Other ways in which an author may put the widgets' workflow together. */
public final class Variants {
  private Variants() {}

  @Workflow(dependents = @Dependent(type = LocalRbac.class))
  public static class Local extends Releases.Old {}

  @Workflow(dependents = @Dependent(type = LocalRbac.class))
  public static class AlsoLocal extends Releases.Old {}

  @Workflow(dependents = @Dependent(type = SharedRbac.class))
  public static class Sharing extends Releases.Old {}

  @Workflow(dependents = @Dependent(type = WideRbac.class))
  public static class OnlyWide extends Releases.Old {}

  @Workflow(dependents = @Dependent(type = Twin.class))
  public static class Incomplete extends Releases.Old {}

  @Workflow(
      dependents = @Dependent(type = DeletingRbac.class, reconcilePrecondition = Wanted.class))
  public static class Conditional extends Releases.Old {}

  @Workflow(
      dependents = {
        @Dependent(
            name = "first",
            type = Releases.Workload.class,
            reconcilePrecondition = Wanted.class),
        @Dependent(type = LocalRbac.class, dependsOn = "first")
      })
  public static class ConditionalUntold extends Releases.Old {}

  @Workflow(dependents = @Dependent(type = LocalRbac.class, activationCondition = Wanted.class))
  public static class Activated extends Releases.Old {}

  @Workflow(dependents = @Dependent(type = DeletingRbac.class), handleExceptionsInReconciler = true)
  public static class Forgiving extends Releases.Old {}

  /**
   * Has no cluster-scoped kind, and shares its manager with a controller whose name ends in
   * "-twin".
   */
  public static class LocalRbac extends Releases.WidgetRbac {
    @Override
    protected List<HasMetadata> desired(Widget widget, Context<Widget> context) {
      return List.of(widget.account(), widget.role(), widget.binding());
    }

    @Override
    protected String manager(String controllerName) {
      return controllerName.replace("-twin", "");
    }
  }

  public static class WideRbac extends RbacDependent<Widget> {
    @Override
    protected List<HasMetadata> desired(Widget widget, Context<Widget> context) {
      return List.of(widget.clusterBinding());
    }
  }

  public static class DeletingRbac extends LocalRbac implements Deleter<Widget> {}

  public static class SharedRbac extends LocalRbac {
    @Override
    protected Policy policy(Widget widget, Policy policy) {
      return policy.with(SubjectMode.SHARED);
    }
  }

  public static class Twin extends LocalRbac {
    @Override
    protected List<HasMetadata> desired(Widget widget, Context<Widget> context) {
      return objectsOf(widget);
    }
  }

  public static class Wanted implements Condition<RbacResult, Widget> {
    @Override
    public boolean isMet(
        DependentResource<RbacResult, Widget> dependent, Widget widget, Context<Widget> context) {
      return !widget.getMetadata().getLabels().containsKey("off");
    }
  }
}
