package io.github.rbacapply.simulator;

import com.google.common.collect.Sets;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Stored;
import java.util.HashSet;
import java.util.Set;

/**
 * What the oracle remembers of one call. It is part of the world, so merging equal worlds hides no
 * violation.
 *
 * @param found the cluster when the call began; null once another desired state, or the tenant, has
 *     written since
 * @param alone whether nobody else at all has written since
 * @param granted what bindings granted whenever the call read
 * @param recorded the objects that had the owner's record whenever the call read
 * @param denied the objects for which the server denied or failed some request
 * @param unwritable the objects of which the server denied an update, or failed any request for
 *     good
 */
record Witness(
    Store found,
    boolean alone,
    Set<Access.Grant> granted,
    Set<ObjectKey> recorded,
    Set<ObjectKey> denied,
    Set<ObjectKey> unwritable) {
  static Witness at(Store start) {
    return new Witness(start, true, Set.of(), Set.of(), Set.of(), Set.of());
  }

  Witness reading(CallSpec call, Store store) {
    var grants = new HashSet<>(granted);
    var records = new HashSet<>(recorded);
    for (Stored stored : store.all()) {
      if (!Notation.isTemporary(stored.key())) {
        grants.addAll(Access.grants(stored.object()));
      }
      if (call.desired(Notation.target(stored.key())) == null
          && Marks.hasSoundRecordOf(call, stored)) {
        records.add(Notation.target(stored.key()));
      }
    }
    return new Witness(found, alone, grants, records, denied, unwritable);
  }

  Witness disturbed(boolean bySameDesiredState) {
    return new Witness(
        bySameDesiredState ? found : null, false, granted, recorded, Set.of(), Set.of());
  }

  /** A call whose cache is behind may take a change for done. The news brings another call. */
  Witness withStaleCache(Store cached) {
    // Nor can it know of a binding that another desired state has made since.
    boolean knowsEachBinding =
        found != null
            && found.all().stream()
                .allMatch(each -> !each.key().kind().isBinding() || cached.get(each.key()) != null);
    return new Witness(
        knowsEachBinding ? found : null, false, granted, recorded, denied, unwritable);
  }

  Witness refused(ObjectKey key, boolean cannotUpdate) {
    Set<ObjectKey> one = Set.of(key);
    return alone
        ? new Witness(
            found,
            true,
            granted,
            recorded,
            Sets.union(denied, one).immutableCopy(),
            cannotUpdate ? Sets.union(unwritable, one).immutableCopy() : unwritable)
        : this;
  }
}
