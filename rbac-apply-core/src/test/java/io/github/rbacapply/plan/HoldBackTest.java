package io.github.rbacapply.plan;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static io.github.rbacapply.fixtures.Rbac.users;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.record.ReservedKeys;
import io.github.rbacapply.record.TemporaryBinding;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which removals wait for which additions, and what a failure therefore holds back. */
class HoldBackTest {
  private static final Policy OWNED = Policy.defaults().ownedBy(Owner.of("op"));
  private static final Policy RIVAL = Policy.defaults().ownedBy(Owner.of("rival"));

  private static final Role PODS = clusterReader("pods", "pods");
  private static final Role NODES = clusterReader("nodes", "nodes");

  private final Simulation cluster = new Simulation();

  private static Role clusterReader(String name, String... resources) {
    return reader("", name, resources).withKey(ObjectKey.clusterRole(name));
  }

  private static Role aggregate(String label) {
    return new Role(
        ObjectKey.clusterRole("whole"),
        Metadata.NONE,
        Set.of(),
        Set.of(Selector.of(label, "true")));
  }

  /**
   * Reads "PLACE ROLE SUBJECT", where the place * is the cluster, @x is a group and ns/x an
   * account.
   */
  static Binding grant(String name, String text) {
    List<String> words = Splitter.on(' ').splitToList(text);
    List<String> who = Splitter.on('/').splitToList(words.get(2));
    return Binding.of(
        words.get(0).equals("*")
            ? ObjectKey.clusterRoleBinding(name)
            : ObjectKey.roleBinding(words.get(0), name),
        RoleRef.clusterRole(words.get(1)),
        who.size() == 2
            ? Subject.account(who.get(0), who.get(1))
            : who.get(0).startsWith("@")
                ? Subject.group(who.get(0).substring(1))
                : Subject.user(who.get(0)));
  }

  private List<String> apply(RbacObject... objects) {
    return cluster.apply(Bundle.of(objects), OWNED).writes();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # case                          | removed                          | failed to add                    | held back
      the same access                 | a pods ann                       | a pods ann                       | true
      another user                    | a pods ann                       | a pods bo                        | false
      another namespace               | a pods ann                       | b pods ann                       | false
      other rules                     | a pods ann                       | a nodes ann                      | false
      added cluster-wide              | a pods ann                       | * pods ann                       | true
      removed cluster-wide            | * pods ann                       | a pods ann                       | true
      added rules are unknown         | a pods ann                       | a view ann                       | true
      removed rules are unknown       | a view ann                       | a pods ann                       | true
      a user may be in any group      | a pods ann                       | a pods @dev                      | false
      a group may have any user       | a pods @dev                      | a pods ann                       | false
      a group, cluster-wide           | * pods @dev                      | a pods ann                       | false
      a group, added cluster-wide     | a pods ann                       | * pods @dev                      | false
      an account joins its group      | a pods a/app                     | a pods @system:serviceaccounts:a | true
      an account is in no other group | a pods a/app                     | a pods @dev                      | false
      nor is one spelled as a user    | a pods system:serviceaccount:a:x | a pods @dev                      | false
      a group without the account     | a pods @dev                      | a pods a/app                     | false
      also if it is spelled as a user | a pods @dev                      | a pods system:serviceaccount:a:x | false
      an account spelled as a user    | a pods system:serviceaccount:a:x | a pods a/x                       | true
      """)
  void failedGrant_holdsBackARemovalThatItMayMakeUp(
      String name, String removed, String added, boolean heldBack) {
    apply(PODS, NODES, grant("old", removed));
    cluster.failing = Set.of(grant("new", added).key());
    assertThat(apply(PODS, NODES, grant("new", added)))
        .isEqualTo(heldBack ? List.of() : List.of("Delete old"));
  }

  @Test
  void ruleMovesToARoleThatFails_staysInTheOldOne() {
    Binding old = grant("x", "a old ann");
    Binding other = grant("y", "a other ann");
    Binding pods = grant("z", "a pods ann");
    apply(clusterReader("old", "pods", "nodes"), clusterReader("other", "secrets"), old, other);
    cluster.failing = Set.of(PODS.key());
    assertThat(apply(clusterReader("old", "nodes"), clusterReader("other"), PODS, old, other, pods))
        .containsExactly("Patch other");
    assertThat(cluster.heldBack).containsOnlyKeys(ObjectKey.clusterRole("old"), pods.key());
  }

  @Test
  void failedRole_holdsBackNoRemovalOfItsOwnHolders() {
    apply(PODS, grant("b", "a pods ann"));
    cluster.failing = Set.of(PODS.key());
    Role relabelled = PODS.withMetadata(Metadata.NONE.withLabel("k", "v"));
    assertThat(apply(relabelled)).containsExactly("Delete b");
  }

  @Test
  void failedBinding_holdsBackNoRemovalFromItsOwnRole() {
    apply(clusterReader("pods", "pods", "secrets"));
    cluster.failing = Set.of(grant("b", "a pods ann").key());
    Role narrower =
        clusterReader("pods", "pods")
            .withRules(List.of(Rule.onResource("", "secrets", "get").named("s")));
    assertThat(apply(narrower, grant("b", "a pods ann"))).containsExactly("Patch pods");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # case                       | label                   | bound | holder | held back
          it would reach the subject   | ''                      | taken | ann    | true
          it reaches only others       | ''                      | taken | bo     | false
          nothing selects its label    | team                    | whole | ann    | false
          our aggregate selects it     | part                    | whole | ann    | true
          others hold that aggregate   | part                    | whole | bo     | false
          a built-in may aggregate it  | x.io/aggregate-to-view  | view  | ann    | true
      """)
  void refusedRole_holdsBackRemovalsOnlyFromThoseItMayReach(
      String name, String label, String bound, String holder, boolean heldBack) {
    cluster.apply(Bundle.of(clusterReader("taken")), RIVAL);
    Binding stays = grant("stays", "a " + bound + " " + holder);
    apply(PODS, aggregate("part"), stays, grant("old", "a pods ann"));
    Role taken =
        clusterReader("taken", "pods")
            .withMetadata(label.isEmpty() ? Metadata.NONE : Metadata.NONE.withLabel(label, "true"));
    assertThat(apply(PODS, aggregate("part"), stays, taken))
        .isEqualTo(heldBack ? List.of() : List.of("Delete old"));
  }

  @Test
  void ruleMovesBetweenTheParts_ofAnAggregateThatAnyoneMayHold() {
    Metadata part = Metadata.NONE.withLabel("x.io/aggregate-to-view", "true");
    apply(PODS, clusterReader("old", "pods").withMetadata(part));
    cluster.failing = Set.of(PODS.key());

    assertThat(apply(PODS.withMetadata(part))).isEmpty();
  }

  @Test
  void aggregateGainsASelector_mayGiveItsHoldersAnythingBack() {
    apply(aggregate("a"), NODES, grant("stays", "a whole ann"), grant("old", "a nodes ann"));
    cluster.failing = Set.of(aggregate("b").key());

    assertThat(apply(aggregate("b"), NODES, grant("stays", "a whole ann"))).isEmpty();
  }

  @Test
  void grantInAMissingNamespace_givesNothingBack() {
    apply(grant("old", "* view ann"));
    cluster.interference =
        step ->
            step instanceof Step.Create ? Simulation.failed(Reason.NAMESPACE_MISSING, 404) : null;

    assertThat(apply(grant("new", "nowhere view ann"))).containsExactly("Delete old");
  }

  @Test
  void accountThatCannotBeRead_isGrantedNothing() {
    cluster.unreadable = Set.of(ObjectKey.account("a", "app"));

    assertThat(apply(Account.of("a", "app"), grant("b", "a pods a/app"))).isEmpty();
    assertThat(cluster.heldBack.get(grant("b", "a pods a/app").key()).isRetryable()).isTrue();
  }

  @Test
  void accountWithALaterReleasesRecord_isGrantedNothing() {
    Account app = Account.of("a", "app");
    cluster.objects.put(
        app.key(),
        Stored.of(
            app.withMetadata(
                Metadata.NONE.withAnnotation(
                    ReservedKeys.OWNERSHIP,
                    "{\"version\":2,\"object\":\"ServiceAccount/a/app\"}"))));

    assertThat(apply(app, grant("b", "a pods a/app"))).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(
      value = SubjectMode.class,
      names = {"EXACT", "SHARED"})
  void leaverWhoCannotBeRemoved_gainsNoRule(SubjectMode mode) {
    Policy policy = OWNED.with(mode);
    cluster.apply(Bundle.of(reader("ns", "r", "pods"), binding("ns", "b", "r", "ada eve")), policy);
    cluster.freeze(ObjectKey.roleBinding("ns", "b"));

    assertThat(
            cluster
                .apply(
                    Bundle.of(reader("ns", "r", "pods", "secrets"), binding("ns", "b", "r", "ada")),
                    policy)
                .writes())
        .isEmpty();
  }

  @Test
  void heldBackRemoval_stillMakesItsAdditions() {
    apply(binding("ns", "b", "r", "ann"));
    cluster.failing = Set.of(ObjectKey.roleBinding("ns", "new"));
    assertThat(apply(binding("ns", "b", "r", "bo"), binding("ns", "new", "r", "ann")))
        .containsExactly("Patch b");
    assertThat(((Binding) cluster.state().get(0)).subjects()).hasSameElementsAs(users("ann bo"));
  }

  @Test
  void heldBackReplace_keepsItsBridgeAndTheOldBinding() {
    apply(binding("ns", "b", "old", "ann"));
    cluster.failing = Set.of(ObjectKey.roleBinding("ns", "new"));
    assertThat(apply(binding("ns", "b", "other", "bo"), binding("ns", "new", "old", "ann")))
        .containsExactly("Create bridge");
  }

  @Test
  void roleThatOptsOutOfUpdates_isBoundOnlyIfItHasNoRuleTooMany() {
    apply(PODS);
    cluster.freeze(PODS.key());

    assertThat(apply(clusterReader("pods", "nodes"), grant("b", "a pods ann"))).isEmpty();
    assertThat(apply(clusterReader("pods", "pods", "nodes"), grant("b", "a pods ann")))
        .containsExactly("Create b");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a/app", "system:serviceaccount:a:app"})
  void someoneElsesAccount_isBoundInNeitherSpelling(String subject) {
    cluster.apply(Bundle.of(Account.of("a", "app")), RIVAL);
    Binding binding = grant("b", "a pods " + subject);
    assertThat(apply(Account.of("a", "app"), binding)).isEmpty();
    assertThat(cluster.heldBack).containsOnlyKeys(binding.key());
  }

  @ParameterizedTest
  @CsvSource({
    "a/app, a/app",
    "a/app, system:serviceaccount:a:app",
    "system:serviceaccount:a:app, a/app"
  })
  void someoneElsesAccount_isNoNewGranteeIfTheOldBindingHasIt(String before, String after) {
    cluster.apply(Bundle.of(Account.of("a", "app")), RIVAL);
    apply(grant("b", "a pods " + before));
    assertThat(apply(Account.of("a", "app"), grant("b", "a nodes " + after))).contains("Create b");
  }

  @Test
  void accountThatMerelyFailed_isBoundAllTheSame() {
    cluster.failing = Set.of(ObjectKey.account("a", "app"));
    assertThat(apply(Account.of("a", "app"), grant("b", "a pods a/app")))
        .containsExactly("Create b");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # case                         | mode     | has | wanted role | wanted | widened
      it only lacks a subject        | EXACT    | ann | r           | ann bo | true
      it keeps an unwanted subject   | EXACT    | ann | r           | bo     | false
      extra subjects are allowed     | ADDITIVE | ann | r           | bo     | true
      it should grant another role   | EXACT    | ann | other       | ann    | false
      it grants the role to nobody   | EXACT    | ''  | other       | ann    | true
      """)
  void refusedBinding_stopsItsRoleFromWideningOnlyForUnwantedHolders(
      String name, SubjectMode mode, String has, String role, String wanted, boolean widened) {
    apply(reader("ns", "r", "pods"), binding("ns", "b", "r", has));
    cluster.freeze(ObjectKey.roleBinding("ns", "b"));
    cluster.apply(
        Bundle.of(reader("ns", "r", "pods", "nodes"), binding("ns", "b", role, wanted)),
        OWNED.with(mode));
    assertThat(cluster.writes()).isEqualTo(widened ? List.of("Patch r") : List.of());
  }

  @Test
  void refusedBinding_stopsItsAggregateFromTakingNewParts() {
    apply(aggregate("a"), grant("b", "a whole ann"));
    cluster.freeze(ObjectKey.roleBinding("a", "b"));
    assertThat(apply(aggregate("b"), grant("b", "a whole bo"))).isEmpty();
    assertThat(cluster.heldBack.get(aggregate("b").key()).isRetryable()).isFalse();
  }

  @Test
  void rulesTradePlaces_bothRolesGainBeforeEitherLoses() {
    apply(reader("ns", "x", "pods"), reader("ns", "y", "nodes"));
    assertThat(apply(reader("ns", "x", "nodes"), reader("ns", "y", "pods")))
        .containsExactly("Patch x", "Patch y", "Patch x", "Patch y");
    assertThat(cluster.moments.get(2)).allMatch(role -> ((Role) role).rules().size() == 2);
  }

  @Test
  void aggregationTurnedOn_isOneWriteAfterTheAdditions() {
    apply(clusterReader("whole", "pods"));
    Role part = PODS.withMetadata(Metadata.NONE.withLabel("part", "true"));
    assertThat(apply(aggregate("part"), part, grant("b", "a pods ann")))
        .containsExactly("Create pods", "Create b", "Patch whole");
  }

  @Test
  void aggregationTurnedOff_isOneWriteAfterTheAdditions() {
    apply(aggregate("part"));
    assertThat(apply(clusterReader("whole", "pods"), grant("b", "a view ann")))
        .containsExactly("Create b", "Patch whole");
  }

  @Test
  void subjectWhoStays_holdsBackNoRemovalOfAnother() {
    apply(binding("ns", "b", "r", "ann bo"));
    cluster.failing = Set.of(ObjectKey.roleBinding("ns", "new"));
    assertThat(apply(binding("ns", "b", "r", "ann"), binding("ns", "new", "r", "ann")))
        .containsExactly("Patch b");
  }

  @Test
  void removalHeldBackByARefusal_stillMakesItsAdditions() {
    cluster.apply(Bundle.of(binding("ns", "taken", "r", "")), RIVAL);
    apply(binding("ns", "b", "r", "ann"));
    assertThat(apply(binding("ns", "b", "r", "bo"), binding("ns", "taken", "r", "ann")))
        .containsExactly("Patch b");
    assertThat(((Binding) cluster.state().get(0)).subjects()).hasSameElementsAs(users("ann bo"));
  }

  @Test
  void ownerlessBridgeThatCannotBeDeleted_holdsNoReplaceBack() {
    var world = new Simulation();
    Policy owned = Policy.defaults().ownedBy(Owner.of("op"));
    world.apply(Bundle.of(reader("ns", "r", "pods"), binding("ns", "b", "view", "ann")), owned);
    Binding target = binding("ns", "b", "r", "eve");
    Binding forged =
        TemporaryBinding.bridge(
            TemporaryBinding.bridgeKeys(target.key()).get(0), target, "", null, 1);
    world.objects.put(forged.key(), Stored.of(forged));
    world.interference =
        step ->
            step instanceof Step.Write write && write.key().equals(forged.key())
                ? Simulation.failed(Reason.FORBIDDEN, 403)
                : null;

    world.apply(
        Bundle.of(reader("ns", "r", "pods", "secrets"), binding("ns", "b", "r", "ann")), owned);

    assertThat(world.outcomes.values()).allMatch(outcome -> outcome.failure().isEmpty());
    assertThat(world.objects.get(target.key()).object())
        .extracting(each -> ((Binding) each).roleRef())
        .isEqualTo(target.roleRef());
  }

  @Test
  void subjectThatMovesIntoANamespace_doesNotWaitForItsRoleToWiden() {
    Role named =
        Role.of(ObjectKey.clusterRole("r"), Rule.onResource("", "secrets", "get").named("token"));
    apply(named, grant("wide", "* r eve"));

    assertThat(apply(clusterReader("r", "secrets"), grant("narrow", "a r eve")))
        .containsExactly("Create narrow", "Delete wide", "Patch r");
    assertThat(cluster.plan.notes()).isEmpty();
  }

  @Test
  void bindingThatCannotBeRead_mayGrantAnyRole_soNoneWidens() {
    apply(PODS, NODES, grant("b", "a pods eve"));
    cluster.unreadable = Set.of(ObjectKey.roleBinding("a", "b"));

    assertThat(apply(clusterReader("pods", "pods", "secrets"), NODES, grant("b", "a nodes eve")))
        .isEmpty();
  }

  @Test
  void plan_showsWhatARefusalHoldsBack() {
    apply(PODS, grant("old", "a pods eve"));
    cluster.objects.put(NODES.key(), Stored.of(NODES));

    assertThat(apply(clusterReader("nodes", "pods"), grant("new", "a nodes eve"))).isEmpty();

    assertThat(cluster.plan.after()).containsExactlyInAnyOrderElementsOf(cluster.state());
    assertThat(cluster.plan.toString())
        .contains("hold back RoleBinding/a/new", "hold back RoleBinding/a/old");
  }

  @Test
  void refusedReplace_takesTheOldRoleThatTheNewOneLacks_evenAsTheOnlyWork() {
    apply(PODS, NODES, grant("b", "a pods ann"));
    for (ObjectKey key : TemporaryBinding.bridgeKeys(ObjectKey.roleBinding("a", "b"))) {
      cluster.objects.put(key, Stored.of(Binding.of(key, RoleRef.role("x"))));
    }

    assertThat(apply(PODS, NODES, grant("b", "a nodes ann"))).containsExactly("Patch b");
    assertThat(cluster.plan.toString()).contains("-User ann");
  }

  @Test
  void callerWhoLeaves_revokesOthersFirst_evenIfARoleWaitsForIt() {
    Rule manage = Rule.onResource(Kind.RBAC_GROUP, "*", "*");
    ObjectKey key = ObjectKey.clusterRole("m");
    apply(Role.of(key, manage), grant("m", "a m operator"), PODS, grant("x", "a pods eve"));

    assertThat(
            apply(
                Role.of(key, manage, Rule.onResource("", "pods", "get")),
                grant("m", "a m next"),
                PODS))
        .containsExactly("Patch m", "Delete x", "Patch m", "Patch m");
  }

  @ParameterizedTest
  @CsvSource({"system:authenticated, testers", "developers, system:masters"})
  void cleanup_keepsNoGrantToAGroupThatTheCallerCannotNeed(String granted, String callersGroup) {
    apply(grant("b", "a admin @" + granted));
    cluster.caller = Identity.ofUser("operator", granted, callersGroup);

    assertThat(cluster.run(ReconcileRequest.deleteAll(OWNED), 99).state()).isEmpty();
  }

  @Test
  void strangersAccountWithAnotherValueOfAnAnnotation_isNotJoined() {
    Account theirs =
        Account.of("a", "app").withMetadata(Metadata.NONE.withAnnotation("cloud/role", "theirs"));
    cluster.objects.put(theirs.key(), Stored.of(theirs));

    assertThat(apply(theirs.withMetadata(Metadata.NONE.withAnnotation("cloud/role", "ours"))))
        .isEmpty();
    assertThat(cluster.plan.toString()).contains("refuse", "cloud/role");
  }
}
