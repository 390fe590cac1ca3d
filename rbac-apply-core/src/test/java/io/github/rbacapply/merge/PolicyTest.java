package io.github.rbacapply.merge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.Selector;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PolicyTest {
  private static final OwnerReference NODE = OwnerReference.toController("v1", "Node", "n", "1");

  private static Arguments choice(String name, UnaryOperator<Policy> choose) {
    return arguments(name, choose);
  }

  static Stream<Arguments> choices() {
    return Stream.of(
        choice("subjects", policy -> policy.with(SubjectMode.ADDITIVE)),
        choice("rules", policy -> policy.with(RuleMode.ADDITIVE)),
        choice("adoption", policy -> policy.with(Adoption.NEVER)),
        choice("roleRef", policy -> policy.with(RoleRefChange.REFUSE)),
        choice("removal", policy -> policy.allowing(Removal.OF_OWN_ACCESS)),
        choice("owner", policy -> policy.ownedBy(Owner.of("op"))),
        choice("owner reference", policy -> policy.withClusterScopedOwnerReference(NODE)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("choices")
  void equality_seesEachChoice(String name, UnaryOperator<Policy> choose) {
    Policy chosen = choose.apply(Policy.defaults());
    assertThat(chosen).isEqualTo(choose.apply(chosen)).hasSameHashCodeAs(choose.apply(chosen));
    assertThat(chosen).isNotEqualTo(Policy.defaults()).doesNotHaveSameHashCodeAs(Policy.defaults());
  }

  @Test
  void ownerReference_badNamespaceOrIncomplete_isRefusedAtOnce() {
    assertThatThrownBy(() -> Policy.defaults().withOwnerReference(NODE, "${NS}"))
        .hasMessageContaining("is not a namespace's name");
    assertThatThrownBy(
            () ->
                Policy.defaults()
                    .withClusterScopedOwnerReference(
                        OwnerReference.toController("v1", "Node", "n", "")))
        .hasMessageContaining("is incomplete");
  }

  @Test
  void clusterScopedOwner_ofAKindKnownToBeNamespaced_isRefused() {
    assertThatThrownBy(
            () ->
                Policy.defaults()
                    .withClusterScopedOwnerReference(
                        OwnerReference.toController("v1", "ConfigMap", "c", "u")))
        .hasMessageContaining("ConfigMap c is namespaced");
  }

  @Test
  void liveInstances_speakOfOneManager() {
    Policy policy =
        Policy.defaults().withLiveInstances(instance -> false).ownedBy(Owner.of("m", "a"));
    assertThat(policy.ownedBy(Owner.of("m", "b")).liveInstances()).isPresent();
    assertThat(policy.ownedBy(Owner.of("other", "a")).liveInstances()).isEmpty();
  }

  @Test
  void toString_showsEveryChoice() {
    assertThat(
            Policy.defaults()
                .ownedBy(Owner.of("op", "a"))
                .with(SubjectMode.SHARED)
                .allowing(Removal.OF_OWN_ACCESS)
                .withLiveInstances(instance -> true))
        .hasToString(
            "Policy{owner=op/a, subjects=SHARED, rules=EXACT, adoption=UNOWNED, roleRefChange=REPLACE, sharedChange=REFUSE, removals=[OF_OWN_ACCESS], liveInstances=given}");
  }

  @Test
  void anotherOwner_forgetsWhatSpokeOfTheFirst() {
    Owner first = Owner.of("op", "one");
    Owner second = Owner.of("op", "two");
    Policy policy =
        Policy.defaults()
            .ownedBy(first)
            .formerlyOwnedBy(Owner.of("old"))
            .takingOver(Selector.of("app", "one"))
            .withOwnerReference(
                new OwnerReference("v1", "ConfigMap", "one", "uid", true, false), "ns");

    assertThat(policy.ownedBy(first)).isEqualTo(policy);
    assertThat(policy.ownedBy(second)).isEqualTo(Policy.defaults().ownedBy(second));
  }
}
