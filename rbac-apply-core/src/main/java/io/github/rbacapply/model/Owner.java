package io.github.rbacapply.model;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import io.github.rbacapply.text.Digest;
import io.github.rbacapply.text.Text;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Who manages a set of objects. Both parts may have any length and spelling; equal owners are one
 * owner.
 *
 * @param manager the program, such as {@code my-operator}
 * @param instance what it acts for, such as a {@link ResourceKey}; may be empty
 */
public record Owner(String manager, String instance) {
  private static final int READABLE_LENGTH = 46;

  /**
   * Creates the owner.
   *
   * @throws InvalidInputException if the manager is blank, or a part is not valid Unicode
   */
  public Owner {
    requireNonNull(instance, "instance");
    if (manager.isBlank()) {
      throw new InvalidInputException(
          "An owner's manager is blank. Name the program, such as my-operator.");
    }
    if (!Text.isWellFormed(manager) || !Text.isWellFormed(instance)) {
      throw new InvalidInputException(
          "Owner "
              + Text.quoted(manager + "/" + instance)
              + " is not valid Unicode. Remove the lone surrogate.");
    }
  }

  /** Returns one instance of a manager. */
  public static Owner of(String manager, String instance) {
    return new Owner(manager, instance);
  }

  /** Returns the instance of a manager that acts for one resource, whose kind is part of it. */
  public static Owner forResource(String manager, ResourceKey resource) {
    return new Owner(manager, resource.toString());
  }

  /** Returns the resource that {@link #forResource} was given, or nothing for another instance. */
  public Optional<ResourceKey> resource() {
    return ResourceKey.parse(instance);
  }

  /** Returns a manager that has a single instance. */
  public static Owner of(String manager) {
    return new Owner(manager, "");
  }

  /**
   * Returns a name for a cluster-scoped object that no other owner or {@code base} yields: a
   * readable prefix and a hash, at most 63 characters, the same in every release.
   */
  public String uniqueName(String base) {
    String readable =
        (base + "-" + instance).toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    readable =
        CharMatcher.is('-')
            .trimFrom(readable.substring(0, Math.min(readable.length(), READABLE_LENGTH)));
    return (readable.isEmpty() ? "" : readable + "-")
        + Digest.of(manager, instance, base).substring(0, 16);
  }

  /** Returns {@code manager/instance}, with control characters escaped. */
  @Override
  public String toString() {
    return Text.printable(instance.isEmpty() ? manager : manager + "/" + instance);
  }

  // Written out, since every lookup uses them and a record's own are slow until they are compiled.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Owner owner
        && instance.equals(owner.instance)
        && manager.equals(owner.manager);
  }

  @Override
  public int hashCode() {
    return manager.hashCode() * 31 + instance.hashCode();
  }
}
