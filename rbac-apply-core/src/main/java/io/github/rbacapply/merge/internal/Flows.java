package io.github.rbacapply.merge.internal;

import com.google.common.collect.Sets;
import io.github.rbacapply.access.Coverage;
import io.github.rbacapply.internal.record.Marks;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out what each task of a plan gives and takes. */
final class Flows {
  private final Map<ObjectKey, Task> roles = new HashMap<>();
  private final Map<ObjectKey, Set<Subject>> holdersOfRefusedRoles = new HashMap<>();

  Flows(List<Task> tasks) {
    tasks.stream()
        .filter(task -> task.key().kind().isRole())
        .forEach(task -> roles.put(task.key(), task));
    for (Task task : roles.values()) {
      if (task.decision().failure() != null
          && task.desired() instanceof Role role
          && !mayBeAggregated(role)) {
        holdersOfRefusedRoles.put(role.key(), new HashSet<>());
      }
    }
    for (Task task : tasks) {
      if (intended(task) instanceof Binding binding
          && holdersOfRefusedRoles.containsKey(binding.roleKey())) {
        holdersOfRefusedRoles.get(binding.roleKey()).addAll(binding.subjects());
      }
    }
  }

  /** Returns what the task gives or, if it is refused, should have given. */
  List<Flow> gains(Task task) {
    RbacObject before = task.decision().before().orElse(null);
    // A refusal can last for ever, so it must not block revocations from people whom the role never
    // reaches.
    Set<Subject> holders = holdersOfRefusedRoles.get(task.key());
    return flows(intended(task), before, Flows::intended)
        .map(
            gain ->
                holders == null
                    ? gain
                    : new Flow(gain.source(), gain.role(), holders, gain.rules()))
        .toList();
  }

  private boolean mayBeAggregated(Role role) {
    return role.key().kind() == Kind.CLUSTER_ROLE
        && !role.metadata().labels().isEmpty()
        && (role.metadata().labels().keySet().stream()
                .anyMatch(label -> label.contains("aggregate-to-"))
            || roles.values().stream()
                .anyMatch(
                    other -> intended(other) instanceof Role whole && whole.aggregates(role)));
  }

  List<Flow> losses(Task task) {
    Decision change = task.decision();
    Function<Task, @Nullable RbacObject> found = each -> each.decision().before().orElse(null);
    return Stream.concat(
            change.writes() ? flows(found.apply(task), change.result(), found) : Stream.empty(),
            task.site().bridges().stream()
                .flatMap(
                    bridge -> flows(bridge.binding().withKey(task.key()), change.result(), found)))
        .toList();
  }

  private static @Nullable RbacObject intended(Task task) {
    return task.decision().failure() != null ? task.desired() : task.decision().result();
  }

  /** Returns what {@code with} grants and {@code without} does not. */
  private Stream<Flow> flows(
      @Nullable RbacObject with,
      @Nullable RbacObject without,
      Function<Task, @Nullable RbacObject> state) {
    if (with instanceof Binding binding) {
      Set<Subject> subjects =
          without instanceof Binding other && other.roleRef().equals(binding.roleRef())
              ? Sets.difference(binding.subjects(), other.subjects()).immutableCopy()
              : binding.subjects();
      Task roleTask = roles.get(binding.roleKey());
      Set<Rule> rules =
          roleTask != null && state.apply(roleTask) instanceof Role role && !role.isAggregated()
              ? role.rules()
              : null;
      return subjects.isEmpty()
          ? Stream.empty()
          : Stream.of(new Flow(binding.key(), binding.roleKey(), subjects, rules));
    }
    if (with instanceof Role role) {
      Role other = without instanceof Role present ? present : Role.of(role.key());
      if (!other.aggregation().containsAll(role.aggregation())) {
        return Stream.of(new Flow(role.key(), role.key(), null, null));
      }
      // A ClusterRole's labels decide which aggregated roles take in its rules.
      boolean relabelled =
          role.key().kind() == Kind.CLUSTER_ROLE
              && !other
                  .metadata()
                  .labels()
                  .entrySet()
                  .containsAll(Marks.strip(role.metadata()).labels().entrySet());
      Collection<Rule> rules =
          relabelled || other.isAggregated() != role.isAggregated()
              ? role.rules()
              : Coverage.missing(other.rules(), role.rules());
      return rules.isEmpty()
          ? Stream.empty()
          : Stream.of(new Flow(role.key(), role.key(), null, rules));
    }
    return Stream.empty();
  }
}
