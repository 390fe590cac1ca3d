package io.github.rbacapply.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Collections2;
import com.google.common.collect.Iterables;
import io.github.rbacapply.Internal;
import io.github.rbacapply.Lazy;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Gone;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The state of one call, from its snapshot to its outcomes. It is immutable, and does no I/O.
 *
 * <p>It goes in rounds. Each is one {@link #question}, or else some {@link #turns} of objects that
 * may be worked on at the same time. What a round finds counts from the next on, so the result does
 * not depend on timing. The call is over when there is neither.
 */
@Internal
public final class Reconciliation {
  private final ReconcileRequest request;
  private final Map<ObjectKey, Progress> objects;
  private final CallFacts facts;
  private final Supplier<Order> order;
  private final Supplier<Optional<Step>> question = Lazy.of(this::findQuestion);

  private Reconciliation(
      ReconcileRequest request, Map<ObjectKey, Progress> objects, CallFacts facts) {
    this.request = request;
    this.objects = objects;
    this.facts = facts;
    this.order = Lazy.of(() -> new Order(objects, facts));
  }

  /** Returns the state before the first write, for what the server has shown. */
  public static Reconciliation of(ReconcileRequest request, Snapshot snapshot) {
    return of(request, snapshot, key -> false);
  }

  /** Returns that state if some of the objects are as a cache has shown them. */
  public static Reconciliation of(
      ReconcileRequest given, Snapshot snapshot, Predicate<ObjectKey> isCached) {
    ReconcileRequest request = given.withGoneInstancesAmong(snapshot.found());
    var objects = new LinkedHashMap<ObjectKey, Progress>();
    for (ObjectPlan plan : Planner.decide(request, snapshot)) {
      objects.put(
          plan.key(), Progress.of(plan, isCached.test(plan.key()) ? History.CACHED : History.NONE));
    }
    return new Reconciliation(
        request, objects, CallFacts.of(snapshot, Suspects.among(objects.values())));
  }

  public ReconcileRequest request() {
    return request;
  }

  /** Returns what has to be learned before the next turns. */
  public Optional<Step> question() {
    return question.get();
  }

  /** Returns what has to be learned before the {@link #plan} is final. */
  public Optional<Step> questionOfPlan() {
    if (!facts.suspects().isEmpty()) {
      return Optional.of(reading(facts.suspects()));
    }
    List<Gone> doubts = doubts();
    if (!doubts.isEmpty()) {
      return Optional.of(new Step.AskIfGone(doubts));
    }
    // A cleanup must not remove what lets the caller finish it, whoever bound that to the caller.
    if (!facts.hasSurveyed()
        && plans().stream().anyMatch(plan -> plan.hasWork() && plan.retainsOwnAccess())) {
      return Optional.of(
          facts.caller().wasAsked()
              ? OwnAccess.survey(plans(), facts.caller())
              : new Step.WhoAmI());
    }
    return !facts.caller().wasAsked()
            && Iterables.any(objects.values(), Progress::isStuckWithItsRole)
        ? Optional.of(new Step.WhoAmI())
        : Optional.empty();
  }

  public boolean needsNoRequest() {
    return isAllDone() && question().isEmpty();
  }

  /** Returns the objects to work on now, if there is no question. */
  public List<ObjectReconciliation> turns() {
    return isAllDone() ? List.of() : order.get().turns();
  }

  /** Returns the state once the question has this answer. */
  public Reconciliation next(StepResult answer) {
    if (answer instanceof Caller caller) {
      return new Reconciliation(request, objects, facts.with(caller));
    } else if (answer instanceof StepResult.Surveyed surveyed) {
      Stream<Progress> retained =
          OwnAccess.retainIn(plans(), facts.caller(), surveyed).stream()
              .map(plan -> Progress.of(plan, requireNonNull(objects.get(plan.key())).history()));
      return with(request, retained, facts.surveyed(surveyed.failures()));
    } else if (answer instanceof StepResult.Shown shown) {
      return with(request, replanned(request, shown.snapshot()), facts.withNoSuspects());
    }
    var vanished = (StepResult.Vanished) answer;
    CallFacts asked = facts.asked(doubts(), vanished.failures());
    Snapshot snapshot = vanished.snapshot();
    if (snapshot == null) {
      return new Reconciliation(request, objects, asked);
    }
    ReconcileRequest wiser =
        request.knowing(vanished.gone()).withGoneInstancesAmong(snapshot.found());
    return with(wiser, replanned(wiser, snapshot), asked.searchedAgain(snapshot));
  }

  /** Returns the state once each of the {@link #turns} has no step left. */
  public Reconciliation next(List<ObjectReconciliation> turns) {
    return with(
        request, turns.stream().map(ObjectReconciliation::progress), facts.writing(notes()));
  }

  /** Returns this call with one more failure that is no object's. */
  public Reconciliation failing(Failure failure) {
    return new Reconciliation(request, objects, facts.asked(List.of(), List.of(failure)));
  }

  /** Returns what is left to do. */
  public Plan plan() {
    return plan(unmanaged -> facts.otherRoles());
  }

  /**
   * Returns what is left to do, with those of the roles outside the call that {@code read} finds.
   */
  public Plan plan(Function<Set<ObjectKey>, List<Role>> read) {
    Forecast forecast = forecast();
    boolean isConverged =
        Iterables.all(objects.values(), object -> object.isDone() && object.failure().isEmpty());
    boolean foreseesFailure =
        !isAllDone()
            && (!facts.unsearched().isEmpty()
                || Iterables.any(objects.values(), object -> object.failure().isPresent()));
    return forecast.plan(
        foreseesFailure ? Rehearsal.of(this).unfinished() : Map.of(),
        searchFailures(),
        notes(),
        isConverged ? facts.otherRoles() : read.apply(forecast.unmanagedRoles()));
  }

  /** Returns the outcomes of a call that is over, in key order. */
  public List<ObjectOutcome> outcomes() {
    return objects.values().stream()
        .filter(Progress::concernsTheCall)
        .map(
            object ->
                ObjectOutcome.of(
                    object, object.isDone() ? Optional.empty() : order.get().whatHoldsBack(object)))
        .toList();
  }

  public List<Failure> searchFailures() {
    return Stream.concat(facts.unsearched().values().stream(), facts.failures().stream())
        .distinct()
        .sorted(Comparator.comparing(Failure::message))
        .toList();
  }

  /** Returns the warnings about the call as a whole. */
  public List<String> notes() {
    var notes = new LinkedHashSet<>(facts.notes());
    if (!facts.hasWritten()) {
      notes.addAll(forecast().notes(facts.otherRoles()));
    }
    if (mayHaveCycle()) {
      notes.addAll(order.get().notesOnCycles());
    }
    return List.copyOf(notes);
  }

  /**
   * Returns, for each object that a call has left with work to do, what has become of its change.
   */
  private Map<ObjectKey, UnaryOperator<Change>> unfinished() {
    var ends = new HashMap<ObjectKey, UnaryOperator<Change>>();
    for (Progress object : objects.values()) {
      Optional<Failure> why =
          object
              .plan()
              .change()
              .refusal()
              .or(() -> object.isDone() ? Optional.empty() : order.get().whatHoldsBack(object));
      why.ifPresent(
          failure ->
              ends.put(object.key(), meant -> meant.stoppedBy(failure, object.plan().found())));
    }
    return ends;
  }

  private Optional<Step> findQuestion() {
    Optional<Step> ofPlan = questionOfPlan();
    if (ofPlan.isPresent() || isAllDone()) {
      return ofPlan;
    } else if (!facts.caller().wasAsked() && dependsOnCaller()) {
      return Optional.of(new Step.WhoAmI());
    }
    List<ObjectKey> reads = order.get().reads();
    return reads.isEmpty() ? Optional.empty() : Optional.of(reading(reads));
  }

  /**
   * Returns whether the caller may need a keeper, or could lose the right to make another change.
   */
  private boolean dependsOnCaller() {
    List<Progress> left = objects.values().stream().filter(object -> !object.isDone()).toList();
    return left.stream()
        .anyMatch(
            object ->
                object.isReplacing()
                    || object.plan().live().keeper().isPresent()
                    || (left.size() > 1 && !object.delta().losses().isEmpty()));
  }

  /** Returns, for each conflict that is new, what would all have to be gone for it to end. */
  private List<Gone> doubts() {
    var doubts = new LinkedHashSet<Gone>();
    for (ObjectPlan plan : plans()) {
      RbacObject desired = plan.desired();
      RbacObject found = plan.found();
      if (plan.change().refusal().filter(why -> why.reason() == Reason.CONFLICT).isPresent()
          && desired != null
          && found != null) {
        doubts.add(request.merge().wouldYieldTo(desired, found));
      }
    }
    doubts.remove(Gone.NOTHING);
    doubts.removeAll(facts.doubts());
    return List.copyOf(doubts);
  }

  private boolean mayHaveCycle() {
    return Iterables.any(
            objects.values(), object -> object.key().kind().isRole() && !object.isDone())
        && Iterables.any(objects.values(), object -> !object.delta().losses().isEmpty());
  }

  private boolean isAllDone() {
    return Iterables.all(objects.values(), Progress::isDone);
  }

  private Step reading(List<ObjectKey> keys) {
    return new Step.ReadAll(
        keys.stream().map(key -> requireNonNull(objects.get(key)).plan().live()).toList());
  }

  /** Decides afresh about what the server has just shown, and keeps what was done to it. */
  private Stream<Progress> replanned(ReconcileRequest now, Snapshot snapshot) {
    return Planner.decide(now, snapshot).stream()
        .map(
            plan -> {
              Progress before = objects.get(plan.key());
              if (before == null) {
                return Progress.of(plan, History.NONE);
              }
              Failure unread = snapshot.unread().get(plan.key());
              if (unread != null && !before.plan().live().keys().isEmpty()) {
                // What the cache showed still says who may hold what. A stranger's object fails
                // nothing (7.2).
                boolean isStrangers = before.plan().desired() == null && before.isDone();
                return Progress.of(
                    isStrangers ? before.plan() : before.plan().unconfirmed(unread),
                    before.history().seen().knowing(History.Fact.STALE));
              }
              return Progress.of(plan.remembering(before.plan()), before.history().seen());
            });
  }

  private Reconciliation with(ReconcileRequest now, Stream<Progress> changed, CallFacts known) {
    var all = new LinkedHashMap<>(objects);
    changed.forEach(object -> all.put(object.key(), object));
    return new Reconciliation(now, all.size() == objects.size() ? all : new TreeMap<>(all), known);
  }

  private Forecast forecast() {
    return new Forecast(
        request, objects.values().stream().filter(object -> !object.plan().isUnrelated()).toList());
  }

  private Collection<ObjectPlan> plans() {
    return Collections2.transform(objects.values(), Progress::plan);
  }
}
