package io.github.rbacapply.apply;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.ObjectKey;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReportTest {
  private static final ObjectKey ROLE = ObjectKey.role("ns", "r");
  private static final ObjectKey BINDING = ObjectKey.roleBinding("ns", "b");

  @ParameterizedTest
  @EnumSource(
      value = Outcome.Status.class,
      mode = EnumSource.Mode.EXCLUDE,
      names = {"REFUSED", "HELD_BACK", "FAILED"})
  void madeOfSuccesses(Outcome.Status status) {
    Report report = Report.of(Outcome.of(ROLE, status));
    assertThat(report.orThrow().outcome(ROLE).map(Outcome::status)).contains(status);
    assertThat(report.condition().reason()).isEqualTo("Converged");
  }

  @Test
  void madeWithAFailure_throwsOnRequest() {
    Report report =
        Report.of(
            Outcome.failed(BINDING, Reason.UNAVAILABLE, "No answer."),
            Outcome.of(ROLE, Outcome.Status.CREATED));
    assertThat(report.outcomes()).extracting(Outcome::key).containsExactly(ROLE, BINDING);
    assertThat(report.requeueAfter()).contains(Duration.ofSeconds(5));
    assertThatThrownBy(report::orThrow)
        .hasMessage("No answer.")
        .isInstanceOfSatisfying(
            ApplyFailedException.class, thrown -> assertThat(thrown.report()).isSameAs(report));
  }

  @Test
  void failureWithNoReason_isRefused() {
    assertThatThrownBy(() -> Outcome.of(ROLE, Outcome.Status.FAILED))
        .hasMessageContaining("Outcome.failed");
  }

  @Test
  void outcomesAndEvents_areValues() {
    List<Supplier<Outcome>> makers =
        List.of(
            () -> Outcome.of(ROLE, Outcome.Status.UPDATED),
            () -> Outcome.of(ROLE, Outcome.Status.ADOPTED),
            () -> Outcome.of(BINDING, Outcome.Status.UPDATED),
            () -> Outcome.failed(ROLE, Reason.FORBIDDEN, "Denied."),
            () -> Outcome.failed(ROLE, Reason.INVALID, "Denied."));
    List<Outcome> twice =
        Stream.concat(makers.stream(), makers.stream()).map(Supplier::get).toList();
    assertThat(Set.copyOf(twice)).hasSize(5);
    assertThat(Set.copyOf(Report.of(twice.toArray(Outcome[]::new)).events())).hasSize(5);
  }

  @Test
  void eventMessage_isCutBetweenCharacters() {
    Event event = Report.of(Outcome.failed(ROLE, Reason.INVALID, "😀".repeat(600))).events().get(0);
    assertThat(event.message()).isEqualTo("😀".repeat(255) + "...");
  }
}
