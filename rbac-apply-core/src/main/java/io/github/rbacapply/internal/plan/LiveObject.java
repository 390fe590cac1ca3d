package io.github.rbacapply.internal.plan;

import com.google.common.collect.Iterables;
import io.github.rbacapply.internal.record.TemporaryBinding;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Stored;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the cluster holds under one key: the object, and the temporary bindings of a replace of it.
 *
 * @param key the object's identity
 * @param stored the object, if it exists
 * @param temporaries its temporary bindings
 * @param unreadable bindings that have the name of a temporary one but no sound record
 * @param newRole what is known of the role that a replace would grant
 */
public record LiveObject(
    ObjectKey key,
    @Nullable Stored stored,
    List<TemporaryBinding> temporaries,
    List<ObjectKey> unreadable,
    RoleCheck newRole) {
  /** The result of looking for the role that a replace would grant. */
  public enum RoleCheck {
    NOT_IN_DOUBT,
    ABSENT,
    UNREADABLE
  }

  /** Returns an object with no temporary binding. */
  public static LiveObject of(ObjectKey key, @Nullable Stored stored) {
    return new LiveObject(key, stored, List.of(), List.of(), RoleCheck.NOT_IN_DOUBT);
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
      return new LiveObject(key, now, temporaries, unreadable, newRole);
    }
    var sound = new ArrayList<>(temporaries);
    var unsound = new ArrayList<>(unreadable);
    sound.removeIf(temporary -> temporary.stored().key().equals(changed));
    unsound.remove(changed);
    if (now != null) {
      TemporaryBinding.read(now).value().ifPresentOrElse(sound::add, () -> unsound.add(changed));
    }
    return new LiveObject(key, stored, List.copyOf(sound), List.copyOf(unsound), newRole);
  }

  public LiveObject with(RoleCheck learned) {
    return new LiveObject(key, stored, temporaries, unreadable, learned);
  }

  /** Returns the role that a replace would grant, if the desired binding needs one. */
  public Optional<ObjectKey> newRoleIn(Bundle desired) {
    Stored actual = actual();
    if (actual != null
        && actual.object() instanceof Binding old
        && desired.find(key).orElse(null) instanceof Binding wanted
        && !wanted.roleRef().equals(old.roleRef())) {
      return Optional.of(wanted.roleKey());
    }
    return Optional.empty();
  }

  /** Returns the object or, half-way through a replace, what the latest bridge stands in for. */
  @Nullable Stored actual() {
    TemporaryBinding latest = Iterables.getLast(bridges(), null);
    return stored != null || latest == null ? stored : latest.replacement();
  }

  /** Returns the object, if it exists, and its temporary bindings. */
  Stream<Stored> all() {
    return Stream.concat(
        Stream.ofNullable(stored), temporaries.stream().map(TemporaryBinding::stored));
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
