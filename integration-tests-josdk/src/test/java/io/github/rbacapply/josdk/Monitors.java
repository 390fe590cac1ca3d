package io.github.rbacapply.josdk;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBinding;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.github.rbacapply.fabric8.Fabric8Models;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Constants;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Deleter;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;
import io.javaoperatorsdk.operator.api.reconciler.dependent.DependentResource;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.CRUDKubernetesDependentResource;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.CRUDNoGCKubernetesDependentResource;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.KubernetesDependent;
import io.javaoperatorsdk.operator.processing.dependent.workflow.Condition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Releases of an operator that gives each widget a main group of RBAC objects and an optional one.
 * The widget's "role" lists its options: feature, more, greedy and moved.
 */
public final class Monitors {
  private Monitors() {}

  static boolean has(Widget widget, String option) {
    return widget.getSpec().role().contains(option);
  }

  /** Returns an account, a Role, a RoleBinding, a ClusterRole and a ClusterRoleBinding. */
  static List<RbacObject> group(Widget widget, String group) {
    String namespace = widget.getMetadata().getNamespace();
    String name = namespace + "-" + widget.getMetadata().getName() + "-" + group;
    boolean isMain = group.equals("main");
    String verb =
        !isMain && has(widget, "greedy") ? "delete" : has(widget, "more") ? "list" : "get";
    Account account = Account.of(namespace, name);
    return List.of(
        account,
        io.github.rbacapply.model.Role.of(
            ObjectKey.role(namespace, name),
            Rule.onResource("", isMain ? "pods" : "services", verb)),
        Binding.of(ObjectKey.roleBinding(namespace, name), RoleRef.role(name), account.asSubject()),
        io.github.rbacapply.model.Role.of(
            ObjectKey.clusterRole(name),
            Rule.onResource("", isMain ? "nodes" : "namespaces", verb)),
        Binding.of(
            ObjectKey.clusterRoleBinding(name), RoleRef.clusterRole(name), account.asSubject()));
  }

  /** Returns what a first install of any release makes. */
  static List<RbacObject> allOf(Widget widget) {
    var all = new ArrayList<>(group(widget, "main"));
    all.add(group(widget, "kept").get(1));
    if (has(widget, "feature")) {
      all.addAll(group(widget, "feature"));
    }
    return all;
  }

  private static List<HasMetadata> models(Widget widget, String group) {
    return new ArrayList<>(group(widget, group).stream().map(Fabric8Models::toModel).toList());
  }

  private static <T> T model(Widget widget, String group, Class<T> type) {
    return models(widget, group).stream()
        .filter(type::isInstance)
        .map(type::cast)
        .findAny()
        .orElseThrow();
  }

  /** Says which generation of each widget it has reconciled with success. */
  public static class Release implements Reconciler<Widget> {
    final Map<String, Long> reconciled = new ConcurrentHashMap<>();

    @Override
    public UpdateControl<Widget> reconcile(Widget widget, Context<Widget> context) {
      reconciled.put(widget.getMetadata().getName(), widget.getMetadata().getGeneration());
      return UpdateControl.noUpdate();
    }
  }

  @Workflow(
      dependents = {
        @Dependent(type = MainAccount.class),
        @Dependent(name = "role", type = MainRole.class),
        @Dependent(name = "binding", type = MainBinding.class, dependsOn = "role"),
        @Dependent(name = "wide", type = MainClusterRole.class),
        @Dependent(type = MainClusterBinding.class, dependsOn = "wide"),
        @Dependent(
            name = "feature",
            type = FeatureAccount.class,
            reconcilePrecondition = FeatureIsOn.class),
        @Dependent(name = "feature-role", type = FeatureRole.class, dependsOn = "feature"),
        @Dependent(type = FeatureBinding.class, dependsOn = "feature-role"),
        @Dependent(name = "feature-wide", type = FeatureClusterRole.class, dependsOn = "feature"),
        @Dependent(type = FeatureClusterBinding.class, dependsOn = "feature-wide"),
        @Dependent(type = KeptRole.class),
        @Dependent(type = Releases.Workload.class, dependsOn = "binding")
      })
  public static class OnTheSdk extends Release {}

  @Workflow(
      dependents = {
        @Dependent(
            name = "feature",
            type = FeatureRbac.class,
            reconcilePrecondition = FeatureIsOn.class),
        @Dependent(name = "rbac", type = MainRbac.class),
        @Dependent(type = KeptRole.class),
        @Dependent(type = Releases.Workload.class, dependsOn = "rbac")
      })
  public static class InParts extends Release {}

  /** The feature always comes second, so the main part has to ask what it desires. */
  @Workflow(
      dependents = {
        @Dependent(name = "rbac", type = MainRbac.class),
        @Dependent(
            name = "feature",
            type = FeatureRbac.class,
            dependsOn = "rbac",
            reconcilePrecondition = FeatureIsOn.class),
        @Dependent(type = KeptRole.class),
        @Dependent(type = Releases.Workload.class, dependsOn = "rbac")
      })
  public static class InTurn extends Release {}

  @Workflow(
      dependents = {@Dependent(type = WholeTakingOver.class), @Dependent(type = KeptRole.class)})
  public static class InOne extends Release {}

  /** Its controller has a use of its own for the finalizer. */
  @Workflow(
      dependents = {@Dependent(type = WholeTakingOver.class), @Dependent(type = KeptRole.class)})
  public static class InOneCleaning extends Cleaning {}

  @Workflow(dependents = {@Dependent(type = Whole.class), @Dependent(type = KeptRole.class)})
  public static class Plain extends Release {}

  @Workflow(dependents = {@Dependent(type = Whole.class), @Dependent(type = KeptRole.class)})
  public static class OldName extends Cleaning {}

  @Workflow(dependents = {@Dependent(type = Whole.class), @Dependent(type = KeptRole.class)})
  public static class NewName extends Cleaning {}

  @Workflow(dependents = @Dependent(type = Reporting.class))
  public static class Stranger extends Release {}

  /** Has given the main Role back to the SDK. */
  @Workflow(
      dependents = {
        @Dependent(type = AllButTheRole.class),
        @Dependent(type = MainRole.class),
        @Dependent(type = KeptRole.class)
      })
  public static class HalfBack extends Release {}

  public static class Cleaning extends Release implements Cleaner<Widget> {
    @Override
    public DeleteControl cleanup(Widget widget, Context<Widget> context) {
      return DeleteControl.defaultDelete();
    }
  }

  public static class FeatureIsOn implements Condition<Object, Widget> {
    @Override
    public boolean isMet(
        DependentResource<Object, Widget> dependent, Widget widget, Context<Widget> context) {
      return has(widget, "feature");
    }
  }

  public static class Whole extends RbacDependent<Widget> {
    @Override
    protected List<HasMetadata> desired(Widget widget, Context<Widget> context) {
      List<HasMetadata> all = Monitors.models(widget, "main");
      if (has(widget, "feature")) {
        all.addAll(Monitors.models(widget, "feature"));
      }
      return all;
    }
  }

  public static class WholeTakingOver extends Whole {
    @Override
    protected boolean takesOver() {
      return true;
    }
  }

  public static class AllButTheRole extends Whole {
    @Override
    protected List<HasMetadata> desired(Widget widget, Context<Widget> context) {
      List<HasMetadata> all = super.desired(widget, context);
      all.remove(1);
      return all;
    }
  }

  public static class Reporting extends Whole {
    @Override
    protected void report(RbacResult result) {
      result.patchCondition("Ready");
    }
  }

  /** With "moved", the main group is the feature's to make. */
  public static class MainRbac extends WholeTakingOver {
    @Override
    protected List<HasMetadata> desired(Widget widget, Context<Widget> context) {
      return has(widget, "moved") ? List.of() : Monitors.models(widget, "main");
    }

    @Override
    protected void report(RbacResult result) {
      result.patchCondition("Main");
    }
  }

  public static class FeatureRbac extends RbacDependent<Widget> implements Deleter<Widget> {
    @Override
    protected List<HasMetadata> desired(Widget widget, Context<Widget> context) {
      List<HasMetadata> all = Monitors.models(widget, "feature");
      if (has(widget, "moved")) {
        all.addAll(Monitors.models(widget, "main"));
      }
      return all;
    }

    @Override
    protected void report(RbacResult result) {
      result.patchCondition("Feature");
    }
  }

  public static class MainAccount extends CRUDKubernetesDependentResource<ServiceAccount, Widget> {
    @Override
    protected ServiceAccount desired(Widget widget, Context<Widget> context) {
      return model(widget, "main", ServiceAccount.class);
    }
  }

  /** The SDK gives it no owner reference, although one would do. */
  public static class MainRole extends CRUDNoGCKubernetesDependentResource<Role, Widget> {
    @Override
    protected Role desired(Widget widget, Context<Widget> context) {
      return model(widget, "main", Role.class);
    }
  }

  public static class MainBinding extends CRUDKubernetesDependentResource<RoleBinding, Widget> {
    @Override
    protected RoleBinding desired(Widget widget, Context<Widget> context) {
      return model(widget, "main", RoleBinding.class);
    }
  }

  @KubernetesDependent(informer = @Informer(namespaces = Constants.WATCH_ALL_NAMESPACES))
  public static class MainClusterRole
      extends CRUDNoGCKubernetesDependentResource<ClusterRole, Widget> {
    @Override
    protected ClusterRole desired(Widget widget, Context<Widget> context) {
      return model(widget, "main", ClusterRole.class);
    }
  }

  @KubernetesDependent(informer = @Informer(namespaces = Constants.WATCH_ALL_NAMESPACES))
  public static class MainClusterBinding
      extends CRUDNoGCKubernetesDependentResource<ClusterRoleBinding, Widget> {
    @Override
    protected ClusterRoleBinding desired(Widget widget, Context<Widget> context) {
      return model(widget, "main", ClusterRoleBinding.class);
    }
  }

  public static class FeatureAccount
      extends CRUDKubernetesDependentResource<ServiceAccount, Widget> {
    @Override
    protected ServiceAccount desired(Widget widget, Context<Widget> context) {
      return model(widget, "feature", ServiceAccount.class);
    }
  }

  public static class FeatureRole extends CRUDKubernetesDependentResource<Role, Widget> {
    @Override
    protected Role desired(Widget widget, Context<Widget> context) {
      return model(widget, "feature", Role.class);
    }
  }

  public static class FeatureBinding extends CRUDKubernetesDependentResource<RoleBinding, Widget> {
    @Override
    protected RoleBinding desired(Widget widget, Context<Widget> context) {
      return model(widget, "feature", RoleBinding.class);
    }
  }

  @KubernetesDependent(informer = @Informer(namespaces = Constants.WATCH_ALL_NAMESPACES))
  public static class FeatureClusterRole
      extends CRUDNoGCKubernetesDependentResource<ClusterRole, Widget> {
    @Override
    protected ClusterRole desired(Widget widget, Context<Widget> context) {
      return model(widget, "feature", ClusterRole.class);
    }
  }

  @KubernetesDependent(informer = @Informer(namespaces = Constants.WATCH_ALL_NAMESPACES))
  public static class FeatureClusterBinding
      extends CRUDNoGCKubernetesDependentResource<ClusterRoleBinding, Widget> {
    @Override
    protected ClusterRoleBinding desired(Widget widget, Context<Widget> context) {
      return model(widget, "feature", ClusterRoleBinding.class);
    }
  }

  /** Every release leaves this one to the SDK. */
  public static class KeptRole extends CRUDKubernetesDependentResource<Role, Widget> {
    @Override
    protected Role desired(Widget widget, Context<Widget> context) {
      return model(widget, "kept", Role.class);
    }
  }
}
