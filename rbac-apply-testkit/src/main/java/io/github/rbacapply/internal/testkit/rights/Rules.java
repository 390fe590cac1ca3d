package io.github.rbacapply.internal.testkit.rights;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.LinkedHashMultimap;
import com.google.gson.JsonPrimitive;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Authorizer;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Takes rules apart, puts them together and prints them. */
public final class Rules {
  private static final Subject READER = Subject.user("reader");

  private Rules() {}

  /** Returns what a role permits, parts included, if it is among {@code objects}. */
  public static Optional<Set<Rule>> ofRole(ObjectKey role, List<RbacObject> objects) {
    var roles = new ArrayList<>(objects.stream().filter(Role.class::isInstance).toList());
    if (roles.stream().noneMatch(object -> object.key().equals(role))) {
      return Optional.empty();
    }
    String namespace = role.namespace().isEmpty() ? "any" : role.namespace();
    roles.add(
        Binding.of(
            ObjectKey.roleBinding(namespace, "any"),
            new RoleRef(role.kind(), role.name()),
            READER));
    return Optional.of(Authorizer.of(roles).rulesOf(Identity.of(READER), namespace));
  }

  /** Returns one request that {@code rule} allows. */
  public static AccessRequest example(Rule rule, String namespace) {
    AccessRequest.Verb verb = AccessRequest.to(first(rule.verbs()));
    return rule.resources().isEmpty()
        ? verb.onUrl(first(rule.nonResourceUrls()))
        : verb.onResource(first(rule.apiGroups()), first(rule.resources()))
            .named(first(rule.resourceNames()))
            .in(namespace);
  }

  private static String first(Set<String> values) {
    return values.stream().findFirst().orElse("");
  }

  /** Returns the narrowest rule that allows a request. */
  static Rule allowing(AccessRequest access) {
    if (!access.url().isEmpty()) {
      return Rule.onUrl(access.url(), access.verb());
    }
    Rule rule = Rule.onResource(access.apiGroup(), access.resource(), access.verb());
    return access.name().isEmpty() ? rule : rule.named(access.name());
  }

  /** Returns a rule for each verb on each resource or URL. They keep the rule's names. */
  public static List<Rule> split(Rule rule) {
    var parts = new ArrayList<Rule>();
    for (String verb : rule.verbs()) {
      rule.nonResourceUrls().forEach(url -> parts.add(Rule.onUrl(url, verb)));
      for (String group : rule.apiGroups()) {
        for (String resource : rule.resources()) {
          parts.add(
              new Rule(
                  Set.of(verb), Set.of(group), Set.of(resource), rule.resourceNames(), Set.of()));
        }
      }
    }
    return parts;
  }

  /** Returns a rule for each of a rule's names, or the rule itself if it has none. */
  public static Stream<Rule> byName(Rule rule) {
    return rule.resourceNames().isEmpty()
        ? Stream.of(rule)
        : rule.resourceNames().stream().map(rule::named);
  }

  /** Joins rules that differ only in their verbs, and then those that differ only in names. */
  public static List<Rule> join(Collection<Rule> rules) {
    var verbs = LinkedHashMultimap.<Rule, String>create();
    rules.forEach(rule -> verbs.putAll(with(rule, Set.of(), rule.resourceNames()), rule.verbs()));
    var joined = new ArrayList<Rule>();
    var names = LinkedHashMultimap.<Rule, String>create();
    for (Rule target : verbs.keySet()) {
      Rule unnamed = with(target, verbs.get(target), Set.of());
      if (target.resourceNames().isEmpty()) {
        joined.add(unnamed);
      } else {
        names.putAll(unnamed, target.resourceNames());
      }
    }
    names.asMap().forEach((rule, all) -> joined.add(rule.named(all)));
    joined.sort(
        Comparator.comparing((Rule rule) -> rule.apiGroups() + " " + rule.resources())
            .thenComparing(Rule::toString));
    return joined;
  }

  static Rule with(Rule rule, Set<String> verbs, Set<String> names) {
    return new Rule(verbs, rule.apiGroups(), rule.resources(), names, rule.nonResourceUrls());
  }

  static boolean hasWildcard(Rule rule) {
    return Stream.of(rule.verbs(), rule.apiGroups(), rule.resources(), rule.nonResourceUrls())
        .flatMap(Set::stream)
        .anyMatch(value -> value.contains("*"));
  }

  /** Returns one line to paste under {@code rules:}. */
  static String toYaml(Rule rule) {
    return Stream.of(
            field("apiGroups", rule.apiGroups()),
            field("resources", rule.resources()),
            field("resourceNames", rule.resourceNames()),
            field("nonResourceURLs", rule.nonResourceUrls()),
            field("verbs", rule.verbs()))
        .filter(field -> !field.isEmpty())
        .collect(joining(", ", "- {", "}"));
  }

  private static String field(String name, Set<String> values) {
    return values.isEmpty()
        ? ""
        : values.stream()
            .map(value -> new JsonPrimitive(value).toString())
            .collect(joining(", ", name + ": [", "]"));
  }
}
