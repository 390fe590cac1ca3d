package io.github.rbacapply.josdk;

import com.google.common.collect.Iterables;
import com.google.common.collect.MapMaker;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.record.ReservedKeys;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.time.Duration;
import java.util.Map;

/** Removes the objects of each deleted resource that our finalizer holds, and then lets it go. */
final class Cleanups<P extends HasMetadata> {
  private final RbacEventSource<P> source;
  private final EventSourceContext<P> context;
  private final Primaries<P> primaries;
  private final Finalizer<P> finalizer;
  private final Chores chores;
  private final Map<ResourceID, Object> locks = new MapMaker().weakValues().makeMap();

  Cleanups(
      RbacEventSource<P> source,
      EventSourceContext<P> context,
      Primaries<P> primaries,
      Finalizer<P> finalizer,
      Chores chores) {
    this.source = source;
    this.context = context;
    this.primaries = primaries;
    this.finalizer = finalizer;
    this.chores = chores;
  }

  void beginIfDue(P primary) {
    if (holdsDeletionOf(primary)) {
      cleanUpAfter(Duration.ZERO, primary);
    }
  }

  /**
   * A cleanup runs beside the SDK's reconciles, and must not overlap one of a resource of its name.
   */
  Object lockOf(P primary) {
    return locks.computeIfAbsent(ResourceID.fromResource(primary), id -> new Object());
  }

  /** Under a former name, our finalizer was another. */
  private boolean holdsDeletionOf(P primary) {
    return primary.isMarkedForDeletion()
        && (finalizer.isOn(primary)
            || ((source.isNamedAfterItsClass() || source.takesOver())
                && Iterables.any(primary.getFinalizers(), ReservedKeys::isReserved)));
  }

  private void cleanUpAfter(Duration pause, P primary) {
    ResourceID id = ResourceID.fromResource(primary);
    chores.schedule("The cleanup of " + source.ownerOf(primary), pause, () -> cleanUp(id));
  }

  private boolean cleanUp(ResourceID id) {
    P primary = primaries.cached(id).filter(this::holdsDeletionOf).orElse(null);
    if (primary == null) {
      return true;
    }
    if (finalizer.waitsForController(primary)) {
      // Newer SDKs tell no event source of their own writes, such as the removal of that finalizer.
      cleanUpAfter(Chores.SOON, primary);
      return true;
    }
    // The controller watches a new namespace before we do.
    if (primaries.idOf(source.ownerOf(primary).instance()).isEmpty()) {
      return false;
    }
    synchronized (lockOf(primary)) {
      if (primaries.cached(id).filter(this::holdsDeletionOf).isEmpty()) {
        return true; // It has gone meanwhile, and the objects may be a namesake's.
      }
      Part<P> main = source.parts().get(0);
      Report report =
          main.cleanUp(primary, CleanupContext.of(primary, context), /* isInWorkflow= */ false);
      main.dependent().report(RbacResult.of(report, primary, source.status()));
      if (report.isSuccess()) {
        // Asked first, since the time may run out during the update.
        finalizer
            .timeLeftForAnother(primary)
            .ifPresent(left -> cleanUpAfter(left.plus(Chores.SOON), primary));
        finalizer.follow(primary, /* needed= */ false);
      }
      return report.isSuccess();
    }
  }
}
