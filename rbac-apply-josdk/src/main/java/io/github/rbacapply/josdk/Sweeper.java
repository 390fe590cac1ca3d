package io.github.rbacapply.josdk;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Comparators;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.model.Owner;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Stream;

/** Removes the objects of resources that have gone with no cleanup. */
final class Sweeper {
  private final RbacEventSource<?> source;
  private final String manager;
  private final Leftovers leftovers;
  private final Inheritance inheritance;
  private final Chores chores;

  Sweeper(
      RbacEventSource<?> source,
      String manager,
      Leftovers leftovers,
      Inheritance inheritance,
      Chores chores) {
    this.source = source;
    this.manager = manager;
    this.leftovers = leftovers;
    this.inheritance = inheritance;
    this.chores = chores;
  }

  /** Schedules the first sweep, for when it can remove something. */
  void start() {
    foundAtStart(instancesWithObjects());
    sweepAfter(leftovers.patienceAtStart());
  }

  void foundAtStart(Set<String> instances) {
    leftovers.foundAtStart(instances);
  }

  void sawDeleted(String instance) {
    leftovers.sawDeleted(instance);
    sweepSoon();
  }

  void doubt(String instance) {
    leftovers.doubt(instance);
    sweepSoon();
  }

  void sweepSoon() {
    sweepAfter(Chores.SOON);
  }

  private void sweepAfter(Duration pause) {
    chores.schedule("The sweep", pause, this::sweep);
  }

  private boolean sweep() {
    RbacApplier rbac = source.mainApplier();
    boolean swept =
        leftovers.sweep(
            this::instancesWithObjects,
            mayExist -> {
              boolean recorded = rbac.sweepAllExcept(manager, mayExist).isSuccess();
              return inheritance.sweep(rbac, source.scope(), mayExist) && recorded;
            });
    if (swept) {
      leftovers.nextDue().ifPresent(left -> sweepAfter(Comparators.max(left, Chores.SOON)));
    }
    return swept;
  }

  private Set<String> instancesWithObjects() {
    return Stream.concat(
            source.ownersWithObjects().stream().map(Owner::instance),
            inheritance.instances().stream())
        .collect(toSet());
  }
}
