package io.github.rbacapply.plan;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static io.github.rbacapply.fixtures.Rbac.users;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.access.Identity;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Subject;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ScheduleTest {
  private static final Policy OWNED = Policy.defaults().ownedBy(Owner.of("op"));
  private static final Role PODS = reader("ns", "pods", "pods");
  private static final Role BOTH = reader("ns", "both", "pods", "secrets");

  private final Simulation cluster = new Simulation();

  private List<String> apply(RbacObject... objects) {
    return cluster.apply(Bundle.of(objects), OWNED).writes();
  }

  @Test
  void changeThatReliesOnNothing_isOneWrite() {
    Role secrets = reader("ns", "secrets", "secrets");
    apply(PODS, secrets, binding("ns", "b", "secrets", "ann"));

    assertThat(apply(reader("ns", "pods", "nodes"), secrets, binding("ns", "b", "secrets", "bo")))
        .containsExactly("Patch pods", "Patch b");
  }

  @Test
  void roleGainsARule_onceItsBindingHasLostTheLeaver() {
    apply(PODS, binding("ns", "b", "pods", "ada eve"));

    assertThat(apply(reader("ns", "pods", "pods", "secrets"), binding("ns", "b", "pods", "ada")))
        .containsExactly("Patch b", "Patch pods");
    assertThat(cluster.plan.notes()).isEmpty();
  }

  @Test
  void bindingGainsASubject_onceItsRoleHasLostTheOldRule() {
    apply(reader("ns", "pods", "pods", "secrets"), binding("ns", "b", "pods", "ada"));

    assertThat(apply(PODS, binding("ns", "b", "pods", "ada bo")))
        .containsExactly("Patch pods", "Patch b");
  }

  @Test
  void rulesFormACycle_noGapWins_andThePlanSaysWhoHasWhat() {
    apply(
        reader("ns", "x", "pods"),
        reader("ns", "y", "nodes"),
        binding("ns", "a", "x", "ann"),
        binding("ns", "b", "y", "bo"));

    apply(
        reader("ns", "x", "nodes"),
        reader("ns", "y", "pods"),
        binding("ns", "a", "x", "bo"),
        binding("ns", "b", "y", "ann"));

    assertThat(cluster.outcomes.values()).allMatch(outcome -> outcome.failure().isEmpty());
    assertThat(cluster.plan.notes())
        .anyMatch(
            note ->
                note.startsWith(
                    "To leave no gap, User ann will have \"get nodes\" through Role/ns/x"));
  }

  @Test
  void grantToAGroup_goesFirst_evenIfItHasToWaitItself() {
    Role narrower = reader("ns", "both", "pods");
    Binding team = binding("ns", "team", "both", "").withSubjects(List.of(Subject.group("devs")));
    apply(PODS, BOTH, binding("ns", "b", "pods", "ann"));

    assertThat(apply(reader("ns", "pods", "pods", "nodes"), narrower, team))
        .containsExactly("Patch both", "Create team", "Delete b", "Patch pods");
  }

  @Test
  void subjectsTradePlaces_bothGainBeforeEitherLoses() {
    apply(PODS, binding("ns", "x", "pods", "ann"), binding("ns", "y", "pods", "bo"));
    assertThat(apply(PODS, binding("ns", "x", "pods", "bo"), binding("ns", "y", "pods", "ann")))
        .containsExactly("Patch x", "Patch y", "Patch x", "Patch y");
  }

  @Test
  void replace_isBridged() {
    apply(PODS, BOTH, binding("ns", "b", "pods", "ann"));
    assertThat(apply(PODS, BOTH, binding("ns", "b", "both", "ann")))
        .containsExactly("Create bridge", "Delete b", "Create b", "Delete bridge");
  }

  @Test
  void replaceOfOwnBinding_keepsTheOldRoleForTheCallerAloneUntilLast() {
    apply(PODS, BOTH, binding("ns", "b", "both", "ann operator"), Account.of("ns", "old"));
    assertThat(apply(PODS, BOTH, binding("ns", "b", "pods", "ann operator")))
        .containsExactly(
            "Create bridge",
            "Create keeper",
            "Delete b",
            "Create b",
            "Delete bridge",
            "Delete old",
            "Delete keeper");
    assertThat(((Step.Create) cluster.steps.get(1)).object())
        .isInstanceOfSatisfying(
            Binding.class,
            keeper -> {
              assertThat(keeper.subjects()).isEqualTo(users("operator"));
              assertThat(keeper.roleRef().name()).isEqualTo("both");
            });
  }

  @Test
  void replaceOfOwnBinding_weakerRoleReplacesThePrunedOne_roleOutlivesTheBinding() {
    apply(BOTH, binding("ns", "b", "both", "operator"));
    assertThat(apply(PODS, binding("ns", "b", "pods", "operator")))
        .containsSubsequence("Create b", "Delete bridge", "Delete keeper");
  }

  @Test
  void prune_removesTheCallersGrantsLast() {
    apply(
        PODS,
        BOTH,
        binding("ns", "a-mine", "both", "operator"),
        binding("ns", "z", "pods", "ann"),
        Account.of("ns", "app"));
    assertThat(apply(Account.of("ns", "other")))
        .containsExactly(
            "Create other",
            "Delete z",
            "Delete app",
            "Delete pods",
            "Delete a-mine",
            "Delete both");
  }

  @Test
  void prune_deletesAnAggregateBeforeItsParts() {
    apply(
        Role.of(ObjectKey.clusterRole("a-part"))
            .withMetadata(Metadata.NONE.withLabel("part", "yes")),
        new Role(
            ObjectKey.clusterRole("whole"),
            Metadata.NONE,
            Set.of(),
            Set.of(Selector.of("part", "yes"))));
    assertThat(apply(PODS)).containsExactly("Create pods", "Delete whole", "Delete a-part");
  }

  @Test
  void failedGrant_holdsBackOnlyTheRemovalsThatReliedOnIt() {
    apply(
        PODS,
        binding("ns", "old", "pods", "ann"),
        binding("ns", "unrelated", "pods", "bo"),
        binding("other", "far", "pods", "ann"));
    cluster.failing = Set.of(ObjectKey.roleBinding("ns", "new"));
    assertThat(apply(PODS, binding("ns", "new", "pods", "ann")))
        .containsExactly("Delete unrelated", "Delete far");
    assertThat(cluster.heldBack).containsOnlyKeys(ObjectKey.roleBinding("ns", "old"));
    assertThat(cluster.heldBack.values())
        .allMatch(Failure::isRetryable)
        .allMatch(failure -> failure.message().contains("RoleBinding/ns/new"));
  }

  @Test
  void roleOfAnotherOwner_isNotBound() {
    cluster.apply(
        Bundle.of(reader("ns", "pods", "secrets")), Policy.defaults().ownedBy(Owner.of("rival")));
    assertThat(apply(PODS, binding("ns", "b", "pods", "ann"))).isEmpty();
    assertThat(cluster.heldBack).containsOnlyKeys(ObjectKey.roleBinding("ns", "b"));
  }

  @Test
  void accountOfAnotherOwner_isGrantedNothing() {
    Account account = Account.of("ns", "app");
    cluster.apply(Bundle.of(account), Policy.defaults().ownedBy(Owner.of("rival")));
    assertThat(
            apply(
                account,
                binding("ns", "b", "admin", "").withSubjects(List.of(account.asSubject()))))
        .isEmpty();
  }

  @Test
  void refusedRoleThatNobodyHolds_blocksNoRevocation() {
    cluster.apply(
        Bundle.of(BOTH.withRules(List.of())), Policy.defaults().ownedBy(Owner.of("rival")));
    apply(PODS, binding("ns", "b", "pods", "ann eve"));
    assertThat(apply(PODS, BOTH, binding("ns", "b", "pods", "ann"))).containsExactly("Patch b");
  }

  @Test
  void roleWhoseOldHolderCannotBeRemoved_isNotWidened() {
    apply(PODS, binding("ns", "b", "pods", "ann"));
    cluster.freeze(ObjectKey.roleBinding("ns", "b"));
    assertThat(apply(reader("ns", "pods", "secrets"), binding("ns", "b", "pods", "bo")))
        .containsExactly("Patch pods");
    assertThat(((Role) cluster.objects.get(PODS.key()).object()).rules()).isEmpty();
    assertThat(cluster.heldBack).containsOnlyKeys(PODS.key());
  }

  @Test
  void pruningARoleThatIsStillGranted_isNoted() {
    apply(PODS, binding("ns", "b", "pods", "ann"));
    apply(binding("ns", "b", "pods", "ann"));
    assertThat(cluster.plan.notes())
        .singleElement()
        .asString()
        .contains("RoleBinding/ns/b stays but will grant nothing");
  }

  @Test
  void anotherOwnersReplace_isLeftAlone() {
    apply(PODS, BOTH, binding("ns", "b", "pods", "ann"));
    cluster.run(
        ReconcileRequest.apply(Bundle.of(PODS, BOTH, binding("ns", "b", "both", "ann")), OWNED), 1);
    cluster.apply(
        Bundle.of(binding("ns", "b", "pods", "bo")), Policy.defaults().ownedBy(Owner.of("rival")));
    assertThat(cluster.steps).isEmpty();
    assertThat(cluster.plan.changes().get(0).refusal().orElseThrow().message())
        .contains("is held by owner op");
  }

  @Test
  void deleteAll_keepsWhatNamesTheCallerButNotAGrantToEveryone() {
    cluster.caller = Identity.ofAccount("ns", "me");
    apply(
        PODS,
        BOTH,
        Account.of("ns", "me"),
        Account.of("ns", "app"),
        Binding.of(
            ObjectKey.roleBinding("ns", "mine"), RoleRef.role("both"), Subject.account("ns", "me")),
        Binding.of(
            ObjectKey.roleBinding("ns", "everyone"),
            RoleRef.role("pods"),
            Subject.group("system:authenticated")));
    assertThat(cluster.run(ReconcileRequest.deleteAll(OWNED), 200).state())
        .extracting(object -> object.key().name())
        .containsExactly("me", "both", "mine");
  }

  @Test
  void roleThatIsPrunedWhileStillBound_goesAfterTheLeaverAndBeforeTheNewcomer() {
    apply(PODS, binding("ns", "b", "pods", "ann"));

    assertThat(apply(binding("ns", "b", "pods", "bo")))
        .containsExactly("Patch b", "Delete pods", "Patch b");
  }
}
