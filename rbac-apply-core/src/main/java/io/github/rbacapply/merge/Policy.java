package io.github.rbacapply.merge;

import static java.util.Objects.requireNonNull;

import com.google.common.base.MoreObjects;
import com.google.common.base.Strings;
import com.google.common.collect.Sets;
import io.github.rbacapply.internal.catalog.OwnerKinds;
import io.github.rbacapply.internal.rules.Validation;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.Role;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The immutable choices that steer a merge. Each method that makes a choice returns a copy. */
public final class Policy {
  private static final Policy DEFAULTS = new Policy(new Choices());

  // Reached only through this final field and never changed afterwards, so safe to share.
  private final Choices choices;

  private static final class Choices {
    SubjectMode subjectMode = SubjectMode.EXACT;
    RuleMode ruleMode = RuleMode.EXACT;
    Adoption adoption = Adoption.UNOWNED;
    RoleRefChange roleRefChange = RoleRefChange.REPLACE;
    SharedChange sharedChange = SharedChange.REFUSE;
    Set<Removal> removals = Set.of();
    @Nullable Owner owner;
    @Nullable Predicate<String> liveInstances;
    @Nullable OwnerReference ownerReference;
    String ownerNamespace = "";
  }

  private Policy(Choices choices) {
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
    return copy(next -> next.subjectMode = requireNonNull(mode, "mode"));
  }

  /** Chooses which rules are removed. */
  public Policy with(RuleMode mode) {
    return copy(next -> next.ruleMode = requireNonNull(mode, "mode"));
  }

  /** Chooses which existing objects are taken on. */
  public Policy with(Adoption adoption) {
    return copy(next -> next.adoption = requireNonNull(adoption, "adoption"));
  }

  /** Chooses what a changed roleRef leads to. */
  public Policy with(RoleRefChange change) {
    return copy(next -> next.roleRefChange = requireNonNull(change, "change"));
  }

  /** Chooses what happens when a role or account that other owners share must change. */
  public Policy with(SharedChange change) {
    return copy(next -> next.sharedChange = requireNonNull(change, "change"));
  }

  /** Allows one more kind of removal. */
  public Policy allowing(Removal removal) {
    return copy(next -> next.removals = Sets.union(next.removals, Set.of(removal)).immutableCopy());
  }

  /**
   * Records {@code owner} on the objects. Without an owner nothing is recorded or pruned. A change
   * of manager forgets {@link #withLiveInstances}, which spoke of the old one.
   */
  public Policy ownedBy(Owner owner) {
    boolean otherManager =
        owner().filter(old -> !old.manager().equals(owner.manager())).isPresent();
    return copy(
        next -> {
          next.owner = requireNonNull(owner, "owner");
          next.liveInstances = otherManager ? null : next.liveInstances;
        });
  }

  /**
   * Says which other instances of the owner's manager still exist. What the rest held is taken over
   * if it is desired, and pruned if not.
   *
   * @param isLive asked after the objects are read, once for each instance and call. Answer from
   *     current data, such as an informer's: an instance wrongly called gone loses its access.
   */
  public Policy withLiveInstances(Predicate<String> isLive) {
    return copy(next -> next.liveInstances = requireNonNull(isLive, "isLive"));
  }

  /**
   * Sets a reference to a namespaced owner on the objects in its namespace. Other objects, and
   * adopted or shared ones, get a note that says why they have none.
   *
   * @throws InvalidInputException if that is no namespace's name, or the reference is incomplete
   */
  public Policy withOwnerReference(OwnerReference reference, String namespace) {
    return referringTo(reference, Validation.requireNamespace(namespace));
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

  private Policy referringTo(OwnerReference reference, String namespace) {
    List<String> problems =
        Validation.problems(
            Role.of(ObjectKey.clusterRole("any"))
                .withMetadata(new Metadata(Map.of(), Map.of(), Set.of(reference))));
    if (!problems.isEmpty()) {
      throw new InvalidInputException(problems);
    }
    return copy(
        next -> {
          next.ownerReference = reference;
          next.ownerNamespace = namespace;
        });
  }

  /** Returns which subjects are removed. */
  public SubjectMode subjectMode() {
    return choices.subjectMode;
  }

  /** Returns which rules are removed. */
  public RuleMode ruleMode() {
    return choices.ruleMode;
  }

  /** Returns which existing objects are taken on. */
  public Adoption adoption() {
    return choices.adoption;
  }

  /** Returns what a changed roleRef leads to. */
  public RoleRefChange roleRefChange() {
    return choices.roleRefChange;
  }

  /** Returns what happens when a role or account that other owners share must change. */
  public SharedChange sharedChange() {
    return choices.sharedChange;
  }

  /** Returns whether this kind of removal was asked for. */
  public boolean allows(Removal removal) {
    return choices.removals.contains(removal);
  }

  /** Returns the owner. */
  public Optional<Owner> owner() {
    return Optional.ofNullable(choices.owner);
  }

  /** Returns the test given to {@link #withLiveInstances}. */
  public Optional<Predicate<String>> liveInstances() {
    return Optional.ofNullable(choices.liveInstances);
  }

  /** Returns the owner reference to set. */
  public Optional<OwnerReference> ownerReference() {
    return Optional.ofNullable(choices.ownerReference);
  }

  /**
   * Returns the namespace of the object that {@link #ownerReference} names; empty if it has none.
   */
  public String ownerReferenceNamespace() {
    return choices.ownerNamespace;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Policy policy && values().equals(policy.values());
  }

  @Override
  public int hashCode() {
    return values().hashCode();
  }

  @Override
  public String toString() {
    return MoreObjects.toStringHelper(this)
        .omitNullValues()
        .add("owner", choices.owner)
        .add("subjects", subjectMode())
        .add("rules", ruleMode())
        .add("adoption", adoption())
        .add("roleRefChange", roleRefChange())
        .add("sharedChange", sharedChange())
        .add("removals", new TreeSet<>(choices.removals))
        .add("liveInstances", choices.liveInstances == null ? null : "given")
        .add("ownerReference", choices.ownerReference)
        .add("ownerReferenceNamespace", Strings.emptyToNull(choices.ownerNamespace))
        .toString();
  }

  private List<Object> values() {
    return List.of(
        subjectMode(),
        ruleMode(),
        adoption(),
        roleRefChange(),
        sharedChange(),
        choices.removals,
        owner(),
        liveInstances(),
        ownerReference(),
        ownerReferenceNamespace());
  }

  private Policy copy(Consumer<Choices> change) {
    var next = new Choices();
    next.subjectMode = choices.subjectMode;
    next.ruleMode = choices.ruleMode;
    next.adoption = choices.adoption;
    next.roleRefChange = choices.roleRefChange;
    next.sharedChange = choices.sharedChange;
    next.removals = choices.removals;
    next.owner = choices.owner;
    next.liveInstances = choices.liveInstances;
    next.ownerReference = choices.ownerReference;
    next.ownerNamespace = choices.ownerNamespace;
    change.accept(next);
    return new Policy(next);
  }
}
