package io.github.rbacapply.examples.josdk;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.fabric8.Fabric8Client;
import io.github.rbacapply.fabric8.Fabric8Informers;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Scope;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.inbound.SimpleInboundEventSource;
import java.time.Duration;

/** Wires the operator together. */
public final class AgentOperator {
  private AgentOperator() {}

  /** Runs until the process is ended, in the namespaces that {@code WATCH_NAMESPACE} lists. */
  public static void main(String[] args) {
    Scope scope = Scope.parse(System.getenv("WATCH_NAMESPACE"));
    KubernetesClient client = new KubernetesClientBuilder().build();

    var drift = new SimpleInboundEventSource<Agent>("rbac");
    // These stop with the client, which the operator closes.
    var informers =
        Fabric8Informers.start(
            client,
            scope,
            owner ->
                AgentRbac.watchedNamespace(owner, scope)
                    .ifPresent(
                        namespace -> drift.propagateEvent(new ResourceID(Agent.NAME, namespace))));
    RbacApplier rbac =
        RbacApplier.on(Fabric8Client.cluster(client))
            .within(scope)
            .cache(informers.cache())
            .build();

    // An Agent whose finalizer was removed by hand gets no cleanup call. Failures are logged.
    var unused =
        rbac.sweepAllExcept(
            AgentRbac.MANAGER,
            instance ->
                AgentRbac.watchedNamespace(Owner.of(AgentRbac.MANAGER, instance), scope)
                    // Not get(), which takes a proxy's 404 for "gone".
                    .map(namespace -> client.resources(Agent.class).inNamespace(namespace).list())
                    .map(agents -> !agents.getItems().isEmpty())
                    .orElse(true));

    var operator = new Operator(settings -> settings.withKubernetesClient(client));
    operator.register(
        new AgentReconciler(rbac, drift),
        settings -> scope.namespaces().ifPresent(settings::settingNamespaces));
    operator.installShutdownHook(Duration.ofSeconds(10));
    operator.start();
  }
}
