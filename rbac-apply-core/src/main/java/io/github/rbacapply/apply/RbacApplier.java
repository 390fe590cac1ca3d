package io.github.rbacapply.apply;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.internal.Goal;
import io.github.rbacapply.merge.internal.Planner;
import io.github.rbacapply.merge.internal.Task;
import io.github.rbacapply.merge.internal.TaskPlan;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Scope;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a cluster's RBAC equal to a bundle, however often it is called.
 *
 * <p>An applier is immutable and thread-safe, and remembers nothing between calls. Invalid input is
 * thrown before the first request; everything else is reported per object. If the calling thread is
 * interrupted the call returns promptly, with the flag still set and the rest reported as
 * interrupted.
 */
public final class RbacApplier {
  private final Cluster cluster;
  private final Scope scope;
  private final Policy policy;
  private final Limits limits;
  private final Listener listener;
  private final @Nullable RbacCache cache;

  private RbacApplier(
      Cluster cluster,
      Scope scope,
      Policy policy,
      Limits limits,
      Listener listener,
      @Nullable RbacCache cache) {
    this.cache = cache;
    this.cluster = cluster;
    this.scope = scope;
    this.policy = policy;
    this.limits = limits;
    this.listener = listener;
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
        cluster,
        scope,
        changed.owner().or(policy::owner).map(changed::ownedBy).orElse(changed),
        limits,
        listener,
        cache);
  }

  /**
   * Returns an applier for a part of this one's scope, so that trouble in other namespaces cannot
   * fail it. What the owner has outside that part is neither pruned nor deleted.
   *
   * @throws InvalidInputException if {@code part} is empty, or reaches outside this applier's scope
   */
  public RbacApplier within(Scope part) {
    boolean inside =
        scope
            .namespaces()
            .map(ours -> part.namespaces().filter(ours::containsAll).isPresent())
            .orElse(true);
    if (!inside || (part.includesClusterScoped() && !scope.includesClusterScoped())) {
      throw new InvalidInputException(
          "The scope of "
              + part
              + " reaches outside this applier's, "
              + scope
              + ". Widen that on the builder.");
    }
    return new RbacApplier(cluster, notEmpty(part), policy, limits, listener, cache);
  }

  /**
   * Returns what {@link #apply} would do. It only reads, so it cannot foresee what the server will
   * deny.
   *
   * @throws InvalidInputException if a namespace is missing, or the policy needs an owner
   */
  public Plan plan(Bundle desired) {
    var liveness = new Liveness();
    Goal goal = liveness.guard(Goal.apply(desired, policy));
    Survey survey =
        new Survey(
                goal,
                scope,
                new Exchange(cluster, limits, listener),
                new Workers(limits.concurrency()))
            .read();
    TaskPlan plan = Planner.plan(goal, survey.snapshot());
    return new TaskPlan(
        plan.tasks(),
        liveness.after(plan.searchFailures()),
        plan.warnings(),
        survey.readRoles(unmanagedRoles(plan)));
  }

  /**
   * Creates, updates and replaces objects until they are as desired and, with an owner, prunes
   * those that it no longer desires.
   *
   * <p><b>Idempotent:</b> after a successful apply, the same apply sends no write.
   *
   * @throws InvalidInputException if a namespace is missing, or the policy needs an owner
   */
  public Report apply(Bundle desired) {
    return run(Goal.apply(desired, policy));
  }

  /**
   * Removes all that the owner has in the scope, apart from the caller's own access. Under {@link
   * Policy#withLiveInstances} that includes what vanished instances left.
   *
   * @throws InvalidInputException if there is no owner
   */
  public Report deleteAll() {
    return run(Goal.deleteAll(policy));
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
    return run(Goal.sweep(policy, manager, isLive));
  }

  private Report run(Goal given) {
    long started = System.nanoTime();
    var liveness = new Liveness();
    Goal goal = liveness.guard(given);
    var exchange = new Exchange(cluster, limits, listener);
    var server = new ApiServer(exchange, scope);
    var caller = new Caller(exchange, server);
    var workers = new Workers(limits.concurrency());
    TaskPlan plan =
        Optional.ofNullable(cache)
            .flatMap(known -> known.convergedPlan(goal, scope))
            .orElseGet(() -> livePlan(goal, new Survey(goal, scope, exchange, workers), caller));
    listener.planned(plan);
    List<Outcome> outcomes = new Execution(plan, exchange, server, caller, workers, listener).run();
    var report =
        new Report(
            outcomes,
            liveness.after(plan.searchFailures()),
            plan.notes(),
            goal.sparesAll() ? Condition.EMPTY_BUNDLE : Condition.CONVERGED);
    listener.callFinished(report, Duration.ofNanos(System.nanoTime() - started));
    return report;
  }

  /** In an empty scope every cleanup would succeed, having looked nowhere. */
  private static Scope notEmpty(Scope scope) {
    if (scope.equals(Scope.of())) {
      throw new InvalidInputException(
          "The scope is empty. List a namespace, or add withClusterScoped.");
    }
    return scope;
  }

  private static TaskPlan livePlan(Goal goal, Survey survey, Caller caller) {
    TaskPlan plan = Planner.plan(goal, survey.read().awaitStrangers().snapshot());
    if (!goal.retainsOwnAccess() || plan.tasks().stream().noneMatch(Task::hasWork)) {
      return plan;
    }
    List<Binding> holders = survey.bindingsTo(plan.doomedManagingRoles());
    var searched = new TaskPlan(plan.tasks(), survey.searchFailures(), plan.warnings(), List.of());
    return caller
        .identity()
        .map(identity -> searched.retaining(identity, holders))
        .orElse(searched);
  }

  private static Set<ObjectKey> unmanagedRoles(TaskPlan plan) {
    if (plan.isConverged()) {
      return Set.of();
    }
    Set<ObjectKey> granted =
        Stream.concat(plan.before().stream(), plan.after().stream())
            .filter(Binding.class::isInstance)
            .map(binding -> ((Binding) binding).roleKey())
            .collect(toSet());
    return Sets.difference(granted, plan.tasks().stream().map(Task::key).collect(toSet()));
  }

  /** Collects an applier's settings. */
  public static final class Builder {
    private final Cluster cluster;
    private Scope scope = Scope.all();

    private Duration requestTimeout = Duration.ofSeconds(30);
    private Duration deadline = Duration.ofMinutes(10);
    private int attempts = 8;
    private int concurrency = 8;
    private Listener listener = new Listener() {};
    private @Nullable RbacCache cache;

    private Builder(Cluster cluster) {
      this.cluster = cluster;
    }

    /**
     * Confines every request, reads included. The default is {@link Scope#all}.
     *
     * @throws InvalidInputException if the scope is empty
     */
    public Builder within(Scope scope) {
      this.scope = notEmpty(scope);
      return this;
    }

    /**
     * Limits one request, whatever the client's own timeouts. The default is 30 seconds.
     *
     * @throws IllegalArgumentException unless it is between a millisecond and a day
     */
    public Builder requestTimeout(Duration timeout) {
      this.requestTimeout = checked("requestTimeout", timeout);
      return this;
    }

    /**
     * Limits one whole call, retries included. The default is 10 minutes.
     *
     * @throws IllegalArgumentException unless it is between a millisecond and a day
     */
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
    public Builder concurrency(int concurrency) {
      checkArgument(
          concurrency >= 1 && concurrency <= 256, "concurrency is %s. Use 1 to 256.", concurrency);
      this.concurrency = concurrency;
      return this;
    }

    /**
     * Lets an apply with an owner send no request at all when {@code cache} shows that nothing
     * needs doing.
     */
    public Builder cache(RbacCache cache) {
      this.cache = requireNonNull(cache, "cache");
      return this;
    }

    /** Sets who is told of progress. */
    public Builder listener(Listener listener) {
      this.listener = requireNonNull(listener, "listener");
      return this;
    }

    /** Returns the applier. It sends no request until it is used. */
    public RbacApplier build() {
      return new RbacApplier(
          cluster,
          scope,
          Policy.defaults(),
          new Limits(requestTimeout, deadline, attempts, concurrency),
          new LoggingListener(listener),
          cache);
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
