package io.github.rbacapply.josdk;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.ResourceNotFoundException;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.merge.Adoption;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Gone;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.SdkPart;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.record.NamedOwners;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.LoggerFactory;

/**
 * One dependent in one controller. The parts of a manager are one owner, so an object can pass from
 * one to another, and each prunes only what the {@link Round} gives it.
 */
final class Part<P extends HasMetadata> {
  private static final Duration AFTER_A_FAILED_SEARCH = Duration.ofSeconds(30);

  private final RbacEventSource<P> source;
  private final RbacDependent<P> dependent;
  private final String name;

  /** The instances that have been applied here. Whoever holds one later is no former self. */
  private final Set<String> applied = ConcurrentHashMap.newKeySet();

  Part(RbacEventSource<P> source, RbacDependent<P> dependent) {
    this.source = source;
    this.dependent = dependent;
    this.name = dependent.name();
  }

  RbacEventSource<P> source() {
    return source;
  }

  RbacDependent<P> dependent() {
    return dependent;
  }

  String name() {
    return name;
  }

  /** Applies what the dependent desires, or nothing if its workflow has switched it off. */
  Report apply(P primary, Context<P> context, boolean isOn) {
    synchronized (source.lockOf(primary)) {
      source.requireNoRival(primary);
      Desire desire = isOn ? Desire.of(dependent, primary, context) : Desire.NOTHING;
      source.watchKindsOf(desire.given());
      Round<P> round = source.roundOf(context);
      try {
        return applyAndFollowUp(primary, context, desire, round);
      } catch (KubernetesClientException e) {
        // The finalizer could not be written. The pauses are those that a report would give.
        Duration pause = e.getCode() == 403 ? Duration.ofMinutes(5) : Duration.ofSeconds(5);
        source.reschedule(primary, round.retry(Optional.of(pause)));
        throw e;
      }
    }
  }

  private Report applyAndFollowUp(P primary, Context<P> context, Desire desire, Round<P> round) {
    Policy owned = source.policyFor(primary);
    Owner owner = owned.owner().orElseThrow();
    Report report = apply(primary, context, owned, desire, round);
    if (!report.isSuccess()
        && mayInherit(owner)
        && source.inherits(primary, desire.given(), foundBy(report))) {
      report = apply(primary, context, owned, desire, round);
    }
    if (report.isSuccess()) {
      round.finish(this);
      if (mayInherit(owner)) {
        applied.add(owner.instance());
      }
    }
    Optional<Duration> retry = round.retry(report.requeueAfter());
    boolean isLast = round.isFinished(source.parts());
    if (isLast && retry.isEmpty() && source.inheritance().isHeir(owner)) {
      source.inheritance().forgetFormerOwnerOf(owner);
    }
    // The SDK's own retries give up after a few.
    source.reschedule(primary, retry);
    boolean needed = round.needsFinalizer(Finalizer.isNeededAfter(report, primary));
    if (needed || isLast) {
      source.finalizer().follow(primary, needed);
    }
    return report;
  }

  private Report apply(P primary, Context<P> context, Policy owned, Desire desire, Round<P> round) {
    Policy policy = policyFor(primary, owned);
    Owner owner = policy.owner().orElseThrow();
    Set<ObjectKey> unrecorded =
        source.leftByEarlierReleases(owner, desire.placed(), primary, context);
    if (source.parts().size() > 1 || source.otherDependents().includeCreators()) {
      boolean isCached = source.knowsWhereObjectsAre() && !reachesFurther(policy);
      Map<ObjectKey, String> objects =
          isCached ? source.objectsByPart(owner) : search(policy, round);
      unrecorded.forEach(key -> objects.putIfAbsent(key, ""));
      Set<ObjectKey> prunable =
          round.prunableBy(this, desire, objects, unrecorded, primary, context);
      prunable.removeIf(
          key ->
              !desire.mayInclude(key)
                  && source.otherDependents().haveTakenBack(key, primary, context));
      if (isCached && prunable.isEmpty() && desire.given().isEmpty()) {
        round.declare(this, desire.given());
        return Report.of();
      }
      unrecorded = Sets.intersection(unrecorded, prunable).immutableCopy();
      String recorded = this == source.parts().get(0) ? "" : name;
      policy = policy.forSdkPart(new SdkPart(recorded, Set.copyOf(prunable), unrecorded));
    } else if (!unrecorded.isEmpty()) {
      policy = policy.forSdkPart(new SdkPart("", null, unrecorded));
    }

    RbacApplier rbac =
        applierFor(primary, policy, desire.placed(), desire.selector() == null)
            .beforeEachWrite(object -> source.finalizer().protect(primary, object));
    Report report;
    if (desire.selector() == null) {
      round.declare(this, desire.placed());
      report = rbac.apply(desire.placed());
    } else {
      source.watchNamespaces();
      report =
          rbac.applyInNamespaces(
              Models.selectorOf(desire.selector()),
              namespaces -> {
                Bundle placed = Placement.inEach(namespaces, primary, desire.given());
                round.declare(this, placed);
                return placed;
              });
    }
    if (report.isSuccess()) {
      Set<ObjectKey> read = unrecorded;
      source
          .inheritance()
          .forget(owner, key -> read.contains(key) || report.outcome(key).isPresent());
    }
    return report;
  }

  /** Asks the server for the owner's objects, each with the part that it names. */
  private Map<ObjectKey, String> search(Policy policy, Round<P> round) {
    Plan plan = source.applierOf(this).withPolicy(unused -> policy).planDeleteAll();
    if (!plan.searchFailures().isEmpty()) {
      var unused = round.retry(Optional.of(AFTER_A_FAILED_SEARCH));
    }
    var objects = new HashMap<ObjectKey, String>();
    for (Change change : plan.changes()) {
      Map<Owner, String> parts = change.before().map(NamedOwners::on).orElse(Map.of());
      objects.put(
          change.key(),
          policy.owner().map(parts::get).or(() -> policy.formerOwner().map(parts::get)).orElse(""));
    }
    return objects;
  }

  /** Returns whether every other part that the SDK asks to clean up has been asked. */
  boolean isLastToCleanUp(P primary, Context<P> context) {
    synchronized (source.lockOf(primary)) {
      Round<P> round = source.roundOf(context);
      round.finish(this);
      return round.isFinished(
          source.parts().stream().filter(part -> part.dependent.isDeletable()).toList());
    }
  }

  /** Removes the objects of all parts, for a resource that is being deleted. */
  Report cleanUp(P primary, Context<P> context, boolean isInWorkflow) {
    Policy owned = source.policyFor(primary);
    Owner owner = owned.owner().orElseThrow();
    // A resource that is deleted during an upgrade was never applied, so has no record.
    boolean isNew = source.objectsByPart(owner).isEmpty();
    var desired = new HashMap<ObjectKey, RbacObject>();
    var named = new HashMap<ObjectKey, RbacObject>();
    for (Part<P> part : source.parts()) {
      if (isNew || part.dependent.takesOver()) {
        for (RbacObject object : part.desiredUntilNow(primary, context).objects()) {
          desired.put(object.key(), object);
          if (part.dependent.takesOver()) {
            named.put(object.key(), object);
          }
        }
      }
    }
    Bundle all = Bundle.of(desired.values());
    boolean mayNarrow =
        source.knowsWhereObjectsAre()
            && !Iterables.any(source.parts(), part -> part.maySelect(primary));
    if (isNew && !all.isEmpty() && Iterables.any(source.parts(), part -> part.mayInherit(owner))) {
      Plan plan =
          applierFor(primary, policyFor(primary, owned), all, mayNarrow)
              .planDeleteAllIncluding(all);
      var unused = source.inherits(primary, all, plan.before());
    }

    source.searchIfTakingOver();
    var unrecorded = new HashSet<>(Sets.difference(desired.keySet(), named.keySet()));
    // Outside the workflow, the other dependents have had their turn.
    unrecorded.addAll(
        isInWorkflow
            ? source.leftByEarlierReleases(owner, Bundle.of(), primary, context)
            : source.inheritance().unrecordedOf(owner, source.scope()));
    Policy policy = policyFor(primary, owned).forSdkPart(new SdkPart("", null, unrecorded));
    RbacApplier rbac = applierFor(primary, policy, all, mayNarrow);
    Report report =
        isOrphaning(primary, policy, rbac)
            ? Report.of()
            : rbac.deleteAllIncluding(Bundle.of(named.values()));
    if (report.isSuccess()) {
      source.inheritance().forget(owner, unrecorded::contains);
      source.inheritance().forgetFormerOwnerOf(owner);
    }
    return report;
  }

  void forget(Owner deleted) {
    applied.remove(deleted.instance());
  }

  /**
   * The garbage collector may have taken the owner references, and its finalizer, before we look.
   */
  private static boolean isOrphaning(HasMetadata primary, Policy policy, RbacApplier rbac) {
    if (primary.hasFinalizer("orphan")) {
      return true;
    }
    Set<Owner> orphaned = Gone.orphanedAmong(rbac.planDeleteAll().before());
    return policy.owner().filter(orphaned::contains).isPresent()
        || policy.formerOwner().filter(orphaned::contains).isPresent();
  }

  private Bundle desiredUntilNow(P primary, Context<P> context) {
    try {
      return source.partInScope(
          Desire.of(dependent, primary, context).placed().requireNamespaces());
    } catch (RuntimeException e) {
      if (e instanceof KubernetesClientException && !(e instanceof ResourceNotFoundException)) {
        throw e;
      }
      // No retry would help, so the finalizer would stay for ever.
      LoggerFactory.getLogger(RbacDependent.class)
          .warn(
              "{}.desired failed for {}, so the objects that it names are not looked for.",
              name,
              ResourceID.fromResource(primary),
              e);
      return Bundle.of();
    }
  }

  /** A cleanup can do without the selector, so one that throws must not keep the finalizer. */
  private boolean maySelect(P primary) {
    try {
      return dependent.namespaceSelector(primary).isPresent();
    } catch (RuntimeException e) {
      return true;
    }
  }

  /** Returns whether another manager's objects for this resource may be ours under an old name. */
  private boolean mayInherit(Owner owner) {
    return (source.isNamedAfterItsClass() || dependent.takesOver())
        && !applied.contains(owner.instance());
  }

  private static List<RbacObject> foundBy(Report report) {
    return report.outcomes().stream().flatMap(each -> each.change().before().stream()).toList();
  }

  private Policy policyFor(P primary, Policy owned) {
    Policy given =
        source
            .inheritance()
            .withFormerOwner(
                dependent.takesOver() ? owned.with(Adoption.TAKE_OVER) : owned, primary);
    Policy chosen = dependent.policy(primary, given);
    if (!chosen.owner().equals(given.owner())) {
      throw new IllegalStateException(
          name
              + ".policy changed the owner, so drift would reach no resource. Adjust the policy that it is given.");
    }
    return chosen;
  }

  /** Returns whether the policy acts on objects that the informers do not show as the owner's. */
  private static boolean reachesFurther(Policy policy) {
    return policy.takeOverSelector().isPresent()
        || policy.formerOwner().isPresent()
        || policy.liveInstances().isPresent();
  }

  private RbacApplier applierFor(P primary, Policy policy, Bundle desired, boolean mayNarrow) {
    RbacApplier rbac =
        mayNarrow && !reachesFurther(policy)
            ? source.applierAround(this, primary, policy, desired)
            : source.applierOf(this);
    return rbac.withPolicy(unused -> policy);
  }
}
