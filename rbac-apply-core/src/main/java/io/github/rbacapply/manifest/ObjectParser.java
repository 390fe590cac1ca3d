package io.github.rbacapply.manifest;

import com.google.common.collect.ImmutableSet;
import io.github.rbacapply.internal.json.StoredObject;
import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Maps the fields of one role, binding or account to the model. */
final class ObjectParser {
  private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
  private static final List<String> ACCOUNT =
      List.of(
          "apiVersion",
          "kind",
          "metadata",
          "automountServiceAccountToken",
          "secrets",
          "imagePullSecrets");
  private static final List<String> ROLE =
      List.of("apiVersion", "kind", "metadata", "rules", "aggregationRule");
  private static final List<String> BINDING =
      List.of("apiVersion", "kind", "metadata", "roleRef", "subjects");
  private static final List<String> METADATA =
      List.of(
          "name",
          "namespace",
          "labels",
          "annotations",
          "ownerReferences",
          "finalizers",
          "generateName",
          "uid",
          "resourceVersion",
          "generation",
          "creationTimestamp",
          "deletionTimestamp",
          "deletionGracePeriodSeconds",
          "managedFields",
          "selfLink",
          "clusterName");
  private static final List<String> OWNER =
      List.of("apiVersion", "kind", "name", "uid", "controller", "blockOwnerDeletion");
  private static final List<String> SECRET =
      List.of("name", "namespace", "kind", "apiVersion", "uid", "resourceVersion", "fieldPath");
  private static final List<String> RULE =
      List.of("verbs", "apiGroups", "resources", "resourceNames", "nonResourceURLs");
  private static final List<String> ROLE_REF = List.of("apiGroup", "kind", "name");
  private static final List<String> SUBJECT = List.of("apiGroup", "kind", "name", "namespace");
  private static final List<String> SUBJECT_KINDS = List.of("ServiceAccount", "User", "Group");

  private final Purpose purpose;
  private final Consumer<Fault> warnings;

  ObjectParser(Purpose purpose, Consumer<Fault> warnings) {
    this.purpose = purpose;
    this.warnings = warnings;
  }

  static ObjectKey key(Kind kind, Fields object) {
    Fields metadata = object.requiredFields("metadata");
    if (!metadata.has("name")) {
      metadata.only(METADATA);
      if (metadata.has("generateName")) {
        throw metadata.fault(
            "generateName", "would make a new object on every apply. Give a name.");
      }
    }
    return new ObjectKey(kind, metadata.text("namespace"), metadata.requiredText("name"));
  }

  Stored read(ObjectKey key, Fields object) {
    Fields meta = object.fields("metadata").only(METADATA);
    Metadata metadata = metadata(key, meta);
    RbacObject content;
    int repeatedSubjects = 0;
    if (key.kind().isBinding()) {
      object.only(BINDING);
      warnIfNoList(object, "subjects", "the role is granted to nobody");
      List<Subject> subjects = object.each("subjects", this::subject);
      var binding =
          new Binding(
              key,
              metadata,
              roleRef(object.requiredFields("roleRef")),
              ImmutableSet.copyOf(subjects));
      repeatedSubjects = subjects.size() - binding.subjects().size();
      content = binding;
    } else if (key.kind().isRole()) {
      content = role(key, metadata, object.only(ROLE));
    } else {
      content = account(key, metadata, object.only(ACCOUNT));
    }
    return new StoredObject(
            content,
            meta.text("uid"),
            meta.text("resourceVersion"),
            List.copyOf(meta.texts("finalizers")),
            meta.has("deletionTimestamp"),
            repeatedSubjects,
            "")
        .canonical();
  }

  private Metadata metadata(ObjectKey key, Fields meta) {
    if (key.kind().isNamespaced()) {
      warnIfBlank(meta, "namespace", "the default namespace is used");
    } else if (!meta.text("namespace").isEmpty()) {
      warnings.accept(
          meta.fault(
              "namespace",
              "is ignored: a " + key.kind() + " is not limited to a namespace. Remove it."));
    }
    if (!meta.items("finalizers").isEmpty()) {
      warnings.accept(meta.fault("finalizers", "are not applied. Let their controller add them."));
    }
    warnIfBlank(meta, "ownerReferences", "the object has no owner");
    Map<String, String> annotations = textMap(meta.fields("annotations"));
    if (purpose == Purpose.DESIRED) {
      annotations.remove(LAST_APPLIED);
    }
    return new Metadata(
        textMap(meta.fields("labels")),
        annotations,
        ImmutableSet.copyOf(meta.each("ownerReferences", ObjectParser::owner)));
  }

  private Map<String, String> textMap(Fields fields) {
    var map = new HashMap<String, String>();
    for (String key : fields.keys()) {
      if (fields.isNull(key)) {
        warnings.accept(
            fields.fault(key, "has no value, so it is set to \"\". Give a value or remove it."));
      }
      map.put(key, fields.text(key));
    }
    return map;
  }

  private static OwnerReference owner(Fields owner) {
    owner.only(OWNER);
    return new OwnerReference(
        owner.text("apiVersion"),
        owner.text("kind"),
        owner.text("name"),
        owner.text("uid"),
        Boolean.TRUE.equals(owner.flag("controller")),
        Boolean.TRUE.equals(owner.flag("blockOwnerDeletion")));
  }

  private Account account(ObjectKey key, Metadata metadata, Fields account) {
    warnIfBlank(account, "automountServiceAccountToken", "pods get the token by default");
    warnIfBlank(account, "secrets", "none are listed");
    warnIfBlank(account, "imagePullSecrets", "none are listed");
    return new Account(
        key,
        metadata,
        account.flag("automountServiceAccountToken"),
        ImmutableSet.copyOf(account.each("secrets", this::secret)),
        ImmutableSet.copyOf(
            account.each("imagePullSecrets", secret -> secret.only(List.of("name")).text("name"))));
  }

  private String secret(Fields secret) {
    for (String field : secret.only(SECRET).keys()) {
      if (!field.equals("name") && secret.has(field)) {
        warnings.accept(
            secret.fault(field, "is not applied: a secret is known by its name. Remove it."));
      }
    }
    return secret.text("name");
  }

  private Role role(ObjectKey key, Metadata metadata, Fields role) {
    List<Selector> selectors = List.of();
    if (role.has("aggregationRule")) {
      selectors =
          role.fields("aggregationRule")
              .only(List.of("clusterRoleSelectors"))
              .each("clusterRoleSelectors", this::selector);
      if (selectors.isEmpty()) {
        throw role.fault("aggregationRule", "has no clusterRoleSelectors. List one, or remove it.");
      }
    } else {
      warnIfBlank(role, "aggregationRule", "the role is not aggregated");
      warnIfNoList(role, "rules", "the role grants nothing");
    }
    return new Role(
        key,
        metadata,
        ImmutableSet.copyOf(role.each("rules", this::rule)),
        ImmutableSet.copyOf(selectors));
  }

  private Rule rule(Fields rule) {
    rule.only(RULE);
    Set<String> names = rule.texts("resourceNames");
    if (names.isEmpty() && rule.keys().contains("resourceNames") && rule.has("resources")) {
      if (rule.isNull("resourceNames")) {
        refuseIfDesired(
            rule.fault(
                "resourceNames",
                "has no value, which would grant every name. List the names, or remove the field to mean all."));
      }
      warnings.accept(
          rule.fault(
              "resourceNames",
              "is empty, which grants every name. List the names, or remove the field to mean all."));
    }
    if (names.contains("")) {
      warnings.accept(
          rule.fault(
              "resourceNames",
              "has an empty name, which matches any request that names no object, such as a list of them all. Fill it in or remove it."));
    }
    return new Rule(
        rule.texts("verbs"),
        rule.texts("apiGroups"),
        rule.texts("resources"),
        names,
        rule.texts("nonResourceURLs"));
  }

  private Selector selector(Fields fields) {
    fields.only(List.of("matchLabels", "matchExpressions"));
    var selector =
        new Selector(
            textMap(fields.fields("matchLabels")),
            ImmutableSet.copyOf(fields.each("matchExpressions", ObjectParser::requirement)));
    boolean selectsAll = selector.matchLabels().isEmpty() && selector.matchExpressions().isEmpty();
    for (String field : fields.keys()) {
      if (selectsAll) {
        refuseIfDesired(
            fields.fault(
                field,
                "is empty, which would take in every ClusterRole, cluster-admin too. Fill it in, or write the selector as {} to mean all."));
      } else if (fields.isBlank(field)) {
        refuseIfDesired(
            fields.fault(
                field,
                "has no value, which would take in more ClusterRoles. Fill it in or remove it."));
      }
    }
    if (selectsAll) {
      warnings.accept(
          new Fault(
              fields.node().line(),
              "the selector {} takes in every ClusterRole, cluster-admin too. Add matchLabels to limit it."));
    }
    return selector;
  }

  private static Selector.Requirement requirement(Fields fields) {
    fields.only(List.of("key", "operator", "values"));
    return new Selector.Requirement(
        fields.requiredText("key"), fields.requiredText("operator"), fields.texts("values"));
  }

  private static RoleRef roleRef(Fields ref) {
    if (ref.keys().contains("namespace")) {
      throw ref.fault(
          "namespace",
          "cannot exist: a Role is always looked up in the binding's own namespace, and a ClusterRole has none. Remove it, and put the binding in the Role's namespace; its subjects may be in any.");
    }
    checkGroup(ref.only(ROLE_REF), Kind.RBAC_GROUP);
    String spelling = ref.requiredText("kind");
    Kind kind =
        Kind.parse(spelling)
            .filter(Kind::isRole)
            .orElseThrow(() -> unknownKind(ref, List.of("Role", "ClusterRole")));
    return new RoleRef(kind, ref.requiredText("name"));
  }

  private Subject subject(Fields subject) {
    Subject.Type type =
        Subject.Type.parse(subject.only(SUBJECT).requiredText("kind"))
            .orElseThrow(() -> unknownKind(subject, SUBJECT_KINDS));
    checkGroup(subject, type.apiGroup());
    String namespace = subject.text("namespace");
    if (type == Subject.Type.SERVICE_ACCOUNT) {
      warnIfBlank(subject, "namespace", "the binding's or the default namespace is used");
    } else if (!namespace.isEmpty()) {
      warnings.accept(
          subject.fault("namespace", "is ignored: a " + type + " has none. Remove it."));
    }
    return new Subject(type, namespace, subject.requiredText("name"));
  }

  private static Fault unknownKind(Fields fields, List<String> kinds) {
    String kind = fields.text("kind");
    return fields.fault(
        "kind", "cannot be " + Text.quoted(kind) + ". " + Spelling.fix(kind, kinds));
  }

  private static void checkGroup(Fields fields, String expected) {
    String group = fields.text("apiGroup");
    if (!group.isEmpty() && !group.equals(expected)) {
      throw fields.fault(
          "apiGroup",
          "cannot be "
              + Text.quoted(group)
              + ". Use "
              + Text.quoted(expected)
              + " or leave it out.");
    }
  }

  private void warnIfBlank(Fields fields, String key, String effect) {
    if (fields.isBlank(key)) {
      warnings.accept(
          fields.fault(key, "has no value, so " + effect + ". Fill it in or remove it."));
    }
  }

  /** A file cut off before the list, or a template that left it out, would revoke in silence. */
  private void warnIfNoList(Fields fields, String key, String effect) {
    if (purpose == Purpose.DESIRED && !fields.has(key)) {
      warnings.accept(
          fields.fault(
              key,
              (fields.isNull(key) ? "has no value" : "is missing")
                  + ", so "
                  + effect
                  + ". Write "
                  + key
                  + ": [] to mean that; is the file truncated?"));
    }
  }

  private void refuseIfDesired(Fault fault) {
    if (purpose == Purpose.DESIRED) {
      throw fault;
    }
  }
}
