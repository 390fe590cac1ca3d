package io.github.rbacapply.merge;

import static java.util.stream.Collectors.toSet;

import io.github.rbacapply.access.OwnerKinds;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.ResourceKey;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.record.Claim;
import io.github.rbacapply.record.OwnershipRecord;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Makes an object that an earlier installation left ours, as if we had created it (section 8). */
final class TakeOver {
  static final String ADVICE =
      "Use another name or, if it is your own earlier work, take it over with Adoption.TAKE_OVER, or an RbacDependent's takesOver().";

  private static final String HELM_MANAGED_BY = "app.kubernetes.io/managed-by";

  private TakeOver() {}

  /** Returns whether the caller says that {@code actual} is its own, whoever made it. */
  static boolean isAskedFor(RbacObject actual, Policy policy) {
    return policy.adoption() == Adoption.TAKE_OVER || matchesSelector(actual, policy);
  }

  /**
   * Returns whether an owner reference or the SDK's annotations show that an object is ours,
   * although no record says that we created it (4.2, 8.8). One that refers to a sibling of our
   * resource too is not ours alone.
   */
  static boolean belongsToOurResource(
      Stored actual, Metadata desired, Optional<OwnershipRecord> record, Policy policy) {
    if (policy.owner().isEmpty() || record.filter(OwnershipRecord::created).isPresent()) {
      return false;
    }
    var ourKinds = new HashSet<String>();
    var otherKinds = new HashSet<String>();
    Metadata found = actual.object().metadata();
    for (OwnerReference each : found.ownerReferences()) {
      (isOurResource(each, actual.key(), desired, policy) ? ourKinds : otherKinds).add(each.kind());
    }
    Optional<ResourceKey> annotated = SdkAnnotations.resourceIn(found.annotations());
    if (annotated.isPresent()) {
      boolean isOurs = annotated.equals(policy.owner().flatMap(Owner::resource));
      (isOurs ? ourKinds : otherKinds).add(annotated.get().kind());
    }
    return !ourKinds.isEmpty()
        && Collections.disjoint(ourKinds, otherKinds)
        && ForeignOwnership.holder(actual, desired, record, policy).isEmpty();
  }

  /**
   * Returns whether a reference on an object names the resource that we apply for. A name counts
   * only where it is unambiguous, which is where Kubernetes would honour the reference.
   */
  static boolean isOurResource(
      OwnerReference reference, ObjectKey object, Metadata desired, Policy policy) {
    Predicate<String> reaches = home -> home.isEmpty() || home.equals(object.namespace());
    return Stream.concat(
                policy.ownerReference().stream(),
                desired.ownerReferences().stream().filter(OwnerReference::controller))
            .anyMatch(given -> given.uid().equals(reference.uid()))
        || policy
            .ownerReference()
            .filter(given -> OwnerKinds.haveSameName(given, reference))
            .filter(given -> reaches.test(policy.ownerReferenceNamespace()))
            .isPresent()
        || resourceNamedBy(reference, policy)
            .map(ResourceKey::namespace)
            .filter(reaches)
            .isPresent();
  }

  /** Returns the owner's resource, if it has the kind and name in {@code reference}. */
  static Optional<ResourceKey> resourceNamedBy(OwnerReference reference, Policy policy) {
    return policy
        .owner()
        .flatMap(Owner::resource)
        .filter(
            resource ->
                resource.kind().equals(reference.kind())
                    && resource.name().equals(reference.name())
                    && resource.apiGroup().equals(OwnerKinds.groupOf(reference)));
  }

  private static boolean matchesSelector(RbacObject actual, Policy policy) {
    return policy
        .takeOverSelector()
        .filter(selector -> selector.matches(actual.metadata().labels()))
        .isPresent();
  }

  /**
   * Returns {@code actual} with no other holder, so that the handover lasts. Helm's marks give way
   * to the one that keeps an upgrade from deleting it. Another controller stays as a plain owner.
   */
  static RbacObject fromItsHolders(
      RbacObject actual, Metadata desired, List<Claim> claims, Policy policy) {
    Metadata found = actual.metadata();
    var labels = new HashMap<>(found.labels());
    var annotations = new HashMap<>(found.annotations());
    if (ForeignOwnership.helmRelease(found, desired, claims, policy).isPresent()) {
      labels.remove(HELM_MANAGED_BY, "Helm");
      annotations.keySet().removeIf(key -> key.startsWith("meta.helm.sh/"));
      annotations.put("helm.sh/resource-policy", "keep");
    }
    var references = new LinkedHashSet<>(found.ownerReferences());
    ForeignOwnership.controller(actual, desired, claims, policy)
        .ifPresent(
            other -> {
              references.remove(other);
              references.add(
                  new OwnerReference(
                      other.apiVersion(),
                      other.kind(),
                      other.name(),
                      other.uid(),
                      false,
                      other.blockOwnerDeletion()));
            });
    return actual.withMetadata(new Metadata(labels, annotations, references));
  }

  /** Returns the claim that the owner would have had it taken {@code named} over. */
  static Claim claimOn(RbacObject named, Policy policy) {
    var entries = new EnumMap<Claim.Field, Set<String>>(Claim.Field.class);
    entries.put(Claim.Field.LABELS, named.metadata().labels().keySet());
    entries.put(Claim.Field.ANNOTATIONS, named.metadata().annotations().keySet());
    if (named instanceof Binding binding) {
      entries.put(
          Claim.Field.SUBJECTS, binding.subjects().stream().map(Claim::keyOf).collect(toSet()));
    } else if (named instanceof Account account) {
      entries.put(Claim.Field.SECRETS, account.secrets());
      entries.put(Claim.Field.PULL_SECRETS, account.imagePullSecrets());
    }
    return new Claim(
        policy.owner().orElseThrow(),
        policy.subjectMode() == SubjectMode.SHARED,
        entries,
        Map.of(),
        false);
  }
}
