package io.github.rbacapply.it.applier;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.github.rbacapply.apply.Cluster;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.fabric8.Fabric8Client;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Scope;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.util.credentials.RefreshAuthentication;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** A client gets its token on the way to the server, outside its own timeouts. */
@DependsOnTransport
class CredentialRefreshTest extends ServerTest {
  private final CountDownLatch released = new CountDownLatch(1);

  private volatile boolean setUp;

  private String hang() {
    if (!setUp) {
      return "first";
    }
    Uninterruptibles.awaitUninterruptibly(released);
    throw new IllegalStateException("no token");
  }

  private void assertUnavailable(Cluster through) {
    setUp = true;
    RbacApplier applier =
        RbacApplier.on(through)
            .within(Scope.of(ns))
            .requestTimeout(Duration.ofMillis(200))
            .attempts(1)
            .build();
    Supplier<List<Failure>> failures =
        () -> applier.apply(Bundle.of(Account.of(ns, "a"))).failures();
    try {
      assertThat(CompletableFuture.supplyAsync(failures).orTimeout(30, TimeUnit.SECONDS).join())
          .isNotEmpty()
          .allMatch(Failure::isRetryable);
    } finally {
      released.countDown();
    }
    assertThat(failures.get()).isNotEmpty().allMatch(Failure::isRetryable);
  }

  @Test
  void official_refreshThatHangsOrFails_isReported() {
    ApiClient client = new ApiClient().setBasePath(cluster.admin().getBasePath());
    new RefreshAuthentication(this::hang, Duration.ofMillis(-1)).provide(client);
    assertUnavailable(OfficialClient.cluster(client));
  }

  @Test
  void fabric8_refreshThatHangsOrFails_isReported() {
    Config config = Config.fromKubeconfig(cluster.kubeconfig(cluster.admin()));
    config.setOauthTokenProvider(this::hang);
    try (var client = new KubernetesClientBuilder().withConfig(config).build()) {
      assertUnavailable(Fabric8Client.cluster(client));
    }
  }
}
