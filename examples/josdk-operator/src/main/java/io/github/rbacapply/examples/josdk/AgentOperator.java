package io.github.rbacapply.examples.josdk;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.github.rbacapply.model.Scope;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.config.LeaderElectionConfigurationBuilder;

/** Starts the operator. */
public final class AgentOperator {
  private AgentOperator() {}

  /** Runs until the process is ended, in the namespaces that {@code WATCH_NAMESPACE} lists. */
  public static void main(String[] args) {
    Scope scope = Scope.parse(System.getenv("WATCH_NAMESPACE"));
    KubernetesClient client = new KubernetesClientBuilder().build();
    // Two releases that ran side by side would undo each other's grants.
    var election =
        LeaderElectionConfigurationBuilder.aLeaderElectionConfiguration("agent-operator")
            .withLeaseNamespace(System.getenv().getOrDefault("POD_NAMESPACE", "agent-operator"))
            .build();
    var operator =
        new Operator(
            settings ->
                settings.withKubernetesClient(client).withLeaderElectionConfiguration(election));
    operator.register(
        new AgentReconciler(),
        settings -> scope.namespaces().ifPresent(settings::settingNamespaces));
    operator.installShutdownHook();
    operator.start();
  }
}
