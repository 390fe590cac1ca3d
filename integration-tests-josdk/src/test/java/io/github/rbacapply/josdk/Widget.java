package io.github.rbacapply.josdk;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBinding;
import io.fabric8.kubernetes.api.model.rbac.ClusterRoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.fabric8.kubernetes.api.model.rbac.RoleBindingBuilder;
import io.fabric8.kubernetes.api.model.rbac.RoleBuilder;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;

/** A namespaced primary, and the objects that it should have. */
@Group("test.example")
@Version("v1")
public final class Widget extends CustomResource<Widget.Spec, Widget.Status> implements Namespaced {
  private static final long serialVersionUID = 1;
  private static final String RBAC = "rbac.authorization.k8s.io";

  /** The Role's name, and where the Role and its binding are if not beside the widget. */
  public record Spec(String role, String grantIn) {}

  public record Status(List<Condition> conditions) {}

  static Widget of(String namespace, String name) {
    var widget = new Widget();
    widget.setMetadata(new ObjectMetaBuilder().withNamespace(namespace).withName(name).build());
    widget.setSpec(new Spec(name, null));
    return widget;
  }

  ServiceAccount account() {
    return new ServiceAccountBuilder()
        .withMetadata(meta(getMetadata().getNamespace(), getMetadata().getName()))
        .build();
  }

  Role role() {
    return new RoleBuilder()
        .withMetadata(meta(grantIn(), getSpec().role()))
        .addNewRule()
        .withApiGroups("")
        .withResources("pods")
        .withVerbs("get")
        .endRule()
        .build();
  }

  RoleBinding binding() {
    return new RoleBindingBuilder()
        .withMetadata(meta(grantIn(), getMetadata().getName()))
        .withNewRoleRef(RBAC, "Role", getSpec().role())
        .addNewSubject(
            null, "ServiceAccount", getMetadata().getName(), getMetadata().getNamespace())
        .build();
  }

  ClusterRoleBinding clusterBinding() {
    return new ClusterRoleBindingBuilder()
        .withMetadata(meta(null, getMetadata().getNamespace() + ":" + getMetadata().getName()))
        .withNewRoleRef(RBAC, "ClusterRole", "system:node-problem-detector")
        .withSubjects(binding().getSubjects())
        .build();
  }

  private String grantIn() {
    return requireNonNullElse(getSpec().grantIn(), getMetadata().getNamespace());
  }

  private static ObjectMeta meta(String namespace, String name) {
    return new ObjectMetaBuilder().withNamespace(namespace).withName(name).build();
  }
}
