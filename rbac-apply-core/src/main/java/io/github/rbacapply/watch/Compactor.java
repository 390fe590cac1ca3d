package io.github.rbacapply.watch;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Iterables;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.record.ReservedKeys;
import java.util.Map;
import java.util.Set;

/** Makes cached objects share their equal parts. One operator's objects differ in little. */
final class Compactor {
  private final Interner<Object> parts = Interners.newWeakInterner();

  Stored compact(Stored read) {
    RbacObject object = read.object();
    ObjectKey key = object.key();
    Metadata metadata = object.metadata();
    object =
        object
            .withKey(new ObjectKey(key.kind(), shared(key.namespace()), shared(key.name())))
            .withMetadata(
                new Metadata(
                    shared(sharedEntries(metadata.labels())),
                    sharedEntries(metadata.annotations()),
                    shared(metadata.ownerReferences())));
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

  private Map<String, String> sharedEntries(Map<String, String> map) {
    var copy = ImmutableSortedMap.<String, String>naturalOrder();
    // A record names its own object, so no other has the same.
    map.forEach(
        (key, value) ->
            copy.put(shared(key), ReservedKeys.isReserved(key) ? value : shared(value)));
    return copy.buildOrThrow();
  }
}
