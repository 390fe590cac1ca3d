package io.github.rbacapply.model;

import static io.github.rbacapply.text.Syntax.isLabelPart;
import static io.github.rbacapply.text.Syntax.isNamespace;
import static io.github.rbacapply.text.Syntax.isSubdomain;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.github.rbacapply.Internal;
import io.github.rbacapply.text.Syntax;
import io.github.rbacapply.text.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Checks a desired object as the API server does, and more where the server is lax. */
@Internal
public final class Validator {
  /** A cause and its fix, and the values that it is about, the most telling one last. */
  public record Violation(String problem, List<String> values) {}

  private static final String NAMESPACE_FORM =
      "Use at most 63 lower-case letters, digits and inner hyphens.";
  private static final String SUBDOMAIN_FORM =
      "Use at most 253 lower-case letters, digits, inner hyphens and dots.";
  private static final String LABEL_FORM = "at most 63 letters, digits and inner '-', '_' or '.'";

  private final List<Violation> violations = new ArrayList<>();

  private Validator() {}

  /**
   * Returns the cause and the fix of each fault in {@code object}. A namespace that is still
   * missing is no fault here: see {@link Bundle#requireNamespaces}.
   */
  public static List<Violation> violations(RbacObject object) {
    var validator = new Validator();
    validator.checkKey(object.key());
    validator.checkMetadata(object.metadata());
    if (object instanceof Binding binding) {
      validator.checkBinding(binding);
    } else if (object instanceof Role role) {
      validator.checkRole(role);
    } else if (object instanceof Account account) {
      validator.require(
          !account.secrets().contains("") && !account.imagePullSecrets().contains(""),
          "a secret has no name. Name it or remove the entry.");
    }
    return List.copyOf(validator.violations);
  }

  /** Returns {@code namespace}, or throws {@link InvalidInputException} if none has such a name. */
  @CanIgnoreReturnValue
  public static String requireNamespace(String namespace) {
    if (!isNamespace(namespace)) {
      throw new InvalidInputException(
          Text.quoted(namespace) + " is not a namespace's name. " + NAMESPACE_FORM);
    }
    return namespace;
  }

  /** Throws {@link InvalidInputException} unless the server would accept {@code selector}. */
  public static void requireValid(Selector selector) {
    var validator = new Validator();
    validator.checkSelector(selector);
    validator.throwIfAny();
  }

  /** Throws for what is wrong with an owner reference. */
  public static void requireValid(OwnerReference reference) {
    var validator = new Validator();
    validator.checkOwnerReference(reference);
    validator.throwIfAny();
  }

  private void throwIfAny() {
    if (!violations.isEmpty()) {
      throw new InvalidInputException(violations.stream().map(Violation::problem).toList());
    }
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
    if (name.isEmpty()) {
      reject(field + " is empty. Give one.");
    }
    if (name.equals(".") || name.equals("..") || name.contains("/") || name.contains("%")) {
      reject(
          field
              + " %s cannot be part of a URL. Use a name without '/' or '%%' that is not '.' or '..'.",
          name);
    }
    checkUnicode(field, name);
  }

  /** A lone surrogate would reach the server as '?', and so name something else. */
  private void checkUnicode(String field, String text) {
    if (!Text.isWellFormed(text)) {
      reject(field + " %s is not valid Unicode. Remove the lone surrogate.", text);
    }
  }

  private void checkMetadata(Metadata metadata) {
    metadata.labels().forEach(this::checkLabel);
    for (var annotation : metadata.annotations().entrySet()) {
      checkQualifiedName("annotation key", annotation.getKey().toLowerCase(Locale.ROOT));
      checkUnicode("annotation value", annotation.getValue());
    }
    require(
        Syntax.annotationsFit(metadata.annotations()),
        "annotations exceed the server's limit of "
            + Syntax.ANNOTATION_LIMIT
            + " bytes. Shorten them.");
    for (OwnerReference owner : metadata.ownerReferences()) {
      checkOwnerReference(owner);
    }
    require(
        metadata.ownerReferences().size() <= 1
            || metadata.ownerReferences().stream().filter(OwnerReference::controller).count() <= 1,
        "several owner references are controllers. Keep one.");
  }

  private void checkOwnerReference(OwnerReference owner) {
    require(
        !List.of(owner.apiVersion(), owner.kind(), owner.name(), owner.uid()).contains(""),
        "owner reference %s is incomplete. Give apiVersion, kind, name and uid.",
        owner.name());
  }

  private void checkSelector(Selector selector) {
    selector.matchLabels().forEach(this::checkLabel);
    selector.matchExpressions().forEach(this::checkRequirement);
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
    if (!isLabelPart(key.substring(slash + 1))
        || (slash >= 0 && !isSubdomain(key.substring(0, slash)))) {
      reject(
          field + " %s is invalid. Use an optional DNS prefix and '/', then " + LABEL_FORM + ".",
          key);
    }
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
        !namespaced || Iterables.all(role.rules(), rule -> rule.nonResourceUrls().isEmpty()),
        "a Role cannot grant nonResourceURLs. Put them in a ClusterRole.");
    require(
        !namespaced || !role.isAggregated(),
        "a Role cannot have an aggregationRule. Use a ClusterRole.");
    for (Selector selector : role.aggregation()) {
      checkSelector(selector);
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
    for (Set<String> entries :
        List.of(
            rule.verbs(),
            rule.apiGroups(),
            rule.resources(),
            rule.resourceNames(),
            rule.nonResourceUrls())) {
      entries.forEach(text -> checkUnicode("rule entry", text));
    }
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
          reject(
              "selector operator %s is unknown. Use In, NotIn, Exists or DoesNotExist.",
              requirement.operator());
    }
  }

  private void require(boolean holds, String problem, Object... values) {
    if (!holds) {
      reject(problem, values);
    }
  }

  @SuppressWarnings("AnnotateFormatMethod") // Messages are joined from constants.
  private void reject(String problem, Object... values) {
    List<String> texts = Arrays.stream(values).map(Object::toString).toList();
    violations.add(
        new Violation(problem.formatted(texts.stream().map(Text::quoted).toArray()), texts));
  }
}
