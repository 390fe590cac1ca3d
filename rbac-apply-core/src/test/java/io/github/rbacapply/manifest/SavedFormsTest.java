package io.github.rbacapply.manifest;

import static io.github.rbacapply.manifest.Samples.BINDING_JSON;
import static io.github.rbacapply.manifest.Samples.BINDING_YAML;
import static io.github.rbacapply.manifest.Samples.BUNDLE;
import static io.github.rbacapply.manifest.Samples.RBAC;
import static io.github.rbacapply.manifest.Samples.ROLE_JSON;
import static io.github.rbacapply.manifest.Samples.ROLE_YAML;
import static io.github.rbacapply.manifest.Samples.YAML;
import static io.github.rbacapply.manifest.Samples.edited;
import static io.github.rbacapply.manifest.Samples.item;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.common.primitives.Bytes;
import io.github.rbacapply.access.ResourceCatalog;
import io.github.rbacapply.access.ResourceScope;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.ObjectKey;
import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SavedFormsTest {
  private static final String SERVER_SET =
      """
        uid: 0b1c
        resourceVersion: "41"
        creationTimestamp: 2024-01-02T03:04:05Z
        managedFields:
        - fieldsV1: {"f:rules": {}, .: {}}
        annotations:
          kubectl.kubernetes.io/last-applied-configuration: |
            {"metadata":{"annotations":{}}}
      """;

  static Stream<Arguments> forms() {
    return Stream.of(
        arguments("clean", YAML),
        arguments("byte order mark", "\uFEFF" + YAML),
        arguments("marks in mid-stream", ROLE_YAML + "\uFEFF---\n\uFEFF" + BINDING_YAML),
        arguments("CRLF", YAML.replace("\n", "\r\n")),
        arguments("CR", YAML.replace("\n", "\r")),
        arguments("no final line feed", YAML.strip()),
        arguments("empty documents", "---\n# {{ note }}\n---\n" + YAML + "...\n---\nnull\n---\n"),
        arguments("a document twice", YAML + "---\n" + ROLE_YAML),
        arguments("v1beta1", YAML.replace("/v1", "/v1beta1")),
        arguments("standard tags", edited("[get]", "!!seq [!!str get]")),
        arguments(
            "List",
            "apiVersion: v1\nitems:\n" + item(ROLE_YAML) + item(BINDING_YAML) + "kind: List"),
        arguments(
            "typed list, bare items",
            RBAC
                + "kind: RoleList\nitems:\n"
                + item(ROLE_YAML.replace(RBAC + "kind: Role\n", ""))
                + "---\n"
                + BINDING_YAML),
        arguments("empty list", YAML + "---\n" + RBAC + "kind: RoleList\nitems: null"),
        arguments("YAML array", item(ROLE_YAML) + item(BINDING_YAML)),
        arguments(
            "anchors and merge keys",
            item(
                    ROLE_YAML
                        .replace("metadata:", "metadata: &meta")
                        .replace("name: reader", "name: &role reader"))
                + item(
                    BINDING_YAML
                        .replace(
                            "name: readers\n  namespace: ops",
                            "<<: [*meta, {namespace: other}]\n  name: readers")
                        .replace("name: reader\n", "name: *role\n"))),
        arguments(
            "a key before a merge that agrees", edited("[get]", "[get]¶  <<: {verbs: ['get']}")),
        arguments("a key after a merge", edited("verbs:", "<<: {verbs: [list]}¶  verbs:")),
        arguments(
            "more comments than fit a value", ("#" + "x".repeat(999) + "\n").repeat(5_000) + YAML),
        arguments("kubectl get", YAML.replace("metadata:\n", "metadata:\n" + SERVER_SET)),
        arguments("JSON array", "[" + ROLE_JSON + ",\n" + BINDING_JSON + "]"),
        arguments(
            "JSON with brackets and escapes in text",
            ROLE_JSON.replace("\"ops\"", "\"ops\", \"uid\": \"\\\"}],\\\\\", \"generation\": -1e+2")
                + BINDING_JSON),
        arguments("JSON back to back", ROLE_JSON + BINDING_JSON),
        arguments("JSON files joined", "\uFEFF" + ROLE_JSON + "\r\n\uFEFF" + BINDING_JSON),
        arguments("JSON, then YAML", BINDING_JSON + "\n---\n" + ROLE_YAML),
        arguments("YAML, then JSON", ROLE_YAML + "---\n" + BINDING_JSON),
        arguments(
            "JSON with tabs between separators", "---\n" + ROLE_JSON + "\n---\n" + BINDING_JSON));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("forms")
  void read_savedForm_equalsTheCleanOne(String name, String text) {
    Manifests manifests = Manifests.read(Samples.stream(text), name);

    assertThat(manifests.bundle()).isEqualTo(BUNDLE);
    assertThat(manifests.passedOver()).isEmpty();
    assertThat(manifests.warnings()).isEmpty();
  }

  @Test
  void clean_dropsOnlyTheMarksThatBeginALine() {
    String marked = "^^a^b\n^c🙂^^\r^^d ^".replace('^', '\uFEFF');

    assertThat(TextReader.clean(marked).replace('\uFEFF', '^')).isEqualTo("a^b\nc🙂^^\rd ^");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16LE", "UTF-16BE"})
  void read_utf16FromPowerShell_equalsTheCleanOne(String charset) {
    byte[] bytes = ("\uFEFF" + YAML.replace("\n", "\r\n")).getBytes(Charset.forName(charset));

    assertThat(Manifests.read(new ByteArrayInputStream(bytes), "f").bundle()).isEqualTo(BUNDLE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "# Только чтение", "# 只读角色", "# 只读角色，供运维使用\r\n", "\uFEFF"})
  void read_utf16InAnyScript_isRead(String end) {
    var in = new ByteArrayInputStream(("\uFEFF" + YAML + end).getBytes(UTF_16LE));

    assertThat(Manifests.read(in, "f").bundle()).isEqualTo(BUNDLE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16LE", "UTF-16BE"})
  void read_utf8JoinedToLinesOfUtf16_isRefused(String charset) {
    byte[] start = ("\uFEFF" + ROLE_YAML + "# Read only.\r\n").getBytes(Charset.forName(charset));
    for (String rest : List.of("\n---\n" + BINDING_YAML, BINDING_JSON, "\n  - list\n", "zoë")) {
      byte[] joined = Bytes.concat(start, (rest + " ").getBytes(UTF_8));
      var in = new ByteArrayInputStream(joined, 0, joined.length / 2 * 2);

      assertThatThrownBy(() -> Manifests.read(in, "f")).hasMessageStartingWith("f:12: ");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"'x-{{ y }}'", "\"x-{{ y }}\"", "|-¶      x-{{ y }}", "!!str x-{{ y }}"})
  void parse_quotedTemplateInAnAnnotation_isKept(String value) {
    assertThat(
            Manifests.parse(edited("namespace: ops", "annotations:¶    a: " + value))
                .bundle()
                .objects())
        .anyMatch(object -> object.metadata().annotations().equals(Map.of("a", "x-{{ y }}")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{apiVersion: rbac.example.com/v1, kind: Role, spec: {}}",
        "{apiVersion: rbac.authorization.example.com/v1, kind: Role, spec: {}}",
        "{apiVersion: rbac.istio.io/v1alpha1, kind: ServiceRole, spec: {}}",
        "{apiVersion: authorization.k8s.io/v1, kind: SubjectAccessReview, spec: {}}",
        "{apiVersion: a.example.com/v1, kind: Status, subjects: [{kind: ServiceAccount, name: a}]}",
        "{apiVersion: template.openshift.io/v1, kind: Template, objects: [{kind: Pod, metadata: {}}]}"
      })
  void parse_trulyAnotherKind_isPassedOverInSilence(String text) {
    Manifests manifests = Manifests.parse(text);

    assertThat(manifests.passedOver()).hasSize(1);
    assertThat(manifests.warnings()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "ISO-8859-1, f:24: the text is not valid UTF-8",
    "UTF-32, Save the file as UTF-8",
    "UTF-16LE, Save the file as UTF-8"
  })
  void read_otherEncoding_isRefusedRatherThanGuessed(String charset, String message) {
    var in = new ByteArrayInputStream(YAML.getBytes(Charset.forName(charset)));

    assertThatThrownBy(() -> Manifests.read(in, "f"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"no", "on", "0123", "1.10", "1e3", "12:30", "2024-01-02", "0x1F", "1_000"})
  void parse_nameThatLooksLikeAnotherType_staysAsTyped(String name) {
    assertThat(Manifests.parse(edited("name: reader", "name: " + name)).bundle().objects())
        .contains(Samples.READER.withKey(ObjectKey.role("ops", name)));
  }

  @Test
  void parse_otherKinds_areCountedHoweverOddInside() {
    Manifests manifests =
        Manifests.parse(
            YAML
                + """
        ---
        {apiVersion: apps/v1, kind: Deployment, spec: {a: 1, a: !Ref x, b: "{{ x }}"}}
        ---
        {apiVersion: iam.example.com/v1, kind: Role, metadata: {name: reader}, spec: {}}
        ---
        {apiVersion: net.example.com/v1, kind: AllowList, spec: {}}
        ---
        {apiVersion: v1, kind: PodList, items: [{metadata: {name: a}}, {metadata: {name: b}}]}
        ---
        {apiVersion: v1, kind: Node, metadata: {name: a}}
        """);

    assertThat(manifests.bundle()).isEqualTo(BUNDLE);
    assertThat(manifests.passedOver())
        .isEqualTo(
            Map.of(
                "Deployment", 1, "Role.iam.example.com", 1, "AllowList", 1, "Pod", 2, "Node", 1));
  }

  @Test
  void parse_tenMegabytesOfDefinitions_givesTheirScopes() {
    String schema =
        "    description: What this field is for, at the length that generated schemas reach. 🙂\n";
    String big =
        definition("widgets", "Cluster")
            + "  versions:\n"
            + ("  - name: v1\n" + schema).repeat(100_000);

    Manifests manifests = Manifests.parse(YAML + big + definition("gadgets", "Namespaced"));

    assertThat(manifests.bundle()).isEqualTo(BUNDLE);
    assertThat(manifests.catalog())
        .isEqualTo(
            ResourceCatalog.empty()
                .with("example.com", "widgets", ResourceScope.CLUSTER)
                .with("example.com", "gadgets", ResourceScope.NAMESPACED));
  }

  @Test
  void parse_definitionsThatDisagreeOnScope_areRefused() {
    assertThatThrownBy(
            () ->
                Manifests.parse(
                    definition("widgets", "Cluster") + definition("widgets", "Namespaced")))
        .hasMessageContainingAll("<text>:9:", "widgets.example.com", "another scope at <text>:2");
  }

  @Test
  void parse_definitionWithUnclearScope_leavesItUnknown() {
    Manifests manifests = Manifests.parse(definition("widgets", "cluster"));

    assertThat(manifests.catalog()).isEqualTo(ResourceCatalog.empty());
    assertThat(manifests.warnings()).singleElement().asString().contains("Did you mean Cluster?");
  }

  private static String definition(String plural, String scope) {
    return """
        ---
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        spec:
          group: example.com
          names: {plural: %s}
          scope: %s
        """
        .formatted(plural, scope);
  }
}
