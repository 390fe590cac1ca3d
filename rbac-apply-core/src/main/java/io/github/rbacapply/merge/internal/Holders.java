package io.github.rbacapply.merge.internal;

import io.github.rbacapply.internal.record.Claim;
import io.github.rbacapply.internal.record.Marks;
import io.github.rbacapply.internal.record.OwnershipRecord;
import io.github.rbacapply.internal.record.Reading;
import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.OwnerReference;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Who, apart from the owners in our record, has a say over an object. */
final class Holders {
  private static final String BUILT_IN = "kubernetes.io/bootstrapping";
  private static final String HELM_RELEASE = "meta.helm.sh/release-name";

  private Holders() {}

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
  static Optional<String> outsider(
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
                    .noneMatch(ours -> sameName(ours, controller)))
        .findFirst()
        .map(
            controller ->
                "its controller " + controller.kind() + " " + Text.quoted(controller.name()));
  }

  /** Returns whether both refer to one object, or to an object and its namesake made later. */
  static boolean sameName(OwnerReference one, OwnerReference other) {
    return one.kind().equals(other.kind())
        && one.name().equals(other.name())
        && group(one).equals(group(other));
  }

  /** Returns whether {@code other} is an instance of our manager that the caller says is gone. */
  static boolean isGone(Owner other, Policy policy) {
    return !other.instance().isEmpty()
        && policy
            .owner()
            .filter(us -> us.manager().equals(other.manager()) && !us.equals(other))
            .isPresent()
        && policy.liveInstances().filter(exists -> !exists.test(other.instance())).isPresent();
  }

  /** Returns whether what {@code other} holds is ours to change. */
  static boolean isUsOrGone(Owner other, Policy policy) {
    return policy.owner().filter(other::equals).isPresent() || isGone(other, policy);
  }

  /** Returns the refusal for a record that is damaged or newer. */
  static Failure unreadable(ObjectKey key, Reading.State state) {
    return Failures.of(
        Reason.UNREADABLE_RECORD,
        key
            + (state == Reading.State.NEWER
                ? " was left alone: a later release of rbac-apply wrote its record. Upgrade this program."
                : " was left alone: its annotation "
                    + Marks.OWNERSHIP
                    + " is damaged. Restore it, adopt the object by force, or delete the object by hand."));
  }

  static String group(OwnerReference reference) {
    return reference.apiVersion().substring(0, Math.max(0, reference.apiVersion().indexOf('/')));
  }
}
