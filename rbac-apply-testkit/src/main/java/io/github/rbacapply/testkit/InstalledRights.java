package io.github.rbacapply.testkit;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.testkit.install.Document;
import io.github.rbacapply.internal.testkit.memory.BuiltIns;
import io.github.rbacapply.internal.testkit.rights.Rules;
import io.github.rbacapply.internal.testkit.server.Polling;
import io.github.rbacapply.internal.testkit.state.ClusterRbac;
import io.github.rbacapply.json.ObjectWriter;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Puts an operator's roles and bindings into a cluster for one test.
 *
 * @param cluster the test's cluster
 * @param placed the objects, already in the test's namespaces
 * @param operator who must have the rights before the test goes on
 */
record InstalledRights(TestCluster cluster, Bundle placed, Identity operator) {
  /** Installs them, and returns the roles and bindings that count besides. */
  List<RbacObject> install() {
    List<Binding> bindings =
        placed.objects(Binding.class).stream()
            .filter(binding -> binding.subjects().stream().anyMatch(operator::matches))
            .toList();
    var given = new ArrayList<>(BuiltIns.rbac());
    for (Binding binding : bindings) {
      ObjectKey role = binding.roleKey();
      if (placed.find(role).isEmpty() && Rules.ofRole(role, given).isEmpty()) {
        ClusterRbac.find(cluster.admin(), role).ifPresent(given::add);
      }
    }
    cluster.install(placed.objects().stream().map(this::forThisTest).toList());
    List<RbacObject> all = ImmutableList.copyOf(Iterables.concat(given, placed.objects()));
    if (bindings.stream().anyMatch(binding -> hasShippedParts(binding.roleKey(), all))) {
      cluster.startControllers(Controller.AGGREGATION);
    }
    for (Binding binding : bindings) {
      shippedRules(binding.roleKey(), all).forEach(rule -> await(binding, rule));
    }
    return given;
  }

  /** Deletes the bindings. */
  void uninstall() {
    placed
        .objects(Binding.class)
        .forEach(binding -> ClusterRbac.delete(cluster.admin(), ownKey(binding)));
  }

  private Document forThisTest(RbacObject object) {
    ObjectKey key = ownKey(object);
    if (!key.equals(object.key())) {
      cluster.onClose(() -> ClusterRbac.delete(cluster.admin(), key));
    }
    return new Document("the operator's manifests", ObjectWriter.write(object.withKey(key), ""));
  }

  /** A binding that tests shared would serve only the last of them. */
  private ObjectKey ownKey(RbacObject object) {
    ObjectKey key = object.key();
    return object instanceof Binding && !cluster.madeUp(key.namespace())
        ? new ObjectKey(key.kind(), key.namespace(), key.name() + "-" + cluster.namespace())
        : key;
  }

  private boolean hasShippedParts(ObjectKey key, List<RbacObject> all) {
    return all.stream()
            .anyMatch(
                object ->
                    object instanceof Role role && role.key().equals(key) && role.isAggregated())
        && !shippedRules(key, all).isEmpty();
  }

  /** The rules of built-in roles differ from one version to the next, so they are not awaited. */
  private List<Rule> shippedRules(ObjectKey role, List<RbacObject> all) {
    Set<Rule> granted = Rules.ofRole(role, all).orElse(Set.of());
    return placed.objects(Role.class).stream()
        .flatMap(each -> each.rules().stream())
        .filter(granted::contains)
        .distinct()
        .toList();
  }

  private void await(Binding binding, Rule rule) {
    String namespace = binding.key().namespace();
    if (!namespace.isEmpty() && rule.resources().isEmpty()) {
      return; // A RoleBinding cannot grant a URL.
    }
    AccessRequest request = Rules.example(rule, namespace);
    Polling.untilOrThrow(
        Duration.ofSeconds(30),
        () ->
            cluster.allows(operator, request)
                ? Optional.empty()
                : Optional.of(binding.key() + " does not let the operator " + request));
  }
}
