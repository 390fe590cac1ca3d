package io.github.rbacapply.testkit;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.gson.JsonObject;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.internal.testkit.http.Kubeconfigs;
import io.github.rbacapply.internal.testkit.http.LoopbackProxy;
import io.github.rbacapply.internal.testkit.install.Document;
import io.github.rbacapply.internal.testkit.install.Installer;
import io.github.rbacapply.internal.testkit.install.ManifestFile;
import io.github.rbacapply.internal.testkit.memory.MemoryServer;
import io.github.rbacapply.internal.testkit.server.BackEnds;
import io.github.rbacapply.internal.testkit.server.Server;
import io.github.rbacapply.internal.testkit.server.Settings;
import io.github.rbacapply.model.InvalidInputException;
import io.kubernetes.client.openapi.ApiClient;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import okhttp3.Headers;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/**
 * A cluster to test against, with clients that act as anyone.
 *
 * <p>With JUnit, {@link RealCluster} and {@link InMemoryCluster} give a test one. Without it:
 *
 * <pre>{@code
 * try (TestCluster cluster = TestCluster.inMemory()) { // or startReal()
 *   new MyReconciler(cluster.admin()).reconcile(cluster.namespace());
 *   boolean granted =
 *       cluster.allows(
 *           Identity.ofAccount(cluster.namespace(), "agent"),
 *           AccessRequest.to("list").onResource("", "pods").in(cluster.namespace()));
 * }
 * }</pre>
 *
 * <p>Each call returns a new client, which the test may reconfigure. This class is thread-safe. Its
 * own requests never pass a recorder or a fault injector, and throw unchecked exceptions.
 */
public final class TestCluster implements AutoCloseable {
  private static final String NAMESPACES = "/api/v1/namespaces";

  private final Server server;
  private final Deque<Runnable> cleanups = new ArrayDeque<>();
  // Keyed by HTTP client, so that a client which a test has reconfigured is no longer found.
  private final Map<OkHttpClient, Supplier<Optional<String>>> directKubeconfigs =
      Collections.synchronizedMap(new WeakHashMap<>());
  private final Set<String> madeUp = ConcurrentHashMap.newKeySet();
  private final Set<Controller> running = ConcurrentHashMap.newKeySet();
  private @Nullable String namespace;

  private TestCluster(Server server) {
    this.server = server;
  }

  /**
   * Starts a real API server, which the caller closes. No process outlives the JVM.
   *
   * <p>The system property {@code rbacapply.cluster} names the back end. Without it, the first of
   * these three that the machine offers is used:
   *
   * <ol>
   *   <li>{@code k3s}: a container, where Docker answers. If it does not start, the next is used.
   *   <li>{@code binaries}: kube-apiserver and etcd from the folder in {@code KUBEBUILDER_ASSETS}.
   *   <li>{@code conda}: the same, installed on first use with micromamba, mamba or conda.
   * </ol>
   *
   * <p>{@code existing} uses the kubeconfig file in {@code rbacapply.kubeconfig}, and only when
   * named. {@code rbacapply.kubernetes.version} sets the version, 1.34.3 by default, {@code
   * rbacapply.k3s.image} the image, and {@code rbacapply.startup.seconds} how long a server may
   * take to start, 120 by default.
   *
   * @throws IllegalStateException if there is no back end; the message says how to get one
   */
  public static TestCluster startReal() {
    return owning(BackEnds.choose(Settings.current()).start());
  }

  /**
   * Returns a new cluster that lives in this JVM and treats RBAC objects, accounts and namespaces
   * as kube-apiserver 1.34 does. Roles are always aggregated. What it does not model, such as other
   * resources and server-side apply, gets a 400 that says so. It needs closing only after {@link
   * #kubeconfig}.
   */
  public static TestCluster inMemory() {
    return owning(new MemoryServer());
  }

  private static TestCluster owning(Server server) {
    var cluster = new TestCluster(server);
    cluster.onClose(server::close);
    return cluster;
  }

  static TestCluster sharing(Server server) {
    return new TestCluster(server);
  }

  /** Returns a cluster for one test, whose namespace is this one's. */
  TestCluster inTheSameNamespace() {
    var view = new TestCluster(server);
    view.namespace = namespace();
    view.madeUp.add(namespace());
    return view;
  }

  /**
   * Returns this test's namespace, which exists. No other test uses it, except under {@code
   * QuarkusTest}, where it is the application's.
   */
  public synchronized String namespace() {
    if (namespace == null) {
      namespace = newNamespace();
    }
    return namespace;
  }

  /** Creates one more namespace and returns its name. */
  public String newNamespace() {
    String name =
        "test-" + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()).substring(4);
    createNamespace(name);
    madeUp.add(name);
    return name;
  }

  /** Returns whether {@link #newNamespace} made up this name. */
  boolean madeUp(String name) {
    return madeUp.contains(name);
  }

  /** Creates a namespace unless it exists. On an existing cluster, closing deletes what it made. */
  public void createNamespace(String name) {
    Clients.Reply reply = create(NAMESPACES, name);
    if (reply.code() != 409) {
      reply.orThrow("create namespace " + name);
      if (server.isPermanent()) {
        onClose(() -> Clients.send(server.admin(), "DELETE", NAMESPACES + "/" + name, null));
      }
    }
  }

  /**
   * Creates or overwrites every object in these manifests, and waits until their CRDs are served.
   *
   * <pre>{@code
   * cluster.install("deploy/crds", "META-INF/fabric8/widgets.example.com-v1.yml");
   * }</pre>
   *
   * <p>An object that names no namespace goes in the test's own, and a missing namespace is
   * created. To run an operator under its own rights, use {@link ShippedOperator}.
   *
   * @param sources each a YAML or JSON file or a folder of them, on disk or else on the class path
   * @throws InvalidInputException if a source is missing, or is not a manifest
   * @throws IllegalStateException if the server refuses an object
   */
  public void install(String... sources) {
    install(
        ManifestFile.read(List.of(sources)).stream()
            .flatMap(file -> file.documents().stream())
            .toList());
  }

  void install(List<Document> documents) {
    new Installer(server.admin(), this::namespace, this::createNamespace).install(documents);
  }

  /** Returns this cluster's clients for fabric8, as in {@code cluster.fabric8().admin()}. */
  public Fabric8Clients fabric8() {
    return new Fabric8Clients(this);
  }

  /** Returns a client that may do anything, escalation included. */
  public ApiClient admin() {
    ApiClient client = Clients.copy(server.admin());
    directKubeconfigs.put(client.getHttpClient(), server::adminKubeconfig);
    return client;
  }

  /** Returns a client that acts as this user, in these groups and {@code system:authenticated}. */
  public ApiClient asUser(String name, String... groups) {
    // The server takes an empty name to mean no impersonation, which would make this the admin.
    checkArgument(!name.isBlank(), "A user needs a name, but got \"%s\".", name);
    return impersonate(Identity.ofUser(name, groups));
  }

  /** Returns a client that acts as this ServiceAccount, whether or not the account exists. */
  public ApiClient asAccount(String namespace, String name) {
    return impersonate(Identity.ofAccount(namespace, name));
  }

  /**
   * Returns a token for a ServiceAccount, valid for an hour or until the account is deleted.
   *
   * @throws IllegalStateException if the account does not exist
   */
  public String token(String namespace, String name) {
    ApiClient admin = server.admin();
    String path =
        NAMESPACES
            + "/"
            + admin.escapeString(namespace)
            + "/serviceaccounts/"
            + admin.escapeString(name)
            + "/token";
    JsonObject reply =
        Clients.send(admin, "POST", path, JsonTree.of("spec", JsonTree.of()))
            .orThrow("get a token for ServiceAccount " + namespace + "/" + name);
    return JsonTree.string(reply, "status", "token");
  }

  /** Returns a client whose only credential is this bearer token. */
  public ApiClient withToken(String token) {
    return Clients.withToken(server.anonymous(), token);
  }

  /**
   * Returns a kubeconfig with which any client or process acts exactly as {@code client} does. Its
   * default namespace is the test's.
   *
   * <p>If the client is recorded or faulty, or the back end cannot issue credentials, it names a
   * proxy on loopback that sends every request, watches included, through {@code client}. The proxy
   * runs until this cluster is closed, and shows a lost reply or a stop as a dropped connection.
   */
  public String kubeconfig(ApiClient client) {
    String kubeconfig =
        directKubeconfigs
            .getOrDefault(client.getHttpClient(), Optional::empty)
            .get()
            .orElseGet(
                () -> {
                  LoopbackProxy proxy = LoopbackProxy.start(client);
                  onClose(proxy::close);
                  return Kubeconfigs.plain(proxy.url());
                });
    return Kubeconfigs.inNamespace(kubeconfig, namespace());
  }

  /**
   * Asks the server, by SubjectAccessReview. A real server's answer can lag a write by some
   * milliseconds.
   */
  public boolean allows(Identity identity, AccessRequest request) {
    JsonObject spec = JsonTree.of("user", identity.user(), "groups", identity.groups());
    if (request.url().isEmpty()) {
      List<String> path = Splitter.on('/').limit(2).splitToList(request.resource());
      spec.add(
          "resourceAttributes",
          JsonTree.of(
              "verb",
              request.verb(),
              "namespace",
              request.namespace(),
              "name",
              request.name(),
              "resource",
              path.get(0),
              "group",
              request.apiGroup(),
              "subresource",
              Iterables.get(path, 1, "")));
    } else {
      spec.add("nonResourceAttributes", JsonTree.of("verb", request.verb(), "path", request.url()));
    }
    JsonObject review =
        Clients.send(
                server.admin(),
                "POST",
                "/apis/authorization.k8s.io/v1/subjectaccessreviews",
                JsonTree.of("spec", spec))
            .orThrow("review access for " + identity.user());
    return JsonTree.string(review, "status", "allowed").equals("true");
  }

  /** Runs these controllers until this cluster is closed; in JUnit, until the test ends. */
  public void startControllers(Controller... controllers) {
    List<String> more =
        Arrays.stream(controllers)
            .filter(each -> !running.contains(each))
            .map(Controller::flag)
            .toList();
    if (!more.isEmpty()) {
      onClose(server.startControllers(more));
      running.addAll(List.of(controllers));
    }
  }

  /**
   * Kills the API server, starts it again on the same address and data, and waits until it is
   * ready. Clients and kubeconfigs stay valid.
   *
   * @throws UnsupportedOperationException on k3s and on an existing cluster
   */
  public void restartApiServer() {
    server.restart();
  }

  /** Returns whether {@link #restartApiServer} works on this cluster. */
  public boolean canRestartApiServer() {
    return server.canRestart();
  }

  /** Stops what this object started. JUnit does so for the clusters that it injects. */
  @Override
  public synchronized void close() {
    if (!cleanups.isEmpty()) {
      try {
        cleanups.pop().run();
      } finally {
        close();
      }
    }
  }

  synchronized void onClose(Runnable cleanup) {
    cleanups.push(cleanup);
  }

  private Clients.Reply create(String collection, String name) {
    return Clients.send(
        server.admin(), "POST", collection, JsonTree.of("metadata", JsonTree.of("name", name)));
  }

  private ApiClient impersonate(Identity identity) {
    var builder = new Headers.Builder().addUnsafeNonAscii("Impersonate-User", identity.user());
    identity.groups().forEach(group -> builder.addUnsafeNonAscii("Impersonate-Group", group));
    Headers impersonation = builder.build();
    ApiClient client =
        Clients.intercept(
            server.admin(),
            chain -> {
              Headers headers =
                  chain
                      .request()
                      .headers()
                      .newBuilder()
                      .removeAll("Impersonate-User")
                      .removeAll("Impersonate-Group")
                      .addAll(impersonation)
                      .build();
              return chain.proceed(chain.request().newBuilder().headers(headers).build());
            });
    directKubeconfigs.put(client.getHttpClient(), () -> server.kubeconfig(identity));
    return client;
  }
}
