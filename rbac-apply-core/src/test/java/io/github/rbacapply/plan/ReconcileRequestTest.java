package io.github.rbacapply.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What each kind of call needs, and what it looks at. */
class ReconcileRequestTest {
  private static final Policy OWNED = Policy.defaults().ownedBy(Owner.of("op", "a"));
  private static final Account APP = Account.of("ns", "app");

  @Test
  void withoutAnOwner_nothingCanBeRemoved() {
    Policy plain = Policy.defaults();
    assertThatThrownBy(() -> ReconcileRequest.deleteAll(plain))
        .hasMessageStartingWith("deleteAll needs an owner");
    assertThatThrownBy(
            () ->
                ReconcileRequest.apply(Bundle.of(APP), plain.withLiveInstances(instance -> false)))
        .hasMessageContaining("live instances needs an owner");
  }

  @Test
  void emptyBundle_searchesLikeAnyOther() {
    assertThat(ReconcileRequest.apply(Bundle.of(), OWNED).searches()).hasSize(1);
  }

  @Test
  void copyOfAnotherInstancesObject_isReportedByASweepAlone() {
    var cluster =
        new Simulation().apply(Bundle.of(APP), Policy.defaults().ownedBy(Owner.of("op", "b")));
    RbacObject copy =
        cluster.objects.remove(APP.key()).object().withKey(ObjectKey.account("ns", "copy"));
    cluster.objects.put(copy.key(), Stored.of(copy));
    assertThat(
            cluster.run(ReconcileRequest.sweep(OWNED, "op", instance -> false), 200).plan.changes())
        .extracting(Change::action)
        .containsExactly(Action.RETAIN);
    assertThat(
            cluster
                .apply(Bundle.of(APP), OWNED.withLiveInstances(instance -> false))
                .plan
                .changes())
        .extracting(Change::key)
        .containsExactly(APP.key());
  }

  @Test
  void forbiddenRead_neverMeansAbsent() {
    Failure denied = Failure.of(Reason.FORBIDDEN, "denied");
    ReconcileRequest request = ReconcileRequest.apply(Bundle.of(APP), OWNED);
    assertThat(
            Reconciliation.of(
                    request,
                    new Snapshot(
                        Map.of(),
                        Map.of(APP.key(), denied),
                        Map.of(APP.key(), denied),
                        List.of(),
                        List.of()))
                .plan())
        .hasToString("refuse denied\nfailed denied");
  }

  @Test
  void liveness_isAskedOnceForEachOtherInstance() {
    Bundle three = Bundle.of(APP, Account.of("ns", "b"), Account.of("ns", "c"));
    var cluster = new Simulation().apply(three, Policy.defaults().ownedBy(Owner.of("op", "gone")));
    var asked = new ArrayList<String>();
    Plan plan =
        Planner.plan(
            Bundle.of(APP),
            cluster.objects.values(),
            OWNED.withLiveInstances(instance -> !asked.add(instance)));
    assertThat(plan.changes())
        .extracting(Change::action)
        .containsExactly(Action.UPDATE, Action.DELETE, Action.DELETE);
    assertThat(asked).containsExactly("gone");
  }
}
