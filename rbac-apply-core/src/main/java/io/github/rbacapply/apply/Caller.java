package io.github.rbacapply.apply;

import io.github.rbacapply.access.Identity;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.internal.Failures;
import io.github.rbacapply.model.ObjectKey;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Who the client's credentials stand for, asked at most once in a call. */
final class Caller {
  private final Exchange exchange;
  private final ApiServer server;
  private @Nullable Identity identity;
  private @Nullable Failure failure;

  Caller(Exchange exchange, ApiServer server) {
    this.exchange = exchange;
    this.server = server;
  }

  synchronized Optional<Identity> identity() {
    if (identity == null && failure == null) {
      try {
        identity = exchange.retrying(server::whoAmI);
      } catch (RequestFailed failed) {
        failure = failed.failure();
      }
    }
    return Optional.ofNullable(identity);
  }

  /** Returns why {@code key} must be left alone if the identity cannot be learned. */
  synchronized Optional<Failure> unknownFor(ObjectKey key) {
    identity();
    return Optional.ofNullable(failure)
        .map(
            cause ->
                Failures.of(
                    cause.reason(),
                    key + " was left alone, since it may be the caller's own. " + cause.message()));
  }
}
