package io.github.rbacapply.apply;

import static java.util.stream.Collectors.joining;

import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.plan.ObjectOutcome;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What became of one object. */
public final class Outcome {
  /** What happened. Later releases may add constants. */
  public enum Status {
    /** It was as desired already. */
    UNCHANGED,
    /** It was created. */
    CREATED,
    /** It was changed in place. */
    UPDATED,
    /** It existed, is now the owner's, and is as desired. */
    ADOPTED,
    /** It was replaced, and grants another role. */
    REPLACED,
    /** It is gone. */
    DELETED,
    /** It lost what the owner had added, and stays. */
    RELEASED,
    /** It is not desired but was left whole; a note says why. */
    RETAINED,
    /** This library would not make the change. */
    REFUSED,
    /** The change waits for another that failed. */
    HELD_BACK,
    /** The change was tried, or the object could not be read. */
    FAILED
  }

  private static final Set<Reason> REFUSALS =
      Set.of(
          Reason.CONFLICT,
          Reason.OUT_OF_SCOPE,
          Reason.PROTECTED,
          Reason.UNREADABLE_RECORD,
          Reason.ROLE_REF_IMMUTABLE,
          Reason.ROLE_MISSING,
          Reason.TOO_LARGE);

  private static final Set<Status> WRITTEN =
      EnumSet.of(
          Status.CREATED,
          Status.UPDATED,
          Status.ADOPTED,
          Status.REPLACED,
          Status.DELETED,
          Status.RELEASED);

  private final Change change;
  private final Status status;
  private final @Nullable Failure failure;

  private Outcome(Change change, Status status, @Nullable Failure failure) {
    this.change = change;
    this.status = status;
    this.failure = failure;
  }

  /**
   * Returns the outcome of an object that did not fail, for a test's {@link Report#of}. Its change
   * shows no content, so it equals no outcome of a real call.
   *
   * @throws IllegalArgumentException if the status stands for a failure; use {@link #failed}
   */
  public static Outcome of(ObjectKey key, Status status) {
    Action action =
        switch (status) {
          case UNCHANGED -> Action.NONE;
          case CREATED -> Action.CREATE;
          case UPDATED, ADOPTED -> Action.UPDATE;
          case REPLACED -> Action.REPLACE;
          case DELETED -> Action.DELETE;
          case RELEASED -> Action.RELEASE;
          case RETAINED -> Action.RETAIN;
          case REFUSED, HELD_BACK, FAILED ->
              throw new IllegalArgumentException(
                  key + " needs a reason to be " + status + ". Use Outcome.failed.");
        };
    return of(new Change(key, action, null, null, status == Status.ADOPTED, null, List.of()), null);
  }

  /** Returns the outcome of an object that failed, for a test's {@link Report#of}. */
  public static Outcome failed(ObjectKey key, Reason reason, String message) {
    Failure failure = Failure.of(reason, message);
    return of(Change.refuse(key, null, failure), failure);
  }

  static Outcome of(ObjectOutcome outcome) {
    return of(outcome.change(), outcome.failure().orElse(null));
  }

  static Outcome of(Change change, @Nullable Failure failure) {
    if (failure != null) {
      boolean refused = failure.equals(change.failure()) && REFUSALS.contains(failure.reason());
      return new Outcome(
          change,
          failure.reason() == Reason.HELD_BACK
              ? Status.HELD_BACK
              : refused ? Status.REFUSED : Status.FAILED,
          failure);
    }
    Status status =
        switch (change.action()) {
          case NONE -> Status.UNCHANGED;
          case CREATE -> Status.CREATED;
          case UPDATE -> change.adopts() ? Status.ADOPTED : Status.UPDATED;
          case REPLACE -> Status.REPLACED;
          case DELETE -> Status.DELETED;
          case RELEASE -> Status.RELEASED;
          case RETAIN -> Status.RETAINED;
          case REFUSE -> Status.REFUSED;
        };
    return new Outcome(change, status, null);
  }

  boolean wasWritten() {
    return WRITTEN.contains(status);
  }

  /** Returns the object's identity. */
  public ObjectKey key() {
    return change.key();
  }

  /** Returns what happened. */
  public Status status() {
    return status;
  }

  /** Returns the change that was made or, after a failure, meant. */
  public Change change() {
    return change;
  }

  /** Returns why the object is not as desired. */
  public Optional<Failure> failure() {
    return Optional.ofNullable(failure);
  }

  /**
   * Returns one printable line that says what happened and, after a failure, why and what to do.
   */
  public String message() {
    return status.name().toLowerCase(Locale.ROOT).replace('_', ' ')
        + " "
        + (failure != null ? failure.message() : key() + change.details());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Outcome outcome
        && change.equals(outcome.change)
        && Objects.equals(failure, outcome.failure);
  }

  @Override
  public int hashCode() {
    return Objects.hash(change, failure);
  }

  /** Returns the message, and a line for each note. */
  @Override
  public String toString() {
    return message() + change.notes().stream().map(note -> "\n  note: " + note).collect(joining());
  }
}
