package io.github.rbacapply.josdk;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.fabric8.Fabric8Models;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.testkit.Controller;
import io.javaoperatorsdk.operator.Operator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An operator changes its release, as a user who holds what it grants and no more. */
class SwitchingTest extends OperatorTest {
  private final Map<String, Widget> widgets = new HashMap<>();
  private Map<ObjectKey, String> uids = Map.of();
  private Monitors.Release release;

  @BeforeEach
  void grantWhatItGrants() {
    String[] manage = {"get", "list", "watch", "create", "patch", "delete"};
    grant(
        Role.of(
            ObjectKey.clusterRole("operator-" + ns),
            Rule.onResources("", List.of("serviceaccounts", "configmaps"), manage),
            Rule.onResource(Kind.RBAC_GROUP, "*", manage),
            Rule.onResources("", List.of("pods", "services", "nodes", "namespaces"), "get", "list"),
            Rule.onResources(
                "test.example",
                List.of("widgets", "widgets/status"),
                "get",
                "list",
                "watch",
                "patch")),
        AccessRequest.to("get").onResource("", "nodes"));
  }

  @Test
  void operator_goesFromTheSdksDependentsToOursAndBack_asIfEachWereAFreshInstall() {
    cluster.startControllers(Controller.GARBAGE_COLLECTION);
    List<Monitors.Release> releases =
        List.of(
            new Monitors.OnTheSdk(),
            new Monitors.InParts(),
            new Monitors.OnTheSdk(),
            new Monitors.InParts(),
            new Monitors.OnTheSdk(),
            new Monitors.InOne(),
            new Monitors.OnTheSdk(),
            new Monitors.InOneCleaning(),
            new Monitors.OnTheSdk());
    for (int i = 0; i < releases.size(); i++) {
      stop();
      // Each release switches off, and cleans up after, what the one before it made.
      set("even", i % 2 == 0 ? "feature" : "more");
      set("odd", i % 2 == 1 ? "feature more" : "plain");
      set("new" + i, "feature");
      if (i > 0) {
        if (i % 4 != 3) {
          set("new" + (i - 1), "plain");
        }
        delete("new" + (i - 1));
      }
      start(releases.get(i), ns);
      assertAsFreshInstall();
    }
    stop();
    List.copyOf(widgets.keySet()).forEach(this::delete);
    start(new Monitors.InParts(), ns);
    assertAsFreshInstall();
    assertThat(uids).isEmpty();
    assertThat(recorder.requests()).noneMatch(request -> request.status() == 403);
  }

  @Test
  void annotatedObjects_areOursWithNoOverride_butOnlyIfDesired() {
    List.of("live", "deleted").forEach(name -> set(name, "plain"));
    set("off", "feature");
    start(new Monitors.OnTheSdk(), ns);
    assertAsFreshInstall();
    stop();
    set("live", "more");
    set("off", "plain");
    Widget deleted = widgets.get("deleted");
    delete("deleted");
    set("joining", "plain");
    HasMetadata joined =
        Fabric8Models.toModel(Monitors.group(widgets.get("joining"), "main").get(0));
    admin.resource(joined).create();

    start(new Monitors.Plain(), ns);
    awaitReconciles();
    var expected = new ArrayList<>(Monitors.group(widgets.get("off"), "feature"));
    expected.add(Monitors.group(deleted, "kept").get(1)); // No garbage collector runs here.
    assertAsFreshInstallWith(expected);
    assertThat(admin.resource(joined).get().getMetadata().getAnnotations())
        .as("the SDK would delete an adopted object that had its annotations")
        .containsOnlyKeys("rbacapply.github.io/ownership");

    stop();
    start(new Monitors.HalfBack(), ns);
    assertAsFreshInstallWith(expected);
  }

  @Test
  void parts_failAlone_passObjectsOnInPlace_andCostNothingWhileOff() {
    set("w", "feature greedy");
    start(new Monitors.InTurn(), ns);
    await("the workload", () -> admin.configMaps().withName("w").get() != null);
    await("both conditions", () -> conditions("w").size() == 2);
    assertThat(conditions("w")).containsEntry("Main", "True").containsEntry("Feature", "False");

    for (String options : List.of("feature", "feature moved", "feature", "feature moved")) {
      set("w", options);
      assertAsFreshInstall();
    }
    stop();
    set("w", "feature");
    start(new Monitors.InParts(), "renamed");
    assertAsFreshInstall();

    // The main part leaves its objects to the feature, which turns out to be off.
    stop();
    set("w", "moved");
    start(new Monitors.InTurn(), "renamed");
    await("the removal", () -> found().size() == 1);
    set("w", "plain");
    uids = Map.of();
    assertAsFreshInstall();

    Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(1_500)); // Until the chores are done.
    recorder.clear();
    set("w", "still plain");
    awaitReconciles();
    assertThat(recorder.requests()).allMatch(request -> request.resource().startsWith("widgets"));
  }

  @Test
  void renamedReconciler_carriesOn_thoughAnotherOperatorIsRefused() {
    List.of("edited", "untouched").forEach(name -> set(name, "feature"));
    start(new Monitors.OldName(), null);
    assertAsFreshInstall();
    stop();

    recorder.clear();
    start(new Monitors.Stranger(), "another-operator");
    await("the conflict", () -> conditions("edited").containsValue("False"));
    stop();
    assertThat(recorder.writes())
        .noneMatch(
            request -> request.verb().equals("patch") && !request.resource().startsWith("widgets"));

    set("edited", "more");
    start(new Monitors.NewName(), null);
    assertAsFreshInstall();

    // Back again, with no resource left that is reconciled.
    stop();
    List<RbacObject> uncollected =
        widgets.values().stream().map(each -> Monitors.group(each, "kept").get(1)).toList();
    List.of("edited", "untouched").forEach(this::delete);
    start(new Monitors.OldName(), null);
    assertAsFreshInstallWith(uncollected);
  }

  private void set(String name, String options) {
    Widget widget = Widget.of(ns, name);
    widget.setSpec(new Widget.Spec(options, null));
    widgets.put(
        name,
        widgets.containsKey(name)
            ? admin.resource(widget).patch(MERGE, "{\"spec\":{\"role\":\"" + options + "\"}}")
            : admin.resource(widget).create());
  }

  private void delete(String name) {
    admin.resource(widgets.remove(name)).delete();
  }

  /** With no name, the SDK takes that of the class. */
  private void start(Monitors.Release next, String name) {
    KubernetesClient client = cluster.fabric8().actingAs(recorder.wrap(cluster.asUser(ns)));
    release = next;
    operator = new Operator(settings -> settings.withKubernetesClient(client));
    operator.register(
        next,
        settings -> {
          settings.settingNamespace(ns);
          if (name != null) {
            settings.withName(name).withFieldManager(name);
          }
        });
    operator.start();
  }

  private void awaitReconciles() {
    Map<String, Long> generations =
        Maps.transformValues(widgets, each -> each.getMetadata().getGeneration());
    await(
        "the reconciles of " + release.getClass().getSimpleName(),
        () -> release.reconciled.entrySet().containsAll(generations.entrySet()));
    await(
        "the deletions",
        () -> admin.resources(Widget.class).list().getItems().size() == widgets.size());
  }

  private void assertAsFreshInstall() {
    assertAsFreshInstallWith(List.of());
  }

  /** Also asserts that what was there at the last look has kept its UID. */
  private void assertAsFreshInstallWith(List<RbacObject> more) {
    awaitReconciles();
    Set<RbacObject> expected =
        Set.copyOf(
            Stream.concat(
                    widgets.values().stream().flatMap(each -> Monitors.allOf(each).stream()),
                    more.stream())
                .toList());
    List<Stored> found = found();
    for (int i = 0; i < 600 && !contentOf(found).equals(expected); i++) {
      Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(50));
      found = found();
    }
    assertThat(contentOf(found))
        .as(release.getClass().getSimpleName())
        .containsExactlyInAnyOrderElementsOf(expected);
    Map<ObjectKey, String> now = found.stream().collect(toMap(Stored::key, Stored::uid));
    assertThat(Maps.difference(uids, now).entriesDiffering()).isEmpty();
    uids = now;
  }

  private static Set<RbacObject> contentOf(List<Stored> found) {
    return Set.copyOf(
        found.stream().map(each -> each.object().withMetadata(Metadata.NONE)).toList());
  }

  private List<Stored> found() {
    return Stream.of(
            admin.serviceAccounts(),
            admin.rbac().roles(),
            admin.rbac().roleBindings(),
            admin.rbac().clusterRoles(),
            admin.rbac().clusterRoleBindings())
        .<HasMetadata>flatMap(kind -> kind.list().getItems().stream())
        .filter(object -> object.getMetadata().getName().startsWith(ns + "-"))
        .map(Fabric8Models::toStored)
        .toList();
  }

  private Map<String, String> conditions(String name) {
    Widget.Status status = admin.resource(widgets.get(name)).get().getStatus();
    return status == null
        ? Map.of()
        : status.conditions().stream().collect(toMap(Condition::getType, Condition::getStatus));
  }
}
