package io.github.rbacapply.manifest;

import io.github.rbacapply.model.Kind;
import java.util.Optional;
import java.util.regex.Pattern;

/** An {@code apiVersion} and a {@code kind}. Either is empty if it is missing. */
record ObjectType(String apiVersion, String kind) {
  static final ObjectType NONE = new ObjectType("", "");
  static final Pattern DOMAIN = Pattern.compile("[-a-z0-9]++\\.[-a-z0-9.]++");
  private static final String LIST = "List";

  /** Reads the type of an object. The items of a typed list may leave theirs out. */
  static ObjectType of(Fields object, ObjectType implied) {
    return new ObjectType(
        object.has("apiVersion") ? object.text("apiVersion") : implied.apiVersion,
        object.has("kind") ? object.text("kind") : implied.kind);
  }

  /** A custom kind such as {@code AllowList} is no list unless it has items. */
  boolean isList(Fields object) {
    return kind.endsWith(LIST)
        && (object.keys().contains("items") || kind.equals(LIST) || itemType().hasOurKind());
  }

  ObjectType itemType() {
    String itemKind = kind.substring(0, kind.length() - LIST.length());
    return itemKind.isEmpty() ? NONE : new ObjectType(apiVersion, itemKind);
  }

  boolean hasOurKind() {
    return Kind.parse(kind).isPresent();
  }

  /** Returns the kind, if this is a role, a binding or an account of Kubernetes. */
  Optional<Kind> managedKind() {
    boolean beta = apiVersion.equals(Kind.RBAC_GROUP + "/v1beta1");
    return Kind.parse(kind)
        .filter(
            ours -> apiVersion.equals(ours.apiVersion()) || (beta && ours != Kind.SERVICE_ACCOUNT));
  }

  /** Returns the version that an object of ours with this kind, or one like it, would have. */
  String ourApiVersion() {
    return Kind.parse(kind).orElse(Kind.ROLE).apiVersion();
  }

  String group() {
    return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
  }
}
