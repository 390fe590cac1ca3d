package io.github.rbacapply.plan;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.model.ObjectKey;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a call has learned about one object, apart from what the cluster holds.
 *
 * @param sentChange the change under which the first write that may have taken effect was sent
 * @param writes those that took effect since anyone else last wrote
 * @param blockedBy what stopped the change. After that the object only revokes.
 * @param unrevoked the losses that have failed
 * @param undeleted the temporary bindings that could not be deleted, and may still lose subjects
 */
record History(
    @Nullable Change sentChange,
    List<Step.Write> writes,
    @Nullable Failure blockedBy,
    Map<AccessStep.Loss, Failure> unrevoked,
    Map<ObjectKey, Failure> undeleted,
    Set<Fact> facts) {
  static final History NONE = new History(null, List.of(), null, Map.of(), Map.of(), Set.of());
  static final History CACHED = NONE.knowing(Fact.CACHED);

  enum Fact {
    /** Only a cache has shown the object. */
    CACHED,
    /** It is no longer as it was last seen, or may not be. */
    STALE,
    /** Admission does not store it as it is sent (7.4). */
    REWRITTEN,
    /** The server will not take the old access and the new together. */
    INDIVISIBLE,

    /** The old binding grants nothing, so it needs no keeper. */
    OLD_ROLE_MISSING
  }

  boolean has(Fact fact) {
    return facts.contains(fact);
  }

  History knowing(Fact fact) {
    return with(Sets.union(facts, Set.of(fact)));
  }

  /** The server has shown the object. */
  History seen() {
    return with(Sets.difference(facts, Set.of(Fact.CACHED, Fact.STALE)));
  }

  History sent(Change change) {
    return new History(
        requireNonNullElse(sentChange, change), writes, blockedBy, unrevoked, undeleted, facts);
  }

  History wrote(Step.Write write) {
    List<Step.Write> all = ImmutableList.<Step.Write>builder().addAll(writes).add(write).build();
    return new History(sentChange, all, blockedBy, unrevoked, undeleted, facts).seen();
  }

  History overtaken() {
    return new History(sentChange, List.of(), blockedBy, unrevoked, undeleted, facts)
        .knowing(Fact.STALE);
  }

  History blocked(Failure cause) {
    return new History(
        sentChange, writes, requireNonNullElse(blockedBy, cause), unrevoked, undeleted, facts);
  }

  History failedToRevoke(Collection<AccessStep.Loss> losses, Failure cause) {
    return new History(
        sentChange, writes, blockedBy, adding(unrevoked, losses, cause), undeleted, facts);
  }

  History failedToDelete(Collection<ObjectKey> keys, Failure cause) {
    return new History(
        sentChange, writes, blockedBy, unrevoked, adding(undeleted, keys, cause), facts);
  }

  /** Returns what went wrong, the cause first. */
  Stream<Failure> failures() {
    return Stream.concat(
        Stream.ofNullable(blockedBy),
        Stream.concat(undeleted.values().stream(), unrevoked.values().stream()));
  }

  private static <K> Map<K, Failure> adding(
      Map<K, Failure> known, Collection<K> keys, Failure cause) {
    var all = new LinkedHashMap<>(known);
    keys.forEach(key -> all.putIfAbsent(key, cause));
    return all;
  }

  private History with(Set<Fact> others) {
    return new History(
        sentChange, writes, blockedBy, unrevoked, undeleted, Sets.immutableEnumSet(others));
  }
}
