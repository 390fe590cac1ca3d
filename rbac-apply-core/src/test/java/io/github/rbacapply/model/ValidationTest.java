package io.github.rbacapply.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ValidationTest {
  private static Binding naming(Subject subject) {
    return Binding.of(ObjectKey.clusterRoleBinding("b"), RoleRef.clusterRole("r"), subject);
  }

  private static Role role(Rule rule) {
    return Role.of(ObjectKey.role("ns", "r"), rule);
  }

  private static Role selecting(String operator, String... values) {
    return new Role(
        ObjectKey.clusterRole("c"),
        Metadata.NONE,
        Set.of(),
        Set.of(
            new Selector(
                Map.of(), Set.of(new Selector.Requirement("k", operator, Set.of(values))))));
  }

  static Stream<Arguments> invalid() {
    Role role = Role.of(ObjectKey.clusterRole("c"));
    return Stream.of(
        Arguments.of("name is empty", Role.of(ObjectKey.clusterRole(""))),
        Arguments.of("cannot be part of a URL", Role.of(ObjectKey.clusterRole(".."))),
        Arguments.of("cannot be part of a URL", Role.of(ObjectKey.clusterRole("a%b"))),
        Arguments.of("not valid Unicode", Role.of(ObjectKey.clusterRole("a\ud800"))),
        Arguments.of("not a namespace's name", Account.of("UP", "a")),
        Arguments.of("not an account's name", Account.of("ns", "a:b")),
        Arguments.of("\"${NS}\", which cannot exist", naming(Subject.account("${NS}", "a"))),
        Arguments.of("has no name", naming(Subject.user(""))),
        Arguments.of(
            "cannot grant a Role",
            Binding.of(ObjectKey.clusterRoleBinding("b"), RoleRef.role("r"))),
        Arguments.of("has no verbs", role(Rule.onResource("", "pods"))),
        Arguments.of(
            "has no apiGroups",
            role(new Rule(Set.of("get"), Set.of(), Set.of("pods"), Set.of(), Set.of()))),
        Arguments.of("cannot grant nonResourceURLs", role(Rule.onUrl("/metrics", "get"))),
        Arguments.of(
            "mixes nonResourceURLs",
            role.withRules(List.of(Rule.onUrl("/metrics", "get").named("x")))),
        Arguments.of("has no values", selecting("In")),
        Arguments.of("cannot have values", selecting("Exists", "v")),
        Arguments.of("is unknown", selecting("in", "v")),
        Arguments.of(
            "invalid value \"a:b\"", role.withMetadata(Metadata.NONE.withLabel("k", "a:b"))),
        Arguments.of(
            "label key \"a/b/c\"", role.withMetadata(Metadata.NONE.withLabel("a/b/c", ""))),
        Arguments.of(
            "exceed the server's limit",
            role.withMetadata(Metadata.NONE.withAnnotation("k", "é".repeat(131_072)))));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("invalid")
  void invalid_namesTheObjectAndTheCause(String cause, RbacObject object) {
    assertThatThrownBy(() -> Bundle.of(object))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageStartingWith(object.key() + ": ")
        .hasMessageContaining(cause);
  }

  @Test
  void sameKeyTwice_isAnErrorOnlyIfTheyDiffer() {
    assertThat(Bundle.of(naming(Subject.user("a")), naming(Subject.user("a"))).objects())
        .hasSize(1);
    assertThatThrownBy(() -> Bundle.of(naming(Subject.user("a")), naming(Subject.user("b"))))
        .hasMessageContaining("defined twice");
  }

  @Test
  void defaultNamespace_fillsOnlyWhatIsMissing() {
    Subject bare = Subject.account("", "a");
    Bundle bundle =
        Bundle.of(
            naming(bare),
            Account.of("", "a"),
            Binding.of(ObjectKey.roleBinding("own", "b"), RoleRef.role("r"), bare));
    assertThatThrownBy(bundle::requireNamespaces)
        .hasMessageContaining("ServiceAccount/a has no namespace")
        .hasMessageContaining("subject ServiceAccount a");
    assertThat(bundle.withDefaultNamespace("ns").objects())
        .containsExactly(
            Account.of("ns", "a"),
            naming(Subject.account("ns", "a")),
            Binding.of(
                ObjectKey.roleBinding("own", "b"), RoleRef.role("r"), Subject.account("own", "a")));
  }

  @Test
  void controlCharacters_neverReachAMessage() {
    assertThat(ObjectKey.clusterRole("a\n\u001b[2J")).hasToString("ClusterRole/a\\u000a\\u001b[2J");
  }

  @Test
  void ruleWithNoNames_whichWouldGrantAll_isRefused() {
    Rule secrets = Rule.onResources("", List.of("secrets", "configmaps"), "get");
    assertThat(secrets.named(List.of("b", "a"))).hasToString("get configmaps,secrets named a,b");
    assertThatThrownBy(() -> secrets.named(List.of()))
        .hasMessageContaining("would grant every name");
    assertThatThrownBy(() -> secrets.named("a", "")).hasMessageContaining("listing them all");
  }

  @Test
  void ruleWithItsVerbFirst_isRefused() {
    assertThatThrownBy(() -> Rule.onResource("get", "", "pods"))
        .hasMessageContaining("Give the group, then the resource");
  }
}
