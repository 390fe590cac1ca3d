package io.github.rbacapply.internal.testkit.rights;

import com.google.common.collect.ImmutableList;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What one identity asked for in one test.
 *
 * @param who the sender, in the test's namespaces
 * @param demands its requests
 * @param placement where the manifests lay; empty if they are to be taken as they are
 * @param given the roles and bindings that the cluster has without the manifests
 * @param installed the manifests under which it ran, as they lay in the test; empty if unknown
 */
public record Recording(
    Identity who,
    List<Demand> demands,
    Optional<Placement> placement,
    List<RbacObject> given,
    Bundle installed) {
  /** Returns this recording with a demand for each right that the sender asked about and needed. */
  public Recording countingQuestions() {
    var all = new ArrayList<>(demands);
    for (int i = 0; i < demands.size(); i++) {
      List<Demand> later = demands.subList(i + 1, demands.size());
      demands.get(i).question.ifPresent(question -> all.addAll(question.demands(demands, later)));
    }
    return new Recording(who, all, placement, given, installed);
  }

  /** Returns the requests that RBAC denied. */
  public Recording denials() {
    return new Recording(
        who, demands.stream().filter(Demand::wasDenied).toList(), placement, given, installed);
  }

  /** Returns the roles that the sender has bound. */
  public Stream<ObjectKey> boundRoles() {
    return needs().stream().flatMap(need -> need.role().stream());
  }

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
