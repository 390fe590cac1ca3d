package io.github.rbacapply.testkit;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.internal.testkit.memory.BuiltIns;
import io.github.rbacapply.internal.testkit.rights.Demand;
import io.github.rbacapply.internal.testkit.rights.LeastBundle;
import io.github.rbacapply.internal.testkit.rights.MissingRights;
import io.github.rbacapply.internal.testkit.rights.Recording;
import io.github.rbacapply.internal.testkit.rights.UnusedRights;
import io.github.rbacapply.internal.testkit.rights.VaryingNames;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The rights that recorded requests needed, on resources of any kind, with those that escalation
 * prevention asks for. Instances are immutable.
 *
 * <pre>{@code
 * reconcile(recorder.wrap(cluster.admin()));
 * Bundle least = UsedRights.of(recorder, Subject.account("ops", "operator")).toBundle("operator");
 * System.out.print(Manifests.toYaml(least));
 * }</pre>
 *
 * <p>{@link ShippedOperator#usedRights} gives them for a whole test class. They are only as
 * complete as the tests: a path that no test takes needs rights too.
 */
public final class UsedRights {
  private final Subject who;
  private final List<Recording> recordings;
  private final boolean anyName;

  UsedRights(Subject who, List<Recording> recordings, boolean anyName) {
    this.who = who;
    this.recordings = List.copyOf(recordings);
    this.anyName = anyName;
  }

  /** Returns what {@code who} would need to send the requests that have been recorded so far. */
  public static UsedRights of(RequestRecorder recorder, Subject who) {
    var written = new HashMap<ObjectKey, RbacObject>();
    Function<ObjectKey, Optional<RbacObject>> stored = key -> Optional.ofNullable(written.get(key));
    var demands = new ArrayList<Demand>();
    for (RecordedRequest request : recorder.requests()) {
      demands.add(request.demand(stored));
      request.stored().ifPresent(object -> written.put(object.key(), object));
    }
    var recording =
        new Recording(Identity.of(who), demands, Optional.empty(), BuiltIns.rbac(), Bundle.of());
    return new UsedRights(who, List.of(recording.countingQuestions()), false);
  }

  /**
   * Returns the rights of both, such as those of two ways to install one operator.
   *
   * @throws IllegalArgumentException if they are not the same subject's
   */
  public UsedRights plus(UsedRights other) {
    checkArgument(
        who.equals(other.who),
        "These are the rights of %s and of %s. Judge each subject by itself.",
        who,
        other.who);
    return new UsedRights(
        who, ImmutableList.copyOf(Iterables.concat(recordings, other.recordings)), anyName);
  }

  /**
   * Returns these rights for code whose objects have other names than in the tests, and no custom
   * resource that shows which. {@link #toBundle} then keeps only the names in {@code bind} and
   * {@code escalate}, and those that the shipped manifests have.
   */
  public UsedRights forAnyName() {
    return new UsedRights(who, recordings, true);
  }

  /**
   * Returns the least roles and bindings that allow the requests: a Role in each namespace that
   * needs one, and a ClusterRole for the rest. What every user may do is left out. To write a role
   * the subject gets that role's rules, and to bind one that it does not hold, {@code bind}.
   *
   * <p>A right is limited by name unless the name varies with the custom resource: it holds that
   * resource's name or UID or a test's namespace, or another resource led to another name. What the
   * manifests limit by name stays so.
   *
   * <p>For a {@link ShippedOperator} the namespaces are those of its manifests. What it did in
   * watched namespaces goes in a Role that names none, and what it did in a test's other namespaces
   * is granted cluster-wide.
   *
   * @param name what the roles and bindings are called
   */
  public Bundle toBundle(String name) {
    return toBundle(name, List.of());
  }

  Bundle toBundle(String name, List<String> values) {
    return LeastBundle.of(recordings, who, name, new VaryingNames(recordings, values, anyName));
  }

  /** Returns whose rights these are. */
  public Subject subject() {
    return who;
  }

  /**
   * Describes each request that {@code shipped} does not allow or that the server denied, with the
   * rule to add. The wording may change.
   */
  public List<String> missingFrom(Bundle shipped) {
    return MissingRights.of(recordings, shipped);
  }

  /**
   * Describes each wildcard that {@code shipped} grants the subject, and each verb that no request
   * needed, unless one of {@code excused} covers it. The wording may change.
   */
  public List<String> unusedIn(Bundle shipped, Rule... excused) {
    return UnusedRights.of(recordings, shipped, List.of(excused));
  }

  /** Returns whether no request has been recorded. */
  public boolean isEmpty() {
    return recordings.stream().allMatch(recording -> recording.demands().isEmpty());
  }
}
