package io.github.rbacapply.merge;

import io.github.rbacapply.Internal;
import io.github.rbacapply.text.Text;
import java.util.Set;

/**
 * Why something was refused or failed.
 *
 * @param reason the stable reason
 * @param message one printable line that names the object, the cause and the fix
 * @param isRetryable whether trying again can help even if nobody fixes anything
 */
public record Failure(Reason reason, String message, boolean isRetryable) {
  private static final Set<Reason> RETRYABLE =
      Set.of(Reason.CONTENDED, Reason.UNAVAILABLE, Reason.TERMINATING, Reason.INTERRUPTED);

  /** Makes the message printable. */
  public Failure {
    message = Text.printable(message);
  }

  /** Returns a failure that is retryable if its reason is. */
  public static Failure of(Reason reason, String message) {
    return new Failure(reason, message, RETRYABLE.contains(reason));
  }

  /** Returns the failure of a change that had to wait because of {@code cause}. */
  @Internal
  public static Failure heldBackBy(Failure cause, String message) {
    return new Failure(Reason.HELD_BACK, message, cause.isRetryable());
  }

  @Override
  public String toString() {
    return reason + ": " + message;
  }
}
