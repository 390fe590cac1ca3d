package io.github.rbacapply.josdk;

import com.google.common.collect.Comparators;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.github.rbacapply.Lazy;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/**
 * What the parts of one resource have done in one reconcile, and so what the next may prune. They
 * take turns under the resource's lock, in an order that the workflow decides.
 */
final class Round<P extends HasMetadata> {
  private final List<Part<P>> parts;
  private final Map<Part<P>, Bundle> declared = new HashMap<>();
  private final Set<Part<P>> finished = new HashSet<>();
  private boolean needsFinalizer;
  private Optional<Duration> retry = Optional.empty();

  /** The first of {@code parts} is the main one. */
  Round(List<Part<P>> parts) {
    this.parts = parts;
  }

  /**
   * Notes what a part is about to apply. Two that desired one object would undo each other's work.
   */
  void declare(Part<P> part, Bundle desired) {
    declared.remove(part);
    for (var other : declared.entrySet()) {
      for (RbacObject object : desired.objects()) {
        if (other.getValue().find(object.key()).isPresent()) {
          throw new InvalidInputException(
              "%s is desired by both %s and %s. Leave it to one of them, and have the other depend on that one."
                  .formatted(object.key(), other.getKey().name(), part.name()));
        }
      }
    }
    declared.put(part, desired);
  }

  /** Notes that nothing of a part is left to do. */
  void finish(Part<P> part) {
    finished.add(part);
  }

  boolean isFinished(List<Part<P>> these) {
    return finished.containsAll(these);
  }

  /** Returns whether any part so far has needed the finalizer. */
  boolean needsFinalizer(boolean more) {
    needsFinalizer |= more;
    return needsFinalizer;
  }

  /** Returns the earliest retry that any part so far has asked for. */
  Optional<Duration> retry(Optional<Duration> more) {
    if (more.isPresent()) {
      retry = Optional.of(Comparators.min(more.get(), retry.orElse(more.get())));
    }
    return retry;
  }

  /**
   * Returns those of the resource's objects that a part prunes unless it desires them. They are its
   * own, and those that a finished part has left because this one might have wanted them.
   *
   * @param objects each with the part that its record names. The main part has those of no other.
   * @param unrecorded those of them that an earlier release made
   */
  Set<ObjectKey> prunableBy(
      Part<P> part,
      Desire desire,
      Map<ObjectKey, String> objects,
      Set<ObjectKey> unrecorded,
      P primary,
      Context<P> context) {
    // Only a part that is about to remove something has to know what those still to come desire.
    Supplier<List<Optional<Desire>>> toCome = Lazy.of(() -> ask(part, primary, context));
    var prunable = new HashSet<ObjectKey>();
    objects.forEach(
        (key, name) -> {
          Part<P> holder = named(name);
          if ((holder != part && !finished.contains(holder))
              || desire.placed().find(key).isPresent()
              || isDeclaredByAnother(part, key)) {
            return;
          }
          // In doubt a grant goes. An account grants nothing, and could not be made again as it
          // was.
          boolean staysInDoubt = key.kind() == Kind.SERVICE_ACCOUNT || unrecorded.contains(key);
          Predicate<Optional<Desire>> keeps =
              other -> other.map(known -> known.mayInclude(key)).orElse(staysInDoubt);
          if (desire.mayInclude(key) || toCome.get().stream().noneMatch(keeps)) {
            prunable.add(key);
          }
        });
    return prunable;
  }

  private Part<P> named(String name) {
    for (Part<P> part : parts) {
      if (part.name().equals(name)) {
        return part;
      }
    }
    return parts.get(0);
  }

  private boolean isDeclaredByAnother(Part<P> part, ObjectKey key) {
    return declared.entrySet().stream()
        .anyMatch(other -> other.getKey() != part && other.getValue().find(key).isPresent());
  }

  private List<Optional<Desire>> ask(Part<P> asking, P primary, Context<P> context) {
    var answers = new ArrayList<Optional<Desire>>();
    for (Part<P> part : parts) {
      if (part != asking && !declared.containsKey(part)) {
        try {
          answers.add(Optional.of(Desire.of(part.dependent(), primary, context)));
        } catch (RuntimeException e) {
          // It may rely on its precondition, or on a dependent that has not run.
          LoggerFactory.getLogger(RbacDependent.class)
              .debug("{} cannot say yet what it desires", part.name(), e);
          answers.add(Optional.empty());
        }
      }
    }
    return answers;
  }
}
