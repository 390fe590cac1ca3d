package io.github.rbacapply.benchmarks;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.math.Quantiles;
import io.github.rbacapply.testkit.TestCluster;
import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.openapi.apis.CoreV1Api;
import io.kubernetes.client.openapi.apis.RbacAuthorizationV1Api;
import io.kubernetes.client.openapi.models.V1ConfigMap;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Races an operator on {@code RbacDependent} against the same one on the SDK's own dependents. They
 * take turns on one server, so that a slow spell hits both, and each start is a fresh JVM.
 */
public final class OperatorRace {
  private static final int NAMESPACES = 50;
  private static final int FOREIGN_BINDINGS = 10_000;
  private static final int PASSES = 12;

  private enum Figure {
    INSTALL("First install, s", 1.2),
    RESTART("Restart, s", 1.2),
    CPU("CPU of a converged reconcile, us", 3),
    HEAP("Heap added, MB", 1.5),
    REQUESTS("Requests of an install", 0),
    RESTART_REQUESTS("Requests of a restart", 0);

    final String title;
    final double goal;

    Figure(String title, double goal) {
      this.title = title;
      this.goal = goal;
    }
  }

  private final TestCluster cluster;
  private final Path kubeconfig;
  private final List<String> namespaces;
  private int owners;

  private OperatorRace(TestCluster cluster, Path kubeconfig) {
    this.cluster = cluster;
    this.kubeconfig = kubeconfig;
    this.namespaces = Stream.generate(cluster::newNamespace).limit(NAMESPACES).toList();
  }

  /** Races with 1,000 resources, and then runs this library once with 10,000. */
  public static void main(String[] args) throws Exception {
    Path kubeconfig = Files.createTempFile("rbac-apply-race", ".yaml");
    try (TestCluster cluster = TestCluster.startReal();
        var peers = new Peers(cluster)) {
      Files.writeString(kubeconfig, cluster.kubeconfig(cluster.admin()));
      var race = new OperatorRace(cluster, kubeconfig);
      for (String namespace : race.namespaces) {
        peers.barePosts(Workloads.bindings(namespace, FOREIGN_BINDINGS / NAMESPACES), 8).run();
      }
      race.growTo(1_000);
      Map<Figure, Double> small = race.race();
      race.growTo(10_000);
      Map<Figure, Double> large = race.installAndRestart(RacingOperator.OURS);
      large.forEach(
          (figure, value) ->
              Race.verdict(
                  String.format(
                      Locale.ROOT,
                      "%s with ten times the resources: %.1f, or %.1fx",
                      figure.title,
                      value,
                      value / requireNonNull(small.get(figure))),
                  value <= 10 * requireNonNull(small.get(figure))));
    } finally {
      Files.delete(kubeconfig);
    }
  }

  /** Prints the medians of five rounds, and returns this library's. */
  private Map<Figure, Double> race() throws Exception {
    ListMultimap<String, Map<Figure, Double>> rounds = ArrayListMultimap.create();
    var entrants = Arrays.asList(RacingOperator.THEIRS, RacingOperator.OURS, RacingOperator.FLOOR);
    for (int round = 0; round < 5; round++) {
      // Whoever follows an uninstall meets a busier server.
      Collections.rotate(entrants, 1);
      for (String entrant : entrants) {
        rounds.put(entrant, installAndRestart(entrant));
        uninstall();
      }
    }
    Map<Figure, Double> theirs = medians(rounds.get(RacingOperator.THEIRS));
    Map<Figure, Double> ours = medians(rounds.get(RacingOperator.OURS));
    Map<Figure, Double> floor = medians(rounds.get(RacingOperator.FLOOR));
    System.out.printf(
        "%-34s %10s %10s %12s %16s %5s%n",
        "", "Dependents", "Ours", "Models alone", "Theirs over ours", "Goal");
    for (Figure figure : Figure.values()) {
      double ratio = requireNonNull(theirs.get(figure)) / requireNonNull(ours.get(figure));
      System.out.printf(
          Locale.ROOT,
          "%-34s %10.2f %10.2f %12.2f %16.2f %5s%n",
          figure.title,
          theirs.get(figure),
          ours.get(figure),
          floor.get(figure),
          ratio,
          figure.goal == 0 ? "" : figure.goal);
    }
    return ours;
  }

  private static Map<Figure, Double> medians(List<Map<Figure, Double>> rounds) {
    return Maps.toMap(
        List.of(Figure.values()),
        figure ->
            Quantiles.median()
                .compute(Lists.transform(rounds, round -> requireNonNull(round.get(figure)))));
  }

  private void growTo(int total) throws ApiException {
    var api = new CoreV1Api(cluster.admin());
    for (; owners < total; owners++) {
      var meta =
          new V1ObjectMeta()
              .name("app-" + owners)
              .labels(Map.of(RacingOperator.PRIMARY_LABEL, "true"));
      api.createNamespacedConfigMap(
              namespaces.get(owners % NAMESPACES), new V1ConfigMap().metadata(meta))
          .execute();
    }
  }

  private Map<Figure, Double> installAndRestart(String entrant) throws Exception {
    List<Double> install = start(entrant, 0);
    int bindings =
        new RbacAuthorizationV1Api(cluster.admin())
            .listRoleBindingForAllNamespaces()
            .labelSelector(RacingDependents.LABEL)
            .execute()
            .getItems()
            .size();
    checkState(
        bindings == (entrant.equals(RacingOperator.FLOOR) ? 0 : owners),
        "%s has made %s bindings.",
        entrant,
        bindings);
    List<Double> restart = start(entrant, PASSES);
    var figures =
        ImmutableMap.of(
            Figure.INSTALL,
            install.get(0),
            Figure.RESTART,
            restart.get(0),
            Figure.CPU,
            restart.get(2),
            Figure.HEAP,
            restart.get(3),
            Figure.REQUESTS,
            install.get(1),
            Figure.RESTART_REQUESTS,
            restart.get(1));
    System.out.println(entrant + ": " + figures);
    return figures;
  }

  private void uninstall() throws ApiException {
    var rbac = new RbacAuthorizationV1Api(cluster.admin());
    var core = new CoreV1Api(cluster.admin());
    for (String namespace : namespaces) {
      rbac.deleteCollectionNamespacedRoleBinding(namespace)
          .labelSelector(RacingDependents.LABEL)
          .execute();
      rbac.deleteCollectionNamespacedRole(namespace).execute();
      core.deleteCollectionNamespacedServiceAccount(namespace).execute();
    }
  }

  private List<Double> start(String entrant, int passes) throws IOException, InterruptedException {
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
