package io.github.rbacapply.josdk;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.github.rbacapply.record.ReservedKeys;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;
import io.javaoperatorsdk.operator.processing.Controller;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Two controllers reconcile the same resources, and neither has been told of the other. */
class NeighboursTest extends OperatorTest {
  private static final String FINALIZER = "widgets.test.example/finalizer";

  /** The widget's name says which of the objects have the same name in both controllers. */
  public static class Rbac extends RbacDependent<Widget> {
    @Override
    protected List<HasMetadata> desired(Widget widget, Context<Widget> context) {
      return objectsOf(widget, context.getControllerConfiguration().getName());
    }

    @Override
    protected void report(RbacResult result) {
      result.patchCondition(result.isSuccess() ? "Applied" : "Refused");
    }
  }

  @Workflow(dependents = @Dependent(type = Rbac.class))
  public static class First extends Monitors.Cleaning {}

  @Workflow(dependents = @Dependent(type = Rbac.class))
  public static class Second extends Monitors.Release {}

  public static class BriefRbac extends Rbac {
    @Override
    Duration timeForARestore() {
      return Duration.ofSeconds(2);
    }
  }

  @Workflow(dependents = @Dependent(type = BriefRbac.class))
  public static class Waiting extends Monitors.Release {}

  @Test
  void rename_isAssumedOnlyForAResourceWithTheSameGrant() {
    Widget same = create("binding");
    Widget account = create("account");
    Widget apart = create("apart");
    var first = new First();
    start(first, "first");
    await("the first", () -> first.reconciled.size() == 3);

    var second = new Second();
    start(second, "second");
    await("the rename", () -> second.reconciled.containsKey("binding"));
    assertThat(existing(same, "first")).isEqualTo(1);
    await("the conflict", () -> isRefused(account) || second.reconciled.containsKey("account"));
    admin.resource(apart).patch(MERGE, "{\"spec\":{\"role\":\"edited\"}}");
    await("the edit", () -> second.reconciled.getOrDefault("apart", 0L) == 2);
    assertThat(Map.of("account", existing(account, "first"), "apart", existing(apart, "first")))
        .isEqualTo(Map.of("account", 3L, "apart", 3L));
    assertThat(finalizers(apart)).contains(ReservedKeys.finalizer("first"));
    assertThat(finalizers(same)).containsExactly(FINALIZER);

    // If it was a rename after all, nobody else would clean up.
    admin.resource(apart).delete();
    await("the cleanup", () -> !finalizers(apart).contains(ReservedKeys.finalizer("first")));
    assertThat(existing(apart, "first")).isZero();
  }

  @Test
  void controllerOfTheSameOperator_isNoFormerSelf_whileItIsStillStarting() {
    Widget widget = create("binding");
    var first = new First();
    start(first, "first");
    await("the first", () -> first.reconciled.size() == 1);

    newOperator();
    var second = new Second();
    operator.register(new First(), settings -> settings.settingNamespace(ns));
    var early =
        (Controller<?>) operator.register(second, settings -> settings.settingNamespace(ns));
    early.start();
    try {
      await("the conflict", () -> isRefused(widget) || !second.reconciled.isEmpty());
    } finally {
      early.stop();
    }
    assertThat(existing(widget, "first")).isEqualTo(3);
  }

  @Test
  void anotherControllersFinalizer_staysUntilThatHasHadTimeToCleanUp() {
    Widget widget = create("apart");
    var cleaner = new Monitors.Cleaning();
    start(cleaner, "cleaner");
    await("its finalizer", () -> cleaner.reconciled.size() == 1);

    var second = new Second();
    start(second, ns);
    await("the objects", () -> second.reconciled.size() == 1);
    admin.resource(widget).delete();
    await("the cleanup", () -> existing(widget, ns) == 0);
    stop();
    assertThat(finalizers(widget)).containsExactly(FINALIZER);

    start(new Waiting(), ns);
    await("the end of the wait", () -> admin.resource(widget).get() == null);
  }

  private static List<HasMetadata> objectsOf(Widget widget, String controller) {
    String namespace = widget.getMetadata().getNamespace();
    String name = widget.getMetadata().getName();
    Widget common = Widget.of(namespace, name);
    Widget own = Widget.of(namespace, name + "-" + controller);
    return List.of(
        (name.equals("account") ? common : own).account(),
        (name.equals("binding") ? common : own).clusterBinding(),
        own.role());
  }

  private Widget create(String name) {
    return admin.resource(Widget.of(ns, name)).create();
  }

  private long existing(Widget widget, String controller) {
    return objectsOf(widget, controller).stream()
        .filter(object -> admin.resource(object).get() != null)
        .count();
  }

  private List<String> finalizers(Widget widget) {
    Widget now = admin.resource(widget).get();
    return now == null ? List.of() : now.getFinalizers();
  }

  private boolean isRefused(Widget widget) {
    return Stream.ofNullable(admin.resource(widget).get().getStatus())
        .flatMap(status -> status.conditions().stream())
        .anyMatch(condition -> condition.getType().equals("Refused"));
  }

  /** The one before is stopped, and so is out of sight as one in another process would be. */
  private void start(Reconciler<Widget> reconciler, String name) {
    newOperator();
    operator.register(reconciler, settings -> settings.withName(name).settingNamespace(ns));
    operator.start();
  }

  private void newOperator() {
    stop();
    KubernetesClient client = cluster.fabric8().actingAs(cluster.admin());
    operator = new Operator(settings -> settings.withKubernetesClient(client));
  }
}
