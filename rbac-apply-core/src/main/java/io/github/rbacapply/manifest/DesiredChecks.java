package io.github.rbacapply.manifest;

import io.github.rbacapply.model.Kind;
import io.github.rbacapply.text.Text;
import java.util.List;
import java.util.function.Consumer;

/** Finds where the text of a desired object does not mean what it seems to. */
record DesiredChecks(Consumer<LineProblem> warnings) {
  static final List<String> SECRET_LISTS = List.of("secrets", "imagePullSecrets");

  /** Returns whether {@code text} is refused unless it is tagged {@code !!str}. */
  static boolean looksLikeTemplate(String text) {
    int open = text.indexOf("{{");
    return open >= 0 && text.indexOf("}}", open) >= 0;
  }

  /** Returns whether {@code text} is warned of unless it is tagged {@code !!str}. */
  static boolean looksLikeVariable(String text) {
    return text.contains("${") || text.contains("$(");
  }

  /** Annotations hold other tools' templates, so there quotes are enough to mean the text. */
  void checkRendered(Fields fields, String key, Node.Scalar value) {
    boolean annotation = fields.path().equals("metadata.annotations");
    if (value.style() == Node.Style.TAGGED || (annotation && value.style() == Node.Style.QUOTED)) {
      return;
    }
    if (looksLikeTemplate(value.text())) {
      throw new LineProblem(
          value.line(),
          "%s is an unrendered template. Render the file first, or %s text that is meant literally."
              .formatted(fields.path(key), annotation ? "quote" : "put !!str before"));
    }
    if (!annotation && looksLikeVariable(value.text())) {
      String problem = " looks like a variable, and is taken literally. Substitute it first.";
      warnings.accept(new LineProblem(value.line(), Text.quoted(value.text()) + problem));
    }
  }

  void check(Kind kind, Fields object) {
    Fields metadata = object.fields("metadata");
    if (kind.isNamespaced()) {
      warnIfBlank(metadata, "namespace", "the default namespace is used");
    } else if (!metadata.text("namespace").isEmpty()) {
      String problem = "is ignored: a " + kind + " is not limited to a namespace. Remove it.";
      warn(metadata, "namespace", problem);
    }
    if (!metadata.items("finalizers").isEmpty()) {
      warn(metadata, "finalizers", "are not applied. Let their controller add them.");
    }
    warnIfBlank(metadata, "ownerReferences", "the object has no owner");
    if (kind.isBinding()) {
      checkBinding(object);
    } else if (kind.isRole()) {
      checkRole(object);
    } else {
      checkAccount(object);
    }
  }

  private void checkAccount(Fields account) {
    warnIfBlank(account, "automountServiceAccountToken", "pods get the token by default");
    SECRET_LISTS.forEach(list -> warnIfBlank(account, list, "none are listed"));
    for (Fields secret : account.each("secrets")) {
      for (String field : secret.keys()) {
        if (!field.equals("name") && secret.has(field)) {
          warn(secret, field, "is not applied: a secret is known by its name. Remove it.");
        }
      }
    }
  }

  private void checkBinding(Fields binding) {
    warnIfNoList(binding, "subjects", "the role is granted to nobody");
    for (Fields subject : binding.each("subjects")) {
      String kind = subject.text("kind");
      if (kind.equals("ServiceAccount")) {
        warnIfBlank(subject, "namespace", "the binding's or the default namespace is used");
      } else if (!subject.text("namespace").isEmpty()) {
        warn(subject, "namespace", "is ignored: a " + kind + " has none. Remove it.");
      }
    }
  }

  private void checkRole(Fields role) {
    if (!role.has("aggregationRule")) {
      warnIfBlank(role, "aggregationRule", "the role is not aggregated");
      warnIfNoList(role, "rules", "the role grants nothing");
    }
    role.fields("aggregationRule").each("clusterRoleSelectors").forEach(this::checkSelector);
    role.each("rules").forEach(this::checkResourceNames);
  }

  private void checkResourceNames(Fields rule) {
    String key = "resourceNames";
    if (rule.items(key).isEmpty() && rule.keys().contains(key) && rule.has("resources")) {
      String fix = " List the names, or remove the field to mean all.";
      if (rule.isNull(key)) {
        throw rule.fault(key, "has no value, which would grant every name." + fix);
      }
      warn(rule, key, "is empty, which grants every name." + fix);
    }
    if (rule.items(key).stream().anyMatch(name -> name.text().isEmpty())) {
      String effect = "matches any request that names no object, such as a list of them all.";
      warn(rule, key, "has an empty name, which " + effect + " Fill it in or remove it.");
    }
  }

  private void checkSelector(Fields selector) {
    List<Fields> requirements = selector.each("matchExpressions");
    requirements.forEach(requirement -> requirement.require("key").require("operator"));
    boolean selectsAll = requirements.isEmpty() && selector.fields("matchLabels").keys().isEmpty();
    String all = "takes in every ClusterRole, cluster-admin too.";
    for (String field : selector.keys()) {
      if (selectsAll) {
        throw selector.fault(
            field, "is empty, which " + all + " Fill it in, or write the selector as {}.");
      } else if (selector.isBlank(field)) {
        throw selector.fault(
            field, "has no value, which takes in more ClusterRoles. Fill it in or remove it.");
      }
    }
    if (selectsAll) {
      warn(selector, "matchLabels", "is missing, so the selector {} " + all + " Add it.");
    }
  }

  private void warnIfBlank(Fields fields, String key, String effect) {
    if (fields.isBlank(key)) {
      warn(fields, key, "has no value, so " + effect + ". Fill it in or remove it.");
    }
  }

  /** A file cut off before the list, or a template that left it out, would revoke in silence. */
  private void warnIfNoList(Fields fields, String key, String effect) {
    if (!fields.has(key)) {
      String problem = "%s, so %s. Write %s: [] to mean that; is the file truncated?";
      String state = fields.isNull(key) ? "has no value" : "is missing";
      warn(fields, key, problem.formatted(state, effect, key));
    }
  }

  private void warn(Fields fields, String key, String problem) {
    warnings.accept(fields.fault(key, problem));
  }
}
