package io.github.rbacapply.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.github.rbacapply.access.BootstrapPolicy;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.ForeignOwnership;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Stored;
import java.util.Collection;
import java.util.List;

/**
 * The cached objects that are read for their own sake. Any other is written unread, since the
 * server checks a write against the object that it changes.
 */
final class Suspects {
  private Suspects() {}

  static List<ObjectKey> among(Collection<Progress> objects) {
    boolean isFirstApply = !Iterables.any(objects, object -> showsEarlierApply(object.plan()));
    return objects.stream()
        .filter(object -> object.isCached() && isSuspect(object.plan(), isFirstApply))
        .map(Progress::key)
        .toList();
  }

  /** Anyone may have made a temporary binding that is not in our name (7.2). */
  private static boolean showsEarlierApply(ObjectPlan plan) {
    return plan.found() != null
        || Iterables.any(
            plan.live().temporaries(), each -> Recovery.isInOwnName(each, plan.request()));
  }

  private static boolean isSuspect(ObjectPlan plan, boolean isFirstApply) {
    Stored stored = plan.live().stored();
    if (plan.remainingFailure().isPresent() || !plan.live().temporaries().isEmpty()) {
      return true;
    } else if (stored == null) {
      // The cache may hold only what has our label, so an object that is missing there may exist.
      return !isFirstApply || isLikelyToExist(plan.key(), plan.request());
    } else if (plan.hasWork()) {
      return plan.change().action() == Action.REPLACE || stored.resourceVersion().isEmpty();
    }
    // A protected object has no record, so its drift would name no owner.
    String ownerLabel = requireNonNull(plan.request().merge().labels()).ownerKey();
    return plan.desired() != null && !stored.object().metadata().labels().containsKey(ownerLabel);
  }

  static boolean isLikelyToExist(ObjectKey key, ReconcileRequest request) {
    return BootstrapPolicy.contains(key)
        || ForeignOwnership.isDefaultAccount(key)
        || request.policy().createOnly().contains(key);
  }
}
