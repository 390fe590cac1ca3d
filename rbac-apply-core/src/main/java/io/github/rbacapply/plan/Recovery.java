package io.github.rbacapply.plan;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.github.rbacapply.Internal;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Adoption;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.model.Validator;
import io.github.rbacapply.record.TemporaryBinding;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * What a call makes of the temporary bindings that it finds (3.5). Anyone who may create a binding
 * can forge one, so none leads to a grant (7.1), and a stranger's fails nothing (7.2).
 */
@Internal
public final class Recovery {
  private static final int MOST_WARNINGS = 20;

  private Recovery() {}

  /** Returns the bindings to read with their temporary ones, for a call that manages these keys. */
  public static Set<ObjectKey> targetsOf(
      Collection<Stored> temporaries, Set<ObjectKey> managed, ReconcileRequest request) {
    var targets = new TreeSet<ObjectKey>();
    var strangers = new HashSet<ObjectKey>();
    for (Stored stored : temporaries) {
      ours(stored, request)
          .ifPresentOrElse(ours -> targets.add(ours.target()), () -> strangers.add(stored.key()));
    }
    // A stranger's may have a name that a replace of ours needs.
    for (ObjectKey key : strangers.isEmpty() ? Set.<ObjectKey>of() : managed) {
      if (key.kind().isBinding()
          && request.desires(key)
          && !Collections.disjoint(TemporaryBinding.keys(key), strangers)) {
        targets.add(key);
      }
    }
    return targets;
  }

  /** Returns a warning for each temporary binding that the call leaves alone. */
  public static List<String> warnings(Collection<Stored> temporaries, ReconcileRequest request) {
    List<ObjectKey> strangers =
        temporaries.stream()
            .filter(stored -> ours(stored, request).isEmpty())
            .map(Stored::key)
            .sorted()
            .toList();
    var warnings = new ArrayList<String>();
    for (ObjectKey key : Iterables.limit(strangers, MOST_WARNINGS)) {
      warnings.add(
          key
              + " looks temporary, but has no sound record that makes it this call's to remove. It was left alone and still grants its role. If it stays, delete it by hand.");
    }
    if (strangers.size() > MOST_WARNINGS) {
      warnings.add(
          "The same holds for %s more bindings.".formatted(strangers.size() - MOST_WARNINGS));
    }
    return warnings;
  }

  /** Returns whether a temporary binding is this call's to finish or undo. */
  static boolean isOurs(TemporaryBinding temporary, ReconcileRequest request) {
    Owner owner = temporary.owner();
    if (!request.desires(temporary.target())) {
      return owner != null && request.withdraws(owner) && request.mayPrune(temporary.target());
    }
    if (isInOwnName(temporary, request)) {
      return true;
    }
    // One that finalizers hold could not be got rid of.
    return (owner == null || request.policy().adoption() == Adoption.FORCE)
        && temporary.stored().finalizers().isEmpty();
  }

  /**
   * Returns what to merge the desired binding into while it is absent half-way through a replace.
   * That is the metadata of its predecessor, unless it would make the binding someone else's, and
   * never a role or a subject that is not desired.
   */
  static @Nullable Stored mergeBaseWhileAbsent(
      Binding desired, LiveObject live, ReconcileRequest request) {
    // Force makes a stranger's bridge ours to remove, but not a better witness than our own.
    Stored own = live.keepingOnly(bridge -> isInOwnName(bridge, request)).predecessor();
    Stored predecessor = own == null ? live.predecessor() : own;
    if (predecessor == null) {
      return null;
    }
    Binding old = (Binding) predecessor.object();
    Set<Subject> subjects =
        old.roleRef().equals(desired.roleRef())
            ? Sets.intersection(old.subjects(), desired.subjects())
            : Set.of();
    Binding base = desired.withSubjects(subjects).withMetadata(old.metadata());
    return Validator.violations(base).isEmpty() && request.merge().isOursAlone(desired, base)
        ? Stored.of(base, predecessor.unmodelled())
        : null;
  }

  /** Returns {@code change} as it reads once temporary bindings or a predecessor are considered. */
  static Change resuming(Change change, LiveObject live, ReconcileRequest request) {
    Change resumed = change;
    if (live.stored() == null && change.failure() == null) {
      if (request.desires(live.key()) && live.predecessor() != null) {
        resumed = change.as(Action.REPLACE);
      } else if (!request.desires(live.key()) && !live.temporaries().isEmpty()) {
        // Only a bundle can name a binding to create, so what is left of this one is pruned.
        resumed =
            new Change(live.key(), Action.DELETE, live.predecessor(), null, false, null, List.of());
      }
    }
    return live.temporaries().isEmpty()
        ? resumed
        : resumed.noting("An unfinished replace was found.");
  }

  static boolean isInOwnName(TemporaryBinding temporary, ReconcileRequest request) {
    Owner owner = temporary.owner();
    return owner == null ? request.policy().owner().isEmpty() : request.actsFor(owner);
  }

  private static Optional<TemporaryBinding> ours(Stored stored, ReconcileRequest request) {
    return TemporaryBinding.read(stored).value().filter(temporary -> isOurs(temporary, request));
  }
}
