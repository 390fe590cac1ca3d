package io.github.rbacapply.fabric8;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.github.rbacapply.apply.Condition;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.manifest.Manifests;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Merged;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.ResourceKey;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class Fabric8ModelsTest {
  private static final KubernetesSerialization YAML = new KubernetesSerialization();

  private static RoleBinding binding(String role, String subjects, String metadata) {
    return YAML.unmarshal(
        "metadata: {namespace: a, name: b, %s}\nroleRef: {kind: Role, name: %s}\nsubjects: [%s]"
            .formatted(metadata, role, subjects),
        RoleBinding.class);
  }

  @Test
  void merge_healsRepeats_keepsWhatIsForeign_andModifiesNothing() {
    String ann = "{kind: User, name: ann, namespace: a}";
    RoleBinding desired = binding("r", ann, "");
    RoleBinding actual = binding("r", ann + "," + ann, "resourceVersion: '7', labels: {theirs: x}");
    actual.setAdditionalProperty("future", "kept");
    String before = YAML.asJson(List.of(desired, actual));

    Merged<RoleBinding> merged = Fabric8Models.merge(desired, actual);

    assertThat(merged.action()).isEqualTo(Action.UPDATE);
    RoleBinding written = merged.toWrite().orElseThrow();
    assertThat(written.getSubjects()).hasSize(1);
    assertThat(written.getMetadata().getResourceVersion()).isEqualTo("7");
    assertThat(written.getMetadata().getLabels()).containsEntry("theirs", "x");
    assertThat(written.getAdditionalProperties()).containsEntry("future", "kept");
    assertThat(Fabric8Models.merge(desired, written).action()).isEqualTo(Action.NONE);
    assertThat(YAML.asJson(List.of(desired, actual))).isEqualTo(before);
  }

  @Test
  void merge_createsAndReplaces() {
    assertThat(Fabric8Models.merge(binding("r", "", ""), null).action()).isEqualTo(Action.CREATE);
    assertThat(Fabric8Models.merge(binding("r", "", ""), binding("old", "", "")).action())
        .isEqualTo(Action.REPLACE);
  }

  @Test
  void everyKind_survivesTheRoundTrip() {
    Bundle bundle =
        Manifests.parse(
                """
        apiVersion: v1
        kind: ServiceAccount
        metadata: {namespace: a, name: s, labels: {rules: x}, annotations: {metadata: é}}
        automountServiceAccountToken: false
        imagePullSecrets: [{name: pull}]
        secrets: [{name: token}]
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {namespace: a, name: "0123"}
        rules: [{apiGroups: [""], resources: [pods], resourceNames: ["yes"], verbs: [get]}]
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: c}
        aggregationRule:
          clusterRoleSelectors: [{}, {matchLabels: {a: b}, matchExpressions: [{key: k, operator: Exists}]}]
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {namespace: a, name: b}
        roleRef: {kind: ClusterRole, name: c}
        subjects: [{kind: Group, name: g}]
        ---
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: b}
        roleRef: {kind: ClusterRole, name: c}
        subjects: [{kind: ServiceAccount, namespace: a, name: s}]
        """)
            .bundle();
    List<HasMetadata> models = bundle.objects().stream().map(Fabric8Models::toModel).toList();
    assertThat(models).hasSize(5);
    assertThat(Fabric8Models.toBundle(models)).isEqualTo(bundle);
  }

  @ParameterizedTest(name = "{2}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      RoleBinding | roleRef: {kind: Role, name: r, namespace: x}              | roleRef.namespace cannot exist
      RoleBinding | subjects: [{kind: User, name: u, nameSpace: x}]           | "subjects[0].nameSpace"
      Role        | rules: [{resources: [secrets], resourceName: [one]}]      | "rules[0].resourceName"
      Role        | subjects: [{kind: User, name: u}]                         | "subjects"
      ClusterRole | aggregationRule: {clusterRoleSelectors: [{matchLabel: x}]} | "aggregationRule.clusterRoleSelectors[0].matchLabel"
      """)
  void additionalProperty_isRefused(String kind, String field, String message) {
    HasMetadata model = model(kind, field);
    assertThatThrownBy(() -> Fabric8Models.toBundle(List.of(model)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll(kind + "/", message);
  }

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ServiceAccount     | automountServiceAccountToken: false | true
      ServiceAccount     | imagePullSecrets: [{name: p}] | false
      ServiceAccount     | secrets: [{name: s}] | false
      Role               | rules: [{apiGroups: [b, a], resources: [r], resourceNames: [n], verbs: [list, get, get]}] | true
      ClusterRole        | rules: [{nonResourceURLs: [/x], verbs: [get]}] | true
      ClusterRole        | aggregationRule: {clusterRoleSelectors: [{matchLabels: {a: b}}]} | false
      RoleBinding        | roleRef: {kind: Role, name: r}; subjects: [{kind: ServiceAccount, name: s}, {kind: User, name: u, namespace: x}] | true
      ClusterRoleBinding | roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: r}; subjects: [{kind: Group, name: g}] | true
      """)
  void desiredModel_isWhatItsJsonSays(String kind, String fields, boolean plain) {
    HasMetadata model = model(kind, fields);
    assertThat(PlainModels.convert(model) != null).isEqualTo(plain);
    assertThat(Fabric8Models.toBundle(List.of(model)).objects())
        .containsExactly(Fabric8Models.toStored(model).object());
  }

  @ParameterizedTest(name = "{0} {1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Role        | rules: [{apiGroups: [a], resources: [r], resourceNames: [null], verbs: [get]}] | expected text
      Role        | rules: [null] | expected an object
      RoleBinding | roleRef: {kind: Role, name: r, apiGroup: x} | roleRef.apiGroup
      RoleBinding | roleRef: {kind: role, name: r} | roleRef.kind
      RoleBinding | roleRef: {kind: Role, name: r}; subjects: [{kind: user, name: u}] | subject's kind
      RoleBinding | roleRef: {kind: Role, name: r}; subjects: [{kind: User, name: u, apiGroup: x}] | subject's apiGroup
      """)
  void wrongModel_isRefused(String kind, String fields, String message) {
    assertThatThrownBy(() -> Fabric8Models.toBundle(List.of(model(kind, fields))))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(message);
  }

  private static HasMetadata model(String kind, String fields) {
    return YAML.unmarshal(
        "apiVersion: %s\nkind: %s\nmetadata: {namespace: a, name: b, labels: {l: v}, annotations: {n: w}}\n%s"
            .formatted(
                Kind.parse(kind).orElseThrow().apiVersion(), kind, fields.replace("; ", "\n")));
  }

  @Test
  void otherKind_isRefused() {
    assertThatThrownBy(() -> Fabric8Models.toStored(new ConfigMap()))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("ConfigMap");
  }

  private static HasMetadata resource(String apiVersion, String namespace) {
    return new GenericKubernetesResourceBuilder()
        .withApiVersion(apiVersion)
        .withKind("Agent")
        .withNewMetadata()
        .withNamespace(namespace)
        .withName("main")
        .withUid("u")
        .withGeneration(3L)
        .endMetadata()
        .build();
  }

  @Test
  void toOwner_includesTheKindButNotTheVersion_andLeadsBack() {
    Owner owner = Fabric8Models.toOwner("op", resource("example.com/v1", "a"));

    assertThat(owner).isEqualTo(Owner.of("op", "Agent.example.com/a/main"));
    assertThat(Fabric8Models.toOwner("op", resource("example.com/v2", "a"))).isEqualTo(owner);
    assertThat(owner.resource()).contains(new ResourceKey("example.com", "Agent", "a", "main"));
    assertThat(Fabric8Models.toOwner("op", resource("v1", null)).resource())
        .contains(new ResourceKey("", "Agent", "", "main"));
    assertThatThrownBy(() -> Fabric8Models.toOwner("op", resource(null, "a")))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("has no apiVersion");
  }

  @Test
  void toControllerReference_needsAStoredResource() {
    var resource = resource("example.com/v1", "a");
    assertThat(Fabric8Models.toControllerReference(resource))
        .isEqualTo(OwnerReference.toController("example.com/v1", "Agent", "main", "u"));

    resource.getMetadata().setUid(null);
    assertThatThrownBy(() -> Fabric8Models.toControllerReference(resource))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("has no uid");
  }

  @Test
  void toOwnerReference_keepsEachFlag_andReadsAnAbsentOneAsFalse() {
    var model =
        new OwnerReferenceBuilder()
            .withApiVersion("v1")
            .withKind("Pod")
            .withName("p")
            .withUid("u")
            .build();
    model.setBlockOwnerDeletion(true);
    assertThat(Fabric8Models.toOwnerReference(model))
        .isEqualTo(new OwnerReference("v1", "Pod", "p", "u", false, true));

    model.setBlockOwnerDeletion(null);
    model.setController(true);
    assertThat(Fabric8Models.toOwnerReference(model))
        .isEqualTo(new OwnerReference("v1", "Pod", "p", "u", true, false));
  }

  @Test
  void toCondition_keepsTheTimeOfTransition_whileTheStatusStays() {
    var resource = resource("v1", "a");
    Condition invalid = Condition.ofInvalidInput(new InvalidInputException("Name a subject."));
    var longAgo = "2020-01-01T00:00:00Z";

    var first = Fabric8Models.toCondition(invalid, "Ready", resource, null);
    assertThat(List.of(first.getType(), first.getStatus(), first.getReason(), first.getMessage()))
        .containsExactly("Ready", "False", "InvalidInput", "Name a subject.");
    assertThat(first.getObservedGeneration()).isEqualTo(3);
    assertThat(first.getLastTransitionTime()).matches("[0-9-]{10}T[0-9:]{8}Z");

    first.setLastTransitionTime(longAgo);
    assertThat(Fabric8Models.toCondition(invalid, "Ready", resource, first)).isEqualTo(first);
    var converged = Fabric8Models.toCondition(Report.of().condition(), "Ready", resource, first);
    assertThat(converged.getStatus()).isEqualTo("True");
    assertThat(converged.getLastTransitionTime()).isNotNull().isNotEqualTo(longAgo);
  }
}
