package io.github.rbacapply.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScopeTest {
  @ParameterizedTest
  @ValueSource(strings = {"", " ", "*", " * \n"})
  void parse_blankOrStar_isAll(String text) {
    assertThat(Scope.parse(text)).isEqualTo(Scope.all());
  }

  @ParameterizedTest
  @ValueSource(strings = {"a,b", "b, a", " a b ", "a,,b,a,", "a\nb"})
  void parse_list_leavesOutClusterScopedObjects(String text) {
    Scope scope = Scope.parse(text);
    assertThat(scope).isEqualTo(Scope.of("a", "b"));
    assertThat(scope.contains(ObjectKey.role("a", "r"))).isTrue();
    assertThat(scope.contains(ObjectKey.role("c", "r"))).isFalse();
    assertThat(scope.contains(ObjectKey.clusterRole("r"))).isFalse();
    assertThat(scope.withClusterScoped().contains(ObjectKey.clusterRole("r"))).isTrue();
  }

  @ParameterizedTest
  @NullSource
  @ValueSource(strings = {",", "a,*", "a;b", "\"\"", "${NS}", "Team", "team-*"})
  void parse_malformed_isNeverAll(String text) {
    assertThatThrownBy(() -> Scope.parse(text)).isInstanceOf(InvalidInputException.class);
  }

  @Property(seed = "1")
  void parse_anyText_isAllOnlyWhenItSaysSo(
      @ForAll @Chars({'a', '-', ',', ' ', '*', '\n', '/', 'Z'}) String text) {
    try {
      assertThat(Scope.parse(text).namespaces().isEmpty()).isEqualTo(text.matches("\\s*\\*?\\s*"));
    } catch (InvalidInputException e) {
      assertThat(e.getMessage()).containsAnyOf("is unclear", "is not a namespace's name");
    }
  }
}
