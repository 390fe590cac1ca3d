package io.github.rbacapply.model;

import io.github.rbacapply.text.Text;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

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
  private static final Pattern KIND = Pattern.compile("[A-Z][\\w-]*");
  private static final Pattern FORM =
      Pattern.compile("(" + KIND + ")(?:\\.([^/]+))?/([^/]*)/([^/]+)");

  /**
   * Creates the key.
   *
   * @throws InvalidInputException if no resource could have it
   */
  public ResourceKey {
    if (!KIND.matcher(kind).matches()) {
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
    return Optional.of(FORM.matcher(text))
        .filter(Matcher::matches)
        .map(
            parts ->
                new ResourceKey(
                    Objects.toString(parts.group(2), ""),
                    parts.group(1),
                    parts.group(3),
                    parts.group(4)));
  }

  /** Returns {@code Kind.group/namespace/name}, the instance of the resource's owner. */
  @Override
  public String toString() {
    return kind + (apiGroup.isEmpty() ? "" : "." + apiGroup) + "/" + namespace + "/" + name;
  }
}
