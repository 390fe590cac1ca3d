package io.github.rbacapply.internal.testkit.memory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds everything that makes the server answer 422. */
final class ObjectValidator {
  private static final int ANNOTATION_BYTES = 262_144;

  private final ResourceType type;
  private final JsonObject object;
  private final List<JsonObject> causes = new ArrayList<>();

  private ObjectValidator(ResourceType type, JsonObject object) {
    this.type = type;
    this.object = object;
  }

  /** Throws if the object is invalid, by itself or as the successor of {@code old}. */
  static void validate(ResourceType type, JsonObject object, @Nullable JsonObject old) {
    var validator = new ObjectValidator(type, object);
    validator.checkMetadata();
    if (type.isRole()) {
      validator.each(object, "rules", "rules", validator::checkRule);
      validator.checkAggregation();
    } else if (type.isBinding()) {
      validator.checkRoleRef();
      validator.each(object, "subjects", "subjects", validator::checkSubject);
    }
    if (old != null) {
      validator.checkChange(old);
    }
    if (!validator.causes.isEmpty()) {
      throw ApiError.invalid(type.group, type.kind, Meta.name(object), validator.causes);
    }
  }

  private void checkMetadata() {
    JsonObject metadata = Meta.of(object);
    Function<String, Optional<String>> grammar =
        switch (type) {
          case NAMESPACE -> Names::dnsLabel;
          case ACCOUNT -> Names::dnsSubdomain;
          default -> Names::pathSegment;
        };
    if (metadata.has("generateName")) {
      // A prefix may end in a dash, which the server masks together with the character before it.
      check(
          "metadata.generateName",
          JsonTree.string(metadata, "generateName"),
          prefix -> grammar.apply(type.group.isEmpty() ? prefix.replaceFirst(".-$", "a") : prefix));
    }
    if (Meta.name(object).isEmpty()) {
      required("metadata.name", ": name or generateName is required");
    } else {
      check("metadata.name", Meta.name(object), grammar);
    }
    if (JsonTree.string(metadata, "generation").startsWith("-")) {
      invalid(
          "metadata.generation", metadata.get("generation"), "must be greater than or equal to 0");
    }
    checkLabels(JsonTree.object(metadata, "labels"), "metadata.labels");
    long bytes = 0;
    for (var annotation : JsonTree.object(metadata, "annotations").entrySet()) {
      check(
          "metadata.annotations",
          annotation.getKey(),
          key -> Names.qualifiedName(key.toLowerCase(Locale.ROOT)));
      bytes += (annotation.getKey() + annotation.getValue().getAsString()).getBytes(UTF_8).length;
    }
    if (bytes > ANNOTATION_BYTES) {
      causes.add(
          ApiError.cause(
              "FieldValueTooLong",
              "metadata.annotations",
              "Too long: may not be more than " + ANNOTATION_BYTES + " bytes"));
    }
    checkOwners(JsonTree.items(metadata, "ownerReferences"));
    checkFinalizers(Meta.finalizers(object));
  }

  private void checkLabels(JsonObject labels, String field) {
    for (var label : labels.entrySet()) {
      check(field, label.getKey(), Names::qualifiedName);
      check(field, label.getValue().getAsString(), Names::labelValue);
    }
  }

  private void checkOwners(List<JsonElement> owners) {
    for (JsonElement owner : owners) {
      String apiVersion = JsonTree.string(owner, "apiVersion");
      if (!apiVersion.matches("([^/]*/)?[^/]+")) {
        invalid("metadata.ownerReferences.apiVersion", apiVersion, "version must not be empty");
      } else if (apiVersion.matches("/?v1") && JsonTree.string(owner, "kind").equals("Event")) {
        invalid(
            "metadata.ownerReferences", owner, "/v1, Kind=Event is disallowed from being an owner");
      }
      for (String field : List.of("kind", "name", "uid")) {
        if (JsonTree.string(owner, field).isEmpty()) {
          invalid("metadata.ownerReferences." + field, "", "must not be empty");
        }
      }
    }
    if (owners.stream().filter(owner -> JsonTree.string(owner, "controller").equals("true")).count()
        > 1) {
      invalid(
          "metadata.ownerReferences", owners, "Only one reference can have Controller set to true");
    }
  }

  private void checkFinalizers(List<String> finalizers) {
    for (int i = 0; i < finalizers.size(); i++) {
      String finalizer = finalizers.get(i);
      check("metadata.finalizers", finalizer, Names::qualifiedName);
      if (!finalizer.contains("/")
          && !Set.of("kubernetes", Deletes.ORPHAN, Deletes.FOREGROUND).contains(finalizer)) {
        invalid(
            "metadata.finalizers[" + i + "]",
            finalizer,
            "name is neither a standard finalizer name nor is it fully qualified");
      }
    }
    if (finalizers.contains(Deletes.ORPHAN) && finalizers.contains(Deletes.FOREGROUND)) {
      invalid(
          "metadata.finalizers",
          finalizers,
          "finalizer orphan and foregroundDeletion cannot be both set");
    }
  }

  private void checkRule(JsonObject rule, String field) {
    if (!rule.has("verbs")) {
      required(field + ".verbs", ": verbs must contain at least one value");
    }
    if (rule.has("nonResourceURLs")) {
      JsonElement urls = rule.get("nonResourceURLs");
      if (type.isNamespaced()) {
        invalid(
            field + ".nonResourceURLs", urls, "namespaced rules cannot apply to non-resource URLs");
      }
      if (rule.has("apiGroups") || rule.has("resources") || rule.has("resourceNames")) {
        invalid(
            field + ".nonResourceURLs",
            urls,
            "rules cannot apply to both regular resources and non-resource URLs");
      }
      return;
    }
    if (!rule.has("apiGroups")) {
      required(field + ".apiGroups", ": resource rules must supply at least one api group");
    }
    if (!rule.has("resources")) {
      required(field + ".resources", ": resource rules must supply at least one resource");
    }
  }

  private void checkAggregation() {
    if (object.get("aggregationRule") instanceof JsonObject rule) {
      String field = "aggregationRule.clusterRoleSelectors";
      if (!rule.has("clusterRoleSelectors")) {
        required(
            field, ": at least one clusterRoleSelector required if aggregationRule is non-nil");
      }
      each(
          rule,
          "clusterRoleSelectors",
          field,
          (selector, path) -> {
            int before = causes.size();
            checkLabels(JsonTree.object(selector, "matchLabels"), path + ".matchLabels");
            each(selector, "matchExpressions", path + ".matchExpressions", this::checkExpression);
            if (causes.size() > before) {
              invalid(path, selector, "invalid label selector");
            }
          });
    }
  }

  private void checkExpression(JsonObject expression, String field) {
    String operator = JsonTree.string(expression, "operator");
    if (Set.of("In", "NotIn").contains(operator)) {
      if (!expression.has("values")) {
        required(field + ".values", ": must be specified when `operator` is 'In' or 'NotIn'");
      }
    } else if (!Set.of("Exists", "DoesNotExist").contains(operator)) {
      invalid(field + ".operator", operator, "not a valid selector operator");
    } else if (expression.has("values")) {
      forbidden(
          field + ".values", "may not be specified when `operator` is 'Exists' or 'DoesNotExist'");
    }
    check(field + ".key", JsonTree.string(expression, "key"), Names::qualifiedName);
    List<String> values = JsonTree.strings(expression, "values");
    for (int i = 0; i < values.size(); i++) {
      check(field + ".values[" + i + "]", values.get(i), Names::labelValue);
    }
  }

  private void checkRoleRef() {
    JsonObject roleRef = JsonTree.object(object, "roleRef");
    oneOf(roleRef, "roleRef", "apiGroup", List.of(ResourceType.RBAC));
    oneOf(
        roleRef,
        "roleRef",
        "kind",
        type.isNamespaced() ? List.of("Role", "ClusterRole") : List.of("ClusterRole"));
    if (!roleRef.has("name")) {
      required("roleRef.name", "");
    }
    check("roleRef.name", JsonTree.string(roleRef, "name"), Names::pathSegment);
  }

  private void checkSubject(JsonObject subject, String field) {
    if (!subject.has("name")) {
      required(field + ".name", "");
    }
    switch (JsonTree.string(subject, "kind")) {
      case "ServiceAccount" -> {
        if (subject.has("name")) {
          check(field + ".name", JsonTree.string(subject, "name"), Names::dnsSubdomain);
        }
        oneOf(subject, field, "apiGroup", List.of(""));
        if (!type.isNamespaced() && !subject.has("namespace")) {
          required(field + ".namespace", "");
        }
      }
      case "User", "Group" -> oneOf(subject, field, "apiGroup", List.of(ResourceType.RBAC));
      default -> oneOf(subject, field, "kind", List.of("ServiceAccount", "User", "Group"));
    }
  }

  private void checkChange(JsonObject old) {
    for (String field : List.of("uid", "deletionTimestamp", "deletionGracePeriodSeconds")) {
      JsonElement value = JsonTree.at(object, "metadata", field);
      if (!value.equals(JsonTree.at(old, "metadata", field))) {
        invalid("metadata." + field, value, "field is immutable");
      }
    }
    List<String> added = Meta.finalizers(object);
    added.removeAll(Meta.finalizers(old));
    if (Meta.isTerminating(old) && !added.isEmpty()) {
      forbidden(
          "metadata.finalizers",
          "no new finalizers can be added if the object is being deleted, found new finalizers "
              + added);
    }
    if (!JsonTree.at(object, "roleRef").equals(JsonTree.at(old, "roleRef"))) {
      invalid("roleRef", JsonTree.at(object, "roleRef"), "cannot change roleRef");
    }
  }

  private void each(
      JsonObject parent, String name, String field, BiConsumer<JsonObject, String> check) {
    List<JsonElement> items = JsonTree.items(parent, name);
    for (int i = 0; i < items.size(); i++) {
      check.accept(JsonTree.object(items.get(i)), field + "[" + i + "]");
    }
  }

  private void check(String field, String value, Function<String, Optional<String>> grammar) {
    grammar.apply(value).ifPresent(problem -> invalid(field, value, problem));
  }

  private void oneOf(JsonObject parent, String field, String name, List<String> supported) {
    String value = JsonTree.string(parent, name);
    if (!supported.contains(value)) {
      causes.add(
          ApiError.cause(
              "FieldValueNotSupported",
              field + "." + name,
              "Unsupported value: "
                  + ApiError.quote(value)
                  + ": supported values: "
                  + supported.stream().map(ApiError::quote).collect(joining(", "))));
    }
  }

  private void invalid(String field, Object value, String problem) {
    causes.add(
        ApiError.cause(
            "FieldValueInvalid",
            field,
            "Invalid value: " + JsonTree.element(value) + ": " + problem));
  }

  private void required(String field, String detail) {
    causes.add(ApiError.cause("FieldValueRequired", field, "Required value" + detail));
  }

  private void forbidden(String field, String problem) {
    causes.add(ApiError.cause("FieldValueForbidden", field, "Forbidden: " + problem));
  }
}
