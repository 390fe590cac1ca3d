package io.github.rbacapply.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What makes two values equal, and how messages spell them. */
class ValuesTest {
  private static final Account ANN = Account.of("ns", "ann");
  private static final Account BO = Account.of("ns", "bo");

  static Stream<Arguments> equalThenDifferent() {
    return Stream.of(
        arguments(
            "objects", Bundle.of(ANN, BO), Bundle.of(BO).plus(Bundle.of(ANN)), Bundle.of(ANN)),
        arguments("namespaces", Scope.of("a", "b"), Scope.of("b", "a"), Scope.of("a")),
        arguments(
            "cluster scope", Scope.of("a"), Scope.of("a", "a"), Scope.of("a").withClusterScoped()));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("equalThenDifferent")
  void equality_ignoresOrderButNotContent(String name, Object value, Object same, Object other) {
    assertThat(value).isEqualTo(same).hasSameHashCodeAs(same);
    assertThat(value).isNotEqualTo(other).doesNotHaveSameHashCodeAs(other);
  }

  static Stream<Arguments> spellings() {
    return Stream.of(
        arguments("all namespaces", Scope.all()),
        arguments("namespaces [a, b]", Scope.of("b", "a")),
        arguments("namespaces [a] and cluster-scoped objects", Scope.of("a").withClusterScoped()),
        arguments("Bundle[ServiceAccount/ns/ann]", Bundle.of(ANN)),
        arguments("op", Owner.of("op")),
        arguments("op/a", Owner.of("op", "a")),
        arguments("ClusterRole/view", RoleRef.clusterRole("view")),
        arguments("get /metrics", Rule.onUrl("/metrics", "get")),
        arguments(
            "get,list deployments in apps named web",
            Rule.onResource("apps", "deployments", "list", "get").named("web")),
        arguments(
            "get events in \"\",apps",
            new Rule(Set.of("get"), Set.of("", "apps"), Set.of("events"), Set.of(), Set.of())));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("spellings")
  void toString_isWhatMessagesShow(String text, Object value) {
    assertThat(value).hasToString(text);
  }

  @Test
  void scope_includesClusterScopedObjectsOnlyIfAllOrAsked() {
    assertThat(Scope.all().includesClusterScoped()).isTrue();
    assertThat(Scope.of("a").includesClusterScoped()).isFalse();
    assertThat(Scope.of("a").withClusterScoped().includesClusterScoped()).isTrue();
  }

  @Test
  void withRoleRef_changesNothingElse() {
    ObjectKey key = ObjectKey.roleBinding("ns", "b");
    Metadata labelled = Metadata.NONE.withLabel("a", "b");
    Binding before =
        Binding.of(key, RoleRef.role("old"), Subject.user("ann")).withMetadata(labelled);

    assertThat(before.withRoleRef(RoleRef.clusterRole("new")))
        .isEqualTo(new Binding(key, labelled, RoleRef.clusterRole("new"), before.subjects()));
  }

  @Test
  void requireNamespaces_namesOnlyTheJavaCall() {
    assertThatThrownBy(Bundle.of(Account.of("", "a"))::requireNamespaces)
        .hasMessageEndingWith("set a default with Bundle.withDefaultNamespace.");
  }
}
