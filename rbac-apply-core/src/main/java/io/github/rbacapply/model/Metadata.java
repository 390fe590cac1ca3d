package io.github.rbacapply.model;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The metadata that a writer chooses. What the server sets is in {@link Stored}.
 *
 * @param labels the labels
 * @param annotations the annotations
 * @param ownerReferences the owner references
 */
public record Metadata(
    Map<String, String> labels,
    Map<String, String> annotations,
    Set<OwnerReference> ownerReferences) {
  /** No labels, annotations or owner references. */
  public static final Metadata NONE = new Metadata(Map.of(), Map.of(), Set.of());

  /** Creates the metadata. */
  public Metadata {
    labels = ImmutableSortedMap.copyOf(labels);
    annotations = ImmutableSortedMap.copyOf(annotations);
    ownerReferences = ImmutableSet.copyOf(ownerReferences);
  }

  /** Returns this metadata with a label set. */
  public Metadata withLabel(String key, String value) {
    return new Metadata(with(labels, key, value), annotations, ownerReferences);
  }

  /** Returns this metadata with an annotation set. */
  public Metadata withAnnotation(String key, String value) {
    return new Metadata(labels, with(annotations, key, value), ownerReferences);
  }

  private static Map<String, String> with(Map<String, String> map, String key, String value) {
    return ImmutableMap.<String, String>builder().putAll(map).put(key, value).buildKeepingLast();
  }

  // Written out for speed, as in ObjectKey.
  @Override
  public boolean equals(@Nullable Object other) {
    return other == this
        || (other instanceof Metadata that
            && labels.equals(that.labels)
            && annotations.equals(that.annotations)
            && ownerReferences.equals(that.ownerReferences));
  }

  @Override
  public int hashCode() {
    return Objects.hash(labels, annotations, ownerReferences);
  }
}
