package io.github.rbacapply.josdk;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fabric8.kubernetes.api.model.HasMetadata;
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
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The finalizer that holds a resource while it has objects that the garbage collector would leave.
 * The SDK's own is on every resource or on none.
 */
final class Finalizer<P extends HasMetadata> {
  private static final int MOST_ATTEMPTS = 10;

  private final Primaries<P> primaries;
  private final KubernetesClient client;
  private final String controllers;
  private final String name;

  /** The names that this dependent may have set, and that nobody else would remove. */
  private final Set<String> ours;

  Finalizer(
      EventSourceContext<P> context, Primaries<P> primaries, String manager, Class<?> dependent) {
    ControllerConfiguration<P> controller = context.getControllerConfiguration();
    String managers = ReservedKeys.finalizer(manager);
    this.primaries = primaries;
    this.client = context.getClient();
    this.controllers = controller.getFinalizerName();
    // Where it is free, the controller's name is the one that other releases know how to remove.
    boolean isFree = !Workflows.usesFinalizer(controller, dependent);
    this.ours = isFree ? Set.of(managers, controllers) : Set.of(managers);
    this.name = isFree && Workflows.rbacDependentsIn(controller) == 1 ? controllers : managers;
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

  boolean holdsDeletionOf(P primary) {
    return primary.isMarkedForDeletion() && !Collections.disjoint(primary.getFinalizers(), ours);
  }

  /** The controller's own cleanup goes first, since it may need the access. */
  boolean waitsForController(P primary) {
    return !ours.contains(controllers) && primary.hasFinalizer(controllers);
  }

  /** Puts the finalizer in place before a write that needs it. */
  void protect(P primary, RbacObject written) {
    if (isNeededFor(written, primary)) {
      // The cleanup may be over already, and would not come again.
      if (primaries.isGoing(primary) || !update(primary, /* needed= */ true)) {
        throw new OperatorException(
            written.key() + " was not written: its resource is being deleted.");
      }
    }
  }

  /** Makes the finalizer agree with what an apply has left. */
  void follow(P primary, Report report) {
    boolean needed =
        Iterables.any(
            report.outcomes(),
            each ->
                each.failure().isEmpty()
                    && each.status() != Outcome.Status.RELEASED
                    && each.change()
                        .after()
                        .filter(object -> isNeededFor(object, primary))
                        .isPresent());
    if (needed || report.isSuccess()) {
      update(primary, needed);
    }
  }

  void remove(P primary) {
    update(primary, /* needed= */ false);
  }

  /** Returns false if the resource is gone, or is going and can take no new finalizer. */
  @CanIgnoreReturnValue
  private boolean update(P primary, boolean needed) {
    synchronized (primary) {
      P current = primary;
      for (int attempt = 1; current != null; attempt++) {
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
