package io.github.rbacapply.josdk;

import com.google.common.base.Suppliers;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBinding;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.javaoperatorsdk.operator.api.config.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.config.dependent.DependentResourceSpec;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.dependent.DependentResource;
import io.javaoperatorsdk.operator.processing.dependent.BulkDependentResource;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** Asks the rest of a workflow whether it still manages an object that names the resource. */
final class OtherDependents<P extends HasMetadata> {
  private record Other<P extends HasMetadata>(
      String name, DependentResource<?, P> dependent, boolean mayBeInactive) {}

  private final Supplier<List<Other<P>>> others;
  private final Set<Kind> warned = ConcurrentHashMap.newKeySet();

  /**
   * The SDK shows nobody its instances, so these are made as it makes them, once they are needed.
   */
  OtherDependents(ControllerConfiguration<P> controller, Predicate<String> isOurs) {
    this.others =
        Suppliers.memoize(
            () ->
                Workflows.specs(controller)
                    .filter(spec -> !isOurs.test(spec.getName()))
                    .map(spec -> create(spec, controller))
                    .toList());
  }

  /** Returns whether another dependent manages the object, or nothing if one cannot say. */
  Optional<Boolean> manage(ObjectKey key, P primary, Context<P> context) {
    try {
      Class<? extends HasMetadata> type = typeOf(key.kind());
      boolean isTypeManaged = false;
      for (Other<P> other : others.get()) {
        isTypeManaged |= other.dependent().resourceType() == type;
        if (manages(other, key, primary, context)) {
          return Optional.of(true);
        }
      }
      // Whoever else watches that kind may be a dependent that the reconciler calls itself.
      return Optional.of(!isTypeManaged && has(context.getSecondaryResources(type), key));
    } catch (RuntimeException e) {
      if (warned.add(key.kind())) {
        LoggerFactory.getLogger(RbacDependent.class)
            .warn(
                "{} is not pruned while another dependent cannot say whether it manages it. The same holds for others of its kind.",
                key,
                e);
      }
      return Optional.empty();
    }
  }

  @SuppressWarnings("unchecked") // It has the same primary, whatever its resource type.
  private boolean manages(Other<P> other, ObjectKey key, P primary, Context<P> context) {
    DependentResource<?, P> dependent = other.dependent();
    if (dependent instanceof RbacDependent) { // Of another manager.
      return Desire.of((RbacDependent<P>) dependent, primary, context).mayInclude(key);
    }
    Class<?> type = dependent.resourceType();
    if (type != typeOf(key.kind()) && type != GenericKubernetesResource.class) {
      return false;
    }
    if (other.mayBeInactive()
        && context.eventSourceRetriever().getEventSourcesFor(type).stream()
            .noneMatch(source -> source.name().equals(other.name()))) {
      throw new IllegalStateException(
          other.name() + " has an activationCondition, and is not active.");
    }
    return has(secondariesOf(dependent, primary, context), key);
  }

  @SuppressWarnings({"unchecked", "rawtypes"}) // Its type parameters differ between SDK versions.
  private Collection<?> secondariesOf(
      DependentResource<?, P> dependent, P primary, Context<P> context) {
    return dependent instanceof BulkDependentResource bulk
        ? bulk.getSecondaryResources(primary, context).values()
        : dependent.getSecondaryResource(primary, context).stream().toList();
  }

  private static boolean has(Collection<?> objects, ObjectKey key) {
    return objects.stream()
        .anyMatch(
            each ->
                each instanceof HasMetadata object
                    && key.kind().toString().equals(object.getKind())
                    && key.name().equals(object.getMetadata().getName())
                    && key.namespace().equals(Placement.namespaceOf(object)));
  }

  private static Class<? extends HasMetadata> typeOf(Kind kind) {
    return switch (kind) {
      case SERVICE_ACCOUNT -> ServiceAccount.class;
      case ROLE -> Role.class;
      case CLUSTER_ROLE -> ClusterRole.class;
      case ROLE_BINDING -> RoleBinding.class;
      case CLUSTER_ROLE_BINDING -> ClusterRoleBinding.class;
    };
  }

  @SuppressWarnings("unchecked") // The SDK returns its factory as a raw type.
  private Other<P> create(
      DependentResourceSpec<?, ?, ?> spec, ControllerConfiguration<P> controller) {
    return new Other<P>(
        spec.getName(),
        controller
            .getConfigurationService()
            .dependentResourceFactory()
            .createFrom(spec, controller),
        spec.getActivationCondition() != null);
  }
}
