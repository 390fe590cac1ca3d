package io.github.rbacapply.josdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.access.LeastRights;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.fabric8.Fabric8Models;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.testkit.ApiRequest;
import io.github.rbacapply.testkit.Fault;
import io.github.rbacapply.testkit.FaultInjector;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.RegisteredController;
import io.javaoperatorsdk.operator.api.config.ConfigurationServiceOverrider;
import io.javaoperatorsdk.operator.api.config.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;
import io.javaoperatorsdk.operator.api.config.dependent.DependentResourceSpec;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.dependent.DependentResource;
import io.javaoperatorsdk.operator.api.reconciler.dependent.DependentResourceFactory;
import io.javaoperatorsdk.operator.health.Status;
import io.javaoperatorsdk.operator.processing.Controller;
import io.javaoperatorsdk.operator.processing.event.source.filter.OnAddFilter;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** On kube-apiserver alone no garbage collector runs, so what goes was deleted by the dependent. */
class RbacDependentTest extends OperatorTest {
  private final FaultInjector faults = new FaultInjector();

  @Test
  void releaseOnPlainDependents_isTakenOverWithNoGap() throws Exception {
    String added = cluster.newNamespace();
    Widget kept = Widget.of(ns, "kept");
    Widget dropped = Widget.of(ns, "dropped");
    Widget later = Widget.of(added, "later");
    Widget swapped = Widget.of(ns, "kept");
    swapped.setSpec(new Widget.Spec("other", null));
    Stream.of(kept, dropped, later).forEach(widget -> admin.resource(widget).create());
    newOperator(cluster.fabric8().admin(), settings -> {});
    register(new Releases.Old(), ns);
    operator.start();
    await(
        "the old release",
        () ->
            hasAccess(kept)
                && hasAccess(dropped)
                && uids(kept).size() == 4
                && uids(dropped).size() == 4);
    List<String> uids = uids(kept);
    operator.stop();
    admin.resource(dropped).delete();

    var answers = new ConcurrentLinkedQueue<Boolean>();
    var checking = new AtomicBoolean(true);
    recorder.afterEach(
        request -> {
          if (checking.get() && request.isWrite()) {
            answers.add(hasAccess(kept));
          }
        });
    newOperator(leastRights(Scope.of(ns, added), kept, dropped, later, swapped), settings -> {});
    var release = new Releases.New();
    RegisteredController<Widget> controller = register(release, ns);
    operator.start();
    await("the take-over", () -> reason(kept).equals("Converged") && isGone(dropped));
    assertThat(uids(kept)).isEqualTo(uids);
    assertThat(admin.resource(kept.binding()).get().getMetadata().getOwnerReferences()).hasSize(1);
    assertThat(admin.resource(kept.clusterBinding()).get().getMetadata().getOwnerReferences())
        .isEmpty();

    admin.resource(kept).patch(MERGE, "{\"spec\":{\"role\":\"other\"}}");
    await(
        "the new role",
        () ->
            uids(swapped).size() == 4
                && admin.resource(kept.role()).get() == null
                && admin.rbac().roleBindings().list().getItems().stream()
                    .noneMatch(each -> each.getMetadata().getName().contains("tmp")));
    checking.set(false);
    assertThat(answers).hasSizeGreaterThan(10).containsOnly(true);
    assertThat(release.lastReason).isEqualTo("Converged");

    admin.resource(kept.clusterBinding()).patch(MERGE, "{\"subjects\":null}");
    await("healing", () -> !admin.resource(kept.clusterBinding()).get().getSubjects().isEmpty());

    assertThat(uids(later)).isEmpty();
    // The SDK loses track of a reconcile that ends while it changes namespaces, so none is left.
    admin.resource(kept).delete();
    await("the cleanup", () -> isGone(swapped));
    controller.changeNamespaces(ns, added);
    await("the added namespace", () -> hasAccess(later));
    admin.resource(later.binding()).delete();
    await("healing there", () -> uids(later).size() == 4);

    admin.resource(dropped).create();
    await("the first namespace", () -> uids(dropped).size() == 4);

    admin.resource(dropped).delete();
    admin.resource(later).delete();
    await("the last cleanups", () -> isGone(dropped) && isGone(later));
    // An escalate that is held by name does not cover a create, so a new role is made empty first.
    // The refusal comes twice if the first try took it from the cache that the role was absent.
    // The old release's role is tried too, unless the search has found it by then.
    assertThat(
            recorder.requests().stream()
                .filter(request -> request.status() == 403 || isCreateOfRole(request))
                .map(each -> each + (each.body().contains("pods") ? " with rules" : " empty"))
                .filter(each -> !each.equals("create roles " + ns + "/kept -> 403 with rules"))
                .distinct())
        .containsExactly(
            "create roles " + ns + "/other -> 403 with rules",
            "create roles " + ns + "/other -> 201 empty",
            "create roles " + added + "/later -> 403 with rules",
            "create roles " + added + "/later -> 201 empty",
            "create roles " + ns + "/dropped -> 403 with rules",
            "create roles " + ns + "/dropped -> 201 empty");
  }

  @Test
  void failure_holdsBackTheWorkload_isReported_andIsTriedAgain() {
    Widget widget = admin.resource(Widget.of(ns, "w")).create();
    faults.on(RbacDependentTest::isCreateOfRole).always().inject(Fault.serverError(503));
    newOperator(leastRights(Scope.of(ns), widget), settings -> {});
    operator.register(
        new Releases.New(),
        settings -> settings.withName(ns).settingNamespace(ns).withRetry(GenericRetry.noRetry()));
    operator.start();
    await("the condition", () -> reason(widget).equals("Unavailable"));
    await(
        "the warning",
        () ->
            admin.v1().events().list().getItems().stream()
                .anyMatch(event -> event.getType().equals("Warning")));
    Uninterruptibles.sleepUninterruptibly(
        Duration.ofSeconds(1)); // Until the events of its own writes have passed.
    assertThat(admin.configMaps().withName("w").get()).isNull();

    faults.clear();
    await("the workload", () -> admin.configMaps().withName("w").get() != null);
    assertThat(reason(widget)).isEqualTo("Converged");

    admin.resource(widget).patch(MERGE, "{\"spec\":{\"role\":\"a/b\"}}");
    await("the refusal", () -> reason(widget).equals("InvalidInput"));
    admin.resources(Widget.class).withName("w").delete();
    await("the cleanup", () -> isGone(widget));
  }

  @Test
  void finalizerThatIsRefused_isTriedAgain_afterTheSdkHasGivenUp() {
    Widget widget = admin.resource(Widget.of(ns, "w")).create();
    faults
        .on(request -> request.isWrite() && request.resource().equals("widgets"))
        .times(10)
        .inject(Fault.conflict());
    newOperator(leastRights(Scope.of(ns), widget), settings -> {});
    operator.register(
        new Variants.OnlyWide(),
        settings -> settings.withName(ns).settingNamespace(ns).withRetry(GenericRetry.noRetry()));
    operator.start();
    await("the binding", () -> uids(widget).size() == 1);
    assertThat(faults.faulted()).hasSize(10);
  }

  @Test
  void grantInAnotherNamespace_isPrunedAndCleanedUp() {
    String away = cluster.newNamespace();
    Widget home = Widget.of(ns, "w");
    Widget elsewhere = Widget.of(ns, "w");
    elsewhere.setSpec(new Widget.Spec("w", away));
    admin.resource(elsewhere).create();
    newOperator(leastRights(Scope.of(ns, away), home, elsewhere), settings -> {});
    register(new Releases.New(), ns, away);
    operator.start();
    await("the grant", () -> uids(elsewhere).size() == 4);

    admin.resource(home).patch(MERGE, "{\"spec\":{\"grantIn\":null}}");
    await("the move", () -> uids(home).size() == 4 && uids(elsewhere).size() == 2);
    admin.resource(home).delete();
    await("the cleanup", () -> isGone(home));
  }

  @Test
  void whatAVanishedResourceLeft_isSweptByTheLeaderAlone() {
    Widget gone = Widget.of(ns, "gone");
    Widget unwatched = Widget.of(cluster.newNamespace(), "anothers");
    Widget unselected = Widget.of(ns, "unselected");
    unselected.getMetadata().setLabels(Map.of("shard", "another"));
    admin.resource(unselected).create();
    for (Widget widget : List.of(gone, unwatched, unselected)) {
      applier().ownedBy(Fabric8Models.toOwner(ns, widget)).apply(bundleOf(widget)).orThrow();
    }
    admin
        .resource(
            new LeaseBuilder()
                .withMetadata(new ObjectMetaBuilder().withName("lease").build())
                .withNewSpec()
                .withHolderIdentity("another")
                .withLeaseDurationSeconds(600)
                .withLeaseTransitions(0)
                .withAcquireTime(ZonedDateTime.now(ZoneOffset.UTC))
                .withRenewTime(ZonedDateTime.now(ZoneOffset.UTC).plusHours(1))
                .endSpec()
                .build())
        .create();
    var election =
        LeaderElectionConfigurationBuilder.aLeaderElectionConfiguration("lease")
            .withLeaseNamespace(ns)
            .withIdentity("this")
            .withRetryPeriod(Duration.ofMillis(200))
            .buildForTest(false);
    newOperator(
        leastRights(Scope.of(ns), gone, unselected),
        settings -> settings.withLeaderElectionConfiguration(election));
    operator.register(
        new Releases.New(),
        settings -> settings.withName(ns).settingNamespace(ns).withLabelSelector("!shard"));
    operator.start();
    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(2_500));
    assertThat(uids(gone)).hasSize(4);

    admin.leases().withName("lease").delete();
    await("the sweep", () -> uids(gone).isEmpty());
    assertThat(uids(unwatched)).hasSize(4);
    assertThat(uids(unselected)).hasSize(4);

    // The search for an earlier release's objects runs beside the sweep, and ends with this kind.
    await(
        "the search",
        () ->
            recorder.requests().stream()
                .anyMatch(
                    request ->
                        request.resource().equals("rolebindings")
                            && request.labelSelector().startsWith("!")));

    // A change to another shard's object costs one question, and no search.
    recorder.clear();
    admin.resource(unselected.account()).delete();
    await("the question", () -> !listed().isEmpty());
    assertThat(listed()).containsExactly("widgets metadata.name=unselected");
    admin.resource(unselected).delete();
    admin.resource(unselected.binding()).delete(); // As the garbage collector would.
    await("the second sweep", () -> uids(unselected).isEmpty());
  }

  @Test
  void clusterScopedPrimary_followsLabels() {
    var team = new Teams.Team();
    team.setMetadata(new ObjectMetaBuilder().withName(ns).build());
    team.setSpec(new LabelSelectorBuilder().addToMatchLabels("team", ns).build());
    admin.resource(team).create();
    newOperator(cluster.fabric8().actingAs(recorder.wrap(cluster.admin())), settings -> {});
    operator.register(new Teams(), settings -> settings.withName(ns + "-teams"));
    operator.register(
        new Releases.New(), settings -> settings.withName(ns).withLabelSelector("none"));
    operator.start();
    var binding = admin.rbac().roleBindings().withName("team");

    admin
        .namespaces()
        .withName(ns)
        .patch(MERGE, "{\"metadata\":{\"labels\":{\"team\":\"" + ns + "\"}}}");
    await("the grant", () -> binding.get() != null);
    assertThat(binding.get().getMetadata().getOwnerReferences())
        .singleElement()
        .matches(owner -> owner.getKind().equals("Team"));
    var guest = admin.rbac().roleBindings().withName("guest");
    admin
        .namespaces()
        .withName(ns)
        .patch(MERGE, "{\"metadata\":{\"labels\":{\"guest\":\"" + ns + "\"}}}");
    await("the other part's grant", () -> guest.get() != null);
    Uninterruptibles.sleepUninterruptibly(
        Duration.ofMillis(500)); // Until its own events have passed.
    admin.namespaces().withName(ns).patch(MERGE, "{\"metadata\":{\"labels\":{\"team\":null}}}");
    await("its loss", () -> binding.get() == null);
    assertThat(guest.get()).isNotNull();
    admin.resource(team).delete();
    await("the finalizer", () -> admin.resource(team).get() == null);
  }

  @Test
  void selectorThatThrows_doesNotHoldUpTheCleanup() {
    var team = new Teams.Team();
    team.setMetadata(new ObjectMetaBuilder().withName(ns).build());
    team.setSpec(
        new LabelSelectorBuilder().addToMatchLabels("kubernetes.io/metadata.name", ns).build());
    admin.resource(team).create();
    newOperator(cluster.fabric8().admin(), settings -> {});
    operator.register(new Teams(), settings -> settings.withName(ns));
    operator.start();
    var binding = admin.rbac().roleBindings().withName("team");
    await("the grant", () -> binding.get() != null);
    admin
        .resource(team)
        .patch(
            MERGE,
            "{\"spec\":null,\"metadata\":{\"finalizers\":[\"teams.test.example/finalizer\"]}}");
    admin.resource(team).delete();
    await("the finalizer", () -> admin.resource(team).get() == null);
    assertThat(binding.get()).isNull();
  }

  @Test
  void twoPartsThatDesireOneObject_areRefused() {
    Widget widget = admin.resource(Widget.of(ns, "w")).create();
    newOperator(cluster.fabric8().admin(), settings -> {});
    register(new Releases.Twice(), ns);
    operator.start();
    await("the refusal", () -> reason(widget).equals("InvalidInput"));
    assertThat(message(widget)).contains("is desired by both a and b");
  }

  @Test
  void workflowThatWouldSkipACleanup_isRefused() {
    newOperator(cluster.fabric8().admin(), settings -> {});
    assertThatThrownBy(() -> register(new Variants.Forgiving(), ns))
        .hasMessageContaining("Remove handleExceptionsInReconciler");
    // The SDK asks such a dependent for its event source only in a reconcile.
    var context =
        ((Controller<Widget>) register(new Variants.Activated(), ns)).eventSourceContext();
    assertThatThrownBy(() -> new Variants.LocalRbac().eventSource(context))
        .hasMessageContaining("has an activationCondition");
    assertThatThrownBy(() -> register(new Variants.ConditionalUntold(), ns))
        .hasMessageContaining("have it implement Deleter");
  }

  @Test
  void twoControllersOfOneManager_doNotFightOverAResource() {
    newOperator(cluster.fabric8().admin(), settings -> {});
    // Otherwise one may apply before the other has heard of the resource.
    var heard = new CountDownLatch(2);
    OnAddFilter<Widget> whenBothHaveHeard =
        added -> {
          heard.countDown();
          return Uninterruptibles.awaitUninterruptibly(heard, Duration.ofSeconds(30));
        };
    Map.of(ns, new Variants.Local(), ns + "-twin", new Variants.Incomplete())
        .forEach(
            (name, reconciler) ->
                operator.register(
                    reconciler,
                    settings ->
                        settings
                            .withName(name)
                            .settingNamespace(ns)
                            .withOnAddFilter(whenBothHaveHeard)));
    operator.start();
    Widget widget = admin.resource(Widget.of(ns, "w")).create();
    await("the refusal", () -> reason(widget).equals("InvalidInput"));
    assertThat(message(widget)).contains("Give each controller its own manager()");
    assertThat(uids(widget)).isEmpty();
    admin.resource(widget).delete();
    await("the finalizer", () -> isGone(widget));
  }

  @Test
  void namespaces_mayRunOut_andAreTheConfiguredOnesAfterARestart() {
    String other = cluster.newNamespace();
    Widget here = Widget.of(ns, "w");
    Widget there = admin.resource(Widget.of(other, "w")).create();
    newOperator(cluster.fabric8().admin(), settings -> settings.withCloseClientOnStop(false));
    RegisteredController<Widget> controller = register(new Variants.Local(), ns);
    operator.start();

    controller.changeNamespaces(Set.of());
    assertThat(operator.getRuntimeInfo().allEventSourcesAreHealthy()).isTrue();
    controller.changeNamespaces(other);
    await("the other namespace", () -> reason(there).equals("Converged"));

    operator.stop();
    admin.resource(here).create();
    operator.start();
    await("the configured namespace", () -> reason(here).equals("Converged"));
  }

  @Test
  void whatCannotBeApplied_namesTheOverride_andDoesNotHoldTheFinalizer() {
    Widget widget = admin.resource(Widget.of(ns, "w")).create();
    Widget astray = Widget.of(ns, "astray");
    astray.setSpec(new Widget.Spec("astray", cluster.newNamespace()));
    admin.resource(astray).create();
    newOperator(cluster.fabric8().admin(), settings -> {});
    register(new Variants.Incomplete(), ns);
    operator.start();
    await("the refusal", () -> !reason(widget).isEmpty() && !reason(astray).isEmpty());

    assertThat(message(astray)).contains("those that the operator watches");
    await(
        "the warning",
        () ->
            admin.v1().events().list().getItems().stream()
                .anyMatch(event -> event.getMessage().contains("that the operator watches")));

    admin.resource(widget).patch(MERGE, "{\"spec\":null}"); // So that desired throws.
    admin.resource(widget).delete();
    admin.resource(astray).delete();
    await("the cleanups", () -> isGone(widget) && isGone(astray));
  }

  @Test
  void unmetPrecondition_removesWhatWasApplied_andNothingElse() {
    Widget widget = Widget.of(ns, "w");
    widget.getMetadata().setLabels(Map.of("off", ""));
    admin.resource(widget).create();
    admin.resource(widget.account()).create(); // Its author brings their own.
    Widget first = admin.resource(Widget.of(ns, "first")).create();
    newOperator(cluster.fabric8().admin(), settings -> {});
    operator.register(
        new Variants.Conditional(),
        settings -> settings.withName(ns).settingNamespace(ns).withGenerationAware(false));
    operator.start();
    await("both", () -> reason(widget).equals("Converged") && uids(first).size() == 3);
    assertThat(uids(widget)).hasSize(1);

    admin.resource(first).patch(MERGE, "{\"metadata\":{\"labels\":{\"off\":\"\"}}}");
    await("the removal", () -> uids(first).isEmpty());
  }

  @Test
  void roleThatThePolicyShares_hasNoOwnerReference_andGoesWithTheLast() {
    Widget first = admin.resource(Widget.of(ns, "first")).create();
    Widget second = Widget.of(ns, "second");
    second.setSpec(first.getSpec());
    admin.resource(second).create();
    newOperator(cluster.fabric8().admin(), settings -> {});
    register(new Variants.Sharing(), ns);
    operator.start();
    await("both", () -> reason(first).equals("Converged") && reason(second).equals("Converged"));
    assertThat(admin.resource(first.role()).get().getMetadata().getOwnerReferences()).isEmpty();

    List<String> uids = uids(second);
    admin.resource(first).delete();
    await("the first cleanup", () -> admin.resource(first).get() == null);
    assertThat(uids(second)).hasSize(3).isEqualTo(uids);
    admin.resource(second).delete();
    await("the last cleanup", () -> isGone(second));
  }

  @Test
  void cleanup_whileTheInformersFail_looksInEveryNamespace() {
    String away = cluster.newNamespace();
    Widget widget = Widget.of(ns, "w");
    widget.setSpec(new Widget.Spec("w", away));
    applier().ownedBy(Fabric8Models.toOwner(ns, widget)).apply(bundleOf(widget)).orThrow();
    widget.setSpec(new Widget.Spec("w", null));
    widget.addFinalizer("widgets.test.example/finalizer");
    admin.resource(widget).create();
    admin.resource(widget).delete();
    faults
        .on(request -> request.namespace().equals(away) && request.resource().startsWith("role"))
        .always()
        .inject(Fault.serverError(500));
    newOperator(cluster.fabric8().actingAs(faults.wrap(cluster.admin())), settings -> {});
    register(new Releases.New(), ns, away);
    operator.start();
    await("the failure", () -> admin.resource(widget).get() == null || !reason(widget).isEmpty());
    assertThat(admin.resource(widget).get()).isNotNull();

    faults.clear();
    await("the cleanup", () -> admin.resource(widget).get() == null);
    assertThat(admin.rbac().roleBindings().inNamespace(away).list().getItems()).isEmpty();
  }

  @Test
  void namespaceWithoutRights_isExplained_andHoldsUpNoOther() {
    String closed = cluster.newNamespace();
    Widget widget = admin.resource(Widget.of(ns, "w")).create();
    Widget denied = admin.resource(Widget.of(closed, "w")).create();
    newOperator(leastRights(Scope.of(ns), widget), settings -> {});
    register(new Variants.Local(), ns, closed);
    operator.start();
    await("both", () -> reason(widget).equals("Converged") && reason(denied).equals("Forbidden"));
    assertThat(message(denied)).contains("work in fewer namespaces");
    admin.resource(widget).delete();
    await("the cleanup", () -> isGone(widget));
  }

  @Test
  void objectOfAnotherController_namesTakesOver() {
    Widget earlier = admin.resource(Widget.of(ns, "earlier")).create();
    var held = earlier.account();
    held.addOwnerReference(earlier).setController(true);
    var merged =
        Fabric8Models.merge(
            earlier.account(),
            admin.resource(held).create(),
            Policy.defaults().ownedBy(Fabric8Models.toOwner(ns, Widget.of(ns, "later"))));
    assertThat(merged.change().refusal().orElseThrow().message())
        .contains("an RbacDependent's takesOver()");
  }

  @Test
  void condition_isWrittenOnceWhileTheCacheLags_andAgainOnceSomeoneRemovesIt() {
    Widget stale = admin.resource(Widget.of(ns, "w")).create();
    var status = new StatusWriter(cluster.fabric8().actingAs(recorder.wrap(cluster.admin())), ns);
    RbacResult.of(Report.of(), stale, status).patchCondition("Ready").patchCondition("Ready");
    assertThat(recorder.writes()).hasSize(1);

    Widget wiped = admin.resource(stale).subresource("status").patch(MERGE, "{\"status\":null}");
    assertThat(reason(stale)).isEmpty();
    RbacResult.of(Report.of(), wiped, status).patchCondition("Ready");
    assertThat(reason(stale)).isEqualTo("Converged");
  }

  @Test
  void condition_ofAResourceThatHasGone_isPassedOver() {
    Widget widget = admin.resource(Widget.of(ns, "w")).create();
    admin.resource(widget).delete();
    RbacResult.of(Report.of(), widget, new StatusWriter(admin, ns)).patchCondition("Ready");
    assertThat(admin.resource(widget).get()).isNull();
  }

  @Test
  void condition_withNoStatusSubresource_isAnError() {
    var team = new Teams.Team();
    team.getMetadata().setName(ns);
    var result =
        RbacResult.of(Report.of(), admin.resource(team).create(), new StatusWriter(admin, ns));
    try {
      assertThatThrownBy(() -> result.patchCondition("Ready")).hasMessageContaining("404");
    } finally {
      admin.resource(team).delete();
    }
  }

  @Test
  void condition_doesNotTakeAVersionForANumber() {
    Widget widget = admin.resource(Widget.of(ns, "w")).create();
    var status = new StatusWriter(admin, ns);
    RbacResult.of(Report.of(), widget, status).patchCondition("Ready");

    // The server has gone back, or its versions are no numbers.
    for (String version : List.of("1", "opaque")) {
      Widget wiped = admin.resource(widget).subresource("status").patch(MERGE, "{\"status\":null}");
      wiped.getMetadata().setResourceVersion(version);
      RbacResult.of(Report.of(), wiped, status).patchCondition("Ready");
      assertThat(reason(widget)).isEqualTo("Converged");
    }
  }

  @Test
  void informerThatFailsInOneNamespace_failsNoProbe_norAnotherControllersHealth() {
    String tenant = cluster.newNamespace();
    faults
        .on(request -> request.namespace().equals(tenant) && request.resource().startsWith("role"))
        .always()
        .inject(Fault.serverError(500));
    newOperator(cluster.fabric8().actingAs(faults.wrap(cluster.admin())), settings -> {});
    RegisteredController<Widget> failing = register(new Variants.Local(), tenant);
    RegisteredController<Widget> sound =
        operator.register(
            new Variants.Incomplete(),
            settings -> settings.withName(ns + "-twin").settingNamespace(ns));
    operator.start();

    await("the sound controller", () -> health(sound) == Status.HEALTHY);
    assertThat(health(failing)).isEqualTo(Status.UNKNOWN);
    assertThat(operator.getRuntimeInfo().allEventSourcesAreHealthy()).isTrue();
  }

  @Test
  void oneInstanceInTwoControllers_healsForBoth() {
    String other = cluster.newNamespace();
    var bean = new Variants.LocalRbac();
    var beans =
        new DependentResourceFactory<ControllerConfiguration<?>, DependentResourceSpec<?, ?, ?>>() {
          @Override
          public DependentResource<?, ?> createFrom(
              DependentResourceSpec<?, ?, ?> spec, ControllerConfiguration<?> controller) {
            return bean;
          }
        };
    newOperator(
        cluster.fabric8().admin(), settings -> settings.withDependentResourceFactory(beans));
    register(new Variants.Local(), ns);
    operator.register(
        new Variants.AlsoLocal(), settings -> settings.withName(other).settingNamespace(other));
    operator.start();

    for (String namespace : List.of(ns, other)) {
      Widget widget = admin.resource(Widget.of(namespace, "w")).create();
      await("the grant", () -> reason(widget).equals("Converged"));
      admin.resource(widget.binding()).delete();
      await("healing", () -> uids(widget).size() == 3);
    }
  }

  @Test
  void namespaceThatIsMadeAgain_getsItsGrantsWithinHalfAMinute() {
    cluster.startControllers(io.github.rbacapply.testkit.Controller.NAMESPACE_DELETION);
    String away = cluster.newNamespace();
    Widget widget = Widget.of(ns, "w");
    widget.setSpec(new Widget.Spec("w", away));
    admin.resource(widget).create();
    newOperator(cluster.fabric8().admin(), settings -> {});
    operator.register(
        new Variants.Local(),
        settings ->
            settings.withName(ns).settingNamespaces(ns, away).withRetry(GenericRetry.noRetry()));
    operator.start();
    await("the grant", () -> reason(widget).equals("Converged"));

    admin.namespaces().withName(away).delete();
    await("the namespace to go", () -> admin.namespaces().withName(away).get() == null);
    assertThat(reason(widget)).startsWith("Namespace");
    cluster.createNamespace(away);

    await("the grant again", () -> uids(widget).size() == 3);
  }

  @Test
  void refusalThatPasses_asFromAServerThatIsStarting_healsWithinHalfAMinute() {
    Widget widget = Widget.of(ns, "w");
    newOperator(leastRights(Scope.of(ns), widget), settings -> {});
    operator.register(
        new Variants.Local(),
        settings -> settings.withName(ns).settingNamespace(ns).withRetry(GenericRetry.noRetry()));
    operator.start();
    var rights = admin.rbac().roleBindings().inNamespace(ns).withName(ns + "-operator");
    var granted = rights.get();
    rights.delete();
    var create = AccessRequest.to("create").onResource("", "serviceaccounts").in(ns);
    await("the refusals", () -> !cluster.allows(Identity.ofUser(ns), create));
    admin.resource(widget).create();
    await("the failure", () -> reason(widget).equals("Forbidden"));
    assertThat(message(widget)).contains("An API server that is starting");

    // No watch of the operator's shows this.
    granted.getMetadata().setResourceVersion(null);
    admin.resource(granted).create();

    await("the grant", () -> reason(widget).equals("Converged"));
  }

  @Test
  void driftRightAfterARestartOfTheServer_healsWithinHalfAMinute() {
    assumeTrue(cluster.canRestartApiServer());
    Widget widget = admin.resource(Widget.of(ns, "w")).create();
    newOperator(leastRights(Scope.of(ns), widget), settings -> {});
    operator.register(
        new Variants.Local(),
        settings -> settings.withName(ns).settingNamespace(ns).withRetry(GenericRetry.noRetry()));
    operator.start();
    await("the grant", () -> reason(widget).equals("Converged"));

    cluster.restartApiServer();
    admin.resource(widget.binding()).delete();

    await("healing", () -> uids(widget).size() == 3);
  }

  private static Status health(RegisteredController<Widget> controller) {
    return controller.getControllerHealthInfo().eventSourceHealthIndicators().values().stream()
        .filter(RbacEventSource.class::isInstance)
        .findFirst()
        .orElseThrow()
        .getStatus();
  }

  private void newOperator(KubernetesClient client, Consumer<ConfigurationServiceOverrider> more) {
    operator = new Operator(settings -> more.accept(settings.withKubernetesClient(client)));
  }

  @CanIgnoreReturnValue
  private RegisteredController<Widget> register(Reconciler<Widget> release, String... namespaces) {
    return operator.register(
        release, settings -> settings.withName(ns).settingNamespaces(namespaces));
  }

  /**
   * Returns the client of a user who may manage just these widgets' objects, and run a controller.
   */
  private KubernetesClient leastRights(Scope scope, Widget... widgets) {
    var all = new HashMap<ObjectKey, RbacObject>();
    Stream.of(widgets)
        .forEach(
            widget -> bundleOf(widget).objects().forEach(object -> all.put(object.key(), object)));
    LeastRights rights =
        LeastRights.toApply(Bundle.of(all.values()), scope.withClusterScoped()).withInformers();
    for (Widget widget : widgets) {
      rights = rights.upgradingFrom(bundleOf(widget));
    }
    Role controller =
        Role.of(
            ObjectKey.clusterRole(ns + "-controller"),
            Rule.onResources(
                "test.example",
                List.of("widgets", "widgets/status"),
                "get",
                "list",
                "watch",
                "patch"),
            Rule.onResource("", "configmaps", "list", "watch", "create", "patch"),
            Rule.onResource("", "events", "create"),
            Rule.onResource("coordination.k8s.io", "leases", "get", "create", "update", "patch"));
    applier().apply(rights.grantedTo(Subject.user(ns), ns + "-operator")).orThrow();
    grant(controller, AccessRequest.to("create").onResource("", "events").in(ns));
    return cluster.fabric8().actingAs(recorder.wrap(faults.wrap(cluster.asUser(ns))));
  }

  private static Bundle bundleOf(Widget widget) {
    return Fabric8Models.toBundle(Releases.WidgetRbac.objectsOf(widget));
  }

  private List<String> uids(Widget widget) {
    return Releases.WidgetRbac.objectsOf(widget).stream()
        .<HasMetadata>map(object -> admin.resource(object).get())
        .filter(Objects::nonNull)
        .map(object -> object.getMetadata().getUid())
        .toList();
  }

  private boolean isGone(Widget widget) {
    return admin.resource(widget).get() == null && uids(widget).isEmpty();
  }

  private boolean hasAccess(Widget widget) {
    String namespace = widget.getMetadata().getNamespace();
    Identity account = Identity.ofAccount(namespace, widget.getMetadata().getName());
    return cluster.allows(account, AccessRequest.to("get").onResource("", "pods").in(namespace))
        && cluster.allows(account, AccessRequest.to("get").onResource("", "nodes"));
  }

  private String reason(Widget widget) {
    Widget.Status status = admin.resource(widget).get().getStatus();
    return status == null ? "" : status.conditions().get(0).getReason();
  }

  private String message(Widget widget) {
    return admin.resource(widget).get().getStatus().conditions().get(0).getMessage();
  }

  private List<String> listed() {
    return recorder.requests().stream()
        .filter(request -> request.verb().equals("list"))
        .map(request -> request.resource() + " " + request.fieldSelector())
        .toList();
  }

  private static boolean isCreateOfRole(ApiRequest request) {
    return request.verb().equals("create") && request.resource().equals("roles");
  }
}
