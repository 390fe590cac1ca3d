package io.github.rbacapply.merge.internal;

import io.github.rbacapply.internal.record.Temporary;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Stored;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One object's place in the cluster: the object, and what a replace of it has left around it.
 *
 * @param key the object's identity
 * @param target the object, if it exists
 * @param temporaries its temporary bindings
 * @param unreadable bindings that have the name of a temporary one but no sound record
 * @param roleCheck what is known of the role that it should come to grant
 */
public record Site(
    ObjectKey key,
    @Nullable Stored target,
    List<Temporary> temporaries,
    List<ObjectKey> unreadable,
    RoleCheck roleCheck) {
  /** The result of looking for the role that a replace would grant. */
  public enum RoleCheck {
    NO_DOUBT,
    ABSENT,
    UNREADABLE
  }

  /** Returns a site with no temporary binding. */
  public static Site of(ObjectKey key, @Nullable Stored target) {
    return new Site(key, target, List.of(), List.of(), RoleCheck.NO_DOUBT);
  }

  /**
   * Returns this site with the object under {@code changed}, the target or a temporary binding, now
   * {@code stored}.
   */
  public Site with(ObjectKey changed, @Nullable Stored stored) {
    if (changed.equals(key)) {
      return new Site(key, stored, temporaries, unreadable, roleCheck);
    }
    var sound = new ArrayList<>(temporaries);
    var unsound = new ArrayList<>(unreadable);
    sound.removeIf(temporary -> temporary.stored().key().equals(changed));
    unsound.remove(changed);
    if (stored != null) {
      Temporary.read(stored).value().ifPresentOrElse(sound::add, () -> unsound.add(changed));
    }
    return new Site(key, target, List.copyOf(sound), List.copyOf(unsound), roleCheck);
  }

  /** Returns this site, with what was learned of the role to grant. */
  public Site with(RoleCheck learned) {
    return new Site(key, target, temporaries, unreadable, learned);
  }

  /** Returns the role that a replace would grant, if the desired binding needs one. */
  public Optional<ObjectKey> newRole(Goal goal) {
    Stored actual = actual();
    if (actual != null
        && actual.object() instanceof Binding old
        && goal.desired().find(key).orElse(null) instanceof Binding wanted
        && !wanted.roleRef().equals(old.roleRef())) {
      return Optional.of(wanted.roleKey());
    }
    return Optional.empty();
  }

  /**
   * Returns the object or, half-way through a replace, the binding that the latest bridge stands in
   * for.
   */
  @Nullable Stored actual() {
    return target != null || temporaries.isEmpty()
        ? target
        : bridges().stream()
            .max(Comparator.comparingLong(Temporary::sequence))
            .map(Temporary::replacement)
            .orElse(null);
  }

  List<Temporary> bridges() {
    return temporaries.stream().filter(Temporary::isBridge).toList();
  }

  Optional<Temporary> keeper() {
    return temporaries.stream().filter(temporary -> !temporary.isBridge()).findFirst();
  }
}
