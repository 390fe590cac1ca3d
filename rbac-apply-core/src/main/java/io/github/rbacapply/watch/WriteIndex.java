package io.github.rbacapply.watch;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.plan.ReconcileRequest;
import io.github.rbacapply.watch.OwnWrites.Write;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A set of writes, by target and by owner. A watch lags by hundreds of them during an install, and
 * each apply asks for its own. It calls nothing that locks, so it may be used under any lock.
 */
final class WriteIndex {
  private final SetMultimap<ObjectKey, Write> byTarget = HashMultimap.create();
  private final SetMultimap<Owner, Write> byOwner = HashMultimap.create();
  private volatile int size;

  synchronized void add(Write write) {
    byTarget.put(write.target(), write);
    if (write.owner() != null) {
      byOwner.put(write.owner(), write);
    }
    size = byTarget.size();
  }

  synchronized void remove(Write write) {
    byTarget.remove(write.target(), write);
    byOwner.remove(write.owner(), write);
    size = byTarget.size();
  }

  int size() {
    return size;
  }

  synchronized List<Write> all() {
    return List.copyOf(byTarget.values());
  }

  synchronized List<Write> to(ObjectKey target) {
    return List.copyOf(byTarget.get(target));
  }

  synchronized List<Write> by(Owner owner) {
    return List.copyOf(byOwner.get(owner));
  }

  /** Returns those to what a call desires, and those by the owners that it may act for. */
  synchronized Set<Write> concerning(ReconcileRequest request) {
    var writes = new HashSet<Write>();
    for (RbacObject object : request.desired().objects()) {
      writes.addAll(byTarget.get(object.key()));
    }
    for (Owner owner : request.mayActForAmong(byOwner.keySet())) {
      writes.addAll(byOwner.get(owner));
    }
    return writes;
  }
}
