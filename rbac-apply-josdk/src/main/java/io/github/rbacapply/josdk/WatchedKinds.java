package io.github.rbacapply.josdk;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.github.rbacapply.cluster.ApiServer;
import io.github.rbacapply.cluster.ListScope;
import io.github.rbacapply.cluster.Parallel;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.json.ListPage;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Scope;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;

/**
 * The kinds that a dependent watches, applies and prunes: those that it desires, and those that the
 * operator may list, which an earlier release may have desired.
 */
final class WatchedKinds {
  /** Each may need a connection, whose handshake takes longer than a review. */
  private static final int REVIEWS_AT_ONCE = 2;

  private final KubernetesClient client;
  private final Set<Kind> kinds = ConcurrentHashMap.newKeySet();

  private final ExecutorService threads;

  WatchedKinds(KubernetesClient client, ExecutorService threads) {
    this.client = client;
    this.threads = threads;
  }

  /** With no right at all, every kind is tried, so that the failures say what is missing. */
  Scope limit(Scope scope) {
    return kinds.isEmpty() ? scope : scope.limitedTo(kinds);
  }

  boolean areAll() {
    return kinds.size() == Kind.values().length;
  }

  /** Returns whether {@code watched} has every kind, once those of the bundle count. */
  boolean addThoseOf(Bundle desired, Scope watched) {
    for (RbacObject object : desired.objects()) {
      kinds.add(object.key().kind());
    }
    return kinds.isEmpty() || kinds.equals(watched.kinds());
  }

  /** Asks and does not try, which would fill the audit log with denials. */
  void addListable(Scope scope) {
    new Parallel(threads, REVIEWS_AT_ONCE, /* callerHelps= */ true)
        .forEach(
            List.copyOf(Sets.difference(scope.kinds(), kinds)),
            kind -> {
              if (Iterables.any(ListScope.in(scope, kind::equals), this::mayList)) {
                kinds.add(kind);
              }
            });
  }

  /** When in doubt, it may. The client's models of a review would take longer to load than this. */
  private boolean mayList(ListScope where) {
    String review =
        ApiServer.accessReview("list", new ObjectKey(where.kind(), where.namespace(), ""))
            .toString();
    try {
      String answer =
          client.raw("/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", "POST", review);
      JsonObject status = Json.object(ListPage.parseItem(answer), "status");
      return !status.has("allowed") || Json.flag(status, "allowed");
    } catch (KubernetesClientException | JsonParseException e) {
      return true;
    }
  }
}
