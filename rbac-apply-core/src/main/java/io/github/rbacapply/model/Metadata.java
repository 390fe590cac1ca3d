package io.github.rbacapply.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedMap;
import java.util.Map;
import java.util.Set;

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

  /** The most bytes that the server accepts in an object's annotations, keys included. */
  public static final int ANNOTATION_LIMIT = 262_144;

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

  /** Returns the size that counts towards {@link #ANNOTATION_LIMIT}. */
  public long annotationBytes() {
    return annotations.entrySet().stream()
        .mapToLong(
            entry ->
                (long) entry.getKey().getBytes(UTF_8).length
                    + entry.getValue().getBytes(UTF_8).length)
        .sum();
  }

  private static Map<String, String> with(Map<String, String> map, String key, String value) {
    return ImmutableMap.<String, String>builder().putAll(map).put(key, value).buildKeepingLast();
  }
}
