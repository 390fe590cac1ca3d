package io.github.rbacapply.josdk;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import com.google.common.collect.MapMaker;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.RbacInformers;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.cluster.DaemonThreads;
import io.github.rbacapply.fabric8.Fabric8Client;
import io.github.rbacapply.fabric8.Fabric8Models;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.RbacObject;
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
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Ties one dependent's informers, applier and sweep to its controller's life and namespaces. */
final class RbacEventSource<P extends HasMetadata> extends AbstractEventSource<RbacResult, P>
    implements NamespaceChangeable, ResourceEventAware<P> {
  /** Only for {@link #requireNoRival}. The SDK gives two controllers no object to meet at. */
  private static final Set<RbacEventSource<?>> STARTED = ConcurrentHashMap.newKeySet();

  private final EventSourceContext<P> context;
  private final String manager;
  private final RbacDependent<P> dependent;
  private final WatchedKinds kinds;
  private final RbacApplier.Builder builder;
  private final StatusWriter status;
  private final Primaries<P> primaries;
  private final Leftovers leftovers;
  private final Chores chores = new Chores(this::isLeading);

  /** Null if the SDK cleans up under its own. */
  private final @Nullable Finalizer<P> finalizer;

  private final TimerEventSource<P> timer = new TimerEventSource<>();

  /** By UID. A policy is shared with the cache's verdict, and goes when that does. */
  private final Map<String, Policy> policies = new MapMaker().weakValues().makeMap();

  /** By UID. A cleanup runs beside the SDK's reconciles, and must not overlap its resource's. */
  private final Map<String, Object> locks = new MapMaker().weakValues().makeMap();

  private volatile Set<String> namespaces = Set.of();
  private volatile Scope scope = Scope.of();

  /** Null also while there is nothing to watch. */
  private volatile @Nullable Running running;

  private record Running(RbacInformers informers, Scope scope, RbacApplier applier) {}

  RbacEventSource(EventSourceContext<P> context, String manager, RbacDependent<P> dependent) {
    // The SDK refuses a second source of one name, and a second dependent would prune the first's.
    super(
        RbacResult.class, "the one RbacDependent that a workflow may have for manager " + manager);
    this.context = context;
    this.manager = manager;
    this.dependent = dependent;
    this.kinds = new WatchedKinds(context.getClient());
    this.builder =
        RbacApplier.on(Fabric8Client.cluster(context.getClient()))
            .executor(DaemonThreads.pool("rbac-apply-%d"));
    dependent.configure(builder);
    this.status = new StatusWriter(context.getClient(), manager);
    this.primaries = new Primaries<>(context, () -> scope);
    this.leftovers = new Leftovers(primaries, dependent.timeForARestore());
    this.finalizer =
        Workflows.cleansUp(context.getControllerConfiguration(), dependent)
            ? null
            : new Finalizer<>(context, primaries, manager, dependent.getClass());
  }

  /** Waits for the informers, so that the first reconciles need not read the server. */
  @Override
  public synchronized void start() {
    if (!isRunning()) {
      timer.setEventHandler(getEventHandler());
      timer.start();
      chores.start();
      super.start();
      STARTED.add(this);
      // After a restart the SDK too is back at the configured namespaces.
      ControllerConfiguration<P> controller = context.getControllerConfiguration();
      Set<String> configured =
          controller.getInformerConfig().watchAllNamespaces()
              ? Set.of(Constants.WATCH_ALL_NAMESPACES)
              : controller.getEffectiveNamespaces();
      kinds.addListable(scopeOf(configured));
      changeNamespaces(configured);
      context.getPrimaryCache().list().forEach(this::onResourceCreated);
      awaitSync(running().informers(), controller.getConfigurationService().cacheSyncTimeout());
      leftovers.foundAtStart(instancesWithObjects());
      sweepAfter(Chores.SOON);
    }
  }

  @Override
  public synchronized void stop() {
    if (isRunning()) {
      super.stop();
      STARTED.remove(this);
      leave();
      chores.stop();
      timer.stop();
    }
  }

  /** Does not wait, since the controller stands still meanwhile. */
  @Override
  public synchronized void changeNamespaces(Set<String> namespaces) {
    this.namespaces = Set.copyOf(namespaces);
    watch();
    if (!kinds.areAll()) {
      chores.schedule(
          "The review of the operator's rights", Duration.ofSeconds(30), this::watchListable);
    }
  }

  /** Watches the bundle's kinds too, from now on. */
  void watchKindsOf(Bundle desired) {
    kinds.addThoseOf(desired);
    Running now = running();
    if (!kinds.limit(Scope.all()).kinds().equals(now.scope().kinds())) {
      watch();
    }
  }

  /** Rights can arrive after the operator has started. */
  private boolean watchListable() {
    kinds.addListable(scopeOf(namespaces));
    watchKindsOf(Bundle.of());
    return kinds.areAll();
  }

  private synchronized void watch() {
    scope = kinds.limit(scopeOf(namespaces));
    if (namespaces.isEmpty() || !isRunning()) {
      leave();
      return;
    }
    RbacInformers informers;
    if (running == null) {
      informers =
          RbacInformers.on(Fabric8Client.cluster(context.getClient()))
              .within(scope)
              .ofManager(manager)
              .start(this::onChange);
    } else {
      informers = running.informers();
      informers.changeScope(scope);
    }
    running = new Running(informers, scope, builder.within(scope).informers(informers).build());
    sweepAfter(Chores.SOON);
  }

  /** Waits until all is listed or something fails. Either way the applier knows what to trust. */
  private static void awaitSync(RbacInformers informers, Duration timeout) {
    long deadline = System.nanoTime() + timeout.toNanos();
    while (!informers.isSynced()
        && informers.failure().isEmpty()
        && deadline - System.nanoTime() > 0
        && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
    }
  }

  /**
   * As with the SDK's own informers, one that fails does not fail the operator's probes: a tenant
   * can cause that, and a restart would not help.
   */
  @Override
  public Status getStatus() {
    Running now = running;
    if (!isRunning()) {
      return Status.UNHEALTHY;
    }
    return now == null || now.informers().isSynced() ? Status.HEALTHY : Status.UNKNOWN;
  }

  /** A result belongs to one reconcile. See {@link RbacResult#in}. */
  @Override
  public Set<RbacResult> getSecondaryResources(P primary) {
    return Set.of();
  }

  @Override
  public void onResourceDeleted(P primary) {
    timer.cancelOnceSchedule(ResourceID.fromResource(primary));
    status.forget(primary);
    leftovers.sawDeleted(ownerOf(primary).instance());
    sweepAfter(Chores.SOON);
  }

  @Override
  public void onResourceCreated(P primary) {
    if (finalizer != null && finalizer.holdsDeletionOf(primary)) {
      cleanUpAfter(Duration.ZERO, primary, finalizer);
    }
  }

  @Override
  public void onResourceUpdated(P primary, P before) {
    onResourceCreated(primary);
  }

  /**
   * Runs {@code apply} with a hook for its applier, under the finalizer if it turns out to need
   * one.
   */
  Report underFinalizer(P primary, Function<Consumer<RbacObject>, Report> apply) {
    if (finalizer == null) {
      return apply.apply(object -> {});
    }
    synchronized (lockOf(primary)) {
      Report report = apply.apply(object -> finalizer.protect(primary, object));
      finalizer.follow(primary, report);
      return report;
    }
  }

  private void cleanUpAfter(Duration pause, P primary, Finalizer<P> finalizer) {
    ResourceID id = ResourceID.fromResource(primary);
    chores.schedule("The cleanup of " + ownerOf(primary), pause, () -> cleanUp(id, finalizer));
  }

  private boolean cleanUp(ResourceID id, Finalizer<P> finalizer) {
    P primary = primaries.cached(id).filter(finalizer::holdsDeletionOf).orElse(null);
    if (primary == null) {
      return true;
    }
    if (finalizer.waitsForController(primary)) {
      // Newer SDKs tell no event source of their own writes, such as the removal of that finalizer.
      cleanUpAfter(Chores.SOON, primary, finalizer);
      return true;
    }
    synchronized (lockOf(primary)) {
      // The controller watches a new namespace before we do.
      boolean isClean =
          primaries.idOf(ownerOf(primary).instance()).isPresent()
              && dependent.cleanUpOutsideWorkflow(primary, CleanupContext.of(primary, context));
      if (isClean) {
        finalizer.remove(primary);
      }
      return isClean;
    }
  }

  private Object lockOf(P primary) {
    return locks.computeIfAbsent(primary.getMetadata().getUid(), uid -> new Object());
  }

  RbacApplier applier() {
    return running().applier();
  }

  /**
   * Returns the applier for the namespaces in which a primary lives, desires something or is known
   * to have something. A tenant who takes the operator's rights in another cannot then fail it.
   * Whatever the informers show later leads to a reconcile or a sweep.
   */
  RbacApplier applierAround(P primary, Owner owner, Bundle desired) {
    Running now = running();
    Set<String> watched = now.scope().namespaces().orElse(Set.of());
    if (watched.size() <= 1 || !watched.contains(Placement.namespaceOf(primary))) {
      return now.applier();
    }
    var namespaces = new HashSet<>(Set.of(Placement.namespaceOf(primary)));
    desired.objects().forEach(object -> namespaces.add(object.key().namespace()));
    now.informers().objectsOf(owner).forEach(key -> namespaces.add(key.namespace()));
    namespaces.retainAll(watched);
    return now.applier().within(Scope.of(namespaces).withClusterScoped());
  }

  /**
   * Returns whether a cleanup may rest on the informers. It does not wait for a namespace in which
   * the operator has lost its rights, since it could remove nothing there.
   */
  boolean knowsWhereObjectsAre() {
    RbacInformers informers = running().informers();
    return informers.isSynced()
        || informers.failure().filter(why -> why.reason() == Reason.FORBIDDEN).isPresent();
  }

  Bundle partInScope(Bundle bundle) {
    return Bundle.of(bundle.objects().stream().filter(each -> scope.contains(each.key())).toList());
  }

  /** Two controllers would be one owner, and prune each other's objects without end. */
  void requireNoRival(P primary) {
    if (Iterables.any(
        STARTED,
        other ->
            other != this
                && other.context.getClient() == context.getClient()
                && other.manager.equals(manager)
                && other.reconciles(ownerOf(primary)))) {
      throw new InvalidInputException(
          "Two controllers apply the RBAC of %s, and would prune each other's objects. Give each controller its own manager()."
              .formatted(ownerOf(primary)));
    }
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

  Owner ownerOf(P primary) {
    return Fabric8Models.toOwner(manager, primary);
  }

  void watchNamespaces() {
    running().informers().watchNamespaces();
  }

  void reschedule(P primary, Optional<Duration> delay) {
    ResourceID id = ResourceID.fromResource(primary);
    if (delay.isPresent() && timer.isRunning()) {
      timer.scheduleOnce(id, delay.get().toMillis());
    } else {
      timer.cancelOnceSchedule(id);
    }
  }

  private void leave() {
    Running left = running;
    running = null;
    if (left != null) {
      left.informers().close();
    }
  }

  private boolean reconciles(Owner owner) {
    return primaries.idOf(owner.instance()).filter(primaries::isCached).isPresent();
  }

  private void onChange(Owner owner) {
    primaries
        .idOf(owner.instance())
        .ifPresent(
            id -> {
              if (primaries.isCached(id)) {
                getEventHandler().handleEvent(new Event(id));
              } else {
                leftovers.doubt(owner.instance());
                sweepAfter(Chores.SOON);
              }
            });
  }

  /** The SDK starts event sources on every replica, and processes events only on the leader. */
  private boolean isLeading() {
    return running != null
        && (!(getEventHandler() instanceof EventProcessor<?> processor) || processor.isRunning());
  }

  private void sweepAfter(Duration pause) {
    chores.schedule("The sweep", pause, this::sweep);
  }

  private boolean sweep() {
    Running now = running();
    boolean swept =
        leftovers.sweep(
            this::instancesWithObjects,
            mayExist -> now.applier().sweepAllExcept(manager, mayExist).isSuccess());
    if (swept) {
      leftovers.nextDue().ifPresent(left -> sweepAfter(Comparators.max(left, Chores.SOON)));
    }
    return swept;
  }

  private Set<String> instancesWithObjects() {
    return running().informers().owners().stream().map(Owner::instance).collect(toSet());
  }

  private static Scope scopeOf(Set<String> namespaces) {
    return namespaces.contains(Constants.WATCH_ALL_NAMESPACES)
        ? Scope.all()
        : Scope.of(namespaces).withClusterScoped();
  }

  private Running running() {
    Running now = running;
    if (now == null) {
      throw new IllegalStateException(name() + " is not running. Start its controller first.");
    }
    return now;
  }
}
