package io.github.rbacapply.plan;

import io.github.rbacapply.Internal;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.record.OwnerLabels;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The two applies that nearly all of an operator's are, and that need no order and no look at
 * access. Whatever else may be the case is for a {@link Reconciliation} to say.
 */
@Internal
public final class Shortcuts {
  /** More are worth creating side by side. */
  private static final int MOST_CREATED_IN_A_ROW = 8;

  private Shortcuts() {}

  /**
   * Returns the changes, none of which writes, if {@code found} are exactly the desired objects and
   * each is as desired.
   *
   * @param found all that a cache holds of the owner's, and under the desired names
   */
  public static Optional<List<Change>> converged(
      ReconcileRequest request, Map<ObjectKey, Stored> found) {
    List<RbacObject> desired = request.desired().objects();
    OwnerLabels labels = request.merge().labels();
    // Aggregates may need a warning, and the test for live instances must be asked only once.
    if (labels == null
        || found.size() != desired.size()
        || !request.aggregates().isEmpty()
        || request.policy().liveInstances().isPresent()) {
      return Optional.empty();
    }
    var changes = new ArrayList<Change>(desired.size());
    for (RbacObject object : desired) {
      Stored stored = found.get(object.key());
      if (stored == null
          || stored.isTerminating()
          || !stored.object().metadata().labels().containsKey(labels.ownerKey())) {
        return Optional.empty();
      }
      Change change = request.merge().decide(object, stored);
      if (change.action() != Action.NONE) {
        return Optional.empty();
      }
      changes.add(change);
    }
    return Optional.of(changes);
  }

  /**
   * Returns the creates of an owner of whom a cache holds nothing. In key order they keep the three
   * rules for as long as each succeeds, since accounts and roles come before bindings.
   */
  public static Optional<List<Change>> firstApply(ReconcileRequest request, Scope scope) {
    List<RbacObject> desired = request.desired().objects();
    if (desired.size() > MOST_CREATED_IN_A_ROW
        || !request.aggregates().isEmpty()
        || request.policy().subjectMode() == SubjectMode.SHARED) {
      return Optional.empty();
    }
    var changes = new ArrayList<Change>(desired.size());
    for (RbacObject object : desired) {
      Change change = request.merge().decide(object, null);
      if (change.action() != Action.CREATE
          || !scope.contains(object.key())
          || Suspects.isLikelyToExist(object.key(), request)) {
        return Optional.empty();
      }
      changes.add(change);
    }
    return Optional.of(changes);
  }
}
