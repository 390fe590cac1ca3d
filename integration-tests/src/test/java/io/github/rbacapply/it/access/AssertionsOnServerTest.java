package io.github.rbacapply.it.access;

import static io.github.rbacapply.testkit.assertions.RbacAssertions.assertThatAccess;
import static io.github.rbacapply.testkit.assertions.RbacAssertions.assertThatReconcile;
import static io.github.rbacapply.testkit.assertions.RbacAssertions.assertThatRequests;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.it.PlainRequests;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.testkit.Controller;
import io.github.rbacapply.testkit.RealCluster;
import io.github.rbacapply.testkit.RequestRecorder;
import io.github.rbacapply.testkit.assertions.AccessAssert;
import java.util.List;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** An assertion passes only if real calls bear it out, on a cluster and under a bundle alike. */
@RealCluster
class AssertionsOnServerTest extends RealCallsTest {
  private static final AccessRequest.Verb GET = AccessRequest.to("get");
  private static final AccessRequest.Verb LIST = AccessRequest.to("list");

  private static void fails(ThrowingCallable assertion, String... saying) {
    assertThatThrownBy(assertion)
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll(saying);
  }

  private List<AccessAssert> grantedAtHome(Rule... rules) {
    Bundle bundle = Bundle.of(role(rules), atHome());
    apply(bundle);
    return List.of(assertThatAccess(cluster, who), assertThatAccess(bundle, who));
  }

  @Test
  void cannot_withNoNamespace_meansNowhere() {
    for (AccessAssert access : grantedAtHome(Rule.onResource("", "secrets", "list"))) {
      assertThat(get("/api/v1/namespaces/" + ns + "/secrets")).isEqualTo(200);
      AccessRequest secrets = LIST.onResource("", "secrets");
      fails(() -> access.cannot(secrets), "in namespace " + ns, atHome().key().toString());
      fails(() -> access.can(secrets), "cluster-wide");
      access.cannot(secrets.in("default")).cannot(LIST.onResource("", "pods"));
    }
  }

  @Test
  void cannot_withNoName_meansNone() {
    for (AccessAssert access : grantedAtHome(Rule.onResource("", "secrets", "get").named("key"))) {
      assertThat(get("/api/v1/namespaces/" + ns + "/secrets/key")).isEqualTo(404);
      AccessRequest secrets = GET.onResource("", "secrets");
      fails(() -> access.cannot(secrets), "named key");
      fails(() -> access.cannot(secrets.in(ns)), "named key");
      access.cannot(secrets.named("other")).can(secrets.named("key").in(ns));
    }
  }

  @Test
  void cannot_ofAResourceThatKubernetesLacks_fails() {
    for (AccessAssert access : grantedAtHome(Rule.onResource("apps", "deployments", "list"))) {
      assertThat(get("/apis/apps/v1/namespaces/" + ns + "/deployments")).isEqualTo(200);
      fails(() -> access.cannot(LIST.onResource("", "deployments")), "no such resource");
      fails(() -> access.cannot(LIST.onResource("apps", "deployment")), "no such resource");
    }
  }

  @Test
  void clusterScopedResource_isJudgedAsARealCall() {
    Rule rule = Rule.onResources("", List.of("nodes", "namespaces"), "get", "list");
    for (AccessAssert access : grantedAtHome(rule)) {
      assertThat(get("/api/v1/nodes/any")).isEqualTo(403);
      AccessRequest node = GET.onResource("", "nodes");
      fails(() -> access.can(node.in(ns)), "only inside its namespace");
      fails(() -> access.canThrough(atHome().key(), node.in(ns)), "only inside its namespace");
      access.cannot(node.in(ns)).cannot(node);

      assertThat(get("/api/v1/namespaces/" + ns)).isEqualTo(200);
      assertThat(get("/api/v1/namespaces/default")).isEqualTo(403);
      assertThat(get("/api/v1/namespaces")).isEqualTo(403);
      AccessRequest namespace = GET.onResource("", "namespaces");
      access
          .can(namespace.named(ns))
          .cannot(namespace.named("default").in(ns))
          .cannot(LIST.onResource("", "namespaces").in(ns));
      fails(() -> access.cannot(namespace), "named " + ns);
    }
  }

  @Test
  void customResource_hasItsScopeFromTheCluster_orTheAssertionAsksForIt() {
    String group = ns + ".example.com";
    server.define(group, "Widget", "Cluster");
    server.define(group, "Gadget", "Namespaced");
    List<AccessAssert> both = grantedAtHome(Rule.onResource(group, "*", "list"));
    assertThat(get("/apis/" + group + "/v1/widgets")).isEqualTo(403);
    assertThat(get("/apis/" + group + "/v1/namespaces/" + ns + "/gadgets")).isEqualTo(200);
    AccessRequest widgets = LIST.onResource(group, "widgets").in(ns);

    fails(() -> both.get(1).can(widgets), "scope is unknown", "knowing");
    both.get(1).knowing(server.discover());
    for (AccessAssert access : both) {
      fails(() -> access.can(widgets), "only inside its namespace");
      access.can(LIST.onResource(group, "gadgets").in(ns)).cannot(widgets);
    }
  }

  @Test
  void create_isJudgedAsAPost() {
    String path = "/api/v1/namespaces/" + ns + "/configmaps";
    for (AccessAssert access :
        grantedAtHome(Rule.onResource("", "configmaps", "create").named("lock"))) {
      String body = "metadata: {name: lock}";
      assertThat(PlainRequests.send(cluster.asAccount(ns, "agent"), "POST", path, body).status())
          .isEqualTo(403);
      AccessRequest create = AccessRequest.to("create").onResource("", "configmaps");
      fails(() -> access.can(create.named("lock").in(ns)), "no rule matches");
    }
  }

  @Test
  void cannot_underABundleThatAggregatesKubernetesOwnRoles_fails() {
    cluster.startControllers(Controller.AGGREGATION);
    var selector = Selector.of("rbac.authorization.k8s.io/aggregate-to-view", "true");
    Bundle bundle =
        Bundle.of(new Role(role().key(), Metadata.NONE, Set.of(), Set.of(selector)), atHome());
    apply(bundle);
    server.awaitAggregation();
    assertThat(get("/api/v1/namespaces/" + ns + "/pods")).isEqualTo(200);
    fails(
        () -> assertThatAccess(bundle, who).cannot(LIST.onResource("", "pods")),
        "system:aggregate-to-view, which is not in the bundle");
  }

  @Test
  void stayedWithin_listOfACustomResourceInAllNamespaces_fails() {
    String group = ns + ".example.com";
    server.define(group, "Widget", "Cluster");
    server.define(group, "Gadget", "Namespaced");
    Scope scope = Scope.of(ns).withClusterScoped();
    var client = cluster.asAccount(ns, "agent");
    String path = "/apis/" + group + "/v1/";
    assertThatReconcile(client, mine -> PlainRequests.send(mine, "GET", path + "widgets", null))
        .staysWithin(scope);

    var recorder = new RequestRecorder();
    PlainRequests.send(recorder.wrap(client), "GET", path + "gadgets", null);
    fails(() -> assertThatRequests(recorder).stayedWithin(scope), "is unknown");
    fails(
        () -> assertThatRequests(recorder).knowing(server.discover()).stayedWithin(scope),
        "no request outside");
  }
}
