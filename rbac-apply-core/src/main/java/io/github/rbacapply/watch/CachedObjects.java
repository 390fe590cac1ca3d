package io.github.rbacapply.watch;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.rbacapply.Internal;
import io.github.rbacapply.cluster.ListScope;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.SdkPart;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.plan.ReconcileRequest;
import io.github.rbacapply.record.NamedOwners;
import io.github.rbacapply.record.ReservedKeys;
import io.github.rbacapply.record.SharedUpdate;
import io.github.rbacapply.record.TemporaryBinding;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The roles, bindings and accounts that informers have seen, indexed by who may care. */
@Internal
public final class CachedObjects {
  /**
   * What the cache holds that concerns one call.
   *
   * @param unlabelled those that have the owner's record, but that no search by label would find
   */
  public record View(Map<ObjectKey, Stored> objects, Set<ObjectKey> unlabelled) {}

  /** {@code parts} has the owners that its record names, each with the part that desires it. */
  private record Entry(Stored stored, Map<Owner, String> parts) {
    Set<Owner> owners() {
      return parts.keySet();
    }

    long version() {
      return OwnWrites.numberOf(stored.resourceVersion(), 0);
    }
  }

  private final @Nullable String manager;
  private final Consumer<Owner> onChange;
  private final Consumer<Owner> onOwnCreate;
  private final Consumer<Owner> onAnyChange;
  private final AtomicLong changes = new AtomicLong();

  private final Compactor compactor = new Compactor();
  private final Map<ListScope, List<Source>> sources = new ConcurrentHashMap<>();
  private final Map<ObjectKey, Entry> entries = new HashMap<>();
  private final SetMultimap<Owner, ObjectKey> keysByOwner = HashMultimap.create();
  private final OwnWrites ownWrites = new OwnWrites(this);

  /** Objects with a label of ours but no sound record. */
  private final SetMultimap<String, ObjectKey> keysByLabel = HashMultimap.create();

  /** By place, so that those which a tenant plants cost nothing to the owners elsewhere. */
  private final SetMultimap<ListScope, ObjectKey> temporaries = HashMultimap.create();

  /** Objects that an owner has looked for on the server while nothing watched them. */
  private final SetMultimap<ObjectKey, Owner> readUnwatched = HashMultimap.create();

  /**
   * Creates an empty cache.
   *
   * @param manager whose objects alone its informers watch, or null for all
   * @param onChange told of each owner who may have something to put right
   * @param onOwnCreate told in its place of an object that is as an applier has just created it
   * @param onAnyChange told of each owner of an object that changes
   */
  public CachedObjects(
      @Nullable String manager,
      Consumer<Owner> onChange,
      Consumer<Owner> onOwnCreate,
      Consumer<Owner> onAnyChange) {
    this.onOwnCreate = onOwnCreate;
    this.onAnyChange = onAnyChange;
    this.manager = manager;
    this.onChange = onChange;
  }

  /** Returns a number that grows whenever anything in the cache changes. */
  public long changes() {
    return changes.get();
  }

  /**
   * Returns {@code desired} made of the cache's own parts, if {@code stored} has the same content.
   */
  public RbacObject sharing(RbacObject desired, Stored stored) {
    RbacObject shared = stored.object().withMetadata(compactor.shared(desired.metadata()));
    return shared.equals(desired) ? shared : desired;
  }

  public OwnWrites ownWrites() {
    return ownWrites;
  }

  /** Returns the parts in which objects of this kind are watched. */
  public List<Source.Part> partsOf(Kind kind) {
    if (manager == null) {
      return List.of(Source.Part.ALL);
    }
    return kind.isBinding()
        ? List.of(Source.Part.ONE_MANAGERS, Source.Part.TEMPORARIES)
        : List.of(Source.Part.ONE_MANAGERS);
  }

  Source addSource(ListScope where, Source.Part part, BooleanSupplier synced) {
    var source = new Source(this, where, part, synced);
    sources.computeIfAbsent(where, unused -> new CopyOnWriteArrayList<>()).add(source);
    return source;
  }

  /** Returns an informer that feeds this cache once it is started. */
  public Informer<ObjectKey> addInformer(
      ListScope where, Source.Part part, Informer.Context context) {
    var made = new AtomicReference<BooleanSupplier>(() -> false);
    var informer =
        new Informer<>(
            context, addSource(where, part, () -> requireNonNull(made.get()).getAsBoolean()));
    made.set(informer::isSynced);
    return informer;
  }

  /** Ignores what the sources of {@code where} still send. What they have sent stays. */
  public synchronized void removeSources(ListScope where) {
    sources.remove(where);
  }

  public synchronized void forgetAllOutside(Scope scope) {
    List.copyOf(Sets.filter(entries.keySet(), key -> !scope.contains(key)))
        .forEach(key -> replace(key, null));
    readUnwatched.keySet().removeIf(key -> !scope.contains(key));
  }

  public synchronized Set<ObjectKey> keysIn(ListScope where) {
    return ImmutableSet.copyOf(Iterables.filter(entries.keySet(), where::contains));
  }

  /** Returns whether synced informers watch all that an apply needs to know of. */
  public boolean covers(ReconcileRequest request, Scope scope) {
    Policy policy = request.policy();
    // Without an owner no event could correct a stale answer, and nothing follows a cleanup.
    if (request.operation() != ReconcileRequest.Operation.APPLY
        || policy.owner().isEmpty()
        || !SdkPart.of(policy).unrecorded().isEmpty()) {
      return false;
    }
    if (manager != null
        && (request.takeOverSelector().isPresent()
            || !isWatched(policy.owner().get())
            || !policy.formerOwner().map(this::isWatched).orElse(true))) {
      return false;
    }
    return isSyncedIn(scope);
  }

  public boolean isSyncedIn(Scope scope) {
    for (ListScope where : ListScope.in(scope, kind -> true)) {
      if (!isSynced(where) && !isSynced(where.everywhere())) {
        return false;
      }
    }
    return true;
  }

  public synchronized Set<Owner> owners() {
    return ImmutableSet.copyOf(Sets.filter(keysByOwner.keySet(), this::isWatched));
  }

  public synchronized boolean hasAnyOf(Owner owner) {
    return keysByOwner.containsKey(owner);
  }

  public synchronized Set<ObjectKey> keysOf(Owner owner) {
    return Set.copyOf(keysByOwner.get(owner));
  }

  /**
   * Returns an owner's objects, each with its part. A temporary binding stands for its target. What
   * the owner has just created counts too, since its event will lead to no reconcile.
   */
  public synchronized Map<ObjectKey, String> objectsByPart(Owner owner) {
    var parts = new HashMap<ObjectKey, String>();
    for (RbacObject created : ownWrites.expectedOf(owner)) {
      if (!TemporaryBinding.isReservedName(created.key())) {
        parts.put(created.key(), NamedOwners.on(created).getOrDefault(owner, ""));
      }
    }
    for (ObjectKey key : keysByOwner.get(owner)) {
      Entry entry = requireNonNull(entries.get(key));
      if (TemporaryBinding.isReservedName(key)) {
        TemporaryBinding.read(entry.stored())
            .value()
            .ifPresent(each -> parts.putIfAbsent(each.target(), ""));
      } else {
        parts.put(key, entry.parts().getOrDefault(owner, ""));
      }
    }
    return parts;
  }

  public synchronized View view(ReconcileRequest request, Scope scope) {
    List<String> labels = request.searchLabels();
    var keys = new HashSet<ObjectKey>();
    var unlabelled = new HashSet<ObjectKey>();
    for (Owner owner : request.mayActForAmong(keysByOwner.keySet())) {
      for (ObjectKey key : keysByOwner.get(owner)) {
        keys.add(key);
        Set<String> present = labelsOf(requireNonNull(entries.get(key))).keySet();
        if (!labels.isEmpty()
            && Collections.disjoint(present, labels)
            && !present.contains(ReservedKeys.TEMPORARY)
            && scope.contains(key)) {
          unlabelled.add(key);
        }
      }
    }
    if (!keysByLabel.isEmpty()) {
      labels.forEach(label -> keys.addAll(keysByLabel.get(label)));
    }
    request.desired().objects().forEach(object -> keys.add(object.key()));
    if (!temporaries.isEmpty()) {
      // Those in another's name matter only beside a binding whose replace may need their names.
      request.desired().objects().stream()
          .map(object -> ListScope.of(object.key()))
          .distinct()
          .forEach(where -> keys.addAll(temporaries.get(where)));
    }
    request
        .takeOverSelector()
        .ifPresent(
            selector ->
                keys.addAll(
                    Maps.filterValues(entries, each -> selector.matches(labelsOf(each))).keySet()));
    var found = new HashMap<ObjectKey, Stored>();
    for (ObjectKey key : keys) {
      Entry entry = entries.get(key);
      if (entry != null && scope.contains(key)) {
        found.put(key, entry.stored());
      }
    }
    return new View(found, unlabelled);
  }

  /**
   * Returns whether what is known under {@code key} is as new as {@code version}, and is not the
   * object with {@code deletedUid}. Where nothing is watched, a later list will be.
   */
  synchronized boolean hasCaughtUp(ObjectKey key, long version, String deletedUid) {
    List<Source> here = sourcesOf(key);
    if (here.isEmpty()) {
      return true;
    }
    Entry entry = entries.get(key);
    return entry == null
        ? Iterables.any(here, each -> each.isFor(key) && each.version >= version)
        : entry.version() >= version && !entry.stored().uid().equals(deletedUid);
  }

  /** Notes the objects that an apply is about to read, and that could go unseen by any watch. */
  public synchronized void beforeReading(ReconcileRequest request) {
    Owner owner = request.policy().owner().orElse(null);
    if (owner == null || request.operation() != ReconcileRequest.Operation.APPLY) {
      return;
    }
    for (RbacObject object : request.desired().objects()) {
      ObjectKey key = object.key();
      if (!entries.containsKey(key)
          && Iterables.any(
              sourcesOf(key), each -> each.isFor(key) && !each.synced.getAsBoolean())) {
        readUnwatched.put(key, owner);
      }
    }
  }

  /** A list does not show an object that was written or read, and deleted before any watch. */
  void tellOwnersOfUnlisted(Source source) {
    var owners = new HashSet<>(ownWrites.ownersIn(source.where));
    synchronized (this) {
      var unlisted =
          Multimaps.filterKeys(
              readUnwatched, key -> source.where.contains(key) && source.isFor(key));
      owners.addAll(unlisted.values());
      unlisted.clear();
    }
    Sets.filter(owners, this::isWatched).forEach(onChange);
  }

  /** No watch will show a write that the server has lost, and the next list shows any other. */
  void forgetWritesTo(Source source) {
    Set<Owner> owners =
        ownWrites.forgetSucceeded(key -> source.where.contains(key) && source.isFor(key));
    Sets.filter(owners, this::isWatched).forEach(onChange);
  }

  private List<Source> sourcesOf(ObjectKey key) {
    ListScope home = ListScope.of(key);
    return sources.getOrDefault(home, sources.getOrDefault(home.everywhere(), List.of()));
  }

  String managerLabel() {
    return ReservedKeys.managerLabel(Owner.of(requireNonNull(manager)));
  }

  /** {@code skipsNothing} says that no version of the object came between this and the last. */
  @CanIgnoreReturnValue
  ObjectKey put(Source source, Stored stored, boolean skipsNothing) {
    Stored compact = compactor.compact(stored);
    var entry = new Entry(compact, compactor.shared(partsOn(compact)));
    // Stored first, so that a create is at all times either expected or here.
    Set<Owner> concerned = update(source, compact.key(), entry, skipsNothing);
    // A list may show it in place of another owner's object, which that owner has then lost.
    Set<Owner> creators = ownWrites.noteAppeared(stored.object()) ? entry.owners() : Set.of();
    for (Owner owner : concerned) {
      (creators.contains(owner) ? onOwnCreate : onChange).accept(owner);
    }
    return compact.key();
  }

  private static Map<Owner, String> partsOn(Stored stored) {
    Map<Owner, String> named = NamedOwners.on(stored.object());
    Owner maker = TemporaryBinding.read(stored).value().map(TemporaryBinding::owner).orElse(null);
    return maker == null || named.containsKey(maker)
        ? named
        : ImmutableMap.<Owner, String>builder().putAll(named).put(maker, "").buildOrThrow();
  }

  void remove(Source source, ObjectKey key) {
    update(source, key, null, /* skipsNothing= */ false).forEach(onChange);
  }

  /** Returns the owners concerned: those before the change too, which may have removed a record. */
  private synchronized Set<Owner> update(
      Source source, ObjectKey key, @Nullable Entry now, boolean skipsNothing) {
    Entry before = entries.get(key);
    if (!sources.getOrDefault(source.where, List.of()).contains(source)
        || (before == null ? now == null : now != null && before.stored().equals(now.stored()))
        || (before != null && isOvertaken(source, before, now))) {
      return Set.of();
    }
    replace(key, now);
    var owners = new LinkedHashSet<Owner>();
    addOwnersConcernedBy(before, owners);
    addOwnersConcernedBy(now, owners);
    if (skipsNothing && before != null && now != null && owners.size() > 1) {
      SharedUpdate.ownersAffected(before.stored(), now.stored()).ifPresent(owners::retainAll);
    }
    owners.removeIf(owner -> !isWatched(owner));
    return owners;
  }

  private void addOwnersConcernedBy(@Nullable Entry entry, Set<Owner> owners) {
    if (entry != null) {
      owners.addAll(entry.owners());
      TemporaryBinding.read(entry.stored())
          .value()
          .map(temporary -> entries.get(temporary.target()))
          .ifPresent(target -> owners.addAll(target.owners()));
    }
  }

  /** A label that changes moves an object between two sources, and either may lag behind. */
  private static boolean isOvertaken(Source source, Entry known, @Nullable Entry news) {
    return !source.holds(known.stored()) && (news == null || news.version() < known.version());
  }

  private void replace(ObjectKey key, @Nullable Entry now) {
    changes.incrementAndGet();
    Entry before = entries.remove(key);
    if (before != null) {
      before.owners().forEach(owner -> keysByOwner.remove(owner, key));
      before.owners().forEach(onAnyChange);

      indexedLabels(before).forEach(label -> keysByLabel.remove(label, key));
      temporaries.remove(ListScope.of(key), key);
    }
    if (now != null) {
      entries.put(key, now);
      readUnwatched.removeAll(key);
      now.owners().forEach(owner -> keysByOwner.put(owner, key));
      indexedLabels(now).forEach(label -> keysByLabel.put(label, key));
      if (labelsOf(now).containsKey(ReservedKeys.TEMPORARY)) {
        temporaries.put(ListScope.of(key), key);
      }
    }
  }

  private boolean isWatched(Owner owner) {
    return manager == null || owner.manager().equals(manager);
  }

  private boolean isSynced(ListScope where) {
    int synced = 0;
    for (Source source : sources.getOrDefault(where, List.of())) {
      synced += source.synced.getAsBoolean() ? 1 : 0;
    }
    return synced >= partsOf(where.kind()).size();
  }

  private static Set<String> indexedLabels(Entry entry) {
    return entry.owners().isEmpty()
        ? Sets.filter(labelsOf(entry).keySet(), ReservedKeys::isReserved)
        : Set.of();
  }

  private static Map<String, String> labelsOf(Entry entry) {
    return entry.stored().object().metadata().labels();
  }
}
