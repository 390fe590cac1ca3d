package io.github.rbacapply.internal.testkit.server;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Supplier;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.testkit.http.Kubeconfigs;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * etcd and kube-apiserver as child processes on loopback, with their data in a temporary folder.
 */
final class LocalServer implements Server {
  private static final int PORT_ATTEMPTS = 3;

  /** What etcd and kube-apiserver are told besides their addresses and keys. */
  record Flags(List<String> etcd, List<String> apiServer) {
    static final Flags BARE = new Flags(List.of(), List.of("--authorization-mode=RBAC"));
  }

  private final Flags flags;
  private final Duration startupTimeout;
  private final Path binaries;
  private final Path folder;
  private final Deque<ChildProcess> processes = new ArrayDeque<>();
  private final CertificateAuthority authority = new CertificateAuthority();
  // RSA, because every client reads such a key without extra libraries.
  private final Supplier<KeyPair> clientKeys =
      Suppliers.memoize(() -> CertificateAuthority.newKeys("RSA", 2048));
  private final String token = UUID.randomUUID().toString();
  private final int etcdPort;
  private final int peerPort;
  private final int port;
  private final Connection connection;
  private @Nullable ChildProcess etcd;
  private @Nullable ChildProcess apiServer;

  private LocalServer(Path binaries, Flags flags, Duration startupTimeout) throws IOException {
    this.flags = flags;
    this.startupTimeout = startupTimeout;
    this.binaries = binaries.toAbsolutePath();
    InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    try (var first = new ServerSocket(0, 1, loopback);
        var second = new ServerSocket(0, 1, loopback);
        var third = new ServerSocket(0, 1, loopback)) {
      etcdPort = first.getLocalPort();
      peerPort = second.getLocalPort();
      port = third.getLocalPort();
    }
    connection = Connection.parse(tokenKubeconfig());
    folder = Files.createTempDirectory("rbac-apply-cluster-");
    processes.push(ChildProcess.removerOf(folder));
  }

  static LocalServer start(Path binaries, Flags flags, Duration startupTimeout) throws IOException {
    for (int attempt = 1; ; attempt++) {
      var server = new LocalServer(binaries, flags, startupTimeout);
      try {
        server.boot();
        return server;
      } catch (IOException | RuntimeException e) {
        server.close();
        // Another program may take a port between our finding it free and the server's binding it.
        if (attempt == PORT_ATTEMPTS
            || !String.valueOf(e.getMessage()).contains("address already in use")) {
          throw e;
        }
      }
    }
  }

  private void boot() throws IOException {
    ChildProcess started = startEtcd(folder.resolve("etcd"));
    KeyPair serving = CertificateAuthority.newKeys("EC", 256);
    KeyPair accounts = CertificateAuthority.newKeys("EC", 256);
    Files.writeString(folder.resolve("ca.crt"), authority.certificate());
    Files.writeString(
        folder.resolve("server.crt"), authority.issueForLoopback(serving.getPublic()));
    Files.writeString(folder.resolve("server.key"), CertificateAuthority.privatePem(serving));
    Files.writeString(folder.resolve("accounts.key"), CertificateAuthority.privatePem(accounts));
    Files.writeString(
        folder.resolve("accounts.pub"),
        CertificateAuthority.pem("PUBLIC KEY", accounts.getPublic().getEncoded()));
    Files.writeString(folder.resolve("tokens.csv"), token + ",system:admin,admin,system:masters\n");
    Files.writeString(folder.resolve("kubeconfig"), tokenKubeconfig());
    startApiServer(started::checkAlive);
    DefaultRoles.fill(admin());
  }

  @CanIgnoreReturnValue
  private ChildProcess startEtcd(Path data) throws IOException {
    etcd =
        run(
            "etcd",
            flags.etcd(),
            "--data-dir=" + data,
            "--listen-client-urls=" + etcdUrl(),
            "--advertise-client-urls=" + etcdUrl(),
            "--listen-peer-urls=" + peerUrl(),
            "--initial-advertise-peer-urls=" + peerUrl(),
            "--initial-cluster=default=" + peerUrl(),
            // Half the usual wait for the first election. Shorter heartbeats cost CPU while idle.
            "--election-timeout=500",
            "--unsafe-no-fsync");
    return etcd;
  }

  private void startApiServer(Runnable checkEtcd) throws IOException {
    ChildProcess started =
        run(
            "kube-apiserver",
            flags.apiServer(),
            "--etcd-servers=" + etcdUrl(),
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            "--secure-port=" + port,
            "--cert-dir=" + folder,
            "--tls-cert-file=" + folder.resolve("server.crt"),
            "--tls-private-key-file=" + folder.resolve("server.key"),
            "--client-ca-file=" + folder.resolve("ca.crt"),
            "--token-auth-file=" + folder.resolve("tokens.csv"),
            "--service-account-issuer=https://kubernetes.default.svc",
            "--service-account-key-file=" + folder.resolve("accounts.pub"),
            "--service-account-signing-key-file=" + folder.resolve("accounts.key"),
            "--service-cluster-ip-range=10.0.0.0/24");
    apiServer = started;
    connection.awaitReady(
        startupTimeout,
        () -> {
          checkEtcd.run();
          started.checkAlive();
        });
  }

  private synchronized ChildProcess run(String program, List<String> more, String... arguments)
      throws IOException {
    Path file = binaries.resolve(program);
    if (!Files.isExecutable(file)) {
      throw new IOException(
          file
              + " is missing or not executable. Put it there, or pass -D"
              + Settings.BACK_END
              + "=conda to have it installed.");
    }
    ChildProcess process =
        ChildProcess.start(
            ImmutableList.<String>builder()
                .add(file.toString())
                .add(arguments)
                .addAll(more)
                .build(),
            Files.createTempFile(folder, program, ".log"));
    processes.push(process);
    return process;
  }

  private synchronized void stop(ChildProcess process) {
    process.close();
    processes.remove(process);
  }

  @Override
  public ApiClient admin() {
    return connection.admin();
  }

  @Override
  public ApiClient anonymous() {
    return connection.anonymous();
  }

  @Override
  public Optional<String> adminKubeconfig() {
    return Optional.of(tokenKubeconfig());
  }

  @Override
  public Optional<String> kubeconfig(Identity identity) {
    try {
      KeyPair keys = requireNonNull(clientKeys.get());
      return Optional.of(
          Kubeconfigs.withCertificate(
              url(),
              authority.certificate(),
              authority.issueFor(identity, keys.getPublic()),
              CertificateAuthority.privatePem(keys)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Runnable startControllers(List<String> names) {
    ChildProcess manager =
        runControllerManager(
            "--controllers=" + String.join(",", names),
            "--kube-api-qps=500",
            "--kube-api-burst=500");
    return () -> stop(manager);
  }

  @CanIgnoreReturnValue
  ChildProcess runControllerManager(String... more) {
    try {
      ChildProcess manager =
          run(
              "kube-controller-manager",
              List.of(more),
              "--kubeconfig=" + folder.resolve("kubeconfig"),
              "--leader-elect=false",
              "--secure-port=0",
              "--v=1");
      Polling.until(
          startupTimeout,
          () -> {
            manager.checkAlive();
            return manager.output().matches("(?s).*(Started|Starting) controller.*")
                ? Optional.empty()
                : Optional.of(
                    "kube-controller-manager has started no controller:\n" + manager.output());
          });
      return manager;
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  @Override
  public boolean canRestart() {
    return true;
  }

  @Override
  public synchronized void restart() {
    checkState(!processes.isEmpty(), "This cluster has been closed.");
    stop(requireNonNull(apiServer));
    try {
      startApiServer(() -> {});
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  @Override
  public Optional<Runnable> snapshot() {
    if (!Files.isExecutable(binaries.resolve("etcdctl"))) {
      return Optional.empty();
    }
    Path file = folder.resolve("snapshot-" + UUID.randomUUID());
    etcdctl("--endpoints=" + etcdUrl(), "snapshot", "save", file.toString());
    return Optional.of(() -> restore(file));
  }

  private synchronized void restore(Path snapshot) {
    Path data = folder.resolve("etcd-" + UUID.randomUUID());
    etcdctl(
        "snapshot",
        "restore",
        snapshot.toString(),
        "--data-dir=" + data,
        "--initial-advertise-peer-urls=" + peerUrl(),
        "--initial-cluster=default=" + peerUrl());
    stop(requireNonNull(etcd));
    try {
      connection.awaitReady(startupTimeout, startEtcd(data)::checkAlive);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  private void etcdctl(String... arguments) {
    try (ChildProcess etcdctl = run("etcdctl", List.of(), arguments)) {
      etcdctl.awaitSuccess(startupTimeout);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  @Override
  public synchronized void close() {
    while (!processes.isEmpty()) {
      processes.pop().close();
    }
  }

  CertificateAuthority authority() {
    return authority;
  }

  private String tokenKubeconfig() {
    return Kubeconfigs.withToken(url(), authority.certificate(), token);
  }

  private String url() {
    return "https://127.0.0.1:" + port;
  }

  private String peerUrl() {
    return "http://127.0.0.1:" + peerPort;
  }

  private String etcdUrl() {
    return "http://127.0.0.1:" + etcdPort;
  }
}
