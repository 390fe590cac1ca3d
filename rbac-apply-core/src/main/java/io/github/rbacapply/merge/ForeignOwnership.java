package io.github.rbacapply.merge;

import io.github.rbacapply.Internal;
import io.github.rbacapply.access.BootstrapPolicy;
import io.github.rbacapply.access.OwnerKinds;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.record.Claim;
import io.github.rbacapply.record.OwnershipRecord;
import io.github.rbacapply.text.Text;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Who, apart from the owners in our record, has a say over an object. */
@Internal
public final class ForeignOwnership {
  private static final String BUILT_IN = "kubernetes.io/bootstrapping";
  private static final String HELM_RELEASE = "meta.helm.sh/release-name";

  /**
   * The labels, annotations and field managers by which tools that keep objects in step are known.
   */
  private static final Map<String, String> TOOLS =
      Map.of(
          "kustomize.toolkit.fluxcd.io/name", "Flux",
          "helm.toolkit.fluxcd.io/name", "Flux",
          "kustomize-controller", "Flux",
          "argocd.argoproj.io/tracking-id", "Argo CD",
          "argocd.argoproj.io/instance", "Argo CD",
          // Its other tracking label, app.kubernetes.io/instance, is on most objects of anyone.
          "argocd-controller", "Argo CD",
          "argocd-application-controller", "Argo CD",
          "olm.owner", "OLM",
          "objectset.rio.cattle.io/hash", "Rancher");

  /** It writes only the rules of an aggregated role, which we leave to it. */
  private static final String AGGREGATION_CONTROLLER = "clusterrole-aggregation-controller";

  private ForeignOwnership() {}

  /** Returns why the object must be left alone, as the rest of a sentence about it (2.9). */
  static Optional<String> protection(
      RbacObject actual, Metadata desired, Optional<OwnershipRecord> record, boolean trustsInput) {
    // Add-ons copy this label into their manifests, for names that Kubernetes does not ship.
    boolean claimed =
        record
            .filter(ours -> Claim.anyOf(ours.claims(), Claim.Field.LABELS).test(BUILT_IN))
            .isPresent();
    if (actual.metadata().labels().containsKey(BUILT_IN)
        && !(claimed && record.get().created())
        && (!(claimed || desired.labels().containsKey(BUILT_IN))
            || BootstrapPolicy.hasNameOf(actual.key()))) {
      return Optional.of("is labelled as built into Kubernetes");
    }
    if (OptOut.isForeign(actual.metadata(), desired, claimsOf(record), trustsInput)) {
      return Optional.of("has " + OptOut.ANNOTATION + ": \"false\"");
    }
    return Optional.empty();
  }

  /** Returns whether this is a namespace's default account, which is never ours to delete (8.4). */
  public static boolean isDefaultAccount(ObjectKey key) {
    return key.kind() == Kind.SERVICE_ACCOUNT && key.name().equals("default");
  }

  /**
   * Names the Helm release, controller or tool that holds the object (4.3). A tool's marks outlast
   * a take-over and are copied from resources, so they do not count on what an owner created.
   */
  static Optional<String> holder(
      Stored actual, Metadata desired, Optional<OwnershipRecord> record, Policy policy) {
    List<Claim> claims = claimsOf(record);
    return helmRelease(actual.object().metadata(), desired, claims, policy)
        .map(release -> "Helm release " + Text.quoted(release))
        .or(
            () ->
                policy.owner().isEmpty() || record.filter(OwnershipRecord::created).isPresent()
                    ? Optional.empty()
                    : tool(actual, desired, claims))
        .or(
            () ->
                controller(actual.object(), desired, claims, policy)
                    .map(
                        other ->
                            "its controller " + other.kind() + " " + Text.quoted(other.name())));
  }

  /** Returns the release that the object names, unless we set that annotation ourselves. */
  static Optional<String> helmRelease(
      Metadata actual, Metadata desired, List<Claim> claims, Policy policy) {
    return Optional.ofNullable(actual.annotations().get(HELM_RELEASE))
        // Without a record, the input is all that can say that the annotation is our own.
        .filter(
            release ->
                policy.owner().isPresent()
                    || !release.equals(desired.annotations().get(HELM_RELEASE)))
        .filter(release -> !Claim.anyOf(claims, Claim.Field.ANNOTATIONS).test(HELM_RELEASE));
  }

  /** Returns the object's controller, unless we name or named it ourselves. */
  static Optional<OwnerReference> controller(
      RbacObject actual, Metadata desired, List<Claim> claims, Policy policy) {
    return actual.metadata().ownerReferences().stream()
        .filter(other -> !TakeOver.isOurResource(other, actual.key(), desired, policy))
        .filter(OwnerReference::controller)
        .filter(other -> !Claim.anyOf(claims, Claim.Field.OWNER_REFERENCES).test(other.uid()))
        .filter(
            other ->
                Stream.concat(desired.ownerReferences().stream(), policy.ownerReference().stream())
                    .noneMatch(ours -> OwnerKinds.haveSameName(ours, other)))
        .findFirst();
  }

  /** Names the tool whose marks the object has, unless we set them ourselves (8.5). */
  static Optional<String> tool(Stored actual, Metadata desired, List<Claim> claims) {
    Metadata found = actual.object().metadata();
    return TOOLS.entrySet().stream()
        .filter(
            tool -> {
              String mark = tool.getKey();
              return actual.appliers().contains(mark)
                  || actual.updaters().contains(mark)
                  || (found.labels().containsKey(mark)
                      && !desired.labels().containsKey(mark)
                      && !Claim.anyOf(claims, Claim.Field.LABELS).test(mark))
                  || (found.annotations().containsKey(mark)
                      && !desired.annotations().containsKey(mark)
                      && !Claim.anyOf(claims, Claim.Field.ANNOTATIONS).test(mark));
            })
        .map(Map.Entry::getValue)
        .min(Comparator.naturalOrder());
  }

  static boolean hasToolAsManager(Stored actual) {
    return !Collections.disjoint(TOOLS.keySet(), actual.appliers())
        || !Collections.disjoint(TOOLS.keySet(), actual.updaters());
  }

  /** Names a field manager that has written the object by server-side apply (8.5). */
  static Optional<String> serverSideApplier(Stored actual) {
    return actual.appliers().stream()
        .filter(manager -> !manager.equals(AGGREGATION_CONTROLLER))
        .findFirst()
        .map(manager -> "the server-side applier " + Text.quoted(manager));
  }

  private static List<Claim> claimsOf(Optional<OwnershipRecord> record) {
    return record.map(OwnershipRecord::claims).orElse(List.of());
  }
}
