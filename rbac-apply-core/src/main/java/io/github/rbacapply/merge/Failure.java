package io.github.rbacapply.merge;

import io.github.rbacapply.internal.text.Text;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Why something was refused or failed. */
public final class Failure {
  private static final Set<Reason> PASSING =
      Set.of(Reason.CONTENDED, Reason.UNAVAILABLE, Reason.TERMINATING, Reason.INTERRUPTED);

  private final Reason reason;
  private final String message;
  private final boolean retryable;

  private Failure(Reason reason, String message, boolean retryable) {
    this.reason = reason;
    this.message = Text.printable(message);
    this.retryable = retryable;
  }

  /** Returns a failure whose message names the object, the cause and the fix. */
  public static Failure of(Reason reason, String message) {
    return new Failure(reason, message, PASSING.contains(reason));
  }

  /** Returns the failure of a change that had to wait because of this one. */
  public Failure holdingBack(String message) {
    return new Failure(Reason.HELD_BACK, message, retryable);
  }

  /** Returns the stable reason. */
  public Reason reason() {
    return reason;
  }

  /** Returns one printable line that names the object, the cause and the fix. */
  public String message() {
    return message;
  }

  /** Returns whether trying again can help even if nobody fixes anything. */
  public boolean isRetryable() {
    return retryable;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Failure failure
        && reason == failure.reason
        && message.equals(failure.message)
        && retryable == failure.retryable;
  }

  @Override
  public int hashCode() {
    return Objects.hash(reason, message, retryable);
  }

  @Override
  public String toString() {
    return reason + ": " + message;
  }
}
