package io.github.rbacapply.access;

import static io.github.rbacapply.access.RandomRules.permitted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.cluster.DiscoveryDocument;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Rule;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResourceCatalogTest {
  private static final ResourceCatalog BUILT_IN = ResourceCatalog.builtIn();

  @ParameterizedTest
  @CsvSource({
    "'',nodes,CLUSTER",
    "'',nodes/anything,CLUSTER",
    "'',pods/log,NAMESPACED",
    "'',users,CLUSTER",
    "apps,nodes,UNKNOWN",
    "'',Nodes,UNKNOWN",
    "*,nodes,WILDCARD",
    "apps,*/scale,WILDCARD"
  })
  void scopeOf(String group, String resource, ResourceScope scope) {
    assertThat(BUILT_IN.scopeOf(group, resource)).isEqualTo(scope);
  }

  @Test
  void partOf_partsTogetherEqualTheRule_andExpansionAddsNothing() {
    var random = new Random(3);
    for (int i = 0; i < 500; i++) {
      Rule rule = RandomRules.rule(random);
      var parts =
          Stream.of(ResourceScope.values())
              .flatMap(scope -> new RuleScopes(BUILT_IN).partOf(rule, scope).stream())
              .toList();
      assertThat(permitted(parts)).as("%s", rule).isEqualTo(permitted(List.of(rule)));
      assertThat(
              Coverage.missing(List.of(rule), new RuleScopes(BUILT_IN).expandClusterScoped(rule)))
          .isEmpty();
    }
  }

  @Test
  void partOf_use_isNotClusterScoped() {
    var catalog = BUILT_IN.with("x.io", "policies", ResourceScope.CLUSTER);
    Rule rule = Rule.onResource("x.io", "policies", "use", "get");
    assertThat(new RuleScopes(catalog).partOf(rule, ResourceScope.CLUSTER))
        .containsExactly(Rule.onResource("x.io", "policies", "get"));
    assertThat(new RuleScopes(catalog).partOf(rule, ResourceScope.NAMESPACED))
        .containsExactly(Rule.onResource("x.io", "policies", "use"));
  }

  @Test
  void with_wildcard_isRefused() {
    assertThatThrownBy(() -> BUILT_IN.with("x.io", "*", ResourceScope.CLUSTER))
        .hasMessageContaining("not one resource");
  }

  @Test
  void discovery_aggregated_keepsWhatAStaleGroupStillLists() {
    var catalog =
        DiscoveryDocument.parse(
                """
        {"kind": "APIGroupDiscoveryList", "items": [
          {"metadata": {}, "versions": [{"version": "v1", "resources": [
            {"resource": "nodes", "scope": "Cluster", "subresources": [{"subresource": "proxy"}]},
            {"resource": "vague", "scope": ""}]}]},
          {"metadata": {"name": "x.io"}, "versions": [
            {"version": "v2", "freshness": "Stale"},
            {"version": "v1", "resources": [{"resource": "both", "scope": "Namespaced"}]},
            {"version": "v0", "resources": [{"resource": "both", "scope": "Cluster"}]}]}]}
        """)
            .catalog();
    assertThat(
            new RuleScopes(catalog)
                .expandClusterScoped(Rule.onResource("*", "*", "get"))
                .toString())
        .isEqualTo("[get nodes,nodes/proxy,nodes/status]");
    assertThat(catalog.scopeOf("", "vague")).isEqualTo(ResourceScope.UNKNOWN);
    assertThat(catalog.scopeOf("x.io", "both")).isEqualTo(ResourceScope.NAMESPACED);
    assertThat(catalog.unavailable()).containsExactly("x.io/v2");
  }

  @Test
  void discovery_legacy_followsOnlyWellFormedPaths() {
    assertThat(
            DiscoveryDocument.parse("{\"kind\": \"APIVersions\", \"versions\": [\"v1\"]}").paths())
        .containsExactly("/api/v1");
    var groups =
        DiscoveryDocument.parse(
            """
        {"kind": "APIGroupList", "groups": [{"versions": [{"groupVersion": "apps/v1"}, {"groupVersion": "../api/v1/secrets"}]}]}
        """);
    assertThat(groups.paths()).containsExactly("/apis/apps/v1");
    assertThat(groups.catalog().unavailable()).containsExactly("../api/v1/secrets");
    var catalog =
        DiscoveryDocument.parse(
                """
        {"kind": "APIResourceList", "groupVersion": "x.io/v1", "resources": [{"name": "a", "namespaced": false}, {"name": "b"}]}
        """)
            .catalog();
    assertThat(catalog).isEqualTo(ResourceCatalog.empty().with("x.io", "a", ResourceScope.CLUSTER));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "<html>",
        "[]",
        "{\"kind\":\"Status\"}",
        "{\"kind\":{}}",
        "{\"kind\":\"APIGroupList\",\"groups\":3}",
        "{\"kind\":\"APIResourceList\"}"
      })
  void discovery_otherText_isRefused(String text) {
    assertThatThrownBy(() -> DiscoveryDocument.parse(text))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("not a discovery document");
  }

  /** Newer versions of Gson limit the depth themselves, but frameworks pin older ones. */
  @ParameterizedTest
  @ValueSource(strings = {"{kind: APIVersions}", "{\"kind\":\"APIVersions\"} // comment"})
  void discovery_isReadByTheStrictParser(String text) {
    assertThatThrownBy(() -> DiscoveryDocument.parse(text))
        .isInstanceOf(InvalidInputException.class);
  }
}
