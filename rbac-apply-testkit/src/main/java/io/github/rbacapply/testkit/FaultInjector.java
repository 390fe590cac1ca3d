package io.github.rbacapply.testkit;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.internal.testkit.http.RequestInfo;
import io.kubernetes.client.openapi.ApiClient;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * Makes chosen requests of the clients that it wraps fail. Thread-safe.
 *
 * <pre>{@code
 * var faults = new FaultInjector();
 * faults.on(ApiRequest::isWrite).times(2).inject(Fault.conflict());
 * faults.onRequest(7).inject(Fault.stopAfter());
 * reconcile(faults.wrap(cluster.admin()));
 * }</pre>
 *
 * <p>Each rule counts the requests that match it from when it was added. If several are due, the
 * oldest wins. For another client library or another process, pass the wrapped client to {@link
 * TestCluster#kubeconfig}.
 */
public final class FaultInjector {
  private final List<ActiveRule> rules = new ArrayList<>();
  private final List<ApiRequest> faulted = new ArrayList<>();
  private boolean stopped;

  /** Creates an injector with no rules. */
  public FaultInjector() {}

  /** Returns a copy of {@code client} that suffers these faults. The original is not changed. */
  public ApiClient wrap(ApiClient client) {
    HttpUrl baseUrl = HttpUrl.get(client.getBasePath());
    return Clients.intercept(
        client,
        chain -> {
          var request = new ApiRequest(RequestInfo.parse(chain.request(), baseUrl));
          Fault fault = faultFor(request);
          return fault == null ? chain.proceed(chain.request()) : fault.apply(chain, request);
        });
  }

  /** Chooses the next request that matches. */
  @CheckReturnValue
  public Choice on(Predicate<? super ApiRequest> matches) {
    return new Choice(requireNonNull(matches, "matches"), 0, 1);
  }

  /** Chooses one request by its number, the next being 1. */
  @CheckReturnValue
  public Choice onRequest(int number) {
    checkArgument(number >= 1, "Requests are numbered from 1, but got %s.", number);
    return on(request -> true).skip(number - 1);
  }

  /** Returns the requests that a rule has hit, so that a test can check that its fault happened. */
  public synchronized List<ApiRequest> faulted() {
    return List.copyOf(faulted);
  }

  /** Returns whether a stop has happened. */
  public synchronized boolean isStopped() {
    return stopped;
  }

  /** Forgets all rules and hits, and lifts a stop. */
  public synchronized void clear() {
    rules.clear();
    faulted.clear();
    stopped = false;
  }

  private synchronized @Nullable Fault faultFor(ApiRequest request) {
    if (stopped) {
      return Fault.stopBefore();
    }
    Fault due = null;
    for (ActiveRule rule : rules) {
      if (rule.countAndCheck(request) && due == null) {
        due = rule.fault;
        stopped = due.stops();
        faulted.add(request);
      }
    }
    return due;
  }

  /** Some requests, chosen by predicate and count. Nothing happens until {@link #inject}. */
  public final class Choice {
    private final Predicate<? super ApiRequest> matches;
    private final int skip;
    private final long times;

    private Choice(Predicate<? super ApiRequest> matches, int skip, long times) {
      this.matches = matches;
      this.skip = skip;
      this.times = times;
    }

    /** Lets this many matching requests pass first. */
    @CheckReturnValue
    public Choice skip(int count) {
      checkArgument(count >= 0, "Cannot skip %s requests.", count);
      return new Choice(matches, count, times);
    }

    /** Chooses this many matching requests in a row, in place of one. */
    @CheckReturnValue
    public Choice times(int count) {
      checkArgument(count >= 1, "A fault happens at least once, but got %s.", count);
      return new Choice(matches, skip, count);
    }

    /** Chooses every matching request, after those skipped. */
    @CheckReturnValue
    public Choice always() {
      return new Choice(matches, skip, Long.MAX_VALUE);
    }

    /** Adds the rule that the chosen requests suffer {@code fault}. */
    public void inject(Fault fault) {
      synchronized (FaultInjector.this) {
        rules.add(new ActiveRule(this, requireNonNull(fault, "fault")));
      }
    }
  }

  private static final class ActiveRule {
    private final Choice choice;
    private final Fault fault;
    private long seen;

    ActiveRule(Choice choice, Fault fault) {
      this.choice = choice;
      this.fault = fault;
    }

    boolean countAndCheck(ApiRequest request) {
      return choice.matches.test(request)
          && ++seen > choice.skip
          && seen - choice.skip <= choice.times;
    }
  }
}
