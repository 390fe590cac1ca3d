package io.github.rbacapply.plan;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static io.github.rbacapply.fixtures.Rbac.users;
import static io.github.rbacapply.plan.Simulation.describe;
import static io.github.rbacapply.plan.Simulation.failed;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.access.Identity;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.RoleRefChange;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.record.TemporaryBinding;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A subject that is no longer desired loses its binding, whatever else is blocked. */
class RevocationTest {
  private static final Policy OWNED = Policy.defaults().ownedBy(Owner.of("op"));
  private static final Binding OLD = binding("ns", "b", "old", "ann eve");
  private static final Binding NEW = binding("ns", "b", "new", "ann bo");

  private final Simulation cluster = new Simulation();

  private void apply(RbacObject... objects) {
    cluster.apply(Bundle.of(objects), OWNED);
  }

  private void deny(String step) {
    cluster.interference =
        asked -> describe(asked).equals(step) ? failed(Reason.FORBIDDEN, 403) : null;
  }

  private Set<Subject> subjects(ObjectKey key) {
    return ((Binding) cluster.objects.get(key).object()).subjects();
  }

  private ObjectOutcome outcome() {
    return cluster.outcomes.get(OLD.key());
  }

  @ParameterizedTest
  @ValueSource(strings = {"DryRunCreate", "Create bridge"})
  void replaceDenied(String step) {
    apply(OLD);
    deny(step);
    apply(NEW);
    assertThat(subjects(OLD.key())).isEqualTo(users("ann"));
    assertThat(outcome().failure().map(Failure::reason)).contains(Reason.FORBIDDEN);
    assertThat(outcome().change().notes())
        .contains("RoleBinding/ns/b still gives Role/old to User ann.");
  }

  @Test
  void oldBindingCannotBeDeleted_isEmptiedBehindTheBridge() {
    apply(OLD);
    deny("Delete b");
    apply(NEW);

    assertThat(subjects(OLD.key())).isEmpty();
    assertThat(subjects(TemporaryBinding.bridgeKeys(OLD.key()).get(0))).isEqualTo(NEW.subjects());
  }

  @Test
  void replaceRefused_andThePlanShowsIt() {
    apply(OLD, reader("ns", "new"));
    apply(NEW);
    assertThat(subjects(OLD.key())).isEqualTo(users("ann"));
    assertThat(cluster.plan.changes().get(1).toString())
        .startsWith("refuse")
        .endsWith("(-User eve)");
    assertThat(outcome().failure().map(Failure::reason)).contains(Reason.ROLE_MISSING);
  }

  @Test
  void newSubjectHeldBack() {
    apply(OLD);
    cluster.failing = Set.of(ObjectKey.role("ns", "old"));
    apply(reader("ns", "old", "pods"), OLD.withSubjects(users("ann bo")));
    assertThat(cluster.heldBack).containsOnlyKeys(OLD.key());
    assertThat(subjects(OLD.key()))
        .as("the role's missing rules are not eve's")
        .isEqualTo(users("ann"));
  }

  @Test
  void removalHeldBack_keepsOnlyThoseWhoRelyOnTheFailedGrant() {
    apply(OLD);
    cluster.failing = Set.of(ObjectKey.roleBinding("ns", "c"));
    apply(binding("ns", "c", "old", "ann"));
    assertThat(subjects(OLD.key())).isEqualTo(users("ann"));
    assertThat(outcome().change().notes())
        .containsExactly("RoleBinding/ns/b still gives Role/old to User ann.");
  }

  @Test
  void userWhoMayBeInTheGroupThatCouldNotBeAdded_goes() {
    apply(OLD);
    deny("DryRunCreate");
    apply(NEW.withSubjects(Set.of(Subject.group("devs"))));
    assertThat(subjects(OLD.key())).isEmpty();
  }

  @Test
  void bridgeOfAnEarlierCall_losesTheSubjectToo() {
    apply(OLD);
    cluster.run(ReconcileRequest.apply(Bundle.of(NEW.withSubjects(OLD.subjects())), OWNED), 1);
    deny("DryRunCreate");
    apply(NEW);
    assertThat(subjects(TemporaryBinding.bridgeKeys(OLD.key()).get(0))).isEqualTo(users("ann"));
  }

  @Test
  void policyThatRefusesReplaces_leavesTheBindingWhole() {
    apply(OLD);
    assertThat(cluster.apply(Bundle.of(NEW), OWNED.with(RoleRefChange.REFUSE)).writes()).isEmpty();
    assertThat(outcome().change().notes())
        .containsExactly("RoleBinding/ns/b still gives Role/old to User ann, User eve.");
  }

  @Test
  void bindingOfAnotherOwner_isLeftWhole() {
    cluster.apply(Bundle.of(OLD), Policy.defaults().ownedBy(Owner.of("rival")));
    apply(OLD.withSubjects(users("ann")));
    assertThat(cluster.writes()).isEmpty();
    assertThat(outcome().change().notes())
        .containsExactly("RoleBinding/ns/b still gives Role/old to User eve.");
  }

  @Test
  void revocationUnanswered_isTheFailureToActOn() {
    apply(OLD, reader("ns", "new"));
    cluster.failing = Set.of(OLD.key());
    apply(NEW);
    assertThat(outcome().failure().map(Failure::reason)).contains(Reason.UNAVAILABLE);
    assertThat(outcome().change().notes()).anyMatch(note -> note.contains("does not exist"));
  }

  @Test
  void accountThatSomeoneElseNowHolds_isDowngradedAllTheSame() {
    Account app = Account.of("ns", "app");
    apply(app, OLD.withSubjects(Set.of(app.asSubject())));
    RbacObject marked = cluster.objects.get(app.key()).object();
    cluster.objects.put(
        app.key(),
        Stored.of(
            marked.withMetadata(
                marked.metadata().withAnnotation("meta.helm.sh/release-name", "x"))));
    apply(app, NEW.withSubjects(Set.of(app.asSubject())));
    assertThat(outcome().failure()).isEmpty();
    assertThat(cluster.writes()).contains("Create b");
  }

  @Test
  void bindingRetainedForTheCaller_losesEveryoneElse() {
    cluster.caller = Identity.ofUser("ann");
    apply(OLD);
    assertThat(cluster.run(ReconcileRequest.deleteAll(OWNED), 99).writes())
        .containsExactly("Patch b");
    assertThat(subjects(OLD.key())).isEqualTo(users("ann"));
    assertThat(cluster.run(ReconcileRequest.deleteAll(OWNED), 99).writes()).isEmpty();
  }
}
