package io.github.rbacapply.cluster;

import static java.util.Objects.requireNonNull;

import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.plan.ReconcileRequest;
import io.github.rbacapply.plan.Recovery;
import io.github.rbacapply.record.ReservedKeys;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;

/** Finds the bindings that an unfinished replace has left with temporary ones. */
record TemporaryBindingSearch(Scope scope, Pager pager, SnapshotBuilder found) {
  /** Returns whether one quick look shows that there is none. */
  boolean showsNone(WholeListCache wholeLists) {
    return ListScope.in(scope, Kind::isBinding).stream()
        .allMatch(
            where ->
                wholeLists
                    .matching(where, ReservedKeys.selectorFor(ReservedKeys.TEMPORARY))
                    .map(List::isEmpty)
                    .orElseGet(() -> listsNone(where)));
  }

  /** Returns the bindings that have to be read again, together with their temporary ones. */
  Set<ObjectKey> run(ReconcileRequest request, Parallel parallel) {
    Collection<Stored> temporaries = found.temporaries.values();
    Set<ObjectKey> targets = new ConcurrentSkipListSet<>();
    parallel.forEach(ListScope.in(scope, Kind::isBinding), where -> search(where, targets));
    found.notes.addAll(Recovery.warnings(temporaries, request));
    targets.addAll(Recovery.targetsOf(temporaries, found.objects.keySet(), request));
    return targets;
  }

  private boolean listsNone(ListScope where) {
    try {
      return pager.withoutRetries().list(where, ReservedKeys.TEMPORARY).isEmpty();
    } catch (RequestFailed failed) {
      return false; // The full search retries, falls back and reports.
    }
  }

  /**
   * A caller that may not list everywhere tries each namespace, and at last each binding's name.
   */
  private void search(ListScope where, Set<ObjectKey> byName) {
    try {
      pager
          .list(where, ReservedKeys.TEMPORARY)
          .forEach(each -> found.temporaries.put(each.key(), each));
    } catch (RequestFailed failed) {
      Stream<ObjectKey> bindings = found.objects.keySet().stream().filter(where::contains);
      if (failed.status() != 403) {
        found.failedToSearch(where, failed.failure());
        // One that is absent may have a bridge, which has what its successor must get.
        bindings
            .filter(key -> requireNonNull(found.objects.get(key)).stored() == null)
            .forEach(byName::add);
      } else if (where.namespace().isEmpty() && where.kind().isNamespaced()) {
        bindings.map(ListScope::of).distinct().forEach(home -> search(home, byName));
      } else {
        bindings.forEach(byName::add);
      }
    }
  }
}
