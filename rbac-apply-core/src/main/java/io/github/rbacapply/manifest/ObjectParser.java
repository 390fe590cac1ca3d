package io.github.rbacapply.manifest;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.github.rbacapply.internal.json.Json;
import io.github.rbacapply.internal.json.ObjectReader;
import io.github.rbacapply.internal.json.Schema;
import io.github.rbacapply.internal.json.Struct;
import io.github.rbacapply.internal.text.Text;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Reads one role, binding or account, and finds where its text does not mean what it seems to. */
final class ObjectParser {
  private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

  private final Purpose purpose;
  private final Consumer<LineProblem> warnings;

  ObjectParser(Purpose purpose, Consumer<LineProblem> warnings) {
    this.purpose = purpose;
    this.warnings = warnings;
  }

  static ObjectKey key(Kind kind, Fields object) {
    Fields metadata = object.requiredFields("metadata");
    if (!metadata.has("name")) {
      metadata.only(Schema.METADATA.fields().keySet());
      if (metadata.has("generateName")) {
        throw metadata.fault(
            "generateName", "would make a new object on every apply. Give a name.");
      }
    }
    return new ObjectKey(kind, metadata.text("namespace"), metadata.requiredText("name"));
  }

  Stored read(Kind kind, Fields object) {
    JsonObject json = toJson(object, Schema.of(kind));
    checkMetadata(kind, object.fields("metadata"));
    if (kind.isBinding()) {
      checkBinding(object);
    } else if (kind.isRole()) {
      checkRole(object);
    } else {
      checkAccount(object);
    }
    if (purpose == Purpose.DESIRED) {
      Json.object(Json.object(json, "metadata"), "annotations").remove(LAST_APPLIED);
    }
    return ObjectReader.read(kind, json);
  }

  /** Gives each field the schema's type, so that a name such as 0123 stays text. */
  private JsonObject toJson(Fields fields, Struct<?> struct) {
    var json = new JsonObject();
    for (String key : fields.only(struct.fields().keySet()).keys()) {
      if (fields.has(key)) {
        json.add(key, toJson(fields, key, requireNonNull(struct.fields().get(key))));
      }
    }
    return json;
  }

  private JsonElement toJson(Fields fields, String key, Struct.Field field) {
    return switch (field.type()) {
      case TEXT -> new JsonPrimitive(fields.text(key));
      case FLAG -> new JsonPrimitive(fields.flag(key));
      case TEXTS -> Json.array(fields.texts(key), JsonPrimitive::new);
      case TEXT_MAP -> textMap(fields.fields(key));
      case OBJECT -> toJson(fields.fields(key), requireNonNull(field.struct()));
      case OBJECTS ->
          Json.array(fields.each(key), item -> toJson(item, requireNonNull(field.struct())));
      case IGNORED -> JsonNull.INSTANCE;
    };
  }

  private JsonObject textMap(Fields fields) {
    var map = new JsonObject();
    for (String key : fields.keys()) {
      if (fields.isNull(key)) {
        warn(fields, key, "has no value, so it is set to \"\". Give a value or remove it.");
      }
      map.addProperty(key, fields.text(key));
    }
    return map;
  }

  private void checkMetadata(Kind kind, Fields meta) {
    if (kind.isNamespaced()) {
      warnIfBlank(meta, "namespace", "the default namespace is used");
    } else if (!meta.text("namespace").isEmpty()) {
      warn(
          meta,
          "namespace",
          "is ignored: a " + kind + " is not limited to a namespace. Remove it.");
    }
    if (!meta.items("finalizers").isEmpty()) {
      warn(meta, "finalizers", "are not applied. Let their controller add them.");
    }
    warnIfBlank(meta, "ownerReferences", "the object has no owner");
  }

  private void checkAccount(Fields account) {
    warnIfBlank(account, "automountServiceAccountToken", "pods get the token by default");
    warnIfBlank(account, "secrets", "none are listed");
    warnIfBlank(account, "imagePullSecrets", "none are listed");
    for (Fields secret : account.each("secrets")) {
      for (String field : secret.keys()) {
        if (!field.equals("name") && secret.has(field)) {
          warn(secret, field, "is not applied: a secret is known by its name. Remove it.");
        }
      }
    }
  }

  private void checkRole(Fields role) {
    if (role.has("aggregationRule")) {
      List<Fields> selectors = role.fields("aggregationRule").each("clusterRoleSelectors");
      if (selectors.isEmpty()) {
        throw role.fault("aggregationRule", "has no clusterRoleSelectors. List one, or remove it.");
      }
      selectors.forEach(this::checkSelector);
    } else {
      warnIfBlank(role, "aggregationRule", "the role is not aggregated");
      warnIfNoList(role, "rules", "the role grants nothing");
    }
    role.each("rules").forEach(this::checkResourceNames);
  }

  private void checkResourceNames(Fields rule) {
    String key = "resourceNames";
    Set<String> names = rule.texts(key);
    if (names.isEmpty() && rule.keys().contains(key) && rule.has("resources")) {
      String fix = " List the names, or remove the field to mean all.";
      if (rule.isNull(key) && purpose == Purpose.DESIRED) {
        throw rule.fault(key, "has no value, which would grant every name." + fix);
      }
      warn(rule, key, "is empty, which grants every name." + fix);
    }
    if (names.contains("")) {
      warn(
          rule,
          key,
          "has an empty name, which matches any request that names no object, such as a list of them all. Fill it in or remove it.");
    }
  }

  private void checkSelector(Fields selector) {
    List<Fields> requirements = selector.each("matchExpressions");
    requirements.forEach(requirement -> requirement.require("key").require("operator"));
    boolean selectsAll = requirements.isEmpty() && selector.fields("matchLabels").keys().isEmpty();
    for (String field : selector.keys()) {
      if (purpose == Purpose.DESIRED && (selectsAll || selector.isBlank(field))) {
        throw selector.fault(
            field,
            selectsAll
                ? "is empty, which would take in every ClusterRole, cluster-admin too. Fill it in, or write the selector as {} to mean all."
                : "has no value, which would take in more ClusterRoles. Fill it in or remove it.");
      }
    }
    if (selectsAll) {
      warnings.accept(
          new LineProblem(
              selector.node().line(),
              "the selector {} takes in every ClusterRole, cluster-admin too. Add matchLabels to limit it."));
    }
  }

  private void checkBinding(Fields binding) {
    warnIfNoList(binding, "subjects", "the role is granted to nobody");
    for (Fields subject : binding.each("subjects")) {
      Subject.Type type = subject.oneOf("kind", List.of(Subject.Type.values()));
      checkReference(subject, type.apiGroup());
      if (type == Subject.Type.SERVICE_ACCOUNT) {
        warnIfBlank(subject, "namespace", "the binding's or the default namespace is used");
      } else if (!subject.text("namespace").isEmpty()) {
        warn(subject, "namespace", "is ignored: a " + type + " has none. Remove it.");
      }
    }
    Fields roleRef = binding.requiredFields("roleRef");
    checkReference(
        roleRef, roleRef.oneOf("kind", List.of(Kind.ROLE, Kind.CLUSTER_ROLE)).apiGroup());
  }

  private static void checkReference(Fields reference, String expectedGroup) {
    String group = reference.text("apiGroup");
    if (!group.isEmpty() && !group.equals(expectedGroup)) {
      throw reference.cannotBe(
          "apiGroup", group, "Use " + Text.quoted(expectedGroup) + " or leave it out.");
    }
    reference.require("name");
  }

  private void warnIfBlank(Fields fields, String key, String effect) {
    if (fields.isBlank(key)) {
      warn(fields, key, "has no value, so " + effect + ". Fill it in or remove it.");
    }
  }

  /** A file cut off before the list, or a template that left it out, would revoke in silence. */
  private void warnIfNoList(Fields fields, String key, String effect) {
    if (purpose == Purpose.DESIRED && !fields.has(key)) {
      warn(
          fields,
          key,
          "%s, so %s. Write %s: [] to mean that; is the file truncated?"
              .formatted(fields.isNull(key) ? "has no value" : "is missing", effect, key));
    }
  }

  private void warn(Fields fields, String key, String problem) {
    warnings.accept(fields.fault(key, problem));
  }
}
