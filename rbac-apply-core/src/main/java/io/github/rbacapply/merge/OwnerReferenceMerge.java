package io.github.rbacapply.merge;

import com.google.common.collect.Lists;
import io.github.rbacapply.access.OwnerKinds;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.ResourceKey;
import io.github.rbacapply.record.Claim;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Decides which of the wanted owner references an object gets (4.12). A wrong one has the garbage
 * collector delete the object.
 *
 * @param granted the references to set
 * @param kept the object's references, with an earlier namesake's exchanged for the granted one
 * @param notes why each of the others was withheld
 */
record OwnerReferenceMerge(
    Set<OwnerReference> granted, Set<OwnerReference> kept, List<String> notes) {

  static OwnerReferenceMerge of(
      RbacObject desired, Set<OwnerReference> actual, Ownership ownership, Policy policy) {
    // The policy's reference takes the place of one to the same owner on the desired object.
    var wanted = new LinkedHashMap<String, OwnerReference>();
    desired
        .metadata()
        .ownerReferences()
        .forEach(reference -> wanted.put(reference.uid(), reference));
    policy.ownerReference().ifPresent(reference -> wanted.put(reference.uid(), reference));

    var granted = new LinkedHashSet<OwnerReference>();
    var kept = new LinkedHashSet<>(actual);
    var notes = new ArrayList<String>();
    Predicate<String> ours = Claim.anyOf(ownership.ours(), Claim.Field.OWNER_REFERENCES);
    Predicate<String> put =
        Claim.anyOf(
            Lists.transform(ownership.ours(), Claim::withoutPreexisting),
            Claim.Field.OWNER_REFERENCES);
    for (OwnerReference reference : wanted.values()) {
      // What is taken over is ours at once, so a reference that we would withdraw goes now.
      if (ownership.takesOver() && mustOutliveItsOwner(desired.key(), ownership)) {
        kept.removeIf(found -> OwnerKinds.haveSameName(found, reference));
      }
      // A reference that is there already puts the object in no new danger.
      OwnerReference present =
          kept.stream()
              .filter(found -> OwnerKinds.haveSameName(found, reference))
              .filter(
                  found ->
                      !(put.test(found.uid()) && mustOutliveItsOwner(desired.key(), ownership)))
              .findFirst()
              .orElse(null);
      boolean secondController =
          reference.controller()
              && Stream.concat(
                      granted.stream(), actual.stream().filter(found -> !ours.test(found.uid())))
                  .anyMatch(
                      other -> other.controller() && !OwnerKinds.haveSameName(other, reference));
      Optional<String> obstacle =
          otherNamespace(reference, desired.key(), policy)
              .or(
                  () ->
                      present == null
                          ? obstacle(reference, desired, ownership, policy)
                          : Optional.empty())
              .or(
                  () ->
                      Optional.of("the object has another controller")
                          .filter(
                              why ->
                                  secondController
                                      && (present == null
                                          || !present.uid().equals(reference.uid()))));
      if (obstacle.isPresent()) {
        boolean stays = present != null && !ours.test(present.uid());
        notes.add(
            "No owner reference to %s %s is set: %s.%s"
                .formatted(
                    reference.kind(),
                    reference.name(),
                    obstacle.get(),
                    stays ? " The one that it has stays." : ""));
      } else if (present == null) {
        granted.add(reference);
      } else {
        // A reference that was there before us stays as it is spelled, and outlasts a release.
        boolean foundThere =
            !ownership.created() && policy.owner().isPresent() && !put.test(present.uid());
        boolean sameOwner = present.uid().equals(reference.uid());
        OwnerReference next = sameOwner && (foundThere || secondController) ? present : reference;
        if (!sameOwner) {
          kept.remove(present);
          if (foundThere) {
            kept.add(next);
          }
        }
        granted.add(next);
      }
    }
    return new OwnerReferenceMerge(granted, kept, notes);
  }

  /** The policy, or an owner made from a resource, says where that resource lives. */
  private static Optional<String> otherNamespace(
      OwnerReference reference, ObjectKey key, Policy policy) {
    return policy
        .ownerReference()
        .filter(given -> given.uid().equals(reference.uid()))
        .map(given -> policy.ownerReferenceNamespace())
        .or(() -> TakeOver.resourceNamedBy(reference, policy).map(ResourceKey::namespace))
        .filter(home -> !home.isEmpty() && !home.equals(key.namespace()))
        .map(home -> "Kubernetes honours one only within the owner's namespace, " + home);
  }

  private static Optional<String> obstacle(
      OwnerReference reference, RbacObject desired, Ownership ownership, Policy policy) {
    if (policy.subjectMode() == SubjectMode.SHARED || ownership.isShared()) {
      return Optional.of("the object is shared, and would be deleted with one of its owners");
    }
    if (ForeignOwnership.isDefaultAccount(desired.key())) {
      return Optional.of("a namespace's default account must not be deleted with the owner");
    }
    if (!desired.key().kind().isNamespaced() && OwnerKinds.isBuiltInAndNamespaced(reference)) {
      return Optional.of("Kubernetes does not let a namespaced object own a cluster-scoped one");
    }
    if (!ownership.created()
        && (policy.owner().isPresent()
            || !desired.metadata().ownerReferences().contains(reference))) {
      return Optional.of("the object was adopted, and would be deleted with the owner");
    }
    return Optional.empty();
  }

  private static boolean mustOutliveItsOwner(ObjectKey key, Ownership ownership) {
    return ownership.isShared() || ForeignOwnership.isDefaultAccount(key);
  }
}
