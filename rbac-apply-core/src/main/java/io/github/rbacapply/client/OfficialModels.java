package io.github.rbacapply.client;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonDeserializer;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import com.google.gson.JsonSerializer;
import io.github.rbacapply.apply.Condition;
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
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.models.V1ClusterRole;
import io.kubernetes.client.openapi.models.V1ClusterRoleBinding;
import io.kubernetes.client.openapi.models.V1Condition;
import io.kubernetes.client.openapi.models.V1OwnerReference;
import io.kubernetes.client.openapi.models.V1Role;
import io.kubernetes.client.openapi.models.V1RoleBinding;
import io.kubernetes.client.openapi.models.V1ServiceAccount;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The pure functions, on the official client's models. No method needs a cluster or modifies its
 * arguments.
 *
 * <pre>{@code
 * Owner owner = OfficialModels.toOwner("my-operator", customResource);
 * rbac.ownedBy(owner).apply(OfficialModels.toBundle(List.of(desiredBinding))).orThrow();
 * }</pre>
 */
public final class OfficialModels {
  private static final Map<Kind, Class<? extends KubernetesObject>> CLASSES =
      Map.of(
          Kind.SERVICE_ACCOUNT, V1ServiceAccount.class,
          Kind.CLUSTER_ROLE, V1ClusterRole.class,
          Kind.ROLE, V1Role.class,
          Kind.CLUSTER_ROLE_BINDING, V1ClusterRoleBinding.class,
          Kind.ROLE_BINDING, V1RoleBinding.class);

  // Not the client's own Gson, which is global, slow to load, and throws on incomplete models.
  private static final Gson GSON =
      new GsonBuilder()
          .registerTypeAdapter(
              OffsetDateTime.class,
              (JsonSerializer<OffsetDateTime>)
                  (time, type, context) ->
                      new JsonPrimitive(DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time)))
          .registerTypeAdapter(
              OffsetDateTime.class,
              (JsonDeserializer<OffsetDateTime>)
                  (json, type, context) -> OffsetDateTime.parse(json.getAsString()))
          .create();

  static final ClientModels<KubernetesObject> MODELS =
      new ClientModels<>(CLASSES) {

        @Override
        protected JsonObject toJson(Kind kind, KubernetesObject model) {
          return GSON.toJsonTree(model).getAsJsonObject();
        }

        @Override
        protected KubernetesObject fromJson(
            JsonObject json, Class<? extends KubernetesObject> type) {
          return GSON.fromJson(json, type);
        }
      };

  private OfficialModels() {}

  /**
   * Merges a desired role, binding or account into the actual one, under {@link Policy#defaults}.
   *
   * @param actual the object in the cluster, or null if there is none
   * @throws InvalidInputException if {@code desired} is invalid, or {@code actual} is another
   *     object
   */
  public static <T extends KubernetesObject> Merged<T> merge(T desired, @Nullable T actual) {
    return merge(desired, actual, Policy.defaults());
  }

  /** Merges as {@link #merge(KubernetesObject, KubernetesObject)} does, under {@code policy}. */
  public static <T extends KubernetesObject> Merged<T> merge(
      T desired, @Nullable T actual, Policy policy) {
    return MODELS.merge(desired, actual, policy);
  }

  /**
   * Returns models as a desired state.
   *
   * @throws InvalidInputException if one is invalid or of another kind
   */
  public static Bundle toBundle(Collection<? extends KubernetesObject> models) {
    return MODELS.bundle(models);
  }

  /**
   * Returns a model that was read from a cluster as actual state.
   *
   * @throws InvalidInputException if no server would store it, or it is of another kind
   */
  public static Stored toStored(KubernetesObject model) {
    return MODELS.stored(model);
  }

  /** Returns a new model, such as a {@code V1RoleBinding}, with the content of {@code object}. */
  public static KubernetesObject toModel(RbacObject object) {
    return MODELS.model(object);
  }

  /**
   * Returns the owner that acts for {@code resource}. {@link Owner#resource} leads back to it.
   *
   * @throws InvalidInputException if the resource lacks its apiVersion, kind or name
   */
  public static Owner toOwner(String manager, KubernetesObject resource) {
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
  public static OwnerReference toControllerReference(KubernetesObject resource) {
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
  public static OwnerReference toOwnerReference(V1OwnerReference model) {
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
  public static V1Condition toCondition(
      Condition condition, String type, KubernetesObject resource, @Nullable V1Condition previous) {
    var since =
        previous != null && condition.status().equals(previous.getStatus())
            ? previous.getLastTransitionTime()
            : null;
    return new V1Condition()
        .type(type)
        .status(condition.status())
        .reason(condition.reason())
        .message(condition.message())
        .observedGeneration(resource.getMetadata().getGeneration())
        .lastTransitionTime(
            since != null
                ? since
                : OffsetDateTime.now(ZoneOffset.UTC).truncatedTo(ChronoUnit.SECONDS));
  }
}
