package io.github.rbacapply.testkit.contract;

import static io.github.rbacapply.testkit.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.testkit.Api;
import io.github.rbacapply.testkit.TestCluster;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Tiny factories for the contract's objects. */
final class Fixtures {
  static final String ANN = "{kind: User, name: ann}";
  static final String BO = "{kind: User, name: bo}";
  static final String MANAGE =
      rule(
          "get, list, create, update, patch, delete",
          "rbac.authorization.k8s.io",
          "roles, rolebindings");
  static final String READ_PODS = rule("get", "", "pods");
  static final String READ_SECRETS = rule("get", "", "secrets");

  private Fixtures() {}

  static String rule(String verbs, String group, String resources) {
    return "{verbs: [%s], apiGroups: ['%s'], resources: [%s]}".formatted(verbs, group, resources);
  }

  static String role(String name, String... rules) {
    return "{metadata: {name: '%s'}, rules: [%s]}".formatted(name, String.join(",", rules));
  }

  static String binding(String name, String role, String... subjects) {
    return binding(name, "Role", role, String.join(",", subjects), "");
  }

  static String binding(String name, String kind, String role, String subjects, String metadata) {
    return "{metadata: {name: '%s' %s}, roleRef: {kind: '%s', name: '%s'}, subjects: [%s]}"
        .formatted(name, metadata.isEmpty() ? "" : "," + metadata, kind, role, subjects);
  }

  /** Returns a user who holds these rules in the test's namespace, through the binding "own". */
  static Api userWith(TestCluster cluster, String... rules) throws Exception {
    var admin = Api.admin(cluster);
    admin.post(admin.roles(), role("own", rules)).is(201);
    admin.post(admin.bindings(), binding("own", "own", "{kind: User, name: NS}")).is(201);
    settle(cluster);
    return new Api(cluster, cluster.asUser(cluster.namespace()));
  }

  static Api clusterUserWith(TestCluster cluster, String... rules) throws Exception {
    var admin = Api.admin(cluster);
    admin.post(Api.CLUSTER_ROLES, role("NS-own", rules)).is(201);
    admin
        .post(
            Api.CLUSTER_BINDINGS,
            binding("NS-own", "ClusterRole", "NS-own", "{kind: User, name: NS}", ""))
        .is(201);
    settle(cluster);
    return new Api(cluster, cluster.asUser(cluster.namespace()));
  }

  /**
   * Waits until the authorizer has seen every write so far. It follows each kind in order, so it
   * has once it honours a marker of each kind that was written after them.
   */
  static void settle(TestCluster cluster) throws Exception {
    var admin = Api.admin(cluster);
    String marker = "marker-" + UUID.randomUUID();
    String subject = "{kind: User, name: '%s'}".formatted(marker);
    String inDefault = Api.RBAC + "/namespaces/default";
    Map<String, String> markers =
        Map.of(
            inDefault + "/roles",
            role(marker, READ_PODS),
            inDefault + "/rolebindings",
            binding(marker, marker, subject),
            Api.CLUSTER_ROLES,
            role(marker, READ_SECRETS),
            Api.CLUSTER_BINDINGS,
            binding(marker, "ClusterRole", marker, subject, ""));
    markers.forEach((path, object) -> admin.post(path, object).is(201));
    for (String resource : List.of("pods", "secrets")) {
      eventually(
          () ->
              assertThat(
                      cluster.allows(
                          Identity.ofUser(marker),
                          AccessRequest.to("get").onResource("", resource).in("default")))
                  .isTrue());
    }
    markers.keySet().forEach(path -> admin.delete(path + "/" + marker).is(200));
  }
}
