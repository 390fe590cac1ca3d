package io.github.rbacapply.merge.internal;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The gains of many tasks, indexed so that a loss is compared only with those that could make it
 * up.
 */
final class Gains {
  private final Map<String, List<Flow>> byNamespace = new TreeMap<>();
  private final Map<String, List<Flow>> broadByNamespace = new TreeMap<>();
  private final Map<String, List<Flow>> byUser = new HashMap<>();

  void add(Flow gain) {
    file(byNamespace, gain.source().namespace(), gain);
    if (gain.isBroad()) {
      file(broadByNamespace, gain.source().namespace(), gain);
    } else {
      gain.users().forEach(user -> file(byUser, user, gain));
    }
  }

  /** Returns, lazily, the gains that are worth comparing with {@code loss}. */
  Iterable<Flow> candidates(Flow loss) {
    if (loss.isBroad()) {
      return near(byNamespace, loss);
    }
    return Iterables.concat(
        near(broadByNamespace, loss),
        Iterables.concat(
            Iterables.transform(loss.users(), user -> byUser.getOrDefault(user, List.of()))));
  }

  private static Iterable<Flow> near(Map<String, List<Flow>> flows, Flow loss) {
    String namespace = loss.source().namespace();
    return namespace.isEmpty()
        ? Iterables.concat(flows.values())
        : Iterables.concat(
            flows.getOrDefault(namespace, List.of()), flows.getOrDefault("", List.of()));
  }

  private static void file(Map<String, List<Flow>> flows, String key, Flow gain) {
    flows.computeIfAbsent(key, unused -> new ArrayList<>()).add(gain);
  }
}
