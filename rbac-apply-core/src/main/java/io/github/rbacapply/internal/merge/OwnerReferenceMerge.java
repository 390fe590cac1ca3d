package io.github.rbacapply.internal.merge;

import io.github.rbacapply.internal.catalog.OwnerKinds;
import io.github.rbacapply.internal.record.Claim;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.RbacObject;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Decides which of the wanted owner references an object gets. A wrong one has the garbage
 * collector delete the object.
 *
 * @param granted the references to set
 * @param kept the object's references, without those to an earlier namesake of a granted owner
 * @param notes why each of the others was withheld
 */
record OwnerReferenceMerge(
    Set<OwnerReference> granted, Set<OwnerReference> kept, List<String> notes) {
  static OwnerReferenceMerge of(
      RbacObject desired, Set<OwnerReference> actual, Ownership ownership, Policy policy) {
    var wanted = new LinkedHashSet<>(desired.metadata().ownerReferences());
    var notes = new ArrayList<String>();
    policy
        .ownerReference()
        .ifPresent(
            reference -> {
              String home = policy.ownerReferenceNamespace();
              if (home.isEmpty() || home.equals(desired.key().namespace())) {
                wanted.add(reference);
              } else {
                notes.add(
                    withheld(
                        reference,
                        "Kubernetes honours one only within the owner's namespace, " + home));
              }
            });

    var granted = new LinkedHashSet<OwnerReference>();
    var kept = new LinkedHashSet<>(actual);
    Predicate<String> ours = Claim.anyOf(ownership.ours(), Claim.Field.OWNER_REFERENCES);
    for (OwnerReference reference : wanted) {
      boolean present =
          actual.stream().anyMatch(found -> OwnerKinds.haveSameName(found, reference));
      if (present && !(ownership.isShared() && ours.test(reference.uid()))) {
        kept.removeIf(
            found ->
                OwnerKinds.haveSameName(found, reference) && !found.uid().equals(reference.uid()));
        granted.add(reference);
      } else if (policy.subjectMode() == SubjectMode.SHARED || ownership.isShared()) {
        notes.add(
            withheld(
                reference, "the object is shared, and would be deleted with one of its owners"));
      } else if (!desired.key().kind().isNamespaced()
          && OwnerKinds.isBuiltInAndNamespaced(reference)) {
        notes.add(
            withheld(
                reference, "Kubernetes does not let a namespaced object own a cluster-scoped one"));
      } else if (!ownership.created()
          && (policy.owner().isPresent()
              || !desired.metadata().ownerReferences().contains(reference))) {
        notes.add(
            withheld(reference, "the object was adopted, and would be deleted with the owner"));
      } else if (reference.controller()
          && Stream.concat(
                  granted.stream(), actual.stream().filter(found -> !ours.test(found.uid())))
              .anyMatch(OwnerReference::controller)) {
        notes.add(withheld(reference, "the object has another controller"));
      } else {
        granted.add(reference);
      }
    }
    return new OwnerReferenceMerge(granted, kept, notes);
  }

  private static String withheld(OwnerReference reference, String why) {
    return "No owner reference to %s %s is set: %s."
        .formatted(reference.kind(), reference.name(), why);
  }
}
