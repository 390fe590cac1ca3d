package io.github.rbacapply.apply;

import com.google.common.base.Ticker;
import com.google.common.cache.CacheBuilder;
import io.github.rbacapply.Lazy;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Owner;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Since when each owner's calls have failed for the same reasons, to try them ever more seldom. */
final class FailureAges {
  private record Streak(Set<Reason> reasons, long since) {}

  private final Ticker clock;

  /** By owner. Calls with no owner have only their message to tell them apart. */
  private final Supplier<Map<Object, Streak>> streaks;

  /** Spares an operator whose calls all succeed the loading of a cache. */
  private volatile boolean anyFailed;

  FailureAges(Ticker clock) {
    this.clock = clock;
    this.streaks =
        Lazy.of(
            () ->
                CacheBuilder.newBuilder()
                    .ticker(clock)
                    .expireAfterWrite(15, TimeUnit.MINUTES)
                    .<Object, Streak>build()
                    .asMap());
  }

  /** Notes a call's report, and returns it with the age of its failure. */
  Report dated(Optional<Owner> owner, Report report) {
    if (report.isSuccess()) {
      if (anyFailed) {
        owner.ifPresent(streaks.get()::remove);
      }
      return report;
    }
    anyFailed = true;
    Object caller = owner.isPresent() ? owner.get() : report.condition().message();
    var now =
        new Streak(
            report.failures().stream().map(Failure::reason).collect(Collectors.toSet()),
            clock.read());
    Streak before = streaks.get().get(caller);
    Streak streak = before != null && before.reasons().equals(now.reasons()) ? before : now;
    streaks.get().put(caller, streak);
    return report.failingFor(Duration.ofNanos(now.since() - streak.since()));
  }
}
