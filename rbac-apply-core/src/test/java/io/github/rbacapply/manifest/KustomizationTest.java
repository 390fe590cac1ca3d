package io.github.rbacapply.manifest;

import static io.github.rbacapply.manifest.Samples.BINDING_JSON;
import static io.github.rbacapply.manifest.Samples.BUNDLE;
import static io.github.rbacapply.manifest.Samples.ROLE_YAML;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.model.InvalidInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KustomizationTest {
  private static final String BOTH = "resources: [role.yaml, binding.json]\n";
  private static final String TYPE =
      "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n";

  @TempDir Path folder;

  @BeforeEach
  void writeManifests() throws IOException {
    Files.writeString(folder.resolve("role.yaml"), ROLE_YAML);
    Files.writeString(folder.resolve("binding.json"), BINDING_JSON);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        BOTH,
        TYPE + BOTH,
        "\uFEFF---\r\nresources:\r\n# Both.\r\n- ./binding.json\r\n- role.yaml\r\n---\r\n",
        TYPE + "metadata: {name: rbac}\npatches: []\nnamePrefix: ''\nimages:\n" + BOTH,
        "{\"resources\": [\"role.yaml\", \"binding.json\"]}"
      })
  void read_onlyListsTheManifests_readsThem(String kustomization) throws IOException {
    Files.writeString(folder.resolve("kustomization.yaml"), kustomization);

    Manifests manifests = Manifests.read(folder);

    assertThat(manifests.bundle()).isEqualTo(BUNDLE);
    assertThat(manifests.passedOver()).isEmpty();
    assertThat(manifests.warnings()).isEmpty();
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      namespace: shop¶BOTH                             | 1: namespace may change
      BOTHnamePrefix: shop-                            | 2: namePrefix may change
      BOTHpatches: [{path: role.yaml}]                 | 2: patches may change
      BOTHcommonLabels: {a: b}                         | 2: commonLabels may change
      BOTHnamespace: a¶namespace: b                    | 3: namespace may change
      BOTHkind: Component                              | 2: kind cannot be "Component"
      resources: [role.yaml]                           | 1: resources leaves out "binding.json"
      resources: [role.yaml, binding.json, ../base]    | 1: resources lists "../base"
      resources: [role.yaml, binding.json, more/a.yml] | 1: resources lists "more/a.yml"
      BOTH---¶BOTH                                     | 1: the file must hold one document
      ''                                               | 1: the file must hold one document
      resources: [role.yaml                            | 1: not valid YAML
      """)
  void read_doesMoreOrLess_isRefused(String kustomization, String cause) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("kustomization.yaml"),
            kustomization.replace("BOTH", BOTH).replace('¶', '\n'));

    assertThatThrownBy(() -> Manifests.read(folder))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageStartingWith(file + ":" + cause)
        .hasMessageContaining("kubectl kustomize");
  }

  @ParameterizedTest
  @ValueSource(strings = {"kustomization.yml", "Kustomization"})
  void read_otherNameThatKustomizeKnows_countsToo(String name) throws IOException {
    Files.writeString(folder.resolve(name), BOTH);
    assertThat(Manifests.read(folder).warnings()).isEmpty();

    Files.writeString(folder.resolve(name), BOTH + "namespace: shop");
    assertThatThrownBy(() -> Manifests.read(folder)).hasMessageContaining("kubectl kustomize");
  }

  @Test
  void read_patchBesideAnOverlay_isNotTakenForAFaultyManifest() throws IOException {
    Files.writeString(folder.resolve("patch.yaml"), "- {op: remove, path: /rules}");
    Files.writeString(folder.resolve("kustomization.yaml"), BOTH + "patches: [{path: patch.yaml}]");

    assertThatThrownBy(() -> Manifests.read(folder))
        .isInstanceOfSatisfying(
            InvalidInputException.class,
            e -> assertThat(e.problems()).singleElement().asString().contains("kubectl kustomize"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        BOTH,
        TYPE + BOTH,
        "kind: Kustomization\n" + BOTH,
        "kind: Kustomization\nmetadata: {name: rbac}\n" + BOTH,
        "bases: [../base]"
      })
  void parse_kustomizationInPlaceOfItsOutput_isRefused(String kustomization) {
    assertThatThrownBy(() -> Manifests.parse(ROLE_YAML + "---\n" + kustomization))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("<text>:12: ", "kubectl kustomize");
  }

  @Test
  void parse_fluxKustomization_isPassedOver() {
    String flux = "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, spec: {}}";

    assertThat(Manifests.parse(flux).passedOver()).containsOnlyKeys("Kustomization");
  }
}
