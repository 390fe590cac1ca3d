package io.github.rbacapply.rewrite;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import java.util.List;
import org.junit.jupiter.api.Test;

class CopyTest {
  private static final Binding BINDING = binding("ops", "b", "r", "ann");
  private static final Bundle TEMPLATE = Bundle.of(reader("ops", "r", "pods"), BINDING);

  @Test
  void ruleThatNamesItsOwnNamespace_namesTheCopys() {
    Rule rule = Rule.onResource("", "namespaces", "get");
    Role role = Role.of(ObjectKey.role("ops", "r"), rule.named("ops", "other"));
    assertThat(
            Copy.of(BINDING.key(), List.of("a"))
                .applyTo(Bundle.of(role, BINDING))
                .bundle()
                .objects())
        .contains(role, Role.of(ObjectKey.role("a", "r"), rule.named("a", "other")));
  }

  @Test
  void withoutOriginal_leavesTheTemplateOnlyWhereItIsListed() {
    assertThat(copiedTo(TEMPLATE, "a")).containsExactly("Role/a/r", "RoleBinding/a/b");
    assertThat(copiedTo(TEMPLATE, "ops")).containsExactly("Role/ops/r", "RoleBinding/ops/b");
    assertThat(copiedTo(TEMPLATE)).isEmpty();
  }

  @Test
  void withoutOriginal_keepsARoleThatAnotherBindingGrants() {
    assertThat(copiedTo(TEMPLATE.plus(Bundle.of(binding("ops", "c", "r", "bo")))))
        .containsExactly("Role/ops/r", "RoleBinding/ops/c");
  }

  private static List<String> copiedTo(Bundle bundle, String... namespaces) {
    return Copy.of(BINDING.key(), List.of(namespaces))
        .withoutOriginal()
        .applyTo(bundle)
        .bundle()
        .objects()
        .stream()
        .map(object -> object.key().toString())
        .toList();
  }

  @Test
  void badInput_isRefused() {
    assertThatThrownBy(() -> Copy.of(BINDING.key(), List.of("${NS}")))
        .hasMessageContaining("is not a namespace's name");
    assertThatThrownBy(() -> Copy.of(BINDING.key(), List.of("a")).applyTo(Bundle.of(BINDING)))
        .hasMessageContaining("Role/ops/r cannot be copied: it is not in the bundle");
  }
}
