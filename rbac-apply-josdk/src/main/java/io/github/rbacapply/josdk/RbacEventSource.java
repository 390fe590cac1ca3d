package io.github.rbacapply.josdk;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.MapMaker;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.rbac.RoleBuilder;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.RbacInformers;
import io.github.rbacapply.cluster.DaemonThreads;
import io.github.rbacapply.fabric8.Fabric8Client;
import io.github.rbacapply.fabric8.Fabric8Models;
import io.github.rbacapply.json.ListPage;
import io.github.rbacapply.json.ObjectReader;
import io.github.rbacapply.json.ObjectWriter;
import io.github.rbacapply.merge.Merge;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.SdkPart;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.javaoperatorsdk.operator.api.config.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.config.NamespaceChangeable;
import io.javaoperatorsdk.operator.api.reconciler.Constants;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.health.Status;
import io.javaoperatorsdk.operator.processing.event.Event;
import io.javaoperatorsdk.operator.processing.event.EventProcessor;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.AbstractEventSource;
import io.javaoperatorsdk.operator.processing.event.source.ResourceEventAware;
import io.javaoperatorsdk.operator.processing.event.source.timer.TimerEventSource;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ties one manager's parts and informers to their controller's life and namespaces. */
final class RbacEventSource<P extends HasMetadata> extends AbstractEventSource<RbacResult, P>
    implements NamespaceChangeable, ResourceEventAware<P> {
  /** The SDK gives two dependents, or two controllers, no object to meet at. */
  private static final Set<RbacEventSource<?>> ALL =
      Collections.newSetFromMap(new MapMaker().weakKeys().makeMap());

  private final EventSourceContext<P> context;
  private final String manager;
  private final boolean isNamedAfterItsClass;
  private final RbacDependent<P> first;
  private final WatchedKinds kinds;
  private final ExecutorService threads = DaemonThreads.pool("rbac-apply-%d");
  private final Map<Part<P>, RbacApplier.Builder> builders = new HashMap<>();
  private final StatusWriter status;
  private final Primaries<P> primaries;
  private final Sweeper sweeper;
  private final Cleanups<P> cleanups;
  private final Inheritance inheritance;
  private final OtherDependents<P> otherDependents;
  private final Finalizer<P> finalizer;
  private final Chores chores = new Chores(this::isLeading);
  private final TimerEventSource<P> timer = new TimerEventSource<>();

  /** By UID. A policy is shared with the cache's verdict, and goes when that does. */
  private final Map<String, Policy> policies = new MapMaker().weakValues().makeMap();

  /** The main one is first. */
  private volatile List<Part<P>> parts = List.of();

  private volatile Set<String> namespaces = Set.of();
  private volatile Scope scope = Scope.of();
  private volatile boolean isStarting;

  /** Null also while there is nothing to watch. */
  private volatile @Nullable Running running;

  private record Running(
      RbacInformers informers, Scope scope, Map<Part<?>, RbacApplier> appliers) {}

  private RbacEventSource(EventSourceContext<P> context, String manager, RbacDependent<P> first) {
    super(RbacResult.class, "the RbacDependents of manager " + manager);
    threads.execute(RbacEventSource::loadClasses);
    ControllerConfiguration<P> controller = context.getControllerConfiguration();
    this.context = context;
    this.manager = manager;
    this.isNamedAfterItsClass = Workflows.isNameOfReconciler(manager, controller);
    this.first = first;
    this.kinds = new WatchedKinds(context.getClient(), threads);
    this.status = new StatusWriter(context.getClient(), manager);
    this.primaries = new Primaries<>(context, () -> scope);
    this.inheritance = new Inheritance(context.getClient(), manager, primaries, this::onInherited);
    this.otherDependents =
        new OtherDependents<>(
            controller, name -> Iterables.any(parts, part -> part.name().equals(name)));
    this.finalizer = new Finalizer<>(context, primaries, manager, first.timeForARestore());
    var leftovers = new Leftovers(primaries, first.timeForARestore());
    this.sweeper = new Sweeper(this, manager, leftovers, inheritance, chores);
    this.cleanups = new Cleanups<>(this, context, primaries, finalizer, chores);
  }

  /** Done while the SDK lists the resources, this takes a few tenths of a second off the start. */
  private static void loadClasses() {
    Binding sample =
        Binding.of(ObjectKey.roleBinding("a", "a"), RoleRef.role("a"), Subject.user("a"));
    Policy owned = Policy.defaults().ownedBy(Owner.of("a"));
    RbacObject created = Merge.object(sample, null, owned).after().orElseThrow();
    Stored read =
        ObjectReader.read(
            Kind.ROLE_BINDING, ListPage.parseItem(ObjectWriter.write(created, "").toString()));
    var unused = Merge.object(sample, read, owned);
    var unusedBundle =
        Fabric8Models.toBundle(
            List.of(new RoleBuilder().withNewMetadata().withName("a").endMetadata().build()));
  }

  /** Makes a dependent a part of its controller's source for that manager. */
  @SuppressWarnings("unchecked") // A source with that context has its type of primary.
  static <P extends HasMetadata> Part<P> join(
      EventSourceContext<P> context, String manager, RbacDependent<P> dependent) {
    RbacEventSource<P> source =
        ALL.stream()
            .filter(each -> each.context == context && each.manager.equals(manager))
            .map(each -> (RbacEventSource<P>) each)
            .findAny()
            .orElseGet(() -> new RbacEventSource<>(context, manager, dependent));
    ALL.add(source);
    return source.add(dependent);
  }

  private synchronized Part<P> add(RbacDependent<P> dependent) {
    var part = new Part<>(this, dependent);
    var builder = RbacApplier.on(Fabric8Client.cluster(context.getClient())).executor(threads);
    dependent.configure(builder);
    builders.put(part, builder);
    parts =
        Stream.concat(parts.stream(), Stream.of(part))
            .sorted(
                comparing(Part::name, Workflows.mainFirst(context.getControllerConfiguration())))
            .toList();
    finalizer.serve(parts.stream().map(Part::dependent).toList());
    return part;
  }

  /** Waits for the informers, so that the first reconciles need not read the server. */
  @Override
  public synchronized void start() {
    if (!isRunning()) {
      timer.setEventHandler(getEventHandler());
      timer.start();
      chores.start();
      super.start();
      // After a restart the SDK too is back at the configured namespaces.
      ControllerConfiguration<P> controller = context.getControllerConfiguration();
      Set<String> configured =
          controller.getInformerConfig().watchAllNamespaces()
              ? Set.of(Constants.WATCH_ALL_NAMESPACES)
              : controller.getEffectiveNamespaces();
      kinds.addListable(scopeOf(configured));
      // A resource that a filter rejects is not reconciled at the start, unless its objects ask.
      isStarting =
          controller.getInformerConfig().getOnAddFilter() == null
              && controller.getInformerConfig().getGenericFilter() == null;

      changeNamespaces(configured);
      context.getPrimaryCache().list().forEach(this::onResourceCreated);
      awaitSync(running().informers(), controller.getConfigurationService().cacheSyncTimeout());
      isStarting = false;
      sweeper.start();
    }
  }

  @Override
  public synchronized void stop() {
    if (isRunning()) {
      super.stop();
      inheritance.forgetSearchesOutside(Scope.of());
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
    if (!kinds.addThoseOf(desired, running().scope())) {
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
              .start(this::onChange, this::onOwnCreate);
    } else {
      informers = running.informers();
      informers.changeScope(scope);
    }
    var appliers = new HashMap<Part<?>, RbacApplier>();
    builders.forEach(
        (part, builder) -> appliers.put(part, builder.within(scope).informers(informers).build()));
    running = new Running(informers, scope, appliers);
    if (takesOver()) {
      // As a chore it waits for the leadership, so the earlier release has made its last object.
      inheritance.forgetSearchesOutside(scope);
      chores.schedule(
          "The search for an earlier release's objects",
          Duration.ZERO,
          () -> inheritance.search(scope));
    }
    if (!isStarting) { // Otherwise the start schedules it, for when it can remove something.
      sweeper.sweepSoon();
    }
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
    Owner owner = ownerOf(primary);
    parts.forEach(part -> part.forget(owner));
    finalizer.forget(primary);
    sweeper.sawDeleted(owner.instance());
  }

  @Override
  public void onResourceCreated(P primary) {
    cleanups.beginIfDue(primary);
  }

  @Override
  public void onResourceUpdated(P primary, P before) {
    onResourceCreated(primary);
  }

  Object lockOf(P primary) {
    return cleanups.lockOf(primary);
  }

  boolean isMadeFor(RbacDependent<P> dependent) {
    return first == dependent;
  }

  boolean isNamedAfterItsClass() {
    return isNamedAfterItsClass;
  }

  /** Returns the parts, of which the first is the main one. */
  List<Part<P>> parts() {
    return parts;
  }

  Finalizer<P> finalizer() {
    return finalizer;
  }

  Inheritance inheritance() {
    return inheritance;
  }

  OtherDependents<P> otherDependents() {
    return otherDependents;
  }

  Scope scope() {
    return scope;
  }

  /** Returns the round of this reconcile. The caller holds the resource's lock. */
  @SuppressWarnings("unchecked") // Only this source puts a value under its own key.
  Round<P> roundOf(Context<P> reconcile) {
    var shared = reconcile.managedWorkflowAndDependentResourceContext();
    Round<P> round = shared.get(this, Round.class).orElse(null);
    if (round == null) {
      round = new Round<>(parts);
      var unused = shared.put(this, round);
    }
    return round;
  }

  Set<Owner> ownersWithObjects() {
    return running().informers().owners();
  }

  Map<ObjectKey, String> objectsByPart(Owner owner) {
    return running().informers().objectsByPart(owner);
  }

  boolean takesOver() {
    return Iterables.any(parts, part -> part.dependent().takesOver());
  }

  /**
   * Does the search now if the server answers lists. What a cleanup misses is left to the sweep.
   */
  void searchIfTakingOver() {
    if (takesOver() && running().informers().isSynced()) {
      var unused = inheritance.search(scope);
    }
  }

  /**
   * Returns the undesired objects with no record that name a resource, and that no other dependent
   * manages.
   */
  Set<ObjectKey> leftByEarlierReleases(
      Owner owner, Bundle desired, P primary, Context<P> reconcile) {
    Set<ObjectKey> found = inheritance.unrecordedOf(owner, scope);
    if (found.isEmpty()) {
      return found;
    }
    Map<ObjectKey, Optional<Boolean>> managed =
        Maps.toMap(
            Sets.filter(found, key -> desired.find(key).isEmpty()),
            key -> otherDependents.manage(key, primary, reconcile));
    inheritance.forget(owner, key -> managed.getOrDefault(key, Optional.empty()).orElse(false));
    return Set.copyOf(Maps.filterValues(managed, answer -> !answer.orElse(true)).keySet());
  }

  /** Returns whether desired objects show that the manager had another name, and acts on that. */
  boolean inherits(P primary, Bundle desired, Collection<RbacObject> found) {
    Owner owner = ownerOf(primary);
    Optional<String> former =
        Inheritance.formerManagerOf(owner, desired, found).filter(name -> !isInUse(name));
    if (former.isPresent() && !inheritance.isHeir(owner)) {
      finalizer.succeed(former.get(), primary);
      inheritance.succeed(former.get(), owner.instance(), mainApplier());
    }
    return former.isPresent();
  }

  /** An operator's controllers start side by side, so one may reconcile before another runs. */
  private boolean isInUse(String name) {
    return Iterables.any(
        ALL,
        other ->
            other.manager.equals(name)
                && (other.isRunning() || other.context.getClient() == context.getClient()));
  }

  private void onInherited(Set<String> instances) {
    sweeper.foundAtStart(instances);
    instances.forEach(instance -> onChange(Owner.of(manager, instance)));
  }

  RbacApplier mainApplier() {
    return applierOf(parts.get(0));
  }

  RbacApplier applierOf(Part<P> part) {
    return requireNonNull(running().appliers().get(part));
  }

  /**
   * Returns the applier for the namespaces in which a primary lives, desires something or is known
   * to have something. A tenant who takes the operator's rights in another cannot then fail it.
   * What it has only just created counts as known, and whatever else the informers show later leads
   * to a reconcile or a sweep.
   */
  RbacApplier applierAround(Part<P> part, P primary, Policy policy, Bundle desired) {
    Running now = running();
    RbacApplier applier = requireNonNull(now.appliers().get(part));
    Set<String> watched = now.scope().namespaces().orElse(Set.of());
    if (watched.size() <= 1 || !watched.contains(Placement.namespaceOf(primary))) {
      return applier;
    }
    var namespaces = new HashSet<>(Set.of(Placement.namespaceOf(primary)));
    desired.objects().forEach(object -> namespaces.add(object.key().namespace()));
    Iterables.concat(
            now.informers().objectsOf(policy.owner().orElseThrow()),
            SdkPart.of(policy).unrecorded())
        .forEach(key -> namespaces.add(key.namespace()));
    namespaces.retainAll(watched);
    return applier.within(Scope.of(namespaces).withClusterScoped());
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
        ALL,
        other ->
            other != this
                && other.isRunning()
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
          Policy owned = Policy.defaults().ownedBy(ownerOf(primary)).forSdkPart(SdkPart.WHOLE);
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

  /** That needs no reconcile, but its resource may have gone meanwhile. */
  private void onOwnCreate(Owner owner) {
    if (!reconciles(owner)) {
      onChange(owner);
    }
  }

  private void onChange(Owner owner) {
    if (isStarting && !processesEvents()) {
      return; // Every resource is about to be reconciled, and the rest swept.
    }
    primaries
        .idOf(owner.instance())
        .ifPresent(
            id -> {
              if (primaries.isCached(id)) {
                getEventHandler().handleEvent(new Event(id));
              } else {
                sweeper.doubt(owner.instance());
              }
            });
  }

  /** The SDK starts event sources on every replica, and processes events only on the leader. */
  private boolean isLeading() {
    return running != null && processesEvents();
  }

  private boolean processesEvents() {
    return !(getEventHandler() instanceof EventProcessor<?> processor) || processor.isRunning();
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
