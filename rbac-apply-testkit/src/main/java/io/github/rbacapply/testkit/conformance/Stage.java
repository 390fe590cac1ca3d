package io.github.rbacapply.testkit.conformance;

import static java.util.Objects.requireNonNull;

import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Authorizer;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.client.OfficialModels;
import io.github.rbacapply.internal.testkit.state.ClusterRbac;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.testkit.TestCluster;
import io.github.rbacapply.testkit.assertions.RbacAssertions;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.openapi.apis.RbacAuthorizationV1Api;
import io.kubernetes.client.openapi.models.V1RoleBinding;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** The cluster as one case uses it: objects to desire, ways to meddle, and what is granted. */
final class Stage {
  static final List<String> RESOURCES = List.of("pods", "services", "configmaps", "secrets");

  final TestCluster cluster;
  final String home;
  final RbacAuthorizationV1Api api;

  Stage(TestCluster cluster) {
    this.cluster = cluster;
    this.home = cluster.namespace();
    this.api = new RbacAuthorizationV1Api(cluster.admin());
  }

  Identity user(String name) {
    return Identity.ofUser(home + "-" + name);
  }

  Role role(String name, String... resources) {
    return Role.of(ObjectKey.role(home, name)).withRules(reading(resources));
  }

  Binding binding(String role, String... users) {
    return Binding.of(ObjectKey.roleBinding(home, "app"), RoleRef.role(role))
        .withSubjects(Arrays.stream(users).map(name -> user(name).asSubject()).toList());
  }

  /** Returns an account in {@code namespace} that may get pods and nodes everywhere. */
  Order clusterWideAgent(String namespace) {
    return Order.of(
        Account.of(namespace, "agent"),
        Role.of(ObjectKey.clusterRole(home)).withRules(reading("pods", "nodes")),
        Binding.of(
            ObjectKey.clusterRoleBinding(home),
            RoleRef.clusterRole(home),
            Subject.account(namespace, "agent")));
  }

  /** Returns a client that may do anything in the home namespace, and nothing elsewhere. */
  ApiClient namespaceAdmin() throws ApiException {
    Identity operator = user("operator");
    Binding binding =
        Binding.of(
            ObjectKey.roleBinding(home, "operator"),
            RoleRef.clusterRole("cluster-admin"),
            operator.asSubject());
    api.createNamespacedRoleBinding(home, (V1RoleBinding) OfficialModels.toModel(binding))
        .execute();
    RbacAssertions.assertThatAccess(cluster, operator).can(get("pods", home));
    return cluster.asUser(operator.user());
  }

  /** Edits every binding of the home namespace, whatever the reconciler called it. */
  void editBindings(Consumer<V1RoleBinding> edit) throws ApiException {
    for (V1RoleBinding binding : bindings()) {
      edit.accept(binding);
      api.replaceNamespacedRoleBinding(
              requireNonNull(binding.getMetadata()).getName(), home, binding)
          .execute();
    }
  }

  List<V1RoleBinding> bindings() throws ApiException {
    return api.listNamespacedRoleBinding(home).execute().getItems();
  }

  /**
   * Returns what ann and bo may get, judged from the stored objects so that no moment is missed.
   */
  Set<String> granted() {
    Authorizer authorizer = ClusterRbac.authorizer(cluster.admin());
    var granted = new TreeSet<String>();
    for (String name : List.of("ann", "bo")) {
      RESOURCES.stream()
          .filter(resource -> authorizer.allows(user(name), get(resource, home)))
          .forEach(resource -> granted.add(name + " gets " + resource));
    }
    return granted;
  }

  static AccessRequest get(String resource, String namespace) {
    AccessRequest request = AccessRequest.onResource("get", "", resource);
    return namespace.isEmpty() ? request : request.in(namespace);
  }

  private static List<Rule> reading(String... resources) {
    return Arrays.stream(resources).map(resource -> Rule.onResource("", resource, "get")).toList();
  }
}
