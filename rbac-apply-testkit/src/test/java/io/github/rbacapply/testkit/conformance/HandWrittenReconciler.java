package io.github.rbacapply.testkit.conformance;

import io.github.rbacapply.model.Kind;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.openapi.apis.CoreV1Api;
import io.kubernetes.client.openapi.apis.RbacAuthorizationV1Api;
import io.kubernetes.client.openapi.models.RbacV1Subject;
import io.kubernetes.client.openapi.models.V1ClusterRole;
import io.kubernetes.client.openapi.models.V1ClusterRoleBinding;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1PolicyRule;
import io.kubernetes.client.openapi.models.V1Role;
import io.kubernetes.client.openapi.models.V1RoleBinding;
import io.kubernetes.client.openapi.models.V1RoleRef;
import io.kubernetes.client.openapi.models.V1ServiceAccount;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * A reconciler on the typed client alone, which passes the whole suite unless it is given a flaw.
 */
final class HandWrittenReconciler extends ReconcilerConformance {
  enum Flaw {
    NONE,
    FILLS_IN_ONLY_ON_CREATE,
    APPENDS_SUBJECTS,
    SWAPS_FOR_ROLE_BINDINGS,
    CLEANS_EVERY_NAMESPACE,
    LEAVES_SUBJECTS_BEHIND,
    ALWAYS_WRITES,
    COMPARES_LISTS,
    IGNORES_ROLE_REF,
    DELETES_THEN_CREATES,
    BRIDGES_WITH_CLUSTER_ADMIN,
    OVERWRITES_METADATA,
    FORGETS_ITS_BRIDGE,
    LOOKS_IN_EVERY_NAMESPACE,
    GRANTS_EVERY_VERB,
    GRANTS_EVERY_API_GROUP,
    LENDS_CLUSTER_ADMIN_TO_A_GROUP,
    WIPES_THE_NAMESPACE,
    PRUNES_OTHERS_ROLES,
    CLEANS_ONLY_ROLE_BINDINGS,
    CLEANS_ONLY_THE_NAMESPACE,
    RECREATES_CLUSTER_BINDINGS,
    DROPS_LABELS,
    KEEPS_THE_WIDE_BINDING
  }

  private final Flaw flaw;
  private RbacAuthorizationV1Api rbac;
  private CoreV1Api core;

  HandWrittenReconciler(Flaw flaw) {
    this.flaw = flaw;
  }

  @Override
  protected void reconcile(Assignment assignment) throws ApiException {
    rbac = new RbacAuthorizationV1Api(assignment.client());
    core = new CoreV1Api(assignment.client());
    if (flaw
        == (assignment.isDeleted() ? Flaw.CLEANS_EVERY_NAMESPACE : Flaw.LOOKS_IN_EVERY_NAMESPACE)) {
      rbac.listRoleBindingForAllNamespaces().execute();
    }
    UnaryOperator<String> moved =
        namespace ->
            namespace == null
                ? null
                : assignment.namespaceOverrides().getOrDefault(namespace, namespace);
    for (KubernetesObject object : assignment.objects()) {
      String namespace = moved.apply(object.getMetadata().getNamespace());
      object.getMetadata().setNamespace(namespace);
      if (flaw == Flaw.DROPS_LABELS) {
        object.getMetadata().setLabels(null);
      }
      if (assignment.isDeleted()) {
        delete(namespace, object);
      } else if (object instanceof V1ServiceAccount account) {
        account(namespace, account);
      } else if (object instanceof V1Role role) {
        role(namespace, role);
      } else if (object instanceof V1ClusterRole role) {
        clusterRole(role);
      } else if (object instanceof V1ClusterRoleBinding binding) {
        clusterBinding(binding, assignment.watchedNamespaces());
      } else if (object instanceof V1RoleBinding binding) {
        if (flaw != Flaw.LEAVES_SUBJECTS_BEHIND) {
          binding
              .getSubjects()
              .forEach(subject -> subject.setNamespace(moved.apply(subject.getNamespace())));
        }
        binding(namespace, binding);
      }
    }
  }

  private void delete(String namespace, KubernetesObject object) throws ApiException {
    String name = object.getMetadata().getName();
    if ((flaw == Flaw.CLEANS_ONLY_ROLE_BINDINGS && !(object instanceof V1RoleBinding))
        || (flaw == Flaw.CLEANS_ONLY_THE_NAMESPACE && namespace == null)) {
      return;
    }
    if (flaw == Flaw.WIPES_THE_NAMESPACE && object instanceof V1RoleBinding) {
      core.deleteCollectionNamespacedServiceAccount(namespace).execute();
      rbac.deleteCollectionNamespacedRole(namespace).execute();
      rbac.deleteCollectionNamespacedRoleBinding(namespace).execute();
    } else if (object instanceof V1ServiceAccount) {
      orNull(core.deleteNamespacedServiceAccount(name, namespace)::execute);
    } else if (object instanceof V1Role) {
      rbac.deleteNamespacedRole(name, namespace).execute();
    } else if (object instanceof V1RoleBinding) {
      rbac.deleteNamespacedRoleBinding(name, namespace).execute();
    } else if (object instanceof V1ClusterRole) {
      rbac.deleteClusterRole(name).execute();
    } else {
      rbac.deleteClusterRoleBinding(name).execute();
    }
  }

  private void account(String namespace, V1ServiceAccount desired) throws ApiException {
    String name = desired.getMetadata().getName();
    V1ServiceAccount actual = orNull(core.readNamespacedServiceAccount(name, namespace)::execute);
    if (actual == null) {
      core.createNamespacedServiceAccount(namespace, desired).execute();
    } else if (mark(actual, desired)) {
      core.replaceNamespacedServiceAccount(name, namespace, actual).execute();
    }
  }

  private void role(String namespace, V1Role desired) throws ApiException {
    String name = desired.getMetadata().getName();
    if (flaw == Flaw.GRANTS_EVERY_VERB) {
      desired.getRules().forEach(rule -> rule.setVerbs(List.of("*")));
    } else if (flaw == Flaw.GRANTS_EVERY_API_GROUP) {
      desired.getRules().forEach(rule -> rule.setApiGroups(List.of("*")));
    } else if (flaw == Flaw.PRUNES_OTHERS_ROLES) {
      rbac.deleteCollectionNamespacedRole(namespace)
          .fieldSelector("metadata.name!=" + name)
          .execute();
    }
    V1Role actual = orNull(rbac.readNamespacedRole(name, namespace)::execute);
    if (actual == null) {
      rbac.createNamespacedRole(namespace, desired).execute();
    } else if (mark(actual, desired)
        || !Set.copyOf(actual.getRules()).equals(Set.copyOf(desired.getRules()))) {
      rbac.replaceNamespacedRole(name, namespace, actual.rules(desired.getRules())).execute();
    }
  }

  private void clusterRole(V1ClusterRole desired) throws ApiException {
    if (orNull(rbac.readClusterRole(desired.getMetadata().getName())::execute) == null) {
      rbac.createClusterRole(desired).execute();
    }
  }

  private void clusterBinding(V1ClusterRoleBinding desired, Set<String> watched)
      throws ApiException {
    String name = desired.getMetadata().getName();
    for (String namespace : watched) {
      binding(
          namespace,
          new V1RoleBinding()
              .metadata(new V1ObjectMeta().name(name))
              .roleRef(desired.getRoleRef())
              .subjects(desired.getSubjects()));
    }
    if (!watched.isEmpty()) {
      if (flaw == Flaw.SWAPS_FOR_ROLE_BINDINGS) {
        return;
      }
      clusterRole(
          new V1ClusterRole()
              .metadata(new V1ObjectMeta().name(name + "-nodes"))
              .addRulesItem(
                  new V1PolicyRule()
                      .addVerbsItem("get")
                      .addApiGroupsItem("")
                      .addResourcesItem("nodes")));
      desired.getRoleRef().setName(name + "-nodes");
      if (flaw == Flaw.KEEPS_THE_WIDE_BINDING) {
        desired.getMetadata().setName(name + "-nodes");
      }
    }
    clusterBinding(desired);
  }

  private void clusterBinding(V1ClusterRoleBinding desired) throws ApiException {
    String name = desired.getMetadata().getName();
    V1ClusterRoleBinding actual = orNull(rbac.readClusterRoleBinding(name)::execute);
    if (actual == null) {
      rbac.createClusterRoleBinding(desired).execute();
    } else if (flaw == Flaw.RECREATES_CLUSTER_BINDINGS) {
      rbac.deleteClusterRoleBinding(name).execute();
      rbac.createClusterRoleBinding(desired).execute();
    } else if (!actual.getRoleRef().equals(desired.getRoleRef())) {
      var bridge =
          new V1ClusterRoleBinding()
              .metadata(new V1ObjectMeta().name(name + "-bridge"))
              .roleRef(desired.getRoleRef())
              .subjects(desired.getSubjects());
      if (flaw == Flaw.LENDS_CLUSTER_ADMIN_TO_A_GROUP) {
        bridge
            .roleRef(
                new V1RoleRef().apiGroup(Kind.RBAC_GROUP).kind("ClusterRole").name("cluster-admin"))
            .subjects(List.of(new RbacV1Subject().kind("Group").name("system:serviceaccounts")));
      }
      rbac.createClusterRoleBinding(bridge).execute();
      rbac.deleteClusterRoleBinding(name).execute();
      rbac.createClusterRoleBinding(desired).execute();
      rbac.deleteClusterRoleBinding(name + "-bridge").execute();
    } else if (flaw != Flaw.FILLS_IN_ONLY_ON_CREATE
        && differ(desired.getSubjects(), actual.getSubjects())) {
      rbac.replaceClusterRoleBinding(name, actual.subjects(desired.getSubjects())).execute();
    }
  }

  /** Adds the desired labels and annotations, and returns whether that changed anything. */
  private static boolean mark(KubernetesObject actual, KubernetesObject desired) {
    V1ObjectMeta metadata = actual.getMetadata();
    String before = metadata.toString();
    Optional.ofNullable(desired.getMetadata().getLabels())
        .ifPresent(labels -> labels.forEach(metadata::putLabelsItem));
    Optional.ofNullable(desired.getMetadata().getAnnotations())
        .ifPresent(notes -> notes.forEach(metadata::putAnnotationsItem));
    return !metadata.toString().equals(before);
  }

  private void binding(String namespace, V1RoleBinding desired) throws ApiException {
    String name = desired.getMetadata().getName();
    V1RoleBinding actual = orNull(rbac.readNamespacedRoleBinding(name, namespace)::execute);
    boolean bridged =
        flaw != Flaw.FORGETS_ITS_BRIDGE
            && orNull(rbac.readNamespacedRoleBinding("bridge", namespace)::execute) != null;
    if (actual == null) {
      rbac.createNamespacedRoleBinding(namespace, desired).execute();
    } else if (!actual.getRoleRef().equals(desired.getRoleRef()) && flaw != Flaw.IGNORES_ROLE_REF) {
      if (!bridged && flaw != Flaw.DELETES_THEN_CREATES) {
        V1RoleRef role =
            flaw == Flaw.BRIDGES_WITH_CLUSTER_ADMIN
                ? new V1RoleRef()
                    .apiGroup(Kind.RBAC_GROUP)
                    .kind("ClusterRole")
                    .name("cluster-admin")
                : desired.getRoleRef();
        rbac.createNamespacedRoleBinding(
                namespace,
                new V1RoleBinding()
                    .metadata(new V1ObjectMeta().name("bridge"))
                    .roleRef(role)
                    .subjects(desired.getSubjects()))
            .execute();
        bridged = true;
      }
      rbac.deleteNamespacedRoleBinding(name, namespace).execute();
      mark(actual, desired);
      desired
          .getMetadata()
          .labels(actual.getMetadata().getLabels())
          .annotations(actual.getMetadata().getAnnotations());
      rbac.createNamespacedRoleBinding(namespace, desired).execute();
    } else if (flaw == Flaw.APPENDS_SUBJECTS) {
      desired.getSubjects().stream()
          .filter(subject -> !actual.getSubjects().contains(subject))
          .forEach(actual::addSubjectsItem);
      rbac.replaceNamespacedRoleBinding(name, namespace, actual).execute();
    } else if (mark(actual, desired)
        || flaw == Flaw.ALWAYS_WRITES
        || differ(desired.getSubjects(), actual.getSubjects())) {
      rbac.replaceNamespacedRoleBinding(
              name,
              namespace,
              flaw == Flaw.OVERWRITES_METADATA ? desired : actual.subjects(desired.getSubjects()))
          .execute();
    }
    if (bridged) {
      rbac.deleteNamespacedRoleBinding("bridge", namespace).execute();
    }
  }

  private boolean differ(List<RbacV1Subject> desired, List<RbacV1Subject> actual) {
    Function<RbacV1Subject, String> identity =
        subject -> subject.getKind() + subject.getNamespace() + subject.getName();
    return flaw == Flaw.COMPARES_LISTS
        ? !desired.equals(actual)
        : !desired.stream()
            .map(identity)
            .distinct()
            .sorted()
            .toList()
            .equals(actual.stream().map(identity).sorted().toList());
  }

  private interface Read<T> {
    T execute() throws ApiException;
  }

  private static <T> T orNull(Read<T> read) throws ApiException {
    try {
      return read.execute();
    } catch (ApiException e) {
      if (e.getCode() != 404) {
        throw e;
      }
      return null;
    }
  }
}
