package io.github.rbacapply.apply;

import io.github.rbacapply.internal.record.Temporary;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.internal.Decision;
import io.github.rbacapply.merge.internal.Failures;
import io.github.rbacapply.merge.internal.Step;
import io.github.rbacapply.merge.internal.Steps;
import io.github.rbacapply.merge.internal.Task;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Carries out one task, step by step. After a conflict or a lost reply it reads again and decides
 * again.
 */
final class TaskRun {
  /** A replace that first has to clear both bridges and a keeper takes fewer. */
  private static final int MOST_STEPS = 12;

  private final Exchange exchange;
  private final ApiServer server;
  private final SiteReader reader;
  private final Caller caller;

  private Task task;
  private boolean stale;
  private boolean oldRoleMissing;

  /** The decision under which the first write that may have taken effect was sent. */
  private @Nullable Decision performed;

  TaskRun(Task task, Exchange exchange, ApiServer server, Caller caller) {
    this.task = task;
    this.exchange = exchange;
    this.server = server;
    this.reader = new SiteReader(server, task.goal());
    this.caller = caller;
  }

  Task task() {
    return task;
  }

  /** Returns the decision to report: a lost reply must not turn a create into "unchanged". */
  Decision decision() {
    return performed != null && task.decision().failure() == null ? performed : task.decision();
  }

  /** Carries the task as far as {@code stage}, and returns why it could not. */
  Optional<Failure> advance(Steps.Stage stage) {
    if (task.decision().action() == Action.REPLACE) {
      Optional<Failure> unknown = caller.unknownFor(task.key());
      if (unknown.isPresent()) {
        return unknown;
      }
      // Time has passed since the bridge was seen, and the old binding must not go without one.
      stale |= stage != Steps.Stage.GRANT && !task.site().temporaries().isEmpty();
    }
    try {
      return exchange.retrying(() -> attempt(stage));
    } catch (RequestFailed failed) {
      return Optional.of(naming(failed.failure()));
    }
  }

  private Optional<Failure> attempt(Steps.Stage stage) {
    if (stale) {
      task = task.at(reader.read(task.key()));
      stale = false;
    }
    Step previous = null;
    for (int steps = 0; ; steps++) {
      Optional<Step> next =
          Steps.next(task, stage, () -> oldRoleMissing ? Optional.empty() : caller.identity());
      if (next.isEmpty()) {
        return task.decision().refusal();
      }
      if (steps == MOST_STEPS || undoes(previous, next.get())) {
        return Optional.of(
            Failures.of(
                Reason.CONFLICT,
                task.key()
                    + " is not stored as it was sent, so something rewrites it. Check the cluster's admission webhooks and policies."));
      }
      previous = next.get();
      take(previous);
    }
  }

  private static boolean undoes(@Nullable Step previous, Step next) {
    return previous instanceof Step.Patch
        && next instanceof Step.Patch
        && previous.key().equals(next.key());
  }

  private void take(Step step) {
    Decision decision = task.decision();
    try {
      Stored written = write(step);
      performed = performed == null ? decision : performed;
      task = task.at(task.site().with(step.key(), written));
    } catch (RequestFailed failed) {
      if (failed.is(Reason.ROLE_MISSING) && step.key().equals(Temporary.keeperKey(task.key()))) {
        oldRoleMissing = true; // The old binding grants nothing, so there is nothing to keep.
        return;
      }
      stale = failed.failure().isRetryable();
      if (failed.is(Reason.UNAVAILABLE) && failed.status() != 429 && performed == null) {
        performed = decision;
      }
      throw failed;
    }
  }

  private @Nullable Stored write(Step step) {
    if (step instanceof Step.Patch patch) {
      return server.patch(patch.actual(), patch.result());
    }
    if (step instanceof Step.Delete delete) {
      return server.delete(delete.actual());
    }
    Step.Create create = (Step.Create) step;
    if (!create.key().equals(task.key())) {
      rehearseReplace(create.key());
    }
    try {
      return server.create(create.object(), create.unmodelled(), ApiServer.Effect.REAL);
    } catch (RequestFailed failed) {
      // A POST has no name in its URL, so an escalate right that is limited by name only covers a
      // patch.
      if (failed.is(Reason.ESCALATION)
          && create.object() instanceof Role role
          && server.mayEscalate(role.key())) {
        return server.create(
            Role.of(role.key()).withMetadata(role.metadata()), "", ApiServer.Effect.REAL);
      }
      throw failed;
    }
  }

  /**
   * Tries the replace's later writes as dry runs, so that no temporary binding is made that could
   * not be got rid of.
   */
  private void rehearseReplace(ObjectKey temporary) {
    if (Temporary.bridgeKeys(task.key()).contains(temporary)) {
      try {
        server.create(task.decision().after().orElseThrow(), "", ApiServer.Effect.DRY_RUN);
      } catch (RequestFailed failed) {
        if (failed.status() != 409) { // The server checks last of all that the name is taken.
          throw failed;
        }
      }
      server.checkDelete(task.key());
    }
    server.checkDelete(temporary);
  }

  private Failure naming(Failure failure) {
    String key = task.key().toString();
    return failure.message().startsWith(key + " ")
        ? failure
        : Failures.of(failure.reason(), key + " is not as desired. " + failure.message());
  }
}
