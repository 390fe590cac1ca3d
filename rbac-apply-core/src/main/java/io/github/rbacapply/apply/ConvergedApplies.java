package io.github.rbacapply.apply;

import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.SdkPart;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.plan.ReconcileRequest;
import io.github.rbacapply.plan.Reconciliation;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Each owner's last apply, if it had nothing to do. The same apply on the same objects needs no
 * planning, which is what most reconciles are.
 */
final class ConvergedApplies {
  /** A converged apply, and the cached objects that it was planned from. */
  record ConvergedApply(
      Scope scope, List<Stored> seen, ReconcileRequest request, Plan plan, Report report) {}

  private final Map<String, Map<Owner, ConvergedApply>> byPart = new ConcurrentHashMap<>();

  void remember(Scope scope, List<Stored> seen, Reconciliation call) {
    Policy policy = call.request().policy();
    // Which instances are live can change with no event, and only an event clears an entry.
    if (policy.liveInstances().isEmpty() && !call.request().desired().isEmpty()) {
      Report report = Report.from(call, List.of(), List.of(), Duration.ZERO);
      byOwner(policy)
          .put(
              policy.owner().orElseThrow(),
              new ConvergedApply(scope, seen, call.request(), call.plan(), report));
    }
  }

  void forget(Owner owner) {
    byPart.values().forEach(byOwner -> byOwner.remove(owner));
  }

  private Map<Owner, ConvergedApply> byOwner(Policy policy) {
    return byPart.computeIfAbsent(SdkPart.of(policy).name(), part -> new ConcurrentHashMap<>());
  }

  /** Returns the last apply if it was this very one, and nothing that it rests on has changed. */
  @Nullable ConvergedApply find(Bundle desired, Policy policy, Scope scope, RbacCache cache) {
    ConvergedApply last = policy.owner().map(byOwner(policy)::get).orElse(null);
    if (last == null) {
      return null;
    }
    ReconcileRequest request = last.request();
    boolean holds =
        last.scope().equals(scope)
            && request.policy().equals(policy)
            && request.desired().equals(desired)
            && cache.objects.covers(request, scope)
            && cache.ownWrites.concerning(request, scope).isEmpty()
            && cache.objects.view(request, scope).objects().equals(last.seen());
    return holds ? last : null;
  }
}
