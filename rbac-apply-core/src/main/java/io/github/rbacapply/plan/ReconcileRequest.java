package io.github.rbacapply.plan;

import com.google.common.collect.Sets;
import io.github.rbacapply.Internal;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Gone;
import io.github.rbacapply.merge.ObjectMerge;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Removal;
import io.github.rbacapply.merge.SdkPart;
import io.github.rbacapply.merge.Withdrawal;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.record.OwnerLabels;
import io.github.rbacapply.record.OwnershipRecord;
import io.github.rbacapply.record.ReservedKeys;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What one call is to achieve.
 *
 * @param operation the call
 * @param desired the desired objects, which only an apply has
 * @param named the objects that a deleteAll removes even if they have no record
 * @param merge the merge under the caller's policy
 * @param aggregates the desired roles that are aggregated
 */
@Internal
public record ReconcileRequest(
    Operation operation, Bundle desired, Bundle named, ObjectMerge merge, List<Role> aggregates) {
  private static final String AGGREGATE_TO = "aggregate-to-";

  /** The calls that change a cluster. */
  public enum Operation {
    APPLY,
    DELETE_ALL,
    SWEEP
  }

  /**
   * Returns the request of an apply.
   *
   * @throws InvalidInputException if the bundle or the policy is incomplete
   */
  public static ReconcileRequest apply(Bundle desired, Policy policy) {
    ObjectMerge merge = ObjectMerge.toApply(desired, policy);
    var aggregates = new ArrayList<Role>();
    for (RbacObject object : desired.objects()) {
      if (object instanceof Role role && role.isAggregated()) {
        aggregates.add(role);
      }
    }
    return new ReconcileRequest(
        Operation.APPLY, desired, Bundle.of(), merge, List.copyOf(aggregates));
  }

  /** Returns the request to remove all that the owner has. */
  public static ReconcileRequest deleteAll(Policy policy) {
    return deleteAll(policy, Bundle.of());
  }

  public static ReconcileRequest deleteAll(Policy policy, Bundle named) {
    ObjectMerge.requireOwner(policy, "deleteAll");
    return new ReconcileRequest(
        Operation.DELETE_ALL, Bundle.of(), named, ObjectMerge.toApply(named, policy), List.of());
  }

  /** Returns the request to remove what the instances that are gone left behind. */
  public static ReconcileRequest sweep(Policy policy, String manager, Predicate<String> isLive) {
    Policy sweeping = policy.ownedBy(Owner.of(manager)).withLiveInstances(isLive);
    return new ReconcileRequest(
        Operation.SWEEP,
        Bundle.of(),
        Bundle.of(),
        ObjectMerge.toApply(Bundle.of(), sweeping),
        List.of());
  }

  public Policy policy() {
    return merge.policy();
  }

  /** Returns this request with another test for live instances. */
  public ReconcileRequest withLiveInstances(Predicate<String> isLive) {
    return with(new ObjectMerge(policy().withLiveInstances(isLive), merge.labels(), merge.gone()));
  }

  /** Returns this request, knowing that more is gone. */
  public ReconcileRequest knowing(Gone more) {
    return with(merge.knowing(more));
  }

  ReconcileRequest withGoneInstancesAmong(Stream<Stored> found) {
    return with(merge.withGoneInstancesAmong(found));
  }

  private ReconcileRequest with(ObjectMerge other) {
    return new ReconcileRequest(operation, desired, named, other, aggregates);
  }

  /** Returns the desired aggregates that select a role, and those that its labels name. */
  Set<ObjectKey> aggregatesOf(Role part) {
    if (part.key().kind() != Kind.CLUSTER_ROLE) {
      return Set.of();
    }
    var keys = new HashSet<ObjectKey>();
    aggregates.stream()
        .filter(whole -> whole.aggregates(part))
        .forEach(whole -> keys.add(whole.key()));
    part.metadata()
        .labels()
        .forEach(
            (label, value) -> {
              int at = label.indexOf(AGGREGATE_TO);
              if (at >= 0 && value.equals("true")) {
                keys.add(ObjectKey.clusterRole(label.substring(at + AGGREGATE_TO.length())));
              }
            });
    return keys;
  }

  /** Returns whether a role joins or leaves an aggregate. */
  boolean regroups(Role before, Role after) {
    return !aggregatesOf(before).equals(aggregatesOf(after));
  }

  public boolean desires(ObjectKey key) {
    return desired.find(key).isPresent();
  }

  /** Returns whether objects that are no longer desired are removed (4.7). */
  public boolean prunes() {
    return policy().owner().isPresent();
  }

  /** Returns the desired objects, and those to remove that no label finds. */
  public List<ObjectKey> keysToReadByName() {
    var keys = new LinkedHashSet<ObjectKey>();
    (operation == Operation.APPLY ? desired : named)
        .objects()
        .forEach(each -> keys.add(each.key()));
    keys.addAll(SdkPart.of(policy()).unrecorded());
    return List.copyOf(keys);
  }

  /** Returns the keys of the labels that find the recorded objects that might be pruned. */
  public List<String> searchLabels() {
    boolean ofAllInstances = policy().liveInstances().isPresent();
    var labels = new ArrayList<>(ourLabels(ofAllInstances));
    if (!ofAllInstances) {
      merge.gone().instances().forEach(gone -> labels.add(ReservedKeys.ownerLabel(gone)));
    }
    return labels;
  }

  /**
   * Returns the selector of the unrecorded objects that are pruned. A sweep acts for no one owner.
   */
  public Optional<Selector> takeOverSelector() {
    return policy().takeOverSelector().filter(selector -> prunes() && operation != Operation.SWEEP);
  }

  /** Returns the selectors that, between them, find every object that might be pruned. */
  public List<Selector> searches() {
    Stream<Selector> byLabel = searchLabels().stream().map(ReservedKeys::selectorFor);
    return Stream.concat(byLabel, takeOverSelector().stream()).toList();
  }

  /** Returns false for what another part of the owner looks after (8.8). */
  boolean mayPrune(ObjectKey key) {
    return SdkPart.of(policy()).mayPrune(key);
  }

  /** Returns what must happen to an object that is not desired. */
  Change withdrawFrom(Stored stored) {
    if (!mayPrune(stored.key())) {
      return Change.leave(Action.NONE, stored.key(), stored);
    }
    Map<String, String> labels = stored.object().metadata().labels();
    var grounds =
        new Withdrawal.Grounds(
            this::withdraws,
            ourLabels(operation == Operation.SWEEP).stream().anyMatch(labels::containsKey),
            takeOverSelector().filter(selector -> selector.matches(labels)).isPresent(),
            named.find(stored.key()).orElse(null));
    return Withdrawal.decide(stored, grounds, merge);
  }

  /**
   * Returns whether an object is kept if the caller's own access comes from it. An apply removes
   * what a bundle has dropped, but a chart's labels also match objects that no bundle ever had.
   */
  boolean retainsOwnAccessIn(LiveObject live) {
    Stored stored = live.stored();
    return !policy().allows(Removal.OF_OWN_ACCESS)
        && (operation != Operation.APPLY
            || ((takeOverSelector().isPresent() || !SdkPart.of(policy()).unrecorded().isEmpty())
                && stored != null
                && !desires(live.key())
                && OwnershipRecord.read(stored.object()).value().isEmpty()));
  }

  /** Returns those of {@code owners} that this call might act for. It asks nobody who is live. */
  public Set<Owner> mayActForAmong(Set<Owner> owners) {
    if (policy().liveInstances().isPresent()) {
      return Set.copyOf(Sets.filter(owners, this::mayActFor));
    }
    var found = new HashSet<>(merge.gone().instances());
    policy().owner().ifPresent(found::add);
    policy().formerOwner().ifPresent(found::add);
    found.retainAll(owners);
    return found;
  }

  /** Returns whether {@code owner} is among those that this call might act for. */
  public boolean mayActFor(Owner owner) {
    Owner us = policy().owner().orElse(null);
    return owner.equals(us)
        || owner.equals(policy().formerOwner().orElse(null))
        || merge.gone().instances().contains(owner)
        || (us != null
            && policy().liveInstances().isPresent()
            && owner.manager().equals(us.manager()));
  }

  /** Returns whether this call removes the claims of {@code owner} from what is not desired. */
  boolean withdraws(Owner owner) {
    return actsFor(owner) && prunes() && !merge.gone().orphaned().contains(owner);
  }

  /** Returns whether what {@code owner} holds is this call's to change. */
  boolean actsFor(Owner owner) {
    return operation == Operation.SWEEP ? merge.isGone(owner) : merge.isUsOrGone(owner);
  }

  private List<String> ourLabels(boolean ofAllInstances) {
    OwnerLabels labels = merge.labels();
    if (labels == null || !prunes()) {
      return List.of();
    }
    String own = ofAllInstances ? labels.managerKey() : labels.ownerKey();
    return policy()
        .formerOwner()
        .filter(former -> operation != Operation.SWEEP)
        .map(former -> List.of(own, ReservedKeys.ownerLabel(former)))
        .orElse(List.of(own));
  }
}
