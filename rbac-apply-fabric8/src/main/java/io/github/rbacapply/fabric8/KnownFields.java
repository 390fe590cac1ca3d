package io.github.rbacapply.fabric8;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.github.rbacapply.internal.json.Json;
import io.github.rbacapply.internal.text.Text;
import java.util.Map;
import java.util.Set;

/**
 * Refuses a model's additional properties. A misspelt {@code resourceNames} lands there, and
 * dropping it would grant every name.
 */
final class KnownFields {
  /** The fields of each kind, and of each field that holds objects. */
  private static final Map<String, Set<String>> FIELDS =
      Map.ofEntries(
          fields(
              "ServiceAccount",
              "apiVersion kind metadata automountServiceAccountToken secrets imagePullSecrets"),
          fields("Role", "apiVersion kind metadata rules"),
          fields("ClusterRole", "apiVersion kind metadata rules aggregationRule"),
          fields("RoleBinding", "apiVersion kind metadata roleRef subjects"),
          fields("ClusterRoleBinding", "apiVersion kind metadata roleRef subjects"),
          fields(
              "metadata",
              "name namespace labels annotations ownerReferences finalizers generateName uid resourceVersion generation creationTimestamp deletionTimestamp deletionGracePeriodSeconds managedFields selfLink clusterName"),
          fields("ownerReferences", "apiVersion kind name uid controller blockOwnerDeletion"),
          fields("secrets", "name namespace kind apiVersion uid resourceVersion fieldPath"),
          fields("imagePullSecrets", "name"),
          fields("rules", "verbs apiGroups resources resourceNames nonResourceURLs"),
          fields("aggregationRule", "clusterRoleSelectors"),
          fields("clusterRoleSelectors", "matchLabels matchExpressions"),
          fields("matchExpressions", "key operator values"),
          fields("roleRef", "apiGroup kind name"),
          fields("subjects", "apiGroup kind name namespace"));

  private KnownFields() {}

  static void check(JsonObject object) {
    check(object, Json.string(object, "kind"), "");
  }

  private static void check(JsonElement json, String holder, String path) {
    Set<String> known = FIELDS.get(holder);
    if (known == null) {
      return;
    }
    if (json instanceof JsonArray array) {
      for (int i = 0; i < array.size(); i++) {
        check(array.get(i), holder, path + "[" + i + "]");
      }
    } else if (json instanceof JsonObject object) {
      for (String field : object.keySet()) {
        String fieldPath = path.isEmpty() ? field : path + "." + field;
        if (fieldPath.equals("roleRef.namespace")) {
          throw new JsonParseException(
              "roleRef.namespace cannot exist: a Role is always looked up in the binding's own namespace, and a ClusterRole has none. Remove it, and put the binding in the Role's namespace; its subjects may be in any.");
        }
        if (!known.contains(field)) {
          throw new JsonParseException(
              "unknown field "
                  + Text.quoted(fieldPath)
                  + ". Remove it, or use one of "
                  + String.join(", ", known)
                  + ".");
        }
        check(object.get(field), field, fieldPath);
      }
    }
  }

  private static Map.Entry<String, Set<String>> fields(String holder, String names) {
    return Map.entry(holder, ImmutableSet.copyOf(Splitter.on(' ').split(names)));
  }
}
