package io.github.rbacapply.apply;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import io.github.rbacapply.internal.json.ListPage;
import io.github.rbacapply.internal.record.Marks;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.internal.Failures;
import io.github.rbacapply.merge.internal.Goal;
import io.github.rbacapply.merge.internal.Site;
import io.github.rbacapply.merge.internal.Snapshot;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Stored;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;

/** Reads what one call needs to know, in as few requests as the caller's rights allow. */
final class Survey {
  /** Up to this many objects of a kind are read by name, which needs no right to list. */
  private static final int FEW_OF_A_KIND = 16;

  private static final int FEW_IN_A_NAMESPACE = 2;

  /** How many objects may be downloaded to save one GET. */
  private static final int ITEMS_PER_GET = 10;

  /** The first page may show that the rest is not worth reading. */
  private static final int TRIAL_PAGE_SIZE = 500;

  /** How long another process's replace is given to finish before it counts as abandoned. */
  private static final Duration GRACE = Duration.ofSeconds(1);

  private final Goal goal;
  private final Scope scope;
  private final Exchange exchange;
  private final ApiServer server;
  private final Workers workers;
  private final SiteReader reader;
  private final Pages pages;
  private final WholeAreas wholeAreas;
  private final List<ObjectKey> unseen;
  private final Map<ObjectKey, Site> sites = new ConcurrentHashMap<>();
  private final Map<ObjectKey, Failure> unread = new ConcurrentHashMap<>();
  private final Set<Failure> searchFailures = ConcurrentHashMap.newKeySet();
  private final List<String> notes = new ArrayList<>();

  Survey(Goal goal, Scope scope, Exchange exchange, Workers workers) {
    this.goal = goal;
    this.scope = scope;
    this.exchange = exchange;
    this.server = new ApiServer(exchange, scope);
    this.workers = workers;
    this.pages = new Pages(exchange, server);
    this.unseen = new ArrayList<>(Lists.transform(goal.desired().objects(), RbacObject::key));
    this.wholeAreas = new WholeAreas(exchange, server, scope, goal.desired());
    this.reader = new SiteReader(server, goal);
  }

  /** Reads the desired objects, those that may have to be pruned, and all temporary bindings. */
  Survey read() {
    var noTemporaries = new AtomicBoolean();
    List<Area> bindingAreas = Area.in(scope, Kind::isBinding);
    if (workers.hasSpare()
        && bindingAreas.size() <= 2
        && goal.operation() == Goal.Operation.APPLY
        && (goal.prunes() || goal.desired().objects().size() > FEW_OF_A_KIND)) {
      // A list by label costs the server as much as any other, so this one runs beside the rest.
      workers.alongside(
          () -> noTemporaries.set(bindingAreas.stream().allMatch(this::hasNoTemporaries)),
          this::readTargets);
    } else {
      readTargets(workers);
    }
    workers.forEach(
        sites.values().stream().filter(site -> site.newRole(goal).isPresent()).toList(),
        site -> refresh(site.key(), () -> reader.withRoleChecked(site)));
    // A binding may be absent because its replace began after the early look.
    if (!noTemporaries.get()
        || sites.values().stream()
            .anyMatch(site -> site.target() == null && site.key().kind().isBinding())) {
      findTemporaries();
    }
    return this;
  }

  /** Leaves alone each replace by an unknown process that turns out to be still moving. */
  Survey awaitStrangers() {
    List<Site> strangers =
        sites.values().stream()
            .filter(
                site ->
                    goal.desired().find(site.key()).isEmpty()
                        && site.temporaries().stream()
                            .anyMatch(temporary -> temporary.owner() == null))
            .toList();
    if (!strangers.isEmpty()) {
      exchange.pause(GRACE);
      workers.forEach(
          strangers,
          before ->
              refresh(
                  before.key(),
                  () -> {
                    Site now = reader.read(before.key());
                    return now.temporaries().equals(before.temporaries())
                        ? now
                        : Site.of(now.key(), now.target());
                  }));
    }
    return this;
  }

  Snapshot snapshot() {
    return new Snapshot(sites, unread, searchFailures(), List.of(), notes);
  }

  List<Failure> searchFailures() {
    return searchFailures.stream().sorted(Comparator.comparing(Failure::message)).toList();
  }

  /** Reads those of {@code keys} that the caller can, to show who gains and loses what. */
  List<Role> readRoles(Set<ObjectKey> keys) {
    var roles = new ConcurrentHashMap<ObjectKey, Role>();
    workers.forEach(
        keys.stream().filter(scope::contains).toList(),
        key -> {
          try {
            exchange
                .retrying(() -> Optional.ofNullable(server.get(key)))
                .ifPresent(found -> roles.put(key, (Role) found.object()));
          } catch (RequestFailed failed) {
            // The plan is sound without it, and shows the role by name.
          }
        });
    return List.copyOf(new TreeMap<>(roles).values());
  }

  /** Finds the bindings, anyone's, that grant one of {@code roles}. */
  List<Binding> bindingsTo(Set<ObjectKey> roles) {
    Set<String> homes = roles.stream().map(ObjectKey::namespace).collect(toSet());
    List<Area> areas =
        homes.contains("")
            ? Area.in(scope, Kind::isBinding)
            : homes.stream().map(home -> new Area(Kind.ROLE_BINDING, home)).toList();
    var found = new ConcurrentLinkedQueue<Binding>();
    workers.forEach(
        areas,
        area -> {
          try {
            pages.list(area, "").stream()
                .map(stored -> (Binding) stored.object())
                .filter(binding -> roles.contains(binding.roleKey()))
                .forEach(found::add);
          } catch (RequestFailed failed) {
            searchFailures.add(failed.failure());
          }
        });
    return List.copyOf(found);
  }

  private void readTargets(Workers readers) {
    goal.searchLabel().ifPresent(label -> findLabelled(label, readers));
    readDesired(readers);
  }

  private boolean hasNoTemporaries(Area area) {
    Optional<List<Stored>> known = wholeAreas.labelled(area, Marks.TEMPORARY);
    if (known.isPresent()) {
      return known.get().isEmpty();
    }
    try {
      ListPage page = server.list(area, Marks.TEMPORARY, "", ApiServer.PAGE_SIZE);
      return page.items().isEmpty() && page.next().isEmpty();
    } catch (RequestFailed failed) {
      exchange.pause(failed.retryAfter());
      return false; // The full search retries, falls back and reports.
    }
  }

  private void findLabelled(String label, Workers readers) {
    readers.forEach(
        Area.in(scope, kind -> true),
        area -> {
          try {
            wholeAreas.labelled(area, label).orElseGet(() -> pages.list(area, label)).stream()
                .filter(stored -> !Snapshot.looksTemporary(stored))
                .forEach(stored -> sites.put(stored.key(), Site.of(stored.key(), stored)));
          } catch (RequestFailed failed) {
            searchFailures.add(failed.failure());
          }
        });
  }

  private void readDesired(Workers readers) {
    unseen.stream()
        .filter(key -> !scope.contains(key))
        .forEach(key -> unread.put(key, ApiServer.outOfScope(key, scope)));
    for (List<ObjectKey> keys : unknown(Area::of)) {
      wholeAreas
          .objects(Area.of(keys.get(0)))
          .ifPresent(all -> keys.forEach(key -> sites.put(key, Site.of(key, all.get(key)))));
    }
    readers.forEach(
        unknown(ObjectKey::kind).stream().filter(this::isWorthListingEverywhere).toList(),
        keys -> scan(new Area(keys.get(0).kind(), ""), keys));
    List<ObjectKey> many =
        unknown(ObjectKey::kind).stream()
            .filter(keys -> keys.size() > FEW_OF_A_KIND)
            .flatMap(List::stream)
            .toList();
    readers.forEach(
        many.stream().collect(groupingBy(Area::of)).values().stream()
            .filter(keys -> keys.size() > FEW_IN_A_NAMESPACE)
            .toList(),
        keys -> scan(Area.of(keys.get(0)), keys));
    readers.forEach(
        unknown(ObjectKey::kind).stream().flatMap(List::stream).toList(),
        key -> refresh(key, () -> Site.of(key, server.get(key))));
  }

  private boolean isWorthListingEverywhere(List<ObjectKey> keys) {
    return scope.namespaces().isEmpty()
        && keys.size() > FEW_OF_A_KIND
        && keys.stream().map(ObjectKey::namespace).distinct().count() > 3;
  }

  /** Returns the desired objects that have not been read, in groups. */
  private Collection<List<ObjectKey>> unknown(Function<ObjectKey, ?> group) {
    unseen.removeIf(key -> sites.containsKey(key) || unread.containsKey(key));
    return unseen.stream().collect(groupingBy(group)).values();
  }

  /**
   * Looks for {@code keys} in a whole area. If that is forbidden or too dear, they are left to be
   * read by name.
   */
  private void scan(Area area, List<ObjectKey> keys) {
    var sought = new HashSet<>(keys);
    try {
      boolean complete =
          pages.page(
              area,
              "",
              Math.min(TRIAL_PAGE_SIZE, keys.size() * ITEMS_PER_GET),
              page -> {
                page.items().stream()
                    .filter(stored -> sought.remove(stored.key()))
                    .forEach(stored -> sites.put(stored.key(), Site.of(stored.key(), stored)));
                return !sought.isEmpty()
                    && page.remaining() <= (long) sought.size() * ITEMS_PER_GET;
              });
      if (complete) {
        sought.forEach(key -> sites.put(key, Site.of(key, null)));
      }
    } catch (RequestFailed failed) {
      if (failed.status() != 403) {
        sought.forEach(
            key ->
                unread.put(
                    key,
                    Failures.of(
                        failed.failure().reason(),
                        key + " was not read. " + failed.failure().message())));
      }
    }
  }

  private void findTemporaries() {
    var found = new ConcurrentLinkedQueue<Stored>();
    var byName = new ConcurrentLinkedQueue<ObjectKey>();
    workers.forEach(Area.in(scope, Kind::isBinding), area -> findTemporaries(area, found, byName));
    var targets = new TreeSet<>(Snapshot.targetsOf(found, sites.keySet(), goal, notes));
    targets.addAll(byName);
    workers.forEach(targets, key -> refresh(key, () -> reader.read(key)));
  }

  private void findTemporaries(Area area, Queue<Stored> found, Queue<ObjectKey> byName) {
    try {
      found.addAll(pages.list(area, Marks.TEMPORARY));
    } catch (RequestFailed failed) {
      if (failed.status() != 403) {
        searchFailures.add(failed.failure());
        return;
      }
      List<ObjectKey> bindings =
          sites.keySet().stream()
              .filter(
                  key ->
                      key.kind() == area.kind()
                          && (area.namespace().isEmpty()
                              || area.namespace().equals(key.namespace())))
              .toList();
      if (area.namespace().isEmpty() && area.kind().isNamespaced()) {
        bindings.stream()
            .map(Area::of)
            .distinct()
            .forEach(narrower -> findTemporaries(narrower, found, byName));
      } else {
        byName.addAll(bindings);
      }
    }
  }

  private void refresh(ObjectKey key, Supplier<Site> read) {
    try {
      sites.put(key, exchange.retrying(read));
    } catch (RequestFailed failed) {
      sites.remove(key);
      unread.put(key, failed.failure());
    }
  }
}
