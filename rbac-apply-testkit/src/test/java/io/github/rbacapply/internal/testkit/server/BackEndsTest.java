package io.github.rbacapply.internal.testkit.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.doThrow;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import io.github.rbacapply.internal.testkit.memory.MemoryServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.testcontainers.k3s.K3sContainer;

class BackEndsTest {
  private record Candidate(String name, Optional<String> obstacle, List<String> started)
      implements BackEnd {
    @Override
    public Server start() {
      started.add(name);
      return new MemoryServer();
    }
  }

  private final List<String> started = new ArrayList<>();

  private BackEnds choose(
      String available, Map<String, String> properties, Map<String, String> environment) {
    return new BackEnds(
        new Settings(properties, environment),
        Stream.of("k3s", "binaries", "conda")
            .<BackEnd>map(
                name ->
                    new Candidate(
                        name,
                        available.contains(name) ? Optional.empty() : Optional.of("get " + name),
                        started))
            .toList());
  }

  @ParameterizedTest(name = "{0}, named {1} -> {2}")
  @CsvSource({
    "k3s binaries conda, '', k3s",
    "binaries conda, '', binaries",
    "conda, '', conda",
    "k3s binaries conda, conda, conda"
  })
  void theNamedOrElseTheFirstAvailable_starts(String available, String named, String expected) {
    BackEnds backEnds = choose(available, Map.of(Settings.BACK_END, named), Map.of());
    backEnds.start().close();
    assertThat(backEnds.reasonToSkip()).isEmpty();
    assertThat(started).containsExactly(expected);
  }

  private BackEnds withK3sThatThrows(Throwable failure, String named, Optional<String> ofConda) {
    var settings = new Settings(Map.of(Settings.BACK_END, named), Map.of());
    K3sContainer container = mock(K3sContainer.class);
    when(container.getCommandParts()).thenReturn(new String[0]);
    doThrow(failure).when(container).start();
    return new BackEnds(
        settings,
        List.of(
            new K3sBackEnd(settings, () -> true, image -> container),
            new Candidate("conda", ofConda, started)));
  }

  @Test
  void k3sThatCannotStart_givesWayUnlessItWasNamed() {
    var rootless = new IllegalStateException("no cgroup");
    assertThatThrownBy(withK3sThatThrows(rootless, "k3s", Optional.empty())::start)
        .hasMessageContaining("The k3s back end did not start: no cgroup");
    assertThatThrownBy(withK3sThatThrows(rootless, "", Optional.of("get conda"))::start)
        .hasMessageContainingAll("no cgroup", "get conda");
    assertThat(started).isEmpty();

    withK3sThatThrows(rootless, "", Optional.empty()).start().close();
    assertThat(started).containsExactly("conda");
  }

  /** As an exception, which a test run remembers. An error would start a container per class. */
  @Test
  void mismatchedTestcontainers_isAnExceptionThatNamesTheFix() {
    assertThatThrownBy(
            withK3sThatThrows(new NoClassDefFoundError("Gone"), "k3s", Optional.empty())::start)
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll("Gone", "org.testcontainers one version");
  }

  @Test
  void noBackEnd_skipsAndSaysHowToGetEach() {
    assertThat(choose("", Map.of(), Map.of("CI", "false")).reasonToSkip().orElseThrow())
        .contains("get k3s", "get binaries", "get conda");
  }

  @ParameterizedTest
  @CsvSource({
    "'', '', true, get conda",
    "conda, k3s, '', get k3s",
    "conda, kind, '', names no back end"
  })
  void inCiOrWhenNamed_failsInsteadOfSkipping(
      String available, String named, String ci, String message) {
    BackEnds backEnds = choose(available, Map.of(Settings.BACK_END, named), Map.of("CI", ci));
    assertThat(backEnds.reasonToSkip()).isEmpty();
    assertThatThrownBy(backEnds::start).hasMessageContaining(message);
    assertThat(started).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "1.29.4, 'asks for 1.29.4, but the binaries back end runs v1.34.3'",
    "../x, not a Kubernetes version"
  })
  void versionThatCannotBeHad_fails(String version, String message) {
    assertThatThrownBy(choose("binaries", Map.of(Settings.VERSION, version), Map.of())::start)
        .hasMessageContaining(message);
  }

  @Test
  void existingCluster_needsBothItsNameAndAFile() {
    Map<String, String> environment = Map.of("KUBECONFIG", "config");
    assertThat(
            new ExistingBackEnd(new Settings(Map.of(Settings.KUBECONFIG, "config"), environment))
                .obstacle())
        .isPresent();
    assertThat(
            new ExistingBackEnd(new Settings(Map.of(Settings.BACK_END, "existing"), environment))
                .obstacle())
        .isPresent();
  }

  @Test
  void existingCluster_isNeverTheDefaultKubeconfig(@TempDir Path home) throws IOException {
    Path config = Files.createFile(Files.createDirectory(home.resolve(".kube")).resolve("config"));
    Path link = Files.createSymbolicLink(home.resolve("link"), config);
    var settings =
        new Settings(
            Map.of(
                "user.home",
                home.toString(),
                Settings.BACK_END,
                "existing",
                Settings.KUBECONFIG,
                link.toString()),
            Map.of());
    assertThatThrownBy(new ExistingBackEnd(settings)::start)
        .hasMessageContaining("your default kubeconfig");
  }

  @Test
  void missingBinary_isNamed(@TempDir Path empty) {
    assertThatThrownBy(
            new BinariesBackEnd(
                    new Settings(Map.of(), Map.of("KUBEBUILDER_ASSETS", empty.toString())))
                ::start)
        .hasMessageContaining(empty.resolve("etcd") + " is missing");
  }
}
