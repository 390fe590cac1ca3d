package io.github.rbacapply.record;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Sets;
import io.github.rbacapply.Internal;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.text.Digest;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * What one owner declares on an object, and so may take away again.
 *
 * @param owner the owner
 * @param shared whether it applied in shared mode
 * @param entries the keys that it set, by field
 * @param preexisting the keys that it declares but found there. They go if it stops declaring them,
 *     and stay if it leaves the object.
 * @param allSubjects whether every subject is its own, which spares listing them
 */
@Internal
public record Claim(
    Owner owner,
    boolean shared,
    Map<Field, Set<String>> entries,
    Map<Field, Set<String>> preexisting,
    boolean allSubjects) {

  /** A part of an object that several writers can add entries to. */
  public enum Field {
    LABELS("labels"),
    ANNOTATIONS("annotations"),
    OWNER_REFERENCES("ownerReferences"),
    SECRETS("secrets"),
    PULL_SECRETS("imagePullSecrets"),
    SUBJECTS("subjects"),
    /** The top-level fields that may be left unset. */
    FIELDS("fields"),
    /**
     * No field of the object: the part of the owner that desires it, unless that is the main one.
     */
    PART("part");

    final String spelling;

    Field(String spelling) {
      this.spelling = spelling;
    }
  }

  /** Creates the claim, with each key once and without the fields that have none. */
  public Claim {
    preexisting = sorted(preexisting, entries);
    entries = sorted(entries, Map.of());
  }

  /** Returns the key under which a subject is claimed: a hash, so that long names fit. */
  public static String keyOf(Subject subject) {
    return Digest.of(subject.type().toString(), subject.namespace(), subject.name());
  }

  /** Returns a test for whether any of {@code claims} has a key in {@code field}. */
  public static Predicate<String> anyOf(List<Claim> claims, Field field) {
    var keys = new HashSet<String>();
    for (Claim claim : claims) {
      if (field == Field.SUBJECTS && claim.allSubjects) {
        return key -> true;
      }
      keys.addAll(claim.entries.getOrDefault(field, Set.of()));
      keys.addAll(claim.preexisting.getOrDefault(field, Set.of()));
    }
    return keys::contains;
  }

  /**
   * Returns this claim with "every subject" spelled out, as it must be once another owner joins.
   */
  public Claim listing(Set<Subject> subjects) {
    if (!allSubjects) {
      return this;
    }
    var listed = new HashMap<>(entries);
    listed.put(Field.SUBJECTS, subjects.stream().map(Claim::keyOf).collect(toSet()));
    return new Claim(owner, shared, listed, preexisting, false);
  }

  /** Returns the part of the owner that desires the object; empty for the main one. */
  String part() {
    return entries.getOrDefault(Field.PART, Set.of()).stream().findFirst().orElse("");
  }

  public Claim withoutPreexisting() {
    return new Claim(owner, shared, entries, Map.of(), allSubjects);
  }

  private static Map<Field, Set<String>> sorted(
      Map<Field, Set<String>> keys, Map<Field, Set<String>> except) {
    var filled = new EnumMap<Field, Set<String>>(Field.class);
    for (var field : keys.entrySet()) {
      Set<String> excepted = except.get(field.getKey());
      Set<String> left =
          excepted == null ? field.getValue() : Sets.difference(field.getValue(), excepted);
      if (!left.isEmpty()) {
        filled.put(field.getKey(), ImmutableSortedSet.copyOf(left));
      }
    }
    return Collections.unmodifiableMap(filled);
  }
}
