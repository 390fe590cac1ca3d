package io.github.rbacapply.plan;

import com.google.common.collect.Iterables;
import io.github.rbacapply.Internal;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.record.TemporaryBinding;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the cluster holds under one key: the object, and the temporary bindings of a replace of it.
 *
 * @param key the object's identity
 * @param stored the object, if it exists
 * @param temporaries its temporary bindings
 * @param takenNames the keys of temporary bindings that strangers' objects have
 * @param newRole what is known of the role that a replace would grant
 * @param deleted the old binding, if this call has deleted it with no bridge
 */
@Internal
public record LiveObject(
    ObjectKey key,
    @Nullable Stored stored,
    List<TemporaryBinding> temporaries,
    Set<ObjectKey> takenNames,
    RoleCheck newRole,
    @Nullable Stored deleted) {
  /** The result of looking for the role that a replace would grant. */
  public enum RoleCheck {
    NOT_IN_DOUBT,
    ABSENT,
    /** The caller may not read it. */
    UNREADABLE,
    /** The server did not say. */
    UNANSWERED
  }

  /** Returns an object with no temporary binding. */
  public static LiveObject of(ObjectKey key, @Nullable Stored stored) {
    return new LiveObject(key, stored, List.of(), Set.of(), RoleCheck.NOT_IN_DOUBT, null);
  }

  /** Returns what {@code get} finds under the object's key and those of its temporary bindings. */
  public static LiveObject read(ObjectKey key, Function<ObjectKey, @Nullable Stored> get) {
    // The binding first: if it is absent because of a replace, the bridge is then sure to be seen.
    LiveObject live = of(key, get.apply(key));
    if (key.kind().isBinding()) {
      for (ObjectKey temporary : TemporaryBinding.keys(key)) {
        live = live.with(temporary, get.apply(temporary));
      }
    }
    return live;
  }

  /** Returns this with {@code now} under {@code changed}: the object's key, or a temporary one. */
  LiveObject with(ObjectKey changed, @Nullable Stored now) {
    if (changed.equals(key)) {
      return new LiveObject(key, now, temporaries, takenNames, newRole, deleted);
    }
    var sound = new ArrayList<>(temporaries);
    var taken = new TreeSet<>(takenNames);
    sound.removeIf(temporary -> temporary.stored().key().equals(changed));
    taken.remove(changed);
    if (now != null) {
      TemporaryBinding.read(now).value().ifPresentOrElse(sound::add, () -> taken.add(changed));
    }
    return new LiveObject(key, stored, sound, taken, newRole, deleted);
  }

  public LiveObject with(RoleCheck learned) {
    return new LiveObject(key, stored, temporaries, takenNames, learned, deleted);
  }

  LiveObject withDeleted(@Nullable Stored old) {
    return new LiveObject(key, stored, temporaries, takenNames, newRole, old);
  }

  /** Returns this with the temporary bindings that are not {@code ours} counted as taken names. */
  LiveObject keepingOnly(Predicate<TemporaryBinding> ours) {
    if (temporaries.isEmpty()) {
      return this;
    }
    var taken = new TreeSet<>(takenNames);
    temporaries.stream().filter(ours.negate()).forEach(other -> taken.add(other.stored().key()));
    return new LiveObject(
        key, stored, temporaries.stream().filter(ours).toList(), taken, newRole, deleted);
  }

  /** Returns the role that a replace would grant, if the desired binding needs one. */
  public Optional<ObjectKey> newRoleIn(Bundle desired) {
    if (stored != null
        && stored.object() instanceof Binding old
        && desired.find(key).orElse(null) instanceof Binding wanted
        && !wanted.roleRef().equals(old.roleRef())) {
      return Optional.of(wanted.roleKey());
    }
    return Optional.empty();
  }

  /** Returns whether a replace is needed or under way, or a stranger has one of its names. */
  public boolean involvesReplace(Bundle desired) {
    return !temporaries.isEmpty() || !takenNames.isEmpty() || newRoleIn(desired).isPresent();
  }

  /** Returns what is known of the binding from before it was deleted for a replace. */
  @Nullable Stored predecessor() {
    TemporaryBinding latest = Iterables.getLast(bridges(), null);
    return deleted != null || latest == null ? deleted : latest.replacement();
  }

  /** Returns the object, if it exists, and its temporary bindings. */
  public Stream<Stored> all() {
    return Stream.concat(
        Stream.ofNullable(stored), temporaries.stream().map(TemporaryBinding::stored));
  }

  List<ObjectKey> keys() {
    return all().map(Stored::key).toList();
  }

  boolean isTerminating() {
    return stored != null && stored.isTerminating();
  }

  /** Returns the bridges, the oldest first. */
  List<TemporaryBinding> bridges() {
    return temporaries.isEmpty()
        ? List.of()
        : temporaries.stream()
            .filter(TemporaryBinding::isBridge)
            .sorted(Comparator.comparingLong(TemporaryBinding::sequence))
            .toList();
  }

  Optional<TemporaryBinding> keeper() {
    return temporaries.stream().filter(temporary -> !temporary.isBridge()).findFirst();
  }
}
