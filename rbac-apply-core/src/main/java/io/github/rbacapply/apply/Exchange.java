package io.github.rbacapply.apply;

import com.google.common.base.Throwables;
import dev.failsafe.ExecutionContext;
import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import io.github.rbacapply.merge.Reason;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends the requests of one call, within its deadline, and retries what may pass. */
final class Exchange {
  private static final Logger LOG = LoggerFactory.getLogger(Exchange.class);

  /**
   * Losing a race means that someone else made progress, so it is worth many more tries than an
   * outage.
   */
  private static final int CONTENTION_FACTOR = 8;

  /** These speak of the server as a whole, where a 500 may come from one object's webhook. */
  private static final Set<Integer> OVERLOADED = Set.of(429, 502, 503, 504);

  private static final int MOST_GIVEN_UP_IN_A_ROW = 16;

  private final Cluster cluster;
  private final Limits limits;
  private final Listener listener;
  private final long started = System.nanoTime();
  private final AtomicLong answers = new AtomicLong();
  private final AtomicInteger givenUpInARow = new AtomicInteger();
  private volatile boolean serverDown;

  Exchange(Cluster cluster, Limits limits, Listener listener) {
    this.cluster = cluster;
    this.limits = limits;
    this.listener = listener;
  }

  /** Sends one request. {@code attempt} starts the message of a failure. */
  Cluster.Response send(
      String attempt, String method, String path, String accept, @Nullable String body) {
    if (Thread.currentThread().isInterrupted()) {
      throw interrupted(attempt);
    }
    Duration remaining = remaining();
    if (remaining.toMillis() <= 0) {
      throw new RequestFailed(
          Reason.UNAVAILABLE,
          attempt
              + ": the deadline of "
              + limits.deadline()
              + " passed. Try again, or allow more time.");
    }
    if (serverDown) {
      throw new RequestFailed(
          Reason.UNAVAILABLE,
          attempt + ": the API server is unreachable or overloaded. Check it, then try again.");
    }
    var request =
        new Cluster.Request(
            method,
            path,
            accept,
            body,
            Collections.min(List.of(remaining, limits.requestTimeout())));
    long sent = System.nanoTime();
    int status = 0;
    try {
      Cluster.Response response = cluster.send(request);
      status = response.status();
      if (status < 500 && status != 429) {
        answers.incrementAndGet();
      }
      return response;
    } catch (IOException e) {
      // Only the class: a client may quote a header, and so a token, in its message.
      LOG.debug("{} failed with {}", request, e.getClass().getName());
      throw Thread.currentThread().isInterrupted()
          ? interrupted(attempt)
          : Throwables.getCausalChain(e).stream().anyMatch(SSLHandshakeException.class::isInstance)
              ? new RequestFailed(
                  Reason.UNAVAILABLE,
                  attempt
                      + ": the TLS handshake failed. Check the client's certificates, then try again.")
              : unanswered(attempt);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw interrupted(attempt);
    } finally {
      LOG.debug("{} -> {}", request, status);
      listener.requestFinished(request, status, Duration.ofNanos(System.nanoTime() - sent));
    }
  }

  /** Runs {@code work} until it succeeds, fails for good, or runs out of attempts or time. */
  <T> T retrying(Supplier<T> work) {
    var outages = new AtomicInteger();
    var answersAtFirstOutage = new AtomicLong();
    RetryPolicy<T> policy =
        RetryPolicy.<T>builder()
            .handleIf(
                (result, thrown) ->
                    thrown instanceof RequestFailed failed && isWorthRetrying(failed))
            .withMaxAttempts(limits.attempts() * CONTENTION_FACTOR)
            .abortIf((result, thrown) -> outages.get() >= limits.attempts())
            .withDelayFn(context -> delay(context, outages.get()))
            .build();
    try {
      return Failsafe.with(policy)
          .get(
              () -> {
                try {
                  T result = work.get();
                  givenUpInARow.set(0);
                  return result;
                } catch (RequestFailed failed) {
                  if (failed.is(Reason.UNAVAILABLE) && outages.getAndIncrement() == 0) {
                    answersAtFirstOutage.set(answers.get());
                  }
                  throw failed;
                }
              });
    } catch (RequestFailed failed) {
      // If nothing got through meanwhile, thousands of other objects need not each find that out.
      if (failed.status() == 0
          && outages.get() >= Math.max(2, limits.attempts())
          && answers.get() == answersAtFirstOutage.get()) {
        serverDown = true;
      }
      if (OVERLOADED.contains(failed.status())
          && givenUpInARow.incrementAndGet() >= MOST_GIVEN_UP_IN_A_ROW) {
        serverDown = true;
      }
      throw failed;
    } catch (FailsafeException e) {
      if (e.getCause() instanceof InterruptedException) {
        Thread.currentThread().interrupt();
        return work.get(); // Fails at once, with a message that names the object.
      }
      throw e;
    }
  }

  /** Waits, unless the thread is interrupted or the deadline comes first. */
  void pause(Duration duration) {
    try {
      Thread.sleep(Math.max(0, Math.min(duration.toMillis(), remaining().toMillis() / 2)));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean isWorthRetrying(RequestFailed failed) {
    return (failed.is(Reason.CONTENDED) || failed.is(Reason.UNAVAILABLE))
        && !failed.isExpiredToken()
        && !serverDown
        && remaining().minus(failed.retryAfter()).toMillis() > 0;
  }

  private Duration delay(ExecutionContext<?> context, int outages) {
    RequestFailed failed = context.getLastException();
    long ceiling =
        failed.is(Reason.CONTENDED)
            ? Math.min(400, 5L << Math.min(context.getAttemptCount(), 10))
            : Math.min(5_000, 50L << Math.min(outages, 10));
    Duration jittered =
        failed
            .retryAfter()
            .plusMillis(ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling + 1));
    return Duration.ofMillis(Math.max(1, Math.min(jittered.toMillis(), remaining().toMillis())));
  }

  private Duration remaining() {
    return limits.deadline().minusNanos(System.nanoTime() - started);
  }

  private static RequestFailed unanswered(String attempt) {
    return new RequestFailed(
        Reason.UNAVAILABLE,
        attempt + ": the API server did not answer. Check that it can be reached, then try again.");
  }

  private static RequestFailed interrupted(String attempt) {
    return new RequestFailed(
        Reason.INTERRUPTED, attempt + ": the call was interrupted. Try again.");
  }
}
