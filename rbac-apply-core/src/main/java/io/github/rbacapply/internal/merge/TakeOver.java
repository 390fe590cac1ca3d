package io.github.rbacapply.internal.merge;

import static java.util.stream.Collectors.toSet;

import io.github.rbacapply.internal.record.Claim;
import io.github.rbacapply.merge.Adoption;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.RbacObject;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes an object that an earlier installation left ours, as if we had created it (section 8). */
final class TakeOver {
  private static final String HELM_MANAGED_BY = "app.kubernetes.io/managed-by";

  private TakeOver() {}

  /** Returns whether the caller says that {@code actual} is its own, whoever made it. */
  static boolean isAskedFor(RbacObject actual, Policy policy) {
    return policy.adoption() == Adoption.TAKE_OVER || matchesSelector(actual, policy);
  }

  static boolean matchesSelector(RbacObject actual, Policy policy) {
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
    ForeignOwnership.controller(found, desired, claims, policy)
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
