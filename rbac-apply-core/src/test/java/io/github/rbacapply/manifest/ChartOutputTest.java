package io.github.rbacapply.manifest;

import static io.github.rbacapply.manifest.Samples.BINDING_JSON;
import static io.github.rbacapply.manifest.Samples.BINDING_YAML;
import static io.github.rbacapply.manifest.Samples.BUNDLE;
import static io.github.rbacapply.manifest.Samples.ROLE_JSON;
import static io.github.rbacapply.manifest.Samples.ROLE_YAML;
import static io.github.rbacapply.manifest.Samples.YAML;
import static io.github.rbacapply.manifest.Samples.edited;
import static io.github.rbacapply.manifest.Samples.item;
import static io.github.rbacapply.manifest.Samples.stream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What charts render and kubectl takes, though nobody would write it by hand. */
class ChartOutputTest {
  private static final String ACCOUNT =
      """
      apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: agent
        namespace: ops
      """;

  private static String hook(String phase, String yaml) {
    return yaml.replace("metadata:\n", "metadata:\n  annotations: {helm.sh/hook: " + phase + "}\n");
  }

  @ParameterizedTest(name = "{1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      namespace: ops | namespace: ops¶  namespace: "ops" | 6: Role/ops/reader: metadata.namespace is repeated
      kind: Role     | kind: Role¶kind: Role             | 3: Role/ops/reader: kind is repeated
      [get]          | [get]¶  verbs:¶  - get            | 11: Role/ops/reader: rules[0].verbs is repeated
      subjects:      | roleRef: {name: reader, kind: Role}¶subjects: | 20: RoleBinding/ops/readers: roleRef is repeated
      """)
  void parse_keyRepeatedWithOneValue_warns(String from, String to, String warning) {
    Manifests manifests = Manifests.parse(edited(from, to));

    assertThat(manifests.bundle()).isEqualTo(BUNDLE);
    assertThat(manifests.warnings()).singleElement().asString().startsWith("<text>:" + warning);
  }

  @Test
  void parse_labelRepeated_isReadOnlyIfTheValuesAgree() {
    Manifests manifests = Manifests.parse(ACCOUNT + "  labels: {tier: a, team: b, tier: a}");

    assertThat(manifests.bundle().objects().get(0).metadata().labels())
        .hasSize(2)
        .containsEntry("tier", "a");
    assertThat(manifests.warnings()).singleElement().asString().contains("labels.tier is repeated");
    assertThatThrownBy(() -> Manifests.parse(ACCOUNT + "  labels: {tier: a, tier: b, tier: b}"))
        .hasMessageContaining("duplicate key \"tier\" has different values");
  }

  @Test
  void parse_keyRepeatedInJsonOrInAList_warns() {
    String json = ROLE_JSON.replace("\"verbs\"", "\"verbs\": [\"get\"], \"verbs\"") + BINDING_JSON;
    String list = "apiVersion: v1\nkind: List\nkind: List\nitems:\n" + item(ROLE_YAML);

    assertThat(Manifests.parse(json).bundle()).isEqualTo(BUNDLE);
    assertThat(Manifests.parse(json).warnings()).singleElement().asString().contains(":4: ");
    assertThat(Manifests.parse(list).warnings()).singleElement().asString().contains(":3: ");
  }

  @Test
  void parse_twoMergesThatAgree_areRead() {
    String merges = "<<: {verbs: [get]}¶  <<: {verbs: [get], apiGroups: ['']}";

    assertThat(Manifests.parse(edited("verbs: [get]", merges)).bundle()).isEqualTo(BUNDLE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      imagePullSecrets | name: ""
      imagePullSecrets | name:
      imagePullSecrets | {}
      imagePullSecrets | ``
      secrets          | name: null
      """)
  void parse_secretWithNoName_isLeftOutWithAWarning(String list, String entry) {
    String named = ACCOUNT + list + ":\n- name: registry\n";

    Manifests manifests = Manifests.parse(named + "- " + entry + "\n");

    assertThat(manifests.bundle()).isEqualTo(Manifests.parse(named).bundle());
    assertThat(manifests.warnings())
        .singleElement()
        .asString()
        .startsWith("<text>:8: ServiceAccount/ops/agent: " + list + " has an entry with no name");
  }

  @ParameterizedTest
  @ValueSource(strings = {"nmae: registry", "registry", "name: [registry]", "[]", "name: {}"})
  void parse_secretThatMayMeanAName_isRefused(String entry) {
    assertThatThrownBy(() -> Manifests.parse(ACCOUNT + "imagePullSecrets:\n- " + entry))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("imagePullSecrets[0]");
  }

  @Test
  void parse_listThatALoopLeftBlank_isEmptyWithAWarning() {
    Manifests manifests = Manifests.parse("apiVersion: v1\nkind: List\nitems:\n---\n" + YAML);

    assertThat(manifests.bundle()).isEqualTo(BUNDLE);
    assertThat(manifests.warnings()).singleElement().asString().contains(":3: List: items has no");
  }

  /** They are two accounts unless the default namespace is that one, so neither may be dropped. */
  @Test
  void parse_hookThatNamesNoNamespace_isNotTakenForItsNamesake() {
    String hook = hook("pre-install", ACCOUNT.replace("  namespace: ops\n", ""));

    Bundle bundle = Manifests.parse(hook + "---\n" + ACCOUNT).bundle();

    assertThat(bundle.withDefaultNamespace("web").objects()).hasSize(2);
    assertThatThrownBy(() -> bundle.withDefaultNamespace("ops").objects())
        .hasMessageStartingWith("ServiceAccount/ops/agent: defined twice");
  }

  @Test
  void parse_hookAndPlainAccount_keepsThePlainOneInEitherOrder() {
    String hook = hook("pre-install", ACCOUNT) + "automountServiceAccountToken: true\n";

    Manifests hookFirst = Manifests.parse(hook + "---\n" + ACCOUNT);
    Manifests hookLast =
        Manifests.read(stream(ACCOUNT), "a").plus(Manifests.read(stream(hook), "b"));

    assertThat(hookFirst.bundle().objects()).containsExactly(Account.of("ops", "agent"));
    assertThat(hookLast.bundle()).isEqualTo(hookFirst.bundle());
    assertThat(hookFirst.warnings())
        .containsExactly(
            "<text>:1: ServiceAccount/ops/agent: this Helm hook is left out, as <text>:9 defines the object too.");
    assertThat(hookLast.warnings()).singleElement().asString().startsWith("b:1: ");
  }

  @Test
  void parse_hooksThatGrantTheSame_countOnce() {
    Manifests manifests =
        Manifests.parse(String.join("---\n", hook("pre-install", YAML), hook("test", YAML), YAML));

    assertThat(manifests.bundle()).isEqualTo(BUNDLE);
    assertThat(manifests.warnings()).hasSize(4);
  }

  @Test
  void parse_hookThatGrantsSomethingElse_isRefused() {
    for (String other :
        new String[] {ROLE_YAML.replace("get", "delete"), BINDING_YAML.replace("zoë", "eve")}) {
      assertThatThrownBy(() -> Manifests.parse(YAML + "---\n" + hook("pre-delete", other)))
          .hasMessageContainingAll("defined with different content", "Helm hook");
    }
    String aggregated = ROLE_YAML.replace("metadata:", "metadata:\n  labels: {to: edit}");
    assertThatThrownBy(
            () -> Manifests.parse(hook("a", ROLE_YAML) + "---\n" + hook("b", aggregated)))
        .hasMessageContaining("defined with different content");
    assertThatThrownBy(() -> Manifests.parse(ROLE_YAML + "---\n" + aggregated))
        .hasMessageContaining("defined with different content");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{apiVersion: v1, kind: Route, metadata: {name: a}, spec: {}}",
        "{apiVersion: v1, kind: DeploymentConfig, metadata: {name: a}}",
        "{apiVersion: v1, kind: User, metadata: {name: a}}",
        "{apiVersion: v1, kind: SubjectAccessReview}",
        "{apiVersion: v1, kind: Config, clusters: []}",
        "{apiVersion: v1, kind: Deployment, imagePullSecrets: [{name: a}], spec: {}}",
        "{apiVersion: v1, kind: Secret, type: Opaque, type: kubernetes.io/tls}",
        "{apiVersion: v1, kind: SecurityContextConstraints, volumes: [], volumes: [secret]}",
        "{apiVersion: a.example.com/v1, kind: Hooks, hooks: [{name: a}], hooks: [{name: b}]}",
        "{apiVersion: '', kind: Ingress, metadata: {name: a}}",
        "{kind: Ingress, metadata: {name: a}}",
        "{apiVersion: audit.k8s.io/v1, kind: Policy, rules: []}",
        "{apiVersion: rbac.authorization.k8s.io/v1, kind: PodSecurityPolicy, spec: {}}",
        "{apiVersion: authorization.openshift.io/v1, kind: RoleBindingRestriction, spec: {}}"
      })
  void parse_kindUnlikeOurs_isPassedOverWhateverItsVersion(String other) {
    Manifests manifests = Manifests.parse(YAML + "---\n" + other);

    assertThat(manifests.bundle()).isEqualTo(BUNDLE);
    assertThat(manifests.passedOver()).hasSize(1);
    assertThat(manifests.warnings()).isEmpty();
  }

  /** OpenShift stores these as RBAC objects, which would be pruned if they were passed over. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      authorization.openshift.io/v1      | kind: Role
      authorization.openshift.io/v1      | kind: ClusterRole
      authorization.openshift.io/v1      | kind: RoleBinding
      authorization.openshift.io/v1      | kind: ClusterRoleBinding
      authorization.openshift.io/v1      | kind: Rolebinding
      authorization.openshift.io/v1      | kind: RoleBindingList, items: [{metadata: {name: a}}]
      rbac.authorization.openshift.io/v1 | kind: RoleBinding
      """)
  void parse_openShiftsOwnRbac_isRefused(String apiVersion, String rest) {
    assertThatThrownBy(() -> Manifests.parse("{apiVersion: " + apiVersion + ", " + rest + "}"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("OpenShift", "Use rbac.authorization.k8s.io/v1");
  }

  @Test
  void parse_cutInsideAKind_isRefused() {
    for (String object : new String[] {ACCOUNT, BINDING_YAML.replace("RoleB", "ClusterRoleB")}) {
      for (int end = object.indexOf("kind"); end < object.indexOf("metadata"); end++) {
        String cut = YAML + "---\n" + object.substring(0, end);
        assertThatThrownBy(() -> Manifests.parse(cut), cut)
            .isInstanceOf(InvalidInputException.class);
      }
    }
  }
}
