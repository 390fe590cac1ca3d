package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.apply.Outcome;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.fixtures.Laws;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.testkit.Fault;
import io.github.rbacapply.testkit.StoppedException;
import io.kubernetes.client.openapi.ApiClient;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplaceTest extends ServerTest {
  private static final Identity ANN = Identity.ofUser("ann");
  private static final Rule GET_PODS = Rule.onResource("", "pods", "get");

  @BeforeEach
  void createRoles() {
    create(
        reader(ns, "r0", "pods"),
        reader(ns, "r1", "pods", "services"),
        reader(ns, "secrets", "secrets"),
        grant("r0"));
    settle();
  }

  private Binding grant(String role) {
    return binding(ns, "b", role, "ann");
  }

  private long denialsDuring(int swaps, Consumer<Binding> swap) {
    var done = new AtomicBoolean();
    var answers = new ConcurrentLinkedQueue<Boolean>();
    inParallel(
        3,
        thread -> {
          if (thread > 0) {
            while (!done.get()) {
              answers.add(
                  cluster.allows(ANN, AccessRequest.to("get").onResource("", "pods").in(ns)));
            }
            return;
          }
          try {
            IntStream.rangeClosed(1, swaps).forEach(i -> swap.accept(grant("r" + i % 2)));
          } finally {
            done.set(true);
          }
        });
    assertThat(answers).hasSizeGreaterThan(swaps / 2);
    return answers.stream().filter(allowed -> !allowed).count();
  }

  @Test
  void hundredSwaps_denyNothing_wherePlainOnesDo() {
    RbacApplier applier = confined(cluster.admin(), ns);
    assertThat(
            denialsDuring(
                100,
                next ->
                    assertThat(status(applier.apply(Bundle.of(next)), next))
                        .isEqualTo(Outcome.Status.REPLACED)))
        .isZero();
    Laws.assertNoTemporaries(state(ns));

    assertThat(
            denialsDuring(
                100,
                next -> {
                  delete(next.key());
                  create(next);
                }))
        .isPositive();
  }

  private void assertRefusedAndUntouched(ApiClient client, String role, Reason reason) {
    List<Stored> before = list(Kind.ROLE_BINDING, ns);
    Failure failure = failure(confined(client, ns).apply(Bundle.of(grant(role))), grant(role));
    assertThat(failure.reason()).isEqualTo(reason);
    assertThat(failure.isRetryable()).isFalse();
    assertThat(list(Kind.ROLE_BINDING, ns)).isEqualTo(before);
    assertAccess(ANN, "pods", ns, true);
  }

  @Test
  @DependsOnTransport
  void escalation_leavesTheOldBinding() {
    assertRefusedAndUntouched(
        userWith(List.of(MANAGE_RBAC, GET_PODS), ns), "secrets", Reason.ESCALATION);
  }

  @Test
  @DependsOnTransport
  void callerThatCannotDelete_leavesNoBridge() {
    assertRefusedAndUntouched(
        userWith(List.of(Rule.onResource(Kind.RBAC_GROUP, "*", "get", "create", "bind")), ns),
        "r1",
        Reason.FORBIDDEN);
  }

  @Test
  void missingRole_isRefusedEvenForAnAdmin() {
    assertRefusedAndUntouched(cluster.admin(), "typo", Reason.ROLE_MISSING);
  }

  @Test
  void missingRoleThatTheCallerCannotRead_isRefusedByTheServer() {
    assertRefusedAndUntouched(
        userWith(List.of(Rule.onResource(Kind.RBAC_GROUP, "rolebindings", "*")), ns),
        "typo",
        Reason.ROLE_MISSING);
  }

  @Test
  void finalizer_blocksTheReplace() {
    patch(grant("r0").key(), "{\"metadata\":{\"finalizers\":[\"example.com/hold\"]}}");
    assertRefusedAndUntouched(cluster.admin(), "r1", Reason.ROLE_REF_IMMUTABLE);
  }

  @ParameterizedTest(name = "new role manages RBAC: {0}")
  @ValueSource(booleans = {true, false})
  @DependsOnTransport
  void callerReplacesItsOwnBinding(boolean stillManages) {
    Role strong =
        Role.of(
            ObjectKey.role(ns, "strong"),
            MANAGE_RBAC,
            GET_PODS,
            Rule.onResource("", "secrets", "get"));
    Role weak =
        stillManages
            ? Role.of(ObjectKey.role(ns, "weak"), MANAGE_RBAC, GET_PODS)
            : reader(ns, "weak", "pods");
    Binding next =
        Binding.of(
            ObjectKey.roleBinding(ns, "own"), RoleRef.role("weak"), Subject.account(ns, "me"));
    create(
        strong,
        Account.of(ns, "me"),
        Binding.of(next.key(), RoleRef.role("strong"), Subject.account(ns, "me")));
    settle();

    succeeds(
        confined(cluster.withToken(cluster.token(ns, "me")), ns)
            .apply(Bundle.of(weak, next, Account.of(ns, "other"))));

    assertThat(stored(next)).isEqualTo(next);
    Laws.assertNoTemporaries(state(ns));
    assertAccess(Identity.ofAccount(ns, "me"), "secrets", ns, false);
    assertAccess(Identity.ofAccount(ns, "me"), "pods", ns, true);
  }

  @Test
  void callerMovesItselfToAWeakerRoleAndPrunesTheOld_leavesNoKeeper() {
    Role strong = Role.of(ObjectKey.role(ns, "strong"), MANAGE_RBAC, GET_PODS);
    succeeds(admin().ownedBy(owner).apply(Bundle.of(strong, binding(ns, "own", "strong", "me"))));
    settle();

    Report report =
        confined(cluster.asUser("me"), ns)
            .ownedBy(owner)
            .apply(Bundle.of(binding(ns, "own", "r0", "me")));

    assertThat(status(report, binding(ns, "own", "r0", "me"))).isEqualTo(Outcome.Status.REPLACED);
    Laws.assertNoTemporaries(state(ns));
  }

  @Test
  void heldBackReplace_namesItsBridge_andALaterApplyRemovesIt() {
    RbacApplier limited =
        confined(
            userWith(List.of(MANAGE_RBAC, GET_PODS, Rule.onResource("", "services", "get")), ns),
            ns);
    Report report = limited.apply(Bundle.of(grant("r1"), binding(ns, "beyond", "secrets", "ann")));
    assertThat(status(report, grant("r1"))).isEqualTo(Outcome.Status.HELD_BACK);
    assertThat(report.toString()).contains("-bridge grants Role/r1 until");
    succeeds(limited.apply(Bundle.of(grant("r1"))));
    Laws.assertNoTemporaries(state(ns));
  }

  @Test
  void roleOutsideTheScope_isNotedAsUnchecked() {
    Binding next = Binding.of(grant("r0").key(), RoleRef.clusterRole("view"));
    assertThat(confined(cluster.admin(), ns).apply(Bundle.of(next)).toString())
        .contains("ClusterRole/view could not be read");
  }

  @Test
  void oldRoleMissing_needsNoKeeper() {
    create(
        binding(ns, "own", "gone", "me"),
        Role.of(ObjectKey.role(ns, "manage"), MANAGE_RBAC, GET_PODS),
        binding(ns, "manage", "manage", "me"));
    settle();
    succeeds(confined(cluster.asUser("me"), ns).apply(Bundle.of(binding(ns, "own", "r0", "me"))));
    Laws.assertNoTemporaries(state(ns));
  }

  @Test
  @DependsOnTransport
  void editBetweenBridgeAndDelete_isNotLost() {
    var edited = new AtomicBoolean();
    recorder.afterEach(
        request -> {
          if (request.isWrite() && !request.isDryRun() && !edited.getAndSet(true)) {
            patch(grant("r0").key(), "{\"metadata\":{\"labels\":{\"late\":\"edit\"}}}");
          }
        });
    succeeds(confined(cluster.admin(), ns).apply(Bundle.of(grant("r1"))));
    assertThat(stored(grant("r1")))
        .isEqualTo(grant("r1").withMetadata(Metadata.NONE.withLabel("late", "edit")));
    Laws.assertNoTemporaries(state(ns));
  }

  @Test
  @DependsOnTransport
  void forgottenBridge_isFoundWhenAllElseIsConverged() {
    RbacApplier mine = confined(cluster.admin(), ns).ownedBy(owner);
    succeeds(mine.apply(Bundle.of(grant("r0"))));
    faults
        .on(request -> request.verb().equals("delete") && !request.isDryRun())
        .inject(Fault.stopBefore());
    assertThatThrownBy(() -> mine.apply(Bundle.of(grant("r1"))))
        .isInstanceOf(StoppedException.class);
    faults.clear();

    succeeds(mine.apply(Bundle.of(grant("r0"))));
    Laws.assertNoTemporaries(state(ns));
  }

  @Test
  void forgottenBridge_isFoundWithoutAnyRightToList() {
    faults
        .on(request -> request.verb().equals("delete") && !request.isDryRun())
        .inject(Fault.stopBefore());
    assertThatThrownBy(() -> confined(cluster.admin(), ns).apply(Bundle.of(grant("r1"))))
        .isInstanceOf(StoppedException.class);
    assertAccess(ANN, "services", ns, true);
    faults.clear();

    succeeds(
        as(userWith(List.of(Rule.onResource(Kind.RBAC_GROUP, "rolebindings", "get", "delete")), ns))
            .build()
            .apply(Bundle.of(grant("r0"))));
    Laws.assertNoTemporaries(state(ns));
    assertAccess(ANN, "services", ns, false);
  }
}
