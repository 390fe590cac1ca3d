package io.github.rbacapply.apply;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.rbacapply.Internal;
import io.github.rbacapply.cluster.DaemonThreads;
import io.github.rbacapply.cluster.ListScope;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.watch.Informer;
import io.github.rbacapply.watch.InformerHealth;
import io.github.rbacapply.watch.Source;
import io.github.rbacapply.watch.StreamingClient;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Watches roles, bindings and accounts, so that an applier needs few requests or none, and names
 * the owner to reconcile when one drifts.
 *
 * <pre>{@code
 * RbacInformers informers =
 *     RbacInformers.on(connection).within(scope).ofManager("my-operator").start(this::enqueue);
 * RbacApplier rbac = RbacApplier.on(connection).informers(informers).build();
 * }</pre>
 *
 * <p>They need {@code list} and {@code watch} on the kinds in the scope. One that fails keeps
 * trying, with growing pauses. Until all are watching, and after {@link #close}, the applier reads
 * the server instead.
 */
public final class RbacInformers implements AutoCloseable {
  private final Informer.Context context;
  private final RbacCache cache;
  private final ListMultimap<ListScope, Informer<ObjectKey>> informers = ArrayListMultimap.create();
  private @Nullable Informer<String> namespaces;
  private volatile Scope scope;
  private boolean closed;

  private RbacInformers(Informer.Context context, RbacCache cache, Scope scope) {
    this.context = context;
    this.cache = cache;
    this.scope = scope;
  }

  /**
   * Starts building informers for {@code cluster}.
   *
   * @throws IllegalArgumentException unless {@code OfficialClient} or {@code Fabric8Client} made it
   */
  public static Builder on(Cluster cluster) {
    checkArgument(
        cluster instanceof StreamingClient,
        "This Cluster cannot watch. Use that of OfficialClient or Fabric8Client.");
    return new Builder((StreamingClient) cluster);
  }

  RbacCache cache() {
    return cache;
  }

  /** Returns what is being watched. */
  public Scope scope() {
    return scope;
  }

  /**
   * Watches {@code next} from now on, and makes it the scope of the appliers that were built with
   * these informers. What stays in the scope is not listed again. The objects in a namespace that
   * leaves are left as they are, so remove them first if they should go.
   *
   * @throws InvalidInputException if the scope is empty
   * @throws IllegalStateException after {@link #close}
   */
  public void changeScope(Scope next) {
    moveTo(RbacApplier.notEmpty(next));
    cache.namespaces.tellAllFollowers();
  }

  /**
   * Also watches Namespaces from now on, which needs {@code list} and {@code watch} on them. An
   * owner that has called {@link RbacApplier#applyInNamespaces} is then named whenever a namespace
   * starts or stops matching its selector.
   *
   * @throws IllegalStateException after {@link #close}
   */
  public synchronized void watchNamespaces() {
    checkState(!closed, "The informers are closed.");
    if (namespaces == null) {
      namespaces = new Informer<>(context, cache.namespaces);
      cache.namespaces.fedBy(namespaces);
      namespaces.start();
    }
  }

  /**
   * Returns whether every informer has listed and is watching. While it is false, drift may go
   * unnoticed.
   */
  public synchronized boolean isSynced() {
    return all().allMatch(Informer::isSynced);
  }

  /**
   * Returns the owners that the records on the watched objects name. Anyone may have written those.
   */
  @Internal
  public Set<Owner> owners() {
    return cache.objects.owners();
  }

  /**
   * Returns where an owner is known to have objects, from the watches and its applier's own writes.
   */
  @Internal
  public Set<ObjectKey> objectsOf(Owner owner) {
    // The writes first: one that is seen in between is then in both, not in neither.
    var keys = new HashSet<>(cache.ownWrites.keysOf(owner));
    keys.addAll(cache.objects.keysOf(owner));
    return keys;
  }

  /** Returns what the watches show of an owner or it has just created, each with its part. */
  @Internal
  public Map<ObjectKey, String> objectsByPart(Owner owner) {
    return cache.objects.objectsByPart(owner);
  }

  /** Returns why an informer is failing, such as a missing right, for a health check. */
  public Optional<Failure> failure() {
    return context.health().failure();
  }

  /** Stops the informers for good. */
  @Override
  public synchronized void close() {
    closed = true;
    all().forEach(Informer::stop);
    informers.keySet().forEach(cache.objects::removeSources);
  }

  private Stream<Informer<?>> all() {
    return Stream.concat(informers.values().stream(), Stream.ofNullable(namespaces));
  }

  private synchronized void start() {
    ListScope.in(scope, kind -> true).forEach(this::add);
    informers.values().forEach(Informer::start);
  }

  /** What is in both scopes has a source at every moment, so no write to it is forgotten. */
  private synchronized void moveTo(Scope next) {
    checkState(!closed, "The informers are closed.");
    Set<ListScope> wanted = ImmutableSet.copyOf(ListScope.in(next, kind -> true));
    Set<ListScope> added = Sets.difference(wanted, informers.keySet()).immutableCopy();
    added.forEach(this::add);
    scope = next;
    for (ListScope where : Sets.difference(informers.keySet(), wanted).immutableCopy()) {
      informers.removeAll(where).forEach(Informer::stop);
      cache.objects.removeSources(where);
    }
    cache.objects.forgetAllOutside(next);
    for (ListScope where : added) {
      Set<ObjectKey> inherited = cache.objects.keysIn(where);
      informers.get(where).forEach(informer -> informer.startFrom(inherited));
    }
  }

  private void add(ListScope where) {
    for (Source.Part part : cache.objects.partsOf(where.kind())) {
      informers.put(where, cache.objects.addInformer(where, part, context));
    }
  }

  /** Collects the informers' settings. */
  public static final class Builder {
    private final StreamingClient client;
    private Scope scope = Scope.all();
    private @Nullable String manager;
    private @Nullable Executor executor;

    private Builder(StreamingClient client) {
      this.client = client;
    }

    /** Confines every request. The default is {@link Scope#all}. */
    @CanIgnoreReturnValue
    public Builder within(Scope scope) {
      this.scope = requireNonNull(scope, "scope");
      return this;
    }

    /**
     * Watches only the objects of this manager's owners, and names no other owner. By default every
     * role, binding and account in the scope is held in memory.
     *
     * @throws InvalidInputException if the manager is blank
     */
    @CanIgnoreReturnValue
    public Builder ofManager(String manager) {
      this.manager = Owner.of(manager).manager();
      return this;
    }

    /**
     * Sets where the informers and the callback run. On the official client each watch keeps one
     * task waiting, so give an executor with no bound on its threads, such as one of virtual
     * threads. It is not shut down. By default they use daemon threads of their own.
     */
    @CanIgnoreReturnValue
    public Builder executor(Executor executor) {
      this.executor = requireNonNull(executor, "executor");
      return this;
    }

    /**
     * Starts the informers, and returns without waiting for them.
     *
     * @param onChange told of each owner that may have something to put right, because its object
     *     was created, changed or deleted. Those that exist count as created. It should queue a
     *     reconcile, and not block.
     */
    public RbacInformers start(Consumer<Owner> onChange) {
      return start(onChange, onChange);
    }

    /** Starts them with a callback of its own for what their applier creates, as it was sent. */
    @Internal
    public RbacInformers start(Consumer<Owner> onChange, Consumer<Owner> onOwnCreate) {
      Executor threads = executor != null ? executor : DaemonThreads.pool("rbac-apply-watch-%d");
      var started =
          new RbacInformers(
              new Informer.Context(client, threads, new InformerHealth()),
              new RbacCache(manager, onChange, onOwnCreate),
              scope);
      started.start();
      return started;
    }
  }
}
