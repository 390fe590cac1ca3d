package io.github.rbacapply.josdk;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.testkit.Controller;
import io.github.rbacapply.testkit.RecordedRequest;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/**
 * A dependent that only has {@code desired}, beside the garbage collector and with ordinary rights.
 */
class NoOverrideTest extends OperatorTest {
  private static final String FINALIZER = "widgets.test.example/finalizer";

  /** The widget's "role" lists what it wants. */
  public static class Plain extends RbacDependent<Widget> {
    @Override
    protected List<HasMetadata> desired(Widget widget, Context<Widget> context) {
      return objectsOf(widget);
    }
  }

  public static class Counted extends Plain {
    static final AtomicInteger RECONCILES = new AtomicInteger();

    @Override
    protected void report(RbacResult result) {
      RECONCILES.incrementAndGet();
    }
  }

  @Workflow(dependents = @Dependent(type = Counted.class))
  public static class CountedReconciler extends Releases.Old {}

  public static class Impatient extends Plain {
    @Override
    Duration timeForARestore() {
      return Duration.ZERO;
    }
  }

  @Workflow(dependents = @Dependent(type = Plain.class))
  public static class PlainReconciler extends Releases.Old {}

  @Workflow(dependents = @Dependent(type = Impatient.class))
  public static class ImpatientReconciler extends Releases.Old {}

  @Workflow(dependents = @Dependent(type = Plain.class))
  public static class Cleaning extends Releases.Old implements Cleaner<Widget> {
    volatile boolean isDone;

    @Override
    public DeleteControl cleanup(Widget widget, Context<Widget> context) {
      return isDone
          ? DeleteControl.defaultDelete()
          : DeleteControl.noFinalizerRemoval().rescheduleAfter(100);
    }
  }

  @Workflow(dependents = @Dependent(type = Plain.class), explicitInvocation = true)
  public static class Dawdling extends Releases.Old {
    final CompletableFuture<Void> waiting = new CompletableFuture<>();
    final CompletableFuture<Void> goOn = new CompletableFuture<>();
    final CompletableFuture<Void> done = new CompletableFuture<>();

    @Override
    public UpdateControl<Widget> reconcile(Widget widget, Context<Widget> context) {
      boolean isLate = widget.getSpec().role().contains("late");
      if (isLate) {
        waiting.complete(null);
        goOn.join();
      }
      try {
        context.managedWorkflowAndDependentResourceContext().reconcileManagedWorkflow();
      } finally {
        if (isLate) {
          done.complete(null);
        }
      }
      return UpdateControl.noUpdate();
    }
  }

  @Test
  void operatorWithRightsInOneNamespace_isNeverDenied_andPrunesADroppedKindAfterARestart() {
    grant(ObjectKey.role(ns, "operator"), "serviceaccounts", "roles", "rolebindings");
    Widget widget = create(ns, "w", "account-role-binding");
    start(new PlainReconciler(), ns);
    await("the objects", () -> existing(widget) == 3);
    assertThat(finalizers(widget)).isEmpty();
    assertThat(operator.getRuntimeInfo().allEventSourcesAreHealthy()).isTrue();

    stop();
    want(widget, "account");
    start(new PlainReconciler(), ns);
    await("the prune", () -> existing(widget) == 1);
    want(widget, "nothing");
    await("the revocation", () -> existing(widget) == 0);
    assertThat(recorder.requests()).noneMatch(request -> request.status() == 403);
  }

  @Test
  void install_takesOneReconcileAndACreateForEachObject() {
    grantEverywhere();
    Counted.RECONCILES.set(0);
    start(new CountedReconciler(), ns);
    recorder.clear();

    Widget widget = create(ns, "w", "account-role");
    await("the objects", () -> existing(widget) == 2);
    pause();

    assertThat(recorder.requests())
        .filteredOn(request -> !request.verb().equals("watch"))
        .extracting(RecordedRequest::verb)
        .containsExactly("create", "create");
    assertThat(Counted.RECONCILES).hasValue(1);
  }

  @Test
  void finalizer_comesBeforeTheFirstWriteThatNeedsIt_andGoesWithTheLastSuchObject() {
    grantEverywhere();
    Widget wide = create(ns, "wide", "account-cluster");
    Widget joining = Widget.of(ns, "joining");
    admin.resource(joining.account()).create();
    create(ns, "joining", "account");
    var unprotected = new ConcurrentLinkedQueue<String>();
    recorder.afterEach(
        request -> {
          boolean isWide = request.resource().equals("clusterrolebindings");
          if (request.isWrite()
              && !request.isDryRun()
              && (isWide
                  || (request.resource().equals("serviceaccounts")
                      && request.name().equals("joining")
                      && request.verb().equals("patch")))
              && finalizers(isWide ? wide : joining).isEmpty()) {
            unprotected.add(request.toString());
          }
        });
    start(new PlainReconciler(), ns);
    await("both", () -> existing(wide) == 2 && isRecorded(joining));
    assertThat(finalizers(wide)).containsExactly(FINALIZER);
    assertThat(finalizers(joining)).containsExactly(FINALIZER);

    want(wide, "account");
    await("the finalizer to go", () -> finalizers(wide).isEmpty());
    assertThat(existing(wide)).isEqualTo(1);

    stop();
    admin.resource(joining).delete();
    start(new PlainReconciler(), ns);
    await("the release", () -> admin.resource(joining).get() == null);
    assertThat(admin.resource(joining.account()).get().getMetadata().getAnnotations()).isEmpty();
    assertThat(unprotected).isEmpty();
  }

  @Test
  void reconcileThatACleanupOvertakes_bringsNothingBack() {
    grantEverywhere();
    Widget widget = create(ns, "w", "account-role-binding-cluster");
    var reconciler = new Dawdling();
    start(reconciler, ns);
    await("the objects", () -> existing(widget) == 4);
    want(widget, "account-role-binding-cluster-late");
    await("the reconcile", reconciler.waiting::isDone);
    admin.resource(widget).delete();
    await("the cleanup", () -> admin.resource(widget).get() == null);
    pause(); // So that the informers show the objects as gone.
    recorder.clear();

    reconciler.goOn.complete(null);
    await("the end of the reconcile", reconciler.done::isDone);

    assertThat(recorder.writes()).isEmpty();
  }

  @Test
  void reconcilersOwnCleanup_keepsItsFinalizer_andItsAccessUntilItIsDone() {
    grantEverywhere();
    Widget widget = create(ns, "w", "account-cluster");
    var reconciler = new Cleaning();
    start(reconciler, ns);
    await("the objects", () -> existing(widget) == 2);

    admin.resource(widget).delete();
    pause();
    assertThat(finalizers(widget)).hasSize(2).contains(FINALIZER);
    assertThat(existing(widget)).isEqualTo(2);
    reconciler.isDone = true;
    await("the cleanup", () -> admin.resource(widget).get() == null);
    assertThat(existing(widget)).isZero();
  }

  @Test
  void orphanedObjects_stay_alsoAcrossARestart_andAreTakenUpAgain() {
    cluster.startControllers(Controller.GARBAGE_COLLECTION);
    grantEverywhere();
    Widget local = create(ns, "local", "account-role-binding");
    Widget wide = create(ns, "wide", "account-cluster");
    Widget meanwhile = create(ns, "meanwhile", "account-cluster");
    Widget deleted = create(ns, "deleted", "account-cluster");
    List<Widget> orphaned = List.of(local, wide, meanwhile);
    start(new ImpatientReconciler(), ns);
    await(
        "the objects",
        () -> existing(local) + existing(wide) + existing(meanwhile) + existing(deleted) == 9);

    orphan(local);
    orphan(wide);
    await(
        "their deletion",
        () -> admin.resource(local).get() == null && admin.resource(wide).get() == null);
    pause();
    stop();
    orphan(meanwhile);
    await("the garbage collector", () -> !finalizers(meanwhile).contains("orphan"));
    admin.resource(deleted).delete();
    start(new ImpatientReconciler(), ns);
    await(
        "the finalizers",
        () -> admin.resource(meanwhile).get() == null && admin.resource(deleted).get() == null);
    pause();
    assertThat(orphaned).extracting(this::existing).containsExactly(3L, 2L, 2L);
    assertThat(existing(deleted)).isZero();

    create(ns, "wide", "account-cluster");
    await(
        "the reference",
        () -> !admin.resource(wide.account()).get().getMetadata().getOwnerReferences().isEmpty());
    admin.resource(wide).delete();
    await("an ordinary deletion", () -> existing(wide) == 0);
  }

  @Test
  void restoredObjects_waitForTheirResource_thoughASeenDeletionIsCleanedUpAtOnce() {
    grantEverywhere();
    Widget widget = create(ns, "w", "account");
    start(new PlainReconciler(), ns);
    await("the account", () -> existing(widget) == 1);
    ServiceAccount backup = admin.resource(widget.account()).get();
    backup.getMetadata().setResourceVersion(null);
    backup.getMetadata().getAnnotations().put("cloud.example/role", "reader");
    backup.setImagePullSecrets(List.of(new LocalObjectReference("registry")));
    admin.resource(widget).delete();
    await("the sweep", () -> existing(widget) == 0); // No garbage collector runs here.
    pause();

    String uid = admin.resource(backup).create().getMetadata().getUid();
    pause();
    pause();
    String resource = create(ns, "w", "account").getMetadata().getUid();
    await(
        "the new reference",
        () ->
            admin.resource(backup).get() != null
                && admin.resource(backup).get().hasOwnerReferenceFor(resource));
    ServiceAccount restored = admin.resource(backup).get();
    assertThat(restored.getMetadata().getUid()).isEqualTo(uid);
    assertThat(restored.getImagePullSecrets()).hasSize(1);
    assertThat(restored.getMetadata().getAnnotations()).containsKey("cloud.example/role");
  }

  @Test
  void resourceMadeAgainElsewhere_getsTheClusterBinding_butNotFromOneThatExists() {
    grantEverywhere();
    String moved = cluster.newNamespace();
    Widget first = create(ns, ns, "account-cluster");
    start(new PlainReconciler(), ns, moved);
    await("the first", () -> boundNamespaces(first).equals(List.of(ns)));
    Widget second = create(moved, ns, "account-cluster");
    await("the second's account", () -> admin.resource(second.account()).get() != null);
    pause();
    assertThat(boundNamespaces(first)).containsExactly(ns);

    stop();
    admin.resource(first).patch(MERGE, "{\"metadata\":{\"finalizers\":null}}");
    admin.resource(first).delete();
    start(new PlainReconciler(), ns, moved);
    await("the move", () -> boundNamespaces(first).equals(List.of(moved)));
  }

  private static List<HasMetadata> objectsOf(Widget widget) {
    Widget named = Widget.of(widget.getMetadata().getNamespace(), widget.getMetadata().getName());
    var wide = named.clusterBinding();
    if (widget.getMetadata().getName().startsWith("test-")) {
      wide.getMetadata().setName(widget.getMetadata().getName()); // The same in every namespace.
    }
    return Map.<String, HasMetadata>of(
            "account",
            named.account(),
            "role",
            named.role(),
            "binding",
            named.binding(),
            "cluster",
            wide)
        .entrySet()
        .stream()
        .filter(each -> widget.getSpec().role().contains(each.getKey()))
        .map(Map.Entry::getValue)
        .toList();
  }

  @CanIgnoreReturnValue
  private Widget create(String namespace, String name, String wanted) {
    Widget widget = Widget.of(namespace, name);
    widget.setSpec(new Widget.Spec(wanted, null));
    return admin.resource(widget).create();
  }

  private void want(Widget widget, String wanted) {
    admin.resource(widget).patch(MERGE, "{\"spec\":{\"role\":\"" + wanted + "\"}}");
  }

  private void orphan(Widget widget) {
    admin.resource(widget).withPropagationPolicy(DeletionPropagation.ORPHAN).delete();
  }

  private long existing(Widget widget) {
    return objectsOf(widget).stream()
        .filter(object -> admin.resource(object).get() != null)
        .count();
  }

  private boolean isRecorded(Widget widget) {
    return !admin.resource(widget.account()).get().getMetadata().getAnnotations().isEmpty();
  }

  private List<String> finalizers(Widget widget) {
    return admin.resource(widget).get().getFinalizers();
  }

  private List<String> boundNamespaces(Widget widget) {
    var binding = admin.rbac().clusterRoleBindings().withName(widget.getMetadata().getName()).get();
    return binding == null
        ? List.of()
        : binding.getSubjects().stream().map(each -> each.getNamespace()).toList();
  }

  private void start(Reconciler<Widget> reconciler, String... namespaces) {
    KubernetesClient client = cluster.fabric8().actingAs(recorder.wrap(cluster.asUser(ns)));
    operator = new Operator(settings -> settings.withKubernetesClient(client));
    operator.register(reconciler, settings -> settings.withName(ns).settingNamespaces(namespaces));
    operator.start();
  }

  private void grantEverywhere() {
    grant(
        ObjectKey.clusterRole(ns + "-operator"),
        "serviceaccounts",
        "roles",
        "rolebindings",
        "clusterrolebindings");
  }

  private void grant(ObjectKey role, String... kinds) {
    Set<String> verbs = Set.of("get", "list", "watch", "create", "patch", "delete");
    grant(
        Role.of(
            role,
            new Rule(verbs, Set.of("", Kind.RBAC_GROUP), Set.of(kinds), Set.of(), Set.of()),
            Rule.onResource("", "pods", "get"),
            Rule.onResource(Kind.RBAC_GROUP, "clusterroles", "bind")
                .named("system:node-problem-detector"),
            Rule.onResource("test.example", "widgets", "list", "watch", "patch")),
        AccessRequest.to("get").onResource("", "pods").in(ns));
  }

  /** Longer than the sweep takes to begin. */
  private static void pause() {
    Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(2));
  }
}
