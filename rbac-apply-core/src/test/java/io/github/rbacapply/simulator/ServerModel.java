package io.github.rbacapply.simulator;

import io.github.rbacapply.access.Coverage;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.json.ObjectReader;
import io.github.rbacapply.json.ObjectWriter;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.plan.Step;
import io.github.rbacapply.plan.StepResult;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** How the API server answers one user's write, with its checks in the real server's order. */
record ServerModel(Store store, Webhook webhook, Identity user) {
  /** The cluster after a request, and the answer. */
  record Reply(Store store, StepResult result) {}

  Reply answer(Step step) {
    if (step instanceof Step.Create create) {
      Stored sent = received(create);
      return create(sent.object(), List.of(), sent.unmodelled());
    } else if (step instanceof Step.Patch patch) {
      Stored old = store.get(patch.key());
      return isAsRead(old, patch.actual())
          ? update(old, patch.result(), old.finalizers())
          : fail(Reason.CONTENDED, 409);
    } else if (step instanceof Step.Delete delete) {
      return delete(delete.key(), delete.actual());
    } else if (step instanceof Step.DryRunCreate dryRun) {
      return dry(create(dryRun.object(), List.of(), ""), StepResult.Admitted::new);
    } else if (step instanceof Step.DryRunPatch dryRun) {
      return dry(answer(dryRun.patch()), StepResult.Admitted::new);
    } else if (step instanceof Step.DryRunDelete dryRun) {
      return dry(delete(dryRun.key(), null), stored -> new StepResult.Verdict(true));
    }
    return new Reply(
        store, new StepResult.Verdict(may("escalate", ((Step.ReviewEscalate) step).role().key())));
  }

  /** Returns what the server reads in a create. Unmodelled fields take the way through JSON. */
  static Stored received(Step.Create create) {
    return create.unmodelled().isEmpty()
        ? Stored.of(create.object())
        : ObjectReader.read(
            create.key().kind(), ObjectWriter.write(create.object(), create.unmodelled()));
  }

  Reply create(RbacObject sent, List<String> finalizers, String unmodelled) {
    ObjectKey key = sent.key();
    RbacObject object = webhook.rewrite(sent, null);
    StepResult.Quota quota = webhook.quotaFor(key, store);
    if (!may("create", key)) {
      return fail(Reason.FORBIDDEN, 403);
    }
    return escalation(object)
        .orElseGet(
            () -> {
              if (webhook.denies(object, true)) {
                return fail(Reason.FORBIDDEN, 403);
              } else if (quota != StepResult.Quota.NO_OBSTACLE) {
                return new Reply(
                    store,
                    new StepResult.Failed(Failure.of(Reason.FORBIDDEN, "Quota."), 403, 0, quota));
              }
              return store.get(key) != null
                  ? fail(Reason.CONTENDED, 409)
                  : written(store.put(object, finalizers, false, unmodelled), key);
            });
  }

  Reply update(Stored old, RbacObject sent, List<String> finalizers) {
    ObjectKey key = old.key();
    RbacObject object = webhook.rewrite(sent, old.object());
    if (!may("patch", key)) {
      return fail(Reason.FORBIDDEN, 403);
    }
    // A change of nothing but finalizers and owner references is not checked for escalation.
    Optional<Reply> escalation =
        withoutReferences(object).equals(withoutReferences(old.object()))
            ? Optional.empty()
            : escalation(object);
    if (escalation.isPresent()) {
      return escalation.get();
    } else if ((object instanceof Binding binding
            && !binding.roleRef().equals(((Binding) old.object()).roleRef()))
        || (old.isTerminating() && !old.finalizers().containsAll(finalizers))) {
      return fail(Reason.INVALID, 422);
    } else if (webhook.denies(object, false)) {
      return fail(Reason.FORBIDDEN, 403);
    } else if (old.isTerminating() && finalizers.isEmpty()) {
      return written(store.without(old::equals), key);
    }
    boolean same = object.equals(old.object()) && finalizers.equals(old.finalizers());
    return written(
        same ? store : store.put(object, finalizers, old.isTerminating(), old.unmodelled()), key);
  }

  /** Deletes what is under {@code key}, if it is still as {@code read}, unless that is null. */
  Reply delete(ObjectKey key, Stored read) {
    Stored old = store.get(key);
    if (!may("delete", key)) {
      return fail(Reason.FORBIDDEN, 403);
    } else if (old == null) {
      return written(store, key);
    } else if (read != null && !isAsRead(old, read)) {
      return fail(Reason.CONTENDED, 409);
    } else if (webhook == Webhook.DENIES_DELETES) {
      return fail(Reason.FORBIDDEN, 403);
    } else if (old.finalizers().isEmpty()) {
      return written(store.without(old::equals), key);
    }
    return written(
        old.isTerminating()
            ? store
            : store.put(old.object(), old.finalizers(), true, old.unmodelled()),
        key);
  }

  static StepResult.Failed failure(Reason reason, int status) {
    return new StepResult.Failed(
        Failure.of(reason, "The server says no."), status, 0, StepResult.Quota.NO_OBSTACLE);
  }

  private Optional<Reply> escalation(RbacObject object) {
    if (object instanceof Account) {
      return Optional.empty();
    }
    ObjectKey roleKey = object instanceof Binding binding ? binding.roleKey() : object.key();
    if (may(object instanceof Binding ? "bind" : "escalate", roleKey)) {
      return Optional.empty();
    }
    Role role = (Role) (object instanceof Binding ? store.object(roleKey) : object);
    if (role == null) {
      return Optional.of(fail(Reason.ROLE_MISSING, 404));
    }
    return Coverage.covers(held(object.key()), role.rules())
        ? Optional.empty()
        : Optional.of(fail(Reason.ESCALATION, 403));
  }

  private boolean may(String verb, ObjectKey key) {
    String group = key.kind() == Kind.SERVICE_ACCOUNT ? "" : Kind.RBAC_GROUP;
    // The operator's rights are built in, and asking would take most of the simulator's time.
    return user.user().equals("operator")
        || Coverage.covers(held(key), List.of(Rule.onResource(group, key.kind().resource(), verb)));
  }

  private Set<Rule> held(ObjectKey where) {
    return store.authorizer().rulesOf(user, where.namespace());
  }

  private static boolean isAsRead(Stored now, Stored read) {
    return now != null
        && now.uid().equals(read.uid())
        && now.resourceVersion().equals(read.resourceVersion());
  }

  private static RbacObject withoutReferences(RbacObject object) {
    return object.withMetadata(
        new Metadata(object.metadata().labels(), object.metadata().annotations(), Set.of()));
  }

  private Reply dry(Reply real, Function<Stored, StepResult> success) {
    return new Reply(
        store,
        real.result() instanceof StepResult.Written written
            ? success.apply(written.stored())
            : real.result());
  }

  private static Reply written(Store after, ObjectKey key) {
    return new Reply(after, new StepResult.Written(after.get(key)));
  }

  private Reply fail(Reason reason, int status) {
    return new Reply(store, failure(reason, status));
  }
}
