package io.github.rbacapply.josdk;

import com.google.common.collect.MapMaker;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.fabric8.Fabric8Client;
import io.github.rbacapply.fabric8.Fabric8Models;
import io.github.rbacapply.internal.http.DaemonThreads;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.Scope;
import io.javaoperatorsdk.operator.api.config.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.config.NamespaceChangeable;
import io.javaoperatorsdk.operator.api.reconciler.Constants;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.health.Status;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.EventProcessor;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import io.javaoperatorsdk.operator.processing.event.source.ResourceEventAware;
import io.javaoperatorsdk.operator.processing.event.source.timer.TimerEventSource;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Ties one dependent's informers, applier and sweep to its controller's life and namespaces. */
final class RbacEventSource<P extends HasMetadata> extends AbstractEventSource<RbacResult, P>
    implements NamespaceChangeable, ResourceEventAware<P> {
  private final EventSourceContext<P> context;
  private final String manager;
  private final Set<Kind> kinds;
  private final RbacApplier.Builder builder;
  private final StatusWriter status;
  private final Primaries<P> primaries;
  private final Sweeper sweeper;
  private final TimerEventSource<P> timer = new TimerEventSource<>();

  /** By UID. A policy is shared with the cache's verdict, and goes when that does. */
  private final Map<String, Policy> policies = new MapMaker().weakValues().makeMap();

  private volatile Scope scope;
  private volatile @Nullable Running running;

  private record Running(SharedInformers.Share share, RbacApplier applier) {}

  RbacEventSource(
      EventSourceContext<P> context,
      String manager,
      Set<Kind> kinds,
      Consumer<RbacApplier.Builder> configure) {
    // The SDK refuses a second source of one name, and a second dependent would prune the first's.
    super(
        RbacResult.class, "the one RbacDependent that a workflow may have for manager " + manager);
    this.context = context;
    this.manager = manager;
    this.kinds = kinds;
    this.builder =
        RbacApplier.on(Fabric8Client.cluster(context.getClient()))
            .executor(DaemonThreads.pool("rbac-apply-%d"));
    configure.accept(builder);
    this.status = new StatusWriter(context.getClient(), manager);
    this.primaries = new Primaries<>(context, () -> scope);
    this.sweeper = new Sweeper(this::isLeading, this::sweep);
    ControllerConfiguration<P> controller = context.getControllerConfiguration();
    this.scope =
        scopeOf(
            controller.getInformerConfig().watchAllNamespaces()
                ? Set.of(Constants.WATCH_ALL_NAMESPACES)
                : controller.getEffectiveNamespaces());
  }

  /** Waits for the informers, so that the first reconciles need not read the server. */
  @Override
  public synchronized void start() {
    if (running == null) {
      timer.setEventHandler(getEventHandler());
      timer.start();
      sweeper.start();
      use(SharedInformers.join(context.getClient(), manager, scope, this::onChange));
      super.start();
    }
  }

  @Override
  public synchronized void stop() {
    Running stopped = running;
    if (stopped != null) {
      running = null;
      super.stop();
      stopped.share().leave();
      sweeper.stop();
      timer.stop();
    }
  }

  @Override
  public synchronized void changeNamespaces(Set<String> namespaces) {
    scope = scopeOf(namespaces);
    if (running != null) {
      SharedInformers.Share share = running.share();
      share.changeScope(scope);
      use(share);
    }
  }

  @Override
  public Status getStatus() {
    Running now = running;
    if (now == null || now.share().informers().failure().isPresent()) {
      return Status.UNHEALTHY;
    }
    return now.share().informers().isSynced() ? Status.HEALTHY : Status.UNKNOWN;
  }

  /** A result belongs to one reconcile. See {@link RbacResult#in}. */
  @Override
  public Set<RbacResult> getSecondaryResources(P primary) {
    return Set.of();
  }

  @Override
  public void onResourceCreated(P primary) {
    sweeper.createdAgain(ownerOf(primary));
  }

  @Override
  public void onResourceDeleted(P primary) {
    timer.cancelOnceSchedule(ResourceID.fromResource(primary));
    status.forget(primary);
    sweeper.suspect(ownerOf(primary));
  }

  RbacApplier applier() {
    return running().applier();
  }

  StatusWriter status() {
    return status;
  }

  /**
   * Returns the policy with the primary's owner and owner reference, which its life does not
   * change.
   */
  Policy policyFor(P primary) {
    OwnerReference reference = Fabric8Models.toControllerReference(primary);
    return policies.computeIfAbsent(
        reference.uid(),
        uid -> {
          Policy owned = Policy.defaults().ownedBy(ownerOf(primary));
          String namespace = Placement.namespaceOf(primary);
          return namespace.isEmpty()
              ? owned.withClusterScopedOwnerReference(reference)
              : owned.withOwnerReference(reference, namespace);
        });
  }

  private Owner ownerOf(P primary) {
    return Fabric8Models.toOwner(manager, primary);
  }

  void watchNamespaces() {
    running().share().informers().watchNamespaces();
  }

  void cleanedUp(P primary) {
    if (primary.isMarkedForDeletion()) {
      sweeper.cleanedUp(ownerOf(primary));
    }
  }

  void reschedule(P primary, Optional<Duration> delay) {
    ResourceID id = ResourceID.fromResource(primary);
    if (delay.isPresent() && timer.isRunning()) {
      timer.scheduleOnce(id, delay.get().toMillis());
    } else {
      timer.cancelOnceSchedule(id);
    }
  }

  private void use(SharedInformers.Share share) {
    running = new Running(share, builder.within(scope).cache(share.informers().cache()).build());
    share.awaitSync(
        context.getControllerConfiguration().getConfigurationService().cacheSyncTimeout());
    // Shared informers may have named these before this controller listened.
    share.informers().owners().stream()
        .filter(owner -> !primaries.seemsToExist(owner.instance()))
        .forEach(sweeper::suspect);
  }

  private void onChange(Owner owner) {
    primaries
        .idOf(owner.instance())
        .ifPresent(
            id -> {
              if (primaries.isCached(id)) {
                getEventHandler().handleEvent(new Event(id));
              } else {
                sweeper.suspect(owner);
              }
            });
  }

  /** The SDK starts event sources on every replica, and processes events only on the leader. */
  private boolean isLeading() {
    return running != null
        && (!(getEventHandler() instanceof EventProcessor<?> processor) || processor.isRunning());
  }

  private Report sweep() {
    return applier().sweepAllExcept(manager, primaries::mayExist);
  }

  private Scope scopeOf(Set<String> namespaces) {
    return (namespaces.contains(Constants.WATCH_ALL_NAMESPACES)
            ? Scope.all()
            : Scope.of(namespaces).withClusterScoped())
        .limitedTo(kinds);
  }

  private Running running() {
    Running now = running;
    if (now == null) {
      throw new IllegalStateException(name() + " is not running. Start its controller first.");
    }
    return now;
  }
}
