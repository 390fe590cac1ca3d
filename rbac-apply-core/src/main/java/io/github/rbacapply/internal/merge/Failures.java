package io.github.rbacapply.internal.merge;

import static java.util.stream.Collectors.joining;

import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Makes each {@link Failure}. */
public final class Failures {
  private static final Set<Reason> RETRYABLE =
      Set.of(Reason.CONTENDED, Reason.UNAVAILABLE, Reason.TERMINATING, Reason.INTERRUPTED);

  private record Value(Reason reason, String message, boolean isRetryable) implements Failure {
    @Override
    public String toString() {
      return reason + ": " + message;
    }
  }

  private Failures() {}

  /** Returns a failure whose message names the object, the cause and the fix. */
  public static Failure of(Reason reason, String message) {
    return new Value(reason, Text.printable(message), RETRYABLE.contains(reason));
  }

  /** Returns the failure of a change that had to wait because of {@code cause}. */
  public static Failure heldBackBy(Failure cause, String message) {
    return new Value(Reason.HELD_BACK, Text.printable(message), cause.isRetryable());
  }

  /** Returns a plan or a report as text: a line for each object, search failure and note. */
  public static String listing(List<?> objects, List<Failure> searchFailures, List<String> notes) {
    return Stream.of(
            objects.stream().map(Object::toString),
            searchFailures.stream().map(failure -> "failed " + failure.message()),
            notes.stream().map(note -> "note: " + note))
        .flatMap(lines -> lines)
        .collect(joining("\n"));
  }
}
