package io.github.rbacapply.model.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Subject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Checks a desired object as the API server does, and more where the server is lax. */
public final class Validation {
  /** The most bytes that the server accepts in an object's annotations, keys included. */
  public static final int ANNOTATION_LIMIT = 262_144;

  private static final CharMatcher DNS_END =
      CharMatcher.inRange('a', 'z').or(CharMatcher.inRange('0', '9'));
  private static final CharMatcher DNS_INNER = DNS_END.or(CharMatcher.is('-'));
  private static final CharMatcher LABEL_END = DNS_END.or(CharMatcher.inRange('A', 'Z'));
  private static final CharMatcher LABEL_INNER = LABEL_END.or(CharMatcher.anyOf("-_."));
  private static final Splitter DOTS = Splitter.on('.');
  private static final String NAMESPACE_FORM =
      "Use at most 63 lower-case letters, digits and inner hyphens.";
  private static final String SUBDOMAIN_FORM =
      "Use at most 253 lower-case letters, digits, inner hyphens and dots.";
  private static final String LABEL_FORM = "at most 63 letters, digits and inner '-', '_' or '.'";

  private final List<String> problems = new ArrayList<>();

  private Validation() {}

  /**
   * Returns the cause and the fix of each fault in {@code object}. A namespace that is still
   * missing is no fault here: see {@link Bundle#requireNamespaces}.
   */
  public static List<String> problems(RbacObject object) {
    var validation = new Validation();
    validation.checkKey(object.key());
    validation.checkMetadata(object.metadata());
    if (object instanceof Binding binding) {
      validation.checkBinding(binding);
    } else if (object instanceof Role role) {
      validation.checkRole(role);
    } else if (object instanceof Account account) {
      validation.require(
          !account.secrets().contains("") && !account.imagePullSecrets().contains(""),
          "a secret has no name. Name it or remove the entry.");
    }
    return List.copyOf(validation.problems);
  }

  /**
   * Returns {@code namespace}, having checked that a namespace can have this name.
   *
   * @throws InvalidInputException if none can
   */
  public static String requireNamespace(String namespace) {
    if (!isNamespace(namespace)) {
      throw new InvalidInputException(
          Text.quoted(namespace) + " is not a namespace's name. " + NAMESPACE_FORM);
    }
    return namespace;
  }

  /** Returns whether the server would accept this many bytes of annotations. */
  public static boolean annotationsFit(Metadata metadata) {
    long bytes = 0;
    for (var entry : metadata.annotations().entrySet()) {
      bytes += entry.getKey().getBytes(UTF_8).length;
      bytes += entry.getValue().getBytes(UTF_8).length;
    }
    return bytes <= ANNOTATION_LIMIT;
  }

  private void checkKey(ObjectKey key) {
    require(
        key.namespace().isEmpty() || isNamespace(key.namespace()),
        "namespace %s is not a namespace's name. " + NAMESPACE_FORM,
        key.namespace());
    if (key.kind() == Kind.SERVICE_ACCOUNT) {
      require(
          isSubdomain(key.name()),
          "name %s is not an account's name. " + SUBDOMAIN_FORM,
          key.name());
    } else {
      checkPathSegment("name", key.name());
    }
  }

  private void checkPathSegment(String field, String name) {
    require(!name.isEmpty(), field + " is empty. Give one.");
    require(
        !name.equals(".") && !name.equals("..") && !name.contains("/") && !name.contains("%"),
        field
            + " %s cannot be part of a URL. Use a name without '/' or '%%' that is not '.' or '..'.",
        name);
    checkUnicode(field, name);
  }

  /** A lone surrogate would reach the server as '?', and so name something else. */
  private void checkUnicode(String field, String text) {
    require(
        Text.isWellFormed(text),
        field + " %s is not valid Unicode. Remove the lone surrogate.",
        text);
  }

  private void checkMetadata(Metadata metadata) {
    metadata.labels().forEach(this::checkLabel);
    metadata
        .annotations()
        .forEach(
            (key, value) -> {
              checkQualifiedName("annotation key", key.toLowerCase(Locale.ROOT));
              checkUnicode("annotation value", value);
            });
    require(
        annotationsFit(metadata),
        "annotations exceed the server's limit of " + ANNOTATION_LIMIT + " bytes. Shorten them.");
    for (OwnerReference owner : metadata.ownerReferences()) {
      require(
          Stream.of(owner.apiVersion(), owner.kind(), owner.name(), owner.uid())
              .noneMatch(String::isEmpty),
          "owner reference %s is incomplete. Give apiVersion, kind, name and uid.",
          owner.name());
    }
    require(
        metadata.ownerReferences().stream().filter(OwnerReference::controller).count() <= 1,
        "several owner references are controllers. Keep one.");
  }

  private void checkLabel(String key, String value) {
    checkQualifiedName("label key", key);
    require(
        value.isEmpty() || isLabelPart(value),
        "label %s has the invalid value %s. Use " + LABEL_FORM + ".",
        key,
        value);
  }

  private void checkQualifiedName(String field, String key) {
    int slash = key.indexOf('/');
    require(
        isLabelPart(key.substring(slash + 1))
            && (slash < 0 || isSubdomain(key.substring(0, slash))),
        field + " %s is invalid. Use an optional DNS prefix and '/', then " + LABEL_FORM + ".",
        key);
  }

  private void checkBinding(Binding binding) {
    checkPathSegment("roleRef.name", binding.roleRef().name());
    require(
        binding.key().kind().isNamespaced() || binding.roleRef().kind() == Kind.CLUSTER_ROLE,
        "a ClusterRoleBinding cannot grant a Role. Use a RoleBinding or a ClusterRole.");
    for (Subject subject : binding.subjects()) {
      if (subject.type() == Subject.Type.SERVICE_ACCOUNT) {
        require(
            isSubdomain(subject.name()),
            "subject name %s is not an account's name. " + SUBDOMAIN_FORM,
            subject.name());
        require(
            subject.namespace().isEmpty() || isNamespace(subject.namespace()),
            "subject %s has the namespace %s, which cannot exist, so it would be granted nothing. "
                + NAMESPACE_FORM,
            subject.name(),
            subject.namespace());
      } else {
        require(!subject.name().isEmpty(), "a User or Group subject has no name. Give one.");
        checkUnicode("subject name", subject.name());
      }
    }
  }

  private void checkRole(Role role) {
    boolean namespaced = role.key().kind().isNamespaced();
    role.rules().forEach(this::checkRule);
    require(
        !namespaced || role.rules().stream().allMatch(rule -> rule.nonResourceUrls().isEmpty()),
        "a Role cannot grant nonResourceURLs. Put them in a ClusterRole.");
    require(
        !namespaced || !role.isAggregated(),
        "a Role cannot have an aggregationRule. Use a ClusterRole.");
    for (Selector selector : role.aggregation()) {
      selector.matchLabels().forEach(this::checkLabel);
      selector.matchExpressions().forEach(this::checkRequirement);
    }
  }

  private void checkRule(Rule rule) {
    require(!rule.verbs().isEmpty(), "rule %s has no verbs. List at least one.", rule);
    if (rule.nonResourceUrls().isEmpty()) {
      require(
          !rule.apiGroups().isEmpty(),
          "rule %s has no apiGroups. Use [\"\"] for the core group.",
          rule);
      require(!rule.resources().isEmpty(), "rule %s has no resources. List at least one.", rule);
    } else {
      require(
          rule.apiGroups().isEmpty()
              && rule.resources().isEmpty()
              && rule.resourceNames().isEmpty(),
          "rule %s mixes nonResourceURLs with resources. Split it in two.",
          rule);
    }
    Stream.of(
            rule.verbs(),
            rule.apiGroups(),
            rule.resources(),
            rule.resourceNames(),
            rule.nonResourceUrls())
        .flatMap(Set::stream)
        .forEach(text -> checkUnicode("rule entry", text));
  }

  private void checkRequirement(Selector.Requirement requirement) {
    String key = requirement.key();
    checkQualifiedName("selector key", key);
    requirement.values().forEach(value -> checkLabel(key, value));
    switch (requirement.operator()) {
      case "In", "NotIn" ->
          require(
              !requirement.values().isEmpty(),
              "the selector on %s has no values. List at least one.",
              key);
      case "Exists", "DoesNotExist" ->
          require(
              requirement.values().isEmpty(),
              "the selector on %s cannot have values. Remove them.",
              key);
      default ->
          require(
              false,
              "selector operator %s is unknown. Use In, NotIn, Exists or DoesNotExist.",
              requirement.operator());
    }
  }

  @SuppressWarnings("AnnotateFormatMethod") // Messages are joined from constants.
  private void require(boolean holds, String problem, Object... values) {
    if (!holds) {
      problems.add(
          problem.formatted(
              Arrays.stream(values).map(value -> Text.quoted(value.toString())).toArray()));
    }
  }

  private static boolean isNamespace(String text) {
    return text.length() <= 63 && isWord(text, DNS_END, DNS_INNER);
  }

  private static boolean isLabelPart(String text) {
    return text.length() <= 63 && isWord(text, LABEL_END, LABEL_INNER);
  }

  private static boolean isSubdomain(String text) {
    return text.length() <= 253
        && Iterables.all(DOTS.split(text), part -> isWord(part, DNS_END, DNS_INNER));
  }

  private static boolean isWord(String text, CharMatcher end, CharMatcher inner) {
    return !text.isEmpty()
        && end.matches(text.charAt(0))
        && end.matches(text.charAt(text.length() - 1))
        && inner.matchesAllOf(text);
  }
}
