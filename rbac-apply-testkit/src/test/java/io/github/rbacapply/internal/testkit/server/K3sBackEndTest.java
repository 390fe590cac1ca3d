package io.github.rbacapply.internal.testkit.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.inOrder;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.never;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;

import io.github.rbacapply.testkit.Fault;
import io.github.rbacapply.testkit.FaultInjector;
import io.github.rbacapply.testkit.RequestRecorder;
import io.github.rbacapply.testkit.TestCluster;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;
import org.testcontainers.k3s.K3sContainer;

/** The wiring of the k3s back end, with a mock in place of the container. */
class K3sBackEndTest {
  private final K3sContainer container = mock(K3sContainer.class);
  private final List<String> images = new ArrayList<>();

  private K3sBackEnd backEnd(BooleanSupplier dockerAnswers) {
    return new K3sBackEnd(
        new Settings(Map.of(Settings.VERSION, "1.29.4"), Map.of()),
        dockerAnswers,
        image -> {
          images.add(image.asCanonicalNameString());
          return container;
        });
  }

  @Test
  void withoutDocker_noContainerIsConstructed() {
    assertThat(backEnd(() -> false).obstacle().orElseThrow()).contains("Docker");
    assertThat(images).isEmpty();
  }

  @Test
  void start_waitsForTheServerOfTheKubeconfig_andCloseStopsIt() throws IOException {
    var faults = new FaultInjector();
    var recorder = new RequestRecorder();
    faults.onRequest(1).inject(Fault.serverError(500));
    try (TestCluster cluster = TestCluster.inMemory()) {
      String kubeconfig = cluster.kubeconfig(recorder.wrap(faults.wrap(cluster.admin())));
      when(container.getKubeConfigYaml()).thenReturn(kubeconfig);

      try (Server server = backEnd(() -> true).start()) {
        assertThat(server.adminKubeconfig()).contains(kubeconfig);
        assertThatThrownBy(server::restart).isInstanceOf(UnsupportedOperationException.class);
        verify(container, never()).stop();
      }
    }

    assertThat(images).containsExactly("rancher/k3s:v1.29.4-k3s1");
    assertThat(recorder.requests())
        .map(Object::toString)
        .startsWith("get /readyz -> 500", "get /readyz -> 200");
    var order = inOrder(container);
    order.verify(container).start();
    order.verify(container).getKubeConfigYaml();
    order.verify(container).stop();
  }

  @Test
  void failedStart_stopsTheContainer() {
    doThrow(new IllegalStateException("no such image")).when(container).start();
    assertThatThrownBy(backEnd(() -> true)::start).hasMessage("no such image");
    verify(container).stop();
  }
}
