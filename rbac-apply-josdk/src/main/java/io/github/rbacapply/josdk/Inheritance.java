package io.github.rbacapply.josdk;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Strings;
import com.google.common.collect.Sets;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.cluster.ListScope;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.SdkPart;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.record.OwnershipRecord;
import io.github.rbacapply.record.ReservedKeys;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.slf4j.LoggerFactory;

/**
 * What earlier releases left for each instance, and no informer shows: objects with no record, and
 * those of a former manager. It only says where to look. Each object is read before it is touched.
 */
final class Inheritance {
  private static final long PAGE_SIZE = 500;

  private final KubernetesClient client;
  private final String manager;
  private final Primaries<?> primaries;
  private final Consumer<Set<String>> onFound;
  private final Set<ListScope> searched = ConcurrentHashMap.newKeySet();
  private final Map<String, Set<ObjectKey>> unrecorded = new ConcurrentHashMap<>();
  private final Map<String, Owner> formerOwners = new ConcurrentHashMap<>();

  /**
   * The instances whose own objects showed the former manager. It may be a living operator, or a
   * tenant's forgery, so what it holds for any other is touched only when that resource goes.
   */
  private final Set<String> heirs = ConcurrentHashMap.newKeySet();

  Inheritance(
      KubernetesClient client,
      String manager,
      Primaries<?> primaries,
      Consumer<Set<String>> onFound) {
    this.client = client;
    this.manager = manager;
    this.primaries = primaries;
    this.onFound = onFound;
  }

  /**
   * Returns the manager who holds an object for the very resource of an owner that has none. Two
   * operators may well want one account, so that counts only if nothing else is desired.
   */
  static Optional<String> formerManagerOf(
      Owner owner, Bundle desired, Collection<RbacObject> found) {
    boolean onlyAccounts = desired.objects().stream().allMatch(Account.class::isInstance);
    return found.stream()
            .flatMap(each -> OwnershipRecord.claimsOn(each).stream())
            .anyMatch(claim -> claim.owner().equals(owner))
        ? Optional.empty()
        : found.stream()
            .filter(each -> onlyAccounts || !(each instanceof Account))
            .flatMap(each -> OwnershipRecord.claimsOn(each).stream())
            .filter(claim -> !claim.shared() && claim.owner().instance().equals(owner.instance()))
            .map(claim -> claim.owner().manager())
            .findFirst();
  }

  /** Takes on what a former manager holds for one resource, and notes what it holds for others. */
  void succeed(String former, String heir, RbacApplier rbac) {
    Owner before = Owner.of(former, heir);
    LoggerFactory.getLogger(RbacDependent.class)
        .info("The objects of {} pass to {}, which is taken to be its new name.", before, manager);
    var instances = new HashSet<>(Set.of(heir));
    if (!before.equals(formerOwners.put(heir, before))) {
      // What this does not find shows itself as the first did, by a conflict.
      var unused =
          rbac.planSweepAllExcept(
              former,
              instance -> {
                primaries.idOf(instance).ifPresent(id -> instances.add(instance));
                return true;
              });
      instances.forEach(each -> formerOwners.putIfAbsent(each, Owner.of(former, each)));
    }
    heirs.add(heir);
    onFound.accept(instances);
  }

  /** Has what leaves the scope searched again when it returns. */
  void forgetSearchesOutside(Scope scope) {
    searched.retainAll(ListScope.in(scope, kind -> true));
  }

  /**
   * Lists each kind once, since no selector matches an annotation or an owner reference. Returns
   * false if a list failed.
   */
  synchronized boolean search(Scope scope) {
    for (ListScope where : ListScope.in(scope, kind -> true)) {
      try {
        if (!searched.contains(where)) {
          search(where);
          searched.add(where);
        }
      } catch (KubernetesClientException e) {
        if (e.getCode() != 403) { // Of a denial, the informers tell.
          LoggerFactory.getLogger(RbacDependent.class)
              .warn("{} will be searched again for an earlier release's objects", where, e);
        }
      }
    }
    return searched.containsAll(ListScope.in(scope, kind -> true));
  }

  private void search(ListScope where) {
    Kind kind = where.kind();
    var all =
        client.genericKubernetesResources(
            new ResourceDefinitionContext.Builder()
                .withGroup(kind.apiGroup())
                .withVersion("v1")
                .withKind(kind.toString())
                .withPlural(kind.resource())
                .withNamespaced(kind.isNamespaced())
                .build());
    var here =
        where.namespace().isEmpty() ? all.inAnyNamespace() : all.inNamespace(where.namespace());
    var options =
        new ListOptionsBuilder()
            .withLabelSelector("!" + ReservedKeys.managerLabel(Owner.of(manager)))
            .withLimit(PAGE_SIZE);
    var found = new HashMap<String, Set<ObjectKey>>();
    do {
      var page = here.list(options.build());
      for (HasMetadata object : page.getItems()) {
        if (object.getMetadata().getAnnotations().keySet().stream()
            .noneMatch(ReservedKeys::isReserved)) {
          var key =
              new ObjectKey(kind, Placement.namespaceOf(object), object.getMetadata().getName());
          primaries
              .instanceNamedBy(object)
              .ifPresent(
                  instance -> found.computeIfAbsent(instance, unused -> new HashSet<>()).add(key));
        }
      }
      options.withContinue(Strings.emptyToNull(page.getMetadata().getContinue()));
    } while (options.hasContinue());
    found.forEach(
        (instance, keys) ->
            unrecorded.merge(instance, keys, (old, more) -> Sets.union(old, more).immutableCopy()));
    onFound.accept(found.keySet());
  }

  Set<String> instances() {
    return Sets.union(unrecorded.keySet(), formerOwners.keySet());
  }

  Set<ObjectKey> unrecordedOf(Owner owner, Scope scope) {
    Set<ObjectKey> keys = unrecorded.get(owner.instance());
    return keys == null ? Set.of() : Set.copyOf(Sets.filter(keys, scope::contains));
  }

  Policy withFormerOwner(Policy policy, HasMetadata primary) {
    Owner owner = policy.owner().orElseThrow();
    Owner former = formerOwners.get(owner.instance());
    return former == null || !(isHeir(owner) || primary.isMarkedForDeletion())
        ? policy
        : policy.formerlyOwnedBy(former);
  }

  /** Drops the objects that are gone, are ours by now, or are another dependent's. */
  void forget(Owner owner, Predicate<ObjectKey> isSettled) {
    unrecorded.computeIfPresent(
        owner.instance(),
        (instance, keys) -> {
          Set<ObjectKey> rest = keys.stream().filter(isSettled.negate()).collect(toSet());
          return rest.isEmpty() ? null : rest;
        });
  }

  boolean isHeir(Owner owner) {
    return heirs.contains(owner.instance());
  }

  void forgetFormerOwnerOf(Owner owner) {
    heirs.remove(owner.instance());
    formerOwners.remove(owner.instance());
  }

  /** Removes what was left for the instances that are gone. */
  boolean sweep(RbacApplier rbac, Scope scope, Predicate<String> mayExist) {
    boolean swept = true;
    for (String instance : List.copyOf(instances())) {
      if (!mayExist.test(instance)) {
        swept &= sweep(rbac, scope, Owner.of(manager, instance));
      }
    }
    return swept;
  }

  private boolean sweep(RbacApplier rbac, Scope scope, Owner gone) {
    Owner former = formerOwners.get(gone.instance());
    Set<ObjectKey> keys = unrecordedOf(gone, scope);
    boolean swept =
        (former == null
                || rbac.sweepAllExcept(former.manager(), each -> !each.equals(gone.instance()))
                    .isSuccess())
            && (keys.isEmpty()
                || rbac.ownedBy(gone)
                    .withPolicy(policy -> policy.forSdkPart(new SdkPart("", keys, keys)))
                    .deleteAll()
                    .isSuccess());
    if (swept) {
      forgetFormerOwnerOf(gone);
      forget(gone, key -> true);
    }
    return swept;
  }
}
