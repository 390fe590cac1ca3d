package io.github.rbacapply.watch;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Iterables;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Stored;
import java.util.Set;

/** Makes cached objects share their equal parts, as the reader makes them share their strings. */
final class Compactor {
  private final Interner<Object> parts = Interners.newWeakInterner();

  Stored compact(Stored read) {
    RbacObject object = read.object();
    object = object.withMetadata(sharedParts(object.metadata()));
    if (object instanceof Role role) {
      object = new Role(role.key(), role.metadata(), sharedRules(role), role.aggregation());
    }
    return new Stored(
        object,
        read.uid(),
        read.resourceVersion(),
        read.finalizers(),
        read.isTerminating(),
        read.repeatedSubjects(),
        read.unmodelled(),
        read.appliers(),
        shared(read.updaters()));
  }

  @SuppressWarnings("unchecked") // What is equal to a part has its type.
  <T> T shared(T part) {
    return (T) parts.intern(part);
  }

  /** One by one, since equal sets of rules may differ in their order. */
  private Set<Rule> sharedRules(Role role) {
    return ImmutableSet.copyOf(Iterables.transform(role.rules(), this::shared));
  }

  /** The annotations hold a record that names its own object, so no other has the same. */
  private Metadata sharedParts(Metadata metadata) {
    return new Metadata(
        shared(metadata.labels()), metadata.annotations(), shared(metadata.ownerReferences()));
  }
}
