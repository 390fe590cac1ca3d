package io.github.rbacapply.manifest;

import com.google.common.base.Splitter;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.text.Text;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Refuses to pass over what is, or stands in for, an RBAC object: that would get it pruned. */
final class SkipGuard {
  private static final List<String> KINDS = Stream.of(Kind.values()).map(Kind::toString).toList();

  /** Short and long ways to say ServiceAccount, and text that is no kind's name at all. */
  private static final Pattern GARBLED_KIND =
      Pattern.compile("(?is)sa|(service|svc)?acct?|.*(acco|[^a-z0-9]).*");

  private static final List<String> ACCOUNT_FIELDS =
      List.of("automountServiceAccountToken", "imagePullSecrets", "secrets");
  private static final List<String> SHORT_WORDS =
      List.of("rbac", "auth", "authz", "k8s", "k8", "io", "com", "org");
  private static final List<String> LONG_WORDS =
      List.of("authorization", "authentication", "kubernetes", "openshift");
  private static final Splitter WORDS = Splitter.onPattern("[-._, ]").omitEmptyStrings().limit(10);

  private SkipGuard() {}

  static void check(ObjectType type, Fields object) {
    String kind = type.kind();
    // A kustomization may leave out its version, its kind, or both.
    if (type.group().equals("kustomize.config.k8s.io")
        || (kind.equals("Kustomization") && isBuiltIn(type.group()))
        || (kind.isEmpty() && (object.has("resources") || object.has("bases")))) {
      throw new LineProblem(
          object.node().line(), "a kustomization is not a manifest." + Kustomization.FIX);
    }
    if (kind.isBlank() || DesiredChecks.looksLikeTemplate(kind) || kind.contains("$")) {
      object.require("apiVersion").require("kind");
      throw object.cannotBe("kind", kind, "Name the kind; is this an unrendered template?");
    }
    checkNearMiss(type, object);
    for (String key : object.keys()) {
      if (holdsObjects(key, object.node().get(key))) {
        throw object.fault(
            "kind",
            "%s has %s, which would go unread. Use kind: List; render a template first, as with oc process."
                .formatted(Text.quoted(kind), object.path(key)));
      }
    }
    if (type.group().equals("meta.k8s.io") || (kind.equals("Status") && isBuiltIn(type.group()))) {
      String fix =
          "That is a server's error or summary. Save the objects with kubectl get -o yaml.";
      throw object.cannotBe("kind", kind, fix);
    }
  }

  /** Returns whether the object has the kind or the fields of a role, binding or account. */
  static boolean looksLikeOurs(String kind, Fields object) {
    // Many a short word is near Role, such as Node, so that takes more evidence.
    return object.has("roleRef")
        || object.has("aggregationRule")
        || Spelling.nearest(kind, KINDS)
            .filter(
                meant ->
                    !meant.equals("Role") || kind.equalsIgnoreCase(meant) || object.has("rules"))
            .isPresent();
  }

  private static void checkNearMiss(ObjectType type, Fields object) {
    String kind = type.kind();
    boolean rbac =
        resemblesRbacGroup(type.group())
            || (type.group().startsWith("rbac.auth") && !object.has("spec"));
    if (!rbac && !isBuiltIn(type.group())) {
      return;
    }
    if (looksLikeOurs(kind, object)
        || GARBLED_KIND.matcher(kind).matches()
        || (!object.has("spec") && ACCOUNT_FIELDS.stream().anyMatch(object::has))
        || (rbac && (object.has("rules") || object.has("subjects")))) {
      throw type.hasOurKind() || (rbac && !type.group().equals(Kind.RBAC_GROUP))
          ? wrongVersion(type, object)
          : object.cannotBe("kind", kind, Spelling.fix(kind, KINDS));
    }
    // Neither a stray subject nor the "kind: Service" of a truncated account is an object.
    if (type.apiVersion().isEmpty() || KINDS.stream().anyMatch(ours -> ours.startsWith(kind))) {
      object.require("metadata");
    }
  }

  private static LineProblem wrongVersion(ObjectType type, Fields object) {
    String fix = "Use " + type.ourApiVersion() + ".";
    if (type.apiVersion().isEmpty()) {
      return object.fault("apiVersion", "is missing. " + fix);
    }
    String cause =
        type.group().contains("openshift")
            ? "OpenShift stores this as the RBAC object of the same name, but reads roleRef and subjects by other rules. "
            : "";
    return object.cannotBe("apiVersion", type.apiVersion(), cause + fix);
  }

  /** Returns whether no custom resource could be in this group. */
  private static boolean isBuiltIn(String group) {
    return !ObjectType.DOMAIN.matcher(group).matches() || group.endsWith(".k8s.io");
  }

  /** A group that is truly someone else's names its owner, as rbac.istio.io does. */
  private static boolean resemblesRbacGroup(String group) {
    List<String> words = WORDS.splitToList(group.toLowerCase(Locale.ROOT));
    return Spelling.nearest(group, List.of(Kind.RBAC_GROUP)).isPresent()
        || (!words.isEmpty() && words.stream().allMatch(SkipGuard::namesNoOwner));
  }

  private static boolean namesNoOwner(String word) {
    return SHORT_WORDS.contains(word) || Spelling.nearest(word, LONG_WORDS).isPresent();
  }

  /** Looks only at top-level lists: what a spec holds is for a controller to apply. */
  private static boolean holdsObjects(String key, Node value) {
    return value instanceof Node.Unreadable
        ? key.equals("items") || key.equals("objects")
        : value.items().stream().anyMatch(item -> isObject(key, item));
  }

  private static boolean isObject(String key, Node item) {
    Node kind = item.get("kind");
    if (!(kind instanceof Node.Scalar)) {
      return holdsObjects(key, item instanceof Node.Mapping ? kind : item);
    }
    // Subjects and other references have a kind too, but no metadata.
    return key.equals("items")
        || (item.entries().containsKey("metadata") && looksLikeOurs(kind.text(), Fields.of(item)))
        || item.entries().keySet().stream().anyMatch(own -> holdsObjects(own, item.get(own)));
  }
}
