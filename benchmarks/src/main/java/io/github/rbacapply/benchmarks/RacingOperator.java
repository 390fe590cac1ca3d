package io.github.rbacapply.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.dependent.DependentResource;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.inbound.SimpleInboundEventSource;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/**
 * One entrant of {@link OperatorRace}. It calls its dependents itself, since a workflow would run
 * them on other threads than the one whose CPU is measured.
 */
public final class RacingOperator implements Reconciler<ConfigMap> {
  static final String OURS = "rbac-apply";
  static final String THEIRS = "dependents";
  static final String FLOOR = "models alone";
  static final String PRIMARY_LABEL = "race.example/primary";

  private final List<DependentResource<?, ConfigMap>> dependents;
  private final SimpleInboundEventSource<ConfigMap> trigger = new SimpleInboundEventSource<>();
  private final Set<ResourceID> done = ConcurrentHashMap.newKeySet();
  private final LongAdder cpuNanos = new LongAdder();
  private final LongAdder reconciles = new LongAdder();

  private RacingOperator(List<DependentResource<?, ConfigMap>> dependents) {
    this.dependents = dependents;
  }

  /**
   * Takes the entrant, a kubeconfig, the number of primaries and how often to reconcile each again.
   * Prints the seconds until all were reconciled, the CPU microseconds of a reconcile in the last
   * pass, and the megabytes that the running operator adds to the heap.
   */
  public static void main(String[] args) throws Exception {
    int owners = Integer.parseInt(args[2]);
    KubernetesClient client =
        new KubernetesClientBuilder()
            .withConfig(Config.fromKubeconfig(Files.readString(Path.of(args[1]))))
            .build();
    var unused = client.getKubernetesVersion(); // Both need the connection.
    long heapBefore = heap();

    long started = System.nanoTime();
    var racing =
        new RacingOperator(
            switch (args[0]) {
              case OURS -> RacingDependents.ours();
              case THEIRS -> RacingDependents.theirs();
              default -> List.of();
            });
    var operator =
        new Operator(
            settings ->
                settings.withKubernetesClient(client).withConcurrentReconciliationThreads(8));
    operator.register(racing, settings -> settings.withLabelSelector(PRIMARY_LABEL));
    operator.start();
    racing.awaitAll(owners);
    double seconds = (System.nanoTime() - started) / 1e9;

    for (int pass = 0; pass < Integer.parseInt(args[3]); pass++) {
      racing.reconcileAllAgain();
    }
    System.out.printf(
        Locale.ROOT,
        "%.3f %.1f %.2f%n",
        seconds,
        racing.cpuNanos.sum() / 1e3 / racing.reconciles.sum(),
        (heap() - heapBefore) / 1e6);
    operator.stop();
    System.exit(0);
  }

  @Override
  public List<EventSource<?, ConfigMap>> prepareEventSources(
      EventSourceContext<ConfigMap> context) {
    var sources = new ArrayList<EventSource<?, ConfigMap>>(List.of(trigger));
    dependents.forEach(each -> sources.add(each.eventSource(context).orElseThrow()));
    return sources;
  }

  @Override
  public UpdateControl<ConfigMap> reconcile(ConfigMap primary, Context<ConfigMap> context) {
    long before = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    for (DependentResource<?, ConfigMap> dependent : dependents) {
      var unused = dependent.reconcile(primary, context);
    }
    if (dependents.isEmpty()) {
      checkState(RacingDependents.build(primary).size() == 3);
    }
    cpuNanos.add(ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - before);
    reconciles.increment();
    done.add(ResourceID.fromResource(primary));
    return UpdateControl.noUpdate();
  }

  private void reconcileAllAgain() throws InterruptedException {
    Thread.sleep(200); // Lets the last pass end.
    List<ResourceID> all = List.copyOf(done);
    done.clear();
    cpuNanos.reset();
    reconciles.reset();
    all.forEach(trigger::propagateEvent);
    awaitAll(all.size());
  }

  private void awaitAll(int owners) throws InterruptedException {
    while (done.size() < owners) {
      Thread.sleep(5);
    }
  }

  private static long heap() {
    System.gc();
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
