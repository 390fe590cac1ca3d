package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.it.applier.PoliciesTest.recreating;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.RoleRefChange;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.testkit.Controller;
import io.github.rbacapply.testkit.RealCluster;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A quota counts a new binding at once, and a deleted one until its controller catches up. */
@DependsOnTransport
@RealCluster(controllers = Controller.RESOURCE_QUOTA)
class QuotaTest extends InhabitedTest {
  private static final String COUNT = "count/rolebindings.rbac.authorization.k8s.io";

  @Test
  void oneSpareSlot_isEnoughForEveryReplace() {
    List<Binding> versions = List.of(grant("b", "view", "ann"), grant("b", "edit", "ann"));
    RbacApplier operator = operator(versions.get(0), versions.get(1));
    succeeds(operator.apply(Bundle.of(versions.get(1))));
    limitBindings(1);

    for (int i = 0; i < 14; i++) {
      succeeds(operator.apply(Bundle.of(versions.get(i % 2))));
      assertGrants(versions.get(i % 2));
    }

    assertThat(names(ns)).containsExactly("b");
  }

  @Test
  void oneSpareSlot_isEnoughForSeveralReplacesInOneCall() {
    List<Binding> before = List.of(grant("a", "edit", "ann"), grant("b", "edit", "bo"));
    List<Binding> after = List.of(grant("a", "view", "ann"), grant("b", "view", "bo"));
    RbacApplier operator = operator(before.get(0), before.get(1), after.get(0), after.get(1));
    succeeds(operator.apply(Bundle.of(before)));
    limitBindings(1);

    // One bridge at a time fits, so each call finishes at least one.
    if (!operator.apply(Bundle.of(after)).isSuccess()) {
      succeeds(operator.apply(Bundle.of(after)));
    }

    after.forEach(this::assertGrants);
    assertThat(names(ns)).containsExactly("a", "b");
  }

  @Test
  void fullQuota_admitsNoBridge_butRevokes_andRecreateWorks() {
    Binding before = grant("b", "edit", "ann bo");
    Binding after = grant("b", "view", "ann");
    RbacApplier operator = operator(before, after);
    succeeds(operator.apply(Bundle.of(before)));
    limitBindings(0);

    Failure failure = failure(operator.apply(Bundle.of(after)), after);

    assertThat(failure.reason()).isEqualTo(Reason.FORBIDDEN);
    assertThat(failure.message()).contains("exceeded quota", "RoleRefChange.RECREATE");
    assertGrants(grant("b", "edit", "ann"));

    succeeds(recreating(operator).apply(Bundle.of(after)));

    assertGrants(after);
  }

  @ParameterizedTest
  @CsvSource({"REPLACE,0", "REPLACE,1", "RECREATE,0"})
  void noRoomForAKeeper_advisesMoreQuota_whichWorks(RoleRefChange mode, int spare) {
    Binding before = grantToEveryone("b", "edit");
    Binding after = grantToEveryone("b", "view");
    RbacApplier operator = operator(before, after).withPolicy(policy -> policy.with(mode));
    succeeds(operator.apply(Bundle.of(before)));
    limitBindings(spare);

    assertThat(failure(operator.apply(Bundle.of(after)), after).message())
        .contains("exceeded quota", "Raise the quota")
        .doesNotContain("RECREATE", "new binding name", "someone else");
    assertGrants(before);

    liftQuota();
    await(() -> operator.apply(Bundle.of(after)).isSuccess(), "the replace");
    assertThat(names(ns)).containsExactly("b");
  }

  @ParameterizedTest
  @EnumSource(names = {"REPLACE", "RECREATE"})
  void noRoomForAKeeper_revokesAnUndesiredCaller_andSaysThatAnotherMustFinish(RoleRefChange mode) {
    String user = OPERATOR + UUID.randomUUID();
    RbacApplier operator =
        workingThrough(user, binding(ns, "b", "manager", user + " ann eve"))
            .withPolicy(policy -> policy.with(mode));
    Binding after = binding(ns, "b", "idle", "ann");
    limitBindings(0);

    assertThat(failure(operator.apply(Bundle.of(after)), after).message())
        .contains("Raise the quota", "someone else may have to apply again");
    assertGrants(binding(ns, "b", "manager", "ann"));

    liftQuota();
    RbacApplier admin = confined(cluster.admin(), ns).ownedBy(owner);
    await(() -> admin.apply(Bundle.of(after)).isSuccess(), "the replace");
    assertGrants(after);
    assertThat(names(ns)).containsExactly("idle", "manager", "b");
  }

  @Test
  void roomForOneKeeper_doesNotLockOutACallerWhoseRolesAreSwapped() {
    String user = OPERATOR + UUID.randomUUID();
    RbacApplier operator =
        recreating(
            workingThrough(
                user, binding(ns, "a", "manager", user), binding(ns, "b", "idle", user)));
    Binding a = binding(ns, "a", "idle", user);
    Binding b = binding(ns, "b", "manager", user);
    limitBindings(1);

    // Either may get the one place. The other meets the quota, and nothing else fails by itself.
    assertThat(operator.apply(Bundle.of(a, b)).outcomes())
        .flatMap(outcome -> outcome.failure().stream().toList())
        .filteredOn(failure -> failure.reason() != Reason.HELD_BACK)
        .isNotEmpty()
        .allSatisfy(failure -> assertThat(failure.message()).contains("exceeded quota"));

    liftQuota();
    await(() -> operator.apply(Bundle.of(a, b)).isSuccess(), "the replaces");
    assertGrants(a);
    assertGrants(b);
    assertThat(names(ns)).containsExactly("idle", "manager", "a", "b");
  }

  @Test
  void overdrawnQuota_keepsARecreateFromDeletingTheBinding() {
    Binding before = grant("b", "edit", "ann");
    Binding after = grant("b", "view", "ann");
    RbacApplier operator = recreating(operator(before, after));
    succeeds(operator.apply(Bundle.of(before)));
    limitBindings(-1);

    assertThat(failure(operator.apply(Bundle.of(after)), after).message())
        .contains("exceeded quota");

    assertGrants(before);
  }

  private void limitBindings(int spare) {
    int used = list(Kind.ROLE_BINDING, ns).size();
    String quotas = "/api/v1/namespaces/" + ns + "/resourcequotas";
    send(
        "POST",
        quotas,
        "apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: q}\nspec: {hard: {%s: %d}}"
            .formatted(COUNT, used + spare));
    await(
        () ->
            Json.stringMap(Json.object(send("GET", quotas + "/q", null), "status"), "used")
                .containsValue(String.valueOf(used)),
        "the quota's count");
    if (spare <= 0) {
      awaitDenial(grant("one-more", "view", ""), "exceeded quota");
    }
  }

  private void liftQuota() {
    send("DELETE", "/api/v1/namespaces/" + ns + "/resourcequotas/q", null);
  }

  /** Returns an operator whose only rights come from bindings that it owns. */
  private RbacApplier workingThrough(String user, Binding... owned) {
    create(
        Role.of(ObjectKey.role(ns, "manager"), MANAGE_RBAC), Role.of(ObjectKey.role(ns, "idle")));
    succeeds(confined(cluster.admin(), ns).ownedBy(owner).apply(Bundle.of(owned)));
    settle();
    return confined(cluster.asUser(user), ns).ownedBy(owner);
  }
}
