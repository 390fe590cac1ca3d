package io.github.rbacapply.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.github.rbacapply.plan.StepResult;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerErrorsTest {
  @ParameterizedTest
  @CsvSource({"3, 3, FULL", "1k, 1k, FULL", "1001, 1k, OVERDRAWN", "0, 0, OVERDRAWN"})
  void quota_isReadInTheServersSpelling(String used, String limit, StepResult.Quota expected) {
    String count = "count/rolebindings.rbac.authorization.k8s.io";
    String message =
        "rolebindings.rbac.authorization.k8s.io \"b\" is forbidden: exceeded quota: q, requested: %s=1, used: %s=%s, limited: %s=%s"
            .formatted(count, count, used, count, limit);

    assertThat(explain(403, message).result().quota()).isEqualTo(expected);
  }

  @Test
  void webhookThatResetsConnections_failsInTheSameWordsEachTime() {
    String message =
        "Internal error occurred: failed calling webhook \"w\": failed to call webhook: Post \"https://w.example/\": read tcp 192.0.2.1:PORT->192.0.2.2:443: read: connection reset by peer";

    assertThat(explain(500, message.replace("PORT", "40001")).failure().message())
        .isEqualTo(explain(500, message.replace("PORT", "40002")).failure().message())
        .contains("read tcp 192.0.2.2:443: read: connection reset by peer");
  }

  private static RequestFailed explain(int code, String message) {
    var status = new JsonObject();
    status.addProperty("message", message);
    return ServerErrors.explain(
        "It failed", new Transport.Reply(code, status.toString(), Duration.ZERO, List.of()));
  }
}
