package io.github.rbacapply.cluster;

import com.google.common.primitives.Ints;
import io.github.rbacapply.Internal;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends one HTTP request to the API server. */
@FunctionalInterface
@Internal
public interface Transport {
  /**
   * The server's answer, whatever its status.
   *
   * @param retryAfter what its Retry-After header asks for, or zero
   * @param warnings the texts of its Warning headers
   */
  record Reply(int status, String body, Duration retryAfter, List<String> warnings) {}

  /** Reads a Retry-After header. An API server gives seconds, never a date. */
  static Duration retryAfter(@Nullable String header) {
    Integer seconds = header == null ? null : Ints.tryParse(header.strip());
    return Duration.ofSeconds(seconds == null ? 0 : Math.max(0, seconds));
  }

  Reply send(String method, String path, @Nullable String body, Duration timeout)
      throws IOException, InterruptedException;
}
