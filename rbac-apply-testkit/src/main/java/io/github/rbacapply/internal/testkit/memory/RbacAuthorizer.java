package io.github.rbacapply.internal.testkit.memory;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides requests from the stored roles and bindings. */
final class RbacAuthorizer {
  private final Store store;

  RbacAuthorizer(Store store) {
    this.store = store;
  }

  void require(AuthenticatedUser caller, Access access) {
    if (!allows(caller, access)) {
      throw access.denial(caller);
    }
  }

  boolean allows(AuthenticatedUser caller, Access access) {
    return caller.isSuperuser()
        || rulesOf(caller, access.namespace()).stream().anyMatch(rule -> permits(rule, access));
  }

  /**
   * Returns the rules that the caller holds cluster-wide and, unless it is empty, in a namespace.
   */
  List<JsonElement> rulesOf(AuthenticatedUser caller, String namespace) {
    List<JsonObject> bindings = store.list(ResourceType.CLUSTER_ROLE_BINDING, "");
    if (!namespace.isEmpty()) {
      bindings.addAll(store.list(ResourceType.ROLE_BINDING, namespace));
    }
    var rules = new ArrayList<JsonElement>();
    for (JsonObject binding : bindings) {
      JsonObject role = names(binding, caller) ? roleOf(binding) : null;
      if (role != null) {
        rules.addAll(JsonTree.items(role, "rules"));
      }
    }
    return rules;
  }

  @Nullable JsonObject roleOf(JsonObject binding) {
    String name = JsonTree.string(binding, "roleRef", "name");
    return JsonTree.string(binding, "roleRef", "kind").equals("Role")
        ? store.find(ResourceType.ROLE, Meta.namespace(binding), name)
        : store.find(ResourceType.CLUSTER_ROLE, "", name);
  }

  private static boolean names(JsonObject binding, AuthenticatedUser caller) {
    for (JsonElement subject : JsonTree.items(binding, "subjects")) {
      String name = JsonTree.string(subject, "name");
      String namespace = JsonTree.string(subject, "namespace");
      boolean named =
          switch (JsonTree.string(subject, "kind")) {
            case "User" -> caller.name().equals(name);
            case "Group" -> caller.groups().contains(name);
            default ->
                caller
                    .name()
                    .equals(
                        AuthenticatedUser.accountName(
                            namespace.isEmpty() ? Meta.namespace(binding) : namespace, name));
          };
      if (named) {
        return true;
      }
    }
    return false;
  }

  static boolean permits(JsonElement rule, Access access) {
    if (!lists(rule, "verbs", access.verb())) {
      return false;
    } else if (!access.url().isEmpty()) {
      return JsonTree.strings(rule, "nonResourceURLs").stream()
          .anyMatch(pattern -> urlMatches(pattern, access.url()));
    }
    List<String> names = JsonTree.strings(rule, "resourceNames");
    boolean anyParent =
        !access.subresource().isEmpty()
            && JsonTree.strings(rule, "resources").contains("*/" + access.subresource());
    return lists(rule, "apiGroups", access.group())
        && (anyParent || lists(rule, "resources", access.resourcePath()))
        && (names.isEmpty() || names.contains(access.name()));
  }

  private static boolean lists(JsonElement rule, String field, String value) {
    List<String> values = JsonTree.strings(rule, field);
    return values.contains("*") || values.contains(value);
  }

  private static boolean urlMatches(String pattern, String url) {
    return pattern.endsWith("*")
        ? url.startsWith(pattern.replaceFirst("\\*+$", ""))
        : pattern.equals(url);
  }
}
