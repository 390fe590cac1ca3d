package io.github.rbacapply.apply;

import io.github.rbacapply.cluster.Transport;
import java.io.IOException;
import java.time.Duration;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends requests through the user's {@link Cluster}, and tells the log and the listener of each.
 */
record ClusterTransport(Cluster cluster, Listener listener) implements Transport {
  private static final Logger LOG = LoggerFactory.getLogger(RbacApplier.class);

  /** As in {@code 299 - "text"}. A proxy may have joined several with commas. */
  private static final Pattern WARNING = Pattern.compile("299 \\S+ \"((?:[^\"\\\\]|\\\\.)*+)\"");

  @Override
  public Reply send(String method, String path, @Nullable String body, Duration timeout)
      throws IOException, InterruptedException {
    var request = new Cluster.Request(method, path, "application/json", body, timeout);
    long sent = System.nanoTime();
    int status = 0;
    try {
      Cluster.Response response = cluster.send(request);
      status = response.status();

      return new Reply(
          status,
          response.body(),
          Transport.retryAfter(response.retryAfter().orElse(null)),
          response.warnings().stream().flatMap(ClusterTransport::textsIn).toList());
    } catch (IOException e) {
      // Only the class: a client may quote a header, and so a token, in its message.
      LOG.debug("{} failed with {}", request, e.getClass().getName());
      throw e;
    } finally {
      LOG.debug("{} -> {}", request, status);
      listener.requestFinished(request, status, Duration.ofNanos(System.nanoTime() - sent));
    }
  }

  private static Stream<String> textsIn(String header) {
    return WARNING.matcher(header).results().map(text -> text.group(1).replaceAll("\\\\(.)", "$1"));
  }
}
