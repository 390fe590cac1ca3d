package io.github.rbacapply.access;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.record.ReservedKeys;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each right that an applier needs, and no wider one. */
class LeastRightsVerbsTest {
  private static final Subject OPERATOR = Subject.account("ops", "operator");
  private static final Binding BINDING = binding("a", "b", "elsewhere", "ann");
  private static final Bundle BUNDLE =
      Bundle.of(
          reader("a", "r", "pods"),
          reader("a", "empty"),
          new Role(
              ObjectKey.clusterRole("whole"),
              Metadata.NONE,
              Set.of(),
              Set.of(Selector.of("k", "v"))));

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # case                       | verb     | resource     | namespace | name      | allowed
      search the cluster           | list     | clusterroles | ''        | ''        | true
      create the bundle's kinds    | create   | roles        | a         | ''        | true
      write rules                  | escalate | roles        | a         | r         | true
      write selectors              | escalate | clusterroles | ''        | whole     | true
      a role without rules         | escalate | roles        | a         | empty     | false
      check a bound role           | get      | roles        | a         | elsewhere | true
      change a bound role          | patch    | roles        | a         | elsewhere | false
      finish an earlier replace    | create   | rolebindings | a         | ''        | true
      remove its bridge            | delete   | rolebindings | a         | BRIDGE    | true
      """)
  void rights(
      String title, String verb, String resource, String namespace, String name, boolean allowed) {
    Bundle rights =
        LeastRights.toApply(BUNDLE, Scope.all())
            .upgradingFrom(Bundle.of(BINDING))
            .grantedTo(OPERATOR, "rights");
    AccessRequest request =
        AccessRequest.to(verb)
            .onResource(Kind.RBAC_GROUP, resource)
            .in(namespace)
            .named(name.replace("BRIDGE", ReservedKeys.temporaryNames(BINDING.key()).get(0)));
    assertThat(Authorizer.of(rights.objects()).allows(Identity.of(OPERATOR), request))
        .isEqualTo(allowed);
  }

  @Test
  void clusterRoleOutsideTheScope_namesTheCallThatWidensIt() {
    assertThatThrownBy(() -> LeastRights.toApply(BUNDLE, Scope.of("a")))
        .hasMessageContaining("Scope.withClusterScoped()");
  }
}
