package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Sets;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.testkit.ApiRequest;
import io.github.rbacapply.testkit.Fault;
import io.github.rbacapply.testkit.StoppedException;
import io.github.rbacapply.testkit.TestCluster;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Pins the requests that each kind of call sends, in order. {@code -Drbacapply.record} rewrites the
 * file; read its diff before you commit it.
 */
class RequestSequencesTest extends ServerTest {
  private static final Path RECORDED = Path.of("src/test/resources/request-sequences.txt");
  private static final int WRITES_OF_A_REPLACE = 4;
  private static final int WRITES_OF_A_SELF_REPLACE = 6;

  private final Transcript transcript = new Transcript();
  private final AtomicReference<Runnable> afterReading = new AtomicReference<>();
  private boolean owned;

  @Test
  void requests_areAsRecorded() throws IOException {
    recorder.afterEach(
        request -> {
          // The search for temporary bindings is the last read of a call.
          if (request.labelSelector().endsWith("/temporary") && afterReading.get() != null) {
            afterReading.getAndSet(null).run();
          }
        });
    // A server of its own, since what other tests leave behind changes what a search finds.
    try (TestCluster own = TestCluster.startReal()) {
      cluster = own;
      for (boolean withOwner : List.of(true, false)) {
        owned = withOwner;
        List.<Runnable>of(
                this::wholeCluster,
                this::lifeCycle,
                this::replace,
                this::selfReplace,
                this::strangersBridge,
                this::holdBack,
                this::lostReplies,
                this::conflicts,
                this::escalateByName,
                this::noRightToList,
                this::manyObjects)
            .forEach(this::inNewNamespace);
      }
      owned = true;
      inNewNamespace(this::sweep);
      inNewNamespace(this::ownAccess);
      inNewNamespace(this::twoPages);
    }
    transcript.assertSameAs(RECORDED);
  }

  private void wholeCluster() {
    RbacApplier applier = withOwner(as(cluster.admin()).concurrency(1).build());
    Role pods = Role.of(ObjectKey.clusterRole(ns + "-pods"), Rule.onResource("", "pods", "get"));
    ObjectKey wide = ObjectKey.clusterRoleBinding(ns + "-wide");
    Subject app = Subject.account(ns, "app");
    Bundle first =
        app().plus(Bundle.of(pods, Binding.of(wide, RoleRef.clusterRole(ns + "-pods"), app)));
    Bundle second = app().plus(Bundle.of(Binding.of(wide, RoleRef.clusterRole("view"), app)));
    call("whole cluster: create", () -> applier.apply(first));
    call("whole cluster: converged", () -> applier.apply(first));
    call("whole cluster: replace", () -> applier.apply(second));
    if (owned) {
      call("whole cluster: deleteAll", applier::deleteAll);
    }
  }

  private void lifeCycle() {
    RbacApplier applier = applier(userWith(List.of(MANAGE_RBAC, getAll()), ns));
    Account app = Account.of(ns, "app");
    Role wider = reader(ns, "r", "pods", "services");
    Binding b = binding(ns, "b", "r", "ann");
    Binding c = binding(ns, "c", "r", "bo");
    Bundle first = Bundle.of(app, reader(ns, "r", "pods", "secrets"), b, c);
    call("create", () -> applier.apply(first));
    call("converged", () -> applier.apply(first));
    Bundle updated = Bundle.of(app, wider, b, c);
    recorder.clear();
    assertThat(applier.plan(updated).isConverged()).isFalse();
    note("plan", "not converged");
    call("update", () -> applier.apply(updated));
    Bundle traded = Bundle.of(binding(ns, "b", "r", "bo"), binding(ns, "c", "r", "ann"));
    call("trade of subjects", () -> applier.apply(traded.plus(Bundle.of(app, wider))));
    call(
        "trade of subjects while the role changes",
        () -> applier.apply(Bundle.of(app, reader(ns, "r", "pods", "secrets"), b, c)));
    create(Account.of(ns, "found"));
    Bundle other =
        Bundle.of(Account.of(ns, "found"), reader(ns, "s", "pods"), binding(ns, "d", "s", "ann"));
    call("other objects, one of which exists", () -> applier.apply(other));
    if (owned) {
      call("deleteAll", applier::deleteAll);
      call("deleteAll of nothing", applier::deleteAll);
    }
  }

  private void replace() {
    createManagingRoles();
    RbacApplier applier = applier(userWith(List.of(MANAGE_RBAC, getAll()), ns));
    reset("ann");
    call("replace", () -> applier.apply(grant("weak", "ann")));
    for (int writes = 1; writes < WRITES_OF_A_REPLACE; writes++) {
      String stopped = "replace stopped after write " + writes;
      for (String role : List.of("weak", "strong", "weakest")) {
        crash(applier, "ann", writes);
        call(stopped + ", then the " + role + " role", () -> applier.apply(grant(role, "ann")));
      }
      if (owned) {
        crash(applier, "ann", writes);
        call(stopped + ", then no binding", () -> applier.apply(Bundle.of(Account.of(ns, "a"))));
        crash(applier, "ann", writes);
        call(stopped + ", then deleteAll", applier::deleteAll);
      }
    }
    reset("ann");
    call("replace with a missing role", () -> applier.apply(grant("typo", "ann")));
  }

  private void selfReplace() {
    createManagingRoles();
    RbacApplier applier = applier(cluster.asUser("me"));
    reset("me");
    call("self-replace", () -> applier.apply(grant("weak", "me")));
    for (int writes = 1; writes < WRITES_OF_A_SELF_REPLACE; writes++) {
      crash(applier, "me", writes);
      call("self-replace stopped after write " + writes, () -> applier.apply(grant("weak", "me")));
    }
  }

  private void strangersBridge() {
    createManagingRoles();
    create(binding(ns, "b", "strong", "ann"));
    stopAfter(2, confined(cluster.admin(), ns), grant("weak", "ann"));
    call(
        "bridge of an ownerless stranger",
        () -> applier(cluster.admin()).apply(Bundle.of(Account.of(ns, "app"))));
  }

  private void holdBack() {
    createManagingRoles();
    RbacApplier applier =
        applier(userWith(List.of(MANAGE_RBAC, Rule.onResource("", "pods", "get")), ns));
    succeeds(applier.apply(app()));
    Bundle beyond =
        Bundle.of(
            reader(ns, "s", "secrets"), binding(ns, "c", "s", "ann"), binding(ns, "b", "r", "bo"));
    call("hold-back behind a refused role", () -> applier.apply(beyond));
    succeeds(applier.apply(app()));
    Bundle replaced = grant("weakest", "ann").plus(Bundle.of(binding(ns, "c", "strong", "ann")));
    call("hold-back of a replace", () -> applier.apply(replaced));
    call("hold-back lifted", () -> applier.apply(grant("weakest", "ann")));
  }

  private void lostReplies() {
    RbacApplier applier = applier(cluster.admin());
    faults.on(ApiRequest::isWrite).inject(Fault.lostReply());
    call("lost reply to a create", () -> applier.apply(grant("strong", "ann")));
    faults.on(ServerTest::changesState).inject(Fault.lostReply());
    call("lost reply to an update", () -> applier.apply(grant("strong", "bo")));
    createManagingRoles();
    for (int write = 1; write <= WRITES_OF_A_REPLACE; write++) {
      reset("ann");
      faults.on(ServerTest::changesState).skip(write - 1).inject(Fault.lostReply());
      call(
          "lost reply to write " + write + " of a replace",
          () -> applier.apply(grant("weak", "ann")));
    }
    if (owned) {
      faults.on(ApiRequest::isWrite).inject(Fault.lostReply());
      call("lost reply to a delete", applier::deleteAll);
    }
  }

  private void conflicts() {
    RbacApplier applier = applier(cluster.admin());
    Binding rival = binding(ns, "b", "r", "");
    afterReading.set(() -> create(rival));
    call("409: a rival creates first", () -> applier.apply(grant("r", "ann")));
    afterReading.set(() -> patch(rival.key(), "{\"metadata\":{\"labels\":{\"a\":\"b\"}}}"));
    call("409: a rival edits first", () -> applier.apply(grant("r", "cy")));
    faults.on(ServerTest::changesState).inject(Fault.serverError(503));
    call("503 once", () -> applier.apply(grant("r", "ann")));
  }

  private void escalateByName() {
    Rule escalate = Rule.onResource(Kind.RBAC_GROUP, "roles", "escalate").named("allowed");
    RbacApplier applier = applier(userWith(List.of(MANAGE_RBAC, escalate), ns));
    Bundle roles = Bundle.of(reader(ns, "allowed", "secrets"), reader(ns, "denied", "secrets"));
    call("escalate by name", () -> applier.apply(roles));
  }

  private void noRightToList() {
    createManagingRoles();
    Rule rights = Rule.onResource(Kind.RBAC_GROUP, "*", "get", "create", "patch", "delete", "bind");
    RbacApplier applier = applier(userWith(List.of(rights), ns));
    call("no right to list: create", () -> applier.apply(grant("strong", "ann")));
    call("no right to list: converged", () -> applier.apply(grant("strong", "ann")));
    stopAfter(2, applier, grant("weak", "ann"));
    call("no right to list: recovery", () -> applier.apply(grant("weak", "ann")));
    call("no right to list: 30 objects", () -> applier.apply(many(30)));
  }

  private void manyObjects() {
    RbacApplier applier = applier(cluster.admin());
    call("30 objects: create", () -> applier.apply(many(30)));
    call("30 objects: converged", () -> applier.apply(many(30)));
    call("30 objects: all but 20 left out", () -> applier.apply(many(20)));
  }

  private void twoPages() {
    call("two pages: create", () -> applier(cluster.admin()).apply(many(502)));
    call("two pages: converged", () -> applier(cluster.admin()).apply(many(502)));
    call("two pages: one left out", () -> applier(cluster.admin()).apply(many(501)));
    owned = false;
    call("two pages: converged", () -> applier(cluster.admin()).apply(many(501)));
    call("20 objects among two pages", () -> applier(cluster.admin()).apply(many(20)));
  }

  private void sweep() {
    RbacApplier applier = applier(cluster.admin());
    succeeds(applier.apply(app()));
    succeeds(applier.ownedBy(Owner.of(ns, "live")).apply(Bundle.of(Account.of(ns, "kept"))));
    call("sweep", () -> applier.sweepAllExcept(ns, "live"::equals));
    call("sweep of nothing", () -> applier.sweepAllExcept(ns, "live"::equals));
  }

  private void ownAccess() {
    Bundle rights =
        Bundle.of(
            Role.of(ObjectKey.role(ns, "manage"), MANAGE_RBAC), binding(ns, "own", "manage", "me"));
    succeeds(applier(cluster.admin()).apply(app().plus(rights)));
    settle();
    call("deleteAll that retains the caller's access", applier(cluster.asUser("me"))::deleteAll);
  }

  private void inNewNamespace(Runnable scenario) {
    ns = cluster.newNamespace();
    owner = Owner.of(ns, "one");
    scenario.run();
  }

  private void call(String title, Supplier<Report> call) {
    recorder.clear();
    note(title, call.get().isSuccess() ? "succeeds" : "fails");
    faults.clear();
  }

  private void note(String title, String result) {
    transcript.add(title + (owned ? " (owner)" : " (no owner)"), recorder.requests(), ns, result);
  }

  private RbacApplier applier(ApiClient client) {
    return withOwner(as(client).within(Scope.of(ns)).concurrency(1).build());
  }

  private RbacApplier withOwner(RbacApplier applier) {
    return owned ? applier.ownedBy(owner) : applier;
  }

  /** Binds the user to the strong role, and waits until the authorizer knows. */
  private void reset(String user) {
    succeeds(applier(cluster.admin()).apply(grant("strong", user)));
    settle();
  }

  private void crash(RbacApplier applier, String user, int writes) {
    reset(user);
    stopAfter(writes, applier, grant("weak", user));
  }

  private void stopAfter(int writes, RbacApplier applier, Bundle desired) {
    faults.on(ServerTest::changesState).skip(writes).inject(Fault.stopBefore());
    assertThatThrownBy(() -> applier.apply(desired).isSuccess())
        .isInstanceOf(StoppedException.class);
    faults.clear();
  }

  private void createManagingRoles() {
    for (Role role :
        List.of(
            reader(ns, "strong", "pods", "secrets", "services"),
            reader(ns, "weak", "pods", "secrets"),
            reader(ns, "weakest", "pods"))) {
      create(role.withRules(Sets.union(role.rules(), Set.of(MANAGE_RBAC))));
    }
  }

  private static Rule getAll() {
    return Rule.onResource("", "*", "get");
  }

  private Bundle app() {
    return Bundle.of(Account.of(ns, "app"), reader(ns, "r", "pods"), binding(ns, "b", "r", "ann"));
  }

  private Bundle grant(String role, String user) {
    return Bundle.of(binding(ns, "b", role, user));
  }

  private Bundle many(int count) {
    return Bundle.of(
        IntStream.range(0, count)
            .mapToObj(i -> binding(ns, "many-%03d".formatted(i), "weak", "ann"))
            .toList());
  }
}
