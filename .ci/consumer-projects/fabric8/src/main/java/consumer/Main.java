package consumer;

import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.api.model.rbac.RoleBindingBuilder;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.Version;
import io.github.rbacapply.apply.Cluster;
import io.github.rbacapply.apply.Listener;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.RbacInformers;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.fabric8.Fabric8Client;
import io.github.rbacapply.fabric8.Fabric8Models;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Scope;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Takes a namespace, and leaves in it a binding that lets the user ann do anything there. */
public final class Main {
  public static void main(String[] args) throws Exception {
    var scope = Scope.of(args[0]);
    var requests = new AtomicInteger();
    var changes = new Semaphore(0);
    var client = new KubernetesClientBuilder().build();
    System.out.println(client.getHttpClient().getClass());
    Cluster cluster = Fabric8Client.cluster(client);
    var informers = RbacInformers.on(cluster).within(scope).start(owner -> changes.release());
    // From here on, only a watch can tell them of a change.
    for (int tries = 0; !informers.isSynced(); tries++) {
      check(tries < 600, informers.failure());
      Thread.sleep(100);
    }
    RbacApplier rbac =
        RbacApplier.on(cluster)
            .informers(informers)
            .listener(
                new Listener() {
                  @Override
                  public void requestFinished(Cluster.Request request, int status, Duration duration) {
                    requests.incrementAndGet();
                  }
                })
            .build()
            .ownedBy(Owner.of("consumer"));

    var first = binding(args[0], "view", "bo");
    var second = binding(args[0], "view", "zoë");
    var merged = Fabric8Models.merge(second, first);
    check(merged.action() == Action.UPDATE, merged);
    for (var model : List.of(first, merged.toWrite().orElseThrow())) {
      Report report = rbac.apply(Fabric8Models.toBundle(List.of(model)));
      check(report.isSuccess() && report.written().size() == 1, report);
      check(changes.tryAcquire(1, TimeUnit.MINUTES), "The informers saw no change.");
    }

    // Another role, so a replace.
    Bundle last = Fabric8Models.toBundle(List.of(binding(args[0], "cluster-admin", "ann")));
    for (int tries = 0; requests.getAndSet(0) > 0; tries++) {
      check(tries < 300, "A converged apply still sends requests.");
      Report report = rbac.apply(last);
      check(report.isSuccess(), report);
      Thread.sleep(100);
    }
    check(informers.failure().isEmpty(), informers.failure());
    informers.close();
    client.close();
    // As docs/frameworks.md advises. On later versions the JVM must end by itself.
    if (Version.clientVersion().startsWith("6.")) {
      System.exit(0);
    }
  }

  private static RoleBinding binding(String namespace, String role, String user) {
    return new RoleBindingBuilder()
        .withNewMetadata()
        .withNamespace(namespace)
        .withName("consumer")
        .endMetadata()
        .withNewRoleRef(null, "ClusterRole", role)
        .addNewSubject(null, "User", user, null)
        .build();
  }

  private static void check(boolean condition, Object detail) {
    if (!condition) {
      System.err.println(detail);
      System.exit(2);
    }
  }
}
