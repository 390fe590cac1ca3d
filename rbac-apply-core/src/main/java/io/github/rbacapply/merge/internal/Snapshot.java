package io.github.rbacapply.merge.internal;

import io.github.rbacapply.internal.record.Marks;
import io.github.rbacapply.internal.record.Temporary;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * What is known of the cluster.
 *
 * @param sites each desired object that could be read, and each other that may be ours
 * @param unread why each of the other desired objects was not read
 * @param searchFailures where the search for our objects failed
 * @param otherRoles roles that are granted but not managed
 * @param notes what else a person should know
 */
public record Snapshot(
    Map<ObjectKey, Site> sites,
    Map<ObjectKey, Failure> unread,
    List<Failure> searchFailures,
    List<Role> otherRoles,
    List<String> notes) {
  /**
   * Returns the snapshot of a cluster that holds {@code actual}, among other objects that are
   * unknown.
   */
  public static Snapshot of(Goal goal, Collection<Stored> actual) {
    var found = new HashMap<ObjectKey, Stored>();
    actual.forEach(stored -> found.put(stored.key(), stored));
    var sites = new HashMap<ObjectKey, Site>();
    goal.desired()
        .objects()
        .forEach(object -> sites.put(object.key(), Site.of(object.key(), found.get(object.key()))));
    goal.searchLabel()
        .ifPresent(
            label ->
                actual.stream()
                    .filter(
                        stored ->
                            stored.object().metadata().labels().containsKey(label)
                                && !looksTemporary(stored))
                    .forEach(stored -> sites.put(stored.key(), Site.of(stored.key(), stored))));

    var notes = new ArrayList<String>();
    List<Stored> temporaries = actual.stream().filter(Snapshot::looksTemporary).toList();
    for (ObjectKey key : targetsOf(temporaries, sites.keySet(), goal, notes)) {
      Site site = Site.of(key, found.get(key));
      for (ObjectKey temporary : Temporary.keys(key)) {
        site = site.with(temporary, found.get(temporary));
      }
      sites.put(key, site);
    }
    List<Role> otherRoles =
        actual.stream()
            .filter(stored -> stored.key().kind().isRole() && !sites.containsKey(stored.key()))
            .map(stored -> (Role) stored.object())
            .toList();
    return new Snapshot(sites, Map.of(), List.of(), otherRoles, notes);
  }

  /** Returns whether {@code stored} has the name of a temporary binding. */
  public static boolean looksTemporary(Stored stored) {
    return stored.key().kind().isBinding()
        && stored.key().name().startsWith(Marks.TEMPORARY_PREFIX);
  }

  /**
   * Returns the bindings whose unfinished replace concerns this call, and notes each record that
   * cannot be read.
   */
  public static Set<ObjectKey> targetsOf(
      Collection<Stored> temporaries, Set<ObjectKey> managed, Goal goal, List<String> notes) {
    var targets = new TreeSet<ObjectKey>();
    var unreadable = new TreeSet<ObjectKey>();
    for (Stored stored : temporaries) {
      Temporary temporary = Temporary.read(stored).value().orElse(null);
      if (temporary == null) {
        unreadable.add(stored.key());
      } else if (goal.desired().find(temporary.target()).isPresent() || goal.tidies(temporary)) {
        targets.add(temporary.target());
      }
    }
    if (!unreadable.isEmpty()) {
      managed.stream()
          .filter(
              key ->
                  key.kind().isBinding() && !Collections.disjoint(Temporary.keys(key), unreadable))
          .forEach(targets::add);
      unreadable.forEach(
          key ->
              notes.add(
                  key
                      + " looks temporary, but its record is damaged, copied or from a later release."
                      + " It was left alone and still grants its role."));
    }
    return targets;
  }
}
