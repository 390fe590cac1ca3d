package io.github.rbacapply.model;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import java.util.Collection;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A Role or a ClusterRole.
 *
 * @param key its identity
 * @param metadata its metadata
 * @param rules its rules; those of an aggregated role belong to the control plane and are never
 *     written
 * @param aggregation the selectors of an aggregated ClusterRole, otherwise empty
 */
public record Role(ObjectKey key, Metadata metadata, Set<Rule> rules, Set<Selector> aggregation)
    implements RbacObject {
  /** Creates the role. Rules keep the order given, which plays no part in equality. */
  public Role {
    checkArgument(key.kind().isRole(), "%s is not the key of a role", key);
    requireNonNull(metadata, "metadata");
    rules = ImmutableSet.copyOf(rules);
    aggregation = ImmutableSet.copyOf(aggregation);
  }

  /** Returns a role with these rules and no metadata. */
  public static Role of(ObjectKey key, Rule... rules) {
    return new Role(key, Metadata.NONE, ImmutableSet.copyOf(rules), Set.of());
  }

  /** Returns whether the control plane fills in this role's rules. */
  public boolean isAggregated() {
    return !aggregation.isEmpty();
  }

  /** Returns whether this role takes in the rules of {@code part} directly. */
  public boolean aggregates(Role part) {
    return part.key.kind() == Kind.CLUSTER_ROLE
        && !part.key.equals(key)
        && aggregation.stream().anyMatch(selector -> selector.matches(part.metadata.labels()));
  }

  /** Returns this role with other rules. */
  public Role withRules(Collection<Rule> rules) {
    return new Role(key, metadata, ImmutableSet.copyOf(rules), aggregation);
  }

  @Override
  public Role withKey(ObjectKey key) {
    return new Role(key, metadata, rules, aggregation);
  }

  @Override
  public Role withMetadata(Metadata metadata) {
    return new Role(key, metadata, rules, aggregation);
  }

  // Written out for speed, as in ObjectKey.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Role that
        && key.equals(that.key)
        && metadata.equals(that.metadata)
        && rules.equals(that.rules)
        && aggregation.equals(that.aggregation);
  }

  @Override
  public int hashCode() {
    return Objects.hash(key, metadata, rules, aggregation);
  }
}
