package io.github.rbacapply.rewrite;

import static io.github.rbacapply.fixtures.Rbac.binding;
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
  void badInput_isRefused() {
    assertThatThrownBy(() -> Copy.of(BINDING.key(), List.of("${NS}")))
        .hasMessageContaining("is not a namespace's name");
    assertThatThrownBy(() -> Copy.of(BINDING.key(), List.of("a")).applyTo(Bundle.of(BINDING)))
        .hasMessageContaining("Role/ops/r cannot be copied: it is not in the bundle");
  }
}
