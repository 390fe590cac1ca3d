package io.github.rbacapply.rewrite;

import io.github.rbacapply.access.BuiltInResources;
import io.github.rbacapply.access.GroupResource;
import io.github.rbacapply.access.ResourceCatalog;
import io.github.rbacapply.access.RuleScopes;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** A role's rules, split by the kind of binding that can grant them. */
final class ScopeSplit {
  private static final int MOST_NAMED = 20;
  private static final String WAYS_TO_SAY_A_SCOPE =
      "Add the CRD to the input of Manifests.narrow, or give Narrow.knowing the result of Discovery.read or of ResourceCatalog.with.";

  private final Set<Rule> rules;
  private final RuleScopes scopes;
  private final Set<String> unavailable;

  ScopeSplit(Set<Rule> rules, ResourceCatalog catalog) {
    this.rules = rules;
    this.scopes = new RuleScopes(catalog);
    this.unavailable = catalog.unavailable();
  }

  /** Returns the cluster-scoped resources and URLs that the rules name. */
  List<Rule> named() {
    return each(scopes::clusterScopedByName);
  }

  /** Returns the catalogue's cluster-scoped resources that wildcards match. */
  List<Rule> expanded() {
    return each(rule -> scopes.expandClusterScoped(RuleScopes.wildcardsOf(rule)));
  }

  /** Returns the wildcards that match, or may match, a cluster-scoped resource. */
  List<Rule> reachingWildcards() {
    return wildcards(
        rule -> !scopes.expandClusterScoped(rule).isEmpty() || hasGroup(rule, this::isUnlisted));
  }

  /** Returns what a Role can grant. */
  List<Rule> withinNamespace() {
    return each(scopes::withinNamespace);
  }

  /** Returns what only the caller can say, each with the ways to say it. */
  List<String> undecided(Narrow.Mode mode) {
    var problems = new ArrayList<String>();
    List<GroupResource> unknown =
        rules.stream()
            .flatMap(rule -> scopes.unknownIn(rule).limit(MOST_NAMED + 1))
            .distinct()
            .toList();
    String failed = unavailable.isEmpty() ? "" : " Discovery failed for " + unavailable + ".";
    if (!unknown.isEmpty()) {
      problems.add(
          "the scope of %s is unknown, and a RoleBinding cannot grant what is cluster-scoped.%s %s"
              .formatted(Text.firstOf(unknown, MOST_NAMED), failed, WAYS_TO_SAY_A_SCOPE));
    }
    if (mode == Narrow.Mode.KEEP_CLUSTER_SCOPED) {
      List<Rule> open =
          wildcards(rule -> reachesKubernetes(rule) || hasGroup(rule, this::isUnlisted));
      if (!open.isEmpty()) {
        problems.add(
            "a wildcard may match cluster-scoped resources, in %s. Confining it takes those away, while keeping them can undo the narrowing, as nodes/proxy does. Name the resources in the role, or choose Narrow.Mode.CONFINE_WILDCARDS or Narrow.Mode.EXPAND_WILDCARDS."
                .formatted(Text.quotedList(open)));
      }
    } else if (mode == Narrow.Mode.EXPAND_WILDCARDS) {
      List<Rule> blind = wildcards(this::reachesAFailedGroup);
      if (!blind.isEmpty()) {
        problems.add(
            "what %s matches is unknown.%s %s"
                .formatted(Text.quotedList(blind), failed, WAYS_TO_SAY_A_SCOPE));
      }
    }
    return problems;
  }

  private boolean reachesKubernetes(Rule wildcard) {
    return scopes.expandClusterScoped(wildcard).stream()
        .anyMatch(rule -> hasGroup(rule, BuiltInResources::isClosed));
  }

  private boolean reachesAFailedGroup(Rule wildcard) {
    return unavailable.stream()
        .map(version -> version.substring(0, Math.max(0, version.indexOf('/'))))
        .filter(this::isUnlisted)
        .anyMatch(group -> hasGroup(wildcard, each -> each.equals("*") || each.equals(group)));
  }

  private boolean isUnlisted(String group) {
    return !scopes.hasGroup(group) && !BuiltInResources.isClosed(group);
  }

  private static boolean hasGroup(Rule rule, Predicate<String> test) {
    return rule.apiGroups().stream().anyMatch(test);
  }

  private List<Rule> wildcards(Predicate<Rule> test) {
    return rules.stream()
        .map(RuleScopes::wildcardsOf)
        .filter(rule -> !rule.resources().isEmpty() && !rule.verbs().equals(Set.of("use")))
        .filter(test)
        .toList();
  }

  private List<Rule> each(Function<Rule, List<Rule>> part) {
    return rules.stream().flatMap(rule -> part.apply(rule).stream()).toList();
  }
}
