package io.github.rbacapply.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Merged;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Kind;
import io.kubernetes.client.openapi.models.RbacV1Subject;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1ObjectReference;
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
}
