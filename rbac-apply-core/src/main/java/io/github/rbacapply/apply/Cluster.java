package io.github.rbacapply.apply;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The one thing that the applier needs from a Kubernetes client: to send a request with the
 * client's address and credentials. An implementation is thread-safe and interprets nothing.
 */
@FunctionalInterface
public interface Cluster {
  /**
   * Sends {@code request} and returns the answer, whatever its status.
   *
   * @throws IOException if no whole answer came within the request's timeout
   * @throws InterruptedException if the thread was interrupted while it waited
   */
  Response send(Request request) throws IOException, InterruptedException;

  /** An HTTP request to the API server. */
  final class Request {
    private final String method;
    private final String path;
    private final String accept;
    private final @Nullable String body;
    private final Duration timeout;

    Request(String method, String path, String accept, @Nullable String body, Duration timeout) {
      this.method = method;
      this.path = path;
      this.accept = accept;
      this.body = body;
      this.timeout = timeout;
    }

    /** Returns GET, POST, PATCH or DELETE. */
    public String method() {
      return method;
    }

    /** Returns the path and query, already percent-encoded, starting with a slash. */
    public String path() {
      return path;
    }

    /** Returns the value of the Accept header. */
    public String accept() {
      return accept;
    }

    /** Returns the value of the Content-Type header for a body. */
    public String contentType() {
      return method.equals("PATCH") ? "application/merge-patch+json" : "application/json";
    }

    /** Returns the body, to be sent as UTF-8. */
    public Optional<String> body() {
      return Optional.ofNullable(body);
    }

    /** Returns how long the whole exchange may take. */
    public Duration timeout() {
      return timeout;
    }

    @Override
    public String toString() {
      return method + " " + path;
    }
  }

  /** The API server's answer. */
  final class Response {
    private final int status;
    private final String body;
    private final @Nullable String retryAfter;
    private final List<String> warnings;

    private Response(int status, String body, @Nullable String retryAfter, List<String> warnings) {
      this.warnings = List.copyOf(warnings);
      this.status = status;
      this.body = body;
      this.retryAfter = retryAfter;
    }

    /** Returns an answer with its HTTP status, its body and any Retry-After header. */
    public static Response of(int status, String body, @Nullable String retryAfter) {
      return new Response(status, requireNonNull(body, "body"), retryAfter, List.of());
    }

    /** Returns this answer with the values of its Warning headers, decoded as UTF-8. */
    public Response withWarnings(List<String> headers) {
      return new Response(status, body, retryAfter, headers);
    }

    /** Returns the values of the Warning headers. */
    public List<String> warnings() {
      return warnings;
    }

    /** Returns the HTTP status. */
    public int status() {
      return status;
    }

    /** Returns the body. */
    public String body() {
      return body;
    }

    /** Returns the value of the Retry-After header. */
    public Optional<String> retryAfter() {
      return Optional.ofNullable(retryAfter);
    }
  }
}
