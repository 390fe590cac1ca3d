package io.github.rbacapply.internal.plan;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.github.rbacapply.access.Checks;
import io.github.rbacapply.internal.merge.Failures;
import io.github.rbacapply.internal.merge.Gone;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The one implementation of {@link Plan}.
 *
 * @param request what the call is to achieve
 * @param objects a plan for each object, in key order
 * @param searchFailures where the search for our objects failed
 * @param warnings what was noticed while reading and planning
 * @param otherRoles roles that are granted but not managed
 */
public record BundlePlan(
    ReconcileRequest request,
    List<ObjectPlan> objects,
    List<Failure> searchFailures,
    List<String> warnings,
    List<Role> otherRoles)
    implements Plan {
  public BundlePlan {
    objects = List.copyOf(objects);
    searchFailures =
        searchFailures.stream().distinct().sorted(Comparator.comparing(Failure::message)).toList();
    warnings = List.copyOf(warnings);
    otherRoles = List.copyOf(otherRoles);
  }

  public BundlePlan withSearchFailures(List<Failure> more) {
    List<Failure> all = Stream.concat(searchFailures.stream(), more.stream()).toList();
    return new BundlePlan(request, objects, all, warnings, otherRoles);
  }

  public BundlePlan withOtherRoles(List<Role> roles) {
    return new BundlePlan(request, objects, searchFailures, warnings, roles);
  }

  BundlePlan withEach(UnaryOperator<ObjectPlan> change) {
    List<ObjectPlan> changed = objects.stream().map(change).toList();
    return new BundlePlan(request, changed, searchFailures, warnings, otherRoles);
  }

  /** Returns the roles that the plan's bindings grant and that it does not manage. */
  public Set<ObjectKey> unmanagedRoles() {
    Set<ObjectKey> granted =
        Stream.concat(before().stream(), after().stream())
            .filter(Binding.class::isInstance)
            .map(binding -> ((Binding) binding).roleKey())
            .collect(toSet());
    return Sets.difference(granted, objects.stream().map(ObjectPlan::key).collect(toSet()));
  }

  /** Returns, for each conflict, what would all have to be gone for it to end. */
  public List<Gone> doubts() {
    var doubts = new ArrayList<Gone>();
    for (ObjectPlan object : objects) {
      RbacObject desired = object.desired();
      RbacObject found = object.change().found();
      if (object.change().refusal().filter(why -> why.reason() == Reason.CONFLICT).isPresent()
          && desired != null
          && found != null) {
        doubts.add(request.merge().wouldYieldTo(desired, found));
      }
    }
    doubts.removeIf(Gone.NOTHING::equals);
    return doubts;
  }

  /** Returns the objects for which a request has to be sent. */
  List<ObjectPlan> work() {
    return objects.stream().filter(ObjectPlan::hasWork).toList();
  }

  boolean hasWork() {
    return Iterables.any(objects, ObjectPlan::hasWork);
  }

  /** Returns the warnings, with one for each binding that stays while its role goes. */
  @Override
  public List<String> notes() {
    Set<ObjectKey> deleted =
        objects.stream()
            .filter(object -> object.change().action() == Action.DELETE)
            .map(ObjectPlan::key)
            .collect(toSet());
    var all = new ArrayList<>(warnings);
    for (ObjectPlan object : objects) {
      if (object.change().result() instanceof Binding binding
          && !binding.subjects().isEmpty()
          && deleted.contains(binding.roleKey())) {
        all.add(
            "%s stays but will grant nothing, since %s is no longer desired."
                .formatted(binding.key(), binding.roleKey()));
      }
    }
    Checks.aggregationCycles(after())
        .forEach(cycle -> all.add(cycle.message() + " " + cycle.fix()));
    return List.copyOf(all);
  }

  @Override
  public List<Change> changes() {
    return objects.stream().<Change>map(ObjectPlan::change).toList();
  }

  @Override
  public boolean isConverged() {
    return searchFailures.isEmpty()
        && objects.stream()
            .noneMatch(object -> object.hasWork() || object.remainingFailure().isPresent());
  }

  @Override
  public List<RbacObject> before() {
    Stream<RbacObject> found =
        objects.stream().flatMap(object -> object.live().all()).map(Stored::object);
    return Stream.concat(found, otherRoles.stream()).toList();
  }

  @Override
  public List<RbacObject> after() {
    Stream<RbacObject> results =
        objects.stream().flatMap(object -> object.change().after().stream());
    return Stream.concat(results, otherRoles.stream()).toList();
  }

  @Override
  public String toString() {
    return Failures.listing(changes(), searchFailures, notes());
  }
}
