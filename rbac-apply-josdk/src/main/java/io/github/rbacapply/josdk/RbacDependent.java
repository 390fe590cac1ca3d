package io.github.rbacapply.josdk;

import com.google.common.collect.Iterables;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.ResourceNotFoundException;
import io.github.rbacapply.apply.ApplyFailedException;
import io.github.rbacapply.apply.Outcome;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.merge.Adoption;
import io.github.rbacapply.merge.Gone;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.RbacObject;
import io.javaoperatorsdk.operator.OperatorException;
import io.javaoperatorsdk.operator.api.config.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Deleter;
import io.javaoperatorsdk.operator.api.reconciler.dependent.DependentResource;
import io.javaoperatorsdk.operator.api.reconciler.dependent.NameSetter;
import io.javaoperatorsdk.operator.api.reconciler.dependent.ReconcileResult;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * All the accounts, roles and bindings of a primary resource, as one dependent.
 *
 * <pre>{@code
 * public class AgentRbac extends RbacDependent<Agent> {
 *   protected List<HasMetadata> desired(Agent agent, Context<Agent> context) {
 *     return List.of(account(agent), role(agent), binding(agent));
 *   }
 * }
 * }</pre>
 *
 * <p>List it in the reconciler's {@code @Workflow} with {@code @Dependent}. It applies what {@link
 * #desired} returns, prunes what that no longer does, and heals drift. When it cannot, it throws,
 * so that whatever depends on it waits, and it has the resource reconciled again later. A resource
 * gets a finalizer only if it has objects that the garbage collector would leave.
 *
 * <p>To give it a {@code reconcilePrecondition}, have your class implement {@link Deleter}, for
 * which {@link #delete} is at hand. The SDK then puts its finalizer on every resource.
 *
 * @param <P> the primary resource, namespaced or cluster-scoped
 */
public abstract class RbacDependent<P extends HasMetadata>
    implements DependentResource<RbacResult, P>, NameSetter {
  private @Nullable String name;

  /** One for each controller, since a framework may give several the same instance. */
  private final Map<ControllerConfiguration<P>, RbacEventSource<P>> sources =
      Collections.synchronizedMap(new IdentityHashMap<>());

  /** Creates the dependent. */
  protected RbacDependent() {}

  /**
   * Returns the ServiceAccounts, Roles, ClusterRoles and bindings that {@code primary} should have.
   * One with no namespace gets the primary's. For a {@link Bundle}, return {@code models(bundle)}.
   * An empty list revokes everything.
   *
   * <p>If a resource's author can name a role, a subject or a namespace here, they can hand out
   * whatever the operator can.
   */
  protected abstract Collection<? extends HasMetadata> desired(P primary, Context<P> context);

  /**
   * Returns a bundle as {@link #desired} returns it. Nothing is converted unless the list is read.
   */
  protected static List<HasMetadata> models(Bundle bundle) {
    return new BundleModels(bundle);
  }

  /**
   * Returns the name under which the objects are recorded, which must not change between releases.
   * The default is the controller's name. Controllers that return the same name must not reconcile
   * the same resource.
   */
  protected String manager(String controllerName) {
    return controllerName;
  }

  /**
   * Returns whether objects that exist under the desired names are this operator's own earlier
   * work, such as that of the SDK's dependents. They are then {@linkplain Adoption#TAKE_OVER taken
   * over} in place, and deleted with their resource. By default that holds only for those with an
   * owner reference to the resource.
   */
  protected boolean takesOver() {
    return false;
  }

  /** Returns the policy for {@code primary}, given the one with its owner and owner reference. */
  protected Policy policy(P primary, Policy policy) {
    return policy;
  }

  /**
   * Returns the labels of the namespaces in which {@code primary} grants. The desired Roles and
   * RoleBindings that have no namespace are then made in each watched namespace that matches, and
   * pruned from the others. So are the accounts of a cluster-scoped primary. The operator needs
   * {@code list} and {@code watch} on Namespaces.
   */
  protected Optional<LabelSelector> namespaceSelector(P primary) {
    return Optional.empty();
  }

  /**
   * Is told how each apply and each cleanup ended, whether or not it succeeded. Call {@link
   * RbacResult#patchCondition} and {@link RbacResult#recordEvents} here.
   */
  protected void report(RbacResult result) {}

  /**
   * Adjusts the applier, for example with a listener or timeouts. Its scope and cache are set
   * after.
   */
  protected void configure(RbacApplier.Builder applier) {}

  @Override
  public ReconcileResult<RbacResult> reconcile(P primary, Context<P> context) {
    Report report;
    try {
      report = source(context).underFinalizer(primary, hook -> apply(primary, context, hook));
    } catch (InvalidInputException e) {
      publish(RbacResult.ofInvalidInput(e, primary, source(context).status()), context);
      throw e;
    }
    RbacResult result = finish(report, primary, context);
    return Iterables.all(report.outcomes(), each -> each.status() == Outcome.Status.UNCHANGED)
        ? ReconcileResult.noOperation(result)
        : ReconcileResult.resourceUpdated(result);
  }

  /**
   * Removes the objects of {@code primary}. The SDK calls this if the class is a {@link Deleter}.
   */
  public void delete(P primary, Context<P> context) {
    var unused = finish(cleanUp(primary, context), primary, context);
  }

  /** Returns whether the cleanup succeeded. */
  boolean cleanUpOutsideWorkflow(P primary, Context<P> context) {
    Report report = cleanUp(primary, context);
    report(RbacResult.of(report, primary, source(context).status()));
    return report.isSuccess();
  }

  /** How long objects may exist before their resource does. */
  Duration timeForARestore() {
    return Duration.ofMinutes(5);
  }

  @Override
  public Optional<? extends EventSource<RbacResult, P>> eventSource(EventSourceContext<P> context) {
    return Optional.of(
        sources.computeIfAbsent(
            context.getControllerConfiguration(),
            controller -> {
              Workflows.check(controller, this);
              return new RbacEventSource<>(context, manager(controller.getName()), this);
            }));
  }

  @Override
  public Optional<RbacResult> getSecondaryResource(P primary, Context<P> context) {
    return RbacResult.in(context);
  }

  @Override
  public Class<RbacResult> resourceType() {
    return RbacResult.class;
  }

  @Override
  public String name() {
    return name != null ? name : DependentResource.super.name();
  }

  @Override
  public void setName(String name) {
    this.name = name;
  }

  private Report apply(P primary, Context<P> context, Consumer<RbacObject> beforeEachWrite) {
    source(context).requireNoRival(primary);
    Bundle desired = Models.bundleOf(desired(primary, context));
    source(context).watchKindsOf(desired);
    Optional<LabelSelector> selector = namespaceSelector(primary);
    if (selector.isEmpty()) {
      Bundle placed = Placement.beside(primary, desired);
      return applierFor(primary, context, placed, /* mayNarrow= */ true)
          .beforeEachWrite(beforeEachWrite)
          .apply(placed);
    }
    source(context).watchNamespaces();
    return applierFor(primary, context, desired, /* mayNarrow= */ false)
        .beforeEachWrite(beforeEachWrite)
        .applyInNamespaces(
            Models.selectorOf(selector.get()),
            namespaces -> Placement.inEach(namespaces, primary, desired));
  }

  private Report cleanUp(P primary, Context<P> context) {
    // The SDK also calls delete while a precondition is unmet. What has the names then is not ours.
    boolean isDeleted = primary.isMarkedForDeletion();
    Bundle unrecorded =
        takesOver() && isDeleted ? madeByAnEarlierRelease(primary, context) : Bundle.of();
    RbacApplier rbac =
        applierFor(
            primary,
            context,
            unrecorded,
            source(context).knowsWhereObjectsAre() && !maySelect(primary));
    return isDeleted && isOrphaning(primary, context, rbac)
        ? Report.of()
        : rbac.deleteAllIncluding(unrecorded);
  }

  /**
   * The garbage collector may have taken the owner references, and its finalizer, before we look.
   */
  private boolean isOrphaning(P primary, Context<P> context, RbacApplier rbac) {
    return primary.hasFinalizer("orphan")
        || Gone.orphanedAmong(rbac.planDeleteAll().before())
            .contains(source(context).ownerOf(primary));
  }

  /** A resource that is deleted during an upgrade was never applied, so has no record. */
  private Bundle madeByAnEarlierRelease(P primary, Context<P> context) {
    try {
      Bundle desired = Models.bundleOf(desired(primary, context));
      Bundle placed =
          namespaceSelector(primary).isEmpty()
              ? Placement.beside(primary, desired)
              : Placement.inEach(Set.of(), primary, desired);
      return source(context).partInScope(placed.requireNamespaces());
    } catch (RuntimeException e) {
      if (e instanceof KubernetesClientException && !(e instanceof ResourceNotFoundException)) {
        throw e;
      }
      // No retry would help, so the finalizer would stay for ever.
      LoggerFactory.getLogger(RbacDependent.class)
          .warn(
              "{}.desired failed for {}, so only the objects that have a record are removed.",
              name(),
              ResourceID.fromResource(primary),
              e);
      return Bundle.of();
    }
  }

  /** A cleanup can do without the selector, so one that throws must not keep the finalizer. */
  private boolean maySelect(P primary) {
    try {
      return namespaceSelector(primary).isPresent();
    } catch (RuntimeException e) {
      return true;
    }
  }

  private RbacApplier applierFor(P primary, Context<P> context, Bundle desired, boolean mayNarrow) {
    Policy owned = source(context).policyFor(primary);
    Policy given = takesOver() ? owned.with(Adoption.TAKE_OVER) : owned;
    Policy chosen = policy(primary, given);
    if (!chosen.owner().equals(given.owner())) {
      throw new IllegalStateException(
          name()
              + ".policy changed the owner, so drift would reach no resource. Adjust the policy that it is given.");
    }
    boolean reachesFurther =
        !mayNarrow
            || chosen.takeOverSelector().isPresent()
            || chosen.formerOwner().isPresent()
            || chosen.liveInstances().isPresent();
    RbacApplier rbac =
        reachesFurther
            ? source(context).applier()
            : source(context).applierAround(primary, chosen.owner().orElseThrow(), desired);
    return rbac.withPolicy(unused -> chosen);
  }

  private RbacResult finish(Report report, P primary, Context<P> context) {
    // The SDK's own retries give up after a few.
    source(context).reschedule(primary, report.requeueAfter());
    var result = RbacResult.of(report, primary, source(context).status());
    publish(result, context);
    try {
      report.orThrow();
    } catch (ApplyFailedException e) {
      throw new OperatorException(report.condition().message(), e);
    }
    return result;
  }

  private void publish(RbacResult result, Context<P> context) {
    result.keepIn(context);
    report(result);
  }

  private RbacEventSource<P> source(Context<P> context) {
    RbacEventSource<P> known = sources.get(context.getControllerConfiguration());
    if (known == null) {
      throw new IllegalStateException(
          name()
              + " has no event source. List it with @Dependent, or return its eventSource from prepareEventSources.");
    }
    return known;
  }
}
