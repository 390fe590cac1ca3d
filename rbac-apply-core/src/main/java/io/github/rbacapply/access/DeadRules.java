package io.github.rbacapply.access;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import io.github.rbacapply.access.Finding.Code;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.text.Text;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds rules that can never authorise the call that they were written for. One is passed over if
 * its holders may make that call anyway.
 */
final class DeadRules {
  private final Roles roles;
  private final RuleScopes scopes;
  private final ListMultimap<ObjectKey, Binding> bindingsByRole = ArrayListMultimap.create();
  private final ListMultimap<Subject, Binding> bindingsBySubject = ArrayListMultimap.create();

  DeadRules(Bundle bundle, Roles roles, ResourceCatalog catalog) {
    this.roles = roles;
    scopes = new RuleScopes(catalog);
    for (Binding binding : bundle.objects(Binding.class)) {
      roles.withParts(binding.roleKey()).forEach(role -> bindingsByRole.put(role.key(), binding));
      binding.subjects().forEach(each -> bindingsBySubject.put(Identity.canonical(each), binding));
    }
  }

  Set<Finding> in(Role role) {
    var findings = new LinkedHashSet<Finding>();
    besideAggregation(role).ifPresent(findings::add);
    for (Rule rule : Roles.asWritten(role).rules()) {
      limitedByName(role, rule, "create").ifPresent(findings::add);
      limitedByName(role, rule, "deletecollection").ifPresent(findings::add);
      anotherNamespace(role, rule).ifPresent(findings::add);
      if (rule.apiGroups().stream().allMatch(BuiltInResources::isClosed)) {
        rule.resources().forEach(each -> noSuchResource(role, rule, each).ifPresent(findings::add));
      }
    }
    return findings;
  }

  private Optional<Finding> besideAggregation(Role role) {
    List<Rule> unwritten =
        role.isAggregated() ? Coverage.missing(roles.rulesOf(role.key()), role.rules()) : List.of();
    return finding(
        Code.RULES_BESIDE_AGGREGATION,
        role,
        unwritten,
        "stands beside an aggregationRule, so it is never written, and no part in the bundle has it.",
        "Put it in a ClusterRole that this one selects.");
  }

  /** A subresource is created under its parent's name, and a custom check may ask for any. */
  private Optional<Finding> limitedByName(Role role, Rule rule, String verb) {
    if (rule.resourceNames().isEmpty() || !rule.verbs().contains(verb)) {
      return Optional.empty();
    }
    Set<String> resources =
        Sets.filter(
            rule.resources(),
            resource -> !resource.contains("/") && scopes.hasResource(rule.apiGroups(), resource));
    var meant = new Rule(Set.of(verb), rule.apiGroups(), resources, Set.of(), Set.of());
    if (resources.isEmpty() || isHeldAnyway(role, meant)) {
      return Optional.empty();
    }
    return finding(
        Code.LIMITED_BY_NAME,
        role,
        List.of(
            new Rule(Set.of(verb), rule.apiGroups(), resources, rule.resourceNames(), Set.of())),
        verb.equals("create")
            ? "allows no POST, which carries no name. Only a server-side apply, or a PUT that creates, can use it."
            : "allows nothing, since that request carries no name.",
        "Grant " + verb + " in a rule of its own, without resourceNames.");
  }

  private static Optional<Finding> anotherNamespace(Role role, Rule rule) {
    String home = role.key().namespace();
    boolean missesItsOwn =
        !home.isEmpty()
            && rule.apiGroups().equals(Set.of(""))
            && rule.resources().equals(RuleScopes.namespaceResources(rule))
            && !rule.resourceNames().isEmpty()
            && !rule.resourceNames().contains(home);
    return finding(
        Code.NAMESPACES_BEHIND_ROLE_BINDING,
        role,
        missesItsOwn ? List.of(rule) : List.of(),
        "has no effect, since a Role reaches only its own Namespace.",
        "Put it in a Role in that namespace, or in a ClusterRole.");
  }

  /** Only Kubernetes' names and verbs are judged: any program may ask about one of its own. */
  private Optional<Finding> noSuchResource(Role role, Rule rule, String resource) {
    Set<String> verbs = Sets.intersection(rule.verbs(), SpellingChecks.VERBS);
    String parent = new GroupResource("", resource).parent().resource();
    String child = resource.substring(parent.length());
    String meantChild =
        SpellingChecks.SUBRESOURCES.stream()
            .map(each -> "/" + each)
            .filter(each -> child.equals(each + "s"))
            .findFirst()
            .orElse(child);
    String plural =
        GroupResource.pluralsOf(parent)
            .filter(each -> !BuiltInResources.groupsOf(each).isEmpty())
            .findFirst()
            .orElse(null);
    boolean hasCapitals =
        Stream.concat(Stream.of(parent), rule.apiGroups().stream())
            .anyMatch(word -> !word.equals(word.toLowerCase(Locale.ROOT)));
    boolean exists = scopes.hasResource(rule.apiGroups(), parent) && child.equals(meantChild);
    if (plural == null || hasCapitals || exists || verbs.isEmpty()) {
      return Optional.empty();
    }
    Set<String> meant = Set.of(plural + meantChild);
    // Its pods and nodes only share their names with the core group's.
    Set<String> groups =
        Sets.difference(BuiltInResources.groupsOf(plural), Set.of("metrics.k8s.io"));
    Set<String> names = rule.resourceNames();
    if (groups.stream()
        .anyMatch(
            group -> isHeldAnyway(role, new Rule(verbs, Set.of(group), meant, names, Set.of())))) {
      return Optional.empty();
    }
    return finding(
        Code.NO_SUCH_RESOURCE,
        role,
        List.of(new Rule(verbs, rule.apiGroups(), Set.of(resource), names, Set.of())),
        "matches nothing that Kubernetes serves.",
        "Write %s in the group %s."
            .formatted(Text.quotedList(meant), Text.quoted(groups.iterator().next())));
  }

  private boolean isHeldAnyway(Role role, Rule meant) {
    List<Rule> missing = Coverage.missing(role.rules(), List.of(meant));
    List<Binding> bindings =
        bindingsByRole.get(role.key()).stream().filter(each -> !each.subjects().isEmpty()).toList();
    return missing.isEmpty()
        || (!bindings.isEmpty()
            && bindings.stream()
                .allMatch(
                    binding ->
                        binding.subjects().stream()
                            .allMatch(
                                each -> Coverage.covers(heldBeside(binding, each), missing))));
  }

  /** Returns what the subject is granted wherever the binding applies. */
  private List<Rule> heldBeside(Binding binding, Subject subject) {
    return bindingsBySubject.get(Identity.canonical(subject)).stream()
        .filter(
            other ->
                !other.key().kind().isNamespaced()
                    || (binding.key().kind().isNamespaced()
                        && other.key().namespace().equals(binding.key().namespace())))
        .flatMap(other -> roles.rulesOf(other.roleKey()).stream())
        .toList();
  }

  private static Optional<Finding> finding(
      Code code, Role role, List<Rule> rules, String cause, String fix) {
    return rules.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Finding.of(code, role.key(), Text.quotedList(rules) + " " + cause, fix, rules));
  }
}
