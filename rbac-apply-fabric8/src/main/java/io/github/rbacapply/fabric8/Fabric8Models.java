package io.github.rbacapply.fabric8;

import com.google.gson.JsonObject;
import io.fabric8.kubernetes.api.model.ConditionBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.rbac.ClusterRole;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBinding;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.github.rbacapply.apply.Condition;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.merge.ClientModels;
import io.github.rbacapply.merge.Merged;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The pure functions, on fabric8's models. No method needs a cluster or modifies its arguments.
 *
 * <pre>{@code
 * Owner owner = Fabric8Models.toOwner("my-operator", resource);
 * rbac.ownedBy(owner).apply(Fabric8Models.toBundle(List.of(wanted))).orThrow();
 * }</pre>
 */
public final class Fabric8Models {
  private static final Map<Kind, Class<? extends HasMetadata>> CLASSES =
      Map.of(
          Kind.SERVICE_ACCOUNT, ServiceAccount.class,
          Kind.CLUSTER_ROLE, ClusterRole.class,
          Kind.ROLE, Role.class,
          Kind.CLUSTER_ROLE_BINDING, ClusterRoleBinding.class,
          Kind.ROLE_BINDING, RoleBinding.class);

  // Only its methods on text are used: fabric8 7 has Jackson 2, and fabric8 8 has Jackson 3.
  private static final KubernetesSerialization SERIALIZATION = new KubernetesSerialization();

  private static final ClientModels<HasMetadata> MODELS =
      new ClientModels<>(CLASSES) {

        @Override
        protected JsonObject toJson(Kind kind, HasMetadata model) {
          JsonObject json = Json.parseObject(SERIALIZATION.asJson(model));
          json.addProperty("kind", kind.toString());
          return json;
        }

        @Override
        protected HasMetadata fromJson(JsonObject json, Class<? extends HasMetadata> type) {
          return SERIALIZATION.unmarshal(json.toString(), type);
        }

        @Override
        protected void checkDesired(JsonObject json) {
          KnownFields.check(json);
        }

        @Override
        protected RbacObject desired(HasMetadata model) {
          RbacObject plain = PlainModels.convert(model);
          return plain != null ? plain : super.desired(model);
        }
      };

  private Fabric8Models() {}

  /**
   * Merges a desired role, binding or account into the actual one, under {@link Policy#defaults}.
   *
   * @param actual the object in the cluster, or null if there is none
   * @throws InvalidInputException if {@code desired} is invalid or has additional properties, or
   *     {@code actual} is another object
   */
  public static <T extends HasMetadata> Merged<T> merge(T desired, @Nullable T actual) {
    return merge(desired, actual, Policy.defaults());
  }

  /** Merges as {@link #merge(HasMetadata, HasMetadata)} does, under {@code policy}. */
  public static <T extends HasMetadata> Merged<T> merge(
      T desired, @Nullable T actual, Policy policy) {
    return MODELS.merge(desired, actual, policy);
  }

  /**
   * Returns models as a desired state.
   *
   * @throws InvalidInputException if one is invalid, has additional properties or is of another
   *     kind
   */
  public static Bundle toBundle(Collection<? extends HasMetadata> models) {
    return MODELS.bundle(models);
  }

  /**
   * Returns a model that was read from a cluster as actual state.
   *
   * @throws InvalidInputException if no server would store it, or it is of another kind
   */
  public static Stored toStored(HasMetadata model) {
    return MODELS.stored(model);
  }

  /** Returns a new model, such as a {@code RoleBinding}, with the content of {@code object}. */
  public static HasMetadata toModel(RbacObject object) {
    return MODELS.model(object);
  }

  /**
   * Returns the owner that acts for {@code resource}. {@link Owner#resource} leads back to it.
   *
   * @throws InvalidInputException if the resource lacks its apiVersion, kind or name
   */
  public static Owner toOwner(String manager, HasMetadata resource) {
    var metadata = resource.getMetadata();
    return ClientModels.owner(
        manager,
        resource.getApiVersion(),
        resource.getKind(),
        metadata.getNamespace(),
        metadata.getName());
  }

  /**
   * Returns the reference that makes {@code resource} an object's controller.
   *
   * @throws InvalidInputException if the resource lacks its apiVersion, kind, name or UID
   */
  public static OwnerReference toControllerReference(HasMetadata resource) {
    var metadata = resource.getMetadata();
    return ClientModels.reference(
        resource.getApiVersion(),
        resource.getKind(),
        metadata.getName(),
        metadata.getUid(),
        true,
        false);
  }

  /**
   * Returns the client's owner reference as this library's.
   *
   * @throws InvalidInputException if it lacks its apiVersion, kind, name or UID
   */
  public static OwnerReference toOwnerReference(
      io.fabric8.kubernetes.api.model.OwnerReference model) {
    return ClientModels.reference(
        model.getApiVersion(),
        model.getKind(),
        model.getName(),
        model.getUid(),
        model.getController(),
        model.getBlockOwnerDeletion());
  }

  /**
   * Returns a status condition of this type for {@code resource}, at its present generation.
   *
   * @param previous the condition of that type that the resource has, if any. Its time of
   *     transition stays while the status does, so that writing the result starts no reconcile
   *     loop.
   */
  public static io.fabric8.kubernetes.api.model.Condition toCondition(
      Condition condition,
      String type,
      HasMetadata resource,
      io.fabric8.kubernetes.api.model.@Nullable Condition previous) {
    var since =
        previous != null && condition.status().equals(previous.getStatus())
            ? previous.getLastTransitionTime()
            : null;
    return new ConditionBuilder()
        .withType(type)
        .withStatus(condition.status())
        .withReason(condition.reason())
        .withMessage(condition.message())
        .withObservedGeneration(resource.getMetadata().getGeneration())
        .withLastTransitionTime(
            since != null ? since : Instant.now().truncatedTo(ChronoUnit.SECONDS).toString())
        .build();
  }
}
