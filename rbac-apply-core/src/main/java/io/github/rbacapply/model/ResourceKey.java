package io.github.rbacapply.model;

import com.google.common.base.CharMatcher;
import io.github.rbacapply.text.Text;
import java.util.Optional;

/**
 * The identity of any Kubernetes resource, such as the custom resource that an operator acts for.
 * {@link Owner#forResource} makes an owner of it, and {@link Owner#resource} leads back.
 *
 * @param apiGroup the group, which is empty for the core group
 * @param kind the kind
 * @param namespace empty for a cluster-scoped resource
 * @param name the name
 */
public record ResourceKey(String apiGroup, String kind, String namespace, String name) {
  // The capital keeps an instance such as "prod/team-a/main" from being taken for a resource.
  private static final CharMatcher CAPITAL = CharMatcher.inRange('A', 'Z');
  private static final CharMatcher IN_A_KIND =
      CharMatcher.anyOf("abcdefghijklmnopqrstuvwxyz0123456789_-").or(CAPITAL);

  /**
   * Creates the key.
   *
   * @throws InvalidInputException if no resource could have it
   */
  public ResourceKey {
    if (!isKind(kind)) {
      throw new InvalidInputException(
          "The kind %s is not one word that starts with a capital letter. Spell it as a manifest does or, if it is so there, name the instance yourself with Owner.of."
              .formatted(Text.quoted(kind)));
    }
    if (name.isEmpty() || (apiGroup + namespace + name).contains("/")) {
      throw new InvalidInputException(
          "%s does not identify a resource. Give its group without the version, and its name."
              .formatted(Text.quoted(String.join(" ", apiGroup, kind, namespace, name).strip())));
    }
  }

  /** Returns the key that {@link #toString} spells so, or nothing for any other text. */
  public static Optional<ResourceKey> parse(String text) {
    String[] parts = text.split("/", -1);
    String[] type = parts[0].split("\\.", 2);
    String group = type.length == 2 ? type[1] : "";
    return parts.length == 3
            && isKind(type[0])
            && (type.length == 1 || !group.isEmpty())
            && !parts[2].isEmpty()
        ? Optional.of(new ResourceKey(group, type[0], parts[1], parts[2]))
        : Optional.empty();
  }

  private static boolean isKind(String text) {
    return CAPITAL.indexIn(text) == 0 && IN_A_KIND.matchesAllOf(text);
  }

  /** Returns {@code Kind.group/namespace/name}, the instance of the resource's owner. */
  @Override
  public String toString() {
    return kind + (apiGroup.isEmpty() ? "" : "." + apiGroup) + "/" + namespace + "/" + name;
  }
}
