package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.it.applier.Watcher.within;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.internal.testkit.server.BackEnds;
import io.github.rbacapply.internal.testkit.server.Server;
import io.github.rbacapply.internal.testkit.server.Settings;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.testkit.Fault;
import io.github.rbacapply.testkit.FaultInjector;
import io.github.rbacapply.testkit.RealCluster;
import io.github.rbacapply.testkit.TestCluster;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** etcd is restored from a snapshot in which a user who has since been revoked is still bound. */
@RealCluster
class RestoreTest {
  private static final String NS = "default";
  private static final Owner OWNER = Owner.of("operator");
  private static final Bundle BEFORE = Bundle.of(binding(NS, "b", "r", "ann eve"));
  private static final Bundle AFTER = Bundle.of(binding(NS, "b", "r", "ann"));

  private final FaultInjector faults = new FaultInjector();
  private Server server;
  private Watcher watcher;
  private Runnable restore;

  @BeforeEach
  void revokeAfterTheSnapshot(TestCluster shared) {
    assumeTrue(shared.canRestartApiServer(), "Needs an etcd of its own");
    server = BackEnds.choose(Settings.current()).start();
    watcher =
        new Watcher(
            OfficialClient.cluster(faults.wrap(server.admin())),
            Scope.of(NS).limitedTo(Kind.ROLE_BINDING),
            OWNER);
    watcher.converge(BEFORE);
    Optional<Runnable> snapshot = server.snapshot();
    assumeTrue(snapshot.isPresent(), "Needs etcdctl");
    restore = snapshot.orElseThrow();
    // So that the restored server does not reach the lost versions again during the test.
    RbacApplier.on(OfficialClient.cluster(server.admin()))
        .build()
        .apply(Bundle.of(IntStream.range(0, 200).mapToObj(i -> Account.of(NS, "a" + i)).toList()))
        .orThrow();
    watcher.converge(AFTER);
  }

  @AfterEach
  void stop() {
    if (server != null) {
      watcher.close();
      server.close();
    }
  }

  private void assertRevokedAgain(Duration limit) {
    within(limit, "news of the restore", () -> !watcher.told.isEmpty());
    assertThat(watcher.applier.apply(AFTER).orThrow().written()).hasSize(1);
  }

  @Test
  void apiServerRestartsBehindAProxyThatAnswers429() {
    faults.on(request -> true).always().inject(Fault.tooManyRequests(Duration.ofSeconds(1)));
    restore.run();
    server.restart();
    faults.clear();

    assertRevokedAgain(Duration.ofSeconds(30));
    watcher.converge(AFTER);
  }

  @Test
  void apiServerStaysUp_soItsWatchesAreNotBelievedUntilItRestarts() {
    restore.run();

    assertRevokedAgain(Duration.ofMinutes(2));
    within(
        Duration.ofMinutes(1),
        "the advice to restart",
        () -> {
          assertThat(watcher.informers.isSynced()).isFalse();
          return watcher
              .informers
              .failure()
              .filter(why -> why.message().contains("Restart the API servers"))
              .isPresent();
        });

    server.restart();
    watcher.converge(AFTER);
    assertThat(watcher.informers.failure()).isEmpty();
  }
}
