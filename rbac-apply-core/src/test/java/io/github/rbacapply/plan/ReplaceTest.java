package io.github.rbacapply.plan;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static io.github.rbacapply.fixtures.Rbac.users;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.json.MergePatch;
import io.github.rbacapply.json.ObjectReader;
import io.github.rbacapply.json.ObjectWriter;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Adoption;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.record.TemporaryBinding;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The writes of a replace, and of the recovery from one that stopped half-way. */
class ReplaceTest {
  private static final Policy OWNED = Policy.defaults().ownedBy(Owner.of("op", "a"));
  private static final Binding OLD = binding("ns", "b", "old", "ann");
  private static final Binding NEW = binding("ns", "b", "new", "ann");
  private static final ObjectKey BRIDGE = TemporaryBinding.bridgeKeys(OLD.key()).get(0);

  private final Simulation cluster = new Simulation();

  private static ReconcileRequest wanting(RbacObject... objects) {
    return ReconcileRequest.apply(Bundle.of(objects), OWNED);
  }

  private String apply(RbacObject... objects) {
    return String.join(", ", cluster.run(wanting(objects), 200).writes());
  }

  private void crash(int writes, RbacObject... objects) {
    cluster.run(wanting(objects), writes);
  }

  /** Changes the stored object as the server or another client would. */
  private void patch(ObjectKey key, String patch) {
    JsonObject json = ObjectWriter.write(cluster.objects.get(key).object(), "");
    cluster.objects.put(
        key,
        ObjectReader.read(
            key.kind(), MergePatch.apply(json, JsonParser.parseString(patch).getAsJsonObject())));
  }

  private void startDeleting(ObjectKey key) {
    patch(
        key,
        "{'metadata':{'deletionTimestamp':'2020-01-01T00:00:00Z','finalizers':['example.com/hold']}}");
  }

  private ObjectPlan planned(ReconcileRequest request) {
    return Planner.decide(request, Snapshot.of(request, cluster.objects.values()))
        .iterator()
        .next();
  }

  private static Optional<Step.Write> next(ObjectPlan object) {
    Delta delta = Delta.of(object);
    var all = new Allowance(delta.gain(), Set.copyOf(delta.losses()));
    return NextWrite.ofChange(object, delta, all, /* isIndivisible= */ false, Optional.empty())
        .or(() -> NextWrite.tidying(object, delta, all, History.NONE).findFirst());
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # case                     | writes | role | action  | then
      bridged, still desired     | 1      | new  | REPLACE | Delete b, Create b, Delete bridge
      bridged, no longer desired | 1      | old  | NONE    | Delete bridge
      bridged, a third role      | 1      | 3rd  | REPLACE | Create bridge2, Delete b, Create b, Delete bridge, Delete bridge2
      old binding gone           | 2      | new  | REPLACE | Create b, Delete bridge
      old binding gone and back  | 2      | old  | REPLACE | Create b, Delete bridge
      new binding made           | 3      | new  | NONE    | Delete bridge
      """)
  void recovery(String name, int writes, String role, Action action, String then) {
    apply(OLD);
    crash(writes, NEW);
    assertThat(apply(binding("ns", "b", role, "ann"))).isEqualTo(then);
    assertThat(cluster.plan.isConverged()).isFalse();
    assertThat(cluster.plan.changes().get(0).action()).isEqualTo(action);
    assertThat(cluster.plan.changes().get(0).notes())
        .containsExactly("An unfinished replace was found.");
    assertThat(cluster.state())
        .singleElement()
        .extracting(found -> ((Binding) found).roleRef().name())
        .isEqualTo(role);
  }

  @Test
  void recovery_otherSubjectsDesired_isStillAReplace() {
    apply(OLD);
    crash(2, NEW);
    assertThat(planned(wanting(NEW.withSubjects(users("bo")))).change().action())
        .isEqualTo(Action.REPLACE);
  }

  @Test
  void twoUnfinishedReplaces_aThirdDropsTheOlder() {
    apply(OLD);
    crash(1, NEW);
    crash(1, binding("ns", "b", "3rd", "ann"));
    assertThat(apply(binding("ns", "b", "4th", "ann")))
        .isEqualTo(
            "Delete bridge, Create bridge, Delete b, Create b, Delete bridge2, Delete bridge");
  }

  @Test
  void unknownFields_reachTheNewBindingThroughTheBridge() {
    apply(OLD);
    crash(1, NEW);
    patch(OLD.key(), "{'future':1}");
    assertThat(apply(NEW)).startsWith("Create bridge2, Delete b, Create b");
    assertThat(((Step.Create) cluster.steps.get(2)).unmodelled()).isEqualTo("{\"future\":1}");
  }

  @Test
  void superuser_needsNoKeeper() {
    cluster.caller = Identity.ofUser("ann", "system:masters");
    apply(OLD);
    assertThat(apply(NEW)).isEqualTo("Create bridge, Delete b, Create b, Delete bridge");
  }

  @Test
  void keeperOfAnEarlierCaller_isExchangedForTheCallersOwn() {
    apply(OLD.withSubjects(users("ann operator")));
    crash(2, NEW);
    cluster.caller = Identity.ofUser("ann");
    assertThat(apply(NEW))
        .isEqualTo(
            "Delete keeper, Create keeper, Delete b, Create b, Delete bridge, Delete keeper");
  }

  @Test
  void keeperLeftAlone_isDeleted() {
    cluster.caller = Identity.ofUser("ann");
    apply(OLD);
    crash(5, NEW);
    assertThat(apply(NEW)).isEqualTo("Delete keeper");
  }

  @Test
  void terminatingBridge_isEmptiedAndReported() {
    apply(OLD);
    crash(3, NEW);
    startDeleting(BRIDGE);
    assertThat(planned(wanting(NEW)).remainingFailure().map(Failure::reason))
        .contains(Reason.TERMINATING);
    assertThat(cluster.run(wanting(NEW), 1).writes()).containsExactly("Patch bridge");
    assertThat(((Binding) cluster.objects.get(BRIDGE).object()).subjects()).isEmpty();
  }

  @Test
  void terminatingBridge_isNotReliedOn() {
    apply(OLD);
    crash(1, NEW);
    startDeleting(BRIDGE);
    assertThat(apply(NEW)).startsWith("Create bridge2, Delete b");
  }

  @Test
  void terminatingTarget_keepsItsBridgeAndFails() {
    apply(OLD);
    crash(3, NEW);
    startDeleting(NEW.key());
    ObjectPlan object = planned(wanting(NEW));
    assertThat(next(object)).isEmpty();
    assertThat(object.remainingFailure().orElseThrow().message())
        .contains("RoleBinding/ns/b is being deleted", "example.com/hold");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # case                  | subjects | desired | step
      desired and as desired  | ann      | true    | none
      pruned, with subjects   | ann      | false   | Patch
      pruned, already emptied | ''       | false   | none
      """)
  void terminatingBinding_isNeverReportedAsDone(
      String name, String subjects, boolean desired, String step) {
    Binding binding = OLD.withSubjects(users(subjects));
    apply(binding);
    startDeleting(OLD.key());
    ObjectPlan object = planned(desired ? wanting(binding) : ReconcileRequest.deleteAll(OWNED));
    assertThat(next(object).map(found -> found.getClass().getSimpleName()).orElse("none"))
        .isEqualTo(step);
    assertThat(object.remainingFailure().map(Failure::reason)).contains(Reason.TERMINATING);
  }

  @Test
  void terminatingBindingThatIsOnlyReleased_isNoFailure() {
    cluster.apply(Bundle.of(OLD), Policy.defaults());
    apply(OLD);
    startDeleting(OLD.key());
    assertThat(planned(ReconcileRequest.deleteAll(OWNED)).remainingFailure()).isEmpty();
  }

  @Test
  void roleThatThePlanDeletes_isMissing() {
    apply(OLD, reader("ns", "new", "pods"));
    assertThat(apply(NEW)).doesNotContain("bridge");
    assertThat(cluster.plan.changes().get(1).refusal().map(Failure::reason))
        .contains(Reason.ROLE_MISSING);
  }

  @Test
  void roleThatCannotBeRead_isNotKnownToBeAbsent() {
    apply(OLD);
    ObjectPlan object = planned(wanting(NEW));
    Change change =
        object.replannedFor(object.live().with(LiveObject.RoleCheck.UNREADABLE)).change();
    assertThat(change.action()).isEqualTo(Action.REPLACE);
    assertThat(change.notes()).singleElement().asString().contains("Role/ns/new could not be read");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # case                     | caller | gone  | left
      sweep, its owner is gone   | sweep  | true  | 0
      sweep, its owner lives     | sweep  | false | 2
      apply, its owner is gone   | apply  | true  | 1
      apply, its owner lives     | apply  | false | 3
      """)
  void replaceOfAnotherInstance_isTidiedOnlyIfThatIsGone(
      String name, String call, boolean gone, int left) {
    apply(OLD);
    crash(1, NEW);
    Policy other = Policy.defaults().ownedBy(Owner.of("op", "b"));
    ReconcileRequest request =
        call.equals("sweep")
            ? ReconcileRequest.sweep(other, "op", instance -> !gone)
            : ReconcileRequest.apply(
                Bundle.of(Account.of("ns", "a")), other.withLiveInstances(instance -> !gone));
    assertThat(cluster.run(request, 200).state()).hasSize(left);
  }

  @Test
  void sweep_leavesALiveInstancesReplaceAlone() {
    apply(OLD);
    crash(1, NEW);
    assertThat(cluster.run(ReconcileRequest.sweep(OWNED, "op", "a"::equals), 200).writes())
        .isEmpty();
  }

  @Test
  void replaceWithNoOwner_isFinishedOnlyByAnApplyThatNamesTheBinding() {
    cluster.apply(Bundle.of(OLD), Policy.defaults());
    cluster.run(ReconcileRequest.apply(Bundle.of(NEW), Policy.defaults()), 2);
    assertThat(apply(Account.of("ns", "a"))).isEqualTo("Create a");
    assertThat(cluster.plan.notes())
        .singleElement()
        .asString()
        .contains(BRIDGE + " looks temporary");
    assertThat(apply(Account.of("ns", "a"), NEW)).isEqualTo("Create b, Delete bridge");
  }

  @Test
  void replaceOfAnotherOwner_isTakenOverByForce() {
    apply(OLD);
    crash(1, NEW);
    Policy force = Policy.defaults().ownedBy(Owner.of("rival")).with(Adoption.FORCE);
    assertThat(cluster.apply(Bundle.of(OLD), force).writes())
        .containsExactly("Patch b", "Delete bridge");
  }

  @Test
  void bindingWithTheBridgesName_isPassedByAndNoted() {
    apply(OLD);
    cluster.objects.put(BRIDGE, Stored.of(NEW.withKey(BRIDGE)));
    assertThat(apply(NEW)).isEqualTo("Create bridge2, Delete b, Create b, Delete bridge2");
    assertThat(cluster.plan.notes())
        .singleElement()
        .asString()
        .contains(BRIDGE + " looks temporary");
  }

  @Test
  void bindingWithTheBridgesName_blocksNeitherACreateNorAnUpdate() {
    apply(OLD);
    cluster.objects.put(BRIDGE, Stored.of(NEW.withKey(BRIDGE)));
    assertThat(apply(OLD.withSubjects(users("bo")))).isEqualTo("Patch b");
    cluster.objects.remove(OLD.key());
    assertThat(apply(OLD)).isEqualTo("Create b");
  }

  @Test
  void roleThatALeftoverBridgeGrants_isWidenedOnceThatIsGone() {
    apply(OLD, reader("ns", "new", "pods"));
    crash(1, NEW, reader("ns", "new", "pods"));

    assertThat(apply(OLD, reader("ns", "new", "pods", "secrets")))
        .isEqualTo("Delete bridge, Patch new");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void deleteAllAfterACrash_leavesNothingInOneCall(int writes) {
    apply(OLD.withSubjects(users("ann operator")));
    crash(writes, NEW.withSubjects(users("ann operator")));
    cluster.caller = Identity.ofUser("janitor");

    assertThat(cluster.run(ReconcileRequest.deleteAll(OWNED), 99).state()).isEmpty();
  }
}
