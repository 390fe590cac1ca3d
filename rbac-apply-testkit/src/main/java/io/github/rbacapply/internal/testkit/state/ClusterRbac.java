package io.github.rbacapply.internal.testkit.state;

import io.github.rbacapply.access.Authorizer;
import io.github.rbacapply.client.OfficialModels;
import io.github.rbacapply.model.Stored;
import io.kubernetes.client.common.KubernetesListObject;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.openapi.apis.CoreV1Api;
import io.kubernetes.client.openapi.apis.RbacAuthorizationV1Api;
import java.util.List;
import java.util.stream.Stream;

/**
 * Reads a cluster's roles and bindings, to explain an answer or to judge a moment without the
 * authorizer's lag.
 */
public final class ClusterRbac {
  private ClusterRbac() {}

  /** Returns every role and binding that {@code admin} can list. */
  public static List<Stored> read(ApiClient admin) {
    var api = new RbacAuthorizationV1Api(admin);
    try {
      return Stream.<KubernetesListObject>of(
              api.listClusterRole().execute(),
              api.listRoleForAllNamespaces().execute(),
              api.listClusterRoleBinding().execute(),
              api.listRoleBindingForAllNamespaces().execute())
          .flatMap(list -> list.getItems().stream())
          .map(OfficialModels::toStored)
          .toList();
    } catch (ApiException e) {
      throw unlisted(e);
    }
  }

  /** Returns the same and every ServiceAccount. */
  public static List<Stored> readWithAccounts(ApiClient admin) {
    try {
      return Stream.concat(
              read(admin).stream(),
              new CoreV1Api(admin)
                  .listServiceAccountForAllNamespaces().execute().getItems().stream()
                      .map(OfficialModels::toStored))
          .toList();
    } catch (ApiException e) {
      throw unlisted(e);
    }
  }

  /** Returns an authorizer over what the cluster holds now. */
  public static Authorizer authorizer(ApiClient admin) {
    return Authorizer.of(read(admin).stream().map(Stored::object).toList());
  }

  private static IllegalStateException unlisted(ApiException e) {
    return new IllegalStateException(
        "The cluster's RBAC could not be listed: HTTP " + e.getCode(), e);
  }
}
