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

  /** The names that these dependents may have set, and that nobody else would remove. */
  private final Set<String> ours = ConcurrentHashMap.newKeySet();

  private volatile String name;
  private volatile boolean yieldsToController;

  Finalizer(EventSourceContext<P> context, Primaries<P> primaries, String manager) {
    this.primaries = primaries;
    this.client = context.getClient();
    this.controller = context.getControllerConfiguration();
    this.controllers = controller.getFinalizerName();
    this.managers = ReservedKeys.finalizer(manager);
    this.name = managers;
    ours.add(managers);
  }

  /** Chooses the name, for all the dependents that share this finalizer. */
  void serve(List<RbacDependent<P>> dependents) {
    // Where it is free, the controller's name is the one that other releases know how to remove.
    boolean isFree =
        !Iterables.any(dependents, each -> Workflows.usesFinalizer(controller, each.getClass()));
    if (isFree) {
      ours.add(controllers);
    } else {
      ours.remove(controllers);
    }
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

  /** Also removes the finalizer of a former manager. */
  void succeed(String former) {
    ours.add(ReservedKeys.finalizer(former));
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
    return !Collections.disjoint(primary.getFinalizers(), ours);
  }

  /** The controller's own cleanup goes first, since it may need the access. */
  boolean waitsForController(P primary) {
    return !ours.contains(controllers) && primary.hasFinalizer(controllers);
  }

  /** Puts the finalizer in place before a write that needs it. */
  void protect(P primary, RbacObject written) {
    if (isNeededFor(written, primary)) {
      // The cleanup may be over already, and would not come again.
      if (primaries.isGoing(primary) || !update(primary, !isCovered(primary))) {
        throw new OperatorException(
            written.key() + " was not written: its resource is being deleted.");
      }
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
