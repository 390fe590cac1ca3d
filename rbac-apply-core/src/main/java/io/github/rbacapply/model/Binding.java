package io.github.rbacapply.model;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import java.util.Collection;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A RoleBinding or a ClusterRoleBinding.
 *
 * @param key its identity
 * @param metadata its metadata
 * @param roleRef the role that it grants
 * @param subjects who holds the role; in a RoleBinding an account without a namespace takes the
 *     binding's
 */
public record Binding(ObjectKey key, Metadata metadata, RoleRef roleRef, Set<Subject> subjects)
    implements RbacObject {
  /** Creates the binding, with its subjects sorted. */
  public Binding {
    checkArgument(key.kind().isBinding(), "%s is not the key of a binding", key);
    requireNonNull(metadata, "metadata");
    requireNonNull(roleRef, "roleRef");
    subjects =
        ImmutableSortedSet.copyOf(
            Iterables.any(subjects, Subject::lacksNamespace)
                ? subjects.stream()
                    .map(subject -> subject.withDefaultNamespace(key.namespace()))
                    .toList()
                : subjects);
  }

  /** Returns a binding with these subjects and no metadata. */
  public static Binding of(ObjectKey key, RoleRef roleRef, Subject... subjects) {
    return new Binding(key, Metadata.NONE, roleRef, ImmutableSet.copyOf(subjects));
  }

  /** Returns the key of the role that this binding grants. */
  public ObjectKey roleKey() {
    return new ObjectKey(roleRef.kind(), key.namespace(), roleRef.name());
  }

  /** Returns this binding with another role. A server takes that only by a delete and a create. */
  public Binding withRoleRef(RoleRef roleRef) {
    return new Binding(key, metadata, roleRef, subjects);
  }

  /** Returns this binding with other subjects. */
  public Binding withSubjects(Collection<Subject> subjects) {
    return new Binding(key, metadata, roleRef, ImmutableSortedSet.copyOf(subjects));
  }

  @Override
  public Binding withKey(ObjectKey key) {
    return new Binding(key, metadata, roleRef, subjects);
  }

  @Override
  public Binding withMetadata(Metadata metadata) {
    return new Binding(key, metadata, roleRef, subjects);
  }

  // Written out for speed, as in ObjectKey.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Binding that
        && key.equals(that.key)
        && metadata.equals(that.metadata)
        && roleRef.equals(that.roleRef)
        && subjects.equals(that.subjects);
  }

  @Override
  public int hashCode() {
    return Objects.hash(key, metadata, roleRef, subjects);
  }
}
