package io.github.rbacapply.apply;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RequeueTest {
  private static final Optional<Owner> OWNER = Optional.of(Owner.of("op", "one"));

  private final TestClock clock = new TestClock();
  private final FailureAges ages = new FailureAges(clock);

  private Duration fail(Optional<Owner> owner, Reason reason) {
    Report report = Report.of(Outcome.failed(ObjectKey.role("a", "r"), reason, "No."));
    return ages.dated(owner, report).requeueAfter().orElseThrow();
  }

  /** Fails whenever the report says to call again, and returns the last delay. */
  private Duration failFor(Duration time, Optional<Owner> owner, Reason reason) {
    long end = clock.read() + time.toNanos();
    Duration delay;
    do {
      delay = fail(owner, reason);
      clock.advance(delay);
    } while (clock.read() < end);
    return delay;
  }

  @ParameterizedTest
  @EnumSource(names = {"FORBIDDEN", "ESCALATION", "NAMESPACE_MISSING", "NAMESPACE_TERMINATING"})
  void failureThatMayPass_isTriedSoon_andSeldomOnceItHasLasted(Reason reason) {
    assertThat(fail(OWNER, reason)).hasSeconds(5);
    assertThat(failFor(Duration.ofMinutes(5), OWNER, reason))
        .isBetween(Duration.ofSeconds(20), Duration.ofSeconds(25));
    assertThat(failFor(Duration.ofHours(2), OWNER, reason)).hasMinutes(5);
  }

  @Test
  void anotherReasonOrOwner_orASuccess_startsAfresh() {
    assertThat(failFor(Duration.ofHours(2), OWNER, Reason.NAMESPACE_MISSING)).hasMinutes(5);
    assertThat(fail(Optional.of(Owner.of("op", "two")), Reason.NAMESPACE_MISSING)).hasSeconds(5);
    assertThat(fail(OWNER, Reason.FORBIDDEN)).hasSeconds(5);
    assertThat(failFor(Duration.ofHours(2), OWNER, Reason.FORBIDDEN)).hasMinutes(5);
    assertThat(ages.dated(OWNER, Report.of()).requeueAfter()).isEmpty();
    assertThat(fail(OWNER, Reason.FORBIDDEN)).hasSeconds(5);
  }

  @Test
  void callWithNoOwner_backsOffToo() {
    assertThat(failFor(Duration.ofHours(2), Optional.empty(), Reason.FORBIDDEN)).hasMinutes(5);
  }

  @Test
  void whatAPersonMustFix_isTriedSeldomFromTheStart() {
    assertThat(fail(OWNER, Reason.CONFLICT)).hasMinutes(5);
  }
}
