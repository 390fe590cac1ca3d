package io.github.rbacapply.josdk;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.github.rbacapply.internal.text.Syntax;
import io.github.rbacapply.model.ResourceKey;
import io.github.rbacapply.model.Scope;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.util.Collection;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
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

  /** The instances that need no second question, such as those that a label selector leaves out. */
  private final Set<String> confirmed = ConcurrentHashMap.newKeySet();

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
        .filter(key -> key.kind().equals(kind) && key.apiGroup().equals(apiGroup))
        .filter(key -> namespaced ? isWatched(key.namespace()) : key.namespace().isEmpty())
        .map(key -> new ResourceID(key.name(), namespaced ? key.namespace() : null));
  }

  /** Returns whether all are known to exist, and forgets the answers about any other. */
  boolean allExist(Collection<String> instances) {
    confirmed.retainAll(Set.copyOf(instances));
    try {
      return instances.stream().allMatch(this::mayExist);
    } catch (KubernetesClientException e) {
      return false; // The sweep asks again, reports the failure, and goes on with the others.
    }
  }

  /** Has the server asked again about {@code instance}. */
  void doubt(String instance) {
    confirmed.remove(instance);
  }

  boolean isCached(ResourceID id) {
    return context.getPrimaryCache().contains(id);
  }

  /**
   * Returns false only if the instance is this controller's, and the server says that it is gone.
   */
  boolean mayExist(String instance) {
    Optional<ResourceID> uncached = idOf(instance).filter(id -> !isCached(id));
    // Noted before the question, so that a doubt that comes meanwhile is not lost.
    if (uncached.isEmpty() || !confirmed.add(instance)) {
      return true;
    }
    boolean exists = false;
    try {
      exists = isOnServer(uncached.get());
      return exists;
    } finally {
      if (!exists) {
        doubt(instance);
      }
    }
  }

  private boolean isWatched(String namespace) {
    return scope
        .get()
        .namespaces()
        .map(all -> all.contains(namespace))
        .orElseGet(() -> Syntax.isNamespace(namespace));
  }

  /** A list, since the client's get takes any proxy's 404 for "gone". */
  private boolean isOnServer(ResourceID id) {
    var all = context.getClient().resources(context.getPrimaryResourceClass());
    var here = id.getNamespace().isPresent() ? all.inNamespace(id.getNamespace().get()) : all;
    String escaped = id.getName().replaceAll("[\\\\,=]", "\\\\$0");
    return !here.withField("metadata.name", escaped).list().getItems().isEmpty();
  }
}
