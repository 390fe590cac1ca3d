package io.github.rbacapply.internal.testkit.memory;

import java.util.Optional;
import java.util.regex.Pattern;

/** The grammars of Kubernetes names. Each method returns what is wrong, or nothing. */
final class Names {
  private static final String LABEL = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
  private static final Pattern DNS_LABEL = Pattern.compile(LABEL);
  private static final Pattern DNS_SUBDOMAIN = Pattern.compile(LABEL + "(\\." + LABEL + ")*");
  private static final Pattern WORD = Pattern.compile("[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?");

  private Names() {}

  static Optional<String> dnsLabel(String name) {
    return check(
        name,
        63,
        DNS_LABEL,
        "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-'");
  }

  static Optional<String> dnsSubdomain(String name) {
    return check(
        name,
        253,
        DNS_SUBDOMAIN,
        "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.'");
  }

  static Optional<String> pathSegment(String name) {
    if (name.equals(".") || name.equals("..")) {
      return Optional.of("may not be '" + name + "'");
    }
    return name.contains("/")
        ? Optional.of("may not contain '/'")
        : name.contains("%") ? Optional.of("may not contain '%'") : Optional.empty();
  }

  static Optional<String> labelValue(String value) {
    return value.isEmpty()
        ? Optional.empty()
        : check(
            value,
            63,
            WORD,
            "a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.'");
  }

  static Optional<String> qualifiedName(String name) {
    int slash = name.indexOf('/');
    Optional<String> prefix =
        slash < 0
            ? Optional.empty()
            : dnsSubdomain(name.substring(0, slash)).map(problem -> "prefix part " + problem);
    return prefix.or(
        () ->
            check(
                    name.substring(slash + 1),
                    63,
                    WORD,
                    "must consist of alphanumeric characters, '-', '_' or '.'")
                .map(problem -> "name part " + problem));
  }

  private static Optional<String> check(String name, int limit, Pattern pattern, String rule) {
    if (name.length() > limit) {
      return Optional.of("must be no more than " + limit + " characters");
    }
    return pattern.matcher(name).matches()
        ? Optional.empty()
        : Optional.of(rule + ", and must start and end with an alphanumeric character");
  }
}
