package io.github.rbacapply.merge;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.github.rbacapply.Internal;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.record.Claim;
import io.github.rbacapply.record.OwnershipRecord;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * What is known to exist no longer. Whatever is not named here is taken to exist.
 *
 * @param instances other instances of the owner's manager
 * @param orphaned those of the instances whose objects are meant to stay (4.4)
 * @param accounts ServiceAccounts
 */
@Internal
public record Gone(Set<Owner> instances, Set<Owner> orphaned, Set<ObjectKey> accounts) {
  public static final Gone NOTHING = new Gone(Set.of(), Set.of(), Set.of());

  public Gone plus(Gone more) {
    return new Gone(
        Sets.union(instances, more.instances).immutableCopy(),
        Sets.union(orphaned, more.orphaned).immutableCopy(),
        Sets.union(accounts, more.accounts).immutableCopy());
  }

  /**
   * Returns the owners who set owner references on these objects, of which none is left. That is
   * the only trace of a deletion with {@code --cascade=orphan}.
   */
  public static Set<Owner> orphanedAmong(Collection<? extends RbacObject> objects) {
    var stripped = new LinkedHashSet<Owner>();
    var intact = new HashSet<Owner>();
    for (RbacObject object : objects) {
      for (Claim claim : OwnershipRecord.claimsOn(object)) {
        for (String uid : claim.entries().getOrDefault(Claim.Field.OWNER_REFERENCES, Set.of())) {
          boolean isThere =
              Iterables.any(object.metadata().ownerReferences(), each -> each.uid().equals(uid));
          (isThere ? intact : stripped).add(claim.owner());
        }
      }
    }
    return Sets.difference(stripped, intact);
  }
}
