package io.github.rbacapply.plan;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static io.github.rbacapply.plan.Simulation.describe;
import static io.github.rbacapply.plan.Simulation.failed;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.fixtures.Laws;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the state machine asks for, and what it makes of each answer. */
class ReconciliationTest {
  private static final Policy OWNED = Policy.defaults().ownedBy(Owner.of("op"));
  private static final Binding OLD = binding("ns", "b", "old", "ann operator");
  private static final Binding NEW = binding("ns", "b", "new", "ann operator");
  private static final Role PODS = reader("ns", "r", "pods");
  private static final String BRIDGING =
      "WhoAmI, DryRunCreate, DryRunDelete b, DryRunDelete bridge, DryRunCreate, Create bridge";

  private final Simulation cluster = new Simulation();

  private String apply(RbacObject... objects) {
    return cluster.apply(Bundle.of(objects), OWNED).script();
  }

  private void answer(String step, int times, StepResult result) {
    var left = new AtomicInteger(times);
    cluster.interference =
        asked -> describe(asked).equals(step) && left.getAndDecrement() > 0 ? result : null;
  }

  private Optional<Reason> reason(RbacObject object) {
    return cluster.outcomes.get(object.key()).failure().map(Failure::reason);
  }

  private Change change(RbacObject object) {
    return cluster.outcomes.get(object.key()).change();
  }

  @Test
  void replace_triesEachRemovalBeforeItMakesATemporaryBinding() {
    apply(OLD);
    assertThat(apply(NEW))
        .isEqualTo(
            BRIDGING
                + ", DryRunDelete keeper, Create keeper, Delete b, Create b, Delete bridge, Delete keeper");
    assertThat(change(NEW).action()).isEqualTo(Action.REPLACE);
    assertThat(change(NEW).notes()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"DryRunCreate", "DryRunDelete b", "DryRunDelete bridge"})
  void replace_dryRunDenied_writesNothing(String step) {
    apply(OLD);
    answer(step, 1, failed(Reason.FORBIDDEN, 403));
    assertThat(apply(NEW)).endsWith(step);
    assertThat(cluster.outcomes.get(NEW.key()).failure().orElseThrow().message())
        .isEqualTo("RoleBinding/ns/b is not as desired. injected");
  }

  @Test
  void replace_callerUnknown_writesNothing() {
    apply(OLD);
    cluster.caller = null;
    assertThat(apply(NEW)).isEqualTo("WhoAmI");
    assertThat(reason(NEW)).contains(Reason.FORBIDDEN);
  }

  @Test
  void replace_oldRoleMissing_goesOnWithNoKeeper() {
    apply(OLD);
    answer("Create keeper", 9, failed(Reason.ROLE_MISSING, 404));
    assertThat(apply(NEW)).endsWith("Create keeper, Delete b, Create b, Delete bridge");
    assertThat(reason(NEW)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"Create bridge, ROLE_MISSING, 0", "Create keeper, ESCALATION, 1"})
  void replace_temporaryBindingRefused_keepsTheOldBinding(String step, Reason why, int bridges) {
    apply(OLD);
    answer(step, 9, failed(why, 403));
    assertThat(apply(NEW)).contains(step).doesNotContain(", Delete b");
    assertThat(((Binding) cluster.objects.get(OLD.key()).object()).subjects())
        .contains(Subject.user("operator"));
    assertThat(reason(NEW)).contains(why);
    assertThat(change(NEW).notes())
        .filteredOn(note -> note.contains("grants Role/new until"))
        .hasSize(bridges);
  }

  @Test
  void replace_inTwoStages_looksAtItsBridgeAgainBeforeTheOldBindingGoes() {
    apply(binding("ns", "b", "old", "ann"));
    assertThat(apply(binding("ns", "b", "new", "bo"), binding("ns", "c", "old", "ann")))
        .isEqualTo(BRIDGING + ", Create c, Read, Delete b, Create b, Delete bridge");
  }

  @Test
  void conflict_readsAgainAndKeepsWhatTheOtherWriterAdded() {
    apply(PODS);
    cluster.interference =
        step -> {
          if (cluster.asked.size() != 2) {
            return null;
          }
          cluster.addForeignParts();
          return failed(Reason.CONTENDED, 409);
        };
    assertThat(apply(reader("ns", "r", "nodes")))
        .isEqualTo("DryRunPatch, Patch r, BackOff, Read, DryRunPatch, Patch r");
    Laws.assertForeignPartsKept(Set.of(PODS.key()), cluster.state());
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "after a lost reply it is ours, true, CREATE",
    "after a lost race it is not, false, NONE"
  })
  void objectFoundAfterAFailedCreate(String name, boolean replyWasLost, Action reported) {
    StepResult.Failed exists = failed(Reason.CONTENDED, 409);
    cluster.interference =
        step ->
            step instanceof Step.Create create && cluster.write(create) != null
                ? (replyWasLost ? exists.afterLostReply() : exists)
                : null;

    assertThat(apply(PODS)).isEqualTo("Create r, BackOff, Read");
    assertThat(change(PODS).action()).isEqualTo(reported);
    assertThat(cluster.trace).containsExactly("Writing", "BackingOff", "Rereading", "Done");
  }

  @Test
  void serverThatStaysUnavailable_causesNoReadAndNoOtherAttempt() {
    apply(OLD);
    answer("DryRunCreate", 99, failed(Reason.UNAVAILABLE, 500));

    assertThat(apply(NEW)).isEqualTo("WhoAmI, DryRunCreate");
    assertThat(reason(NEW)).contains(Reason.UNAVAILABLE);
  }

  @Test
  void roleBeyondTheCaller_withEscalateOnItsName_isCreatedEmptyAndFilled() {
    answer("Create r", 1, failed(Reason.ESCALATION, 403));
    assertThat(apply(PODS)).isEqualTo("Create r, ReviewEscalate, Create r, DryRunPatch, Patch r");
    assertThat(((Role) cluster.moments.get(1).get(0)).rules()).isEmpty();
    assertThat(change(PODS).action()).isEqualTo(Action.CREATE);
  }

  @Test
  void roleBeyondTheCaller_withoutEscalate_fails() {
    cluster.interference =
        step ->
            step instanceof Step.Create
                ? failed(Reason.ESCALATION, 403)
                : new StepResult.Verdict(false);
    assertThat(apply(PODS)).isEqualTo("Create r, ReviewEscalate");
    assertThat(reason(PODS)).contains(Reason.ESCALATION);
  }

  @Test
  void emptyRoleDeniedToo_isNotTriedForEver() {
    answer("Create r", 9, failed(Reason.ESCALATION, 403));
    assertThat(apply(PODS)).isEqualTo("Create r, ReviewEscalate, Create r");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({"ESCALATION, true", "TOO_LARGE, true", "FORBIDDEN, false"})
  void oldAndNewRulesTogetherDenied_theNewAloneMayPass(Reason why, boolean passes) {
    apply(PODS);
    answer("Patch r", 1, failed(why, 403));
    apply(reader("ns", "r", "nodes"), reader("ns", "s", "pods"));
    assertThat(reason(PODS)).isEqualTo(passes ? Optional.empty() : Optional.of(why));
  }

  @Test
  void patchThatIsNotStoredAsSent_isNotSentAgain() {
    apply(PODS);
    answer("Patch r", 9, new StepResult.Written(cluster.objects.get(PODS.key())));
    assertThat(apply(reader("ns", "r", "pods", "nodes"))).isEqualTo("DryRunPatch, Patch r");
    assertThat(reason(PODS)).contains(Reason.CONFLICT);
  }

  @Test
  void createThatNeverShows_isGivenUp() {
    answer("Create r", 99, new StepResult.Written(null));
    apply(PODS);
    assertThat(cluster.asked).hasSize(16);
    assertThat(reason(PODS)).contains(Reason.CONFLICT);
  }

  @Test
  void failedRemoval_holdsNothingBack() {
    apply(PODS, binding("ns", "b", "r", "ann"), binding("ns", "c", "r", "bo"));
    cluster.failing = Set.of(ObjectKey.roleBinding("ns", "b"));
    assertThat(cluster.run(ReconcileRequest.deleteAll(OWNED), 99).writes())
        .containsExactly("Delete c", "Delete r");
  }

  @Test
  void cleanup_callerUnknown_removesNothing_andItsPlanSaysSo() {
    apply(PODS, OLD);
    cluster.caller = null;
    assertThat(cluster.run(ReconcileRequest.deleteAll(OWNED), 99).script())
        .isEqualTo("WhoAmI, Survey");
    assertThat(cluster.plan.changes())
        .hasSize(2)
        .allMatch(change -> change.refusal().orElseThrow().message().contains("caller's own"));
  }

  @Test
  void cleanup_bindingsNotListed_isNoSuccess() {
    apply(PODS);
    Failure denied = failed(Reason.FORBIDDEN, 403).failure();
    answer("Survey", 1, new StepResult.Surveyed(List.of(), List.of(), List.of(denied)));
    assertThat(cluster.run(ReconcileRequest.deleteAll(OWNED), 99).plan.searchFailures())
        .containsExactly(denied);
  }

  @Test
  void nothingToDo_asksNothing() {
    assertThat(cluster.run(ReconcileRequest.deleteAll(OWNED), 99).script()).isEmpty();
    apply(PODS, OLD);
    assertThat(apply(PODS, OLD)).isEmpty();
  }

  @Test
  void aState_canBeTakenOnTwice() {
    var request = ReconcileRequest.apply(Bundle.of(PODS), OWNED);
    var start = Reconciliation.of(request, Snapshot.of(request, List.of()));
    ObjectReconciliation role = start.turns().get(0);
    Stored made = Stored.of(((Step.Create) role.step().orElseThrow()).object());

    Reconciliation denied = start.next(List.of(role.next(failed(Reason.FORBIDDEN, 403))));
    Reconciliation created = start.next(List.of(role.next(new StepResult.Written(made))));

    assertThat(start.turns()).hasSize(1);
    assertThat(denied.outcomes().get(0).failure()).isPresent();
    assertThat(created.outcomes().get(0).failure()).isEmpty();
  }
}
