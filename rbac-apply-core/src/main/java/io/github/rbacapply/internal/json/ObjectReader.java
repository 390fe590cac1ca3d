package io.github.rbacapply.internal.json;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Reads objects as a server or a client's model spells them. It throws {@link JsonParseException}
 * for what no server would store.
 */
public final class ObjectReader {
  private static final Set<String> BINDING_FIELDS =
      ImmutableSortedSet.orderedBy(String.CASE_INSENSITIVE_ORDER)
          .add("apiVersion", "kind", "metadata", "roleRef", "subjects")
          .build();

  private ObjectReader() {}

  /** Reads an object. The kind is given, since the items of a list carry none. */
  public static Stored read(Kind kind, JsonObject json) {
    JsonObject meta = Json.object(json, "metadata");
    var key = new ObjectKey(kind, Json.string(meta, "namespace"), Json.string(meta, "name"));
    Metadata metadata = metadata(meta);
    RbacObject object =
        kind.isBinding()
            ? binding(key, metadata, json)
            : kind.isRole() ? role(key, metadata, json) : account(key, metadata, json);
    int repeats =
        object instanceof Binding binding && Json.has(json, "subjects")
            ? json.getAsJsonArray("subjects").size() - binding.subjects().size()
            : 0;
    return new StoredObject(
            object,
            Json.string(meta, "uid"),
            Json.string(meta, "resourceVersion"),
            List.copyOf(Json.strings(meta, "finalizers")),
            Json.has(meta, "deletionTimestamp"),
            repeats,
            unmodelled(kind, json))
        .canonical();
  }

  /** Reads the labels, annotations and owner references of a {@code metadata} field. */
  public static Metadata metadata(JsonObject meta) {
    return new Metadata(
        Json.stringMap(meta, "labels"),
        Json.stringMap(meta, "annotations"),
        setOf(
            meta,
            "ownerReferences",
            owner ->
                new OwnerReference(
                    Json.string(owner, "apiVersion"),
                    Json.string(owner, "kind"),
                    Json.string(owner, "name"),
                    Json.string(owner, "uid"),
                    Json.flag(owner, "controller"),
                    Json.flag(owner, "blockOwnerDeletion"))));
  }

  private static Binding binding(ObjectKey key, Metadata metadata, JsonObject json) {
    JsonObject roleRef = Json.object(json, "roleRef");
    Kind kind =
        Kind.parse(Json.string(roleRef, "kind"))
            .filter(Kind::isRole)
            .orElseThrow(
                () ->
                    unsupported(
                        "roleRef.kind", Json.string(roleRef, "kind"), "Role or ClusterRole"));
    checkGroup("roleRef.apiGroup", roleRef, Kind.RBAC_GROUP);
    return new Binding(
        key,
        metadata,
        new RoleRef(kind, Json.string(roleRef, "name")),
        setOf(json, "subjects", ObjectReader::subject));
  }

  private static Subject subject(JsonObject json) {
    Subject.Type type =
        Subject.Type.parse(Json.string(json, "kind"))
            .orElseThrow(
                () ->
                    unsupported(
                        "a subject's kind",
                        Json.string(json, "kind"),
                        "ServiceAccount, User or Group"));
    checkGroup("a subject's apiGroup", json, type.apiGroup());
    return new Subject(type, Json.string(json, "namespace"), Json.string(json, "name"));
  }

  private static Role role(ObjectKey key, Metadata metadata, JsonObject json) {
    Set<Selector> selectors =
        setOf(Json.object(json, "aggregationRule"), "clusterRoleSelectors", ObjectReader::selector);
    if (selectors.isEmpty() && Json.has(json, "aggregationRule")) {
      throw new JsonParseException(
          "aggregationRule has no selector. Add one, or remove the field.");
    }
    return new Role(key, metadata, setOf(json, "rules", ObjectReader::rule), selectors);
  }

  private static Rule rule(JsonObject json) {
    return new Rule(
        Json.strings(json, "verbs"),
        Json.strings(json, "apiGroups"),
        Json.strings(json, "resources"),
        Json.strings(json, "resourceNames"),
        Json.strings(json, "nonResourceURLs"));
  }

  private static Selector selector(JsonObject json) {
    return new Selector(
        Json.stringMap(json, "matchLabels"),
        setOf(
            json,
            "matchExpressions",
            each ->
                new Selector.Requirement(
                    Json.string(each, "key"),
                    Json.string(each, "operator"),
                    Json.strings(each, "values"))));
  }

  private static Account account(ObjectKey key, Metadata metadata, JsonObject json) {
    String automount = "automountServiceAccountToken";
    return new Account(
        key,
        metadata,
        Json.has(json, automount) ? Json.flag(json, automount) : null,
        setOf(json, "secrets", secret -> Json.string(secret, "name")),
        setOf(json, "imagePullSecrets", secret -> Json.string(secret, "name")));
  }

  /**
   * Keeps what a write could lose: a replace makes a binding anew, and a patch replaces a whole
   * list. A field that the model knows is never kept, in any letter case, since a server may read
   * {@code Subjects} as {@code subjects}.
   */
  public static String unmodelled(Kind kind, JsonObject json) {
    var rest = new JsonObject();
    if (kind.isBinding()) {
      Sets.difference(json.keySet(), BINDING_FIELDS)
          .forEach(field -> rest.add(field, json.get(field)));
    } else if (kind == Kind.SERVICE_ACCOUNT) {
      Json.putArray(
          rest,
          "secrets",
          Json.objects(json, "secrets").stream().filter(secret -> secret.size() > 1).toList(),
          secret -> secret);
    }
    return rest.size() == 0 ? "" : rest.toString();
  }

  private static void checkGroup(String field, JsonObject json, String expected) {
    String group = Json.string(json, "apiGroup");
    if (!group.isEmpty() && !group.equals(expected)) {
      throw unsupported(field, group, Text.quoted(expected));
    }
  }

  private static JsonParseException unsupported(String field, String value, String expected) {
    return new JsonParseException(field + " is " + Text.quoted(value) + ". Use " + expected + ".");
  }

  private static <T> Set<T> setOf(JsonObject json, String field, Function<JsonObject, T> read) {
    return ImmutableSet.copyOf(Lists.transform(Json.objects(json, field), read::apply));
  }
}
