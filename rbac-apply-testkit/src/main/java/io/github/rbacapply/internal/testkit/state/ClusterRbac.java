package io.github.rbacapply.internal.testkit.state;

import com.google.common.net.UrlEscapers;
import io.github.rbacapply.access.Authorizer;
import io.github.rbacapply.client.OfficialModels;
import io.github.rbacapply.cluster.ListScope;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.json.ObjectReader;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import io.kubernetes.client.common.KubernetesListObject;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.openapi.apis.CoreV1Api;
import io.kubernetes.client.openapi.apis.RbacAuthorizationV1Api;
import java.util.List;
import java.util.Optional;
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

  /** Returns one object, if it exists. */
  public static Optional<RbacObject> find(ApiClient admin, ObjectKey key) {
    return findStored(admin, key).map(Stored::object);
  }

  /** Returns one object with what the server has set, if it exists. */
  public static Optional<Stored> findStored(ApiClient admin, ObjectKey key) {
    if (key.name().isEmpty()) {
      return Optional.empty();
    }
    Clients.Reply reply = Clients.send(admin, "GET", path(key), null);
    // No object can have a name that the server refuses in a path.
    return reply.code() == 404 || reply.code() == 400
        ? Optional.empty()
        : Optional.of(ObjectReader.read(key.kind(), reply.orThrow("read " + key)));
  }

  /** Deletes one object, if it exists. */
  public static void delete(ApiClient admin, ObjectKey key) {
    Clients.Reply reply = Clients.send(admin, "DELETE", path(key), null);
    if (reply.code() != 404) {
      reply.orThrow("delete " + key);
    }
  }

  /** Returns where the server keeps an object. */
  public static String path(ObjectKey key) {
    return ListScope.of(key).path() + "/" + UrlEscapers.urlPathSegmentEscaper().escape(key.name());
  }

  /** Returns an authorizer over what the cluster holds now. */
  public static Authorizer authorizer(ApiClient admin) {
    return Authorizer.ofStored(read(admin).stream().map(Stored::object).toList());
  }

  private static IllegalStateException unlisted(ApiException e) {
    return new IllegalStateException(
        "The cluster's RBAC could not be listed: HTTP " + e.getCode(), e);
  }
}
