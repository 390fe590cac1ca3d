package io.github.rbacapply.cluster;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Collections2;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.github.rbacapply.Internal;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.plan.LiveObject;
import io.github.rbacapply.plan.ReconcileRequest;
import io.github.rbacapply.plan.Snapshot;
import io.github.rbacapply.plan.Step;
import io.github.rbacapply.plan.StepResult;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads what one call needs to know, in as few requests as the caller's rights allow. */
@Internal
public final class ClusterReader {
  private final Scope scope;

  private final Parallel parallel;
  private final Pager pager;

  public ClusterReader(Scope scope, RequestSender sender, ApiServer server, Parallel parallel) {
    this.scope = scope;

    this.parallel = parallel;
    this.pager = new Pager(sender, server, true);
  }

  /**
   * Reads the desired objects, those that may have to be pruned, and the temporary bindings.
   *
   * @param unlabelled objects that are known to have the owner's record but not its label
   */
  public Snapshot snapshot(ReconcileRequest request, Set<ObjectKey> unlabelled) {
    Bundle desired = request.desired();
    var found = new SnapshotBuilder();
    var wholeLists = new WholeListCache(pager, scope, desired);
    var temporaries = new TemporaryBindingSearch(scope, pager, found);
    Consumer<Parallel> readObjects =
        readers -> {
          new OwnedObjectSearch(request, scope, pager, wholeLists, found).run(readers);
          new DesiredObjectSearch(scope, pager, wholeLists, found)
              .run(request.keysToReadByName(), readers);
          findUnlabelled(unlabelled, found, readers);
        };

    var noTemporaries = new AtomicBoolean();
    if (isWorthAnEarlyLook(request)) {
      parallel.alongside(() -> noTemporaries.set(temporaries.showsNone(wholeLists)), readObjects);
    } else {
      readObjects.accept(parallel);
    }

    parallel.forEach(
        found.objects.values().stream()
            .filter(live -> live.newRoleIn(desired).isPresent())
            .toList(),
        live -> found.read(live.key(), () -> withNewRoleChecked(live, desired)));

    // A binding may be absent because its replace began after the early look.
    if (!noTemporaries.get()
        || !found.temporaries.isEmpty()
        || found.objects.values().stream()
            .anyMatch(live -> live.stored() == null && live.key().kind().isBinding())) {
      parallel.forEach(
          temporaries.run(request, parallel), key -> found.read(key, () -> read(key, desired)));
    }

    return found.build();
  }

  /** Reads the objects that only a cache has shown. */
  public StepResult.Shown readAgain(Bundle desired, Step.ReadAll step) {
    Set<ObjectKey> midReplace =
        step.cached().stream()
            .filter(live -> live.involvesReplace(desired))
            .map(LiveObject::key)
            .collect(toSet());
    return new StepResult.Shown(
        readAgain(desired, Lists.transform(step.cached(), LiveObject::key), midReplace));
  }

  /**
   * Returns some objects as the server has them now. A binding's temporary ones are read too if it
   * is {@code midReplace}, or turns out to need a replace.
   */
  public Snapshot readAgain(Bundle desired, Collection<ObjectKey> keys, Set<ObjectKey> midReplace) {
    var found = new SnapshotBuilder();
    new DesiredObjectSearch(scope, pager, new WholeListCache(pager, scope, Bundle.of()), found)
        .run(Collections2.filter(keys, key -> !midReplace.contains(key)), parallel);
    parallel.forEach(
        keys.stream()
            .filter(
                key ->
                    !found.has(key)
                        || Optional.ofNullable(found.objects.get(key))
                            .filter(live -> live.involvesReplace(desired))
                            .isPresent())
            .toList(),
        key -> found.read(key, () -> read(key, desired)));
    return found.build();
  }

  /** Reads one object and its temporary bindings by name, which needs no right to list. */
  public LiveObject read(ObjectKey key, Bundle desired) {
    LiveObject live =
        LiveObject.read(key, each -> each.equals(key) ? pager.get(key) : getIfAllowed(each));
    return withNewRoleChecked(live, desired);
  }

  /** Reads those of these roles that the caller can, to show who gains and loses what. */
  public List<Role> roles(Set<ObjectKey> keys) {
    return readRoles(keys)
        .found()
        .map(stored -> (Role) stored.object())
        .sorted(comparing(Role::key))
        .toList();
  }

  private Snapshot readRoles(Set<ObjectKey> keys) {
    var found = new SnapshotBuilder();
    parallel.forEach(
        Sets.filter(keys, scope::contains),
        key -> found.read(key, () -> LiveObject.of(key, pager.get(key))));
    return found.build();
  }

  /** Finds out through what, beyond the call's own objects, the caller may have its rights. */
  public StepResult.Surveyed survey(Step.Survey survey) {
    Set<ObjectKey> roles = survey.boundRoles();
    Set<String> homes = roles.stream().map(ObjectKey::namespace).collect(toSet());
    var bindings = new ConcurrentLinkedQueue<Binding>();
    var failures = new ConcurrentLinkedQueue<Failure>();
    parallel.forEach(
        homes.contains("")
            ? ListScope.in(scope, Kind::isBinding)
            : homes.stream()
                .filter(home -> scope.kinds().contains(Kind.ROLE_BINDING))
                .map(home -> new ListScope(Kind.ROLE_BINDING, home))
                .toList(),
        where -> {
          try {
            pager.list(where, "").stream()
                .map(stored -> (Binding) stored.object())
                .filter(binding -> roles.contains(binding.roleKey()))
                .forEach(bindings::add);
          } catch (RequestFailed failed) {
            failures.add(failed.failure());
          }
        });
    List<Role> unknown =
        readRoles(survey.unknownRoles()).objects().values().stream()
            .map(
                live ->
                    live.all()
                        .findAny()
                        .map(stored -> (Role) stored.object())
                        .orElse(Role.of(live.key())))
            .toList();
    return new StepResult.Surveyed(List.copyOf(bindings), unknown, List.copyOf(failures));
  }

  /** A list by label costs the server as much as any other, so one can run beside the rest. */
  private boolean isWorthAnEarlyLook(ReconcileRequest request) {
    return parallel.concurrency() > 1
        && ListScope.in(scope, Kind::isBinding).size() <= 2
        && request.operation() == ReconcileRequest.Operation.APPLY
        && (request.prunes()
            || request.desired().objects().size() > DesiredObjectSearch.FEW_OF_A_KIND);
  }

  /** Anyone can plant these, under names that a caller whose rights go by name may only list. */
  private void findUnlabelled(Set<ObjectKey> keys, SnapshotBuilder found, Parallel readers) {
    Set<ObjectKey> missing = Set.copyOf(Sets.filter(keys, key -> !found.has(key)));
    readers.forEach(
        missing.stream().map(ListScope::of).distinct().toList(),
        where -> {
          try {
            pager.list(where, "").stream()
                .filter(stored -> missing.contains(stored.key()))
                .forEach(found::addCandidate);
          } catch (RequestFailed failed) {
            found.failedToSearch(where, failed.failure());
          }
        });
  }

  /** Finds out whether a replace would grant a role that does not exist, as an admin's typo can. */
  private LiveObject withNewRoleChecked(LiveObject live, Bundle desired) {
    Optional<ObjectKey> role = live.newRoleIn(desired).filter(key -> desired.find(key).isEmpty());
    try {
      return role.isPresent() && pager.get(role.get()) == null
          ? live.with(LiveObject.RoleCheck.ABSENT)
          : live;
    } catch (RequestFailed failed) {
      if (failed.is(Reason.FORBIDDEN) || failed.is(Reason.OUT_OF_SCOPE)) {
        return live.with(LiveObject.RoleCheck.UNREADABLE);
      } else if (failed.is(Reason.UNAVAILABLE)) {
        return live.with(LiveObject.RoleCheck.UNANSWERED);
      }
      throw failed;
    }
  }

  /** A caller whose rights go by name may be unable to read these. It cannot create them either. */
  private @Nullable Stored getIfAllowed(ObjectKey temporary) {
    try {
      return pager.get(temporary);
    } catch (RequestFailed failed) {
      if (failed.status() == 403) {
        return null;
      }
      throw failed;
    }
  }
}
