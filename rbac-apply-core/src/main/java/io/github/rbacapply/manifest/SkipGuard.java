package io.github.rbacapply.manifest;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.github.rbacapply.internal.text.Text;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Refuses to pass over what is, or stands in for, an RBAC object: that would get it pruned. */
final class SkipGuard {
  /** No extension can add a kind to the core group. */
  private static final Set<String> CORE_KINDS =
      Text.words(
          """
          Binding ComponentStatus ConfigMap Endpoints Event LimitRange Namespace Node
          PersistentVolume PersistentVolumeClaim Pod PodTemplate ReplicationController
          ResourceQuota Secret Service ServiceAccount
          """);

  private static final List<String> SHORT_WORDS =
      List.of("rbac", "auth", "authz", "k8s", "k8", "io", "com", "org");
  private static final List<String> LONG_WORDS =
      List.of("authorization", "authentication", "kubernetes");
  private static final Splitter WORDS =
      Splitter.on(CharMatcher.anyOf(".-_, ")).omitEmptyStrings().limit(10);

  private SkipGuard() {}

  static void check(ObjectType type, Fields object) {
    String kind = Text.quoted(type.kind());
    String group = type.group();
    if (type.looksLikeOurs(object) && resemblesRbacGroup(group)) {
      throw object.cannotBe("apiVersion", type.apiVersion(), "Use " + type.ourApiVersion() + ".");
    }
    for (String key : object.keys()) {
      if (holdsObjects(key, object.node().entries().getOrDefault(key, object.node()))) {
        throw object.fault(
            "kind",
            "%s has %s, which would go unread. Use kind: List; render a template first, as with oc process."
                .formatted(kind, object.path(key)));
      }
    }
    boolean core = group.isEmpty() || group.equals("core");
    if (group.equals("meta.k8s.io") || (core && type.kind().equals("Status"))) {
      throw object.fault(
          "kind",
          kind
              + " is a server's error or summary, not the objects asked for. Save them again, as with kubectl get -o yaml.");
    }
    if (core) {
      if (!CORE_KINDS.contains(type.kind())) {
        String fix = Spelling.fix(type.kind(), CORE_KINDS);
        throw object.fault(
            "kind", "cannot be %s in %s. %s".formatted(kind, Text.quoted(type.apiVersion()), fix));
      }
      // What is left of "kind: ServiceAccount" in a truncated file must not pass as a Service.
      object.requiredFields("metadata");
    }
  }

  /** A group that is truly someone else's names its owner, as authorization.openshift.io does. */
  private static boolean resemblesRbacGroup(String group) {
    List<String> words = WORDS.splitToList(group.toLowerCase(Locale.ROOT));
    return !words.isEmpty() && words.stream().allMatch(SkipGuard::namesNoOwner);
  }

  private static boolean namesNoOwner(String word) {
    return SHORT_WORDS.contains(word) || Spelling.nearest(word, LONG_WORDS).isPresent();
  }

  /** Looks only at top-level lists: what a spec holds is for a controller to apply. */
  private static boolean holdsObjects(String key, Node value) {
    if (value instanceof Node.Unreadable) {
      return key.equals("items") || key.equals("objects");
    }
    return value instanceof Node.Sequence list
        && list.items().stream().anyMatch(item -> isObject(key, item));
  }

  private static boolean isObject(String key, Node item) {
    if (!(item instanceof Node.Mapping mapping)) {
      return holdsObjects(key, item);
    }
    if (!(mapping.entries().get("kind") instanceof Node.Scalar kind)) {
      return false;
    }
    // Subjects and other references have a kind too, but no metadata.
    return key.equals("items")
        || (mapping.entries().containsKey("metadata")
            && new ObjectType("", kind.text()).looksLikeOurs(Fields.of(mapping)))
        || mapping.entries().entrySet().stream()
            .anyMatch(entry -> holdsObjects(entry.getKey(), entry.getValue()));
  }
}
