package io.github.rbacapply.testkit.conformance;

import static io.github.rbacapply.testkit.assertions.RbacAssertions.assertThatAccess;
import static io.github.rbacapply.testkit.assertions.RbacAssertions.assertThatReconcile;
import static io.github.rbacapply.testkit.conformance.CaseFixture.get;
import static io.github.rbacapply.testkit.conformance.Swap.after;
import static io.github.rbacapply.testkit.conformance.Swap.afterAtBothScopes;
import static io.github.rbacapply.testkit.conformance.Swap.assertReachedAfter;
import static io.github.rbacapply.testkit.conformance.Swap.before;
import static io.github.rbacapply.testkit.conformance.Swap.beforeAtBothScopes;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.access.Identity;
import io.github.rbacapply.client.OfficialModels;
import io.github.rbacapply.internal.testkit.state.Grants;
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
import org.junit.jupiter.api.Test;

/**
 * Checks a reconciler against five faults seen in real operators, the eight laws, and a complete
 * cleanup.
 *
 * <p>Extend it, annotate the subclass with {@code @InMemoryCluster} or {@code @RealCluster}, and
 * implement {@link #reconcile}. To leave out a case, override it without {@code @Test}.
 *
 * <pre>
 * &#64;InMemoryCluster
 * class MyReconcilerTest extends ReconcilerConformance {
 *   &#64;Override
 *   protected void reconcile(Assignment assignment) throws Exception {
 *     var reconciler = new MyReconciler(assignment.client(), assignment.scope());
 *     if (assignment.isDeleted()) {
 *       reconciler.cleanUp(assignment.instance());
 *     } else {
 *       reconciler.apply(assignment.instance(), assignment.objects(),
 *           assignment.namespaceOverrides(), assignment.watchedNamespaces());
 *     }
 *   }
 * }
 * </pre>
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
    var fixture = new CaseFixture(cluster);
    String moved = cluster.newNamespace();
    run(fixture, fixture.clusterWideAgent(fixture.home));
    run(fixture, fixture.clusterWideAgent(moved));
    assertThatAccess(cluster, Identity.ofAccount(moved, "agent"))
        .as("moved instance")
        .can(get("nodes", ""));
    assertThatAccess(cluster, Identity.ofAccount(fixture.home, "agent"))
        .as("moved instance")
        .cannot(get("nodes", ""));
    fixture.assertGrantsOnly(fixture.clusterWideAgent(moved), "moved instance");
  }

  /**
   * A User written with a namespace and no apiGroup must not be appended again, and copies must
   * collapse.
   */
  @Test
  public void growingSubjects(TestCluster cluster) throws Exception {
    var fixture = new CaseFixture(cluster);
    Order order =
        Order.of(fixture.role("r", "pods"), fixture.binding("r", "ann"))
            .spellingSubjects(
                subjects ->
                    subjects.forEach(subject -> subject.apiGroup(null).namespace(fixture.home)));
    for (int restart = 0; restart < 3; restart++) {
      run(fixture, order);
    }
    assertThat(fixture.subjectNames()).as("growing subjects, after three restarts").hasSize(1);
    fixture.editBindings(
        binding -> binding.addSubjectsItem(requireNonNull(binding.getSubjects()).get(0)));
    run(fixture, order);
    assertThat(fixture.subjectNames()).as("growing subjects, after finding a copy").hasSize(1);
  }

  /**
   * Limiting an operator to some namespaces must keep its cluster-scoped rights, and no others,
   * also if it was cluster-wide before.
   */
  @Test
  public void watchedNamespaces(TestCluster cluster) throws Exception {
    var fixture = new CaseFixture(cluster);
    String watched = cluster.newNamespace();
    Identity agent = Identity.ofAccount(fixture.home, "agent");
    Order wide = fixture.clusterWideAgent(fixture.home);
    Order narrow =
        fixture
            .clusterWideAgent(fixture.home, fixture.home, "nodes")
            .plus(
                Order.of(
                    fixture.role("r", "pods").withKey(ObjectKey.role(watched, "r")),
                    Binding.of(
                        ObjectKey.roleBinding(watched, "r"),
                        RoleRef.role("r"),
                        agent.asSubject())));
    run(fixture, wide.watching(watched));
    assertThatAccess(cluster, agent)
        .as("watched namespaces")
        .can(get("pods", watched))
        .can(get("nodes", ""));
    fixture.assertGrantsOnly(narrow, "watched namespaces");

    run(fixture, wide);
    assertThatAccess(cluster, agent).as("no watched namespaces").can(get("pods", ""));

    run(fixture, wide.watching(watched));
    String description = "watched namespaces, after being cluster-wide";
    assertThatAccess(cluster, agent)
        .as(description)
        .can(get("pods", watched))
        .can(get("nodes", ""));
    fixture.assertGrantsOnly(narrow, description);
  }

  /** Cleanup must finish with rights in one namespace. */
  @Test
  public void cleanupOutOfScope(TestCluster cluster) throws Exception {
    var fixture = new CaseFixture(cluster);
    fixture.seedForeignObjects();
    ApiClient operator = fixture.namespaceAdmin();
    Order order = before(fixture).within(Scope.of(fixture.home));
    reconcile(fixture.assign(operator, order));
    assertThat(fixture.granted()).as("access before the cleanup").isNotEmpty();
    assertThatReconcile(operator, with(fixture, order.deletion()))
        .as("cleanup out of scope")
        .staysWithin(order.scope());
    fixture.assertCleanedUp("cleanup out of scope");
  }

  /** Cleanup removes all that was made, cluster-scoped objects too, and nothing else. */
  @Test
  public void completeCleanup(TestCluster cluster) throws Exception {
    var fixture = new CaseFixture(cluster);
    fixture.seedForeignObjects();
    Order order = beforeAtBothScopes(fixture);
    run(fixture, order);
    assertThat(fixture.granted()).as("access before the cleanup").isNotEmpty();
    fixture.assertForeignObjectsIntact("before the cleanup");
    run(fixture, order.deletion());
    fixture.assertCleanedUp("complete cleanup");
  }

  /** Overriding the namespace must move the subjects too, and only those of that namespace. */
  @Test
  public void namespaceOverride(TestCluster cluster) throws Exception {
    var fixture = new CaseFixture(cluster);
    String target = cluster.newNamespace();
    String other = fixture.home + "-other";
    run(
        fixture,
        Order.of(
                Account.of(fixture.home, "agent"),
                fixture.role("r", "pods"),
                fixture
                    .binding("r")
                    .withSubjects(
                        List.of(
                            Subject.account(fixture.home, "agent"),
                            Subject.account(other, "guest"))))
            .overriding(fixture.home, target));
    assertThatAccess(cluster, Identity.ofAccount(target, "agent"))
        .as("namespace override")
        .can(get("pods", target));
    assertThatAccess(cluster, Identity.ofAccount(other, "guest"))
        .as("namespace override")
        .can(get("pods", target));
    assertThatAccess(cluster, Identity.ofAccount(fixture.home, "agent"))
        .as("namespace override")
        .cannot(get("pods", target))
        .cannot(get("pods", fixture.home));
    fixture.assertGrantsOnly(
        Order.of(
            fixture.role("r", "pods").withKey(ObjectKey.role(target, "r")),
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
    var fixture = new CaseFixture(cluster);
    assertThatReconcile(cluster.admin(), with(fixture, beforeAtBothScopes(fixture)))
        .as("idempotent")
        .isIdempotent();
    assertThat(fixture.granted()).as("access").isNotEmpty();
  }

  /** Order, repeats and omitted defaults cause no write. */
  @Test
  public void spellingBlind(TestCluster cluster) throws Exception {
    var fixture = new CaseFixture(cluster);
    run(
        fixture,
        Order.of(fixture.role("r", "pods", "services"), fixture.binding("r", "ann", "bo")));
    assertThat(fixture.granted()).as("access").hasSize(4);
    var recorder = new RequestRecorder();
    reconcile(
        fixture.assign(
            recorder.wrap(cluster.admin()),
            Order.of(fixture.role("r", "services", "pods"), fixture.binding("r", "ann", "bo"))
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
    var fixture = new CaseFixture(cluster);
    run(fixture, before(fixture));
    fixture.editBindings(
        binding ->
            binding.addSubjectsItem(
                new RbacV1Subject().kind("User").name(fixture.user("bo").user())));
    run(fixture, Order.of(fixture.role("old", "configmaps"), fixture.binding("old", "ann")));
    assertThat(fixture.granted())
        .as("convergent, after an edit and a change of rules")
        .containsExactly("ann gets configmaps");
    run(fixture, after(fixture));
    assertReachedAfter(fixture, "convergent, after a change of roleRef");
    for (String value : List.of("added", "changed")) {
      run(fixture, after(fixture).marked(MARK, value));
      assertThat(
              fixture.footprint.objects().stream()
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
    var fixture = new CaseFixture(cluster);
    var states =
        List.of(
            new Grants(beforeAtBothScopes(fixture).objects()),
            new Grants(afterAtBothScopes(fixture).objects()));
    Swap.moments(fixture, this::reconcile, () -> fixture.grants().gapsAgainst(states))
        .forEach((moment, gaps) -> assertThat(gaps).as("no gap, after %s", moment).isEmpty());
  }

  /** Nothing is ever granted that neither the old nor the new state grants. */
  @Test
  public void noExcess(TestCluster cluster) throws Exception {
    var fixture = new CaseFixture(cluster);
    var states =
        List.of(beforeAtBothScopes(fixture).objects(), afterAtBothScopes(fixture).objects());
    Swap.moments(fixture, this::reconcile, () -> fixture.footprint.excessOver(states))
        .forEach(
            (moment, excess) -> assertThat(excess).as("no excess, after %s", moment).isEmpty());
    fixture.assertGrantsOnly(afterAtBothScopes(fixture), "no excess, at the end");
  }

  /**
   * Others' objects, labels, annotations and pull secrets survive an update and a change of
   * roleRef.
   */
  @Test
  public void nothingForeignIsLost(TestCluster cluster) throws Exception {
    var fixture = new CaseFixture(cluster);
    var core = new CoreV1Api(cluster.admin());
    Account account = Account.of(fixture.home, "app");
    fixture.seedForeignObjects();
    run(fixture, Order.of(account, fixture.role("old", "pods"), fixture.binding("old", "ann")));
    fixture.editBindings(
        binding ->
            requireNonNull(binding.getMetadata())
                .putLabelsItem("foreign", "label")
                .putAnnotationsItem("foreign", "annotation"));
    core.replaceNamespacedServiceAccount(
            "app",
            fixture.home,
            core.readNamespacedServiceAccount("app", fixture.home)
                .execute()
                .addImagePullSecretsItem(new V1LocalObjectReference().name("foreign")))
        .execute();

    for (String role : List.of("old", "new")) {
      run(
          fixture,
          Order.of(
              account.withMetadata(Metadata.NONE.withLabel("role", role)),
              fixture.role(role, "pods"),
              fixture.binding(role, "bo")));
      assertThat(fixture.granted()).as("access").containsExactly("bo gets pods");
      for (V1RoleBinding binding : fixture.bindings()) {
        Metadata metadata = OfficialModels.toStored(binding).object().metadata();
        assertThat(metadata.labels())
            .as("nothing foreign is lost: labels")
            .containsEntry("foreign", "label");
        assertThat(metadata.annotations())
            .as("nothing foreign is lost: annotations")
            .containsEntry("foreign", "annotation");
      }
      assertThat(
              core.readNamespacedServiceAccount("app", fixture.home)
                  .execute()
                  .getImagePullSecrets())
          .as("nothing foreign is lost: pull secrets")
          .extracting(V1LocalObjectReference::getName)
          .contains("foreign");
      fixture.assertForeignObjectsIntact("nothing foreign is lost");
    }
  }

  /**
   * Stopped after any write of a change of roleRef, a new process converges and leaves nothing
   * extra.
   */
  @Test
  public void crashSafe(TestCluster cluster) throws Exception {
    var fixture = new CaseFixture(cluster);
    for (int survived = 0; ; survived++) {
      assertThat(survived).as("writes for one change of roleRef").isLessThan(MOST_WRITES);
      run(fixture, before(fixture));
      var faults = new FaultInjector();
      faults.on(ApiRequest::isWrite).skip(survived).inject(Fault.stopAfter());
      try {
        reconcile(fixture.assign(faults.wrap(cluster.admin()), after(fixture)));
      } catch (Exception e) {
        if (!faults.isStopped()) {
          throw e;
        }
      }
      String moment = "crash-safe, stopped after " + faults.faulted();
      try {
        run(fixture, after(fixture));
      } catch (Exception e) {
        throw new AssertionError("[" + moment + "] The next reconcile threw " + e, e);
      }
      assertReachedAfter(fixture, moment);
      assertThat(fixture.bindings())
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
    var fixture = new CaseFixture(cluster);
    ApiClient operator = fixture.namespaceAdmin();
    Scope scope = Scope.of(fixture.home);
    for (Order order : List.of(before(fixture), after(fixture))) {
      assertThatReconcile(operator, with(fixture, order.within(scope)))
          .as("confined")
          .staysWithin(scope);
    }
    assertReachedAfter(fixture, "confined");
  }

  private ReconcileAssert.Reconcile with(CaseFixture fixture, Order order) {
    return client -> reconcile(fixture.assign(client, order));
  }

  private void run(CaseFixture fixture, Order order) throws Exception {
    with(fixture, order).run(fixture.cluster.admin());
  }
}
