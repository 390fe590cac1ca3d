package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.RbacInformers;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.testkit.Fault;
import io.github.rbacapply.testkit.FaultInjector;
import io.github.rbacapply.testkit.RequestRecorder;
import io.kubernetes.client.openapi.ApiClient;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import okhttp3.Call;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

@DependsOnTransport
class InformersTest extends ServerTest {
  private static final Rule WATCH =
      new Rule(
          Set.of("list", "watch"),
          MANAGE_RBAC.apiGroups(),
          MANAGE_RBAC.resources(),
          Set.of(),
          Set.of());

  private final Queue<Owner> told = new ConcurrentLinkedQueue<>();
  private final RequestRecorder watches = new RequestRecorder();
  private final FaultInjector outage = new FaultInjector();
  private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
  private RbacInformers informers;
  private RbacApplier mine;

  private void start(ApiClient client, Scope scope) {
    ApiClient watcher = watches.wrap(outage.wrap(client));
    OkHttpClient.Builder http = watcher.getHttpClient().newBuilder();
    http.interceptors()
        .add(
            0,
            chain -> {
              calls.add(chain.call());
              return chain.proceed(chain.request());
            });
    informers = Transport.inform(cluster, watcher.setHttpClient(http.build()), scope, told::add);
    mine = as(cluster.admin()).within(scope).informers(informers).build().ownedBy(owner);
  }

  @AfterEach
  void stop() {
    informers.close();
  }

  private Bundle app() {
    return Bundle.of(
        Account.of(ns, "a"), binding(ns, "b", "r", "ann"), binding(ns, "c", "r", "bo"));
  }

  private void awaitSilence(Bundle desired) {
    await(
        () -> {
          recorder.clear();
          succeeds(mine.apply(desired));
          return recorder.requests().isEmpty();
        },
        "an apply without requests");
    told.clear();
  }

  @Test
  void withNamespacedRights_convergedIsSilent_andDriftNamesTheOwner() {
    String other = cluster.newNamespace();
    start(userWith(List.of(WATCH), ns, other), Scope.of(ns, other));
    awaitSilence(app());

    patch(ObjectKey.roleBinding(ns, "b"), "{\"subjects\":null}");
    await(() -> told.contains(owner), "news of the edit");
    await(() -> mine.apply(app()).written().size() == 1, "the repair");
    awaitSilence(app());

    delete(ObjectKey.account(ns, "a"));
    await(() -> told.contains(owner), "news of the deletion");
    await(() -> mine.apply(app()).written().size() == 1, "the repair");
    assertThat(watches.requests())
        .isNotEmpty()
        .allMatch(
            request -> Set.of(ns, other).contains(request.namespace()) && request.status() == 200);
  }

  @Test
  void everywhere_coversClusterScopedKinds_untilClosed() {
    start(cluster.admin(), Scope.all());
    Bundle desired = AgentOperator.bundle(ns, ns);
    awaitSilence(desired);
    informers.close();
    assertThat(informers.isSynced()).isFalse();
    assertIdempotent(mine, desired);
    succeeds(mine.deleteAll());
  }

  @Test
  void brokenWatch_isNotTrusted_andCatchesUpOnWhatItMissed() {
    start(cluster.admin(), Scope.of(ns));
    awaitSilence(app());
    outage.on(request -> true).always().inject(Fault.expiredContinueToken());
    calls.forEach(Call::cancel);
    // A fault is recorded before the informer sees it. Its next try shows that it has.
    await(
        () ->
            outage.faulted().stream()
                    .filter(request -> request.resource().equals("rolebindings"))
                    .count()
                > 1,
        "a second failed reconnection");
    assertThat(informers.isSynced()).isFalse();
    assertIdempotent(mine, app());

    patch(ObjectKey.roleBinding(ns, "b"), "{\"subjects\":null}");
    delete(ObjectKey.roleBinding(ns, "c"));
    outage.clear();
    await(() -> informers.isSynced() && told.size() >= 2, "news of both changes");
    assertThat(succeeds(mine.apply(app())).written()).hasSize(2);
    awaitSilence(app());
  }

  @Test
  void listWithoutWatch_isNeverTrusted_andClosingEndsTheRetries() {
    start(userWith(List.of(MANAGE_RBAC), ns), Scope.of(ns));
    succeeds(mine.apply(app()));
    await(
        () ->
            told.contains(owner)
                && watches.requests().stream().filter(request -> request.status() == 403).count()
                    > 3,
        "a second try");
    assertThat(informers.isSynced()).isFalse();
    assertIdempotent(mine, app());

    informers.close();
    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(500));
    calls.clear();
    Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(2));
    assertThat(calls).isEmpty();
  }
}
