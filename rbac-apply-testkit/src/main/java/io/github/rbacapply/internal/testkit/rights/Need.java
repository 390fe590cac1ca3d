package io.github.rbacapply.internal.testkit.rights;

import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Authorizer;
import io.github.rbacapply.access.Coverage;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * One thing that the server asks before it serves a request.
 *
 * @param access what the caller must be allowed
 * @param role the role whose rules may change after the request: one that is bound or aggregated
 * @param orHolding for escalation prevention, the rules whose holder needs no {@code access}; empty
 *     if they are unknown
 */
record Need(AccessRequest access, Optional<ObjectKey> role, Optional<Set<Rule>> orHolding) {
  static Need of(AccessRequest access) {
    return new Need(access, Optional.empty(), Optional.empty());
  }

  /**
   * Returns what escalation prevention asks of whoever writes an object.
   *
   * @param name the name in the request's path, which a POST lacks
   */
  static Optional<Need> againstEscalation(
      RbacObject written, String name, Function<ObjectKey, Optional<RbacObject>> stored) {
    ObjectKey key = written.key();
    if (written instanceof Binding binding) {
      ObjectKey role = binding.roleKey();
      // The server asks in the binding's namespace, also for a ClusterRole.
      AccessRequest bind = on("bind", role).in(key.namespace()).named(role.name());
      return Optional.of(
          new Need(
              bind, Optional.of(role), stored.apply(role).map(found -> ((Role) found).rules())));
    }
    if (!(written instanceof Role role)) {
      return Optional.empty();
    }
    AccessRequest escalate = on("escalate", key).named(name);
    if (role.isAggregated()) {
      // Only a holder of every right does without escalate here.
      Set<Rule> everything = Set.of(Rule.onResource("*", "*", "*"), Rule.onUrl("*", "*"));
      return Optional.of(new Need(escalate, Optional.of(key), Optional.of(everything)));
    }
    return Optional.of(role.rules())
        .filter(rules -> !rules.isEmpty())
        .map(rules -> new Need(escalate, Optional.empty(), Optional.of(rules)));
  }

  /** Returns a request for an object's kind, in its namespace. */
  static AccessRequest on(String verb, ObjectKey key) {
    return AccessRequest.to(verb)
        .onResource(key.kind().apiGroup(), key.kind().resource())
        .in(key.namespace());
  }

  /** Returns this need with the rules of its role, if only {@code objects} has them. */
  Need knowing(List<RbacObject> objects) {
    return orHolding.isPresent()
        ? this
        : new Need(access, role, role.flatMap(key -> Rules.ofRole(key, objects)));
  }

  boolean isMetBy(Authorizer authorizer, Identity who) {
    return authorizer.allows(who, access)
        || orHolding
            .filter(rules -> Coverage.covers(authorizer.rulesOf(who, access.namespace()), rules))
            .isPresent();
  }

  /**
   * Returns the least that meets this need. To write a role, that is its rules: {@code escalate}
   * would allow any rule.
   */
  List<Rule> rulesToAdd(Collection<Rule> held) {
    if (orHolding.filter(rules -> Coverage.covers(held, rules)).isPresent()) {
      return List.of();
    }
    return Coverage.missing(
        held, orHolding.filter(rules -> role.isEmpty()).orElse(Set.of(Rules.allowing(access))));
  }
}
