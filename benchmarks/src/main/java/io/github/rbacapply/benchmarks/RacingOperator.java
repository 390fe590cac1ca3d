package io.github.rbacapply.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.toMap;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.api.reconciler.Workflow;
import io.javaoperatorsdk.operator.api.reconciler.dependent.Dependent;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.inbound.SimpleInboundEventSource;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.LongStream;

/** One start of an entrant of {@link OperatorRace}: a workflow with the SDK's default settings. */
public class RacingOperator implements Reconciler<ConfigMap> {
  static final String OURS = "rbac-apply";
  static final String THEIRS = "dependents";
  static final String FLOOR = "models alone";
  static final String PRIMARY_LABEL = "race.example/primary";

  /** The first passes only warm the JVM up. */
  private static final int PASSES_MEASURED = 4;

  private static final Duration PATIENCE = Duration.ofMinutes(5);

  private final SimpleInboundEventSource<ConfigMap> trigger = new SimpleInboundEventSource<>();
  private final Set<ResourceID> done = ConcurrentHashMap.newKeySet();

  @Workflow(dependents = @Dependent(type = RacingDependents.Rbac.class))
  private static final class Ours extends RacingOperator {}

  @Workflow(
      dependents = {
        @Dependent(type = RacingDependents.PlainAccount.class),
        @Dependent(type = RacingDependents.PlainRole.class),
        @Dependent(type = RacingDependents.PlainBinding.class)
      })
  private static final class Theirs extends RacingOperator {}

  /** Builds the models and does nothing with them: the least that any entrant can cost. */
  private static final class Floor extends RacingOperator {
    @Override
    public UpdateControl<ConfigMap> reconcile(ConfigMap primary, Context<ConfigMap> context) {
      checkState(RacingDependents.build(primary).size() == 3);
      return super.reconcile(primary, context);
    }
  }

  /**
   * Takes the entrant, a kubeconfig, the number of primaries and how often to reconcile each again.
   * Prints the seconds until all were reconciled, the requests, the CPU microseconds of a converged
   * reconcile, and the megabytes that the running operator adds to the heap.
   */
  public static void main(String[] args) throws Exception {
    int owners = Integer.parseInt(args[2]);
    int passes = Integer.parseInt(args[3]);
    var requests = new LongAdder();
    KubernetesClient client = connect(Path.of(args[1]), requests);
    var unused = client.getKubernetesVersion(); // All need the connection.
    long heapBefore = heap();
    requests.reset();

    long started = System.nanoTime();
    RacingOperator racing =
        switch (args[0]) {
          case OURS -> new Ours();
          case THEIRS -> new Theirs();
          default -> new Floor();
        };
    var operator = new Operator(settings -> settings.withKubernetesClient(client));
    operator.register(racing, settings -> settings.withLabelSelector(PRIMARY_LABEL));
    operator.start();
    racing.awaitAll(owners);
    double seconds = (System.nanoTime() - started) / 1e9;

    Thread.sleep(500); // Lets the reconciles end that the last events cause.
    long cpuNanos = 0;
    for (int left = passes; left > 0; left--) {
      long spent = racing.reconcileAllAgain();
      cpuNanos += left <= PASSES_MEASURED ? spent : 0;
    }
    System.out.printf(
        Locale.ROOT,
        "%.3f %d %.1f %.2f%n",
        seconds,
        requests.sum(),
        cpuNanos / 1e3 / PASSES_MEASURED / owners,
        (heap() - heapBefore) / 1e6);
    System.exit(0);
  }

  @Override
  public List<EventSource<?, ConfigMap>> prepareEventSources(
      EventSourceContext<ConfigMap> context) {
    return List.of(trigger);
  }

  /** The SDK calls this once the workflow has succeeded. */
  @Override
  public UpdateControl<ConfigMap> reconcile(ConfigMap primary, Context<ConfigMap> context) {
    done.add(ResourceID.fromResource(primary));
    return UpdateControl.noUpdate();
  }

  private static KubernetesClient connect(Path kubeconfig, LongAdder requests) throws IOException {
    var counter =
        new Interceptor() {
          @Override
          public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
            requests.increment();
          }
        };
    return new KubernetesClientBuilder()
        .withConfig(Config.fromKubeconfig(Files.readString(kubeconfig)))
        .withHttpClientBuilderConsumer(http -> http.addOrReplaceInterceptor("counter", counter))
        .build();
  }

  /** Returns the CPU time that all Java threads took for it. */
  private long reconcileAllAgain() throws InterruptedException {
    List<ResourceID> all = List.copyOf(done);
    done.clear();
    Map<Long, Long> before = cpuByThread();
    all.forEach(trigger::propagateEvent);
    awaitAll(all.size());
    Thread.sleep(50);
    return cpuByThread().entrySet().stream()
        .mapToLong(now -> Math.max(0, now.getValue() - before.getOrDefault(now.getKey(), 0L)))
        .sum();
  }

  private static Map<Long, Long> cpuByThread() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    return LongStream.of(threads.getAllThreadIds())
        .boxed()
        .collect(toMap(id -> id, threads::getThreadCpuTime));
  }

  private void awaitAll(int owners) throws InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (done.size() < owners) {
      if (System.nanoTime() - deadline > 0) {
        System.err.printf("Only %d of %d resources were reconciled.%n", done.size(), owners);
        System.exit(1); // The operator's threads would outlive an exception.
      }
      Thread.sleep(5);
    }
  }

  private static long heap() {
    System.gc();
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
