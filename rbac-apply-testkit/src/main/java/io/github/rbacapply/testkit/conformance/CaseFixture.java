package io.github.rbacapply.testkit.conformance;

import static io.github.rbacapply.client.OfficialModels.toModel;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Authorizer;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.client.OfficialModels;
import io.github.rbacapply.internal.testkit.state.ClusterRbac;
import io.github.rbacapply.internal.testkit.state.Grants;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.testkit.TestCluster;
import io.github.rbacapply.testkit.assertions.RbacAssertions;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.openapi.apis.CoreV1Api;
import io.kubernetes.client.openapi.apis.RbacAuthorizationV1Api;
import io.kubernetes.client.openapi.models.RbacV1Subject;
import io.kubernetes.client.openapi.models.V1ClusterRole;
import io.kubernetes.client.openapi.models.V1ClusterRoleBinding;
import io.kubernetes.client.openapi.models.V1Role;
import io.kubernetes.client.openapi.models.V1RoleBinding;
import io.kubernetes.client.openapi.models.V1ServiceAccount;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cluster as one case uses it: objects to desire, ways to meddle, and what is granted. */
final class CaseFixture {
  static final List<String> RESOURCES = List.of("pods", "services", "configmaps", "secrets");

  final TestCluster cluster;
  final String home;
  final RbacAuthorizationV1Api api;
  final Footprint footprint;
  private final List<Stored> foreign = new ArrayList<>();

  CaseFixture(TestCluster cluster) {
    this.cluster = cluster;
    this.home = cluster.namespace();
    this.api = new RbacAuthorizationV1Api(cluster.admin());
    this.footprint = new Footprint(cluster.admin());
  }

  Assignment assign(ApiClient client, Order order) {
    return new Assignment(cluster, footprint.track(client), order);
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
    return clusterWideAgent(namespace, home, "pods", "nodes");
  }

  Order clusterWideAgent(String namespace, String role, String... resources) {
    return Order.of(
        Account.of(namespace, "agent"),
        Role.of(ObjectKey.clusterRole(role)).withRules(reading(resources)),
        Binding.of(
            ObjectKey.clusterRoleBinding(home),
            RoleRef.clusterRole(role),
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
    api.createNamespacedRoleBinding(home, (V1RoleBinding) toModel(binding)).execute();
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
    return api.listNamespacedRoleBinding(home).execute().getItems().stream()
        .filter(binding -> !foreignName().equals(requireNonNull(binding.getMetadata()).getName()))
        .toList();
  }

  /** Creates one object of each kind that is none of the reconciler's business. */
  void seedForeignObjects() throws ApiException {
    String name = foreignName();
    Account account = Account.of(home, name);
    Role role = role(name, "pods");
    Role clusterRole = role.withKey(ObjectKey.clusterRole(name));
    Binding binding =
        Binding.of(ObjectKey.roleBinding(home, name), RoleRef.role(name), account.asSubject());
    Binding clusterBinding =
        Binding.of(
            ObjectKey.clusterRoleBinding(name), RoleRef.clusterRole(name), account.asSubject());
    Stream.<KubernetesObject>of(
            new CoreV1Api(cluster.admin())
                .createNamespacedServiceAccount(home, (V1ServiceAccount) toModel(account))
                .execute(),
            api.createNamespacedRole(home, (V1Role) toModel(role)).execute(),
            api.createClusterRole((V1ClusterRole) toModel(clusterRole)).execute(),
            api.createNamespacedRoleBinding(home, (V1RoleBinding) toModel(binding)).execute(),
            api.createClusterRoleBinding((V1ClusterRoleBinding) toModel(clusterBinding)).execute())
        .map(OfficialModels::toStored)
        .forEach(foreign::add);
  }

  void assertForeignObjectsIntact(String description) {
    Map<String, RbacObject> byUid = new HashMap<>();
    ClusterRbac.readWithAccounts(cluster.admin())
        .forEach(stored -> byUid.put(stored.uid(), stored.object()));
    assertThat(
            foreign.stream()
                .filter(seed -> !isIntact(seed.object(), byUid.get(seed.uid())))
                .map(Stored::key))
        .as("%s: others' objects that were changed or deleted", description)
        .isEmpty();
  }

  /** Some control planes give every account a pull secret, so an account need only exist. */
  private static boolean isIntact(RbacObject seed, @Nullable RbacObject now) {
    return seed instanceof Account ? now != null : seed.equals(now);
  }

  private String foreignName() {
    return "foreign-" + home;
  }

  /** Verifies that the reconciler's work grants nobody anything that {@code intended} does not. */
  void assertGrantsOnly(Order intended, String description) {
    assertThat(footprint.excessOver(List.of(intended.objects())))
        .as("%s: granted but not desired", description)
        .isEmpty();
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

  /** Returns what the cluster grants now. */
  Grants grants() {
    return new Grants(ClusterRbac.read(cluster.admin()).stream().map(Stored::object).toList());
  }

  static AccessRequest get(String resource, String namespace) {
    AccessRequest request = AccessRequest.to("get").onResource("", resource);
    return namespace.isEmpty() ? request : request.in(namespace);
  }

  private static List<Rule> reading(String... resources) {
    return Arrays.stream(resources).map(resource -> Rule.onResource("", resource, "get")).toList();
  }

  void assertCleanedUp(String description) {
    assertForeignObjectsIntact(description);
    assertGrantsOnly(Order.of(), description);
    assertThat(footprint.objects())
        .extracting(RbacObject::key)
        .as("%s: left behind", description)
        .isEmpty();
  }

  List<String> subjectNames() throws ApiException {
    return bindings().stream()
        .flatMap(binding -> Stream.ofNullable(binding.getSubjects()).flatMap(List::stream))
        .map(RbacV1Subject::getName)
        .toList();
  }
}
