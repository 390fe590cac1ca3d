package io.github.rbacapply.manifest;

import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.model.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An {@code apiVersion} and a {@code kind}, and whether they are ours, foreign, or ours misspelt.
 */
record ObjectType(String apiVersion, String kind) {
  private static final List<String> KINDS =
      Arrays.stream(Kind.values()).map(Kind::toString).toList();
  private static final String LIST = "List";

  /** Reads the type of an object. The items of a typed list may leave theirs out. */
  static ObjectType of(Fields object, @Nullable ObjectType implied) {
    if (implied == null) {
      return new ObjectType(object.requiredText("apiVersion"), object.requiredText("kind"));
    }
    return new ObjectType(
        object.has("apiVersion") ? object.text("apiVersion") : implied.apiVersion,
        object.has("kind") ? object.text("kind") : implied.kind);
  }

  /** A custom kind such as {@code AllowList} is no list unless it has items. */
  boolean isList(Fields object) {
    return kind.endsWith(LIST)
        && (object.keys().contains("items") || kind.equals(LIST) || KINDS.contains(itemKind()));
  }

  @Nullable ObjectType itemType() {
    return kind.equals(LIST) ? null : new ObjectType(apiVersion, itemKind());
  }

  boolean isCustomResourceDefinition() {
    return kind.equals("CustomResourceDefinition") && group().equals("apiextensions.k8s.io");
  }

  /** Returns the kind, with its group where that tells it from one of ours. */
  String label() {
    return KINDS.contains(kind) ? kind + "." + group() : kind;
  }

  /** Returns the version that an object of ours with this kind, or one like it, would have. */
  String ourApiVersion() {
    return Kind.parse(kind).orElse(Kind.ROLE).apiVersion();
  }

  /** Returns our kind, or nothing for an object that is safely someone else's. */
  Optional<Kind> managedKind(Fields object) {
    Optional<Kind> exact = Kind.parse(kind);
    if (exact.isPresent()
        && (apiVersion.equals(exact.get().apiVersion())
            || (exact.get() != Kind.SERVICE_ACCOUNT
                && apiVersion.equals(Kind.RBAC_GROUP + "/v1beta1")))) {
      return exact;
    }
    if (kind.isBlank() || DesiredChecks.looksLikeTemplate(kind) || kind.contains("$")) {
      throw object.cannotBe("kind", kind, "Name the kind; is this an unrendered template?");
    }
    if (!isCustomGroup()) {
      if (exact.isPresent()) {
        throw object.fault(
            "apiVersion",
            "of a %s cannot be %s. Use %s."
                .formatted(kind, Text.quoted(apiVersion), ourApiVersion()));
      }
      if (isRbacGroup() || hasKindLikeOurs(object)) {
        throw object.cannotBe("kind", kind, Spelling.fix(kind, KINDS));
      }
    }
    SkipGuard.check(this, object);
    return Optional.empty();
  }

  /** Returns whether the object has the kind or the fields of a role, binding or account. */
  boolean looksLikeOurs(Fields object) {
    return object.has("roleRef") || object.has("aggregationRule") || hasKindLikeOurs(object);
  }

  /** Many a short word is near Role, such as Node, so that takes more evidence. */
  private boolean hasKindLikeOurs(Fields object) {
    return Spelling.nearest(kind, KINDS)
        .filter(
            meant -> !meant.equals("Role") || kind.equalsIgnoreCase(meant) || object.has("rules"))
        .isPresent();
  }

  /**
   * Returns whether a custom resource could be in this group: it has a dot and is not Kubernetes'
   * own.
   */
  private boolean isCustomGroup() {
    String group = group();
    return group.contains(".")
        && !group.endsWith(".k8s.io")
        && !isRbacGroup()
        && !group.contains("$")
        && !group.contains("{");
  }

  private boolean isRbacGroup() {
    return Spelling.nearest(group(), List.of(Kind.RBAC_GROUP)).isPresent()
        || apiVersion.startsWith(Kind.RBAC_GROUP);
  }

  String group() {
    return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
  }

  private String itemKind() {
    return kind.substring(0, kind.length() - LIST.length());
  }
}
