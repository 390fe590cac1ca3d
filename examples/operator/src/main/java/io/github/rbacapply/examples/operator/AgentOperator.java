package io.github.rbacapply.examples.operator;

import io.github.rbacapply.apply.Cluster;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.RbacInformers;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Scope;
import io.kubernetes.client.extended.controller.LeaderElectingController;
import io.kubernetes.client.extended.controller.builder.ControllerBuilder;
import io.kubernetes.client.extended.controller.reconciler.Request;
import io.kubernetes.client.extended.leaderelection.LeaderElectionConfig;
import io.kubernetes.client.extended.leaderelection.LeaderElector;
import io.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import io.kubernetes.client.extended.workqueue.DefaultRateLimitingQueue;
import io.kubernetes.client.informer.SharedInformerFactory;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.util.ClientBuilder;
import io.kubernetes.client.util.Namespaces;
import io.kubernetes.client.util.generic.GenericKubernetesApi;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** Wires the operator together. */
public final class AgentOperator {
  private AgentOperator() {}

  /** Runs until the process is ended, in the namespaces that {@code WATCH_NAMESPACE} lists. */
  public static void main(String[] args) throws IOException {
    // Otherwise the informers' threads would keep a failed operator alive.
    Thread.currentThread()
        .setUncaughtExceptionHandler(
            (thread, failure) -> {
              LoggerFactory.getLogger(AgentOperator.class).error("The operator failed.", failure);
              System.exit(1);
            });
    Scope scope = Scope.parse(System.getenv("WATCH_NAMESPACE"));
    ApiClient client = ClientBuilder.standard().build();
    var queue = new DefaultRateLimitingQueue<Request>(Executors.newSingleThreadExecutor());

    var agents =
        new GenericKubernetesApi<>(
            Agent.class, Agent.AgentList.class, Agent.GROUP, Agent.VERSION, Agent.PLURAL, client);
    for (String namespace : scope.namespaces().orElse(Set.of(Namespaces.NAMESPACE_ALL))) {
      // A factory holds one informer per type, so each namespace has its own.
      var factory = new SharedInformerFactory(client);
      factory
          .sharedIndexInformerFor(agents, Agent.class, 0, namespace)
          .addEventHandler(
              ControllerBuilder.controllerWatchBuilder(Agent.class, queue)
                  .build()
                  .getResourceEventHandler());
      factory.startAllRegisteredInformers();
    }

    Consumer<Owner> onDrift =
        owner ->
            AgentRbac.watchedNamespace(owner, scope)
                .ifPresent(namespace -> queue.add(new Request(namespace, Agent.NAME)));
    Cluster cluster = OfficialClient.cluster(client);
    try (var informers =
        RbacInformers.on(cluster).within(scope).ofManager(AgentRbac.MANAGER).start(onDrift)) {
      RbacApplier rbac = RbacApplier.on(cluster).informers(informers).build();
      var controller =
          ControllerBuilder.defaultBuilder(new SharedInformerFactory(client))
              .withName(AgentRbac.MANAGER)
              .withWorkQueue(queue)
              .withWorkerCount(2)
              .withReconciler(new AgentReconciler(client, rbac))
              .build();
      new LeaderElectingController(elector(client), controller).run();
    }
    throw new IllegalStateException("Another replica has taken the lead.");
  }

  /** Two releases that ran side by side would undo each other's grants. */
  private static LeaderElector elector(ApiClient client) {
    String namespace = System.getenv().getOrDefault("POD_NAMESPACE", "agent-operator");
    var lease = new LeaseLock(namespace, "agent-operator", UUID.randomUUID().toString(), client);
    return new LeaderElector(
        new LeaderElectionConfig(
            lease,
            /* leaseDuration= */ Duration.ofSeconds(15),
            /* renewDeadline= */ Duration.ofSeconds(10),
            /* retryPeriod= */ Duration.ofSeconds(2)));
  }
}
