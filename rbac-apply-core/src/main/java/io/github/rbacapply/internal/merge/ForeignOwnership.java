package io.github.rbacapply.internal.merge;

import io.github.rbacapply.internal.catalog.OwnerKinds;
import io.github.rbacapply.internal.record.Claim;
import io.github.rbacapply.internal.record.OwnershipRecord;
import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.OwnerReference;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Who, apart from the owners in our record, has a say over an object. */
final class ForeignOwnership {
  private static final String BUILT_IN = "kubernetes.io/bootstrapping";
  private static final String HELM_RELEASE = "meta.helm.sh/release-name";

  private ForeignOwnership() {}

  /** Returns why the object must be left alone, as the rest of a sentence about it. */
  static Optional<String> protection(Metadata actual, Optional<OwnershipRecord> record) {
    // Add-ons copy this label into their manifests. What this library made with it is no built-in.
    if (actual.labels().containsKey(BUILT_IN)
        && record
            .filter(OwnershipRecord::created)
            .filter(ours -> Claim.anyOf(ours.claims(), Claim.Field.LABELS).test(BUILT_IN))
            .isEmpty()) {
      return Optional.of("is labelled as built into Kubernetes");
    }
    if ("false".equals(actual.annotations().get("rbac.authorization.kubernetes.io/autoupdate"))) {
      return Optional.of("has rbac.authorization.kubernetes.io/autoupdate: \"false\"");
    }
    return Optional.empty();
  }

  /**
   * Returns the Helm release or controller that holds the object, unless we name or named it
   * ourselves.
   */
  static Optional<String> holder(
      Metadata actual, Metadata desired, List<Claim> claims, Policy policy) {
    String release = actual.annotations().get(HELM_RELEASE);
    if (release != null
        // Without a record, the input is all that can say that the annotation is our own.
        && !(policy.owner().isEmpty() && release.equals(desired.annotations().get(HELM_RELEASE)))
        && !Claim.anyOf(claims, Claim.Field.ANNOTATIONS).test(HELM_RELEASE)) {
      return Optional.of("Helm release " + Text.quoted(release));
    }
    return actual.ownerReferences().stream()
        .filter(OwnerReference::controller)
        .filter(
            controller -> !Claim.anyOf(claims, Claim.Field.OWNER_REFERENCES).test(controller.uid()))
        .filter(
            controller ->
                Stream.concat(desired.ownerReferences().stream(), policy.ownerReference().stream())
                    .noneMatch(ours -> OwnerKinds.haveSameName(ours, controller)))
        .findFirst()
        .map(
            controller ->
                "its controller " + controller.kind() + " " + Text.quoted(controller.name()));
  }
}
