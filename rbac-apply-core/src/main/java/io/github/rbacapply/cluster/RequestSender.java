package io.github.rbacapply.cluster;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import io.github.rbacapply.Internal;
import io.github.rbacapply.merge.Reason;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends the requests of one call, within its deadline. */
@Internal
public final class RequestSender {
  private final Transport transport;
  private final CallLimits limits;
  private final ServerHealth health = new ServerHealth();
  private final long started = System.nanoTime();
  private volatile @Nullable String badCertificate;

  public RequestSender(Transport transport, CallLimits limits) {
    this.transport = transport;
    this.limits = limits;
  }

  /** Returns a fresh allowance of retries, for one piece of work. */
  public Retries retries() {
    return new Retries(limits.attempts(), health, this::remaining);
  }

  /**
   * Sends one request again for as long as the server is unavailable, within the attempts and the
   * time. That is safe for a write too, since each is conditional.
   */
  public <T> T retrying(Supplier<T> request) {
    return retrying(request, Set.of(Reason.UNAVAILABLE));
  }

  /** A read has nothing to decide afresh after a conflict, so that is retried too. */
  <T> T retryingRead(Supplier<T> request) {
    return retrying(request, Set.of(Reason.UNAVAILABLE, Reason.CONTENDED));
  }

  private <T> T retrying(Supplier<T> request, Set<Reason> passing) {
    Retries retries = retries();
    boolean mayHaveTakenEffect = false;
    while (true) {
      try {
        T result = request.get();
        health.succeeded();
        return result;
      } catch (RequestFailed failed) {
        mayHaveTakenEffect |= failed.result().mayHaveTakenEffect();
        if (!passing.contains(failed.failure().reason()) || !retries.awaitNextAttempt(failed)) {
          throw mayHaveTakenEffect ? new RequestFailed(failed.result().afterLostReply()) : failed;
        }
      }
    }
  }

  /** Waits as the server asked or, if the call has no time for that, sends nothing more. */
  public void heedRetryAfter(RequestFailed failed) {
    if (failed.retryAfter().compareTo(remaining()) < 0) {
      Retries.sleep(failed.retryAfter());
    } else if (!failed.retryAfter().isZero()) {
      health.giveUpFor(failed.retryAfter());
    }
  }

  /** Returns the longest Retry-After that the call did not wait for. */
  public Duration pendingRetryAfter() {
    return health.retryAfter();
  }

  /** Sends one request. {@code whatFailed} starts the message of a failure. */
  Transport.Reply send(String whatFailed, String method, String path, @Nullable String body) {
    Duration remaining = remaining();
    if (Thread.currentThread().isInterrupted()) {
      throw interrupted(whatFailed);
    }
    if (remaining.toMillis() <= 0) {
      throw unavailable(
          whatFailed,
          "the deadline of " + limits.deadline() + " passed. Try again, or allow more time.");
    }
    if (health.isDown()) {
      throw unavailable(
          whatFailed,
          requireNonNullElse(
              badCertificate,
              "the API server is unreachable or overloaded. Check it, then try again."));
    }
    try {
      Transport.Reply reply =
          transport.send(method, path, body, Comparators.min(remaining, limits.requestTimeout()));
      health.answered(method, reply.status());
      return reply;
    } catch (IOException e) {
      if (Thread.currentThread().isInterrupted()) {
        throw interrupted(whatFailed);
      }
      Optional<String> certificate = TlsErrors.explainCertificate(e);
      if (certificate.isPresent()) {
        badCertificate = certificate.get();
        health.giveUpFor(Duration.ZERO); // Every other request would meet the same certificate.
      }
      throw unavailable(
          whatFailed,
          TlsErrors.explain(e)
              .orElse(
                  "the API server did not answer. Check that it can be reached, then try again."));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw interrupted(whatFailed);
    }
  }

  private Duration remaining() {
    return limits.deadline().minusNanos(System.nanoTime() - started);
  }

  private static RequestFailed unavailable(String whatFailed, String causeAndFix) {
    return new RequestFailed(Reason.UNAVAILABLE, whatFailed + ": " + causeAndFix);
  }

  private static RequestFailed interrupted(String whatFailed) {
    return new RequestFailed(
        Reason.INTERRUPTED, whatFailed + ": the call was interrupted. Try again.");
  }
}
