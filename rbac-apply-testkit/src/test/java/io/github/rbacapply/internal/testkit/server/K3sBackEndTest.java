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
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.testcontainers.k3s.K3sContainer;

/** The wiring of the k3s back end, with a mock in place of the container. */
class K3sBackEndTest {
  private final K3sContainer container = mock(K3sContainer.class);
  private final List<String> images = new ArrayList<>();

  private final Map<String, String> properties = new HashMap<>(Map.of(Settings.VERSION, "1.29.4"));

  @BeforeEach
  void giveItsCommand() {
    when(container.getCommandParts()).thenReturn(new String[] {"server", "--tls-san=docker"});
  }

  private K3sBackEnd backEnd(BooleanSupplier dockerAnswers) {
    return new K3sBackEnd(
        new Settings(properties, Map.of()),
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
        assertThat(server.canRestart()).isFalse();
        assertThatThrownBy(server::restart).isInstanceOf(UnsupportedOperationException.class);
        verify(container, never()).stop();
      }
    }

    assertThat(images).containsExactly("rancher/k3s:v1.29.4-k3s1");
    assertThat(recorder.requests())
        .map(Object::toString)
        .startsWith("get /readyz -> 500", "get /readyz -> 200");
    var order = inOrder(container);
    order
        .verify(container)
        .setCommand(
            "server",
            "--tls-san=docker",
            "--disable=metrics-server,coredns,local-storage,servicelb");
    order.verify(container).withStartupTimeout(Duration.ofMinutes(2));
    order.verify(container).start();
    order.verify(container).getKubeConfigYaml();
    order.verify(container).stop();
  }

  @Test
  void imageAndTimeout_areSettable_andAMissingClassStopsTheContainer() {
    properties.put(Settings.K3S_IMAGE, "mirror.example.com/k3s:own");
    properties.put(Settings.STARTUP_SECONDS, "300");
    doThrow(new NoClassDefFoundError("IOUtils")).when(container).start();

    assertThatThrownBy(backEnd(() -> true)::start).isInstanceOf(NoClassDefFoundError.class);

    assertThat(images).containsExactly("mirror.example.com/k3s:own");
    verify(container).withStartupTimeout(Duration.ofMinutes(5));
    verify(container).stop();
  }

  @ParameterizedTest
  @CsvSource({"rbacapply.k3s.image, Not An Image", "rbacapply.startup.seconds, 2m"})
  void badSetting_isNamedBeforeAnythingStarts(String name, String value) {
    properties.put(name, value);
    assertThatThrownBy(backEnd(() -> true)::start).hasMessageContaining(name + "=" + value);
    assertThat(images).isEmpty();
  }

  @Test
  void failedStart_stopsTheContainer() {
    doThrow(new IllegalStateException("no such image")).when(container).start();
    assertThatThrownBy(backEnd(() -> true)::start).hasMessage("no such image");
    verify(container).stop();
  }
}
