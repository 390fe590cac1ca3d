package io.github.rbacapply.josdk;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.escape.Escaper;
import com.google.common.escape.Escapers;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.github.rbacapply.access.Coverage;
import io.github.rbacapply.access.LeastRights;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Subject;
import io.quarkiverse.operatorsdk.annotations.RBACRule;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Works out the {@code RBACRule} annotations that an {@link RbacDependent} needs under Quarkus,
 * from {@link LeastRights}. Call it in a test, which then prints what to paste.
 *
 * <pre>{@code
 * assertEquals("", QuarkusRules.missingFrom(AgentReconciler.class, objectsOf(sample)));
 * }</pre>
 */
public final class QuarkusRules {
  private static final Set<String> HANDING_OUT = Set.of("escalate", "bind");

  private static final Escaper LITERAL =
      Escapers.builder()
          .addEscape('\\', "\\\\")
          .addEscape('"', "\\\"")
          .addEscape('\n', "\\n")
          .addEscape('\r', "\\r")
          .build();

  private QuarkusRules() {}

  /**
   * Returns the source of the annotations that {@code reconciler} lacks, or the empty string.
   *
   * <p>Objects are taken to be named after their resource, so only a role that is bound and not
   * made keeps its name. To hand out the roles that it makes, the operator is asked to hold their
   * rules. It may have {@code escalate} and {@code bind} in their place, which let it grant
   * anything.
   *
   * @param sample all that the dependents desire for a resource with every feature on
   * @throws InvalidInputException if an object is invalid
   */
  public static String missingFrom(Class<?> reconciler, Collection<? extends HasMetadata> sample) {
    List<Rule> held =
        Stream.of(reconciler.getAnnotationsByType(RBACRule.class))
            .map(
                rule ->
                    new Rule(
                        setOf(rule.verbs()),
                        setOf(rule.apiGroups()),
                        setOf(rule.resources()),
                        setOf(rule.resourceNames()),
                        setOf(rule.nonResourceURLs())))
            .toList();
    Bundle desired = Models.bundleOf(sample).withDefaultNamespace("any");
    SetMultimap<Rule, String> verbs = HashMultimap.create();
    for (Rule rule : Coverage.missing(held, needed(desired, held))) {
      verbs.putAll(with(rule, Set.of(), rule.resourceNames()), rule.verbs());
    }
    return verbs.keySet().stream()
        .map(rule -> sourceOf(with(rule, verbs.get(rule), rule.resourceNames())))
        .sorted()
        .collect(joining());
  }

  private static List<Rule> needed(Bundle desired, List<Rule> held) {
    var needed = new ArrayList<Rule>();
    var handingOut = new ArrayList<Rule>();
    for (Rule rule : leastRights(desired, held)) {
      if (rule.resourceNames().isEmpty()) {
        needed.add(rule);
      }
      for (String name : rule.resourceNames()) {
        if (isRoleOfOthers(rule, name, desired)) {
          needed.add(with(rule, rule.verbs(), Set.of(name)));
        } else {
          for (String verb : rule.verbs()) {
            (HANDING_OUT.contains(verb) ? handingOut : needed)
                .add(with(rule, Set.of(verb), Set.of()));
          }
        }
      }
    }
    List<Role> roles = desired.objects(Role.class);
    if (roles.stream().anyMatch(Role::isAggregated) || Coverage.covers(held, handingOut)) {
      needed.addAll(handingOut);
    } else {
      roles.forEach(
          role -> role.rules().forEach(rule -> needed.add(with(rule, rule.verbs(), Set.of()))));
    }
    return needed;
  }

  /** A dependent works on the kinds that it desires, and on those that it may list. */
  private static List<Rule> leastRights(Bundle desired, List<Rule> held) {
    var kinds = EnumSet.noneOf(Kind.class);
    desired.objects().forEach(object -> kinds.add(object.key().kind()));
    Stream.of(Kind.values())
        .filter(
            kind ->
                Coverage.covers(
                    held, List.of(Rule.onResource(kind.apiGroup(), kind.resource(), "list"))))
        .forEach(kinds::add);
    if (kinds.isEmpty()) {
      return List.of();
    }
    return LeastRights.toApply(desired, Scope.all().limitedTo(kinds))
        .withInformers()
        .grantedTo(Subject.user("operator"), "rbac-apply:least-rights")
        .objects(Role.class)
        .stream()
        .flatMap(role -> role.rules().stream())
        .toList();
  }

  private static boolean isRoleOfOthers(Rule rule, String name, Bundle desired) {
    return Stream.of(Kind.ROLE, Kind.CLUSTER_ROLE)
        .filter(kind -> rule.resources().contains(kind.resource()))
        .anyMatch(
            kind ->
                desired.objects().stream()
                    .map(RbacObject::key)
                    .noneMatch(key -> key.kind() == kind && key.name().equals(name)));
  }

  private static Rule with(Rule rule, Set<String> verbs, Set<String> names) {
    return new Rule(verbs, rule.apiGroups(), rule.resources(), names, rule.nonResourceUrls());
  }

  private static String sourceOf(Rule rule) {
    return Stream.of(
            element("apiGroups", rule.apiGroups()),
            element("resources", rule.resources()),
            element("resourceNames", rule.resourceNames()),
            element("nonResourceURLs", rule.nonResourceUrls()),
            element("verbs", rule.verbs()))
        .filter(element -> !element.isEmpty())
        .collect(joining(", ", "@RBACRule(", ")\n"));
  }

  private static String element(String name, Set<String> values) {
    String literals =
        values.stream()
            .sorted()
            .map(value -> "\"" + LITERAL.escape(value) + "\"")
            .collect(joining(", "));
    return switch (values.size()) {
      case 0 -> "";
      case 1 -> name + " = " + literals;
      default -> name + " = {" + literals + "}";
    };
  }

  private static Set<String> setOf(String[] values) {
    return Set.copyOf(List.of(values));
  }
}
