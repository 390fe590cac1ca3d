package io.github.rbacapply.plan;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import com.google.common.graph.Traverser;
import io.github.rbacapply.Lazy;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Who holds each role of a call, directly or through an aggregated one. */
final class Holders {
  private final Map<ObjectKey, Progress> objects;
  private final SetMultimap<ObjectKey, ObjectKey> aggregatesByPart = LinkedHashMultimap.create();
  private final ListMultimap<ObjectKey, Progress> rolesByAggregate = ArrayListMultimap.create();
  private final List<Progress> shrinkingAggregates = new ArrayList<>();
  private final Supplier<ListMultimap<ObjectKey, Progress>> bindingsByRole =
      Lazy.of(this::indexBindings);

  Holders(Map<ObjectKey, Progress> objects) {
    this.objects = objects;
    for (Progress object : objects.values()) {
      if (object.key().kind() == Kind.CLUSTER_ROLE) {
        ObjectPlan plan = object.plan();
        if (plan.found() instanceof Role found
            && found.isAggregated()
            && !object.delta().losses().isEmpty()) {
          shrinkingAggregates.add(object);
        }
        Stream.of(plan.found(), plan.intended())
            .filter(Objects::nonNull)
            .forEach(
                role ->
                    aggregatesByPart.putAll(plan.key(), plan.request().aggregatesOf((Role) role)));
      }
    }
    List<ObjectKey> parts = List.copyOf(aggregatesByPart.keySet());
    aggregatesByPart.put(ObjectKey.clusterRole("view"), ObjectKey.clusterRole("edit"));
    aggregatesByPart.put(ObjectKey.clusterRole("edit"), ObjectKey.clusterRole("admin"));
    for (ObjectKey part : parts) {
      Progress role = requireNonNull(objects.get(part));
      aggregatesOf(role).forEach(aggregate -> rolesByAggregate.put(aggregate, role));
    }
  }

  /** Returns the role and the aggregates that take in its rules, at any depth. */
  Set<ObjectKey> rolesThatInclude(Progress role) {
    return aggregatesByPart.containsKey(role.key())
        ? ImmutableSet.copyOf(
            Traverser.<ObjectKey>forGraph(aggregatesByPart::get).breadthFirst(role.key()))
        : Set.of(role.key());
  }

  /** Returns the aggregates that take in one of these roles now, and are to cease to. */
  List<Progress> aggregatesThatDrop(Set<ObjectKey> roles) {
    List<Role> parts =
        roles.stream()
            .map(objects::get)
            .filter(Objects::nonNull)
            .flatMap(part -> Stream.ofNullable((Role) part.plan().intended()))
            .toList();
    return shrinkingAggregates.stream()
        .filter(
            whole ->
                Iterables.any(
                    parts,
                    part ->
                        selects(whole.plan().found(), part)
                            && !selects(whole.plan().intended(), part)))
        .toList();
  }

  private static boolean selects(@Nullable RbacObject whole, Role part) {
    return whole instanceof Role role && role.aggregates(part);
  }

  /** Returns those of the call's roles whose rules a binding to {@code role} grants. */
  Iterable<Progress> rolesBehind(ObjectKey role) {
    Progress itself = objects.get(role);
    return Iterables.concat(
        itself == null ? List.of() : List.of(itself), rolesByAggregate.get(role));
  }

  /** Returns the bindings that grant one of these roles, or are meant to. */
  List<Progress> bindingsTo(Set<ObjectKey> roles) {
    return roles.stream().flatMap(role -> bindingsByRole.get().get(role).stream()).toList();
  }

  /** Shows each subject that holds {@code role} now, with the namespace in which it does. */
  void forEachHolderNow(Progress role, BiConsumer<Subject, String> action) {
    Set<ObjectKey> reached = rolesThatInclude(role);
    for (Progress object : bindingsTo(reached)) {
      object
          .plan()
          .bindings()
          .filter(binding -> reached.contains(binding.roleKey()))
          .forEach(
              binding ->
                  binding
                      .subjects()
                      .forEach(each -> action.accept(each, object.key().namespace())));
    }
    unseenHoldersOf(role).forEach(each -> action.accept(each, ""));
  }

  /**
   * Whoever holds an aggregate is one grantee, so that a rule moves between its parts with no gap.
   */
  List<Subject> unseenHoldersOf(Progress role) {
    return aggregatesOf(role).stream()
        .map(aggregate -> Subject.group("holders of " + aggregate))
        .toList();
  }

  private Set<ObjectKey> aggregatesOf(Progress role) {
    return Sets.difference(rolesThatInclude(role), Set.of(role.key()));
  }

  private ListMultimap<ObjectKey, Progress> indexBindings() {
    ListMultimap<ObjectKey, Progress> byRole = ArrayListMultimap.create();
    for (Progress object : objects.values()) {
      Stream.concat(object.plan().bindings(), Stream.ofNullable(object.plan().desired()))
          .filter(Binding.class::isInstance)
          .map(binding -> ((Binding) binding).roleKey())
          .distinct()
          .forEach(role -> byRole.put(role, object));
    }
    return byRole;
  }
}
