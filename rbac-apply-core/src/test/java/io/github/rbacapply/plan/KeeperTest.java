package io.github.rbacapply.plan;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.access.Identity;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.RoleRefChange;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.record.TemporaryBinding;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** When the caller's keeper goes, and when it waits for the grant that takes over from it. */
class KeeperTest {
  private static final Policy OWNED = Policy.defaults().ownedBy(Owner.of("op"));
  private static final Policy RECREATE = OWNED.with(RoleRefChange.RECREATE);
  private static final Binding OLD = own("b", "pods");
  private static final Binding NEW = own("b", "nodes");
  private static final Binding SUCCESSOR = own("c", "pods");
  private static final ObjectKey KEEPER = TemporaryBinding.keeperKey(OLD.key());

  private final Simulation cluster = new Simulation();

  @Test
  void swapWithRoomForOneKeeper_leavesTheCallerItsRole_untilThereIsRoom() {
    cluster.apply(withRoles(OLD, own("c", "nodes")), OWNED);
    leaveRoomForOneMore();
    for (int call = 0; call < 2; call++) {
      cluster.apply(withRoles(NEW, SUCCESSOR), RECREATE);
      assertThat(cluster.objects).containsKey(KEEPER);
      assertThat(cluster.heldBack).containsOnlyKeys(NEW.key());
      assertThat(cluster.heldBack.get(NEW.key()).message()).contains(SUCCESSOR.key().toString());
      assertThat(cluster.outcomes.get(NEW.key()).change().notes())
          .contains(KEEPER + " still gives Role/pods to User operator.");
    }
    assertThat(cluster.writes()).isEmpty();

    cluster.interference = step -> null;
    assertThat(cluster.apply(withRoles(NEW, SUCCESSOR), RECREATE).writes())
        .containsExactly("Create keeper", "Delete c", "Create c", "Delete keeper", "Delete keeper");
  }

  @Test
  void chainWithRoomForOneKeeper_isFinishedOneBindingACall() {
    cluster.apply(withRoles(OLD, own("c", "secrets")), OWNED);
    leaveRoomForOneMore();
    assertThat(cluster.apply(withRoles(NEW, SUCCESSOR), RECREATE).writes())
        .containsExactly("Create keeper", "Delete c", "Create c", "Delete keeper");
    assertThat(cluster.apply(withRoles(NEW, SUCCESSOR), RECREATE).writes())
        .containsExactly("Create keeper", "Delete b", "Create b", "Delete keeper");
  }

  @Test
  void keeperThatWaits_doesNotKeepTheBridge() {
    crashAndFailTheSuccessor(4);
    assertThat(cluster.apply(withRoles(NEW, SUCCESSOR), OWNED).writes())
        .containsExactly("Delete bridge");
  }

  @Test
  void keeperThatWaits_doesNotBlockALaterReplace() {
    crashAndFailTheSuccessor(5);
    assertThat(cluster.apply(withRoles(own("b", "secrets"), SUCCESSOR), OWNED).writes())
        .containsExactly("Create bridge", "Delete b", "Create b", "Delete bridge");
  }

  @Test
  void keeperOfAnUndoneReplace_goes() {
    crashAndFailTheSuccessor(2);
    assertThat(cluster.apply(withRoles(OLD, SUCCESSOR), OWNED).writes())
        .containsExactlyInAnyOrder("Delete bridge", "Delete keeper");
  }

  @Test
  void refusedReplace_losesItsKeeper_andKeepsTheBridgeThatGivesWhatIsDesired() {
    crashAndFailTheSuccessor(2);

    assertThat(cluster.apply(withRoles(NEW), OWNED.with(RoleRefChange.REFUSE)).writes())
        .containsExactly("Delete keeper");
  }

  @Test
  void keeperStays_ifTheBindingGivesItsRoleOnlyToOthers() {
    crashAndFailTheSuccessor(5);
    cluster.apply(withRoles(binding("ns", "b", "pods", "bo"), SUCCESSOR), OWNED);
    assertThat(cluster.objects).containsKey(KEEPER);
  }

  @Test
  void keeperStays_alsoIfAdmissionRewritesItsBinding() {
    crashAndFailTheSuccessor(5);
    cluster.admission = object -> ((Binding) object).withSubjects(NEW.subjects());
    cluster.apply(withRoles(binding("ns", "b", "nodes", "operator bo"), SUCCESSOR), OWNED);
    assertThat(cluster.outcomes.get(NEW.key()).failure().map(Failure::reason))
        .contains(Reason.CONFLICT);
    assertThat(cluster.objects).containsKey(KEEPER);
  }

  @Test
  void keeperWhoseRulesTheNewRoleHas_makesRoomForTheNextOne() {
    Bundle wider = Bundle.of(reader("ns", "wider", "pods", "nodes"));
    cluster.apply(withRoles(OLD, SUCCESSOR).plus(wider), OWNED);
    leaveRoomForOneMore();
    Bundle widened = withRoles(own("b", "wider"), own("c", "wider")).plus(wider);
    assertThat(cluster.apply(widened, RECREATE).writes())
        .containsExactly("Create keeper", "Delete b", "Create b", "Delete keeper");
    assertThat(cluster.apply(widened, RECREATE).writes())
        .containsExactly("Create keeper", "Delete c", "Create c", "Delete keeper");
  }

  @Test
  void keeperWithNoOwner_waitsToo_butFailsNothing() {
    cluster.apply(withRoles(NEW), OWNED);
    cluster.objects.put(
        KEEPER, Stored.of(TemporaryBinding.keeper(OLD, Subject.user("operator"), null)));
    cluster.failing = Set.of(SUCCESSOR.key());
    assertThat(cluster.apply(withRoles(NEW, SUCCESSOR), OWNED).writes()).isEmpty();
    assertThat(cluster.outcomes.get(NEW.key()).failure()).isEmpty();
  }

  @Test
  void keeperOfAnEarlierCaller_makesWay() {
    Binding shared = binding("ns", "b", "nodes", "operator bo");
    cluster.apply(withRoles(OLD), OWNED);
    cluster.run(ReconcileRequest.apply(withRoles(shared), OWNED), 5);
    cluster.failing = Set.of(SUCCESSOR.key());
    cluster.caller = Identity.ofUser("bo");
    assertThat(
            cluster
                .apply(withRoles(binding("ns", "b", "secrets", "bo"), SUCCESSOR), OWNED)
                .writes())
        .containsSubsequence("Delete keeper", "Create keeper", "Create b");
  }

  private void crashAndFailTheSuccessor(int writes) {
    cluster.apply(withRoles(OLD), OWNED);
    cluster.run(ReconcileRequest.apply(withRoles(NEW), OWNED), writes);
    cluster.failing = Set.of(SUCCESSOR.key());
  }

  private void leaveRoomForOneMore() {
    int most = cluster.objects.size() + 1;
    var full =
        new StepResult.Failed(
            Failure.of(Reason.FORBIDDEN, "exceeded quota"), 403, 0, StepResult.Quota.FULL);
    cluster.attempts = 64;
    cluster.interference =
        step ->
            (step instanceof Step.Create || step instanceof Step.DryRunCreate)
                    && cluster.objects.size() == most
                ? full
                : null;
  }

  private static Binding own(String name, String role) {
    return binding("ns", name, role, "operator");
  }

  private static Bundle withRoles(Binding... bindings) {
    return Bundle.of(
            reader("ns", "pods", "pods"),
            reader("ns", "nodes", "nodes"),
            reader("ns", "secrets", "secrets"))
        .plus(Bundle.of(bindings));
  }
}
