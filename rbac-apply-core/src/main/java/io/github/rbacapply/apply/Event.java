package io.github.rbacapply.apply;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.text.Text;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A write or a failure as the fields of a Kubernetes event. */
public final class Event {
  /** The events API accepts 1,024 bytes, and three are kept for the dots. */
  private static final int MOST_BYTES = 1_021;

  private final String type;
  private final String reason;
  private final String message;

  private Event(String type, Enum<?> reason, String message) {
    this.type = type;
    this.reason = Condition.camelCase(reason);
    var unwritten = CharBuffer.wrap(message);
    UTF_8.newEncoder().encode(unwritten, ByteBuffer.allocate(MOST_BYTES), true);
    this.message = Text.shortened(message, unwritten.position());
  }

  static Event of(Outcome written) {
    return new Event("Normal", written.status(), written.message());
  }

  static Event ofRetained(Outcome outcome) {
    return new Event(
        "Warning",
        outcome.status(),
        outcome.message() + ". " + String.join(" ", outcome.change().notes()));
  }

  static Event of(Failure failure) {
    return new Event("Warning", failure.reason(), failure.message());
  }

  /** Returns {@code Normal} or {@code Warning}. */
  public String type() {
    return type;
  }

  /**
   * Returns the outcome's status or the failure's reason in camel case, such as {@code Created}.
   */
  public String reason() {
    return reason;
  }

  /** Returns one line of at most 1,024 bytes. */
  public String message() {
    return message;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Event event
        && type.equals(event.type)
        && reason.equals(event.reason)
        && message.equals(event.message);
  }

  @Override
  public int hashCode() {
    return Objects.hash(type, reason, message);
  }

  @Override
  public String toString() {
    return type + " " + reason + ": " + message;
  }
}
