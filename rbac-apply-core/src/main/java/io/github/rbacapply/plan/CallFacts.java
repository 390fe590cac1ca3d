package io.github.rbacapply.plan;

import com.google.common.collect.ImmutableList;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Gone;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import java.util.List;
import java.util.Map;

/**
 * What a call has learned that is not about one object.
 *
 * @param unsearched the kinds and namespaces, as keys with no name, where a search failed
 * @param failures what else failed
 * @param suspects the cached objects that must be read whatever the order needs
 * @param doubts what the server has been asked about
 * @param hasSurveyed whether the caller's own access has been set apart
 * @param hasWritten whether any object has had a turn
 */
record CallFacts(
    Map<ObjectKey, Failure> unsearched,
    List<Failure> failures,
    List<String> notes,
    List<Role> otherRoles,
    Caller caller,
    List<ObjectKey> suspects,
    List<Gone> doubts,
    boolean hasSurveyed,
    boolean hasWritten) {
  static CallFacts of(Snapshot snapshot, List<ObjectKey> suspects) {
    return new CallFacts(
        snapshot.unsearched(),
        List.of(),
        snapshot.notes(),
        snapshot.otherRoles(),
        Caller.NOT_ASKED,
        suspects,
        List.of(),
        false,
        false);
  }

  CallFacts with(Caller known) {
    return new CallFacts(
        unsearched, failures, notes, otherRoles, known, suspects, doubts, hasSurveyed, hasWritten);
  }

  CallFacts withNoSuspects() {
    return new CallFacts(
        unsearched,
        failures,
        notes,
        otherRoles,
        caller,
        List.of(),
        doubts,
        hasSurveyed,
        hasWritten);
  }

  CallFacts surveyed(List<Failure> more) {
    return new CallFacts(
        unsearched,
        both(failures, more),
        notes,
        otherRoles,
        caller,
        suspects,
        doubts,
        true,
        hasWritten);
  }

  CallFacts asked(List<Gone> about, List<Failure> more) {
    return new CallFacts(
        unsearched,
        both(failures, more),
        notes,
        otherRoles,
        caller,
        suspects,
        both(doubts, about),
        hasSurveyed,
        hasWritten);
  }

  CallFacts searchedAgain(Snapshot snapshot) {
    return new CallFacts(
        snapshot.unsearched(),
        failures,
        both(notes, snapshot.notes()),
        otherRoles,
        caller,
        suspects,
        doubts,
        false,
        false);
  }

  CallFacts writing(List<String> allNotes) {
    return new CallFacts(
        unsearched, failures, allNotes, otherRoles, caller, suspects, doubts, hasSurveyed, true);
  }

  private static <T> List<T> both(List<T> first, List<T> second) {
    return ImmutableList.<T>builder().addAll(first).addAll(second).build();
  }
}
