package io.github.rbacapply.apply;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.SdkPart;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.plan.ReconcileRequest;
import io.github.rbacapply.plan.Shortcuts;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Answers an apply that has nothing to do from the cache, which is what most reconciles are. It
 * remembers each owner's last, since the same apply on the same objects needs no comparison either.
 */
final class ConvergedApplies {
  /** A converged apply. Its objects are made of the cache's own parts, and so cost little. */
  private record Last(
      Scope scope, Policy policy, List<RbacObject> desired, long cacheChanges, Report report) {}

  private final Map<String, Map<Owner, Last>> byPart = new ConcurrentHashMap<>();

  void forget(Owner owner) {
    byPart.values().forEach(byOwner -> byOwner.remove(owner));
  }

  /** Returns the report if the cache shows, with no plan, that nothing needs doing. */
  @Nullable Report find(Bundle desired, Policy policy, Scope scope, RbacCache cache) {
    Owner owner = policy.owner().orElse(null);
    if (owner == null) {
      return null;
    }
    Map<Owner, Last> byOwner =
        byPart.computeIfAbsent(SdkPart.of(policy).name(), part -> new ConcurrentHashMap<>());
    // The writes first: one that is seen in between then counts as a change.
    boolean showsOwnWrites = cache.ownWrites.isEmpty();
    long cacheChanges = cache.objects.changes();
    Last last = byOwner.get(owner);
    if (last != null
        && !(last.scope().equals(scope)
            && last.policy().equals(policy)
            && last.desired().equals(desired.objects()))) {
      last = null;
    }
    if (last != null
        && last.cacheChanges() == cacheChanges
        && showsOwnWrites
        && cache.objects.isSyncedIn(scope)) {
      return last.report();
    }

    if (!desired.isEmpty() && !cache.objects.hasAnyOf(owner)) {
      return null;
    }
    ReconcileRequest request = ReconcileRequest.apply(desired, policy);
    Map<ObjectKey, Stored> found = cache.objectsFor(request, scope);
    if (found == null) {
      return null;
    }
    Report report =
        last != null && isAbout(found, last.report())
            ? last.report()
            : Shortcuts.converged(request, found)
                .map(changes -> Report.ofChanges(changes, List.of()))
                .orElse(null);
    // Only the change of an object clears an entry, so one with none would stay for ever.
    if (report != null && !desired.isEmpty()) {
      List<RbacObject> shared =
          last != null
              ? last.desired()
              : List.copyOf(
                  Lists.transform(
                      desired.objects(),
                      each -> cache.objects.sharing(each, requireNonNull(found.get(each.key())))));
      byOwner.put(owner, new Last(scope, policy, shared, cacheChanges, report));
      if (!cache.objects.hasAnyOf(owner)) {
        byOwner.remove(owner); // They have gone meanwhile.
      }
    }
    return report;
  }

  private static boolean isAbout(Map<ObjectKey, Stored> found, Report report) {
    return found.size() == report.outcomes().size()
        && Iterables.all(
            report.outcomes(),
            each -> Objects.equals(each.change().actual(), found.get(each.key())));
  }
}
