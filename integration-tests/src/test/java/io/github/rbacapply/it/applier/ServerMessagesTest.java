package io.github.rbacapply.it.applier;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.testkit.Fault;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the server and its admission say reaches the report. */
@DependsOnTransport
class ServerMessagesTest extends InhabitedTest {
  @Test
  void webhookThatIsDown_isNamedInTheServersWords() {
    Binding binding = grant("b", "view", "ann");
    RbacApplier operator = asOperator(binding).attempts(2).build();
    admitThrough(review -> {}).close();

    Failure failure = failure(operator.apply(Bundle.of(binding)), binding);

    assertThat(failure.reason()).isEqualTo(Reason.UNAVAILABLE);
    assertThat(failure.message())
        .contains("failed calling webhook \"guard.example.com\"", "connection refused");
  }

  @Test
  void webhooksDenial_isForbiddenAndFinal_whateverItsStatus() {
    Binding[] bindings =
        IntStream.of(400, 401, 403, 404, 409, 410, 422, 429, 500, 503)
            .mapToObj(code -> grant(String.valueOf(code), "view", "ann"))
            .toArray(Binding[]::new);
    RbacApplier operator = operator(bindings);
    admitThrough(review -> review.deny(Integer.parseInt(review.name()), "ask the platform team"));

    Report report = operator.apply(Bundle.of(bindings));

    assertThat(report.failures())
        .hasSameSizeAs(bindings)
        .allSatisfy(
            failure -> {
              assertThat(failure.reason()).isEqualTo(Reason.FORBIDDEN);
              assertThat(failure.message())
                  .contains("ask the platform team", "Lift that restriction");
            });
    // After a 401, fabric8 itself refreshes its token and sends the request again.
    assertThat(recorder.writes())
        .filteredOn(write -> write.status() != 401)
        .hasSize(bindings.length - 1);
  }

  @Test
  void warnings_areInTheReport() {
    Binding binding = grant("b", "view", "ann");
    RbacApplier operator = operator(binding);
    String[] warnings = {"ask Zoë — she knows", "use \"groups\", not users\\people"};
    admitThrough(review -> review.warn(warnings));

    assertThat(succeeds(operator.apply(Bundle.of(binding))).notes())
        .containsExactly(
            "The server warns of " + binding.key() + ": " + warnings[0],
            "The server warns of " + binding.key() + ": " + warnings[1]);
  }

  @ParameterizedTest
  @ValueSource(strings = {"list", "get", "create"})
  @Timeout(20)
  void retryAfterOfAnHour_isNotSleptThrough_butGivesTheLongestRequeue(String verb) {
    Binding binding = grant("b", "view", "ann");
    RbacApplier operator = operator(binding);
    Duration hour = Duration.ofHours(1);
    faults.on(request -> request.verb().equals(verb)).always().inject(Fault.tooManyRequests(hour));
    Stopwatch watch = Stopwatch.createStarted();

    Report report = operator.apply(Bundle.of(binding));

    assertThat(watch.elapsed()).isLessThan(Duration.ofSeconds(10));
    assertThat(report.requeueAfter()).contains(Duration.ofMinutes(5));
  }
}
