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
import io.javaoperatorsdk.operator.api.config.informer.InformerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.dependent.DependentResource;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.CRUDKubernetesDependentResource;
import io.javaoperatorsdk.operator.processing.dependent.kubernetes.KubernetesDependentResourceConfigBuilder;
import java.util.List;
import java.util.function.Function;

/** An account, a Role and a binding for each primary, built anew as models in every reconcile. */
final class RacingDependents {
  private static final String LABEL = "race.example/managed";

  private RacingDependents() {}

  static List<DependentResource<?, ConfigMap>> ours() {
    return List.of(
        new RbacDependent<ConfigMap>() {
          @Override
          protected List<HasMetadata> desired(ConfigMap primary, Context<ConfigMap> context) {
            return build(primary);
          }
        });
  }

  /** Builds the models and does nothing with them: the least that any entrant can cost. */
  static List<HasMetadata> build(ConfigMap primary) {
    return List.of(account(primary), role(primary), binding(primary));
  }

  static List<DependentResource<?, ConfigMap>> theirs() {
    return List.of(
        plain(ServiceAccount.class, RacingDependents::account),
        plain(Role.class, RacingDependents::role),
        plain(RoleBinding.class, RacingDependents::binding));
  }

  private static <R extends HasMetadata> DependentResource<R, ConfigMap> plain(
      Class<R> type, Function<ConfigMap, R> build) {
    var dependent =
        new CRUDKubernetesDependentResource<R, ConfigMap>(type, type.getSimpleName()) {
          @Override
          protected R desired(ConfigMap primary, Context<ConfigMap> context) {
            return build.apply(primary);
          }
        };
    dependent.configureWith(
        new KubernetesDependentResourceConfigBuilder<R>()
            .withKubernetesDependentInformerConfig(
                InformerConfiguration.builder(type).withLabelSelector(LABEL).build())
            .build());
    return dependent;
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
