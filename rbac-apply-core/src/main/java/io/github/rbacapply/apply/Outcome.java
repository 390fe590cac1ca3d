package io.github.rbacapply.apply;

import static java.util.stream.Collectors.joining;

import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.internal.Decision;
import io.github.rbacapply.model.ObjectKey;
import java.util.Locale;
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
          Reason.TOO_LARGE,
          Reason.CONTENDED);

  private final Decision decision;
  private final Status status;
  private final @Nullable Failure failure;

  private Outcome(Decision decision, Status status, @Nullable Failure failure) {
    this.decision = decision;
    this.status = status;
    this.failure = failure;
  }

  static Outcome of(Decision decision, @Nullable Failure failure) {
    if (failure != null) {
      boolean refused = failure.equals(decision.failure()) && REFUSALS.contains(failure.reason());
      return new Outcome(
          decision,
          failure.reason() == Reason.HELD_BACK
              ? Status.HELD_BACK
              : refused ? Status.REFUSED : Status.FAILED,
          failure);
    }
    Status status =
        switch (decision.action()) {
          case NONE -> Status.UNCHANGED;
          case CREATE -> Status.CREATED;
          case UPDATE -> decision.adopts() ? Status.ADOPTED : Status.UPDATED;
          case REPLACE -> Status.REPLACED;
          case DELETE -> Status.DELETED;
          case RELEASE -> Status.RELEASED;
          case RETAIN -> Status.RETAINED;
          case REFUSE -> Status.REFUSED;
        };
    return new Outcome(decision, status, null);
  }

  static Outcome leftBehind(Decision decision, Failure cause) {
    return new Outcome(
        decision.noting(
            "Another process began it, and this caller cannot tidy up. " + cause.message()),
        Status.RETAINED,
        null);
  }

  /** Returns the object's identity. */
  public ObjectKey key() {
    return decision.key();
  }

  /** Returns what happened. */
  public Status status() {
    return status;
  }

  /** Returns the change that was made or, after a failure, meant. */
  public Change change() {
    return decision;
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
        + (failure != null ? failure.message() : key() + decision.details());
  }

  /** Returns the message, and a line for each note. */
  @Override
  public String toString() {
    return message()
        + decision.notes().stream().map(note -> "\n  note: " + note).collect(joining());
  }
}
