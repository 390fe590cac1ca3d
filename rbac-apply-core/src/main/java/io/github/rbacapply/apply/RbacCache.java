package io.github.rbacapply.apply;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import io.github.rbacapply.internal.http.ListScope;
import io.github.rbacapply.internal.plan.BundlePlan;
import io.github.rbacapply.internal.plan.Planner;
import io.github.rbacapply.internal.plan.ReconcileRequest;
import io.github.rbacapply.internal.plan.Snapshot;
import io.github.rbacapply.internal.record.OwnerLabels;
import io.github.rbacapply.internal.record.OwnershipRecord;
import io.github.rbacapply.internal.record.ReservedKeys;
import io.github.rbacapply.internal.record.TemporaryBinding;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Stored;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * What a client's informers have seen, so that a converged apply needs no request.
 *
 * <p>The cache only ever answers "nothing to do". For anything else the applier reads the server,
 * so a stale entry cannot cause a write. A stale "nothing to do" corrects itself: when the missing
 * event arrives, the cache takes it in and then names the owner to reconcile.
 */
public final class RbacCache {
  private record Source(ListScope where, BooleanSupplier synced) {}

  /** A plan that had nothing to do, and all that it was made from. */
  private record Verdict(ReconcileRequest request, List<Stored> actual, BundlePlan plan) {}

  private final Consumer<Owner> onChange;
  private final Map<Owner, Verdict> verdicts = new ConcurrentHashMap<>();
  private final List<Source> sources = new CopyOnWriteArrayList<>();
  private final Map<ObjectKey, Stored> objects = new HashMap<>();
  private final SetMultimap<String, ObjectKey> keysByLabel = HashMultimap.create();

  /** The objects whose record names an owner whose label they lack, by the missing label. */
  private final SetMultimap<String, ObjectKey> keysByMissingLabel = HashMultimap.create();

  private RbacCache(Consumer<Owner> onChange) {
    this.onChange = onChange;
  }

  /**
   * Returns an empty cache.
   *
   * @param onChange told, on an informer's thread, of each owner whose object was created, changed
   *     or deleted. It should queue a reconcile for the owners of its own manager, and not block.
   */
  public static RbacCache create(Consumer<Owner> onChange) {
    return new RbacCache(requireNonNull(onChange, "onChange"));
  }

  /**
   * Declares an informer, for an adapter to a client. The cache is used only while synced informers
   * cover every kind in the applier's whole scope.
   *
   * @param namespace the namespace that it watches, with no selector; empty for all
   * @param synced whether it has listed once and is still running
   */
  public Feed feed(Kind kind, String namespace, BooleanSupplier synced) {
    sources.add(new Source(new ListScope(kind, namespace), synced));
    return new Feed();
  }

  /** Takes one informer's events. */
  public final class Feed {
    private Feed() {}

    /** Takes an object that was added or updated. */
    public void put(Stored stored) {
      update(stored.key(), stored).forEach(RbacCache.this::tell);
    }

    /** Takes the key of an object that was deleted. */
    public void remove(ObjectKey key) {
      update(key, null).forEach(RbacCache.this::tell);
    }
  }

  /** Returns the plan for {@code request} if, by what has been seen, it has nothing to do. */
  Optional<BundlePlan> convergedPlan(ReconcileRequest request, Scope scope) {
    // Without an owner no event could correct a stale answer, and nothing follows a cleanup.
    if (request.operation() != ReconcileRequest.Operation.APPLY
        || request.policy().owner().isEmpty()
        || !covers(scope)) {
      return Optional.empty();
    }
    OwnerLabels labels = requireNonNull(request.merge().labels());
    Owner owner = labels.owner();
    List<Stored> actual = relevant(request, scope);
    Verdict last = verdicts.get(owner);
    if (last != null && last.request().equals(request) && last.actual().equals(actual)) {
      return Optional.of(last.plan());
    }
    Optional<BundlePlan> plan =
        Optional.of(request.withGoneInstancesAmong(actual.stream()))
            .map(
                settled ->
                    Planner.plan(settled, Snapshot.of(settled, actual, unlabelled(request, scope))))
            .filter(BundlePlan::isConverged)
            // A protected object has no record, so its drift would name no owner.
            .filter(
                converged ->
                    converged.before().stream()
                        .filter(object -> request.desires(object.key()))
                        .allMatch(
                            object -> object.metadata().labels().containsKey(labels.ownerKey())));
    // Which instances are live can change with no event. With no object, no event would ever clear
    // the entry.
    if (request.policy().liveInstances().isEmpty() && !actual.isEmpty()) {
      plan.ifPresent(converged -> verdicts.put(owner, new Verdict(request, actual, converged)));
    }
    return plan;
  }

  /**
   * Returns the objects that the call may have to prune, but that no search by label would find.
   */
  synchronized Set<ObjectKey> unlabelled(ReconcileRequest request, Scope scope) {
    return request.searchLabels().stream()
        .flatMap(label -> keysByMissingLabel.get(label).stream())
        .filter(scope::contains)
        .collect(toSet());
  }

  private void tell(Owner owner) {
    try {
      onChange.accept(owner);
    } catch (RuntimeException | Error e) { // Either would end the informer that calls this.

      LoggerFactory.getLogger(RbacCache.class).warn("The callback for owner {} failed", owner, e);
    }
  }

  private boolean covers(Scope scope) {
    var watched = new HashSet<ListScope>();
    for (Source source : sources) {
      if (source.synced().getAsBoolean()) {
        watched.add(source.where());
      }
    }
    for (ListScope where : ListScope.in(scope, kind -> true)) {
      if (!watched.contains(where) && !watched.contains(where.everywhere())) {
        return false;
      }
    }
    return true;
  }

  private synchronized List<Stored> relevant(ReconcileRequest request, Scope scope) {
    var keys = new HashSet<>(keysByLabel.get(ReservedKeys.TEMPORARY));
    request.searchLabels().forEach(label -> keys.addAll(keysByLabel.get(label)));
    request
        .takeOverSelector()
        .ifPresent(
            selector ->
                keys.addAll(
                    Maps.filterValues(
                            objects,
                            stored -> selector.matches(stored.object().metadata().labels()))
                        .keySet()));
    keys.addAll(unlabelled(request, scope));
    request.desired().objects().forEach(object -> keys.add(object.key()));
    var found = new ArrayList<Stored>(keys.size());
    for (ObjectKey key : keys) {
      Stored stored = objects.get(key);
      if (stored != null && scope.contains(key)) {
        found.add(stored);
      }
    }
    return found;
  }

  /**
   * Returns the owners concerned: those before the change too, since it may have removed their
   * record.
   */
  private synchronized Set<Owner> update(ObjectKey key, @Nullable Stored now) {
    Stored before = now == null ? objects.remove(key) : objects.put(key, now);
    if (Objects.equals(before, now)) {
      return Set.of();
    }
    var owners = new LinkedHashSet<Owner>();
    if (before != null) {
      ourLabels(before).forEach(label -> keysByLabel.remove(label, key));
      missingLabels(before).forEach(label -> keysByMissingLabel.remove(label, key));
      addOwners(before, owners);
    }
    if (now != null) {
      ourLabels(now).forEach(label -> keysByLabel.put(label, key));
      missingLabels(now).forEach(label -> keysByMissingLabel.put(label, key));
      addOwners(now, owners);
    }
    owners.forEach(verdicts::remove);
    return owners;
  }

  private void addOwners(Stored stored, Set<Owner> owners) {
    OwnershipRecord.ownersNamedBy(stored).forEach(owners::add);
    TemporaryBinding.read(stored)
        .value()
        .map(temporary -> objects.get(temporary.target()))
        .ifPresent(target -> OwnershipRecord.ownersNamedBy(target).forEach(owners::add));
  }

  private static Stream<String> ourLabels(Stored stored) {
    return stored.object().metadata().labels().keySet().stream().filter(ReservedKeys::isReserved);
  }

  private static Stream<String> missingLabels(Stored stored) {
    Map<String, String> present = stored.object().metadata().labels();
    Stream<Owner> owners =
        TemporaryBinding.isReservedName(stored.key())
            ? TemporaryBinding.read(stored).value().map(TemporaryBinding::owner).stream()
                .filter(owner -> !present.containsKey(ReservedKeys.TEMPORARY))
            : OwnershipRecord.read(stored.object()).value().stream()
                .flatMap(record -> record.claims().stream())
                .map(claim -> claim.owner());
    return owners
        .map(OwnerLabels::of)
        .flatMap(labels -> Stream.of(labels.ownerKey(), labels.managerKey()))
        .filter(label -> !present.containsKey(label));
  }
}
