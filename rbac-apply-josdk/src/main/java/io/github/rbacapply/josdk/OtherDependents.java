package io.github.rbacapply.josdk;

import com.google.common.collect.Iterables;
import com.google.common.reflect.TypeToken;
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
import io.javaoperatorsdk.operator.processing.dependent.Creator;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Asks the rest of a workflow whether it manages an object that we would prune. */
final class OtherDependents<P extends HasMetadata> {
  private final ControllerConfiguration<P> controller;
  private final Predicate<String> isOurs;

  /** The SDK's dependents that may create accounts, roles or bindings. Most workflows have none. */
  private final List<DependentResourceSpec<?, ?, ?>> creators;

  /**
   * The SDK shows nobody its instances, so these are made as it makes them, once they are needed.
   */
  private final Map<String, DependentResource<?, P>> instances = new ConcurrentHashMap<>();

  private final Set<Kind> warned = ConcurrentHashMap.newKeySet();

  OtherDependents(ControllerConfiguration<P> controller, Predicate<String> isOurs) {
    this.controller = controller;
    this.isOurs = isOurs;
    this.creators =
        Workflows.specs(controller)
            .filter(spec -> Stream.of(Kind.values()).anyMatch(kind -> mayCreate(spec, kind)))
            .toList();
  }

  boolean includeCreators() {
    return !creators.isEmpty();
  }

  /** Returns whether an object with our record has gone back to a dependent of the SDK's. */
  boolean haveTakenBack(ObjectKey key, P primary, Context<P> context) {
    try {
      return Iterables.any(creators, spec -> manages(spec, key, primary, context));
    } catch (RuntimeException e) {
      return false; // The record says that it is ours, and nothing says otherwise.
    }
  }

  /** Returns whether another manages an object with no record, or nothing if one cannot say. */
  Optional<Boolean> manage(ObjectKey key, P primary, Context<P> context) {
    try {
      // Whoever else watches that kind may be a dependent that the reconciler calls itself.
      boolean isManaged =
          Iterables.any(creators, spec -> mayCreate(spec, key.kind()))
              ? Iterables.any(creators, spec -> manages(spec, key, primary, context))
              : has(context.getSecondaryResources(typeOf(key.kind())), key);
      return Optional.of(isManaged || isDesiredByAnotherManager(key, primary, context));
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
  private boolean isDesiredByAnotherManager(ObjectKey key, P primary, Context<P> context) {
    return Workflows.specs(controller)
        .filter(spec -> RbacDependent.class.isAssignableFrom(spec.getDependentResourceClass()))
        .filter(spec -> !isOurs.test(spec.getName()))
        .anyMatch(
            spec ->
                Desire.of((RbacDependent<P>) instanceOf(spec), primary, context).mayInclude(key));
  }

  private boolean manages(
      DependentResourceSpec<?, ?, ?> spec, ObjectKey key, P primary, Context<P> context) {
    if (!mayCreate(spec, key.kind())) {
      return false;
    }
    DependentResource<?, P> dependent = instanceOf(spec);
    if (spec.getActivationCondition() != null
        && context.eventSourceRetriever().getEventSourcesFor(dependent.resourceType()).isEmpty()) {
      throw new IllegalStateException(
          spec.getName() + " has an activationCondition, and is not active.");
    }
    return has(secondariesOf(dependent, primary, context), key);
  }

  private static boolean mayCreate(DependentResourceSpec<?, ?, ?> spec, Kind kind) {
    Class<?> dependent = spec.getDependentResourceClass();
    if (!Creator.class.isAssignableFrom(dependent)) {
      return false;
    }
    Class<?> type =
        TypeToken.of(dependent)
            .resolveType(DependentResource.class.getTypeParameters()[0])
            .getRawType();
    return type.isAssignableFrom(typeOf(kind)) || type == GenericKubernetesResource.class;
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
  private DependentResource<?, P> instanceOf(DependentResourceSpec<?, ?, ?> spec) {
    return instances.computeIfAbsent(
        spec.getName(),
        name ->
            controller
                .getConfigurationService()
                .dependentResourceFactory()
                .createFrom(spec, controller));
  }
}
