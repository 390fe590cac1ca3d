package io.github.rbacapply.model;

import static io.github.rbacapply.fixtures.Rbac.reader;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectorTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # operator   | listed value | other value | no label
      In           | true         | false       | false
      NotIn        | false        | true        | true
      Exists       | true         | true        | false
      DoesNotExist | false        | false       | true
      unknown      | false        | false       | false
      """)
  void matches_expression(String operator, boolean listed, boolean other, boolean absent) {
    var selector =
        new Selector(Map.of(), Set.of(new Selector.Requirement("k", operator, Set.of("v"))));
    assertThat(selector.matches(Map.of("k", "v"))).isEqualTo(listed);
    assertThat(selector.matches(Map.of("k", "w"))).isEqualTo(other);
    assertThat(selector.matches(Map.of("j", "v"))).isEqualTo(absent);
  }

  @Test
  void aggregates_onlyOtherClusterRolesThatMatch() {
    Metadata label = Metadata.NONE.withLabel("k", "v");
    var whole =
        new Role(ObjectKey.clusterRole("whole"), label, Set.of(), Set.of(Selector.of("k", "v")));
    Role part = Role.of(ObjectKey.clusterRole("part"));
    assertThat(whole.aggregates(part.withMetadata(label))).isTrue();
    assertThat(whole.aggregates(part)).isFalse();
    assertThat(whole.aggregates(whole)).isFalse();
    assertThat(whole.aggregates(reader("ns", "part").withMetadata(label))).isFalse();
  }
}
