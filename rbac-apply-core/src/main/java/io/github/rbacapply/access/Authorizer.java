package io.github.rbacapply.access;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.collectingAndThen;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Answers as kube-apiserver's RBAC authorizer would if it held exactly the given objects.
 *
 * <p>An aggregated ClusterRole has the rules of the roles that it selects, at any depth, and its
 * own only if it selects none. Members of {@code system:masters} may do anything. Kubernetes'
 * default roles and bindings count only if they are among the objects. Instances are immutable.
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

  private Authorizer(Collection<? extends RbacObject> objects) {
    roles = new Roles(objects);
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
    boundRoles = bySubject.build();
  }

  /** Returns an authorizer over these objects. Of two with one key, the later counts. */
  public static Authorizer of(Collection<? extends RbacObject> objects) {
    return new Authorizer(objects);
  }

  /** Returns whether {@code identity} may make {@code request}. */
  public boolean allows(Identity identity, AccessRequest request) {
    requireNonNull(request, "request");
    return identity.groups().contains(SUPERUSERS)
        || Iterables.any(
            rolesBoundTo(identity),
            bound -> bound.reaches(request.namespace()) && bound.hasRuleFor(request));
  }

  /**
   * Answers as {@link #allows} does, and names what grants the request or says why nothing does.
   */
  public Decision explain(Identity identity, AccessRequest request) {
    List<BoundRole> held = rolesBoundTo(identity).stream().sorted(BY_BINDING).toList();
    List<Grant> grants =
        held.stream()
            .filter(bound -> bound.reaches(request.namespace()))
            .flatMap(
                bound ->
                    bound.rules().stream()
                        .filter(request::isPermittedBy)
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
      return new Decision(who + " may " + request, true, grants, why);
    }
    return new Decision(who + " may not " + request, false, grants, whyNot(held, request));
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
