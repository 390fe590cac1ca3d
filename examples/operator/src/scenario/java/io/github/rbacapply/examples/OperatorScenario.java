package io.github.rbacapply.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.manifest.Manifests;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.testkit.Fault;
import io.github.rbacapply.testkit.FaultInjector;
import io.github.rbacapply.testkit.Installation;
import io.github.rbacapply.testkit.RealCluster;
import io.github.rbacapply.testkit.RecordedRequest;
import io.github.rbacapply.testkit.RequestRecorder;
import io.github.rbacapply.testkit.ShippedOperator;
import io.github.rbacapply.testkit.TestCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What both example operators must do besides pass their {@code OperatorCheck}, each as a process
 * with its own account's token and only the rights in its {@code deploy} folder.
 */
@RealCluster
public abstract class OperatorScenario {
  private static final String OPERATOR = "agent-operator";

  private static final String LATER_LEVEL = "Events";
  private static final String RBAC = "/apis/rbac.authorization.k8s.io/v1";

  private final Class<?> main;
  private final String objectName;
  private final RequestRecorder recorder = new RequestRecorder();
  private final FaultInjector faults = new FaultInjector();
  @TempDir Path folder;
  private TestCluster cluster;
  private Installation installation;
  private OperatorProcess operator;

  /** {@code objectName} is that of the account and the RoleBinding of an Agent named "default". */
  protected OperatorScenario(Class<?> main, String objectName) {
    this.main = main;
    this.objectName = objectName;
  }

  /** Checks what only this operator does for a ready Agent in {@code namespace}. */
  protected void checkItsOwnWork(TestCluster cluster, String namespace, OperatorProcess operator) {}

  @Test
  void twoReplicas_handOverAndCopeWithWhatIsAmiss(TestCluster injected) throws Exception {
    String from = injected.newNamespace();
    String to = injected.newNamespace();
    String unwatched = injected.newNamespace();
    install(injected, from, to);
    assertThat(createAgent(from, "cluster-admin").code()).isEqualTo(422);
    createAgent(unwatched, "Pods").orThrow("create an Agent");

    operator = start(folder, recorder, from + ", " + to);
    grant(from);
    checkItsOwnWork(cluster, from, operator);
    idle(from);
    refuseALevelOfALaterRelease(from);
    grant(to);
    deleteDespiteAnOutage(to);
    grant(to);

    var second = new RequestRecorder();
    OperatorProcess leader = operator;
    try {
      operator = start(Files.createDirectory(folder.resolve("second")), second, from + ", " + to);
      await(
          "the second replica to stand by",
          () ->
              second.requests().stream().filter(sent -> sent.resource().equals("leases")).count()
                  > 1);
      heal(to);
    } finally {
      leader.stop();
    }
    assertThat(second.requests())
        .filteredOn(sent -> sent.resource().matches("serviceaccounts|.*role.*"))
        .isNotEmpty()
        .noneMatch(RecordedRequest::isWrite);

    deleteSkippingTheFinalizer(from);
    // Or the second would wait for it to expire.
    send("DELETE", lease(), null);
    heal(to);
    awaitNothingLeft(from);

    assertThat(objects(unwatched)).isEmpty();
    send("DELETE", agent(unwatched), null);
    assertThat(Iterables.concat(recorder.requests(), second.requests()))
        .noneMatch(request -> request.status() == 403)
        .filteredOn(
            request -> !request.namespace().isEmpty() && !request.resource().equals("leases"))
        .allMatch(request -> Set.of(from, to).contains(request.namespace()));

    // Losing its rights in one namespace must not block a finalizer in another.
    installation.expectDenials(request -> request.namespace().equals(from));
    send("DELETE", RBAC + "/namespaces/" + from + "/rolebindings/" + OPERATOR, null);
    send("DELETE", agent(to), null);
    awaitNothingLeft(to);
  }

  private void deleteSkippingTheFinalizer(String namespace) {
    send("DELETE", agent(namespace), null);
    JsonObject terminating = send("GET", agent(namespace), null);
    terminating.getAsJsonObject("metadata").remove("finalizers");
    send("PUT", agent(namespace), terminating);
  }

  private void grant(String namespace) {
    createAgent(namespace, "Pods").orThrow("create an Agent");
    await("access", () -> reads(namespace, "pods") && isReady(namespace));
    assertThat(reads(namespace, "pods/log")).isFalse();
  }

  private void refuseALevelOfALaterRelease(String namespace) {
    editSpec(namespace, "access", LATER_LEVEL);
    await(
        "the condition for invalid input",
        () ->
            send("GET", agent(namespace), null).get("status").toString().contains("InvalidInput"));
    assertThat(isReady(namespace)).isFalse();
  }

  private void heal(String namespace) {
    send("DELETE", binding(namespace), null);
    await("the binding to return", () -> exists(binding(namespace)) && reads(namespace, "pods"));
  }

  private void idle(String namespace) {
    await("the informers to catch up", () -> rbacRequestsOfOneReconcile(namespace).isEmpty());
    int before = recorder.requests().size();
    Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
    assertThat(rbacRequestsSince(before)).isEmpty();
    assertThat(rbacRequestsOfOneReconcile(namespace)).isEmpty();
  }

  private void deleteDespiteAnOutage(String namespace) {
    await("the status", () -> isReady(namespace));
    // A call gives up on this fault at once, and asks to be repeated in a few seconds.
    faults
        .on(request -> request.verb().equals("delete"))
        .always()
        .inject(Fault.expiredContinueToken());
    send("DELETE", agent(namespace), null);
    await(
        "a second attempt at cleaning up",
        () ->
            faults.faulted().stream()
                    .filter(request -> request.resource().equals("rolebindings"))
                    .count()
                >= 2);
    assertThat(exists(agent(namespace))).as("the finalizer holds").isTrue();
    faults.clear();
    awaitNothingLeft(namespace);
  }

  private List<RecordedRequest> rbacRequestsOfOneReconcile(String namespace) {
    int before = recorder.requests().size();
    editSpec(namespace, "description", "edit " + UUID.randomUUID());
    await("a reconcile", () -> isReady(namespace));
    return rbacRequestsSince(before);
  }

  private List<RecordedRequest> rbacRequestsSince(int count) {
    return recorder.requests().stream()
        .skip(count)
        .filter(
            request ->
                request.resource().matches("serviceaccounts|.*role.*")
                    && !request.verb().equals("watch"))
        .toList();
  }

  private void awaitNothingLeft(String namespace) {
    await(
        "the cleanup",
        () ->
            !exists(agent(namespace)) && objects(namespace).isEmpty() && !reads(namespace, "pods"));
  }

  private void install(TestCluster injected, String... watched) throws IOException {
    cluster = injected;
    // As after a rollback of the operator, which leaves the later CRD in place.
    String crd =
        Files.readString(Path.of("deploy", "crd.yaml"))
            .replace("enum: [", "enum: [" + LATER_LEVEL + ", ");
    cluster.install(Files.writeString(folder.resolve("crd.yaml"), crd).toString());
    installation =
        ShippedOperator.from("deploy/rights.yaml", "deploy/watched-namespace.yaml")
            .installIn(cluster, watched);
  }

  private OperatorProcess start(Path own, RequestRecorder requests, String watchNamespace)
      throws IOException {
    String kubeconfig = cluster.kubeconfig(requests.wrap(faults.wrap(installation.client())));
    return OperatorProcess.start(main, own, kubeconfig, cluster.namespace(), watchNamespace);
  }

  @AfterEach
  void stop() throws InterruptedException {
    if (operator != null) {
      operator.stop();
    }
  }

  protected static Bundle shipped(String file) {
    return Manifests.read(Path.of("deploy", file)).bundle();
  }

  private Clients.Reply createAgent(String namespace, String access) {
    String agent =
        "{apiVersion: 'example.com/v1', kind: Agent, metadata: {name: default}, spec: {access: '%s'}}"
            .formatted(access);
    return Clients.send(
        cluster.admin(),
        "POST",
        agents(namespace),
        JsonParser.parseString(agent).getAsJsonObject());
  }

  private void editSpec(String namespace, String field, String value) {
    await(
        "an edit without a conflict",
        () -> {
          JsonObject agent = send("GET", agent(namespace), null);
          agent.getAsJsonObject("spec").addProperty(field, value);
          return Clients.send(cluster.admin(), "PUT", agent(namespace), agent).code() == 200;
        });
  }

  private boolean isReady(String namespace) {
    JsonObject agent = send("GET", agent(namespace), null);
    return Json.objects(Json.object(agent, "status"), "conditions").stream()
        .anyMatch(
            condition ->
                Json.string(condition, "status").equals("True")
                    && Json.integer(condition, "observedGeneration")
                        == Json.integer(Json.object(agent, "metadata"), "generation"));
  }

  private boolean reads(String namespace, String resource) {
    return cluster.allows(
        Identity.ofAccount(namespace, objectName),
        AccessRequest.to("get").onResource("", resource).in(namespace));
  }

  /** Returns the names of the accounts and bindings that neither the test nor Kubernetes made. */
  private List<String> objects(String namespace) {
    return Stream.of("/api/v1/namespaces/%s/serviceaccounts", RBAC + "/namespaces/%s/rolebindings")
        .flatMap(
            path ->
                Json.objects(send("GET", path.replace("%s", namespace), null), "items").stream())
        .map(item -> Json.string(Json.object(item, "metadata"), "name"))
        .filter(name -> !name.startsWith(OPERATOR) && !name.equals("default"))
        .toList();
  }

  private String lease() {
    return "/apis/coordination.k8s.io/v1/namespaces/" + cluster.namespace() + "/leases/" + OPERATOR;
  }

  private static String agents(String namespace) {
    return "/apis/example.com/v1/namespaces/" + namespace + "/agents";
  }

  private static String agent(String namespace) {
    return agents(namespace) + "/default";
  }

  private String binding(String namespace) {
    return RBAC + "/namespaces/" + namespace + "/rolebindings/" + objectName;
  }

  private boolean exists(String path) {
    return Clients.send(cluster.admin(), "GET", path, null).code() != 404;
  }

  private JsonObject send(String method, String path, JsonObject body) {
    return Clients.send(cluster.admin(), method, path, body).orThrow(method + " " + path);
  }

  private void await(String what, BooleanSupplier condition) {
    operator.await(what, condition);
  }
}
