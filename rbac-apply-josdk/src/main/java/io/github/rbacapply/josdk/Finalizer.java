package io.github.rbacapply.josdk;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.github.rbacapply.apply.Outcome;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.record.ReservedKeys;
import io.javaoperatorsdk.operator.OperatorException;
import io.javaoperatorsdk.operator.api.config.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The finalizer that holds a resource while it has objects that the garbage collector would leave.
 * The SDK's own is on every resource or on none.
 */
final class Finalizer<P extends HasMetadata> {
  private static final int MOST_ATTEMPTS = 10;

  private final Primaries<P> primaries;
  private final KubernetesClient client;
  private final ControllerConfiguration<P> controller;
  private final String controllers;
  private final String managers;

  private final Duration patience;
  private final Set<String> formerManagers = ConcurrentHashMap.newKeySet();

  /** By UID, the resources whose own objects showed a former manager. */
  private final Set<String> heirs = ConcurrentHashMap.newKeySet();

  private volatile boolean isFree;
  private volatile String name;
  private volatile boolean yieldsToController;

  Finalizer(
      EventSourceContext<P> context, Primaries<P> primaries, String manager, Duration patience) {
    this.primaries = primaries;
    this.client = context.getClient();
    this.controller = context.getControllerConfiguration();
    this.controllers = controller.getFinalizerName();
    this.managers = ReservedKeys.finalizer(manager);
    this.name = managers;
    this.patience = patience;
  }

  /** Chooses the name, for all the dependents that share this finalizer. */
  void serve(List<RbacDependent<P>> dependents) {
    isFree =
        !Iterables.any(dependents, each -> Workflows.usesFinalizer(controller, each.getClass()));
    // Where it is free, the controller's name is the one that other releases know how to remove.
    name =
        isFree && Workflows.rbacDependentsIn(controller) == dependents.size()
            ? controllers
            : managers;
    // After a rollback nobody would remove a second one. A Deleter cleans up under the
    // controller's, and otherwise the sweep follows it.
    yieldsToController =
        !isFree
            && Iterables.any(
                dependents, each -> each.takesOver() || Workflows.cleansUp(controller, each));
  }

  /** Also removes a former manager's finalizer: from this resource, and from others as they go. */
  void succeed(String former, P heir) {
    formerManagers.add(former);
    heirs.add(heir.getMetadata().getUid());
  }

  void forget(P deleted) {
    heirs.remove(deleted.getMetadata().getUid());
  }

  /** Returns the names that these dependents may have set, and that nobody else would remove. */
  private Set<String> oursOn(P resource) {
    var names = new HashSet<>(Set.of(managers));
    if (resource.isMarkedForDeletion() || heirs.contains(resource.getMetadata().getUid())) {
      formerManagers.forEach(each -> names.add(ReservedKeys.finalizer(each)));
    }
    if (isFree && timeLeftForAnother(resource).isEmpty()) {
      names.add(controllers);
    }
    return names;
  }

  /**
   * Returns how long another controller that has set our controller's finalizer still has for its
   * cleanup. The default name is the same for all controllers of a kind. The wait is bounded, since
   * the other may be an earlier release of this one.
   */
  Optional<Duration> timeLeftForAnother(P resource) {
    if (!isFree
        || !resource.hasFinalizer(controllers)
        || !Iterables.any(resource.getMetadata().getManagedFields(), this::isAnothersClaim)) {
      return Optional.empty();
    }
    Instant now = Instant.now();
    String deleted = resource.getMetadata().getDeletionTimestamp();
    Instant from = deleted == null ? now : Instant.parse(deleted);
    return Optional.of(Duration.between(now, from.plus(patience)))
        .filter(left -> !left.isNegative());
  }

  private boolean isAnothersClaim(ManagedFieldsEntry entry) {
    return "Apply".equals(entry.getOperation())
        && !controller.fieldManager().equals(entry.getManager())
        && entry.getFieldsV1() != null
        && entry.getFieldsV1().getAdditionalProperties().get("f:metadata")
            instanceof Map<?, ?> metadata
        && metadata.get("f:finalizers") instanceof Map<?, ?> finalizers
        && finalizers.containsKey("v:\"" + controllers + "\"");
  }

  /** Returns whether an object has a record, and would outlive {@code primary}. */
  static boolean isNeededFor(RbacObject object, HasMetadata primary) {
    String home = Placement.namespaceOf(primary);
    Metadata metadata = object.metadata();
    boolean isCollected =
        (home.isEmpty() || home.equals(object.key().namespace()))
            && Iterables.any(
                metadata.ownerReferences(),
                each -> each.uid().equals(primary.getMetadata().getUid()));
    return !isCollected && Iterables.any(metadata.annotations().keySet(), ReservedKeys::isReserved);
  }

  boolean isOn(P primary) {
    return !Collections.disjoint(primary.getFinalizers(), oursOn(primary))
        || timeLeftForAnother(primary).isPresent();
  }

  /** The controller's own cleanup goes first, since it may need the access. */
  boolean waitsForController(P primary) {
    return !isFree && primary.hasFinalizer(controllers);
  }

  /**
   * Puts the finalizer in place before a write that needs it. Refuses any write for a resource that
   * is going, since its cleanup may be over already.
   */
  void protect(P primary, RbacObject written) {
    if (primaries.isGoing(primary)
        || (isNeededFor(written, primary) && !update(primary, !isCovered(primary)))) {
      throw new OperatorException(
          written.key() + " was not written: its resource is being deleted.");
    }
  }

  /** Returns whether an apply has left an object that would outlive {@code primary}. */
  static boolean isNeededAfter(Report report, HasMetadata primary) {
    return Iterables.any(
        report.outcomes(),
        each ->
            each.failure().isEmpty()
                && each.status() != Outcome.Status.RELEASED
                && each.change()
                    .after()
                    .filter(object -> isNeededFor(object, primary))
                    .isPresent());
  }

  /** Sets or removes the finalizer, if that changes anything. */
  void follow(P primary, boolean needed) {
    update(primary, needed && !isCovered(primary));
  }

  private boolean isCovered(P primary) {
    return yieldsToController && primary.hasFinalizer(controllers);
  }

  /** Returns false if the resource is gone, or is going and can take no new finalizer. */
  @CanIgnoreReturnValue
  private boolean update(P primary, boolean needed) {
    synchronized (primary) {
      P current = primary;
      for (int attempt = 1; current != null; attempt++) {
        Set<String> ours = oursOn(current);
        var wanted = new ArrayList<>(current.getFinalizers());
        wanted.removeIf(each -> ours.contains(each) && !(needed && each.equals(name)));
        if (needed && !wanted.contains(name)) {
          wanted.add(name);
        }
        if (needed && current.isMarkedForDeletion()) {
          return false;
        }
        try {
          if (!wanted.equals(current.getFinalizers())) {
            patch(current, wanted);
          }
          primary.getMetadata().setFinalizers(wanted);
          return true;
        } catch (KubernetesClientException e) {
          if ((e.getCode() != 409 && e.getCode() != 404) || attempt == MOST_ATTEMPTS) {
            throw e;
          }
          current = primaries.readAgain(primary).orElse(null);
        }
      }
      return false;
    }
  }

  /** The reconciler goes on with this very object, so it must not be left with a stale version. */
  private void patch(P resource, List<String> finalizers) {
    var metadata =
        Map.of(
            "resourceVersion",
            resource.getMetadata().getResourceVersion(),
            "finalizers",
            finalizers);
    P stored =
        client
            .resource(resource)
            .patch(
                PatchContext.of(PatchType.JSON_MERGE),
                client.getKubernetesSerialization().asJson(Map.of("metadata", metadata)));
    if (stored != null) {
      resource.getMetadata().setResourceVersion(stored.getMetadata().getResourceVersion());
    }
  }
}
