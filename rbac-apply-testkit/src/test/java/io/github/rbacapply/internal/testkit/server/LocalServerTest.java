package io.github.rbacapply.internal.testkit.server;

import static io.github.rbacapply.testkit.Eventually.eventually;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.internal.testkit.http.Kubeconfigs;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.testcontainers.k3s.K3sContainer;

/** Tests that need a local server of their own, whichever back end the run uses. */
class LocalServerTest {
  private static final String WHO_AM_I = "/apis/authentication.k8s.io/v1/selfsubjectreviews";

  private static Set<ProcessHandle> processesBefore;
  private static LocalServer server;

  @BeforeAll
  static void start() throws IOException {
    Settings settings = Settings.current();
    Optional<BackEnd> local =
        Stream.<BackEnd>of(new BinariesBackEnd(settings), new CondaBackEnd(settings))
            .filter(backEnd -> backEnd.obstacle().isEmpty())
            .findFirst();
    assumeTrue(local.isPresent(), "Needs local binaries");
    processesBefore = processes();
    server = (LocalServer) local.get().start();
  }

  @AfterAll
  static void close_endsEveryProcess() {
    if (server != null) {
      server.close();
      assertThat(processes()).isSubsetOf(processesBefore);
    }
  }

  private static Set<ProcessHandle> processes() {
    return ProcessHandle.current().descendants().collect(toSet());
  }

  private static String userOf(ApiClient client) {
    return JsonTree.string(
        Clients.send(client, "POST", WHO_AM_I, JsonTree.of()).orThrow("ask"),
        "status",
        "userInfo",
        "username");
  }

  @Test
  void k3sBackEnd_connectsWithAnEcKeyInTheFormatOfK3s() throws IOException {
    KeyPair keys = CertificateAuthority.newKeys("EC", 256);
    CertificateAuthority authority = server.authority();
    String chain =
        authority.issueFor(Identity.ofUser("k3s-admin", "system:masters"), keys.getPublic())
            + authority.certificate();
    K3sContainer container = mock(K3sContainer.class);
    when(container.getKubeConfigYaml())
        .thenReturn(
            Kubeconfigs.withCertificate(
                server.admin().getBasePath(),
                authority.certificate(),
                chain,
                CertificateAuthority.sec1Pem(keys)));
    when(container.getCommandParts()).thenReturn(new String[0]);

    try (Server k3s =
        new K3sBackEnd(new Settings(Map.of(), Map.of()), () -> true, image -> container).start()) {
      assertThat(userOf(k3s.admin())).isEqualTo("k3s-admin");
      var config =
          io.fabric8.kubernetes.client.Config.fromKubeconfig(k3s.adminKubeconfig().orElseThrow());
      try (var fabric8 = new KubernetesClientBuilder().withConfig(config).build()) {
        assertThat(fabric8.namespaces().withName("default").get()).isNotNull();
      }
      assertThat(
              Clients.send(Clients.withToken(k3s.anonymous(), "wrong"), "GET", "/api", null).code())
          .as("a client with a token does not also show the admin's certificate")
          .isEqualTo(401);
    }
  }

  @Test
  void existingBackEnd_connectsAndLeavesTheClusterRunning(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("config"), server.adminKubeconfig().orElseThrow());
    try (Server existing =
        new ExistingBackEnd(new Settings(Map.of(Settings.KUBECONFIG, file.toString()), Map.of()))
            .start()) {
      assertThat(userOf(existing.admin())).isEqualTo("system:admin");
    }
    assertThat(userOf(server.admin())).isEqualTo("system:admin");
  }

  @ParameterizedTest
  @CsvSource({"view, pods, secrets", "edit, secrets, rolebindings", "admin, rolebindings, nodes"})
  void defaultRoles_haveTheirRulesWithoutAController(String role, String granted, String withheld) {
    String path = "/apis/rbac.authorization.k8s.io/v1/clusterroles/" + role;
    assertThat(
            JsonTree.items(
                Clients.send(server.admin(), "GET", path, null).orThrow("read"), "rules"))
        .flatMap(rule -> JsonTree.strings(rule, "resources"))
        .contains("pods", granted)
        .doesNotContain(withheld);
  }

  @Test
  void restart_replacesTheProcessAndKeepsDataAndClients() {
    Clients.send(
            server.admin(),
            "POST",
            "/api/v1/namespaces",
            JsonTree.of("metadata", JsonTree.of("name", "kept")))
        .orThrow("create");
    Set<ProcessHandle> before = processes();

    server.restart();

    assertThat(processes()).hasSameSizeAs(before).isNotEqualTo(before);
    assertThat(Clients.send(server.admin(), "GET", "/api/v1/namespaces/kept", null).code())
        .isEqualTo(200);
  }

  @Test
  void controllers_runUntilStopped() throws Exception {
    Set<ProcessHandle> before = processes();
    var admin = server.admin();
    Clients.send(
            admin,
            "POST",
            "/api/v1/namespaces/default/serviceaccounts",
            JsonTree.parseOrEmpty(
                "{metadata: {name: orphan, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: gone, uid: u}]}}"))
        .orThrow("create");
    Clients.send(
            admin,
            "POST",
            "/api/v1/namespaces",
            JsonTree.of("metadata", JsonTree.of("name", "doomed")))
        .orThrow("create");
    Clients.send(admin, "DELETE", "/api/v1/namespaces/doomed", null).orThrow("delete");

    Runnable stop = server.startControllers(List.of("garbagecollector", "namespace"));
    for (String path : List.of("default/serviceaccounts/orphan", "doomed")) {
      eventually(
          () ->
              assertThat(Clients.send(admin, "GET", "/api/v1/namespaces/" + path, null).code())
                  .isEqualTo(404));
    }
    stop.run();

    assertThat(processes()).isEqualTo(before);
  }
}
