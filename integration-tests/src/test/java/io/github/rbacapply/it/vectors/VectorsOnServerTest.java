package io.github.rbacapply.it.vectors;

import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.collect.Iterables;
import com.google.common.collect.ObjectArrays;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.gson.JsonObject;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.apply.Outcome;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.fixtures.vectors.Runner;
import io.github.rbacapply.fixtures.vectors.States;
import io.github.rbacapply.fixtures.vectors.Vector;
import io.github.rbacapply.it.PlainRequests;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.testkit.ApiRequest;
import io.github.rbacapply.testkit.Fault;
import io.github.rbacapply.testkit.FaultInjector;
import io.github.rbacapply.testkit.RealCluster;
import io.github.rbacapply.testkit.RecordedRequest;
import io.github.rbacapply.testkit.RequestRecorder;
import io.github.rbacapply.testkit.TestCluster;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs the vectors of docs/semantics.md through the applier, and reads back what was stored. */
@RealCluster
class VectorsOnServerTest {
  // Records hash the namespace, so the vectors cannot be given fresh ones.
  private static final String[] NAMESPACES = {"vec-a", "vec-b", "vec-c"};

  private TestCluster cluster;

  @TestFactory
  Stream<DynamicTest> vectors(TestCluster injected) throws IOException {
    cluster = injected;
    Arrays.stream(NAMESPACES).forEach(cluster::createNamespace);
    List<Vector> vectors =
        Vector.all().stream()
            .filter(vector -> !vector.isInvalid() && !vector.json().has("noServer"))
            .toList();
    assertThat(vectors).isNotEmpty();
    return vectors.stream().map(vector -> dynamicTest(vector.toString(), () -> run(vector)));
  }

  private void run(Vector vector) {
    Set<String> paths = new TreeSet<>(States.byPath(vector.actual()).keySet());
    paths.addAll(vector.expectedState().keySet());
    var recorder = new RequestRecorder();
    var faults = new FaultInjector();
    faults
        .on(request -> "unavailable".equals(vector.failures().get(spelling(request))))
        .always()
        .inject(Fault.serverError(500));
    try {
      States.byPath(vector.actual()).forEach(this::create);
      RbacApplier applier =
          RbacApplier.on(OfficialClient.cluster(recorder.wrap(faults.wrap(caller(vector)))))
              .within(scope(paths))
              .attempts(vector.isCall() ? 1 : 8)
              .concurrency(vector.isCall() ? 1 : 8)
              .build()
              .withPolicy(defaults -> vector.isMerge() ? Runner.policy(vector) : defaults);
      Bundle desired = vector.isMerge() ? Runner.desired(vector) : Runner.rewrite(vector).bundle();

      Function<Bundle, Report> call =
          Json.flag(vector.options(), "deleteAll") ? applier::deleteAllIncluding : applier::apply;

      Report report = call.apply(desired);

      assertReport(vector, report);
      assertWrites(vector, recorder);
      paths.addAll(written(recorder));
      States.assertEqual(read(paths), vector.expectedState());
      recorder.clear();
      var unused = call.apply(desired);
      assertThat(vector.failures().isEmpty() ? recorder.writes() : accepted(recorder).toList())
          .as("the second apply")
          .isEmpty();
    } finally {
      paths.addAll(written(recorder));
      read(paths).forEach(this::remove);
    }
  }

  private static Scope scope(Set<String> paths) {
    Scope scope = Scope.of(ObjectArrays.concat(NAMESPACES, "vec-missing"));
    return paths.stream().anyMatch(path -> path.contains("//")) ? scope.withClusterScoped() : scope;
  }

  private static void assertReport(Vector vector, Report report) {
    if (vector.isMerge()) {
      Runner.assertActions(vector, report.outcomes().stream().map(Outcome::change).toList());
    }
    var failures = new TreeMap<ObjectKey, Failure>();
    report.outcomes().forEach(each -> each.failure().ifPresent(f -> failures.put(each.key(), f)));
    Runner.assertReasons(vector, failures);
    Runner.assertWarnings(vector, report.notes());
    assertThat(report.searchFailures()).isEmpty();
  }

  private static void assertWrites(Vector vector, RequestRecorder recorder) {
    if (vector.expected().has("writes")) {
      assertThat(accepted(recorder).map(VectorsOnServerTest::spelling))
          .containsExactlyElementsOf(vector.expectedWrites());
    }
    for (String tried : Json.strings(vector.expected(), "triedFirst")) {
      assertThat(recorder.writes().stream().filter(write -> spelling(write).equals(tried)))
          .as("%s", tried)
          .first()
          .matches(RecordedRequest::isDryRun);
    }
    assertThat(Sets.intersection(written(recorder), untouched(vector))).isEmpty();
  }

  private static String spelling(ApiRequest request) {
    boolean isOnOneObject =
        !request.verb().equals("list") && !request.resource().endsWith("reviews");
    return isOnOneObject
        ? request.verb().replace("patch", "update").replace("get", "read") + " " + path(request)
        : "";
  }

  private static Set<String> untouched(Vector vector) {
    var paths = new TreeSet<>(vector.expectedState().keySet());
    paths.removeAll(States.byPath(Json.objects(vector.expected(), "objects")).keySet());
    return paths;
  }

  private static Stream<RecordedRequest> accepted(RequestRecorder recorder) {
    return recorder.writes().stream().filter(write -> !write.isDryRun() && write.status() < 300);
  }

  private static Set<String> written(RequestRecorder recorder) {
    return accepted(recorder).map(VectorsOnServerTest::path).collect(toCollection(TreeSet::new));
  }

  private static String path(ApiRequest write) {
    if (write.method().equals("POST")) {
      return Iterables.getOnlyElement(
          States.byPath(List.of(Json.parseObject(write.body()))).keySet());
    }
    Kind kind =
        Arrays.stream(Kind.values())
            .filter(each -> each.resource().equals(write.resource()))
            .findFirst()
            .orElseThrow();
    return States.path(new ObjectKey(kind, write.namespace(), write.name()));
  }

  private ApiClient caller(Vector vector) {
    String user = Json.string(vector.options(), "caller");
    if (user.isEmpty()) {
      return cluster.admin();
    }
    Identity identity = Identity.ofUser(user);

    for (int i = 0;
        !cluster.allows(
            identity,
            AccessRequest.to("create")
                .onResource(Kind.RBAC_GROUP, "rolebindings")
                .in(NAMESPACES[0]));
        i++) {
      assertThat(i).as("waiting for the rights of %s", user).isLessThan(3_000);
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(10));
    }
    return cluster.asUser(user);
  }

  private void create(String path, JsonObject object) {
    assertThat(send("POST", collection(States.key(path)), object.toString())).isPresent();
    if (Json.object(object, "metadata").has("deletionTimestamp")) {
      assertThat(send("DELETE", url(path), null)).isPresent();
    }
  }

  private Map<String, JsonObject> read(Set<String> paths) {
    return States.byPath(
        paths.stream().flatMap(path -> send("GET", url(path), null).stream()).toList());
  }

  private void remove(String path, JsonObject object) {
    if (Json.object(object, "metadata").has("finalizers")) {
      send("PATCH", url(path), "{\"metadata\":{\"finalizers\":null}}");
    }
    send("DELETE", url(path), null);
  }

  private static String url(String path) {
    ObjectKey key = States.key(path);
    return collection(key) + "/" + key.name();
  }

  private static String collection(ObjectKey key) {
    return PlainRequests.collection(key.kind(), key.namespace());
  }

  /** Sends a plain request as the admin. The result is empty if the object is not found. */
  private Optional<JsonObject> send(String method, String url, String body) {
    return Optional.of(PlainRequests.send(cluster.admin(), method, url, body))
        .filter(reply -> reply.status() != 404)
        .map(PlainRequests.Reply::json);
  }
}
