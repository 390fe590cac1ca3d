package io.github.rbacapply.internal.testkit.rights;

import com.google.common.collect.ImmutableList;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.RbacObject;
import java.util.List;
import java.util.Optional;

/**
 * What one identity asked for in one test.
 *
 * @param who the sender, in the test's namespaces
 * @param demands its requests
 * @param placement where the manifests lay; empty if they are to be taken as they are
 * @param given the roles and bindings that the cluster has without the manifests
 */
public record Recording(
    Identity who, List<Demand> demands, Optional<Placement> placement, List<RbacObject> given) {
  Bundle place(Bundle shipped) {
    return placement.map(where -> where.place(shipped)).orElseGet(shipped::requireNamespaces);
  }

  /** Returns what the cluster holds with these objects installed. */
  List<RbacObject> with(Bundle placed) {
    return ImmutableList.<RbacObject>builder().addAll(given).addAll(placed.objects()).build();
  }

  String grantIn(Need need) {
    String namespace = need.access().namespace();
    return placement.map(where -> where.grantIn(namespace)).orElse(namespace);
  }

  boolean isInWatchedNamespace(Need need) {
    return placement
        .filter(where -> where.watched().contains(need.access().namespace()))
        .isPresent();
  }

  List<Need> needs() {
    return demands.stream().flatMap(demand -> demand.needs.stream()).distinct().toList();
  }
}
