package io.github.rbacapply.josdk;

import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Comparators;
import com.google.common.collect.Sets;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.github.rbacapply.Lazy;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Says which instances the sweep may take to be gone. A backup restores objects before their
 * resource, so one whose deletion nobody saw is given some time.
 */
final class Leftovers {
  /** What is there at the start has hardly just appeared, and may have granted for a long time. */
  private static final Duration PATIENCE_AT_START = Duration.ofSeconds(10);

  private final Primaries<?> primaries;
  private final Duration patience;
  private final Supplier<Set<String>> seenDeleted;
  private final Map<String, Long> deadlines = new ConcurrentHashMap<>();

  /** The instances that need no second question, such as those that a label selector leaves out. */
  private final Set<String> confirmed = ConcurrentHashMap.newKeySet();

  Leftovers(Primaries<?> primaries, Duration patience) {
    this.primaries = primaries;
    this.patience = patience;
    // A replica that is not the leader never sweeps, so these have to expire.
    this.seenDeleted =
        Lazy.of(
            () ->
                Collections.newSetFromMap(
                    CacheBuilder.newBuilder()
                        .expireAfterWrite(5, TimeUnit.MINUTES)
                        .<String, Boolean>build()
                        .asMap()));
  }

  void foundAtStart(Set<String> instances) {
    long deadline = System.nanoTime() + patienceAtStart().toNanos();
    instances.forEach(instance -> deadlines.put(instance, deadline));
  }

  /** Returns how long what is found at the start is left alone. */
  Duration patienceAtStart() {
    return Comparators.min(patience, PATIENCE_AT_START);
  }

  void sawDeleted(String instance) {
    deadlines.remove(instance);
    seenDeleted.get().add(instance);
    doubt(instance);
  }

  /** Has the server asked again about {@code instance}. */
  void doubt(String instance) {
    confirmed.remove(instance);
  }

  /** Has {@code sweep} remove what is left of those of the instances that are gone, if any are. */
  synchronized boolean sweep(
      Supplier<Set<String>> withObjects, Predicate<Predicate<String>> sweep) {
    Set<String> deleted = Set.copyOf(seenDeleted.get());
    Set<String> instances = withObjects.get();
    confirmed.retainAll(instances);
    deadlines.keySet().retainAll(instances);
    Set<String> overdue =
        Set.copyOf(Sets.filter(deadlines.keySet(), each -> timeLeftFor(each).isNegative()));
    boolean swept = allMayExist(instances) || sweep.test(this::mayExist);
    if (swept) {
      // What appears from now on may be a restore.
      seenDeleted.get().removeAll(deleted);
      deadlines.keySet().removeAll(overdue);
    }
    return swept;
  }

  /** Returns when the next instance will have waited for long enough. */
  Optional<Duration> nextDue() {
    return deadlines.keySet().stream().map(this::timeLeftFor).min(Comparator.naturalOrder());
  }

  private boolean allMayExist(Set<String> instances) {
    try {
      return instances.stream().filter(instance -> !mayExist(instance)).count() == 0;
    } catch (KubernetesClientException e) {
      return false; // The sweep asks again, reports the failure, and goes on with the others.
    }
  }

  /**
   * Returns false only if the instance is this controller's, and the server says that it is gone.
   */
  private boolean mayExist(String instance) {
    Optional<ResourceID> uncached = primaries.idOf(instance).filter(id -> !primaries.isCached(id));
    if (uncached.isEmpty() || confirmed.contains(instance)) {
      deadlines.remove(instance);
      return true;
    }
    deadlines.putIfAbsent(instance, System.nanoTime() + patience.toNanos());
    if (!seenDeleted.get().contains(instance) && !timeLeftFor(instance).isNegative()) {
      return true;
    }
    confirmed.add(instance); // Before the question, so that a doubt that comes meanwhile counts.
    boolean exists = false;
    try {
      exists = primaries.read(uncached.get()).isPresent();
      return exists;
    } finally {
      if (!exists) {
        doubt(instance);
      }
    }
  }

  private Duration timeLeftFor(String instance) {
    long now = System.nanoTime();
    return Duration.ofNanos(deadlines.getOrDefault(instance, now) - now);
  }
}
