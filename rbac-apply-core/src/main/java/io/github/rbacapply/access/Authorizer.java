package io.github.rbacapply.access;

import static java.util.stream.Collectors.collectingAndThen;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.text.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Answers as kube-apiserver's RBAC authorizer would answer {@linkplain AccessRequest#asSent a real
 * call}, once the given objects are applied and the control plane has filled them in.
 *
 * <p>An aggregated ClusterRole has the rules of the roles that it selects, at any depth. Members of
 * {@code system:masters} may do anything. Kubernetes' default roles and bindings count only if they
 * are among the objects. Instances are immutable.
 *
 * <pre>{@code
 * AccessRequest request = AccessRequest.to("list").onResource("", "pods").in("shop");
 * boolean allowed =
 *     Authorizer.of(bundle.objects()).allows(Identity.ofAccount("ops", "agent"), request);
 * }</pre>
 */
public final class Authorizer {
  private static final String SUPERUSERS = "system:masters";
  private static final int HINTS = 5;
  private static final Comparator<BoundRole> BY_BINDING =
      Comparator.comparing(bound -> bound.binding().key());

  private final Roles roles;
  private final ResourceCatalog catalog;
  private final ImmutableListMultimap<Subject, BoundRole> boundRoles;

  /** One subject's entry in a binding, with the rules of the binding's role. */
  private record BoundRole(Binding binding, Subject subject, Set<Rule> rules) {
    boolean reaches(String namespace) {
      ObjectKey key = binding.key();
      return !key.kind().isNamespaced()
          || (!key.namespace().isEmpty() && key.namespace().equals(namespace));
    }

    boolean hasRuleFor(AccessRequest request) {
      return Iterables.any(rules, request::isPermittedBy);
    }
  }

  private Authorizer(
      Roles roles, ImmutableListMultimap<Subject, BoundRole> boundRoles, ResourceCatalog catalog) {
    this.roles = roles;
    this.boundRoles = boundRoles;
    this.catalog = catalog;
  }

  private static Authorizer over(Collection<? extends RbacObject> objects, Roles roles) {
    var bindings = new HashMap<ObjectKey, Binding>();
    Iterables.filter(objects, Binding.class)
        .forEach(binding -> bindings.put(binding.key(), binding));
    var rulesByRole = new HashMap<ObjectKey, Set<Rule>>();
    var bySubject = ImmutableListMultimap.<Subject, BoundRole>builder();
    for (Binding binding : bindings.values()) {
      Set<Rule> rules = rulesByRole.computeIfAbsent(binding.roleKey(), roles::rulesOf);
      for (Subject subject : binding.subjects()) {
        bySubject.put(subject, new BoundRole(binding, subject, rules));
      }
    }
    return new Authorizer(roles, bySubject.build(), ResourceCatalog.builtIn());
  }

  /**
   * Returns an authorizer over desired objects. Rules beside an {@code aggregationRule} do not
   * count, since the applier does not write them, except in Kubernetes' own roles. Of two objects
   * with one key, the later counts.
   */
  public static Authorizer of(Collection<? extends RbacObject> objects) {
    return over(objects, Roles.desired(objects));
  }

  /**
   * Returns an authorizer over objects that were read from a cluster. An aggregated role keeps the
   * rules that it holds if none of its parts has any, or if it is in a cycle.
   */
  public static Authorizer ofStored(Collection<? extends RbacObject> objects) {
    return over(objects, Roles.stored(objects));
  }

  /** Returns this authorizer with more scopes known than those of the built-in resources. */
  public Authorizer knowing(ResourceCatalog more) {
    return new Authorizer(roles, boundRoles, catalog.plus(more));
  }

  /** Returns whether {@code identity} may make {@code request}. */
  public boolean allows(Identity identity, AccessRequest request) {
    AccessRequest call = request.asSent(catalog);
    return identity.groups().contains(SUPERUSERS)
        || Iterables.any(
            rolesBoundTo(identity),
            bound -> bound.reaches(call.namespace()) && bound.hasRuleFor(call));
  }

  /**
   * Answers as {@link #allows} does, and names what grants the request or says why nothing does.
   */
  public Decision explain(Identity identity, AccessRequest request) {
    AccessRequest call = request.asSent(catalog);
    List<BoundRole> held = rolesBoundTo(identity).stream().sorted(BY_BINDING).toList();
    List<Grant> grants =
        held.stream()
            .filter(bound -> bound.reaches(call.namespace()))
            .flatMap(
                bound ->
                    bound.rules().stream()
                        .filter(call::isPermittedBy)
                        .map(rule -> new Grant(bound.binding(), bound.subject(), rule)))
            .toList();
    String who =
        identity.user().isEmpty()
            ? Text.printable("A member of " + identity.groups())
            : identity.asSubject().toString();
    if (!grants.isEmpty() || identity.groups().contains(SUPERUSERS)) {
      String why =
          grants.isEmpty()
              ? "members of " + SUPERUSERS + " may do anything"
              : grants.get(0).toString();
      return new Decision(who + " may " + call, true, grants, why);
    }
    return new Decision(who + " may not " + call, false, grants, whyNot(held, call));
  }

  /**
   * Returns the rules that {@code identity} is granted in a namespace, cluster-wide ones included;
   * for the empty namespace, only those. Membership of {@code system:masters} adds none.
   */
  public Set<Rule> rulesOf(Identity identity, String namespace) {
    return rolesBoundTo(identity).stream()
        .filter(bound -> bound.reaches(namespace))
        .sorted(BY_BINDING)
        .flatMap(bound -> bound.rules().stream())
        .collect(collectingAndThen(toList(), ImmutableSet::copyOf));
  }

  private List<BoundRole> rolesBoundTo(Identity identity) {
    Subject self = identity.asSubject();
    var held = new ArrayList<>(boundRoles.get(self));
    if (self.type() == Subject.Type.SERVICE_ACCOUNT) {
      held.addAll(boundRoles.get(Subject.user(identity.user())));
    }
    identity.groups().forEach(group -> held.addAll(boundRoles.get(Subject.group(group))));
    return held;
  }

  private String whyNot(List<BoundRole> held, AccessRequest request) {
    if (held.isEmpty()) {
      return "no binding names it or any of its groups";
    }
    List<String> hints =
        held.stream().flatMap(bound -> hint(bound, request)).distinct().limit(HINTS).toList();
    if (!hints.isEmpty()) {
      return String.join("; ", hints);
    }
    List<String> names =
        held.stream().map(bound -> bound.binding().roleKey().toString()).distinct().toList();
    return "no rule matches in the roles that it holds (" + Text.firstOf(names, HINTS) + ")";
  }

  private Stream<String> hint(BoundRole bound, AccessRequest request) {
    ObjectKey binding = bound.binding().key();
    ObjectKey role = bound.binding().roleKey();
    if (bound.reaches(request.namespace()) && roles.find(role).isEmpty()) {
      return Stream.of(binding + " refers to " + role + ", which is absent");
    }
    if (!bound.reaches(request.namespace()) && bound.hasRuleFor(request)) {
      return Stream.of(
          binding + " has a matching rule, but a RoleBinding grants only inside its namespace");
    }
    return Stream.empty();
  }
}
