package io.github.rbacapply.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.math.Quantiles;
import io.github.rbacapply.testkit.TestCluster;
import io.kubernetes.client.openapi.apis.CoreV1Api;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;

/**
 * Races an operator on {@code RbacDependent} against the same one on the SDK's own dependents. Each
 * start is a fresh JVM, and each entrant has a server of its own.
 */
public final class OperatorRace {
  private static final int NAMESPACES = 50;
  private static final int RESTARTS = 3;

  /** What one operator did. Times are in seconds, CPU in microseconds and the heap in megabytes. */
  private record Figures(double install, double restart, double cpu, double heap) {
    @Override
    public String toString() {
      return String.format(
          Locale.ROOT,
          "install %.1f s, restart %.2f s, converged reconcile %.0f us of CPU, heap %.1f MB",
          install,
          restart,
          cpu,
          heap);
    }
  }

  private OperatorRace() {}

  /** Takes the jobs to run: {@code race}, {@code owners} and {@code foreign}, or by default all. */
  public static void main(String[] args) throws Exception {
    List<String> jobs = args.length > 0 ? List.of(args) : List.of("race", "owners", "foreign");
    Figures ours = measure(RacingOperator.OURS, 1_000, 10_000);
    if (jobs.contains("race")) {
      Figures theirs = measure(RacingOperator.THEIRS, 1_000, 10_000);
      var unused = measure(RacingOperator.FLOOR, 1_000, 0);
      compare("first install is %.2fx faster", theirs, ours, Figures::install, 1.2);
      compare("restart is %.2fx faster", theirs, ours, Figures::restart, 1.2);
      compare("a converged reconcile takes %.1fx less CPU", theirs, ours, Figures::cpu, 10);
      compare("the heap is %.2fx smaller", theirs, ours, Figures::heap, 1.2);
    }
    if (jobs.contains("owners")) {
      printGrowth("owners", ours, measure(RacingOperator.OURS, 10_000, 10_000));
    }
    if (jobs.contains("foreign")) {
      printGrowth("foreign bindings", ours, measure(RacingOperator.OURS, 1_000, 100_000));
    }
  }

  private static void compare(
      String finding,
      Figures theirs,
      Figures ours,
      ToDoubleFunction<Figures> figure,
      double target) {
    double ratio = figure.applyAsDouble(theirs) / figure.applyAsDouble(ours);
    Race.verdict(
        String.format(Locale.ROOT, finding, ratio) + "; target " + target, ratio >= target);
  }

  private static void printGrowth(String what, Figures small, Figures large) {
    System.out.printf(
        Locale.ROOT,
        "  Ten times the %s: restart %.2fx, CPU of a reconcile %.2fx, heap %.2fx%n",
        what,
        large.restart() / small.restart(),
        large.cpu() / small.cpu(),
        large.heap() / small.heap());
  }

  private static Figures measure(String entrant, int owners, int foreign) throws Exception {
    Path kubeconfig = Files.createTempFile("rbac-apply-race", ".yaml");
    try (TestCluster cluster = TestCluster.startReal();
        var peers = new Peers(cluster)) {
      var api = new CoreV1Api(cluster.admin());
      for (int i = 0; i < NAMESPACES; i++) {
        String namespace = cluster.newNamespace();
        peers.barePosts(Workloads.bindings(namespace, foreign / NAMESPACES), 8).run();
        for (int j = 0; j < owners / NAMESPACES; j++) {
          var meta =
              new V1ObjectMeta()
                  .name("app-" + i + "-" + j)
                  .labels(Map.of(RacingOperator.PRIMARY_LABEL, "true"));
          api.createNamespacedConfigMap(namespace, new V1ConfigMap().metadata(meta)).execute();
        }
      }
      Files.writeString(kubeconfig, cluster.kubeconfig(cluster.admin()));
      double install = run(entrant, owners, kubeconfig, 0).get(0);
      var restarts = new ArrayList<List<Double>>();
      while (restarts.size() < RESTARTS) {
        restarts.add(run(entrant, owners, kubeconfig, 12));
      }
      IntToDoubleFunction median =
          column -> Quantiles.median().compute(Lists.transform(restarts, row -> row.get(column)));
      var figures =
          new Figures(
              install, median.applyAsDouble(0), median.applyAsDouble(1), median.applyAsDouble(2));
      System.out.printf(
          "%s, %d owners beside %d bindings: %s%n    restarts: %s%n",
          entrant, owners, foreign, figures, restarts);
      return figures;
    } finally {
      Files.delete(kubeconfig);
    }
  }

  private static List<Double> run(String entrant, int owners, Path kubeconfig, int passes)
      throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-cp",
                System.getProperty("java.class.path"),
                RacingOperator.class.getName(),
                entrant,
                kubeconfig.toString(),
                String.valueOf(owners),
                String.valueOf(passes))
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String line = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    checkState(process.waitFor() == 0, "The operator failed.");
    return Splitter.on(' ').splitToList(line).stream().map(Double::valueOf).toList();
  }
}
