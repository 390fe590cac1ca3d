package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;

import com.google.common.collect.Sets;
import io.github.rbacapply.apply.Cluster;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.RbacInformers;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.testkit.FaultInjector;
import io.github.rbacapply.testkit.RequestRecorder;
import io.kubernetes.client.openapi.ApiClient;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;

/** An applier on informers that hold one manager's objects, and whose watches a test can freeze. */
abstract class InformedTest extends ServerTest {
  final BlockingQueue<Owner> told = new LinkedBlockingQueue<>();
  final RequestRecorder watches = new RequestRecorder();
  final FaultInjector watchFaults = new FaultInjector();
  final WatchGate gate = new WatchGate();
  RbacInformers informers;
  RbacApplier mine;

  void start(ApiClient client, Scope scope) {
    Cluster watched = Transport.direct(cluster, gate.wrap(watches.wrap(watchFaults.wrap(client))));
    informers = RbacInformers.on(watched).within(scope).ofManager(ns).start(told::add);
    mine = as(client).informers(informers).build().ownedBy(owner);
  }

  void startSynced(Scope scope) {
    start(cluster.admin(), scope);
    await(informers::isSynced, "the informers");
  }

  @AfterEach
  void stopInformers() {
    gate.thaw();
    informers.close();
  }

  /** Calls until that takes no request. */
  void awaitSilence(Supplier<Report> call) {
    await(
        () -> {
          recorder.clear();
          succeeds(call.get());
          return recorder.requests().isEmpty();
        },
        "a call without requests");
    told.clear();
  }

  void awaitSilence(Bundle desired) {
    awaitSilence(() -> mine.apply(desired));
  }

  /** Returns an account, a Role and a binding of the two and of some users. */
  static Bundle app(String namespace, String users) {
    Account account = Account.of(namespace, "app");
    Binding binding = binding(namespace, "app", "app", users);
    return Bundle.of(
        account,
        reader(namespace, "app", "pods"),
        binding.withSubjects(Sets.union(binding.subjects(), Set.of(account.asSubject()))));
  }
}
