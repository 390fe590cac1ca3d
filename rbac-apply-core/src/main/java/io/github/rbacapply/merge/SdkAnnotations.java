package io.github.rbacapply.merge;

import io.github.rbacapply.Internal;
import io.github.rbacapply.access.OwnerKinds;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.ResourceKey;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The annotations that the Java Operator SDK writes in place of an owner reference (8.8). */
@Internal
public final class SdkAnnotations {
  private static final String NAME = "io.javaoperatorsdk/primary-name";
  private static final String NAMESPACE = "io.javaoperatorsdk/primary-namespace";
  private static final String TYPE = "io.javaoperatorsdk/primary-type";

  private SdkAnnotations() {}

  /** Returns the resource that they name. Without the type, it could be one of any kind. */
  public static Optional<ResourceKey> resourceIn(Map<String, String> annotations) {
    String type = annotations.get(TYPE);
    String name = annotations.get(NAME);
    if (type == null || name == null) {
      return Optional.empty();
    }
    String[] parts = type.split("/", -1); // [group/]version/Kind
    if (parts.length < 2 || parts.length > 3) {
      return Optional.empty();
    }
    String kind = parts[parts.length - 1];
    String group = parts.length == 3 && !parts[0].isEmpty() ? "." + parts[0] : "";
    return ResourceKey.parse(
            String.join("/", kind + group, annotations.getOrDefault(NAMESPACE, ""), name))
        .filter(resource -> resource.kind().equals(kind));
  }

  /**
   * Returns a desired object's annotations, with those that name the resource if a dependent calls.
   * As with the SDK, an owner reference takes their place, unless an earlier release may have done
   * without one.
   */
  static Map<String, String> addedFor(Policy policy, RbacObject desired) {
    Map<String, String> annotations = desired.metadata().annotations();
    OwnerReference resource = policy.ownerReference().orElse(null);
    String namespace = policy.ownerReferenceNamespace();
    boolean isReferred = namespace.isEmpty() || namespace.equals(desired.key().namespace());
    if (resource == null
        || policy.sdkPart().isEmpty()
        || (isReferred && policy.adoption() != Adoption.TAKE_OVER)) {
      return annotations;
    }
    var all = new HashMap<>(annotations);
    String version = resource.apiVersion().substring(resource.apiVersion().indexOf('/') + 1);
    all.put(TYPE, OwnerKinds.groupOf(resource) + "/" + version + "/" + resource.kind());
    all.put(NAME, resource.name());
    all.compute(NAMESPACE, (key, given) -> namespace.isEmpty() ? null : namespace);
    return all;
  }
}
