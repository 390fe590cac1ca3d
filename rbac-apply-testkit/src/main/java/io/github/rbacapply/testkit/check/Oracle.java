package io.github.rbacapply.testkit.check;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import com.google.gson.JsonObject;
import io.github.rbacapply.access.Coverage;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.internal.testkit.state.Grants;
import io.github.rbacapply.json.MergePatch;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says in plain words how one state differs from another.
 *
 * @param base what the cluster holds besides the operator's work
 */
record Oracle(Map<ObjectKey, RbacObject> base) {
  /**
   * Compares access. The names of roles and bindings do not matter, unless others may rely on them.
   */
  List<String> differences(State now, State fresh) {
    Map<ObjectKey, RbacObject> all = now.over(base);
    var actual = new Grants(all.values());
    List<Grants> expected = List.of(grants(fresh));
    var problems = new ArrayList<String>();
    actual.excessOver(expected).forEach(line -> problems.add("Too much: " + line));
    actual.gapsAgainst(expected).forEach(line -> problems.add("Too little: " + line));
    Set<ObjectKey> bound = bindings(fresh).map(Binding::roleKey).collect(toSet());
    for (RbacObject object : fresh.objects()) {
      RbacObject found = all.get(object.key());
      boolean forOthers = object instanceof Role && !bound.contains(object.key());
      if (found == null && (object instanceof Account || forOthers)) {
        problems.add(object.key() + " is missing.");
      } else if (forOthers
          && object instanceof Role role
          && found instanceof Role other
          && !permitAlike(role, other)) {
        problems.add("%s permits %s, not %s.".formatted(role.key(), other.rules(), role.rules()));
      }
    }
    // Nobody may be bound to view, edit or admin here, but someone is in any real cluster.
    Map<ObjectKey, RbacObject> wanted = fresh.over(base);
    for (RbacObject object : now.objects()) {
      Sets.difference(aggregatesOf(object), aggregatesOf(wanted.get(object.key())))
          .forEach(
              role ->
                  problems.add("Too much: %s adds its rules to %s.".formatted(object.key(), role)));
    }
    return problems;
  }

  private static Set<String> aggregatesOf(@Nullable RbacObject object) {
    return object == null || object.key().kind() != Kind.CLUSTER_ROLE
        ? Set.of()
        : Stream.of("view", "edit", "admin")
            .filter(
                role ->
                    "true"
                        .equals(
                            object
                                .metadata()
                                .labels()
                                .get("rbac.authorization.k8s.io/aggregate-to-" + role)))
            .collect(toSet());
  }

  /** Judges a moment on the way from one state to another. */
  List<String> gapsAndExcess(State moment, State before, State after) {
    List<Grants> ends = List.of(grants(before), grants(after));
    Grants actual = grants(moment);
    var problems = new ArrayList<String>();
    actual.gapsAgainst(ends).forEach(line -> problems.add("A gap: " + line));
    actual.excessOver(ends).forEach(line -> problems.add("An excess: " + line));
    Sets.intersection(before.written().keySet(), after.written().keySet()).stream()
        .filter(key -> key.kind() == Kind.SERVICE_ACCOUNT && !moment.written().containsKey(key))
        .forEach(key -> problems.add("A gap: " + key + " is deleted, which ends its tokens."));
    return problems;
  }

  /** Describes each object that is not the very same in both states. */
  static List<String> changes(State before, State after) {
    var changes = new ArrayList<String>();
    for (ObjectKey key : Sets.union(before.written().keySet(), after.written().keySet())) {
      Stored old = before.written().get(key);
      Stored now = after.written().get(key);
      if (old == null || now == null) {
        changes.add(key + (old == null ? " was created." : " was deleted."));
      } else if (!old.uid().equals(now.uid())) {
        changes.add(key + " was deleted and created again.");
      } else if (now.repeatedSubjects() > old.repeatedSubjects()) {
        changes.add(key + " has gained another copy of a subject that it had.");
      } else if (!old.object().equals(now.object())) {
        JsonObject patch = MergePatch.between(old, now.object());
        JsonTree.object(patch, "metadata").remove("resourceVersion");
        changes.add(key + " was changed by " + patch);
      }
    }
    return changes;
  }

  /**
   * Returns the accounts that the operator has bound and that do not exist, with their bindings.
   */
  Map<Subject, ObjectKey> absentAccounts(State state, Predicate<String> namespaceExists) {
    Map<ObjectKey, RbacObject> all = state.over(base);
    var absent = new TreeMap<Subject, ObjectKey>();
    for (Binding binding : bindings(state).toList()) {
      Set<Subject> given =
          base.get(binding.key()) instanceof Binding before ? before.subjects() : Set.of();
      Sets.difference(binding.subjects(), given).stream()
          .filter(subject -> subject.type() == Subject.Type.SERVICE_ACCOUNT)
          .filter(
              subject -> !all.containsKey(ObjectKey.account(subject.namespace(), subject.name())))
          // A whole cluster makes this account, and the test's may not.
          .filter(
              subject ->
                  !(subject.name().equals("default") && namespaceExists.test(subject.namespace())))
          .forEach(subject -> absent.putIfAbsent(subject, binding.key()));
    }
    return absent;
  }

  static Stream<Binding> bindings(State state) {
    return state.objects().stream().filter(Binding.class::isInstance).map(Binding.class::cast);
  }

  private static boolean permitAlike(Role one, Role other) {
    return one.isAggregated()
        ? one.aggregation().equals(other.aggregation())
        : Coverage.covers(one.rules(), other.rules())
            && Coverage.covers(other.rules(), one.rules());
  }

  private Grants grants(State state) {
    return new Grants(state.over(base).values());
  }
}
