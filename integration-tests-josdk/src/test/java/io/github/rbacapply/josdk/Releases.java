package io.github.rbacapply.josdk;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBinding;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.github.rbacapply.apply.RbacApplier;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.CRUDKubernetesDependentResource;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.CRUDNoGCKubernetesDependentResource;
import java.time.Duration;
import java.util.List;

/** Two releases of one operator: on the SDK's own dependents, and on ours. */
public final class Releases {
  private Releases() {}

  @Workflow(
      dependents = {
        @Dependent(type = PlainAccount.class),
        @Dependent(type = PlainRole.class),
        @Dependent(type = PlainBinding.class),
        @Dependent(type = PlainClusterBinding.class)
      })
  public static class Old implements Reconciler<Widget> {
    @Override
    public UpdateControl<Widget> reconcile(Widget widget, Context<Widget> context) {
      return UpdateControl.noUpdate();
    }
  }

  @Workflow(
      dependents = {
        @Dependent(name = "rbac", type = WidgetRbac.class),
        @Dependent(type = Workload.class, dependsOn = "rbac")
      })
  public static class New implements Reconciler<Widget> {
    volatile String lastReason;

    @Override
    public UpdateControl<Widget> reconcile(Widget widget, Context<Widget> context) {
      lastReason = RbacResult.in(context).orElseThrow().condition("Any").getReason();
      return UpdateControl.noUpdate();
    }
  }

  @Workflow(
      dependents = {
        @Dependent(name = "a", type = Quiet.class),
        @Dependent(name = "b", type = WidgetRbac.class, dependsOn = "a")
      })
  public static class Twice extends New {}

  public static class WidgetRbac extends RbacDependent<Widget> {
    @Override
    protected List<HasMetadata> desired(Widget widget, Context<Widget> context) {
      return objectsOf(widget);
    }

    static List<HasMetadata> objectsOf(Widget widget) {
      return List.of(widget.account(), widget.role(), widget.binding(), widget.clusterBinding());
    }

    @Override
    protected boolean takesOver() {
      return true;
    }

    @Override
    Duration timeForARestore() {
      return Duration.ofSeconds(1);
    }

    @Override
    protected void configure(RbacApplier.Builder applier) {
      applier.attempts(1);
    }

    @Override
    protected void report(RbacResult result) {
      result.patchCondition("RbacReady").recordEvents();
    }
  }

  public static class Quiet extends WidgetRbac {
    @Override
    protected void report(RbacResult result) {}
  }

  public static class Workload extends CRUDKubernetesDependentResource<ConfigMap, Widget> {
    @Override
    protected ConfigMap desired(Widget widget, Context<Widget> context) {
      return new ConfigMapBuilder().withMetadata(widget.account().getMetadata()).build();
    }
  }

  public static class PlainAccount extends CRUDKubernetesDependentResource<ServiceAccount, Widget> {
    @Override
    protected ServiceAccount desired(Widget widget, Context<Widget> context) {
      return widget.account();
    }
  }

  public static class PlainRole extends CRUDKubernetesDependentResource<Role, Widget> {
    @Override
    protected Role desired(Widget widget, Context<Widget> context) {
      return widget.role();
    }
  }

  public static class PlainBinding extends CRUDKubernetesDependentResource<RoleBinding, Widget> {
    @Override
    protected RoleBinding desired(Widget widget, Context<Widget> context) {
      return widget.binding();
    }
  }

  public static class PlainClusterBinding
      extends CRUDNoGCKubernetesDependentResource<ClusterRoleBinding, Widget> {
    @Override
    protected ClusterRoleBinding desired(Widget widget, Context<Widget> context) {
      return widget.clusterBinding();
    }
  }
}
