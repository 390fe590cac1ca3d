package io.github.rbacapply.internal.plan;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import io.github.rbacapply.model.ObjectKey;
import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** Gains, indexed so that a loss is compared only with those that could make up for it. */
final class AccessDeltaIndex {
  /** Past this a removal simply waits, which is always safe and keeps planning linear. */
  private static final int MOST_COMPARISONS = 200;

  private final ListMultimap<String, AccessDelta> byNamespace = ArrayListMultimap.create();
  private final ListMultimap<String, AccessDelta> toUnnamedByNamespace = ArrayListMultimap.create();
  private final ListMultimap<String, AccessDelta> byUser = ArrayListMultimap.create();

  AccessDeltaIndex(List<AccessDelta> gains) {
    for (AccessDelta gain : gains) {
      byNamespace.put(gain.source().namespace(), gain);
      if (gain.mayReachUnnamedUsers()) {
        toUnnamedByNamespace.put(gain.source().namespace(), gain);
      } else {
        gain.users().forEach(user -> byUser.put(user, gain));
      }
    }
  }

  /** Returns the objects whose gains may make up for one of {@code losses}. */
  Stream<ObjectKey> makingUpFor(List<AccessDelta> losses) {
    return losses.stream()
        .flatMap(
            loss ->
                StreamSupport.stream(candidates(loss).spliterator(), false)
                    .filter(loss::isMadeUpBy))
        .map(AccessDelta::source);
  }

  /** Returns whether there is such an object, or it would take too long to rule that out. */
  boolean mayMakeUpFor(List<AccessDelta> losses) {
    int comparisons = 0;
    for (AccessDelta loss : losses) {
      for (AccessDelta gain : candidates(loss)) {
        if (++comparisons > MOST_COMPARISONS || loss.isMadeUpBy(gain)) {
          return true;
        }
      }
    }
    return false;
  }

  private Iterable<AccessDelta> candidates(AccessDelta loss) {
    return loss.mayReachUnnamedUsers()
        ? near(byNamespace, loss)
        : Iterables.concat(
            near(toUnnamedByNamespace, loss),
            Iterables.concat(Iterables.transform(loss.users(), byUser::get)));
  }

  private static Iterable<AccessDelta> near(
      ListMultimap<String, AccessDelta> gains, AccessDelta loss) {
    String namespace = loss.source().namespace();
    return namespace.isEmpty()
        ? gains.values()
        : Iterables.concat(gains.get(namespace), gains.get(""));
  }
}
