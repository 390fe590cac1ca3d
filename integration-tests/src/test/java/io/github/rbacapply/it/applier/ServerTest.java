package io.github.rbacapply.it.applier;

import static io.github.rbacapply.it.PlainRequests.collection;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.gson.JsonObject;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.apply.Outcome;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.it.PlainRequests;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.json.ObjectReader;
import io.github.rbacapply.json.ObjectWriter;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.record.TemporaryBinding;
import io.github.rbacapply.testkit.ApiRequest;
import io.github.rbacapply.testkit.FaultInjector;
import io.github.rbacapply.testkit.RealCluster;
import io.github.rbacapply.testkit.RequestRecorder;
import io.github.rbacapply.testkit.TestCluster;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.apis.RbacAuthorizationV1Api;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** What the applier's tests share: a recorded, faulty connection, and an admin who looks on. */
@RealCluster
abstract class ServerTest {
  static final Rule MANAGE_RBAC =
      new Rule(
          Set.of("get", "list", "create", "patch", "delete"),
          Set.of("", Kind.RBAC_GROUP),
          Set.of("roles", "rolebindings", "serviceaccounts"),
          Set.of(),
          Set.of());

  static final List<Kind> NAMESPACED = List.of(Kind.SERVICE_ACCOUNT, Kind.ROLE, Kind.ROLE_BINDING);

  final RequestRecorder recorder = new RequestRecorder();
  final FaultInjector faults = new FaultInjector();
  TestCluster cluster;
  String ns;
  Owner owner;
  RbacAuthorizationV1Api api;

  @BeforeEach
  void connect(TestCluster injected) {
    cluster = injected;
    ns = cluster.namespace();
    owner = Owner.of(ns, "one");
    api = new RbacAuthorizationV1Api(cluster.admin());
  }

  /** Starts an applier whose requests are recorded and suffer this test's faults. */
  RbacApplier.Builder as(ApiClient client) {
    return RbacApplier.on(Transport.connect(cluster, recorder.wrap(faults.wrap(client))));
  }

  RbacApplier admin() {
    return as(cluster.admin()).build();
  }

  RbacApplier confined(ApiClient client, String... namespaces) {
    return as(client).within(Scope.of(namespaces)).build();
  }

  /** Creates objects as they are, by plain requests that nothing records. */
  void create(RbacObject... objects) {
    for (RbacObject object : objects) {
      send(
          "POST",
          collection(object.key().kind(), object.key().namespace()),
          ObjectWriter.write(object, "").toString());
    }
  }

  void patch(ObjectKey key, String patch) {
    send("PATCH", collection(key.kind(), key.namespace()) + "/" + key.name(), patch);
  }

  void delete(ObjectKey key) {
    send("DELETE", collection(key.kind(), key.namespace()) + "/" + key.name(), null);
  }

  /** Removes what a later test that searches the whole cluster would be warned of. */
  void deleteTemporaries() {
    list(Kind.ROLE_BINDING, ns).stream()
        .map(Stored::key)
        .filter(TemporaryBinding::isReservedName)
        .forEach(this::delete);
  }

  /** Gives a new user these rules in some namespaces, and returns its client. */
  ApiClient userWith(List<Rule> rules, String... namespaces) {
    String user = "user-" + UUID.randomUUID();
    for (String namespace : namespaces) {
      create(
          Role.of(ObjectKey.role(namespace, user)).withRules(rules),
          Binding.of(
              ObjectKey.roleBinding(namespace, user), RoleRef.role(user), Subject.user(user)));
    }
    settle();
    return cluster.asUser(user);
  }

  List<Stored> list(Kind kind, String namespace) {
    return Json.objects(send("GET", collection(kind, namespace), null), "items").stream()
        .map(item -> ObjectReader.read(kind, item))
        .toList();
  }

  Optional<Stored> find(ObjectKey key) {
    return list(key.kind(), key.namespace()).stream()
        .filter(stored -> stored.key().equals(key))
        .findFirst();
  }

  /** Returns whether this is a lone server on loopback, over etcd. A whole cluster has a node. */
  boolean isBareApiServer() {
    return send("GET", "/api/v1/nodes?limit=1", null).getAsJsonArray("items").isEmpty();
  }

  /** Returns the namespace's default account, which a controller may be creating just now. */
  Account defaultAccount() {
    Account account = Account.of(ns, "default");
    String body = ObjectWriter.write(account, "").toString();
    assertThat(
            PlainRequests.send(cluster.admin(), "POST", collection(Kind.SERVICE_ACCOUNT, ns), body)
                .status())
        .isIn(201, 409);
    return account;
  }

  Binding stored(Binding binding) {
    return (Binding) find(binding.key()).orElseThrow().object();
  }

  /**
   * Returns what these namespaces hold, apart from what {@link #userWith} and the control plane put
   * there.
   */
  List<RbacObject> state(String... namespaces) {
    return Arrays.stream(namespaces)
        .flatMap(namespace -> NAMESPACED.stream().flatMap(kind -> state(kind, namespace)))
        .toList();
  }

  Stream<RbacObject> state(Kind kind, String namespace) {
    return list(kind, namespace).stream()
        .map(Stored::object)
        .filter(
            object ->
                !object.key().name().startsWith("user-") && !object.key().name().equals("default"));
  }

  List<String> names(String... namespaces) {
    return state(namespaces).stream().map(object -> object.key().name()).toList();
  }

  void assertAccess(Identity who, String resource, String namespace, boolean expected) {
    await(
        () ->
            cluster.allows(who, AccessRequest.to("get").onResource("", resource).in(namespace))
                == expected,
        who.user() + (expected ? " to get " : " to lose ") + resource);
  }

  /** Waits until the authorizer has seen every Role and RoleBinding written so far. */
  void settle() {
    String name = "settle-" + UUID.randomUUID();
    Role role = Role.of(ObjectKey.role(ns, name), Rule.onResource("", "pods", "get"));
    Binding binding =
        Binding.of(ObjectKey.roleBinding(ns, name), RoleRef.role(name), Subject.user(name));
    create(role, binding);
    assertAccess(Identity.ofUser(name), "pods", ns, true);
    delete(binding.key());
    delete(role.key());
  }

  void assertIdempotent(RbacApplier applier, Bundle desired) {
    recorder.clear();
    assertThat(succeeds(applier.apply(desired)).written()).isEmpty();
    assertThat(recorder.requests()).isNotEmpty();
    assertThat(recorder.writes()).isEmpty();
  }

  static boolean changesState(ApiRequest request) {
    return request.isWrite() && !request.isDryRun();
  }

  static Report succeeds(Report report) {
    assertThat(report.failures()).as("%s", report).isEmpty();
    return report;
  }

  static Outcome.Status status(Report report, RbacObject object) {
    return report.outcome(object.key()).orElseThrow().status();
  }

  static Failure failure(Report report, RbacObject object) {
    Failure failure =
        report
            .outcome(object.key())
            .orElseThrow()
            .failure()
            .orElseThrow(() -> new AssertionError("no failure in\n" + report));
    assertThat(failure.message()).contains(object.key().toString());
    return failure;
  }

  static void await(BooleanSupplier condition, String what) {
    Instant deadline = Instant.now().plusSeconds(60);
    // The pauses grow, so that a long wait leaves the cores to what it waits for.
    for (int i = 0; !condition.getAsBoolean(); i++) {
      assertThat(Instant.now()).as("waiting for %s", what).isBefore(deadline);
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(Math.min(2 + 2L * i, 60)));
    }
  }

  /** Runs {@code count} threads that start together, and rethrows what any of them throws. */
  static void inParallel(int count, IntConsumer work) {
    ExecutorService threads = Executors.newFixedThreadPool(count);
    try {
      CompletableFuture.allOf(
              IntStream.range(0, count)
                  .mapToObj(i -> CompletableFuture.runAsync(() -> work.accept(i), threads))
                  .toArray(CompletableFuture<?>[]::new))
          .join();
    } finally {
      threads.shutdownNow();
    }
  }

  JsonObject send(String method, String path, String body) {
    return PlainRequests.send(cluster.admin(), method, path, body).json();
  }
}
