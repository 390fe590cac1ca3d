package io.github.rbacapply.josdk;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.github.rbacapply.merge.SdkAnnotations;
import io.github.rbacapply.model.ResourceKey;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.text.Syntax;
import io.javaoperatorsdk.operator.api.config.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Leads from an owner's instance to a controller's primary resource. The instance was read from
 * some object's record, so it may be anything.
 */
final class Primaries<P extends HasMetadata> {
  private final EventSourceContext<P> context;
  private final Supplier<Scope> scope;
  private final String kind;
  private final String apiGroup;
  private final boolean namespaced;

  Primaries(EventSourceContext<P> context, Supplier<Scope> scope) {
    Class<P> type = context.getPrimaryResourceClass();
    this.context = context;
    this.scope = scope;
    this.kind = HasMetadata.getKind(type);
    this.apiGroup = Objects.toString(HasMetadata.getGroup(type), "");
    this.namespaced = Namespaced.class.isAssignableFrom(type);
  }

  /** Returns the primary that {@code instance} names, if this controller would reconcile it. */
  Optional<ResourceID> idOf(String instance) {
    return ResourceKey.parse(instance)
        .filter(this::isOfOurKind)
        .filter(key -> namespaced ? isWatched(key.namespace()) : key.namespace().isEmpty())
        .map(key -> new ResourceID(key.name(), namespaced ? key.namespace() : null));
  }

  /** Returns the primary that an object names, in the SDK's annotations or an owner reference. */
  Optional<String> instanceNamedBy(HasMetadata object) {
    String namespace = namespaced ? Placement.namespaceOf(object) : "";
    return SdkAnnotations.resourceIn(object.getMetadata().getAnnotations())
        .filter(this::isOfOurKind)
        .or(
            () ->
                object.getMetadata().getOwnerReferences().stream()
                    .filter(
                        each ->
                            kind.equals(each.getKind())
                                && apiGroup.equals(groupOf(each.getApiVersion())))
                    .filter(each -> !each.getName().contains("/"))
                    .map(each -> new ResourceKey(apiGroup, kind, namespace, each.getName()))
                    .findFirst())
        .map(ResourceKey::toString);
  }

  private static String groupOf(String apiVersion) {
    return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
  }

  private boolean isOfOurKind(ResourceKey key) {
    return key.kind().equals(kind) && key.apiGroup().equals(apiGroup);
  }

  boolean isCached(ResourceID id) {
    return context.getPrimaryCache().contains(id);
  }

  /** Returns a copy of the cached primary, unless the controller's filter leaves it to another. */
  Optional<P> cached(ResourceID id) {
    ControllerConfiguration<P> controller = context.getControllerConfiguration();
    var filter = controller.getInformerConfig().getGenericFilter();
    return context
        .getPrimaryCache()
        .get(id)
        .filter(primary -> filter == null || filter.accept(primary))
        .map(controller.getConfigurationService().getResourceCloner()::clone);
  }

  /** Returns whether the cache has heard of the deletion of a primary that is being reconciled. */
  boolean isGoing(P primary) {
    return context
        .getPrimaryCache()
        .get(ResourceID.fromResource(primary))
        .filter(now -> isSame(now, primary) && !now.isMarkedForDeletion())
        .isEmpty();
  }

  Optional<P> readAgain(P primary) {
    return read(ResourceID.fromResource(primary)).filter(now -> isSame(now, primary));
  }

  private static boolean isSame(HasMetadata one, HasMetadata other) {
    return one.getMetadata().getUid().equals(other.getMetadata().getUid());
  }

  private boolean isWatched(String namespace) {
    return scope
        .get()
        .namespaces()
        .map(all -> all.contains(namespace))
        .orElseGet(() -> Syntax.isNamespace(namespace));
  }

  Optional<P> read(ResourceID id) {
    return read(context.getClient(), context.getPrimaryResourceClass(), id);
  }

  /** A list, since the client's get takes any proxy's 404 for "gone". */
  static <T extends HasMetadata> Optional<T> read(
      KubernetesClient client, Class<T> type, ResourceID id) {
    var all = client.resources(type);
    var here = id.getNamespace().isPresent() ? all.inNamespace(id.getNamespace().get()) : all;
    String escaped = id.getName().replaceAll("[\\\\,=]", "\\\\$0");
    return here.withField("metadata.name", escaped).list().getItems().stream().findFirst();
  }
}
