package io.github.rbacapply.plan;

import com.google.common.collect.Iterables;
import io.github.rbacapply.Internal;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.record.TemporaryBinding;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What is known of the cluster.
 *
 * @param objects each desired object that could be read, and each other that may be ours
 * @param unread why each of the other desired objects was not read
 * @param unsearched the kinds and namespaces, as keys with no name, where a search failed
 * @param otherRoles roles that are granted but not managed
 * @param notes what else a person should know
 */
@Internal
public record Snapshot(
    Map<ObjectKey, LiveObject> objects,
    Map<ObjectKey, Failure> unread,
    Map<ObjectKey, Failure> unsearched,
    List<Role> otherRoles,
    List<String> notes) {
  /** Returns the snapshot of a cluster that holds {@code actual}, among others that are unknown. */
  public static Snapshot of(ReconcileRequest request, Collection<Stored> actual) {
    return of(request, actual, Set.of());
  }

  /** Returns that snapshot with the {@code unlabelled} objects too, which no label would find. */
  public static Snapshot of(
      ReconcileRequest request, Collection<Stored> actual, Set<ObjectKey> unlabelled) {
    var byKey = new HashMap<ObjectKey, Stored>();
    var objects = new HashMap<ObjectKey, LiveObject>();
    var temporaries = new ArrayList<Stored>();
    List<Selector> searches = request.searches();
    for (Stored stored : actual) {
      byKey.put(stored.key(), stored);
      if (TemporaryBinding.isReservedName(stored.key())) {
        temporaries.add(stored);
      } else if (Iterables.any(
              searches, search -> search.matches(stored.object().metadata().labels()))
          || unlabelled.contains(stored.key())) {
        objects.put(stored.key(), LiveObject.of(stored.key(), stored));
      }
    }
    for (ObjectKey key : request.keysToReadByName()) {
      objects.put(key, LiveObject.of(key, byKey.get(key)));
    }
    Recovery.targetsOf(temporaries, objects.keySet(), request)
        .forEach(key -> objects.put(key, LiveObject.read(key, byKey::get)));

    List<Role> otherRoles =
        actual.stream()
            .filter(stored -> stored.key().kind().isRole() && !objects.containsKey(stored.key()))
            .map(stored -> (Role) stored.object())
            .toList();
    return new Snapshot(
        objects, Map.of(), Map.of(), otherRoles, Recovery.warnings(temporaries, request));
  }

  /** Returns this snapshot with some objects as a later one shows them. */
  public Snapshot updatedBy(Snapshot later) {
    var all = new HashMap<>(objects);
    all.keySet().removeAll(later.unread.keySet());
    all.putAll(later.objects);
    return new Snapshot(all, later.unread, unsearched, otherRoles, notes);
  }

  /** Returns every object that was found, temporary bindings included. */
  public Stream<Stored> found() {
    return objects.values().stream().flatMap(LiveObject::all);
  }
}
