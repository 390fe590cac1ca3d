package io.github.rbacapply.manifest;

import static io.github.rbacapply.manifest.Samples.BINDING_JSON;
import static io.github.rbacapply.manifest.Samples.BUNDLE;
import static io.github.rbacapply.manifest.Samples.ROLE_YAML;
import static io.github.rbacapply.manifest.Samples.YAML;
import static io.github.rbacapply.manifest.Samples.stream;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SourcesTest {
  @TempDir Path folder;

  @Test
  void read_directory_takesItsManifestsAndNamesTheRest() throws IOException {
    Files.writeString(folder.resolve("a.YML"), ROLE_YAML);
    Files.writeString(folder.resolve("b.json"), BINDING_JSON);
    Files.writeString(folder.resolve("c.yaml.bak"), "{");
    Files.writeString(folder.resolve("d.yaml"), "");
    Files.writeString(folder.resolve(".e.yaml"), "{");
    Files.writeString(Files.createDirectory(folder.resolve("old")).resolve("f.yaml"), "{");

    Manifests manifests = Manifests.read(folder);

    assertThat(manifests.bundle()).isEqualTo(BUNDLE);
    assertThat(manifests.warnings())
        .satisfiesExactly(
            warning -> assertThat(warning).contains("c.yaml.bak: not read"),
            warning -> assertThat(warning).contains("old: a subdirectory is not read"),
            warning -> assertThat(warning).contains("d.yaml: holds no object"));
  }

  @Test
  void read_nothingThere_isRefusedRatherThanEmpty() {
    assertThatThrownBy(() -> Manifests.read(folder))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("holds no .yaml");
    assertThatThrownBy(() -> Manifests.read(folder.resolve("x")))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("x: no such file");
    assertThatThrownBy(() -> Manifests.read(getClass().getResource("absent.yaml")))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("not on the class path");
  }

  @Test
  void read_chart_saysToRenderIt() throws IOException {
    Files.writeString(folder.resolve("Chart.yaml"), "apiVersion: v2\nname: demo\nversion: 0.1.0");

    assertThatThrownBy(() -> Manifests.read(folder)).hasMessageContaining("helm template");
  }

  @Test
  void read_resource_worksInAFolderAndInAJar() throws IOException {
    Files.writeString(folder.resolve("in folder.yaml"), YAML);
    Path jar = folder.resolve("app.jar");
    try (var zip = new ZipOutputStream(Files.newOutputStream(jar))) {
      zip.putNextEntry(new ZipEntry("rbac/"));
      zip.putNextEntry(new ZipEntry("rbac/all.yaml"));
      zip.write(YAML.getBytes(UTF_8));
    }

    try (var loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL(), jar.toUri().toURL()}, null)) {
      assertThat(Manifests.read(loader.getResource("in folder.yaml")).bundle()).isEqualTo(BUNDLE);
      assertThat(Manifests.read(loader.getResource("rbac/all.yaml")).bundle()).isEqualTo(BUNDLE);
      assertThatThrownBy(() -> Manifests.read(loader.getResource("rbac/")))
          .hasMessageContaining("a directory in a jar");
    }
  }

  @Test
  void read_remoteUrl_isRefusedUnopened() throws IOException {
    var neverConnects =
        new URLStreamHandler() {
          @Override
          protected URLConnection openConnection(URL url) {
            throw new AssertionError("opened " + url);
          }
        };
    var url = new URL(null, "https://manifests.invalid/rbac.yaml", neverConnects);

    assertThatThrownBy(() -> Manifests.read(url))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("not fetched");
  }

  @Test
  void plus_overlappingInputs_joinsThem() {
    String pod = "---\n{apiVersion: v1, kind: Pod, metadata: {name: a}}";

    Manifests both = Manifests.parse(ROLE_YAML + pod).plus(Manifests.parse(YAML + pod));

    assertThat(both.bundle()).isEqualTo(BUNDLE);
    assertThat(both.passedOver()).isEqualTo(Map.of("Pod", 2));
  }

  @Test
  void plus_differentContent_namesBothPlaces() {
    Manifests first = Manifests.read(stream(YAML), "a.yaml");
    Manifests second = Manifests.read(stream("\n" + ROLE_YAML.replace("get", "list")), "b.yaml");

    assertThatThrownBy(() -> first.plus(second))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageStartingWith(
            "b.yaml:2: Role/ops/reader: defined with different content at a.yaml:1.");
  }

  @Test
  void readActual_dump_keepsWhatTheServerHolds() {
    String dump =
        """
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBindingList
        items:
        - metadata:
            name: "{{ b }}"
            namespace: ops
            uid: 0b1c
            resourceVersion: "41"
            finalizers: [example.com/hold]
            deletionTimestamp: "2024-01-02T03:04:05Z"
          roleRef: {kind: Role, name: reader}
          subjects:
          - {kind: ServiceAccount, name: a, namespace: "${NS}"}
          - {kind: ServiceAccount, name: a}
          - {kind: ServiceAccount, name: a, namespace: ops}
          - {kind: User, name: u}
          - {kind: User, name: u, namespace: x}
        """;
    Binding binding =
        Binding.of(
            ObjectKey.roleBinding("ops", "{{ b }}"),
            RoleRef.role("reader"),
            Subject.account("${NS}", "a"),
            Subject.account("ops", "a"),
            Subject.user("u"));

    assertThat(Manifests.readActual(stream(dump), "dump"))
        .containsExactly(
            new Stored(
                binding,
                "0b1c",
                "41",
                List.of("example.com/hold"),
                true,
                2,
                "",
                List.of(),
                List.of()));
    assertThatThrownBy(() -> Manifests.parse(dump)).isInstanceOf(InvalidInputException.class);
  }

  @Test
  void readActual_managedFields_tellWhoApplied() {
    String dump =
        """
        apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: a
          namespace: ops
          managedFields:
          - {manager: kubectl-edit, operation: Update, fieldsV1: {}}
          - {manager: argocd-controller, operation: Apply, time: "2024-01-02T03:04:05Z"}
        """;

    assertThat(Manifests.readActual(stream(dump), "dump").get(0).appliers())
        .containsExactly("argocd-controller");
  }
}
