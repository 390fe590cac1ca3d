package io.github.rbacapply.internal.testkit.server;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.kubernetes.client.openapi.ApiClient;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;

/** Does once what the aggregation controller would, so that the default roles grant something. */
final class DefaultRoles {
  private static final String ROLES = "/apis/rbac.authorization.k8s.io/v1/clusterroles";
  private static final String PARTS = "?labelSelector=rbac.authorization.k8s.io/aggregate-to-";

  private DefaultRoles() {}

  /** Says so while {@code admin} lacks what it gets last: the rules of {@code view}. */
  static Optional<String> unfilled(ApiClient admin) {
    String role = Clients.send(admin, "GET", ROLES + "/admin", null).text();
    return role.contains("\"pods/log\"")
        ? Optional.empty()
        : Optional.of("no controller has filled in ClusterRole admin");
  }

  static void fill(ApiClient admin) {
    // In this order, because each is a part of the next.
    for (String name : List.of("view", "edit", "admin")) {
      String attempt = "fill in ClusterRole " + name;
      JsonObject parts = Clients.send(admin, "GET", ROLES + PARTS + name, null).orThrow(attempt);
      var rules = new LinkedHashSet<JsonElement>();
      JsonTree.items(parts, "items").forEach(part -> rules.addAll(JsonTree.items(part, "rules")));
      JsonObject role = Clients.send(admin, "GET", ROLES + "/" + name, null).orThrow(attempt);
      role.add("rules", JsonTree.element(rules));
      Clients.send(admin, "PUT", ROLES + "/" + name, role).orThrow(attempt);
    }
  }
}
