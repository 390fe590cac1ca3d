package io.github.rbacapply.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.RbacInformers;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.manifest.Manifests;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.testkit.RecordedRequest;
import io.github.rbacapply.testkit.RequestRecorder;
import io.github.rbacapply.testkit.TestCluster;
import io.kubernetes.client.openapi.ApiClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Measures the applier beside its peers, each job on a server of its own. */
public final class ServerBenchmarks {
  private static final int COUNT = 5_000;
  private static final int CONCURRENCY = 8;
  private static final Owner OWNER = Owner.of("benchmark");

  private final TestCluster cluster;
  private final Peers peers;
  private final RequestRecorder recorder = new RequestRecorder();

  private ServerBenchmarks(TestCluster cluster, Peers peers) {
    this.cluster = cluster;
    this.peers = peers;
  }

  /** Takes the path of the example command line's jar, and optionally the jobs to run. */
  public static void main(String[] args) throws Exception {
    for (String job :
        args.length > 1
            ? List.of(args).subList(1, args.length)
            : List.of("first", "converged", "spread", "process", "owned-process", "small")) {
      try (TestCluster cluster = TestCluster.startReal();
          var peers = new Peers(cluster)) {
        var benchmarks = new ServerBenchmarks(cluster, peers);
        switch (job) {
          case "first" -> benchmarks.firstApply();
          case "converged" -> benchmarks.converged();
          case "spread" -> benchmarks.spread();
          case "process" -> benchmarks.wholeProcess(args[0]);
          case "owned-process" -> benchmarks.wholeProcess(args[0], "--owner", OWNER.manager());
          case "small" -> benchmarks.smallBundle();
          default -> throw new IllegalArgumentException("There is no job called " + job);
        }
      }
    }
  }

  private void firstApply() throws Exception {
    System.out.println("First apply of " + COUNT + " bindings");
    Race race =
        new Race()
            .enterPrepared("no owner", () -> firstApply(applier -> applier))
            .enterPrepared("bare POSTs", () -> peers.barePosts(fresh(), CONCURRENCY))
            .enterPrepared("with owner", () -> firstApply(applier -> applier.ownedBy(OWNER)))
            .run(1, 5);
    race.enterPrepared("fabric8 loop", () -> peers.fabric8Loop(fresh())).run(1, 1);
    for (String ours : List.of("no owner", "with owner")) {
      race.atLeastFaster(ours, "fabric8 loop", 2);
      race.within(ours, "bare POSTs", 1.25);
    }
    Bundle bundle = fresh();
    apply(applier(recorder.wrap(cluster.admin()), bundle).ownedBy(OWNER), bundle).run();
    Race.verdict(
        recorder.requests().size() + " requests; target " + (COUNT + 20),
        recorder.requests().size() <= COUNT + 20);
  }

  private Race.Work firstApply(UnaryOperator<RbacApplier> choose) {
    Bundle bundle = fresh();
    return apply(choose.apply(applier(cluster.admin(), bundle)), bundle);
  }

  private void converged() throws Exception {
    System.out.println("Converged apply of " + COUNT + " bindings");
    Bundle plain = fresh();
    Bundle owned = fresh();
    Race race =
        new Race()
            .enter("no owner", apply(applier(cluster.admin(), plain), plain))
            .enter("bare LIST", peers.bareList(namespace(plain), COUNT))
            .enter("with owner", apply(applier(cluster.admin(), owned).ownedBy(OWNER), owned))
            .enter("bare LIST of owned", peers.bareList(namespace(owned), COUNT))
            .run(15, 15);
    race.enter("fabric8 loop", peers.fabric8Loop(plain)).run(1, 1);
    race.atLeastFaster("no owner", "fabric8 loop", 20);
    race.atLeastFaster("with owner", "fabric8 loop", 20);
    race.within("no owner", "bare LIST", 1.5);
    race.within("with owner", "bare LIST of owned", 1.5);
    apply(applier(recorder.wrap(cluster.admin()), owned).ownedBy(OWNER), owned).run();
    Race.verdict(
        recorder.requests().size() + " requests, " + recorder.writes().size() + " writes",
        recorder.writes().isEmpty());
  }

  private void spread() throws Exception {
    System.out.println("Converged apply with an owner, over many namespaces");
    var spread = new ArrayList<RbacObject>();
    for (int size : List.of(COUNT / 10, COUNT)) {
      while (spread.size() < size) {
        spread.addAll(Workloads.bindings(cluster.newNamespace(), 50).objects());
      }
      Race.Work everywhere =
          apply(
              RbacApplier.on(OfficialClient.cluster(recorder.wrap(cluster.admin())))
                  .build()
                  .ownedBy(Owner.of("spread")),
              Bundle.of(spread));
      everywhere.run();
      recorder.clear();
      everywhere.run();
      long firstPages =
          recorder.requests().stream().filter(request -> request.continueToken().isEmpty()).count();
      System.out.printf(
          "  %d bindings, 50 to a namespace: %d requests and %d further pages%n",
          size, firstPages, recorder.requests().size() - firstPages);
    }
    RbacApplier mine =
        RbacApplier.on(OfficialClient.cluster(cluster.admin())).build().ownedBy(Owner.of("spread"));
    new Race()
        .enter("with owner", apply(mine, Bundle.of(spread)))
        .enter("bare LIST", peers.bareListEverywhere(COUNT))
        .run(15, 15)
        .within("with owner", "bare LIST", 1.5);
  }

  private void wholeProcess(String jar, String... options) throws Exception {
    System.out.println(
        "Converged apply of " + COUNT + " bindings, as a whole process " + List.of(options));
    Path folder = Files.createTempDirectory("rbac-apply-benchmark");
    try {
      String kubeconfig =
          Files.writeString(folder.resolve("kubeconfig"), cluster.kubeconfig(cluster.admin()))
              .toString();
      String file =
          Files.writeString(folder.resolve("rbac.yaml"), Manifests.toYaml(fresh())).toString();
      String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
      var ours =
          new ArrayList<>(List.of("-jar", jar, "apply", "--kubeconfig", kubeconfig, "-f", file));
      ours.addAll(List.of(options));
      Race race =
          new Race()
              .enter(
                  "kubectl",
                  Peers.process(
                      List.of("kubectl"),
                      List.of(
                          "apply",
                          "--server-side",
                          "--kubeconfig",
                          kubeconfig,
                          "--cache-dir",
                          folder.toString(),
                          "-f",
                          file)))
              .enter("rbac-apply.jar", Peers.process(List.of(java), ours))
              .enter(
                  "with start-up flags",
                  Peers.process(List.of(java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"), ours))
              .run(1, 5);
      race.atLeastFaster("rbac-apply.jar", "kubectl", 5);
      race.atLeastFaster("with start-up flags", "kubectl", 5);
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private void smallBundle() throws Exception {
    System.out.println("Converged apply of 9 objects beside " + 4 * COUNT + " foreign bindings");
    peers.barePosts(Workloads.bindings(cluster.namespace(), 4 * COUNT), CONCURRENCY).run();
    Bundle bundle = Workloads.small(cluster.namespace());
    RbacApplier.Builder builder =
        RbacApplier.on(OfficialClient.cluster(recorder.wrap(cluster.admin())));
    Race.Work live = apply(builder.build().ownedBy(OWNER), bundle);
    live.run();
    recorder.clear();
    live.run();
    long bytes = recorder.requests().stream().mapToLong(RecordedRequest::responseBytes).sum();
    Race.verdict(
        recorder.requests().size() + " requests download " + bytes + " bytes", bytes < 100_000);

    try (var informers =
        RbacInformers.on(OfficialClient.cluster(cluster.admin())).start(owner -> {})) {
      Race.Work cached = apply(builder.informers(informers).build().ownedBy(OWNER), bundle);
      do {
        recorder.clear();
        cached.run();
      } while (!recorder.requests().isEmpty());
      for (int i = 0; i < 20_000; i++) { // Warms the JIT.
        cached.run();
      }
      RbacApplier mine = builder.build().ownedBy(OWNER);
      Race.Work rebuilt = () -> apply(mine, Workloads.small(cluster.namespace())).run();
      // Who is live can change with no event, so no verdict is reused.
      Race.Work planned =
          apply(mine.withPolicy(policy -> policy.withLiveInstances(instance -> true)), bundle);
      for (int i = 0; i < 20_000; i++) {
        rebuilt.run();
        planned.run();
      }
      Race race =
          new Race()
              .enter("from informers", cached)
              .enter("a GET per object", peers.getEach(bundle))
              .enter("with the bundle rebuilt", rebuilt)
              .enter("the GETs again", peers.getEach(bundle))
              .enter("planned in full", planned)
              .enter("the GETs once more", peers.getEach(bundle))
              .run(300, 300);
      Race.verdict(
          recorder.requests().size() + " requests from informers", recorder.requests().isEmpty());
      race.atLeastFaster("from informers", "a GET per object", 100);
      race.atLeastFaster("with the bundle rebuilt", "a GET per object", 100);
      race.atLeastFaster("planned in full", "a GET per object", 100);
      race.enter("without informers", live).run(10, 30);
    }
  }

  private Bundle fresh() {
    return Workloads.bindings(cluster.newNamespace(), COUNT);
  }

  private static String namespace(Bundle bundle) {
    return bundle.objects().get(0).key().namespace();
  }

  private static RbacApplier applier(ApiClient client, Bundle bundle) {
    return RbacApplier.on(OfficialClient.cluster(client))
        .within(Scope.of(namespace(bundle)))
        .concurrency(CONCURRENCY)
        .build();
  }

  private static Race.Work apply(RbacApplier applier, Bundle bundle) {
    return () -> {
      List<Failure> failures = applier.apply(bundle).failures();
      checkState(failures.isEmpty(), "%s", failures);
    };
  }
}
