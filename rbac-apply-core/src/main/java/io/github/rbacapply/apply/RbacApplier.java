package io.github.rbacapply.apply;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ticker;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.rbacapply.cluster.CallLimits;
import io.github.rbacapply.cluster.DaemonThreads;
import io.github.rbacapply.cluster.ListScope;
import io.github.rbacapply.cluster.Parallel;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.plan.ReconcileRequest;
import io.github.rbacapply.text.Text;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Makes a cluster's RBAC equal to a bundle, however often it is called.
 *
 * <pre>{@code
 * RbacApplier rbac = RbacApplier.on(OfficialClient.cluster(apiClient)).build();
 * rbac.ownedBy(Owner.of("my-operator", "team-a/main")).apply(bundle).orThrow();
 * }</pre>
 *
 * <p>An applier is immutable and thread-safe, and no result depends on an earlier call. Invalid
 * input is thrown before the first request; everything else is reported per object. If the calling
 * thread is interrupted the call returns promptly, with the flag still set and the rest reported as
 * interrupted.
 */
public final class RbacApplier {
  private final ApplierSettings settings;
  private final Supplier<Scope> scope;
  private final Policy policy;

  private RbacApplier(ApplierSettings settings, Supplier<Scope> scope, Policy policy) {
    this.settings = settings;
    this.scope = scope;
    this.policy = policy;
  }

  /** Starts building an applier for {@code cluster}. */
  public static Builder on(Cluster cluster) {
    return new Builder(requireNonNull(cluster, "cluster"));
  }

  /**
   * Returns an applier that records {@code owner} on what it applies, and so can prune and delete.
   */
  public RbacApplier ownedBy(Owner owner) {
    return withPolicy(current -> current.ownedBy(owner));
  }

  /**
   * Returns an applier with an adjusted policy, as in {@code withPolicy(p ->
   * p.with(SubjectMode.SHARED))}. The function is given this applier's policy, at first {@link
   * Policy#defaults}. Its result replaces every choice, except that an owner is never lost.
   */
  public RbacApplier withPolicy(UnaryOperator<Policy> change) {
    Policy changed = requireNonNull(change.apply(policy), "policy");
    return new RbacApplier(
        settings,
        scope,
        changed.owner().isPresent()
            ? changed
            : policy.owner().map(changed::ownedBy).orElse(changed));
  }

  /**
   * Returns an applier for a part of this one's scope, so that trouble in other namespaces cannot
   * fail it. What the owner has outside that part is neither pruned nor deleted. A limit on kinds
   * stays in force.
   *
   * @throws InvalidInputException if {@code part} is empty, or reaches outside this applier's scope
   */
  public RbacApplier within(Scope part) {
    var unused = narrow(scope.get(), part);
    return new RbacApplier(settings, () -> narrow(scope.get(), part), policy);
  }

  /**
   * Returns an applier that shows {@code hook} each object before it creates or updates it, so that
   * you can add a finalizer only once one is needed. The hook runs on several threads, and what it
   * throws ends the call.
   */
  public RbacApplier beforeEachWrite(Consumer<RbacObject> hook) {
    return new RbacApplier(settings.with(requireNonNull(hook, "hook")), scope, policy);
  }

  private static Scope narrow(Scope scope, Scope part) {
    boolean inside =
        scope
            .namespaces()
            .map(ours -> part.namespaces().filter(ours::containsAll).isPresent())
            .orElse(true);
    if (!inside || (part.includesClusterScoped() && !scope.includesClusterScoped())) {
      throw new InvalidInputException(
          "The scope of %s reaches outside this applier's, %s. Widen that on the builder."
              .formatted(part, scope));
    }
    return notEmpty(part.limitedTo(scope.kinds()));
  }

  /**
   * Returns what {@link #apply} would do. It only reads, so it cannot foresee what the server will
   * deny.
   *
   * @throws InvalidInputException if a namespace is missing, or the policy needs an owner
   */
  public Plan plan(Bundle desired) {
    return planOf(ReconcileRequest.apply(desired, policy));
  }

  /**
   * Returns what {@link #deleteAll} would do, with what it would retain. It writes nothing.
   *
   * @throws InvalidInputException if there is no owner
   */
  public Plan planDeleteAll() {
    return planOf(ReconcileRequest.deleteAll(policy));
  }

  /**
   * Returns what {@link #deleteAllIncluding} would do. It writes nothing.
   *
   * @throws InvalidInputException if there is no owner, or a namespace is missing
   */
  public Plan planDeleteAllIncluding(Bundle unrecorded) {
    return planOf(ReconcileRequest.deleteAll(policy, unrecorded));
  }

  /**
   * Returns what {@link #sweepAllExcept} would do, with what it would retain. It writes nothing.
   *
   * @throws InvalidInputException if the manager is blank
   */
  public Plan planSweepAllExcept(String manager, Predicate<String> isLive) {
    return planOf(ReconcileRequest.sweep(policy, manager, isLive));
  }

  /**
   * Creates, updates and replaces objects until they are as desired and, with an owner, prunes
   * those that it no longer desires. For an empty bundle, that is all of them.
   *
   * <p><b>Idempotent:</b> after a successful apply, the same apply sends no write.
   *
   * @throws InvalidInputException if a namespace is missing, or the policy needs an owner
   */
  public Report apply(Bundle desired) {
    long started = System.nanoTime();
    RbacCache cache = settings.cache();
    Report same =
        cache == null ? null : cache.convergedApplies.find(desired, policy, scope.get(), cache);
    if (same == null) {
      return run(ReconcileRequest.apply(desired, policy));
    }
    settings.listener().converged(same, Duration.ofNanos(System.nanoTime() - started));
    return settings.failureAges().dated(policy.owner(), same);
  }

  /**
   * Applies the bundle that {@code desired} makes for the namespaces in the scope that match {@code
   * selector} and are not being deleted. What the owner has in any other is pruned, also when none
   * is left. An empty selector matches all. If the namespaces cannot be listed, nothing changes.
   *
   * <pre>{@code
   * rbac.applyInNamespaces(
   *     Selector.of("team", "web"),
   *     namespaces -> Copy.of(bindingKey, namespaces).withoutOriginal().applyTo(template).bundle());
   * }</pre>
   *
   * <p>It needs the right to list Namespaces. {@link RbacInformers#watchNamespaces} says when to
   * call it again.
   *
   * @param desired a function with no side effect, which one call may use more than once
   * @throws InvalidInputException if there is no owner, or the selector or a bundle is invalid
   */
  public Report applyInNamespaces(Selector selector, Function<Set<String>, Bundle> desired) {
    var selection = new NamespaceSelection(selector, desired, policy, scope.get());
    return reported(selection.scope(), call -> selection.run(call, settings.cache()));
  }

  /**
   * Returns what {@link #applyInNamespaces} would do. It only reads.
   *
   * @throws InvalidInputException if there is no owner, or the selector or the bundle is invalid
   */
  public Plan planInNamespaces(Selector selector, Function<Set<String>, Bundle> desired) {
    var selection = new NamespaceSelection(selector, desired, policy, scope.get());
    return call(selection.scope(), selection::plan);
  }

  /**
   * Removes all that the owner has in the scope, apart from the caller's own access. Under {@link
   * Policy#withLiveInstances} that includes what vanished instances left.
   *
   * @throws InvalidInputException if there is no owner
   */
  public Report deleteAll() {
    return run(ReconcileRequest.deleteAll(policy));
  }

  /**
   * Does as {@link #deleteAll}, and also removes these objects as if the owner had {@linkplain
   * io.github.rbacapply.merge.Adoption#TAKE_OVER taken them over}. This is for a resource that was
   * deleted before this library ever applied it. What another owner of this library holds stays.
   *
   * @throws InvalidInputException if there is no owner, or a namespace is missing
   */
  public Report deleteAllIncluding(Bundle unrecorded) {
    return run(ReconcileRequest.deleteAll(policy, unrecorded));
  }

  /**
   * Removes what the instances of {@code manager} that are gone left behind, apart from the
   * caller's own access. This applier's owner plays no part.
   *
   * @param isLive true for an instance that still exists, whose objects stay; see {@link
   *     Policy#withLiveInstances}
   * @throws InvalidInputException if the manager is blank
   */
  public Report sweepAllExcept(String manager, Predicate<String> isLive) {
    return run(ReconcileRequest.sweep(policy, manager, isLive));
  }

  private Plan planOf(ReconcileRequest request) {
    return call(scope.get(), call -> call.plan(request));
  }

  private Report run(ReconcileRequest request) {
    Scope where = scope.get();
    Report report = reported(where, call -> call.run(request));
    RbacCache cache = settings.cache();
    if (cache != null
        && request.operation() == ReconcileRequest.Operation.DELETE_ALL
        && report.isSuccess()) {
      cache.forget(request.policy().owner().orElseThrow(), where);
    }
    return report;
  }

  private Report reported(Scope scope, Function<ApplierCall, Report> action) {
    long started = System.nanoTime();
    Report report = settings.failureAges().dated(policy.owner(), call(scope, action));
    settings.listener().callFinished(report, Duration.ofNanos(System.nanoTime() - started));
    return report;
  }

  private <T> T call(Scope scope, Function<ApplierCall, T> action) {
    ExecutorService given = settings.executor();
    // Threads that outlived a call would pass its inheritable thread locals on to the next.
    ExecutorService threads = given != null ? given : DaemonThreads.pool("rbac-apply-%d");
    try {
      var parallel = new Parallel(threads, settings.concurrency(), given != null);
      return action.apply(new ApplierCall(settings, scope, parallel));
    } finally {
      if (given == null) {
        threads.shutdown();
      }
    }
  }

  /** In an empty scope every cleanup would succeed, having looked nowhere. */
  static Scope notEmpty(Scope scope) {
    if (ListScope.in(scope, kind -> true).isEmpty()) {
      throw new InvalidInputException(
          "The scope is empty. List a namespace or add withClusterScoped, and leave it a kind that lives there.");
    }
    return scope;
  }

  /** Collects an applier's settings. */
  public static final class Builder {
    private final Cluster cluster;
    private Supplier<Scope> defaultScope = Scope::all;
    private @Nullable Supplier<Scope> givenScope;
    private Duration requestTimeout = Duration.ofSeconds(30);
    private Duration deadline = Duration.ofMinutes(10);
    private int attempts = 8;
    private int concurrency = 8;
    private String fieldManager = "rbac-apply";
    private @Nullable ExecutorService executor;
    private Listener listener = LoggingListener.NOBODY;
    private @Nullable RbacCache cache;

    private Builder(Cluster cluster) {
      this.cluster = cluster;
    }

    /**
     * Confines every request, reads included. The default is {@link Scope#all}.
     *
     * @throws InvalidInputException if the scope is empty
     */
    @CanIgnoreReturnValue
    public Builder within(Scope scope) {
      Scope fixed = notEmpty(scope);
      this.givenScope = () -> fixed;
      return this;
    }

    /**
     * Limits one request, whatever the client's own timeouts. The default is 30 seconds.
     *
     * @throws IllegalArgumentException unless it is between a millisecond and a day
     */
    @CanIgnoreReturnValue
    public Builder requestTimeout(Duration timeout) {
      this.requestTimeout = checked("requestTimeout", timeout);
      return this;
    }

    /**
     * Limits one whole call, retries included. The default is 10 minutes.
     *
     * @throws IllegalArgumentException unless it is between a millisecond and a day
     */
    @CanIgnoreReturnValue
    public Builder deadline(Duration deadline) {
      this.deadline = checked("deadline", deadline);
      return this;
    }

    /**
     * Sets how often a request is tried while the server is unavailable. The default is 8, which
     * spans about ten seconds. A write that loses a race is tried eight times as often.
     *
     * @throws IllegalArgumentException unless it is between 1 and 1,000
     */
    @CanIgnoreReturnValue
    public Builder attempts(int attempts) {
      checkArgument(
          attempts >= 1 && attempts <= 1_000, "attempts is %s. Use 1 to 1,000.", attempts);
      this.attempts = attempts;
      return this;
    }

    /**
     * Sets how many requests one call may have in flight. The default is 8.
     *
     * @throws IllegalArgumentException unless it is between 1 and 256
     */
    @CanIgnoreReturnValue
    public Builder concurrency(int concurrency) {
      checkArgument(
          concurrency >= 1 && concurrency <= 256, "concurrency is %s. Use 1 to 256.", concurrency);
      this.concurrency = concurrency;
      return this;
    }

    /**
     * Sets where a call's parallel work runs. The calling thread then takes a share, so a call
     * never waits for a free thread. The executor is not shut down. By default a call starts
     * threads of its own, which end with it.
     */
    @CanIgnoreReturnValue
    public Builder executor(ExecutorService executor) {
      this.executor = requireNonNull(executor, "executor");
      return this;
    }

    /**
     * Lets an apply with an owner send no request when the informers show that nothing needs doing,
     * and otherwise read only what its changes rest on. Their scope, as it is at each call, is the
     * applier's unless one is given to {@link #within}.
     *
     * @throws InvalidInputException if their scope is empty
     */
    @CanIgnoreReturnValue
    public Builder informers(RbacInformers informers) {
      var unused = notEmpty(informers.scope());
      this.defaultScope = informers::scope;
      this.cache = informers.cache();
      return this;
    }

    /**
     * Sets the name under which {@code managedFields} shows the applier's writes. The default is
     * {@code rbac-apply}.
     *
     * @throws IllegalArgumentException unless it is 1 to 128 printable ASCII characters
     */
    @CanIgnoreReturnValue
    public Builder fieldManager(String name) {
      checkArgument(
          name.matches("[ -~]{1,128}"),
          "fieldManager is %s. Use 1 to 128 printable ASCII characters.",
          Text.quoted(name));
      this.fieldManager = name;
      return this;
    }

    /** Sets who is told of progress. */
    @CanIgnoreReturnValue
    public Builder listener(Listener listener) {
      this.listener = requireNonNull(listener, "listener");
      return this;
    }

    /** Returns the applier. It sends no request until it is used. */
    public RbacApplier build() {
      var limits = new CallLimits(requestTimeout, deadline, attempts);
      Supplier<Scope> scope = requireNonNullElse(givenScope, defaultScope);
      return new RbacApplier(
          new ApplierSettings(
              cluster,
              scope,
              fieldManager,
              limits,
              concurrency,
              executor,
              new LoggingListener(listener),
              cache,
              new ObjectLocks(requestTimeout),
              new FailureAges(Ticker.systemTicker()),
              object -> {}),
          scope,
          Policy.defaults());
    }

    private static Duration checked(String name, Duration duration) {
      checkArgument(
          duration.compareTo(Duration.ofMillis(1)) >= 0
              && duration.compareTo(Duration.ofDays(1)) <= 0,
          "%s is %s. Use a millisecond to a day.",
          name,
          duration);
      return duration;
    }
  }
}
