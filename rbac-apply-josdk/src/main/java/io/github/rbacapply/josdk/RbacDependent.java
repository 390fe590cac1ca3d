package io.github.rbacapply.josdk;

import com.google.common.collect.Iterables;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.github.rbacapply.apply.ApplyFailedException;
import io.github.rbacapply.apply.Outcome;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.merge.Adoption;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.javaoperatorsdk.operator.OperatorException;
import io.javaoperatorsdk.operator.api.config.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Deleter;
import io.javaoperatorsdk.operator.api.reconciler.dependent.DependentResource;
import io.javaoperatorsdk.operator.api.reconciler.dependent.NameSetter;
import io.javaoperatorsdk.operator.api.reconciler.dependent.ReconcileResult;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The accounts, roles and bindings of a primary resource, as one dependent.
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
 * <p>Several in one workflow are parts of a resource's RBAC. Each succeeds, fails and is switched
 * off on its own, and an object that moves from one to another stays in place.
 *
 * @param <P> the primary resource, namespaced or cluster-scoped
 */
public abstract class RbacDependent<P extends HasMetadata>
    implements DependentResource<RbacResult, P>, NameSetter {
  private @Nullable String name;

  /** One for each controller, since a framework may give several the same instance. */
  private final Map<ControllerConfiguration<P>, Part<P>> parts =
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
   * Returns the name under which the objects are recorded. The default is the controller's name. It
   * must not change between releases, unless it comes from the reconciler's class or {@link
   * #takesOver} is true. Controllers that return the same name must not reconcile the same
   * resource.
   */
  protected String manager(String controllerName) {
    return controllerName;
  }

  /**
   * Returns whether objects that exist under the desired names are this operator's own earlier
   * work, such as that of the SDK's dependents. They are then {@linkplain Adoption#TAKE_OVER taken
   * over} in place, and deleted with their resource. By default that holds only for those that name
   * the resource in an owner reference or in the SDK's annotations.
   *
   * <p>With true, an object that names the resource so is also <b>deleted</b> if no dependent of
   * the workflow manages it.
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
      report = part(context).apply(primary, context, /* isOn= */ true);
    } catch (InvalidInputException e) {
      publish(RbacResult.ofInvalidInput(e, primary, part(context).source().status()), context);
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
    Part<P> part = part(context);
    if (!primary.isMarkedForDeletion()) {
      // A precondition is unmet.
      var unused = finish(part.apply(primary, context, /* isOn= */ false), primary, context);
    } else if (part.isLastToCleanUp(primary, context)) {
      Report report =
          part.source().parts().get(0).cleanUp(primary, context, /* isInWorkflow= */ true);
      part.source().reschedule(primary, report.requeueAfter());
      var unused = finish(report, primary, context);
    }
  }

  /** How long objects may exist before their resource does, and another controller may clean up. */
  Duration timeForARestore() {
    return Duration.ofMinutes(5);
  }

  @Override
  public Optional<? extends EventSource<RbacResult, P>> eventSource(EventSourceContext<P> context) {
    Part<P> part =
        parts.computeIfAbsent(
            context.getControllerConfiguration(),
            controller -> {
              Workflows.check(controller, this);
              return RbacEventSource.join(context, manager(controller.getName()), this);
            });
    // The parts share one, which the SDK must be given once.
    return Optional.of(part.source()).filter(source -> source.isMadeFor(this));
  }

  @Override
  public Optional<RbacResult> getSecondaryResource(P primary, Context<P> context) {
    return context.managedWorkflowAndDependentResourceContext().get(this, RbacResult.class);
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

  private RbacResult finish(Report report, P primary, Context<P> context) {
    var result = RbacResult.of(report, primary, part(context).source().status());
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
    var unused = context.managedWorkflowAndDependentResourceContext().put(this, result);
    report(result);
  }

  private Part<P> part(Context<P> context) {
    Part<P> known = parts.get(context.getControllerConfiguration());
    if (known == null) {
      throw new IllegalStateException(
          name()
              + " has no event source. List it with @Dependent, or return its eventSource from prepareEventSources.");
    }
    return known;
  }
}
