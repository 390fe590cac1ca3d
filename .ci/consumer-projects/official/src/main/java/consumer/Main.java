package consumer;

import io.github.rbacapply.apply.Cluster;

import io.github.rbacapply.apply.Listener;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.RbacInformers;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.client.OfficialModels;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Scope;
import io.kubernetes.client.openapi.models.RbacV1Subject;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1RoleBinding;
import io.kubernetes.client.openapi.models.V1RoleRef;
import io.kubernetes.client.util.Config;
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
    var client = Config.fromConfig(System.getenv("KUBECONFIG"));
    var informers =
        RbacInformers.on(OfficialClient.cluster(client)).within(scope).start(owner -> changes.release());
    RbacApplier rbac =
        RbacApplier.on(OfficialClient.cluster(client))
            .within(scope)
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
    var merged = OfficialModels.merge(second, first);
    check(merged.action() == Action.UPDATE, merged);
    for (var model : List.of(first, merged.toWrite().orElseThrow())) {
      Report report = rbac.apply(OfficialModels.toBundle(List.of(model)));
      check(report.isSuccess() && report.written().size() == 1, report);
      check(changes.tryAcquire(1, TimeUnit.MINUTES), "The informers saw no change.");
    }

    // Another role, so a replace.
    Bundle last = OfficialModels.toBundle(List.of(binding(args[0], "cluster-admin", "ann")));
    for (int tries = 0; requests.getAndSet(0) > 0; tries++) {
      check(tries < 300, "A converged apply still sends requests.");
      Report report = rbac.apply(last);
      check(report.isSuccess(), report);
      Thread.sleep(100);
    }
    informers.close();
  }

  private static V1RoleBinding binding(String namespace, String role, String user) {
    return new V1RoleBinding()
        .metadata(new V1ObjectMeta().namespace(namespace).name("consumer"))
        .roleRef(new V1RoleRef().kind("ClusterRole").name(role))
        .addSubjectsItem(new RbacV1Subject().kind("User").name(user));
  }

  private static void check(boolean condition, Object detail) {
    if (!condition) {
      System.err.println(detail);
      System.exit(2);
    }
  }
}
