package io.github.rbacapply.merge;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.github.rbacapply.Internal;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.ResourceKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.record.Claim;
import io.github.rbacapply.record.OwnerLabels;
import io.github.rbacapply.record.OwnershipRecord;
import io.github.rbacapply.record.ReservedKeys;
import io.github.rbacapply.record.TemporaryBinding;
import io.github.rbacapply.text.Syntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides how a desired object is merged into the actual one, under one policy.
 *
 * @param policy the caller's choices
 * @param labels those of the policy's owner, if it has one
 * @param gone what the call has learned to be gone
 */
@Internal
public record ObjectMerge(Policy policy, @Nullable OwnerLabels labels, Gone gone) {
  /**
   * Returns the merge of these objects under a policy.
   *
   * @throws InvalidInputException if the bundle or the policy is incomplete
   */
  public static ObjectMerge toApply(Bundle desired, Policy policy) {
    if (policy.subjectMode() == SubjectMode.SHARED) {
      requireOwner(policy, "Shared mode");
    }
    if (policy.liveInstances().isPresent()) {
      requireOwner(policy, "Naming the live instances");
    }
    if (policy.adoption() == Adoption.TAKE_OVER
        || policy.takeOverSelector().isPresent()
        || policy.formerOwner().isPresent()) {
      requireOwner(policy, "Taking over");
    }
    requireUsable(desired);
    return new ObjectMerge(policy, policy.owner().map(OwnerLabels::of).orElse(null), Gone.NOTHING);
  }

  public ObjectMerge knowing(Gone more) {
    return new ObjectMerge(policy, labels, gone.plus(more));
  }

  /**
   * Asks the caller's test once about each instance that {@code found} names, and returns a merge
   * that knows the answers and asks no more. An instance that turns up later counts as live.
   */
  public ObjectMerge withGoneInstancesAmong(Stream<Stored> found) {
    if (policy.liveInstances().isEmpty() && gone.instances().isEmpty()) {
      return this;
    }
    List<Stored> all = found.toList();
    Set<Owner> instances =
        all.stream()
            .flatMap(OwnershipRecord::ownersNamedBy)
            .distinct()
            .filter(this::isGone)
            .collect(toSet());
    Set<Owner> orphaned =
        Sets.intersection(Gone.orphanedAmong(Lists.transform(all, Stored::object)), instances);
    Policy settled =
        policy.liveInstances().isEmpty() ? policy : policy.withLiveInstances(instance -> true);
    return new ObjectMerge(settled, labels, gone.plus(new Gone(instances, orphaned, Set.of())));
  }

  /** Returns whether {@code other} is an instance of our manager that no longer exists (4.4). */
  public boolean isGone(Owner other) {
    return isOtherInstance(other)
        && (gone.instances().contains(other)
            || policy.liveInstances().filter(exists -> !exists.test(other.instance())).isPresent());
  }

  /** Returns whether what {@code other} holds is ours to change. */
  public boolean isUsOrGone(Owner other) {
    return policy.owner().filter(other::equals).isPresent()
        || policy.formerOwner().filter(other::equals).isPresent()
        || isGone(other);
  }

  /**
   * Returns what would all have to be gone for a conflict over this object to end, if the server
   * can say that. The record is anyone's input, so only resources of our own API group are named.
   */
  public Gone wouldYieldTo(RbacObject desired, RbacObject actual) {
    List<Claim> claims = OwnershipRecord.claimsOn(actual);
    if (claims.isEmpty()) {
      return new Gone(Set.of(), Set.of(), Joining.accountsInTheWay(desired, actual, this));
    }
    Optional<String> group = policy.owner().flatMap(Owner::resource).map(ResourceKey::apiGroup);
    List<Owner> holders =
        claims.stream().map(Claim::owner).filter(each -> !isUsOrGone(each)).toList();
    boolean serverCanSay =
        group.isPresent()
            && policy.liveInstances().isEmpty()
            && holders.stream()
                .allMatch(
                    each ->
                        isOtherInstance(each)
                            && each.resource().map(ResourceKey::apiGroup).equals(group));
    return serverCanSay ? new Gone(ImmutableSet.copyOf(holders), Set.of(), Set.of()) : Gone.NOTHING;
  }

  private boolean isOtherInstance(Owner other) {
    return !other.instance().isEmpty()
        && policy
            .owner()
            .filter(us -> us.manager().equals(other.manager()) && !us.equals(other))
            .isPresent();
  }

  /** Returns what must happen for {@code stored} to become as desired. */
  public Change decide(RbacObject desired, @Nullable Stored stored) {
    Change plain = AsCreated.decide(desired, stored, this);
    return plain != null ? plain : decideInFull(desired, stored);
  }

  Change decideInFull(RbacObject given, @Nullable Stored stored) {
    // Records in desired input are ignored (4.1).
    RbacObject desired = given.withMetadata(ReservedKeys.strip(given.metadata()));
    ObjectKey key = desired.key();

    // Creating an object is merging into an empty one (2.1).
    RbacObject actual = stored == null ? blank(desired) : stored.object();
    Ownership ownership =
        stored == null ? Ownership.ofNewObject(key) : Ownership.of(desired, stored, this);
    if (stored != null && policy.createOnly().contains(key)) {
      return leaveAsCreated(stored, ownership);
    }
    var content = new ContentMerge(policy, ownership);
    MergeResult<RbacObject> merged =
        content.merge(
            desired,
            ownership.takesOver() && !ownership.isShared()
                ? TakeOver.fromItsHolders(actual, desired.metadata(), ownership.ours(), policy)
                : actual);

    // What is not ours to write is refused, unless there is nothing to write (2.9, 4.2 to 4.5).
    if (ownership.refusal().isPresent()) {
      Failure refusal = ownership.refusal().get();
      boolean wouldRecord = labels != null && refusal.reason() != Reason.PROTECTED;
      return wouldRecord || !merged.value().equals(actual)
          ? Change.refuse(key, stored, refusal)
          : Change.leave(Action.NONE, key, stored, "It is as desired, but is not ours to change.");
    }

    RbacObject result = withRecord(desired, merged, content);
    return additiveAggregationSwitch(desired, actual)
        .or(() -> changeToWhatIsShared(merged.value(), actual, ownership))
        .or(() -> oversize(result))
        .map(refusal -> Change.refuse(key, stored, refusal))
        .orElseGet(
            () ->
                refuseIfUnsafe(
                    change(desired, stored, result, ownership, merged.notes()), desired));
  }

  public boolean isOursToWrite(RbacObject desired, Stored stored) {
    return Ownership.of(desired, stored, this).refusal().isEmpty();
  }

  /** Returns the subjects that a merge would take from a binding, if it were ours to write. */
  public Set<Subject> undesiredSubjects(Binding desired, Stored stored) {
    Binding actual = (Binding) stored.object();
    Ownership ownership = Ownership.of(desired, stored, this);
    Binding merged = (Binding) new ContentMerge(policy, ownership).merge(desired, actual).value();
    return policy.createOnly().contains(stored.key())
        ? Set.of()
        : Sets.difference(actual.subjects(), merged.subjects());
  }

  /** Returns whether {@code actual} is ours to write, and nobody else has a say in it. */
  public boolean isOursAlone(RbacObject desired, RbacObject actual) {
    Ownership ownership = Ownership.of(desired, Stored.of(actual), this);
    return ownership.refusal().isEmpty()
        && !ownership.isShared()
        && !policy.createOnly().contains(actual.key());
  }

  /** Returns whether turning aggregation on or off would take the place of rules that it has. */
  public static boolean switchesAggregation(Role desired, Role actual) {
    return desired.isAggregated()
        ? !actual.isAggregated() && !actual.rules().isEmpty()
        : actual.isAggregated();
  }

  private Change change(
      RbacObject desired,
      @Nullable Stored stored,
      RbacObject result,
      Ownership ownership,
      List<String> notes) {
    if (stored == null) {
      return new Change(result.key(), Action.CREATE, null, result, false, null, notes);
    }
    Action action = action(stored, result);
    boolean adopts =
        labels != null
            && ownership
                .record()
                .filter(found -> found.created() || !ownership.created())
                .filter(
                    found ->
                        Iterables.any(
                            found.claims(), claim -> claim.owner().equals(labels.owner())))
                .isEmpty();
    var change = new Change(result.key(), action, stored, result, adopts, null, notes);

    // Another writer of the same object is warned of (8.5). The trace of server-side apply stays
    // for good, so on what is ours it counts only when there is something to put right.
    return ownership
        .foreignOwner()
        .or(() -> ForeignOwnership.tool(stored, desired.metadata(), ownership.ours()))
        .or(
            () ->
                ForeignOwnership.serverSideApplier(stored)
                    .filter(
                        applier ->
                            !ownership.created()
                                || (action != Action.NONE && !ownership.takesOver())))
        .map(
            other ->
                change.noting(
                    "It is also managed by %s, which may undo this change or fail on it. Leave it to one of the two."
                        .formatted(other)))
        .orElse(change);
  }

  /**
   * A create-only object that exists is left alone, but follows an owner that changes name (8.7).
   */
  private Change leaveAsCreated(Stored stored, Ownership ownership) {
    RbacObject result = stored.object();
    if (labels != null && ownership.record().isPresent()) {
      // From the record, since neither force nor taking over applies to such an object.
      OwnershipRecord found = ownership.record().get();
      var claims = new HashMap<Owner, Claim>();
      for (Claim old : found.claims()) {
        Owner next = isUsOrGone(old.owner()) ? labels.owner() : old.owner();
        claims.putIfAbsent(
            next,
            new Claim(next, old.shared(), old.entries(), old.preexisting(), old.allSubjects()));
      }
      if (claims.containsKey(labels.owner())) {
        result =
            new OwnershipRecord(found.created(), List.copyOf(claims.values()))
                .stamp(result, ownership.record(), labels);
      }
    }
    Action action = result.equals(stored.object()) ? Action.NONE : Action.UPDATE;
    return new Change(stored.key(), action, stored, result, false, null, List.of());
  }

  /** An owner records what it claims, beside the claims of the other owners (4.1). */
  private RbacObject withRecord(
      RbacObject desired, MergeResult<RbacObject> merged, ContentMerge content) {
    if (labels == null) {
      return merged.value();
    }
    Ownership ownership = content.ownership();
    var claims = new ArrayList<>(ownership.theirs());
    var entries =
        new HashMap<>(OptOut.withMark(merged.claimed(), merged.value(), desired, ownership.ours()));
    String part = SdkPart.of(policy).name();
    if (!part.isEmpty()) {
      entries.put(Claim.Field.PART, Set.of(part));
    }
    claims.add(
        new Claim(
            labels.owner(),
            policy.subjectMode() == SubjectMode.SHARED,
            entries,
            merged.preexisting(),
            desired instanceof Binding binding && content.claimsAllSubjects(binding.subjects())));
    return new OwnershipRecord(ownership.created(), claims)
        .stamp(merged.value(), ownership.record(), labels);
  }

  /** Additive mode removes nothing, and turning aggregation on or off removes rules (2.6). */
  private Optional<Failure> additiveAggregationSwitch(RbacObject desired, RbacObject actual) {
    if (policy.ruleMode() == RuleMode.ADDITIVE
        && desired instanceof Role role
        && switchesAggregation(role, (Role) actual)) {
      return Optional.of(
          Failure.of(
              Reason.CONFLICT,
              actual.key()
                  + " was left unchanged: turning aggregation on or off replaces its rules, and additive mode removes nothing. Use another name, or RuleMode.EXACT."));
    }
    return Optional.empty();
  }

  /** Rules, a roleRef and a token setting hold for all who share the object (4.11). */
  private Optional<Failure> changeToWhatIsShared(
      RbacObject merged, RbacObject actual, Ownership ownership) {
    if (!ownership.isShared() || !differsForAllOwners(merged, actual)) {
      return Optional.empty();
    }
    boolean mayOverwrite =
        ownership.foreignOwner().isEmpty()
            && ownership.theirs().stream().allMatch(Claim::shared)
            && !(actual instanceof Binding);
    if (mayOverwrite && policy.sharedChange() == SharedChange.OVERWRITE) {
      return Optional.empty();
    }
    return Optional.of(
        Failure.of(
            Reason.CONFLICT,
            "%s is shared with %s, and differs from what you asked for in more than subjects and metadata. Use another name%s."
                .formatted(
                    actual.key(),
                    ownership.others(),
                    mayOverwrite ? " or, to change it for them all, SharedChange.OVERWRITE" : "")));
  }

  private static boolean differsForAllOwners(RbacObject merged, RbacObject actual) {
    if (actual instanceof Binding binding) {
      return !binding.roleRef().equals(((Binding) merged).roleRef());
    }
    if (actual instanceof Account account) {
      Boolean next = ((Account) merged).automountToken();
      return account.automountToken() != null
          && next != null
          && !next.equals(account.automountToken());
    }
    return !merged.withMetadata(actual.metadata()).equals(actual);
  }

  /** The record has to fit within the server's limit on annotations (4.1). */
  private static Optional<Failure> oversize(RbacObject result) {
    return Syntax.annotationsFit(result.metadata().annotations())
        ? Optional.empty()
        : Optional.of(
            Failure.of(
                Reason.TOO_LARGE,
                "%s was left unchanged: with our record its annotations would exceed %s bytes. Spread the subjects over several bindings, or shorten the annotations."
                    .formatted(result.key(), Syntax.ANNOTATION_LIMIT)));
  }

  private static Action action(Stored stored, RbacObject result) {
    if (stored.object() instanceof Binding old
        && !old.roleRef().equals(((Binding) result).roleRef())) {
      return Action.REPLACE; // Kubernetes cannot update a roleRef (3.1).
    }
    if (stored.repeatedSubjects() > 0) {
      return Action.UPDATE; // A subject that is stored twice comes to be stored once (2.4).
    }
    return result.equals(stored.object()) ? Action.NONE : Action.UPDATE;
  }

  private static RbacObject blank(RbacObject desired) {
    ObjectKey key = desired.key();
    if (desired instanceof Binding binding) {
      return Binding.of(key, binding.roleRef());
    }
    return desired instanceof Role ? Role.of(key) : Account.of(key.namespace(), key.name());
  }

  /** Returns {@code change}, or its refusal if it is a replace that this binding does not allow. */
  private Change refuseIfUnsafe(Change change, RbacObject desired) {
    if (change.action() != Action.REPLACE) {
      return change;
    }
    Stored old = requireNonNull(change.actual());
    Binding next = (Binding) requireNonNull(change.result());
    Set<Subject> undesired = Sets.difference(next.subjects(), ((Binding) desired).subjects());
    String obstacle;
    if (policy.roleRefChange() == RoleRefChange.REFUSE) {
      obstacle =
          "the policy forbids replacing it. Use a new binding name, or allow RoleRefChange.REPLACE.";
    } else if (!old.finalizers().isEmpty()) {
      obstacle =
          "its finalizers %s would block a replace. Remove them, or use a new binding name."
              .formatted(old.finalizers());
    } else if (!undesired.isEmpty()) {
      obstacle =
          undesired.iterator().next()
              + " must stay in it and would get a role that nobody gave it. Use a new binding name.";
    } else {
      return change;
    }
    return change.refused(
        Reason.ROLE_REF_IMMUTABLE,
        "keeps its role: it grants %s, you asked for %s, and %s"
            .formatted(((Binding) old.object()).roleRef(), next.roleRef(), obstacle));
  }

  private static void requireUsable(Bundle bundle) {
    var reserved = new ArrayList<String>();
    for (RbacObject object : bundle.objects()) {
      if (TemporaryBinding.isReservedName(object.key())) {
        reserved.add(
            "%s: names that start with %s are kept for temporary bindings. Use another name."
                .formatted(object.key(), ReservedKeys.TEMPORARY_PREFIX));
      }
    }
    if (!reserved.isEmpty()) {
      throw new InvalidInputException(reserved);
    }
    bundle.requireNamespaces();
  }

  public static void requireOwner(Policy policy, String what) {
    if (policy.owner().isEmpty()) {
      throw new InvalidInputException(what + " needs an owner. Name one with ownedBy.");
    }
  }
}
