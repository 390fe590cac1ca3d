package io.github.rbacapply.simulator;

import com.google.common.collect.Lists;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.plan.ObjectReconciliation;
import io.github.rbacapply.internal.plan.Planner;
import io.github.rbacapply.internal.plan.ReconcileRequest;
import io.github.rbacapply.internal.plan.Reconciliation;
import io.github.rbacapply.internal.plan.Snapshot;
import io.github.rbacapply.merge.Adoption;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Removal;
import io.github.rbacapply.merge.RoleRefChange;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What one call is asked to do, as in {@code apply owner=a SHARED as=limited app>view:ann} or
 * {@code deleteAll owner=a}.
 */
final class CallSpec {
  private final ReconcileRequest request;
  private final Identity caller;

  /** The machine's first state for each snapshot, so that equal histories share their states. */
  private final Map<Snapshot, Memo<Reconciliation>> starts = new HashMap<>();

  private final Map<Memo<Reconciliation>, List<Memo<ObjectReconciliation>>> waves = new HashMap<>();
  private CallSpec respelled;

  private CallSpec(ReconcileRequest request, Identity caller) {
    this.request = request;
    this.caller = caller;
  }

  static CallSpec parse(List<String> words) {
    Policy policy = Policy.defaults().allowing(Removal.OF_OWN_ACCESS);
    String caller = "operator";
    var objects = new ArrayList<RbacObject>();
    for (String word : words.subList(1, words.size())) {
      if (word.startsWith("owner=")) {
        policy = policy.ownedBy(Owner.of(word.substring("owner=".length())));
      } else if (word.startsWith("as=")) {
        caller = word.substring("as=".length());
      } else {
        switch (word) {
          case "SHARED", "ADDITIVE" -> policy = policy.with(SubjectMode.valueOf(word));
          case "RECREATE", "REFUSE" -> policy = policy.with(RoleRefChange.valueOf(word));
          case "FORCE" -> policy = policy.with(Adoption.FORCE);
          default ->
              objects.add(
                  Notation.object(word)
                      .withMetadata(Metadata.NONE.withLabel(Notation.DESIRED_LABEL, "x")));
        }
      }
    }
    return new CallSpec(
        words.get(0).equals("deleteAll")
            ? ReconcileRequest.deleteAll(policy)
            : ReconcileRequest.apply(Bundle.of(objects), policy),
        Identity.ofUser(caller));
  }

  Memo<Reconciliation> start(Snapshot snapshot) {
    return starts.computeIfAbsent(
        snapshot, read -> new Memo<>(Reconciliation.of(Planner.plan(request, read))));
  }

  List<Memo<ObjectReconciliation>> wave(Memo<Reconciliation> machine) {
    return waves.computeIfAbsent(
        machine, known -> known.state.wave().stream().map(Memo::new).toList());
  }

  /** Returns the same call with its objects in reverse and the rules of each role joined in one. */
  CallSpec respelled() {
    if (respelled == null) {
      List<RbacObject> objects =
          Lists.reverse(bundle().objects().stream().map(CallSpec::withRulesJoined).toList());
      respelled =
          objects.isEmpty()
              ? this
              : new CallSpec(ReconcileRequest.apply(Bundle.of(objects), policy()), caller);
    }
    return respelled;
  }

  private static RbacObject withRulesJoined(RbacObject object) {
    return object instanceof Role role && !role.rules().isEmpty()
        ? role.withRules(
            List.of(
                Rule.onResources(
                    "",
                    role.rules().stream().flatMap(rule -> rule.resources().stream()).toList(),
                    "get")))
        : object;
  }

  ReconcileRequest request() {
    return request;
  }

  Identity caller() {
    return caller;
  }

  Bundle bundle() {
    return request.desired();
  }

  Policy policy() {
    return request.policy();
  }

  /** Returns the owner, or null. */
  Owner owner() {
    return policy().owner().orElse(null);
  }

  /** Returns the desired object, or null. */
  RbacObject desired(ObjectKey key) {
    return bundle().find(key).orElse(null);
  }

  boolean prunes() {
    return owner() != null;
  }

  boolean wantsTheSameAs(CallSpec other) {
    return request.equals(other.request);
  }
}
