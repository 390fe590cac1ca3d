package io.github.rbacapply.merge.internal;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import io.github.rbacapply.internal.record.Claim;
import io.github.rbacapply.internal.record.Claim.Field;
import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.Subject;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Merges the parts of one object that several writers add to, and collects our claim on them.
 *
 * <p>An entry is ours if we put it there, or if we want it and another owner put it there. One that
 * was there by hand is nobody's, and so is never removed.
 */
final class Entries {
  /** How much of a merge to make. */
  enum Extent {
    WHOLE,
    /** Only the additions: the first half of a change whose removals must wait. */
    ADDITIONS
  }

  private final Tenure tenure;
  private final Extent extent;
  private final Map<Field, Set<String>> claimed = new EnumMap<>(Field.class);
  private final List<String> notes = new ArrayList<>();

  Entries(Tenure tenure, Extent extent) {
    this.tenure = tenure;
    this.extent = extent;
  }

  Map<Field, Set<String>> claimed() {
    return claimed;
  }

  List<String> notes() {
    return notes;
  }

  Metadata metadata(Metadata desired, Metadata actual) {
    return new Metadata(
        merge(Field.LABELS, desired.labels(), actual.labels(), extent),
        merge(Field.ANNOTATIONS, desired.annotations(), actual.annotations(), extent),
        // Never both old and new: the server accepts only one controller.
        values(
            Field.OWNER_REFERENCES,
            desired.ownerReferences(),
            actual.ownerReferences(),
            OwnerReference::uid,
            Extent.WHOLE));
  }

  Set<String> names(Field field, Set<String> desired, Set<String> actual) {
    return values(field, desired, actual, name -> name, extent);
  }

  /** Adds the missing subjects, and removes those of ours that nobody wants any more. */
  Set<Subject> sharedSubjects(Set<Subject> desired, Set<Subject> actual) {
    return values(Field.SUBJECTS, desired, actual, Claim::keyOf, extent);
  }

  /** Adds the missing subjects. */
  Set<Subject> additiveSubjects(Set<Subject> desired, Set<Subject> actual) {
    return values(Field.SUBJECTS, desired, actual, Claim::keyOf, Extent.ADDITIONS);
  }

  /** Leaves the desired subjects, all of them ours, and those that other owners claim. */
  Set<Subject> exactSubjects(Set<Subject> desired, Set<Subject> actual) {
    Predicate<String> theirs = Claim.anyOf(tenure.theirs(), Field.SUBJECTS);
    Set<Subject> result =
        extent == Extent.ADDITIONS
            ? additiveSubjects(desired, actual)
            : Sets.union(
                desired,
                Sets.filter(
                    actual,
                    subject -> !desired.contains(subject) && theirs.test(Claim.keyOf(subject))));
    desired.forEach(subject -> keys(Field.SUBJECTS).add(Claim.keyOf(subject)));
    return result;
  }

  private <V> Set<V> values(
      Field field, Set<V> desired, Set<V> actual, Function<V, String> keyOf, Extent reach) {
    return ImmutableSet.copyOf(
        merge(field, index(desired, keyOf), index(actual, keyOf), reach).values());
  }

  private <V> Map<String, V> merge(
      Field field, Map<String, V> desired, Map<String, V> actual, Extent reach) {
    if (desired.isEmpty()
        && tenure.ours().stream()
            .noneMatch(claim -> claim.allSubjects() || claim.entries().containsKey(field))) {
      return actual;
    }
    Predicate<String> ours = Claim.anyOf(tenure.ours(), field);
    Predicate<String> theirs = Claim.anyOf(tenure.theirs(), field);
    Set<String> claims = keys(field);
    var result = new LinkedHashMap<>(actual);
    for (String key : actual.keySet()) {
      if (ours.test(key)) {
        if (desired.containsKey(key) || reach == Extent.ADDITIONS) {
          claims.add(key);
        } else if (!theirs.test(key)) {
          result.remove(key);
        }
      }
    }
    desired.forEach(
        (key, value) -> {
          V found = actual.get(key);
          if (value.equals(found)) {
            if (theirs.test(key)) {
              claims.add(key);
            }
          } else if (found != null
              && (theirs.test(key) || (tenure.outsider().isPresent() && !ours.test(key)))) {
            // Overwriting would start a fight. Dropping our claim lets the last to want a change
            // make it.
            claims.remove(key);
            notes.add(Text.quoted(key) + " keeps the value that " + tenure.others() + " gave it.");
          } else if (found == null || reach == Extent.WHOLE) {
            result.put(key, value);
            claims.add(key);
          }
        });
    return result;
  }

  private Set<String> keys(Field field) {
    return claimed.computeIfAbsent(field, unused -> new HashSet<>());
  }

  private static <V> Map<String, V> index(Set<V> values, Function<V, String> keyOf) {
    var byKey = new LinkedHashMap<String, V>();
    values.forEach(value -> byKey.put(keyOf.apply(value), value));
    return byKey;
  }
}
