package io.github.rbacapply.josdk;

import io.fabric8.kubernetes.api.model.authorization.v1.SelfSubjectAccessReviewBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.github.rbacapply.cluster.ListScope;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Scope;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The kinds that a dependent watches, applies and prunes: those that it desires, and those that the
 * operator may list, which an earlier release may have desired.
 */
final class WatchedKinds {
  private final KubernetesClient client;
  private final Set<Kind> kinds = ConcurrentHashMap.newKeySet();

  WatchedKinds(KubernetesClient client) {
    this.client = client;
  }

  /** With no right at all, every kind is tried, so that the failures say what is missing. */
  Scope limit(Scope scope) {
    return kinds.isEmpty() ? scope : scope.limitedTo(kinds);
  }

  boolean areAll() {
    return kinds.size() == Kind.values().length;
  }

  void addThoseOf(Bundle desired) {
    desired.objects().forEach(object -> kinds.add(object.key().kind()));
  }

  /** Asks and does not try, which would fill the audit log with denials. */
  void addListable(Scope scope) {
    for (ListScope where : ListScope.in(scope, kind -> true)) {
      if (!kinds.contains(where.kind()) && mayList(where)) {
        kinds.add(where.kind());
      }
    }
  }

  /** When in doubt, it may. */
  private boolean mayList(ListScope where) {
    var review =
        new SelfSubjectAccessReviewBuilder()
            .withNewSpec()
            .withNewResourceAttributes()
            .withVerb("list")
            .withGroup(where.kind().apiGroup())
            .withResource(where.kind().resource())
            .withNamespace(where.namespace())
            .endResourceAttributes()
            .endSpec()
            .build();
    try {
      var status = client.authorization().v1().selfSubjectAccessReview().create(review).getStatus();
      return status == null || !Objects.equals(status.getAllowed(), false);
    } catch (KubernetesClientException e) {
      return true;
    }
  }
}
