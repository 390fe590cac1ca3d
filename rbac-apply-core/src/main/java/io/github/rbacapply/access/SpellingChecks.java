package io.github.rbacapply.access;

import com.google.common.collect.Sets;
import io.github.rbacapply.access.Finding.Code;
import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Finds entries that the server stores but that match nothing, because of how they are spelled. */
final class SpellingChecks {
  private static final Pattern RESOURCE_WILDCARD = Pattern.compile("\\*(/[^*]+)?");
  private static final Pattern URL_WILDCARD = Pattern.compile("[^*]*\\*+");

  private final ObjectKey key;
  private final Set<Finding> findings = new LinkedHashSet<>();

  private SpellingChecks(ObjectKey key) {
    this.key = key;
  }

  static Set<Finding> run(RbacObject object) {
    var checks = new SpellingChecks(object.key());
    if (object instanceof Role role) {
      role.rules().forEach(checks::check);
    } else if (object instanceof Binding binding) {
      checks.stars(
          "subject",
          binding.subjects().stream().map(Subject::name).toList(),
          name -> false,
          "Name each subject, or a group such as system:serviceaccounts:NAMESPACE.");
    }
    return checks.findings;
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
    capitals("verb", rule.verbs());
    capitals("API group", rule.apiGroups());
    // What follows "userextras/" is a key that the authenticator chooses.
    capitals(
        "resource", Sets.filter(rule.resources(), resource -> !resource.startsWith("userextras/")));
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

  private void capitals(String field, Set<String> values) {
    for (String value : values) {
      String lower = value.toLowerCase(Locale.ROOT);
      if (!lower.equals(value)) {
        String message =
            field + " " + Text.quoted(value) + " matches nothing, since letter case counts.";
        String fix =
            field.equals("resource")
                ? "Write the plural name in lower case, not the kind."
                : "Write " + Text.quoted(lower) + ".";
        findings.add(Finding.of(Code.LETTER_CASE, key, message, fix));
      }
    }
  }
}
