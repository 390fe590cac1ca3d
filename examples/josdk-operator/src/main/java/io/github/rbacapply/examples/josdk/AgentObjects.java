package io.github.rbacapply.examples.josdk;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.Subject;
import io.github.rbacapply.model.InvalidInputException;
import java.util.List;
import java.util.Map;

/** The objects that an Agent should have. */
final class AgentObjects {
  static final String AGENT_LABEL = "example.com/agent";

  private static final String RBAC = "rbac.authorization.k8s.io";

  private AgentObjects() {}

  static List<HasMetadata> rbac(Agent agent) {
    ObjectMeta beside = beside(agent);
    var account = new Subject(null, "ServiceAccount", beside.getName(), beside.getNamespace());
    return List.of(
        new ServiceAccountBuilder().withMetadata(beside).build(),
        new RoleBindingBuilder()
            .withMetadata(beside)
            .withNewRoleRef(RBAC, "ClusterRole", roleFor(agent.getSpec().access()))
            .withSubjects(account)
            .build(),
        new ClusterRoleBindingBuilder()
            .withNewMetadata()
            // Neither part can hold a colon, so no two Agents share a name.
            .withName(beside.getName() + ":" + beside.getNamespace())
            .endMetadata()
            .withNewRoleRef(RBAC, "ClusterRole", "example-agent-storage-classes")
            .withSubjects(account)
            .build());
  }

  static Deployment deployment(Agent agent) {
    Map<String, String> labels = Map.of(AGENT_LABEL, agent.getMetadata().getName());
    return new DeploymentBuilder()
        .withMetadata(beside(agent).edit().withLabels(labels).build())
        .withNewSpec()
        .withNewSelector()
        .withMatchLabels(labels)
        .endSelector()
        .withNewTemplate()
        .withNewMetadata()
        .withLabels(labels)
        .endMetadata()
        .withNewSpec()
        .withServiceAccountName(beside(agent).getName())
        .addNewContainer()
        .withName("agent")
        .withImage("example-agent")
        .endContainer()
        .endSpec()
        .endTemplate()
        .endSpec()
        .build();
  }

  /**
   * The author of an Agent picks a level and never names a role, a subject or a namespace: the
   * operator would lend them its rights.
   *
   * @throws InvalidInputException for a level that only the CRD of a later release has
   */
  private static String roleFor(String access) {
    return switch (access) {
      case "Pods" -> "example-agent-pods";
      case "PodsAndLogs" -> "example-agent-pods-and-logs";
      default ->
          throw new InvalidInputException(
              "spec.access is " + access + ". Use Pods or PodsAndLogs.");
    };
  }

  private static ObjectMeta beside(Agent agent) {
    return new ObjectMetaBuilder()
        .withNamespace(agent.getMetadata().getNamespace())
        .withName("example-agent-" + agent.getMetadata().getName())
        .build();
  }
}
