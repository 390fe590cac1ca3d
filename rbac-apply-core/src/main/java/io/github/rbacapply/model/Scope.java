package io.github.rbacapply.model;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Sets;
import io.github.rbacapply.text.Text;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where an applier may send requests, reads included: everywhere or in a list of namespaces, and
 * for all kinds or some.
 */
public final class Scope {
  private static final Scope ALL = new Scope(null, true, EnumSet.allOf(Kind.class));

  private final @Nullable ImmutableSortedSet<String> namespaces;
  private final boolean clusterScoped;
  private final Set<Kind> kinds;

  private Scope(
      @Nullable ImmutableSortedSet<String> namespaces, boolean clusterScoped, Set<Kind> kinds) {
    this.kinds = Sets.immutableEnumSet(kinds);
    this.namespaces = namespaces;
    this.clusterScoped = clusterScoped;
  }

  /** Returns the scope of every namespace and the cluster-scoped objects. */
  public static Scope all() {
    return ALL;
  }

  /**
   * Returns the scope of these namespaces, without cluster-scoped objects.
   *
   * @throws InvalidInputException if one is not a namespace's name
   */
  public static Scope of(Collection<String> namespaces) {
    namespaces.forEach(Validator::requireNamespace);
    return new Scope(ImmutableSortedSet.copyOf(namespaces), false, ALL.kinds);
  }

  /** Returns the scope of these namespaces, as {@link #of(Collection)} does. */
  public static Scope of(String... namespaces) {
    return of(List.of(namespaces));
  }

  /**
   * Reads a {@code WATCH_NAMESPACE} value: blank or {@code *} for {@link #all}, otherwise names
   * separated by commas or white space. A list leaves out cluster-scoped objects.
   *
   * @throws InvalidInputException for null or malformed text, which never means "all"
   */
  public static Scope parse(@Nullable String text) {
    if (text == null) {
      throw new InvalidInputException(
          "The scope is null; is WATCH_NAMESPACE unset? Give a list of namespaces, or \"\" or \"*\" for all.");
    }
    if (text.isBlank() || text.strip().equals("*")) {
      return ALL;
    }
    List<String> names =
        Splitter.on(CharMatcher.whitespace().or(CharMatcher.is(',')))
            .omitEmptyStrings()
            .splitToList(text);
    if (names.isEmpty() || names.contains("*")) {
      throw new InvalidInputException(
          "The scope "
              + Text.quoted(text)
              + " is unclear. Give a list of namespaces, or \"*\" alone for all.");
    }
    return of(names);
  }

  /** Returns this scope with ClusterRoles and ClusterRoleBindings included. */
  public Scope withClusterScoped() {
    return new Scope(namespaces, true, kinds);
  }

  /**
   * Returns this scope without the other kinds. They are then never read, watched or pruned, and
   * need no rights.
   */
  public Scope limitedTo(Collection<Kind> only) {
    return new Scope(namespaces, clusterScoped, Sets.filter(kinds, only::contains));
  }

  /** Returns this scope without the other kinds, as {@link #limitedTo(Collection)} does. */
  public Scope limitedTo(Kind... only) {
    return limitedTo(List.of(only));
  }

  /** Returns the kinds that {@link #limitedTo} has left, which at first is all. */
  public Set<Kind> kinds() {
    return kinds;
  }

  /** Returns the namespaces listed, or nothing if the scope is all of them. */
  public Optional<Set<String>> namespaces() {
    return Optional.ofNullable(namespaces);
  }

  /** Returns whether ClusterRoles and ClusterRoleBindings are included. */
  public boolean includesClusterScoped() {
    return clusterScoped;
  }

  /** Returns whether the object with this key is included. */
  public boolean contains(ObjectKey key) {
    return kinds.contains(key.kind())
        && (key.kind().isNamespaced()
            ? namespaces == null || namespaces.contains(key.namespace())
            : clusterScoped);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Scope scope
        && Objects.equals(namespaces, scope.namespaces)
        && clusterScoped == scope.clusterScoped
        && kinds.equals(scope.kinds);
  }

  @Override
  public int hashCode() {
    return Objects.hash(namespaces, clusterScoped, kinds);
  }

  @Override
  public String toString() {
    String where =
        namespaces == null
            ? "all namespaces"
            : "namespaces " + namespaces + (clusterScoped ? " and cluster-scoped objects" : "");
    return kinds.equals(ALL.kinds) ? where : where + ", limited to " + kinds;
  }
}
