package io.github.rbacapply.apply;

import static java.util.stream.Collectors.joining;

import com.google.common.base.CaseFormat;
import com.google.common.collect.Lists;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.InvalidInputException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A report as the fields of a Kubernetes status condition. The caller chooses the {@code type}. */
public final class Condition {
  static final Condition CONVERGED = new Condition("True", "Converged", "RBAC is as desired.");

  private static final int FAILURES_SHOWN = 3;

  private final String status;
  private final String reason;
  private final String message;

  private Condition(String status, String reason, String message) {
    this.status = status;
    this.reason = reason;
    this.message = message;
  }

  /**
   * Returns the condition for input that was refused before any request: {@code False}, with the
   * reason {@code InvalidInput}. Write it in place of the last report's, which no longer holds.
   */
  public static Condition ofInvalidInput(InvalidInputException refusal) {
    return failed(
        "InvalidInput",
        Lists.transform(refusal.problems(), problem -> Failure.of(Reason.INVALID, problem)));
  }

  static Condition of(List<Failure> failures) {

    // A cause says more than what it held back.
    List<Failure> causesFirst =
        failures.stream()
            .sorted(Comparator.comparing(failure -> failure.reason() == Reason.HELD_BACK))
            .toList();
    return failed(camelCase(causesFirst.get(0).reason()), causesFirst);
  }

  private static Condition failed(String reason, List<Failure> failures) {
    int hidden = failures.size() - FAILURES_SHOWN;
    return new Condition(
        "False",
        reason,
        failures.stream()
                .limit(FAILURES_SHOWN)
                .map(failure -> Event.of(failure).message())
                .collect(joining(" "))
            + (hidden > 0 ? " And " + hidden + " more." : ""));
  }

  static String camelCase(Enum<?> constant) {
    return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, constant.name());
  }

  /** Returns {@code True} or {@code False}. */
  public String status() {
    return status;
  }

  /**
   * Returns {@code Converged}, {@code InvalidInput}, or the first failure's {@link Reason} in camel
   * case, such as {@code RoleMissing}.
   */
  public String reason() {
    return reason;
  }

  /** Returns the first few failures, in one line. */
  public String message() {
    return message;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Condition condition
        && reason.equals(condition.reason)
        && message.equals(condition.message);
  }

  @Override
  public int hashCode() {
    return Objects.hash(reason, message);
  }

  @Override
  public String toString() {
    return status + " " + reason + ": " + message;
  }
}
