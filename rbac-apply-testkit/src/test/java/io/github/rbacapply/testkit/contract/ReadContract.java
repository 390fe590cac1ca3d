package io.github.rbacapply.testkit.contract;

import static io.github.rbacapply.testkit.contract.Fixtures.role;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.testkit.Api;
import io.github.rbacapply.testkit.TestCluster;
import java.util.ArrayList;
import java.util.List;
import okhttp3.Response;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Lists, watches and discovery. */
interface ReadContract {
  @Test
  default void laterPages_showTheMomentOfTheFirst(TestCluster cluster) {
    var api = Api.admin(cluster);
    List.of("e", "a", "c", "d").forEach(name -> api.post(api.roles(), role(name)).is(201));
    var first = api.get(api.roles() + "?limit=1").has("metadata.remainingItemCount", "3");
    api.post(api.roles(), role("b")).is(201);
    api.delete(api.roles() + "/c").is(200);
    var rest =
        api.get(api.roles() + "?limit=3&continue=" + first.text("metadata.continue"))
            .has("metadata.continue", "");

    assertThat(first.names()).containsExactly("a");
    assertThat(rest.names()).containsExactly("c", "d", "e");
    assertThat(JsonTree.object(JsonTree.items(rest.at("items")).get(0)).keySet())
        .doesNotContain("kind", "apiVersion");
    api.get(api.roles() + "?limit=1&labelSelector=!x")
        .is(200)
        .has("metadata.remainingItemCount", "");
    assertThat(api.get(api.roles() + "?limit=1&resourceVersion=0").names()).hasSizeGreaterThan(1);
    api.get(api.roles() + "?limit=1&continue=junk").is(400);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      labelSelector=x.io/k            | a b
      labelSelector=!x.io/k           | c
      labelSelector=x.io/k=a          | a
      labelSelector=x.io/k!=a         | b c
      labelSelector=x.io/k in (a, b),x.io/k notin (b) | a
      fieldSelector=metadata.name!=a  | b c
      """)
  default void selectors_choose(String query, String names, TestCluster cluster) {
    var api = Api.admin(cluster);
    List.of("a", "b")
        .forEach(
            name ->
                api.post(
                        api.roles(),
                        "{metadata: {name: %s, labels: {'x.io/k': %s}}}".formatted(name, name))
                    .is(201));
    api.post(api.roles(), role("c")).is(201);
    assertThat(
            String.join(" ", api.get(api.roles() + "?" + query.replace(' ', '+')).is(200).names()))
        .isEqualTo(names);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "fieldSelector=roleRef.name=r",
        "labelSelector=a=b:c",
        "labelSelector=a,",
        "limit=x"
      })
  default void badQuery_isRefused(String query, TestCluster cluster) {
    var api = Api.admin(cluster);
    api.get(api.bindings() + "?" + query).is(400);
  }

  @Test
  default void watch_followsObjectsIntoAndOutOfASelector(TestCluster cluster) throws Exception {
    var api = Api.admin(cluster);
    String since = api.post(api.roles(), role("r")).is(201).version();
    var request =
        Clients.request(
                api.client(),
                api.roles()
                    + "?watch=true&timeoutSeconds=60&labelSelector=a&resourceVersion="
                    + since)
            .build();
    try (Response response = api.client().getHttpClient().newCall(request).execute()) {
      var events = new ArrayList<String>();
      for (String label : List.of("x", "y", "null")) {
        api.patch(api.roles() + "/r", "{metadata: {labels: {a: " + label + "}}}").is(200);
        JsonObject event = JsonTree.parseOrEmpty(response.body().source().readUtf8LineStrict());
        events.add(
            JsonTree.string(event, "type")
                + " "
                + JsonTree.string(event, "object", "metadata", "labels", "a"));
      }
      assertThat(events).containsExactly("ADDED x", "MODIFIED y", "DELETED y");
    }
  }

  @Test
  default void discovery_isOpenToAnyUser(TestCluster cluster) {
    String aggregated = "application/json;g=apidiscovery.k8s.io;v=%s;as=APIGroupDiscoveryList";
    var plain = new Api(cluster, cluster.asUser("nobody"));
    var modern =
        new Api(
            cluster,
            cluster
                .asUser("nobody")
                .addDefaultHeader(
                    "Accept", aggregated.formatted("v2") + "," + aggregated.formatted("v2beta1")));

    plain.get("/apis").is(200).has("kind", "APIGroupList");
    assertThat(JsonTree.items(plain.get(Api.RBAC).at("resources")))
        .extracting(
            resource ->
                JsonTree.string(resource, "name") + " " + JsonTree.string(resource, "namespaced"))
        .containsExactlyInAnyOrder(
            "roles true", "rolebindings true", "clusterroles false", "clusterrolebindings false");
    JsonElement core = JsonTree.items(modern.get("/api").is(200).at("items")).get(0);
    assertThat(JsonTree.string(core, "metadata", "name")).isEmpty();
    assertThat(JsonTree.items(JsonTree.items(core, "versions").get(0), "resources"))
        .extracting(
            resource ->
                JsonTree.string(resource, "resource") + " " + JsonTree.string(resource, "scope"))
        .contains("namespaces Cluster", "serviceaccounts Namespaced");
  }
}
