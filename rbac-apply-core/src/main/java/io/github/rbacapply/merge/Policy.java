package io.github.rbacapply.merge;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CaseFormat;
import com.google.common.base.MoreObjects;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Sets;
import io.github.rbacapply.Internal;
import io.github.rbacapply.access.OwnerKinds;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Validator;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The immutable choices that steer a merge. Each method that makes a choice returns a copy.
 *
 * <pre>{@code
 * Policy pure = Policy.defaults().with(RuleMode.ADDITIVE);
 * RbacApplier sharing = mine.withPolicy(policy -> policy.with(SubjectMode.SHARED));
 * }</pre>
 */
public final class Policy {
  /** A new choice needs a constant here, a method that makes it and one that returns it. */
  private enum Choice {
    OWNER,
    SUBJECTS,
    RULES,
    ADOPTION,
    ROLE_REF_CHANGE,
    SHARED_CHANGE,
    REMOVALS,
    LIVE_INSTANCES,
    OWNER_REFERENCE,
    OWNER_REFERENCE_NAMESPACE,
    FORMER_OWNER,
    TAKE_OVER_SELECTOR,
    CREATE_ONLY,
    SDK_PART
  }

  private static final Policy DEFAULTS =
      new Policy(new EnumMap<>(Choice.class))
          .with(SubjectMode.EXACT)
          .with(RuleMode.EXACT)
          .with(Adoption.UNOWNED)
          .with(RoleRefChange.REPLACE)
          .with(SharedChange.REFUSE)
          .set(Choice.REMOVALS, Set.of());

  private final EnumMap<Choice, Object> choices;

  private Policy(EnumMap<Choice, Object> choices) {
    this.choices = choices;
  }

  /**
   * Returns the policy with exact subjects and rules, adoption of unowned objects, replaces, and no
   * owner.
   */
  public static Policy defaults() {
    return DEFAULTS;
  }

  /** Chooses which subjects are removed. */
  public Policy with(SubjectMode mode) {
    return set(Choice.SUBJECTS, requireNonNull(mode, "mode"));
  }

  /** Chooses which rules are removed. */
  public Policy with(RuleMode mode) {
    return set(Choice.RULES, requireNonNull(mode, "mode"));
  }

  /** Chooses which existing objects are taken on. */
  public Policy with(Adoption adoption) {
    return set(Choice.ADOPTION, requireNonNull(adoption, "adoption"));
  }

  /** Chooses what a changed roleRef leads to. */
  public Policy with(RoleRefChange change) {
    return set(Choice.ROLE_REF_CHANGE, requireNonNull(change, "change"));
  }

  /** Chooses what happens when a role or account that other owners share must change. */
  public Policy with(SharedChange change) {
    return set(Choice.SHARED_CHANGE, requireNonNull(change, "change"));
  }

  /** Allows one more kind of removal. */
  public Policy allowing(Removal removal) {
    return set(Choice.REMOVALS, Sets.immutableEnumSet(Sets.union(removals(), Set.of(removal))));
  }

  /**
   * Records {@code owner} on the objects. Without an owner nothing is recorded or pruned. A change
   * of manager forgets {@link #withLiveInstances}, which spoke of the old one, and any change of
   * owner forgets what spoke of the old owner: its former name, its owner reference and the labels
   * that it takes over.
   */
  public Policy ownedBy(Owner owner) {
    boolean otherManager =
        owner().filter(old -> !old.manager().equals(owner.manager())).isPresent();
    Policy owned = set(Choice.OWNER, requireNonNull(owner, "owner"));
    if (owner().filter(old -> !old.equals(owner)).isPresent()) {
      owned =
          owned
              .set(Choice.FORMER_OWNER, null)
              .set(Choice.OWNER_REFERENCE, null)
              .set(Choice.OWNER_REFERENCE_NAMESPACE, null)
              .set(Choice.TAKE_OVER_SELECTOR, null)
              .set(Choice.SDK_PART, null);
    }
    return otherManager ? owned.set(Choice.LIVE_INSTANCES, null) : owned;
  }

  /**
   * Says that this installation used to apply as {@code former}. What that owner holds is taken on
   * in place if it is desired, and pruned if not. It is safe to leave on.
   */
  public Policy formerlyOwnedBy(Owner former) {
    return set(Choice.FORMER_OWNER, requireNonNull(former, "former"));
  }

  /**
   * Says that objects in the scope with these labels are the owner's, unless another owner of this
   * library holds them. They are {@linkplain Adoption#TAKE_OVER taken over} if they are desired,
   * and <b>deleted</b> if not, so select this one installation and no other.
   *
   * @throws InvalidInputException if the selector is invalid, or would match an object with no
   *     labels
   */
  public Policy takingOver(Selector selector) {
    if (selector.matches(Map.of())) {
      throw new InvalidInputException(
          "The selector of what to take over is empty, or only excludes labels, so it would match strangers' objects. Require a label that only this installation's have.");
    }
    Validator.requireValid(selector);
    return set(Choice.TAKE_OVER_SELECTOR, selector);
  }

  /**
   * Names the desired objects that are made if they are absent, and otherwise left alone. One that
   * the owner made is still pruned when it is no longer desired.
   */
  public Policy creatingOnly(Collection<ObjectKey> keys) {
    return set(Choice.CREATE_ONLY, keys.isEmpty() ? null : ImmutableSortedSet.copyOf(keys));
  }

  /**
   * Says which other instances of the owner's manager still exist. What the rest held is taken over
   * if it is desired, and pruned if not.
   *
   * @param isLive asked after the objects are read, once for each instance and call. Answer from
   *     current data, such as an informer's: an instance wrongly called gone loses its access.
   */
  public Policy withLiveInstances(Predicate<String> isLive) {
    return set(Choice.LIVE_INSTANCES, requireNonNull(isLive, "isLive"));
  }

  /**
   * Sets a reference to a namespaced owner on the objects in its namespace. Other objects, and
   * adopted or shared ones, get a note that says why they have none.
   *
   * @throws InvalidInputException if that is no namespace's name, or the reference is incomplete
   */
  public Policy withOwnerReference(OwnerReference reference, String namespace) {
    return referringTo(reference, Validator.requireNamespace(namespace));
  }

  /**
   * Sets a reference to a cluster-scoped owner on every object but adopted and shared ones. If the
   * owner is in fact namespaced, the garbage collector deletes the objects in other namespaces.
   *
   * @throws InvalidInputException if the reference is incomplete, or to a namespaced kind that
   *     Kubernetes defines
   */
  public Policy withClusterScopedOwnerReference(OwnerReference reference) {
    if (OwnerKinds.isBuiltInAndNamespaced(reference)) {
      throw new InvalidInputException(
          "The owner "
              + reference.kind()
              + " "
              + reference.name()
              + " is namespaced, so the garbage collector would delete the objects in other namespaces. Use withOwnerReference.");
    }
    return referringTo(reference, "");
  }

  /** Says that a dependent of the Java Operator SDK makes the call. */
  @Internal
  public Policy forSdkPart(SdkPart part) {
    return set(Choice.SDK_PART, part);
  }

  Optional<SdkPart> sdkPart() {
    return get(Choice.SDK_PART);
  }

  private Policy referringTo(OwnerReference reference, String namespace) {
    Validator.requireValid(reference);
    return set(Choice.OWNER_REFERENCE, reference)
        .set(Choice.OWNER_REFERENCE_NAMESPACE, Strings.emptyToNull(namespace));
  }

  /** Returns which subjects are removed. */
  public SubjectMode subjectMode() {
    return this.<SubjectMode>get(Choice.SUBJECTS).orElseThrow();
  }

  /** Returns which rules are removed. */
  public RuleMode ruleMode() {
    return this.<RuleMode>get(Choice.RULES).orElseThrow();
  }

  /** Returns which existing objects are taken on. */
  public Adoption adoption() {
    return this.<Adoption>get(Choice.ADOPTION).orElseThrow();
  }

  /** Returns what a changed roleRef leads to. */
  public RoleRefChange roleRefChange() {
    return this.<RoleRefChange>get(Choice.ROLE_REF_CHANGE).orElseThrow();
  }

  /** Returns what happens when a role or account that other owners share must change. */
  public SharedChange sharedChange() {
    return this.<SharedChange>get(Choice.SHARED_CHANGE).orElseThrow();
  }

  /** Returns whether this kind of removal was asked for. */
  public boolean allows(Removal removal) {
    return removals().contains(removal);
  }

  /** Returns the owner. */
  public Optional<Owner> owner() {
    return get(Choice.OWNER);
  }

  /** Returns the owner given to {@link #formerlyOwnedBy}. */
  @Internal
  public Optional<Owner> formerOwner() {
    return get(Choice.FORMER_OWNER);
  }

  /** Returns the selector given to {@link #takingOver}. */
  @Internal
  public Optional<Selector> takeOverSelector() {
    return get(Choice.TAKE_OVER_SELECTOR);
  }

  /** Returns the keys given to {@link #creatingOnly}. */
  @Internal
  public Set<ObjectKey> createOnly() {
    return this.<Set<ObjectKey>>get(Choice.CREATE_ONLY).orElse(Set.of());
  }

  /** Returns the test given to {@link #withLiveInstances}. */
  public Optional<Predicate<String>> liveInstances() {
    return get(Choice.LIVE_INSTANCES);
  }

  /** Returns the owner reference to set. */
  public Optional<OwnerReference> ownerReference() {
    return get(Choice.OWNER_REFERENCE);
  }

  /**
   * Returns the namespace of the object that {@link #ownerReference} names; empty if it has none.
   */
  @Internal
  public String ownerReferenceNamespace() {
    return this.<String>get(Choice.OWNER_REFERENCE_NAMESPACE).orElse("");
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Policy policy && choices.equals(policy.choices);
  }

  @Override
  public int hashCode() {
    return choices.hashCode();
  }

  @Override
  public String toString() {
    var text = MoreObjects.toStringHelper(this);
    for (var choice : choices.entrySet()) {
      String name = CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.LOWER_CAMEL, choice.getKey().name());
      text.add(name, choice.getKey() == Choice.LIVE_INSTANCES ? "given" : choice.getValue());
    }
    return text.toString();
  }

  private Set<Removal> removals() {
    return this.<Set<Removal>>get(Choice.REMOVALS).orElseThrow();
  }

  @SuppressWarnings("unchecked") // Each choice is set and read as one type.
  private <T> Optional<T> get(Choice choice) {
    return Optional.ofNullable((T) choices.get(choice));
  }

  /** Returns a copy with the choice made or, for null, forgotten. */
  private Policy set(Choice choice, @Nullable Object value) {
    var next = new EnumMap<>(choices);
    next.compute(choice, (same, old) -> value);
    return new Policy(next);
  }
}
