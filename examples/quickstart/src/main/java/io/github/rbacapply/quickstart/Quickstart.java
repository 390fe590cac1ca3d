package io.github.rbacapply.quickstart;

import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.apply.Listener;
import io.github.rbacapply.apply.Outcome;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.manifest.Manifests;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.rewrite.Move;
import io.github.rbacapply.testkit.RequestRecorder;
import io.github.rbacapply.testkit.TestCluster;
import java.io.PrintStream;
import java.util.List;

/** Heals a stale binding, moves an install, swaps a role, and then has nothing left to do. */
public final class Quickstart {
  private static final String MANIFEST =
      """
      apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: team-a}
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: agent}
      roleRef: {kind: ClusterRole, name: %s}
      subjects: [{kind: ServiceAccount, name: agent, namespace: %s}]
      """;

  private final PrintStream out;
  private final TestCluster cluster;
  private final RequestRecorder recorder = new RequestRecorder();
  private final RbacApplier mine;

  Quickstart(TestCluster cluster, PrintStream out) {
    this.cluster = cluster;
    this.out = out;
    // In an operator, pass your own ApiClient here.
    this.mine =
        RbacApplier.on(OfficialClient.cluster(recorder.wrap(cluster.admin())))
            .listener(new Printer())
            .build()
            .ownedBy(Owner.of("quickstart"));
  }

  /** Runs the tour on an in-memory cluster. */
  public static void main(String[] args) {
    try (TestCluster cluster = TestCluster.inMemory()) {
      new Quickstart(cluster, System.out).run();
    }
  }

  void run() {
    List.of("team-a", "team-b").forEach(cluster::createNamespace);
    apply(
        "An earlier release left a binding that names the wrong namespace",
        manifest("view", "old"));
    apply("The stale subject is healed", manifest("view", "team-a"));

    Move move = Move.of("team-a", "team-b");
    apply(
        "The install moves, and its subject follows",
        move.applyTo(manifest("view", "team-a")).bundle());

    Bundle editing = move.applyTo(manifest("edit", "team-a")).bundle();
    apply("The roleRef is swapped, with no gap in access", editing);
    apply("The same again", editing);
  }

  private static Bundle manifest(String role, String subjectNamespace) {
    return Manifests.parse(MANIFEST.formatted(role, subjectNamespace)).bundle();
  }

  private void apply(String title, Bundle desired) {
    recorder.clear();
    out.println("== " + title);
    Report report = mine.apply(desired);
    report.failures().forEach(out::println);

    out.printf(
        "   writes: %d; team-a/agent %s; team-b/agent %s%n",
        recorder.writes().stream().filter(write -> !write.isDryRun()).count(),
        access("team-a"),
        access("team-b"));
  }

  /** Prints each change as it is made. */
  private final class Printer implements Listener {
    @Override
    public void objectFinished(Outcome outcome) {
      if (outcome.status() != Outcome.Status.UNCHANGED) {
        out.println("   " + outcome.message());
      }
    }
  }

  private String access(String namespace) {
    Identity agent = Identity.ofAccount(namespace, "agent");
    return cluster.allows(agent, AccessRequest.to("delete").onResource("", "pods"))
        ? "can edit pods"
        : cluster.allows(agent, AccessRequest.to("list").onResource("", "pods"))
            ? "can view pods"
            : "is denied";
  }
}
