package io.github.rbacapply.rewrite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Subject;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which role a narrowing splits, and when that role must stay. */
class NarrowRolesTest {
  private static final Narrow NARROW = Narrow.of("b", List.of("a")).with(Narrow.Mode.ROLES_ONLY);
  private static final Role ROLE =
      Role.of(ObjectKey.clusterRole("r"), Rule.onResource("", "pods", "get"));
  private static final Binding WIDE =
      Binding.of(ObjectKey.clusterRoleBinding("b"), RoleRef.clusterRole("r"), Subject.user("ann"));

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # case                      | label                  | stays
      a built-in may aggregate it | x.io/aggregate-to-view | true
      the bundle aggregates it    | part                   | true
      nothing selects it          | team                   | false
      """)
  void rolesOnly_keepsAClusterRoleThatIsAggregated(String name, String label, boolean stays) {
    var whole =
        new Role(
            ObjectKey.clusterRole("whole"),
            Metadata.NONE,
            Set.of(),
            Set.of(Selector.of("part", "true")));
    Bundle bundle =
        Bundle.of(ROLE.withMetadata(Metadata.NONE.withLabel(label, "true")), whole, WIDE);
    assertThat(NARROW.applyTo(bundle).bundle().find(ROLE.key()).isPresent()).isEqualTo(stays);
  }

  @Test
  void knownRoleOfAnotherName_isNeverUsed() {
    assertThatThrownBy(
            () ->
                NARROW
                    .knowing(ROLE.withKey(ObjectKey.clusterRole("other")))
                    .applyTo(Bundle.of(WIDE)))
        .hasMessageContaining("the rules of ClusterRole/r are not at hand");
  }

  @Test
  void absentBinding_listsThoseThatThereAre() {
    assertThatThrownBy(() -> Narrow.of("typo", List.of("a")).applyTo(Bundle.of(ROLE, WIDE)))
        .hasMessageContaining("Name one of [b]");
  }
}
