package io.github.rbacapply.merge.internal;

import io.github.rbacapply.internal.json.StoredObject;
import io.github.rbacapply.internal.record.Temporary;
import io.github.rbacapply.internal.rules.Validation;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Adoption;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One object's part of a plan.
 *
 * @param goal what the whole call is to achieve
 * @param site the object's place as last seen
 * @param decision what must happen to it
 * @param retained whether it is kept as part of the caller's own access
 */
public record Task(Goal goal, Site site, Decision decision, boolean retained) {
  static Task of(Goal goal, Site site) {
    return new Task(goal, site, decide(goal, site), false);
  }

  /** Returns the object's identity. */
  public ObjectKey key() {
    return site.key();
  }

  /** Returns the desired object, or null if it is not desired. */
  public @Nullable RbacObject desired() {
    return goal.desired().find(key()).orElse(null);
  }

  /** Returns this task decided afresh, for what the site holds now. */
  public Task at(Site now) {
    Task task = of(goal, now);
    return retained ? task.retain() : task;
  }

  /** Returns whether any request has to be sent. */
  public boolean hasWork() {
    return decision.writes() || (!site.temporaries().isEmpty() && rival(goal, site).isEmpty());
  }

  /** Returns whether this only tidies up after someone else's replace. */
  public boolean isStray() {
    return desired() == null && decision.action() == Action.NONE;
  }

  /** Returns why the object is not as it should be once no step is left. */
  public Optional<Failure> shortfall() {
    if (decision.failure() != null) {
      return decision.refusal();
    }
    if (site.temporaries().isEmpty() && (site.target() == null || !site.target().isTerminating())) {
      return Optional.empty();
    }
    return Stream.concat(
            Stream.ofNullable(site.target())
                .filter(target -> desired() != null || decision.action() == Action.DELETE),
            site.temporaries().stream().map(Temporary::stored))
        .filter(Stored::isTerminating)
        .findFirst()
        .map(
            stored ->
                Failures.of(
                    Reason.TERMINATING,
                    stored.key()
                        + " is being deleted but still exists. Wait for its finalizers "
                        + stored.finalizers()
                        + ", or remove them."));
  }

  Task retain() {
    return new Task(
        goal,
        site,
        decision.writes()
            ? Decision.leave(
                Action.RETAIN,
                key(),
                decision.actual(),
                "It is part of the caller's own access. Allow Removal.OF_OWN_ACCESS to remove it.")
            : decision,
        true);
  }

  private static Decision decide(Goal goal, Site site) {
    ObjectKey key = site.key();
    Stored actual = site.actual();
    Optional<Owner> rival = rival(goal, site);
    if (rival.isPresent()) {
      return Decision.refuse(
          key,
          site.target(),
          Reason.CONTENDED,
          "is being replaced by owner "
              + rival.get()
              + ". Try again; if that owner is gone, say so or adopt the binding by force.");
    }
    RbacObject desired = goal.desired().find(key).orElse(null);
    Decision decision =
        desired != null
            ? ObjectMerge.decide(desired, actual, goal.policy())
            : actual != null
                ? Withdrawal.decide(actual, goal)
                : Decision.leave(Action.NONE, key, null);

    if (!site.unreadable().isEmpty()
        && (decision.action() == Action.REPLACE || decision.action() == Action.CREATE)) {
      return Decision.refuse(
          key,
          actual,
          Reason.UNREADABLE_RECORD,
          "was left alone: "
              + site.unreadable().get(0)
              + " has the name of its temporary binding, but a record that is damaged or from a later release. Upgrade this program, or delete that binding by hand.");
    }
    if (decision.action() == Action.REPLACE
        && decision.result() instanceof Binding next
        && actual != null) {
      if (site.roleCheck() == Site.RoleCheck.UNREADABLE) {
        decision =
            decision.noting(next.roleKey() + " could not be read, so its name was not checked.");
      }
      if (site.roleCheck() == Site.RoleCheck.ABSENT) {
        return Decision.refuse(
            key,
            actual,
            Reason.ROLE_MISSING,
            "was left unchanged: "
                + next.roleKey()
                + ", which it should grant, does not exist. Correct the roleRef, or create the role.");
      }
      Binding bridge =
          Temporary.bridge(
              Temporary.bridgeKeys(key).get(1),
              next,
              StoredObject.unmodelledIn(actual),
              goal.policy().owner().orElse(null),
              Integer.MAX_VALUE);
      if (!Validation.annotationsFit(bridge.metadata())) {
        return Decision.refuse(
            key,
            actual,
            Reason.TOO_LARGE,
            "was left unchanged: its metadata does not fit on the temporary binding that a replace needs. Use a new binding name.");
      }
    }
    if (site.temporaries().isEmpty()) {
      return keepingRulesUntilAggregated(goal, decision);
    }
    boolean resumes =
        site.target() == null
            && desired != null
            && (decision.action() == Action.NONE || decision.action() == Action.UPDATE);
    return (resumes ? decision.as(Action.REPLACE) : decision)
        .noting("An unfinished replace was found.");
  }

  /**
   * A desired part makes sure that the control plane replaces the old rules, so they can cover the
   * wait.
   */
  private static Decision keepingRulesUntilAggregated(Goal goal, Decision decision) {
    if (decision.action() == Action.UPDATE
        && decision.before().orElse(null) instanceof Role old
        && !old.isAggregated()
        && decision.result() instanceof Role next
        && next.isAggregated()
        && goal.desired().objects(Role.class).stream()
            .anyMatch(
                part -> next.aggregates(part) && !part.isAggregated() && !part.rules().isEmpty())) {
      return decision.resultingIn(next.withRules(old.rules()));
    }
    return decision;
  }

  /** Returns the other owner whose replace is under way. */
  static Optional<Owner> rival(Goal goal, Site site) {
    if (site.temporaries().isEmpty()
        || (goal.policy().adoption() == Adoption.FORCE
            && goal.desired().find(site.key()).isPresent())) {
      return Optional.empty();
    }
    return site.temporaries().stream()
        .filter(temporary -> !goal.tidies(temporary))
        .findFirst()
        .map(Temporary::owner);
  }
}
