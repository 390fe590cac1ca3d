package io.github.rbacapply.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import io.github.rbacapply.internal.testkit.http.Clients;
import io.kubernetes.client.openapi.ApiClient;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;

/** With more than one fork, Surefire gives JUnit each class as a run of its own. */
class OneServerTest {
  private static final List<ApiClient> SEEN = new ArrayList<>();

  @RealCluster
  static class Sample {
    @Test
    void notesItsServer(TestCluster cluster) {
      SEEN.add(cluster.admin());
      assertThat(cluster.namespace()).isNotEmpty();
    }
  }

  @Test
  void runsOfOneSession_shareAServerThatEndsWithIt() {
    SEEN.clear();
    try (LauncherSession session = LauncherFactory.openSession()) {
      runSample(session);
      runSample(session);
      assertThat(SEEN).hasSize(2);
      assertThat(SEEN.get(1).getBasePath()).isEqualTo(SEEN.get(0).getBasePath());
      assertThat(version(SEEN.get(0)).code()).isEqualTo(200);
    }

    assumeTrue(!"existing".equals(System.getProperty("rbacapply.cluster")), "Not ours to stop.");
    assertThatThrownBy(() -> version(SEEN.get(0))).isInstanceOf(UncheckedIOException.class);
  }

  private static void runSample(LauncherSession session) {
    var results = new SummaryGeneratingListener();
    session
        .getLauncher()
        .execute(
            LauncherDiscoveryRequestBuilder.request().selectors(selectClass(Sample.class)).build(),
            results);
    assertThat(results.getSummary().getFailures()).isEmpty();
    assumeTrue(results.getSummary().getTestsSkippedCount() == 0, "No cluster is at hand.");
  }

  private static Clients.Reply version(ApiClient client) {
    return Clients.send(client, "GET", "/version", null);
  }
}
