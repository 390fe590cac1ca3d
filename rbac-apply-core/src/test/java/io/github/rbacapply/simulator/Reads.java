package io.github.rbacapply.simulator;

import io.github.rbacapply.internal.plan.LiveObject;
import io.github.rbacapply.internal.plan.ReconcileRequest;
import io.github.rbacapply.internal.plan.Recovery;
import io.github.rbacapply.internal.plan.Snapshot;
import io.github.rbacapply.internal.record.ReservedKeys;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Stored;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Reads in the order of the production reader, each in two requests between which others may write.
 */
final class Reads {
  private Reads() {}

  /** Reads the objects from {@code early}; then temporary bindings, and their targets again. */
  static Snapshot snapshot(ReconcileRequest request, Store early, Store late) {
    var listed = new ArrayList<Stored>();
    early.all().stream().filter(stored -> !Notation.isTemporary(stored.key())).forEach(listed::add);
    var objects = new HashMap<>(Snapshot.of(request, listed).objects());
    objects.replaceAll((key, live) -> withNewRoleChecked(live, request, early));
    List<Stored> temporaries =
        late.all().stream()
            .filter(
                stored -> stored.object().metadata().labels().containsKey(ReservedKeys.TEMPORARY))
            .map(Stored.class::cast)
            .toList();
    Recovery.targetsOf(temporaries, objects.keySet(), request)
        .forEach(key -> objects.put(key, object(key, request, late, late)));
    return new Snapshot(
        objects, Map.of(), List.of(), List.of(), Recovery.warnings(temporaries, request));
  }

  /**
   * Answers the first of the reads for one object from {@code early}, and the rest from {@code
   * late}.
   */
  static LiveObject object(ObjectKey key, ReconcileRequest request, Store early, Store late) {
    var reads = new AtomicInteger();
    LiveObject live =
        LiveObject.read(key, each -> (reads.getAndIncrement() == 0 ? early : late).get(each));
    return withNewRoleChecked(live, request, late);
  }

  private static LiveObject withNewRoleChecked(
      LiveObject live, ReconcileRequest request, Store store) {
    return live.newRoleIn(request.desired())
            .filter(role -> !request.desires(role) && store.object(role) == null)
            .isPresent()
        ? live.with(LiveObject.RoleCheck.ABSENT)
        : live;
  }
}
