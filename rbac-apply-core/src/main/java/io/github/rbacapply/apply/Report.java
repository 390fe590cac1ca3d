package io.github.rbacapply.apply;

import com.google.common.collect.Comparators;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.plan.Reconciliation;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What one call did: an outcome for each object. A failure is reported here and not thrown, so look
 * at every report, or call {@link #orThrow}.
 */
public final class Report {
  private static final Duration SOONEST = Duration.ofSeconds(5);
  private static final Duration LATEST = Duration.ofMinutes(5);

  /** What a server that is starting says for a moment, or a namespace while it is made again. */
  private static final Set<Reason> MAY_PASS =
      Set.of(
          Reason.FORBIDDEN,
          Reason.ESCALATION,
          Reason.ROLE_MISSING,
          Reason.NAMESPACE_MISSING,
          Reason.NAMESPACE_TERMINATING);

  private final List<Outcome> outcomes;
  private final List<Failure> searchFailures;
  private final List<String> notes;

  private final Duration retryAfter;
  private final Duration failingFor;
  private final boolean isSuccess;

  private Report(
      List<Outcome> outcomes,
      List<Failure> searchFailures,
      List<String> notes,
      Duration retryAfter) {
    this(outcomes, searchFailures, notes, retryAfter, Duration.ZERO);
  }

  private Report(
      List<Outcome> outcomes,
      List<Failure> searchFailures,
      List<String> notes,
      Duration retryAfter,
      Duration failingFor) {
    this.failingFor = failingFor;
    this.retryAfter = retryAfter;

    this.outcomes = List.copyOf(outcomes);
    this.searchFailures = List.copyOf(searchFailures);
    this.notes = List.copyOf(notes);
    this.isSuccess =
        searchFailures.isEmpty() && Iterables.all(outcomes, outcome -> outcome.failure().isEmpty());
  }

  /** Returns a report with these outcomes, for testing code that handles reports. */
  public static Report of(Outcome... outcomes) {
    return new Report(
        Stream.of(outcomes).sorted(Comparator.comparing(Outcome::key)).toList(),
        List.of(),
        List.of(),
        Duration.ZERO);
  }

  /** Returns the report of changes that have all been made. */
  static Report ofChanges(List<Change> changes, List<String> notes) {
    return new Report(
        Lists.transform(changes, change -> Outcome.of(change, null)),
        List.of(),
        notes,
        Duration.ZERO);
  }

  /** Returns the report of a call that did nothing. */
  static Report givenUp(Failure cause, Duration retryAfter) {
    return new Report(List.of(), List.of(cause), List.of(), retryAfter);
  }

  /** Returns the report of a call that is over, with what was written before it started again. */
  static Report from(
      Reconciliation call,
      Collection<Outcome> finished,
      List<String> serverWarnings,
      Duration retryAfter) {
    var outcomes = new TreeMap<ObjectKey, Outcome>();
    finished.stream()
        .filter(Outcome::wasWritten)
        .forEach(outcome -> outcomes.put(outcome.key(), outcome));
    for (Outcome last : Lists.transform(call.outcomes(), Outcome::of)) {
      outcomes.merge(
          last.key(),
          last,
          (earlier, same) -> last.status() == Outcome.Status.UNCHANGED ? earlier : last);
    }
    return new Report(
        List.copyOf(outcomes.values()),
        call.searchFailures(),
        Stream.concat(call.notes().stream(), serverWarnings.stream()).toList(),
        retryAfter);
  }

  /**
   * Returns this report if it {@link #isSuccess}.
   *
   * @throws ApplyFailedException if not
   */
  @CanIgnoreReturnValue
  public Report orThrow() {
    if (!isSuccess()) {
      throw new ApplyFailedException(this);
    }
    return this;
  }

  /** Returns whether nothing failed, was refused, was held back or went unsearched. */
  public boolean isSuccess() {
    return isSuccess;
  }

  /** Returns the outcome of each object, in key order. */
  public List<Outcome> outcomes() {
    return outcomes;
  }

  /** Returns the outcome of one object. */
  public Optional<Outcome> outcome(ObjectKey key) {
    return outcomes.stream().filter(outcome -> outcome.key().equals(key)).findFirst();
  }

  /** Returns the outcomes of the objects that were successfully written. */
  public List<Outcome> written() {
    return outcomes.stream().filter(Outcome::wasWritten).toList();
  }

  /** Returns the failure of each object, then the {@link #searchFailures}. */
  public List<Failure> failures() {
    return Stream.concat(
            outcomes.stream().flatMap(outcome -> outcome.failure().stream()),
            searchFailures.stream())
        .toList();
  }

  /** Returns what could not be searched for objects to prune or for temporary bindings. */
  public List<Failure> searchFailures() {
    return searchFailures;
  }

  /**
   * Returns warnings about the call as a whole, and those that the server sent with its answers.
   */
  public List<String> notes() {
    return notes;
  }

  /**
   * Returns the result as a status condition. Its text is the same for every successful call, and
   * for every call that fails in the same way, so writing it to a status starts no reconcile loop.
   */
  public Condition condition() {
    return isSuccess() ? Condition.CONVERGED : Condition.of(failures());
  }

  /**
   * Returns an event for each object that was written or retained, and for each failure. A
   * converged call has none.
   */
  public List<Event> events() {
    Stream<Event> retained =
        outcomes.stream()
            .filter(outcome -> outcome.status() == Outcome.Status.RETAINED)
            .map(Event::ofRetained);
    return Stream.of(
            written().stream().map(Event::of), retained, failures().stream().map(Event::of))
        .flatMap(events -> events)
        .toList();
  }

  /**
   * Returns when to call again, which is never after a success and otherwise within five minutes.
   *
   * <p>It is five seconds if a retry can help. A refusal or a missing namespace may pass unseen by
   * any watch, so it is tried after five seconds at first, and later after a twelfth of the time
   * for which this applier has seen it. What someone has to fix first waits the five minutes.
   * Within that limit, it is never sooner than a Retry-After that the call could not wait for.
   */
  public Optional<Duration> requeueAfter() {
    return isSuccess()
        ? Optional.empty()
        : failures().stream()
            .map(this::delayAfter)
            .min(Comparator.naturalOrder())
            .map(delay -> Comparators.min(Comparators.max(delay, retryAfter), LATEST));
  }

  private Duration delayAfter(Failure failure) {
    if (failure.isRetryable()) {
      return SOONEST;
    }
    return MAY_PASS.contains(failure.reason())
        ? Comparators.max(SOONEST, Duration.ofSeconds(failingFor.toSeconds() / 12))
        : LATEST;
  }

  /** Returns this report, as that of a call which has failed in the same way for some time. */
  Report failingFor(Duration time) {
    return new Report(outcomes, searchFailures, notes, retryAfter, time);
  }

  /** Returns a line for each object, search failure and note. */
  @Override
  public String toString() {
    return Plan.listing(outcomes, searchFailures, notes);
  }
}
