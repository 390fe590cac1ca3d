package io.github.rbacapply.examples;

import static io.github.rbacapply.testkit.assertions.RbacAssertions.assertThatRights;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.manifest.Manifests;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.testkit.Fault;
import io.github.rbacapply.testkit.FaultInjector;
import io.github.rbacapply.testkit.Installation;
import io.github.rbacapply.testkit.RealCluster;
import io.github.rbacapply.testkit.RecordedRequest;
import io.github.rbacapply.testkit.RequestRecorder;
import io.github.rbacapply.testkit.ShippedOperator;
import io.github.rbacapply.testkit.TestCluster;
import io.github.rbacapply.testkit.UsedRights;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * What both example operators must do, each as a process with its own account's token and only the
 * rights in its {@code deploy} folder. The tests of the rights come after those that use them.
 */
@RealCluster
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
public abstract class OperatorScenario {
  private static final String OPERATOR = "agent-operator";

  private static final String LATER_LEVEL = "Events";
  private static final String RBAC = "/apis/rbac.authorization.k8s.io/v1";
  private static final String WATCHED_NAMESPACE = "deploy/watched-namespace.yaml";
  private static final ShippedOperator CONFINED =
      ShippedOperator.from("deploy/rights.yaml", WATCHED_NAMESPACE);
  private static final ShippedOperator CLUSTER_WIDE =
      ShippedOperator.from("deploy/rights.yaml", "deploy/all-namespaces.yaml");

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

  /**
   * Returns the edits after which the operator lists the cluster-scoped {@code
   * clusteragents.example.com} as it starts, ignoring a failure, and cleans up in all namespaces.
   */
  protected abstract List<PlantedFault> kedaAndNifikopFaults();

  /** Returns the shipped rights that are needed on a path that no test here takes. */
  protected abstract List<Rule> untestedRights();

  /**
   * Leaves an Agent's objects as an earlier release made them, and returns whether there was one.
   */
  protected boolean applyAsAnEarlierRelease(TestCluster cluster, String namespace) {
    return false;
  }

  /** Returns the rights from which those for another Agent, in another namespace, are derived. */
  protected UsedRights generalised(UsedRights used) {
    return used;
  }

  /** Returns the rights that the operator does not use, but refuses to start without. */
  protected Bundle checkedAtStart() {
    return Bundle.of();
  }

  /** Checks what only this operator does for a ready Agent in {@code namespace}. */
  protected void checkItsOwnWork(TestCluster cluster, String namespace, OperatorProcess operator) {}

  @Test
  @Order(1)
  void inWatchedNamespaces_grantsHealsSwapsMovesAndCleansUp(TestCluster injected) throws Exception {
    String from = injected.newNamespace();
    String to = injected.newNamespace();
    String unwatched = injected.newNamespace();
    install(injected, CONFINED, from, to);
    assertThat(createAgent(from, "cluster-admin").code()).isEqualTo(422);
    createAgent(unwatched, "Pods").orThrow("create an Agent");
    Map<String, JsonElement> uids = installAsTheEarlierRelease(from);
    start(from + ", " + to);

    await("the new owner", () -> isReady(from));
    uids.forEach(
        (path, uid) -> {
          JsonObject metadata = Json.object(send("GET", path, null), "metadata");
          assertThat(metadata.get("uid")).isEqualTo(uid);
          assertThat(metadata.toString()).contains("Agent.example.com/" + from + "/default");
        });
    checkItsOwnWork(cluster, from, operator);
    heal(from);
    swap(from);
    idle(from);
    refuseALevelOfALaterRelease(from);

    stop();
    send("DELETE", agent(from), null);
    createAgent(to, "Pods").orThrow("create an Agent");
    assertThat(reads(from, "pods")).isTrue();
    start(from + ", " + to);
    await("access in the new namespace", () -> reads(to, "pods"));
    awaitNothingLeft(from);

    deleteDespiteAnOutage(to);
    assertThat(objects(unwatched)).isEmpty();
    send("DELETE", agent(unwatched), null);
    assertThat(recorder.requests())
        .noneMatch(request -> request.status() == 403)
        .filteredOn(
            request -> !request.namespace().isEmpty() && !request.resource().equals("leases"))
        .allMatch(request -> Set.of(from, to).contains(request.namespace()));

    // Losing its rights in one namespace must not block a finalizer in another.
    installation.expectDenials(request -> request.namespace().equals(from));
    send("DELETE", RBAC + "/namespaces/" + from + "/rolebindings/" + OPERATOR, null);
    grant(to);
    send("DELETE", agent(to), null);
    awaitNothingLeft(to);
  }

  @Test
  @Order(2)
  void inAllNamespaces_followsAMoveThatSkippedTheFinalizer(TestCluster injected) throws Exception {
    install(injected, CLUSTER_WIDE);
    String from = cluster.newNamespace();
    String to = cluster.newNamespace();
    start("*");
    grant(from);
    idle(from);

    stop();
    deleteSkippingTheFinalizer(from);
    createAgent(to, "Pods").orThrow("create an Agent");
    start("*");
    await("access in the new namespace", () -> reads(to, "pods"));
    awaitNothingLeft(from);

    send("DELETE", agent(to), null);
    awaitNothingLeft(to);
    assertThat(recorder.requests()).noneMatch(request -> request.status() == 403);
  }

  @Test
  @Order(3)
  void secondReplica_writesNothingUntilTheLeaderHasGone(TestCluster injected) throws Exception {
    String namespace = injected.newNamespace();
    install(injected, CONFINED, namespace);
    start(namespace);
    grant(namespace);
    OperatorProcess leader = operator;
    var second = new RequestRecorder();
    try {
      operator =
          OperatorProcess.start(
              main,
              Files.createDirectory(folder.resolve("second")),
              cluster.kubeconfig(second.wrap(installation.client())),
              cluster.namespace(),
              namespace);
      await(
          "the second replica to stand by",
          () ->
              second.requests().stream().filter(sent -> sent.resource().equals("leases")).count()
                  > 1);
      heal(namespace);
    } finally {
      leader.stop();
    }
    assertThat(second.requests())
        .filteredOn(sent -> sent.resource().matches("serviceaccounts|.*role.*"))
        .isNotEmpty()
        .noneMatch(RecordedRequest::isWrite);

    heal(namespace);
    send("DELETE", agent(namespace), null);
    awaitNothingLeft(namespace);
  }

  @Test
  void shippedRights_areWhatTheOperatorUsed() {

    assertThatRights(CONFINED).areSufficient();
    assertThatRights(CONFINED.usedRights().plus(CLUSTER_WIDE.usedRights()), CLUSTER_WIDE.bundle())
        .areSufficient()
        .areAllUsed(untestedRights().toArray(Rule[]::new));
  }

  @Test
  void derivedRights_runTheOperatorAndHaveNoVerbToSpare(TestCluster injected) throws Exception {
    for (UsedRights used : List.of(CONFINED.usedRights(), CLUSTER_WIDE.usedRights())) {
      Bundle least = used.toBundle(OPERATOR);
      assertThatRights(used, least).areSufficient().areAllUsed();
      assertThat(Bundles.withOneVerbLess(least))
          .hasSizeGreaterThan(10)
          .allSatisfy(
              less ->
                  assertThatThrownBy(() -> assertThatRights(used, less).areSufficient())
                      .hasMessageContaining("Add to "));
    }

    Bundle derived =
        Bundle.of(
                shipped("rights.yaml").objects().stream()
                    .filter(
                        each -> each instanceof Account || !each.key().name().startsWith(OPERATOR))
                    .toList())
            .plus(generalised(CONFINED.usedRights()).toBundle(OPERATOR))
            .plus(checkedAtStart());
    String namespace = injected.newNamespace();
    install(injected, ShippedOperator.from(write(derived)), namespace);
    start(namespace);
    grant(namespace);
    heal(namespace);
    swap(namespace);
    send("DELETE", agent(namespace), null);
    awaitNothingLeft(namespace);
    assertThat(recorder.requests()).noneMatch(request -> request.status() == 403);
  }

  @Test
  void plantedFaults_areEachNamed(TestCluster injected) throws Exception {
    PlantedFault.compile(kedaAndNifikopFaults(), main, folder);
    // As in KEDA, the role has the cluster-scoped resource, and only RoleBindings grant the role.
    var rules = new ArrayList<>(shippedRole().rules());
    rules.add(Rule.onResource("example.com", "clusteragents", "list"));
    Bundle rights =
        Bundles.without(shipped("rights.yaml"), shippedRole().key())
            .plus(Bundle.of(shippedRole().withRules(rules)));
    ShippedOperator faulty = ShippedOperator.from(write(rights), WATCHED_NAMESPACE);
    String namespace = injected.newNamespace();
    install(injected, faulty, namespace);
    start(namespace);
    grant(namespace);
    send("DELETE", agent(namespace), null);
    await(
        "a denied cleanup",
        () ->
            recorder.requests().stream()
                .anyMatch(sent -> sent.status() == 403 && sent.resource().equals("rolebindings")));
    stop();

    assertThatThrownBy(() -> assertThatRights(faulty).areSufficient())
        .hasMessageContainingAll(
            "list clusteragents -> 403",
            "may not list clusteragents.example.com cluster-wide: RoleBinding/%s/%s has a matching rule, but a RoleBinding grants only inside its namespace"
                .formatted(namespace, OPERATOR),
            "- {apiGroups: [\"example.com\"], resources: [\"clusteragents\"], verbs: [\"list\"]}")
        .hasMessageFindingMatch(
            "list rolebindings .*-> 403\n.*cluster-wide.* The request spans all namespaces");
    installation.expectDenials(request -> request.namespace().isEmpty());
    deleteSkippingTheFinalizer(namespace);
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

  /** Leaves an Agent whose objects have the owner without a kind, and returns their UIDs. */
  private Map<String, JsonElement> installAsTheEarlierRelease(String namespace) {
    createAgent(namespace, "Pods").orThrow("create an Agent");
    if (!applyAsAnEarlierRelease(cluster, namespace)) {
      return Map.of();
    }
    return Maps.toMap(
        List.of(
            binding(namespace),
            "/api/v1/namespaces/" + namespace + "/serviceaccounts/" + objectName),
        path -> Json.object(send("GET", path, null), "metadata").get("uid"));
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
    JsonElement subjects = send("GET", binding(namespace), null).get("subjects");
    JsonObject edited = send("GET", binding(namespace), null);
    edited.add("subjects", JsonParser.parseString("[{kind: User, name: intruder}]"));
    send("PUT", binding(namespace), edited);
    await(
        "the edit to be undone",
        () -> subjects.equals(send("GET", binding(namespace), null).get("subjects")));

    send("DELETE", binding(namespace), null);
    await("the binding to return", () -> exists(binding(namespace)) && reads(namespace, "pods"));
  }

  private void swap(String namespace) {
    var swapping = new AtomicBoolean(true);
    var answers = new ConcurrentLinkedQueue<Boolean>();
    recorder.afterEach(
        request -> {
          if (swapping.get() && request.resource().equals("rolebindings")) {
            answers.add(reads(namespace, "pods"));
          }
        });
    editSpec(namespace, "access", "PodsAndLogs");
    await(
        "the new role",
        () -> {
          answers.add(reads(namespace, "pods"));
          return isReady(namespace) && reads(namespace, "pods/log");
        });
    swapping.set(false);
    assertThat(answers).hasSizeGreaterThan(4).containsOnly(true);
    assertThat(objects(namespace)).containsExactly(objectName, objectName);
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

  private void install(TestCluster injected, ShippedOperator shipped, String... watched)
      throws IOException {
    cluster = injected;
    // As after a rollback of the operator, which leaves the later CRD in place.
    String crd =
        Files.readString(Path.of("deploy", "crd.yaml"))
            .replace("enum: [", "enum: [" + LATER_LEVEL + ", ");
    cluster.install(Files.writeString(folder.resolve("crd.yaml"), crd).toString());
    installation = shipped.installIn(cluster, watched);
  }

  private void start(String watchNamespace) throws IOException {
    String kubeconfig = cluster.kubeconfig(recorder.wrap(faults.wrap(installation.client())));
    operator = OperatorProcess.start(main, folder, kubeconfig, cluster.namespace(), watchNamespace);
  }

  @AfterEach
  void stop() throws InterruptedException {
    if (operator != null) {
      operator.stop();
      // Or the next process would wait for it to expire.
      var unused = Clients.send(cluster.admin(), "DELETE", lease(), null);
    }
  }

  protected static Bundle shipped(String file) {
    return Manifests.read(Path.of("deploy", file)).bundle();
  }

  protected static Role shippedRole() {
    return (Role) CONFINED.bundle().find(ObjectKey.clusterRole(OPERATOR)).orElseThrow();
  }

  private String write(Bundle bundle) throws IOException {
    return Files.writeString(folder.resolve("rights.yaml"), Manifests.toYaml(bundle)).toString();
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
