package io.github.rbacapply.benchmarks;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.api.model.rbac.RoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBuilder;
import io.github.rbacapply.josdk.RbacDependent;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.CRUDKubernetesDependentResource;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.KubernetesDependent;
import java.util.List;

/** An account, a Role and a binding for each primary, built anew as models in every reconcile. */
public final class RacingDependents {
  static final String LABEL = "race.example/managed";

  private RacingDependents() {}

  /** All three, on this library. */
  public static class Rbac extends RbacDependent<ConfigMap> {
    @Override
    protected List<HasMetadata> desired(ConfigMap primary, Context<ConfigMap> context) {
      return build(primary);
    }
  }

  /** The account, on the SDK. */
  @KubernetesDependent(informer = @Informer(labelSelector = LABEL))
  public static class PlainAccount
      extends CRUDKubernetesDependentResource<ServiceAccount, ConfigMap> {
    @Override
    protected ServiceAccount desired(ConfigMap primary, Context<ConfigMap> context) {
      return account(primary);
    }
  }

  /** The role, on the SDK. */
  @KubernetesDependent(informer = @Informer(labelSelector = LABEL))
  public static class PlainRole extends CRUDKubernetesDependentResource<Role, ConfigMap> {
    @Override
    protected Role desired(ConfigMap primary, Context<ConfigMap> context) {
      return role(primary);
    }
  }

  /** The binding, on the SDK. */
  @KubernetesDependent(informer = @Informer(labelSelector = LABEL))
  public static class PlainBinding extends CRUDKubernetesDependentResource<RoleBinding, ConfigMap> {
    @Override
    protected RoleBinding desired(ConfigMap primary, Context<ConfigMap> context) {
      return binding(primary);
    }
  }

  static List<HasMetadata> build(ConfigMap primary) {
    return List.of(account(primary), role(primary), binding(primary));
  }

  private static ServiceAccount account(ConfigMap primary) {
    return new ServiceAccountBuilder().withMetadata(metadata(primary)).build();
  }

  private static Role role(ConfigMap primary) {
    return new RoleBuilder()
        .withMetadata(metadata(primary))
        .addNewRule()
        .withApiGroups("")
        .withResources("pods", "configmaps")
        .withVerbs("get", "list", "watch")
        .endRule()
        .build();
  }

  private static RoleBinding binding(ConfigMap primary) {
    ObjectMeta metadata = metadata(primary);
    return new RoleBindingBuilder()
        .withMetadata(metadata)
        .withNewRoleRef("rbac.authorization.k8s.io", "Role", metadata.getName())
        .addNewSubject(null, "ServiceAccount", metadata.getName(), metadata.getNamespace())
        .build();
  }

  private static ObjectMeta metadata(ConfigMap primary) {
    return new ObjectMetaBuilder()
        .withNamespace(primary.getMetadata().getNamespace())
        .withName(primary.getMetadata().getName())
        .addToLabels(LABEL, "true")
        .build();
  }
}
