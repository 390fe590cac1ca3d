package io.github.rbacapply.model;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every part of an object is checked, however deep it lies. */
class InvalidPartsTest {
  private static final String LONE_SURROGATE = "\ud800";
  private static final Role ROLE = Role.of(ObjectKey.clusterRole("r"));

  private static Binding granting(String role, Subject... subjects) {
    return Binding.of(ObjectKey.clusterRoleBinding("b"), RoleRef.clusterRole(role), subjects);
  }

  private static Role aggregating(ObjectKey key, Selector selector) {
    return new Role(key, Metadata.NONE, Set.of(), Set.of(selector));
  }

  private static Role requiring(String key, String value) {
    return aggregating(
        ROLE.key(),
        new Selector(Map.of(), Set.of(new Selector.Requirement(key, "In", Set.of(value)))));
  }

  private static Role ownedBy(String... uids) {
    return ROLE.withMetadata(
        new Metadata(
            Map.of(),
            Map.of(),
            Stream.of(uids)
                .map(uid -> OwnerReference.toController("v1", "Node", "n", uid))
                .collect(toSet())));
  }

  private static Account withSecrets(String secret, String pullSecret) {
    return new Account(
        ObjectKey.account("ns", "a"), Metadata.NONE, null, Set.of(secret), Set.of(pullSecret));
  }

  static Stream<Arguments> invalid() {
    return Stream.of(
        arguments("a secret has no name", withSecrets("", "s")),
        arguments("a secret has no name", withSecrets("s", "")),
        arguments(
            "annotation key \"a b\"", ROLE.withMetadata(Metadata.NONE.withAnnotation("a b", ""))),
        arguments(
            "annotation value",
            ROLE.withMetadata(Metadata.NONE.withAnnotation("k", LONE_SURROGATE))),
        arguments("label key \"/k\"", ROLE.withMetadata(Metadata.NONE.withLabel("/k", ""))),
        arguments("is incomplete", ownedBy("")),
        arguments("several owner references are controllers", ownedBy("1", "2")),
        arguments("roleRef.name is empty", granting("")),
        arguments(
            "subject name \"A\" is not an account's", granting("r", Subject.account("ns", "A"))),
        arguments("not valid Unicode", granting("r", Subject.group(LONE_SURROGATE))),
        arguments("rule entry", Role.of(ROLE.key(), Rule.onResource("", LONE_SURROGATE, "get"))),
        arguments(
            "has no resources",
            Role.of(ROLE.key(), new Rule(Set.of("get"), Set.of(""), Set.of(), Set.of(), Set.of()))),
        arguments(
            "a Role cannot have an aggregationRule",
            aggregating(ObjectKey.role("ns", "r"), Selector.of("k", "v"))),
        arguments("invalid value \"a b\"", aggregating(ROLE.key(), Selector.of("k", "a b"))),
        arguments("selector key \"a b\"", requiring("a b", "v")),
        arguments("invalid value \"a b\"", requiring("k", "a b")));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("invalid")
  void invalidPart_namesTheObjectAndTheCause(String cause, RbacObject object) {
    assertThatThrownBy(() -> Bundle.of(object))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageStartingWith(object.key() + ": ")
        .hasMessageContaining(cause);
  }

  @Test
  void defaultNamespace_mustBeANamespacesName() {
    assertThatThrownBy(() -> Bundle.of(ROLE).withDefaultNamespace("${NS}"))
        .hasMessageContaining("\"${NS}\" is not a namespace's name");
  }

  @Test
  void manyProblems_theMessageShowsTwentyAndCountsTheRest() {
    List<String> problems = IntStream.rangeClosed(1, 22).mapToObj(i -> "p" + i).toList();
    assertThat(new InvalidInputException(problems.subList(0, 20))).hasMessageEndingWith("p19\np20");
    assertThat(new InvalidInputException(problems)).hasMessageEndingWith("p20\nand 2 more");
    assertThat(new InvalidInputException(problems).problems()).isEqualTo(problems);
  }

  @Test
  void keyOfAnotherKind_isRefusedAtOnce() {
    ObjectKey account = ObjectKey.account("ns", "a");
    assertThatThrownBy(() -> ROLE.withKey(account)).hasMessageContaining("not the key of a role");
    assertThatThrownBy(() -> granting("r").withKey(account))
        .hasMessageContaining("not the key of a binding");
    assertThatThrownBy(() -> Account.of("ns", "a").withKey(ROLE.key()))
        .hasMessageContaining("not the key of an account");
    assertThatThrownBy(() -> new RoleRef(Kind.ROLE_BINDING, "r"))
        .hasMessageContaining("names a Role or a ClusterRole");
  }
}
