package io.github.rbacapply.apply;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Sets;
import io.github.rbacapply.cluster.RequestFailed;
import io.github.rbacapply.merge.ObjectMerge;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.SdkPart;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Validator;
import io.github.rbacapply.plan.ReconcileRequest;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An apply whose bundle follows from the namespaces that match a selector. */
record NamespaceSelection(
    Selector selector, Function<Set<String>, Bundle> desired, Policy policy, Scope scope) {
  /** How often a call starts again because a namespace went while it was writing there. */
  private static final int MOST_ATTEMPTS = 3;

  NamespaceSelection {
    Validator.requireValid(selector);
    ObjectMerge.requireOwner(policy, "A namespace selector");
  }

  /** The cache may say that there is nothing to do. Any write rests on the server's own list. */
  Report run(ApplierCall call, @Nullable RbacCache cache) {
    return Optional.ofNullable(cache)
        .flatMap(
            known ->
                known.namespaces.follow(
                    policy.owner().orElseThrow(), SdkPart.of(policy).name(), selector))
        .flatMap(namespaces -> call.fromCacheAlone(requestFor(namespaces)))
        .orElseGet(() -> listAndRun(call));
  }

  Plan plan(ApplierCall call) {
    try {
      return call.plan(requestFor(call.listNamespaces(selector)));
    } catch (RequestFailed failed) {
      return new Plan(List.of(), List.of(failed.failure()), List.of(), false, List.of(), List.of());
    }
  }

  private Report listAndRun(ApplierCall call) {
    Set<String> namespaces;
    try {
      namespaces = call.listNamespaces(selector);
    } catch (RequestFailed failed) {
      return call.givenUp(failed.failure());
    }
    Report report = call.run(requestFor(namespaces));
    for (int attempt = 1; attempt < MOST_ATTEMPTS && !report.isSuccess(); attempt++) {
      Set<String> before = namespaces;
      try {
        namespaces = call.listNamespaces(selector);
      } catch (RequestFailed failed) {
        break; // The report has failures of its own.
      }
      if (namespaces.containsAll(before)) {
        break;
      }
      report = call.run(requestFor(namespaces));
    }
    return report;
  }

  private ReconcileRequest requestFor(Set<String> matching) {
    Set<String> namespaces =
        ImmutableSortedSet.copyOf(Sets.intersection(matching, scope.namespaces().orElse(matching)));
    return ReconcileRequest.apply(desired.apply(namespaces), policy);
  }
}
