package io.github.rbacapply.merge;

import com.google.common.collect.Sets;
import io.github.rbacapply.record.Claim;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What merging an object, or a part of one, comes to.
 *
 * @param value the merged object or part
 * @param claimed the keys in it that the owner put there, by field
 * @param preexisting the keys that the owner declares but found there, by field
 * @param notes what a person should know
 */
record MergeResult<T>(
    T value,
    Map<Claim.Field, Set<String>> claimed,
    Map<Claim.Field, Set<String>> preexisting,
    List<String> notes) {
  /** Returns a value that was built from {@code parts}, with all their claims and notes. */
  static <T> MergeResult<T> of(T value, MergeResult<?>... parts) {
    var claimed = new EnumMap<Claim.Field, Set<String>>(Claim.Field.class);
    var preexisting = new EnumMap<Claim.Field, Set<String>>(Claim.Field.class);
    var notes = new ArrayList<String>();
    for (MergeResult<?> part : parts) {
      part.claimed.forEach((field, keys) -> claimed.merge(field, keys, Sets::union));
      part.preexisting.forEach((field, keys) -> preexisting.merge(field, keys, Sets::union));
      notes.addAll(part.notes);
    }
    return new MergeResult<>(value, claimed, preexisting, notes);
  }

  static <T> MergeResult<T> noting(T value, List<String> notes) {
    return new MergeResult<>(value, Map.of(), Map.of(), notes);
  }
}
