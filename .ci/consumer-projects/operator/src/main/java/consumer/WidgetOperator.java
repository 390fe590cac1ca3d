package consumer;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.fabric8.Fabric8Client;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Scope;

/** Gives each new Widget in the client's namespace an account that may view that namespace. */
final class WidgetOperator implements ResourceEventHandler<GenericKubernetesResource> {
  private final KubernetesClient client;

  WidgetOperator(KubernetesClient client) {
    this.client = client;
  }

  /** Runs until the client is closed. */
  void start() {
    client.genericKubernetesResources("example.com/v1", "Widget").inform(this);
  }

  RbacApplier applierFor(String widget) {
    return RbacApplier.on(Fabric8Client.cluster(client))
        .within(Scope.of(client.getNamespace()).limitedTo(Kind.SERVICE_ACCOUNT, Kind.ROLE_BINDING))
        .build()
        .ownedBy(Owner.of("widget-operator", widget));
  }

  Bundle desired(String name, String role) {
    Account account = Account.of(client.getNamespace(), name);
    ObjectKey binding = ObjectKey.roleBinding(client.getNamespace(), name);
    return Bundle.of(account, Binding.of(binding, RoleRef.clusterRole(role), account.asSubject()));
  }

  @Override
  public void onAdd(GenericKubernetesResource widget) {
    String name = widget.getMetadata().getName();
    applierFor(name).apply(desired(name, "view")).orThrow();
  }

  @Override
  public void onUpdate(GenericKubernetesResource before, GenericKubernetesResource widget) {}

  @Override
  public void onDelete(GenericKubernetesResource widget, boolean finalStateUnknown) {}
}
