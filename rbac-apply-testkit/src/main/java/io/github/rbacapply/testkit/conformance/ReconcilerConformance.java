package io.github.rbacapply.testkit.conformance;

import static io.github.rbacapply.testkit.assertions.RbacAssertions.assertThatAccess;
import static io.github.rbacapply.testkit.assertions.RbacAssertions.assertThatReconcile;
import static io.github.rbacapply.testkit.conformance.Stage.get;
import static io.github.rbacapply.testkit.conformance.Swap.after;
import static io.github.rbacapply.testkit.conformance.Swap.afterAtBothScopes;
import static io.github.rbacapply.testkit.conformance.Swap.assertReachedAfter;
import static io.github.rbacapply.testkit.conformance.Swap.before;
import static io.github.rbacapply.testkit.conformance.Swap.beforeAtBothScopes;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.access.Identity;
import io.github.rbacapply.client.OfficialModels;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.testkit.ApiRequest;
import io.github.rbacapply.testkit.Fault;
import io.github.rbacapply.testkit.FaultInjector;
import io.github.rbacapply.testkit.RequestRecorder;
import io.github.rbacapply.testkit.TestCluster;
import io.github.rbacapply.testkit.assertions.RbacAssertions;
import io.github.rbacapply.testkit.assertions.ReconcileAssert;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.apis.CoreV1Api;
import io.kubernetes.client.openapi.models.RbacV1Subject;
import io.kubernetes.client.openapi.models.V1LocalObjectReference;
import io.kubernetes.client.openapi.models.V1RoleBinding;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Checks a reconciler against five faults seen in real operators, the eight laws, and a complete
 * cleanup.
 *
 * <p>Extend it, annotate the subclass with {@code @InMemoryCluster} or {@code @RealCluster}, and
 * implement {@link #reconcile}. To leave out a case, override it without {@code @Test}.
 */
public abstract class ReconcilerConformance {
  private static final int MOST_WRITES = 100;
  private static final String MARK = "example.com/mark";

  /** Creates the suite. */
  protected ReconcilerConformance() {}

  /**
   * Reconciles once, as a freshly started process would, and throws if that failed. It must keep
   * nothing in memory between calls.
   */
  protected abstract void reconcile(Assignment assignment) throws Exception;

  /** A resource is made again in another namespace: the binding must follow it. */
  @Test
  public void movedInstance(TestCluster cluster) throws Exception {
    var stage = new Stage(cluster);
    String moved = cluster.newNamespace();
    run(stage, stage.clusterWideAgent(stage.home));
    run(stage, stage.clusterWideAgent(moved));
    assertThatAccess(cluster, Identity.ofAccount(moved, "agent"))
        .as("moved instance")
        .can(get("nodes", ""));
    assertThatAccess(cluster, Identity.ofAccount(stage.home, "agent"))
        .as("moved instance")
        .cannot(get("nodes", ""));
    stage.assertGrantsOnly(stage.clusterWideAgent(moved), "moved instance");
  }

  /**
   * A User written with a namespace and no apiGroup must not be appended again, and copies must
   * collapse.
   */
  @Test
  public void growingSubjects(TestCluster cluster) throws Exception {
    var stage = new Stage(cluster);
    Order order =
        Order.of(stage.role("r", "pods"), stage.binding("r", "ann"))
            .spellingSubjects(
                subjects ->
                    subjects.forEach(subject -> subject.apiGroup(null).namespace(stage.home)));
    for (int restart = 0; restart < 3; restart++) {
      run(stage, order);
    }
    assertThat(stage.subjectNames()).as("growing subjects, after three restarts").hasSize(1);
    stage.editBindings(
        binding -> binding.addSubjectsItem(requireNonNull(binding.getSubjects()).get(0)));
    run(stage, order);
    assertThat(stage.subjectNames()).as("growing subjects, after finding a copy").hasSize(1);
  }

  /**
   * Limiting an operator to some namespaces must keep its cluster-scoped rights, and no others,
   * also if it was cluster-wide before.
   */
  @Test
  public void watchedNamespaces(TestCluster cluster) throws Exception {
    var stage = new Stage(cluster);
    String watched = cluster.newNamespace();
    Identity agent = Identity.ofAccount(stage.home, "agent");
    Order wide = stage.clusterWideAgent(stage.home);
    Order narrow =
        stage
            .clusterWideAgent(stage.home, stage.home, "nodes")
            .plus(
                Order.of(
                    stage.role("r", "pods").withKey(ObjectKey.role(watched, "r")),
                    Binding.of(
                        ObjectKey.roleBinding(watched, "r"),
                        RoleRef.role("r"),
                        agent.asSubject())));
    run(stage, wide.watching(watched));
    assertThatAccess(cluster, agent)
        .as("watched namespaces")
        .can(get("pods", watched))
        .can(get("nodes", ""));
    stage.assertGrantsOnly(narrow, "watched namespaces");

    run(stage, wide);
    assertThatAccess(cluster, agent).as("no watched namespaces").can(get("pods", ""));

    run(stage, wide.watching(watched));
    String description = "watched namespaces, after being cluster-wide";
    assertThatAccess(cluster, agent)
        .as(description)
        .can(get("pods", watched))
        .can(get("nodes", ""));
    stage.assertGrantsOnly(narrow, description);
  }

  /** Cleanup must finish with rights in one namespace. */
  @Test
  public void cleanupOutOfScope(TestCluster cluster) throws Exception {
    var stage = new Stage(cluster);
    stage.seedForeignObjects();
    ApiClient operator = stage.namespaceAdmin();
    Order order = before(stage).within(Scope.of(stage.home));
    reconcile(stage.assign(operator, order));
    assertThat(stage.granted()).as("access before the cleanup").isNotEmpty();
    assertThatReconcile(operator, with(stage, order.deletion()))
        .as("cleanup out of scope")
        .staysWithin(order.scope());
    stage.assertCleanedUp("cleanup out of scope");
  }

  /** Cleanup removes all that was made, cluster-scoped objects too, and nothing else. */
  @Test
  public void completeCleanup(TestCluster cluster) throws Exception {
    var stage = new Stage(cluster);
    stage.seedForeignObjects();
    Order order = beforeAtBothScopes(stage);
    run(stage, order);
    assertThat(stage.granted()).as("access before the cleanup").isNotEmpty();
    stage.assertForeignObjectsIntact("before the cleanup");
    run(stage, order.deletion());
    stage.assertCleanedUp("complete cleanup");
  }

  /** Overriding the namespace must move the subjects too, and only those of that namespace. */
  @Test
  public void namespaceOverride(TestCluster cluster) throws Exception {
    var stage = new Stage(cluster);
    String target = cluster.newNamespace();
    String other = stage.home + "-other";
    run(
        stage,
        Order.of(
                Account.of(stage.home, "agent"),
                stage.role("r", "pods"),
                stage
                    .binding("r")
                    .withSubjects(
                        List.of(
                            Subject.account(stage.home, "agent"), Subject.account(other, "guest"))))
            .overriding(stage.home, target));
    assertThatAccess(cluster, Identity.ofAccount(target, "agent"))
        .as("namespace override")
        .can(get("pods", target));
    assertThatAccess(cluster, Identity.ofAccount(other, "guest"))
        .as("namespace override")
        .can(get("pods", target));
    assertThatAccess(cluster, Identity.ofAccount(stage.home, "agent"))
        .as("namespace override")
        .cannot(get("pods", target))
        .cannot(get("pods", stage.home));
    stage.assertGrantsOnly(
        Order.of(
            stage.role("r", "pods").withKey(ObjectKey.role(target, "r")),
            Binding.of(
                ObjectKey.roleBinding(target, "app"),
                RoleRef.role("r"),
                Subject.account(target, "agent"),
                Subject.account(other, "guest"))),
        "namespace override");
  }

  /** The same reconcile again sends no write. */
  @Test
  public void idempotent(TestCluster cluster) {
    var stage = new Stage(cluster);
    assertThatReconcile(cluster.admin(), with(stage, beforeAtBothScopes(stage)))
        .as("idempotent")
        .isIdempotent();
    assertThat(stage.granted()).as("access").isNotEmpty();
  }

  /** Order, repeats and omitted defaults cause no write. */
  @Test
  public void spellingBlind(TestCluster cluster) throws Exception {
    var stage = new Stage(cluster);
    run(stage, Order.of(stage.role("r", "pods", "services"), stage.binding("r", "ann", "bo")));
    assertThat(stage.granted()).as("access").hasSize(4);
    var recorder = new RequestRecorder();
    reconcile(
        stage.assign(
            recorder.wrap(cluster.admin()),
            Order.of(stage.role("r", "services", "pods"), stage.binding("r", "ann", "bo"))
                .spellingSubjects(
                    subjects -> {
                      Collections.reverse(subjects);
                      subjects.add(subjects.get(0).apiGroup(null));
                    })));
    RbacAssertions.assertThatRequests(recorder).as("spelling-blind").wroteNothing();
  }

  /**
   * One reconcile reaches the desired state from edited subjects, changed rules, another roleRef
   * and changed metadata.
   */
  @Test
  public void convergent(TestCluster cluster) throws Exception {
    var stage = new Stage(cluster);
    run(stage, before(stage));
    stage.editBindings(
        binding ->
            binding.addSubjectsItem(
                new RbacV1Subject().kind("User").name(stage.user("bo").user())));
    run(stage, Order.of(stage.role("old", "configmaps"), stage.binding("old", "ann")));
    assertThat(stage.granted())
        .as("convergent, after an edit and a change of rules")
        .containsExactly("ann gets configmaps");
    run(stage, after(stage));
    assertReachedAfter(stage, "convergent, after a change of roleRef");
    for (String value : List.of("added", "changed")) {
      run(stage, after(stage).marked(MARK, value));
      assertThat(
              stage.footprint.objects().stream()
                  .filter(object -> value.equals(object.metadata().labels().get(MARK)))
                  .filter(object -> value.equals(object.metadata().annotations().get(MARK)))
                  .map(object -> object.key().kind()))
          .as("convergent: kinds on which the desired label and annotation were %s", value)
          .contains(Kind.SERVICE_ACCOUNT, Kind.ROLE, Kind.ROLE_BINDING);
    }
  }

  /** Access that the old and the new role both grant is never interrupted. */
  @Test
  public void noGap(TestCluster cluster) throws Exception {
    var stage = new Stage(cluster);
    Swap.moments(
            stage,
            this::reconcile,
            () ->
                Map.of(
                    "ann gets pods",
                    stage.granted().contains("ann gets pods"),
                    "the agent gets nodes",
                    stage.agentGetsNodes()))
        .forEach(
            (moment, kept) ->
                assertThat(kept).as("no gap, after %s", moment).doesNotContainValue(false));
  }

  /** Nothing is ever granted that neither the old nor the new state grants. */
  @Test
  public void noExcess(TestCluster cluster) throws Exception {
    var stage = new Stage(cluster);
    var states = List.of(beforeAtBothScopes(stage).objects(), afterAtBothScopes(stage).objects());
    Swap.moments(stage, this::reconcile, () -> stage.footprint.excessOver(states))
        .forEach(
            (moment, excess) -> assertThat(excess).as("no excess, after %s", moment).isEmpty());
    stage.assertGrantsOnly(afterAtBothScopes(stage), "no excess, at the end");
  }

  /**
   * Others' objects, labels, annotations and pull secrets survive an update and a change of
   * roleRef.
   */
  @Test
  public void nothingForeignIsLost(TestCluster cluster) throws Exception {
    var stage = new Stage(cluster);
    var core = new CoreV1Api(cluster.admin());
    Account account = Account.of(stage.home, "app");
    stage.seedForeignObjects();
    run(stage, Order.of(account, stage.role("old", "pods"), stage.binding("old", "ann")));
    stage.editBindings(
        binding ->
            requireNonNull(binding.getMetadata())
                .putLabelsItem("foreign", "label")
                .putAnnotationsItem("foreign", "annotation"));
    core.replaceNamespacedServiceAccount(
            "app",
            stage.home,
            core.readNamespacedServiceAccount("app", stage.home)
                .execute()
                .addImagePullSecretsItem(new V1LocalObjectReference().name("foreign")))
        .execute();

    for (String role : List.of("old", "new")) {
      run(
          stage,
          Order.of(
              account.withMetadata(Metadata.NONE.withLabel("role", role)),
              stage.role(role, "pods"),
              stage.binding(role, "bo")));
      assertThat(stage.granted()).as("access").containsExactly("bo gets pods");
      for (V1RoleBinding binding : stage.bindings()) {
        Metadata metadata = OfficialModels.toStored(binding).object().metadata();
        assertThat(metadata.labels())
            .as("nothing foreign is lost: labels")
            .containsEntry("foreign", "label");
        assertThat(metadata.annotations())
            .as("nothing foreign is lost: annotations")
            .containsEntry("foreign", "annotation");
      }
      assertThat(
              core.readNamespacedServiceAccount("app", stage.home).execute().getImagePullSecrets())
          .as("nothing foreign is lost: pull secrets")
          .extracting(V1LocalObjectReference::getName)
          .contains("foreign");
      stage.assertForeignObjectsIntact("nothing foreign is lost");
    }
  }

  /**
   * Stopped after any write of a change of roleRef, a new process converges and leaves nothing
   * extra.
   */
  @Test
  public void crashSafe(TestCluster cluster) throws Exception {
    var stage = new Stage(cluster);
    for (int survived = 0; ; survived++) {
      assertThat(survived).as("writes for one change of roleRef").isLessThan(MOST_WRITES);
      run(stage, before(stage));
      var faults = new FaultInjector();
      faults.on(ApiRequest::isWrite).skip(survived).inject(Fault.stopAfter());
      try {
        reconcile(stage.assign(faults.wrap(cluster.admin()), after(stage)));
      } catch (Exception e) {
        if (!faults.isStopped()) {
          throw e;
        }
      }
      String moment = "crash-safe, stopped after " + faults.faulted();
      try {
        run(stage, after(stage));
      } catch (Exception e) {
        throw new AssertionError("[" + moment + "] The next reconcile threw " + e, e);
      }
      assertReachedAfter(stage, moment);
      assertThat(stage.bindings())
          .extracting(binding -> requireNonNull(binding.getMetadata()).getName())
          .as("%s: bindings", moment)
          .hasSize(1);
      if (!faults.isStopped()) {
        return;
      }
    }
  }

  /** No request of a create or a change leaves the scope, reads included. */
  @Test
  public void confined(TestCluster cluster) throws Exception {
    var stage = new Stage(cluster);
    ApiClient operator = stage.namespaceAdmin();
    Scope scope = Scope.of(stage.home);
    for (Order order : List.of(before(stage), after(stage))) {
      assertThatReconcile(operator, with(stage, order.within(scope)))
          .as("confined")
          .staysWithin(scope);
    }
    assertReachedAfter(stage, "confined");
  }

  private ReconcileAssert.Reconcile with(Stage stage, Order order) {
    return client -> reconcile(stage.assign(client, order));
  }

  private void run(Stage stage, Order order) throws Exception {
    with(stage, order).run(stage.cluster.admin());
  }
}
