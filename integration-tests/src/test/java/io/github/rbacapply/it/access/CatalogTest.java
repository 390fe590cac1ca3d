package io.github.rbacapply.it.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import io.github.rbacapply.access.BootstrapPolicy;
import io.github.rbacapply.access.Checks;
import io.github.rbacapply.access.Coverage;
import io.github.rbacapply.access.ResourceCatalog;
import io.github.rbacapply.access.ResourceScope;
import io.github.rbacapply.access.RuleScopes;
import io.github.rbacapply.apply.Cluster;
import io.github.rbacapply.apply.Discovery;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.it.PlainRequests;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.rewrite.Move;
import io.github.rbacapply.testkit.RealCluster;
import io.github.rbacapply.testkit.RequestRecorder;
import io.github.rbacapply.testkit.TestCluster;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

@RealCluster
class CatalogTest {
  private static final Rule EVERYTHING = Rule.onResource("*", "*", "get");

  /** Has the server answer in the legacy form, by asking for plain JSON. */
  private static Cluster legacy(ApiClient client) {
    return request -> {
      PlainRequests.Reply reply = PlainRequests.send(client, "GET", request.path(), null);
      return Cluster.Response.of(reply.status(), reply.body(), null);
    };
  }

  @Test
  void builtInCatalog_knowsEveryResourceOfKubernetesOwnGroups(TestCluster cluster)
      throws Exception {
    var served = new ArrayList<String>();
    for (JsonElement item :
        JsonParser.parseString(
                PlainRequests.send(
                        cluster.admin(), "GET", "/apis/apiregistration.k8s.io/v1/apiservices", null)
                    .body())
            .getAsJsonObject()
            .getAsJsonArray("items")) {
      JsonObject labels =
          item.getAsJsonObject().getAsJsonObject("metadata").getAsJsonObject("labels");
      // CRDs and extension servers are registered later.
      if (labels != null
          && new JsonPrimitive("onstart")
              .equals(labels.get("kube-aggregator.kubernetes.io/automanaged"))) {
        JsonObject spec = item.getAsJsonObject().getAsJsonObject("spec");
        String group = spec.has("group") ? spec.get("group").getAsString() : "";
        String path =
            (group.isEmpty() ? "/api/" : "/apis/" + group + "/")
                + spec.get("version").getAsString();
        for (JsonElement resource :
            JsonParser.parseString(PlainRequests.send(cluster.admin(), "GET", path, null).body())
                .getAsJsonObject()
                .getAsJsonArray("resources")) {
          String name = resource.getAsJsonObject().get("name").getAsString();
          ResourceScope scope =
              resource.getAsJsonObject().get("namespaced").getAsBoolean()
                  ? ResourceScope.NAMESPACED
                  : ResourceScope.CLUSTER;
          assertThat(ResourceCatalog.builtIn().scopeOf(group, name))
              .as("%s/%s", path, name)
              .isEqualTo(scope);
          if (scope == ResourceScope.CLUSTER) {
            assertThat(
                    Coverage.missing(
                        new RuleScopes(ResourceCatalog.builtIn()).expandClusterScoped(EVERYTHING),
                        List.of(Rule.onResource(group, name, "get"))))
                .isEmpty();
          }
          served.add(name);
        }
      }
    }
    assertThat(served).hasSizeGreaterThan(80).contains("nodes/proxy", "deployments");
  }

  @Test
  void shipped_holdsTheServersBootstrapPolicy(TestCluster cluster) {
    try (var server = new Server(cluster)) {
      Bundle bootstrap = Bundle.of(server.bootstrapPolicy());

      assertThat(bootstrap.objects(Role.class))
          .hasSizeGreaterThan(60)
          .map(Role::key)
          .allMatch(BootstrapPolicy::contains);
      assertThat(Move.of("kube-system", "a").and("kube-public", "b").applyTo(bootstrap).bundle())
          .isEqualTo(bootstrap);
      assertThat(Checks.run(bootstrap))
          .as("all but Heapster's grant in a group that is no longer served")
          .map(finding -> finding.key().orElseThrow().name() + finding.rules())
          .isSubsetOf("system:heapster[get,list,watch deployments in extensions]");
      assertThat(bootstrap.objects()).map(RbacObject::key).allMatch(BootstrapPolicy::ships);
      assertThat(bootstrap.objects(Role.class))
          .map(
              role ->
                  role.withRules(List.of())
                      .withMetadata(new Metadata(role.metadata().labels(), Map.of(), Set.of())))
          .containsAll(BootstrapPolicy.aggregationStandIns());
      for (Role known : BootstrapPolicy.wellKnownRoles()) {
        assertThat(((Role) bootstrap.find(known.key()).orElseThrow()).rules())
            .isEqualTo(known.rules());
      }
    }
  }

  @Test
  void discovery_aggregatedAndLegacyAgree_forAUserWithNoGrants(TestCluster cluster)
      throws Exception {
    String group = cluster.namespace() + ".example.com";
    try (var server = new Server(cluster)) {
      server.define(group, "Widget", "Cluster");
      var recorder = new RequestRecorder();
      Cluster aggregated = OfficialClient.cluster(recorder.wrap(cluster.asUser("nobody")));
      for (Cluster form : List.of(legacy(cluster.asUser("nobody")), aggregated)) {
        Server.await(
            "the CRD in discovery",
            () -> read(form).scopeOf(group, "widgets") == ResourceScope.CLUSTER);
        ResourceCatalog live = read(form);
        assertThat(live.scopeOf("", "pods")).isEqualTo(ResourceScope.NAMESPACED);
        assertThat(
                Coverage.missing(
                    new RuleScopes(live).expandClusterScoped(EVERYTHING),
                    List.of(
                        Rule.onResource("", "nodes/proxy", "get"),
                        Rule.onResource("storage.k8s.io", "storageclasses", "get"))))
            .isEmpty();
      }
      recorder.clear();
      read(aggregated);
      assertThat(recorder.requests()).hasSize(2);
    }
  }

  @Test
  void discovery_oneGroupFails_returnsTheRest(TestCluster cluster) {
    Cluster whole = legacy(cluster.admin());
    ResourceCatalog partial =
        read(
            request ->
                switch (request.path()) {
                  case "/apis/apps/v1" -> Cluster.Response.of(503, "down", null);
                  case "/apis/batch/v1" -> throw new IOException("timed out");
                  default -> whole.send(request);
                });
    assertThat(partial.unavailable()).contains("apps/v1", "batch/v1");
    assertThat(partial.scopeOf("apps", "deployments")).isEqualTo(ResourceScope.UNKNOWN);
    assertThat(partial.scopeOf("", "nodes")).isEqualTo(ResourceScope.CLUSTER);
  }

  @Test
  void discovery_refused_throws(TestCluster cluster) {
    assertThatThrownBy(() -> Discovery.read(OfficialClient.cluster(cluster.withToken("expired"))))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("status 401");
  }

  private static ResourceCatalog read(Cluster cluster) {
    try {
      return Discovery.read(cluster);
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
