package io.github.rbacapply.internal.json;

import com.google.gson.JsonObject;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import java.util.List;

/** Writes objects as the server stores them: defaults filled in, empty fields left out. */
public final class ObjectWriter {
  private ObjectWriter() {}

  /**
   * Returns {@code object} with the {@link Stored#unmodelled} fields of its predecessor put back.
   */
  public static JsonObject write(RbacObject object, String unmodelled) {
    JsonObject rest = unmodelled.isEmpty() ? new JsonObject() : Json.parseObject(unmodelled);
    ObjectKey key = object.key();
    var json = new JsonObject();
    json.addProperty("apiVersion", key.kind().apiVersion());
    json.addProperty("kind", key.kind().toString());
    JsonObject meta = metadata(object.metadata());
    meta.addProperty("name", key.name());
    Json.putString(meta, "namespace", key.namespace());
    json.add("metadata", meta);
    if (object instanceof Binding binding) {
      rest.asMap().forEach(json.asMap()::putIfAbsent);
      json.add(
          "roleRef",
          reference(
              Kind.RBAC_GROUP, binding.roleRef().kind().toString(), binding.roleRef().name()));
      Json.putArray(json, "subjects", binding.subjects(), ObjectWriter::subject);
    } else if (object instanceof Role role) {
      Json.putArray(json, "rules", role.rules(), ObjectWriter::rule);
      if (role.isAggregated()) {
        var aggregation = new JsonObject();
        Json.putArray(
            aggregation, "clusterRoleSelectors", role.aggregation(), ObjectWriter::selector);
        json.add("aggregationRule", aggregation);
      }
    } else if (object instanceof Account account) {
      if (account.automountToken() != null) {
        json.addProperty("automountServiceAccountToken", account.automountToken());
      }
      Json.putArray(
          json, "secrets", account.secrets(), name -> secret(name, Json.objects(rest, "secrets")));
      Json.putArray(
          json, "imagePullSecrets", account.imagePullSecrets(), name -> secret(name, List.of()));
    }
    return json;
  }

  /** Returns the labels, annotations and owner references of a {@code metadata} field. */
  public static JsonObject metadata(Metadata metadata) {
    var json = new JsonObject();
    Json.putStringMap(json, "labels", metadata.labels());
    Json.putStringMap(json, "annotations", metadata.annotations());
    Json.putArray(
        json,
        "ownerReferences",
        metadata.ownerReferences(),
        owner -> {
          JsonObject reference = reference("", owner.kind(), owner.name());
          reference.addProperty("apiVersion", owner.apiVersion());
          reference.addProperty("uid", owner.uid());
          Json.putFlag(reference, "controller", owner.controller());
          Json.putFlag(reference, "blockOwnerDeletion", owner.blockOwnerDeletion());
          return reference;
        });
    return json;
  }

  private static JsonObject reference(String apiGroup, String kind, String name) {
    var json = new JsonObject();
    Json.putString(json, "apiGroup", apiGroup);
    json.addProperty("kind", kind);
    json.addProperty("name", name);
    return json;
  }

  private static JsonObject subject(Subject subject) {
    JsonObject json =
        reference(subject.type().apiGroup(), subject.type().toString(), subject.name());
    Json.putString(json, "namespace", subject.namespace());
    return json;
  }

  private static JsonObject rule(Rule rule) {
    var json = new JsonObject();
    Json.putStrings(json, "apiGroups", rule.apiGroups());
    Json.putStrings(json, "resources", rule.resources());
    Json.putStrings(json, "resourceNames", rule.resourceNames());
    Json.putStrings(json, "nonResourceURLs", rule.nonResourceUrls());
    Json.putStrings(json, "verbs", rule.verbs());
    return json;
  }

  private static JsonObject selector(Selector selector) {
    var json = new JsonObject();
    Json.putStringMap(json, "matchLabels", selector.matchLabels());
    Json.putArray(
        json,
        "matchExpressions",
        selector.matchExpressions(),
        requirement -> {
          var each = new JsonObject();
          each.addProperty("key", requirement.key());
          each.addProperty("operator", requirement.operator());
          Json.putStrings(each, "values", requirement.values());
          return each;
        });
    return json;
  }

  private static JsonObject secret(String name, List<JsonObject> detailed) {
    var plain = new JsonObject();
    plain.addProperty("name", name);
    return detailed.stream()
        .filter(secret -> Json.string(secret, "name").equals(name))
        .findFirst()
        .orElse(plain);
  }
}
