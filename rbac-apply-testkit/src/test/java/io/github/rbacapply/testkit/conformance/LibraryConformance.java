package io.github.rbacapply.testkit.conformance;

import static com.google.common.base.Preconditions.checkState;

import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.manifest.Manifests;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.rewrite.Move;
import io.github.rbacapply.rewrite.Narrow;

/** This library, pointed at its own suite just as a user's reconciler would be. */
abstract class LibraryConformance extends ReconcilerConformance {
  @Override
  protected void reconcile(Assignment assignment) {
    RbacApplier mine =
        RbacApplier.on(OfficialClient.cluster(assignment.client()))
            .within(assignment.scope())
            .build()
            .ownedBy(Owner.of("conformance", assignment.instance()));
    Bundle desired = Manifests.parse(assignment.manifest()).bundle();
    for (var override : assignment.namespaceOverrides().entrySet()) {
      desired = Move.of(override.getKey(), override.getValue()).applyTo(desired).bundle();
    }
    for (Binding binding : desired.objects(Binding.class)) {
      if (binding.key().kind() == Kind.CLUSTER_ROLE_BINDING
          && !assignment.watchedNamespaces().isEmpty()) {
        desired =
            Narrow.of(binding.key().name(), assignment.watchedNamespaces())
                .applyTo(desired)
                .bundle();
      }
    }
    Report report = assignment.isDeleted() ? mine.deleteAll() : mine.apply(desired);
    checkState(report.isSuccess(), "%s", report);
  }
}
