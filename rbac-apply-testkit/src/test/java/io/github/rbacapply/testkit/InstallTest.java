package io.github.rbacapply.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@RealCluster
class InstallTest {
  private static final String WIDGETS = "/apis/install.example.com/v1/namespaces/NS/widgets";

  @TempDir Path folder;

  @Nested
  @RealCluster(install = "widgets/crd.yaml")
  class Annotated {
    @Test
    void resource_isServedAndInTheTestsNamespace(TestCluster cluster) {
      Api api = Api.admin(cluster);
      assertThat(api.get(WIDGETS + "/first").is(200).at("spec").toString())
          .isEqualTo("{\"at\":\"12:30\",\"since\":\"2024-01-31\",\"size\":3}");
    }

    @Test
    void fabric8_actsAsAnyone(TestCluster cluster) {
      assertThat(
              cluster
                  .fabric8()
                  .admin()
                  .genericKubernetesResources("install.example.com/v1", "Widget")
                  .list()
                  .getItems())
          .hasSize(1);
      assertThatThrownBy(() -> cluster.fabric8().asAccount("ops", "nobody").pods().list())
          .isInstanceOf(KubernetesClientException.class)
          .hasMessageContaining("\"system:serviceaccount:ops:nobody\" cannot list");
      assertThatThrownBy(() -> cluster.fabric8().asUser("ann").pods().list())
          .hasMessageContaining("\"ann\" cannot list");
    }

    @Test
    void definitionWhoseNamesAreTaken_isNamed(TestCluster cluster) throws IOException {
      String rival =
          """
          apiVersion: apiextensions.k8s.io/v1
          kind: CustomResourceDefinition
          metadata: {name: rivals.install.example.com}
          spec:
            group: install.example.com
            scope: Namespaced
            names: {kind: Widget, plural: rivals}
            versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
          """;
      String file = write("rival.yaml", rival);
      try {
        assertThatThrownBy(() -> cluster.install(file))
            .hasMessageContainingAll("rivals.install.example.com", "is already in use");
      } finally {
        Api.admin(cluster)
            .delete(
                "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/rivals.install.example.com");
      }
    }
  }

  @Test
  void folder_isInstalledAndThenOverwritten(TestCluster cluster) throws IOException {
    String other = cluster.namespace() + "-other";
    String role = "{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: r}%s}";
    String list =
        """
        {"apiVersion": "v1", "kind": "List", "items": [
          {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"namespace": "%s", "name": "c"}, "data": {"a": "%s"}}]}
        """;
    write("README.md", "not: [yaml");
    write("list.json", list.formatted(other, "old"));
    write(
        "role.yml",
        role.formatted(", rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]"));
    cluster.install(folder.toString());
    Api api = Api.admin(cluster);
    assertThat(api.get(api.roles() + "/r").is(200).at("rules").toString()).contains("pods");

    write("list.json", list.formatted(other, "new"));
    write("role.yml", role.formatted(""));
    cluster.install(folder.toString());

    assertThat(api.get(api.roles() + "/r").is(200).at("rules").isJsonNull()).isTrue();
    api.get("/api/v1/namespaces/" + other + "/configmaps/c").has("data.a", "new");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "a: [b"                                                           | is not YAML
          "# nothing"                                                       | holds no object
          {apiVersion: v1, kind: ConfigMap}                                 | object 1 lacks apiVersion, kind or metadata.name
          {apiVersion: none.example.com/v1, kind: X, metadata: {name: x}}   | Install its CRD too
          {apiVersion: v1, kind: ConfigMap, metadata: {name: x}, date: {}}  | unknown field
          """,
      quoteCharacter = '"')
  void badManifest_isNamedWithItsCause(String text, String cause, TestCluster cluster)
      throws IOException {
    String file = write("bad.yaml", text);
    assertThatThrownBy(() -> cluster.install(file)).hasMessageContainingAll(file, cause);
  }

  @Test
  void folderOnTheClassPath_isRead() {
    assertThat(ShippedOperator.from("widgets").bundle())
        .isEqualTo(ShippedOperator.from("widgets/operator.yaml").bundle());
  }

  @Test
  void missingSource_isNamed(TestCluster cluster) {
    assertThatThrownBy(() -> cluster.install("deploy/none.yaml"))
        .hasMessageContainingAll("deploy/none.yaml is neither a file", "nor a resource");
    assertThatThrownBy(() -> cluster.install(folder.toString()))
        .hasMessageContaining("holds no .yaml");
  }

  @Test
  void inMemory_namesTheRealCluster() {
    try (TestCluster cluster = TestCluster.inMemory()) {
      assertThatThrownBy(() -> cluster.install("widgets/crd.yaml"))
          .hasMessageContainingAll("CustomResourceDefinition", "@RealCluster");
    }
  }

  private String write(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }
}
