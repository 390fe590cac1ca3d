package io.github.rbacapply.simulator;

import com.google.common.collect.Lists;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.apply.CachedCalls;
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
import io.github.rbacapply.plan.ObjectReconciliation;
import io.github.rbacapply.plan.ReconcileRequest;
import io.github.rbacapply.plan.Reconciliation;
import io.github.rbacapply.plan.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What one call is asked to do, as in {@code apply owner=a SHARED as=limited app>view:ann} or
 * {@code deleteAll owner=a}.
 */
final class CallSpec {
  private final ReconcileRequest request;
  private final Identity caller;
  private final boolean isCached;

  /** The status with which each request fails that would show one of these objects. */
  private final Map<ObjectKey, Integer> unreadable;

  /** The machine's first state for what it has read, so that equal histories share their states. */
  private final Map<Object, Memo<Reconciliation>> starts = new HashMap<>();

  private final Map<List<Store>, Snapshot> snapshots = new HashMap<>();
  private final Map<Memo<Reconciliation>, List<Memo<ObjectReconciliation>>> turns = new HashMap<>();
  private CallSpec respelled;

  private CallSpec(
      ReconcileRequest request,
      Identity caller,
      boolean isCached,
      Map<ObjectKey, Integer> unreadable) {
    this.request = request;
    this.caller = caller;
    this.isCached = isCached;
    this.unreadable = unreadable;
  }

  static CallSpec parse(List<String> words) {
    Policy policy = Policy.defaults();
    var unreadable = new TreeMap<ObjectKey, Integer>();
    String caller = "operator";
    var objects = new ArrayList<RbacObject>();
    for (String word : words.subList(1, words.size())) {
      if (word.startsWith("owner=")) {
        policy = policy.ownedBy(Owner.of(word.substring("owner=".length())));
      } else if (word.startsWith("as=")) {
        caller = word.substring("as=".length());
      } else if (word.matches("(403|500)=.*")) {
        unreadable.put(Notation.key(word.substring(4)), Integer.parseInt(word.substring(0, 3)));
      } else if (!word.equals("CACHED")) {
        switch (word) {
          case "OF_OWN_ACCESS" -> policy = policy.allowing(Removal.OF_OWN_ACCESS);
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
        Identity.ofUser(caller),
        words.contains("CACHED") && words.get(0).equals("apply") && policy.owner().isPresent(),
        unreadable);
  }

  /** {@code seen} is the cache, or else the cluster at the first half of the snapshot. */
  Memo<Reconciliation> start(Store seen, Store now) {
    if (isCached) {
      return starts.computeIfAbsent(
          seen,
          unused ->
              new Memo<>(
                  CachedCalls.start(request, Notation.SCOPE, seen.all(), Reads.reader(this, now))
                      .orElseThrow()));
    }
    Snapshot snapshot =
        snapshots.computeIfAbsent(List.of(seen, now), unused -> Reads.snapshot(this, seen, now));
    return starts.computeIfAbsent(
        snapshot, unused -> new Memo<>(Reconciliation.of(request, snapshot)));
  }

  List<Memo<ObjectReconciliation>> turns(Memo<Reconciliation> machine) {
    return turns.computeIfAbsent(
        machine, known -> known.state.turns().stream().map(Memo::new).toList());
  }

  boolean isCached() {
    return isCached;
  }

  Map<ObjectKey, Integer> unreadable() {
    return unreadable;
  }

  /** Returns whether the call cannot list objects of this kind. */
  boolean cannotList(ObjectKey key) {
    return unreadable.keySet().stream().anyMatch(each -> each.kind() == key.kind());
  }

  /** Returns whether it is a cleanup that must leave the caller its access. */
  boolean retainsOwnAccess() {
    return request.operation() != ReconcileRequest.Operation.APPLY
        && !policy().allows(Removal.OF_OWN_ACCESS);
  }

  /** Returns the same call with its objects in reverse and the rules of each role joined in one. */
  CallSpec respelled() {
    if (respelled == null) {
      List<RbacObject> objects =
          Lists.reverse(bundle().objects().stream().map(CallSpec::withRulesJoined).toList());
      respelled =
          objects.isEmpty()
              ? this
              : new CallSpec(
                  ReconcileRequest.apply(Bundle.of(objects), policy()),
                  caller,
                  isCached,
                  unreadable);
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
