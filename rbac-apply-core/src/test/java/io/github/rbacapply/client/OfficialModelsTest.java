package io.github.rbacapply.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.apply.Condition;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Merged;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.ResourceKey;
import io.kubernetes.client.openapi.models.RbacV1Subject;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1ObjectReference;
import io.kubernetes.client.openapi.models.V1OwnerReference;
import io.kubernetes.client.openapi.models.V1Pod;
import io.kubernetes.client.openapi.models.V1RoleBinding;
import io.kubernetes.client.openapi.models.V1RoleRef;
import io.kubernetes.client.openapi.models.V1ServiceAccount;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class OfficialModelsTest {
  private static V1RoleBinding binding(String role, RbacV1Subject... subjects) {
    return new V1RoleBinding()
        .metadata(new V1ObjectMeta().namespace("ns").name("b"))
        .roleRef(new V1RoleRef().kind("Role").name(role))
        .subjects(new ArrayList<>(List.of(subjects)));
  }

  private static RbacV1Subject user(String name) {
    return new RbacV1Subject().kind("User").name(name);
  }

  private static V1RoleBinding stored(RbacV1Subject... subjects) {
    V1RoleBinding binding = binding("view", subjects);
    binding.getRoleRef().apiGroup(Kind.RBAC_GROUP);
    binding
        .getMetadata()
        .uid("u")
        .resourceVersion("7")
        .putLabelsItem("foreign", "x")
        .creationTimestamp(OffsetDateTime.parse("2020-01-01T00:00:00Z"));
    return binding;
  }

  @Test
  void serverDefaultsAndNulls_areNoChange() {
    assertThat(
            OfficialModels.merge(
                    binding("view", user("ann").namespace("x"), user("ann")),
                    stored(user("ann").apiGroup(Kind.RBAC_GROUP)))
                .toWrite())
        .isEmpty();
    assertThat(OfficialModels.merge(binding("view"), stored().subjects(null)).action())
        .isEqualTo(Action.NONE);
  }

  @Test
  void update_isReadyForAPutAndModifiesNoInput() {
    V1RoleBinding desired = binding("view", user("ann"));
    V1RoleBinding actual = stored(user("ann"), user("ann"));
    Merged<V1RoleBinding> merged = OfficialModels.merge(desired, actual);
    assertThat(merged.action()).isEqualTo(Action.UPDATE);
    assertThat(merged.toWrite()).contains(stored(user("ann").apiGroup(Kind.RBAC_GROUP)));
    assertThat(desired).isEqualTo(binding("view", user("ann")));
    assertThat(actual).isEqualTo(stored(user("ann"), user("ann")));
  }

  @Test
  void replace_isReadyForAPost() {
    V1ObjectMeta meta =
        OfficialModels.merge(binding("edit"), stored()).toWrite().orElseThrow().getMetadata();
    assertThat(meta)
        .isEqualTo(new V1ObjectMeta().namespace("ns").name("b").putLabelsItem("foreign", "x"));
  }

  @Test
  void account_keepsTheDetailsOfForeignSecrets() {
    V1ObjectMeta meta = new V1ObjectMeta().namespace("ns").name("a");
    V1ObjectReference theirs = new V1ObjectReference().name("theirs").uid("u");
    V1ObjectReference ours = new V1ObjectReference().name("ours");
    assertThat(
            OfficialModels.merge(
                    new V1ServiceAccount().metadata(meta).addSecretsItem(ours),
                    new V1ServiceAccount().metadata(meta).addSecretsItem(theirs))
                .toWrite()
                .orElseThrow()
                .getSecrets())
        .containsExactly(theirs, ours);
  }

  @Test
  void badModel_namesTheObjectAndTheCause() {
    assertThatThrownBy(() -> OfficialModels.merge(binding("view", user("ann").kind("user")), null))
        .isInstanceOf(InvalidInputException.class)
        .hasMessage(
            "RoleBinding/ns/b: a subject's kind is \"user\". Use ServiceAccount, User or Group.");
    assertThatThrownBy(() -> OfficialModels.merge(new V1RoleBinding(), null))
        .hasMessageContaining("roleRef.kind");
    assertThatThrownBy(() -> OfficialModels.merge(new V1Pod(), null))
        .hasMessageContaining("V1Pod is not a role");
  }

  private static V1Pod resource(String apiVersion, String namespace) {
    return new V1Pod()
        .apiVersion(apiVersion)
        .kind("Agent")
        .metadata(new V1ObjectMeta().namespace(namespace).name("main").uid("u").generation(3L));
  }

  @Test
  void toOwner_includesTheKindButNotTheVersion_andLeadsBack() {
    Owner owner = OfficialModels.toOwner("op", resource("example.com/v1", "a"));

    assertThat(owner).isEqualTo(Owner.of("op", "Agent.example.com/a/main"));
    assertThat(OfficialModels.toOwner("op", resource("example.com/v2", "a"))).isEqualTo(owner);
    assertThat(owner.resource()).contains(new ResourceKey("example.com", "Agent", "a", "main"));
    assertThat(OfficialModels.toOwner("op", resource("v1", null)).resource())
        .contains(new ResourceKey("", "Agent", "", "main"));
    assertThatThrownBy(() -> OfficialModels.toOwner("op", resource(null, "a")))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("has no apiVersion");
  }

  @Test
  void toControllerReference_needsAStoredResource() {
    var resource = resource("example.com/v1", "a");
    assertThat(OfficialModels.toControllerReference(resource))
        .isEqualTo(OwnerReference.toController("example.com/v1", "Agent", "main", "u"));

    resource.getMetadata().setUid(null);
    assertThatThrownBy(() -> OfficialModels.toControllerReference(resource))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("has no uid");
  }

  @Test
  void toOwnerReference_keepsEachFlag_andReadsAnAbsentOneAsFalse() {
    var model = new V1OwnerReference().apiVersion("v1").kind("Pod").name("p").uid("u");
    model.setBlockOwnerDeletion(true);
    assertThat(OfficialModels.toOwnerReference(model))
        .isEqualTo(new OwnerReference("v1", "Pod", "p", "u", false, true));

    model.setBlockOwnerDeletion(null);
    model.setController(true);
    assertThat(OfficialModels.toOwnerReference(model))
        .isEqualTo(new OwnerReference("v1", "Pod", "p", "u", true, false));
  }

  @Test
  void toCondition_keepsTheTimeOfTransition_whileTheStatusStays() {
    var resource = resource("v1", "a");
    Condition invalid = Condition.ofInvalidInput(new InvalidInputException("Name a subject."));
    var longAgo = OffsetDateTime.parse("2020-01-01T00:00:00Z");

    var first = OfficialModels.toCondition(invalid, "Ready", resource, null);
    assertThat(List.of(first.getType(), first.getStatus(), first.getReason(), first.getMessage()))
        .containsExactly("Ready", "False", "InvalidInput", "Name a subject.");
    assertThat(first.getObservedGeneration()).isEqualTo(3);
    assertThat(first.getLastTransitionTime().getNano()).isZero();

    first.setLastTransitionTime(longAgo);
    assertThat(OfficialModels.toCondition(invalid, "Ready", resource, first)).isEqualTo(first);
    var converged = OfficialModels.toCondition(Report.of().condition(), "Ready", resource, first);
    assertThat(converged.getStatus()).isEqualTo("True");
    assertThat(converged.getLastTransitionTime()).isNotNull().isNotEqualTo(longAgo);
  }
}
