package io.github.rbacapply.cluster;

import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.ResourceKey;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.plan.ReconcileRequest;
import io.github.rbacapply.text.Text;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;

/**
 * Finds the objects that may have to be pruned, by their labels. A list that is denied fails the
 * call, unless the caller cannot have made anything that the list would show.
 */
final class OwnedObjectSearch {
  private final ReconcileRequest request;
  private final Scope scope;
  private final Pager pager;
  private final WholeListCache wholeLists;
  private final SnapshotBuilder found;
  private final Set<String> searchedNamespaces = ConcurrentHashMap.newKeySet();
  private final Map<ListScope, Failure> denied = new ConcurrentHashMap<>();

  OwnedObjectSearch(
      ReconcileRequest request,
      Scope scope,
      Pager pager,
      WholeListCache wholeLists,
      SnapshotBuilder found) {
    this.request = request;
    this.scope = scope;
    this.pager = pager;
    this.wholeLists = wholeLists;
    this.found = found;
  }

  void run(Parallel parallel) {
    if (!request.prunes()) {
      return;
    }
    parallel.forEach(ListScope.in(scope, kind -> true), this::search);
    var skipped = new ConcurrentSkipListSet<String>();
    parallel.forEach(
        List.copyOf(denied.entrySet()),
        denial -> {
          if (holdsNothingOfOurs(denial.getKey())) {
            skipped.add(denial.getKey().toString());
          } else {
            found.failedToSearch(denial.getKey(), denial.getValue());
          }
        });
    if (!skipped.isEmpty()) {
      found.notes.add(
          "The caller may neither list nor create these, so they were not searched: %s."
              .formatted(Text.firstOf(skipped, 10)));
    }
  }

  private void search(ListScope where) {
    try {
      for (Selector selector : request.searches()) {
        wholeLists
            .matching(where, selector)
            .orElseGet(() -> pager.list(where, ApiServer.textOf(selector)))
            .forEach(found::addCandidate);
      }
      searchedNamespaces.add(where.namespace());
    } catch (RequestFailed failed) {
      if (failed.status() != 403) {
        found.failedToSearch(where, failed.failure());
      } else if (!searchOnlyAtHome(where)) {
        denied.put(where, failed.failure());
      }
    }
  }

  /**
   * A caller with no rights across namespaces works in that of the owner's resource. Nothing is
   * made elsewhere, since no later call would find it.
   */
  private boolean searchOnlyAtHome(ListScope where) {
    String home =
        request.policy().owner().flatMap(Owner::resource).map(ResourceKey::namespace).orElse("");
    if (!where.kind().isNamespaced()
        || !where.namespace().isEmpty()
        || home.isEmpty()
        || mayCreate(where)) {
      return false;
    }
    keysIn(where)
        .filter(key -> !key.namespace().equals(home))
        .forEach(
            key ->
                found.unread.put(
                    key,
                    Failure.of(
                        Reason.OUT_OF_SCOPE,
                        "%s could never be pruned: the caller may not list %s, so only %s is searched. Name its namespaces in the Scope given to within."
                            .formatted(key, where, home))));
    search(new ListScope(where.kind(), home));
    return true;
  }

  /** Where everything is denied, the caller has lost its rights and not just left out a kind. */
  private boolean holdsNothingOfOurs(ListScope where) {
    boolean isListed = scope.namespaces().isPresent() && where.kind().isNamespaced();
    return (isListed
            ? searchedNamespaces.contains(where.namespace())
            : !searchedNamespaces.isEmpty())
        && keysIn(where).findAny().isEmpty()
        && !mayCreate(where);
  }

  private Stream<ObjectKey> keysIn(ListScope where) {
    return request.keysToReadByName().stream().filter(where::contains);
  }

  /** When in doubt, it may. A server that is starting denies this question too. */
  private boolean mayCreate(ListScope where) {
    try {
      var anyName = new ObjectKey(where.kind(), where.namespace(), "");
      return pager.sender().retrying(() -> pager.server().may("create", anyName));
    } catch (RequestFailed failed) {
      return true;
    }
  }
}
