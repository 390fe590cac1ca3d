package io.github.rbacapply.internal.plan;

import io.github.rbacapply.internal.record.TemporaryBinding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Stored;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * What the temporary bindings in a cluster mean for one call.
 *
 * @param targets the bindings whose unfinished replace concerns the call
 * @param notes a warning for each temporary binding that is left alone
 */
public record UnfinishedReplaces(Set<ObjectKey> targets, List<String> notes) {
  /** Sorts {@code temporaries} out, for a call that manages the objects with these keys. */
  public static UnfinishedReplaces among(
      Collection<Stored> temporaries, Set<ObjectKey> managed, ReconcileRequest request) {
    var targets = new TreeSet<ObjectKey>();
    var unreadable = new TreeSet<ObjectKey>();
    for (Stored stored : temporaries) {
      TemporaryBinding temporary = TemporaryBinding.read(stored).value().orElse(null);
      if (temporary == null) {
        unreadable.add(stored.key());
      } else if (request.desires(temporary.target()) || request.tidies(temporary)) {
        targets.add(temporary.target());
      }
    }
    // A record that cannot be read names no target, but its name may be one that we need.
    for (ObjectKey key : unreadable.isEmpty() ? Set.<ObjectKey>of() : managed) {
      if (key.kind().isBinding() && !Collections.disjoint(TemporaryBinding.keys(key), unreadable)) {
        targets.add(key);
      }
    }
    String note =
        " looks temporary, but its record is damaged, copied or from a later release. It was left alone and still grants its role.";
    return new UnfinishedReplaces(targets, unreadable.stream().map(key -> key + note).toList());
  }
}
