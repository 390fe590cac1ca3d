package io.github.rbacapply.access;

import io.github.rbacapply.access.Finding.Code;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.text.Text;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds entries that the server stores but that match nothing, because of how they are spelled. */
final class SpellingChecks {
  /** The verbs that Kubernetes itself asks about. Any other program may invent its own. */
  static final Set<String> VERBS =
      Text.words(
          """
          * get list watch create update patch delete deletecollection post put head options
          approve attest bind escalate impersonate proxy sign use
          """);

  static final Set<String> SUBRESOURCES =
      Text.words(
          """
          approval attach binding ephemeralcontainers eviction exec finalize finalizers log
          portforward proxy resize scale status token
          """);
  private static final Set<String> GROUPS =
      Text.words(
          """
          system:authenticated system:masters system:nodes system:serviceaccounts
          system:unauthenticated
          """);
  private static final Pattern ACCOUNT_NAME =
      Pattern.compile("system:serviceaccounts?:(?<namespace>[^:*]+)(:(?<name>[^:*]+))?");
  private static final Pattern RESOURCE_WILDCARD = Pattern.compile("\\*(/[^*]+)?");
  private static final Pattern URL_WILDCARD = Pattern.compile("[^*]*\\*+");

  private final ObjectKey key;
  private final RuleScopes catalog;
  private final Set<Finding> findings = new LinkedHashSet<>();

  private SpellingChecks(ObjectKey key, RuleScopes catalog) {
    this.key = key;
    this.catalog = catalog;
  }

  static Set<Finding> run(RbacObject object, RuleScopes catalog) {
    var checks = new SpellingChecks(object.key(), catalog);
    if (object instanceof Role role) {
      role.rules().forEach(checks::check);
    } else if (object instanceof Binding binding) {
      checks.stars(
          "subject",
          binding.subjects().stream().map(Subject::name).toList(),
          name -> false,
          "Name each subject, or a group such as system:serviceaccounts:NAMESPACE.");
      binding.subjects().forEach(subject -> checks.subjectKind(subject, binding));
    }
    return checks.findings;
  }

  private void subjectKind(Subject subject, Binding binding) {
    meantBy(subject)
        .filter(meant -> !meant.equals(Identity.canonical(subject)))
        .filter(
            meant -> binding.subjects().stream().map(Identity::canonical).noneMatch(meant::equals))
        .ifPresent(
            meant ->
                findings.add(
                    Finding.of(
                        Code.WRONG_SUBJECT_KIND,
                        key,
                        "Kubernetes gives nobody the identity %s.".formatted(subject),
                        "Write the subject as %s.".formatted(meant))));
  }

  /** Returns the subject that has this name, or nearly, if it is one that Kubernetes assigns. */
  private static Optional<Subject> meantBy(Subject subject) {
    String name = subject.name();
    Matcher account = ACCOUNT_NAME.matcher(name);
    if (account.matches()) {
      return Optional.of(
          account.group("name") == null
              ? Subject.group("system:serviceaccounts:" + account.group("namespace"))
              : Subject.account(account.group("namespace"), account.group("name")));
    }
    if (name.equals("system:anonymous")) {
      return Optional.of(Subject.user(name));
    }
    return Optional.of(name).filter(GROUPS::contains).map(Subject::group);
  }

  private void check(Rule rule) {
    stars("verb", rule.verbs(), "*"::equals, "List the verbs, or use \"*\" alone.");
    stars("API group", rule.apiGroups(), "*"::equals, "List the groups, or use \"*\" alone.");
    stars(
        "resource",
        rule.resources(),
        RESOURCE_WILDCARD.asMatchPredicate(),
        "List each one; the only wildcards are \"*\" and \"*/subresource\".");
    stars(
        "URL",
        rule.nonResourceUrls(),
        URL_WILDCARD.asMatchPredicate(),
        "A star matches only at the end of a URL.");
    // Certificate admission itself asks for the name "domain/*".
    stars(
        "resource name",
        rule.resourceNames(),
        name -> rule.resources().contains("signers") && name.endsWith("/*"),
        "List the names, or leave resourceNames out to mean every name.");
    capitals("verb", rule.verbs(), verb -> Optional.of(verb).filter(VERBS::contains));
    capitals("API group", rule.apiGroups(), group -> Optional.of(group).filter(catalog::hasGroup));
    capitals("resource", rule.resources(), resource -> knownResource(rule, resource));
  }

  /** Finds the resource that is meant, also if it is named by its kind. */
  private Optional<String> knownResource(Rule rule, String resource) {
    String[] parts = resource.split("/", 2);
    return GroupResource.pluralsOf(parts[0])
        .filter(plural -> parts.length == 1 || SUBRESOURCES.contains(parts[1]))
        .filter(plural -> plural.equals("*") || catalog.hasResource(rule.apiGroups(), plural))
        .map(plural -> plural + resource.substring(parts[0].length()))
        .findFirst();
  }

  private void stars(String field, Collection<String> values, Predicate<String> works, String fix) {
    for (String value : values) {
      if (value.contains("*") && !works.test(value)) {
        String message =
            "the star in %s %s is taken literally.".formatted(field, Text.quoted(value));
        findings.add(Finding.of(Code.FALSE_WILDCARD, key, message, fix));
      }
    }
  }

  /** A custom API may ask for capitals, so only a known word is taken to be misspelt. */
  private void capitals(
      String field, Set<String> values, Function<String, Optional<String>> known) {
    for (String value : values) {
      String lower = value.toLowerCase(Locale.ROOT);
      Optional<String> meant = lower.equals(value) ? Optional.empty() : known.apply(lower);
      if (meant.isPresent()) {
        String message =
            field + " " + Text.quoted(value) + " matches nothing, since letter case counts.";
        String fix = "Write " + Text.quoted(meant.get()) + ".";
        findings.add(Finding.of(Code.LETTER_CASE, key, message, fix));
      }
    }
  }
}
