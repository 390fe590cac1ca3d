package io.github.rbacapply.internal.http;

import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Sends one HTTP request to the API server. */
@FunctionalInterface
public interface Transport {
  /**
   * The server's answer, whatever its status.
   *
   * @param retryAfter what its Retry-After header asks for, or zero
   */
  record Reply(int status, String body, Duration retryAfter) {}

  Reply send(String method, String path, @Nullable String body, Duration timeout)
      throws IOException, InterruptedException;
}
