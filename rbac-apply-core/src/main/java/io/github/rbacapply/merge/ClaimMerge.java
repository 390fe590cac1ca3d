package io.github.rbacapply.merge;

import static io.github.rbacapply.merge.ClaimMerge.Treatment.ADOPT;
import static io.github.rbacapply.merge.ClaimMerge.Treatment.CLAIM;
import static io.github.rbacapply.merge.ClaimMerge.Treatment.LEAVE;
import static io.github.rbacapply.merge.ClaimMerge.Treatment.REMOVE;
import static io.github.rbacapply.merge.ClaimMerge.Treatment.SET;
import static io.github.rbacapply.merge.ClaimMerge.Treatment.YIELD;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.github.rbacapply.record.Claim;
import io.github.rbacapply.text.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Merges a field that several writers add entries to, such as labels or subjects, and says which
 * entries are then ours.
 *
 * <p>An entry is ours while we declare it, and goes when we no longer do. One that was there before
 * is recorded as such, and stays when we leave the object. What we never declared is never removed.
 */
record ClaimMerge(Ownership ownership, boolean onlyAdds) {
  /** What is done with one entry. */
  enum Treatment {
    /** It gets the desired value, and is ours. */
    SET,
    /** It stays as it is, and is ours. */
    CLAIM,
    /** It stays as it is, and is ours, but was there before. */
    ADOPT,
    /** It stays as it is, and is not ours. */
    LEAVE,
    /**
     * As LEAVE, with a note. Overwriting would start a fight, and dropping our claim lets the last
     * owner to want a change make it.
     */
    YIELD,
    REMOVE
  }

  /** The table: a row for how an entry compares, and a column for who claims it. */
  private enum Row {
    // nobody, we alone, we and other owners, other owners alone, a writer outside this library
    MISSING(SET, SET, SET, SET, SET),
    EQUAL(ADOPT, CLAIM, CLAIM, CLAIM, LEAVE),
    DIFFERENT(SET, SET, YIELD, YIELD, YIELD),

    UNDESIRED(LEAVE, REMOVE, LEAVE, LEAVE, LEAVE),
    UNDESIRED_WHILE_ONLY_ADDING(LEAVE, CLAIM, CLAIM, LEAVE, LEAVE);

    private final Treatment ofNobodys;
    private final Treatment ofOurs;
    private final Treatment ofShared;
    private final Treatment ofTheirs;
    private final Treatment ofForeign;

    Row(Treatment nobodys, Treatment ours, Treatment shared, Treatment theirs, Treatment foreign) {
      ofNobodys = nobodys;
      ofOurs = ours;
      ofShared = shared;
      ofTheirs = theirs;
      ofForeign = foreign;
    }

    Treatment treatment(boolean ours, boolean theirs, boolean foreign) {
      if (ours) {
        return theirs ? ofShared : ofOurs;
      }
      return theirs ? ofTheirs : foreign ? ofForeign : ofNobodys;
    }
  }

  <V> MergeResult<Map<String, V>> merge(
      Claim.Field field, Map<String, V> desired, Map<String, V> actual) {
    Predicate<String> ours = Claim.anyOf(ownership.ours(), field);
    Predicate<String> theirs = Claim.anyOf(ownership.theirs(), field);
    // A subject that no owner claims is a grant that someone made by hand (4.9).
    boolean foreign =
        ownership.foreignOwner().isPresent()
            || (field == Claim.Field.SUBJECTS && !ownership.takesOver());
    var foundThere = new HashSet<String>();
    Iterables.concat(ownership.ours(), ownership.theirs())
        .forEach(claim -> foundThere.addAll(claim.preexisting().getOrDefault(field, Set.of())));

    var merged = new LinkedHashMap<>(actual);
    var claimed = new HashSet<String>();
    var preexisting = new HashSet<String>();
    var notes = new ArrayList<String>();
    for (String key : Sets.union(desired.keySet(), actual.keySet())) {
      Row row = row(desired.get(key), actual.get(key));
      switch (row.treatment(ours.test(key), theirs.test(key), foreign)) {
        case SET -> {
          merged.put(key, desired.get(key));
          claimed.add(key);
        }
        case CLAIM -> (foundThere.contains(key) ? preexisting : claimed).add(key);
        case ADOPT -> preexisting.add(key);
        case LEAVE -> {}
        case YIELD ->
            notes.add(
                Text.quoted(key) + " keeps the value that " + ownership.others() + " gave it.");
        case REMOVE -> merged.remove(key);
      }
    }
    // To a caller that takes over, what was there before is its own earlier work.
    return ownership.takesOver()
        ? new MergeResult<>(
            merged, Map.of(field, Sets.union(claimed, preexisting)), Map.of(), notes)
        : new MergeResult<>(merged, Map.of(field, claimed), Map.of(field, preexisting), notes);
  }

  /** Merges a list, whose entries are claimed under {@code keyOf}. */
  <V> MergeResult<Set<V>> merge(
      Claim.Field field, Set<V> desired, Set<V> actual, Function<V, String> keyOf) {
    var byKey = merge(field, index(desired, keyOf), index(actual, keyOf));
    return MergeResult.of(ImmutableSet.copyOf(byKey.value().values()), byKey);
  }

  private Row row(@Nullable Object desired, @Nullable Object actual) {
    if (actual == null) {
      return Row.MISSING;
    }
    if (actual.equals(desired)) {
      return Row.EQUAL;
    }
    if (desired != null) {
      return Row.DIFFERENT;
    }
    return onlyAdds ? Row.UNDESIRED_WHILE_ONLY_ADDING : Row.UNDESIRED;
  }

  private static <V> Map<String, V> index(Set<V> values, Function<V, String> keyOf) {
    var byKey = new LinkedHashMap<String, V>();
    values.forEach(value -> byKey.put(keyOf.apply(value), value));
    return byKey;
  }
}
