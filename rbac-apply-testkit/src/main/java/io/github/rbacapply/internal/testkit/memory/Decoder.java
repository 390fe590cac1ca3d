package io.github.rbacapply.internal.testkit.memory;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import io.github.rbacapply.json.StrictJson;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** Turns a body into what the server would store: known fields only, none empty, defaults set. */
final class Decoder {
  // A schema is a JSON tree of the same shape as the data, whose leaves name a type.
  private static final String METADATA =
      """
      {name: string, generateName: string, namespace: string, selfLink: ignored, uid: string,
       resourceVersion: string, generation: number, creationTimestamp: time,
       deletionTimestamp: time, deletionGracePeriodSeconds: number, labels: map, annotations: map,
       ownerReferences: [{apiVersion: string, kind: string, name: string, uid: string,
                          controller: boolean, blockOwnerDeletion: boolean}],
       finalizers: [string], managedFields: ignored}""";
  private static final String RULES =
      """
      rules: [{verbs: [string], apiGroups: [string], resources: [string], resourceNames: [string],
               nonResourceURLs: [string]}]""";
  private static final String AGGREGATION =
      """
      aggregationRule: {clusterRoleSelectors: [{matchLabels: map,
          matchExpressions: [{key: string, operator: string, values: [string]}]}]}""";
  private static final String BINDING =
      """
      subjects: [{kind: string, apiGroup: string, name: string, namespace: string}],
      roleRef: {apiGroup: string, kind: string, name: string}""";
  private static final String ACCOUNT =
      """
      secrets: [{kind: string, namespace: string, name: string, uid: string, apiVersion: string,
                 resourceVersion: string, fieldPath: string}],
      imagePullSecrets: [{name: string}], automountServiceAccountToken: boolean""";
  private static final Map<ResourceType, JsonElement> SCHEMAS = new ConcurrentHashMap<>();

  private final ResourceType type;
  private final List<String> strayFields = new ArrayList<>();

  private Decoder(ResourceType type) {
    this.type = type;
  }

  static JsonElement parse(String body) {
    try {
      return StrictJson.parse(body);
    } catch (JsonParseException e) {
      throw ApiError.badRequest("the body is not JSON: " + e.getMessage());
    }
  }

  /** Decodes an object, and warns of unknown and repeated fields as the request asks. */
  static JsonObject decode(ResourceType type, JsonElement body, ServedRequest served) {
    var decoder = new Decoder(type);
    if (!body.isJsonObject()) {
      throw decoder.mismatch("the body", "an object");
    }
    decoder.requireIfSet(body, "kind", type.kind);
    decoder.requireIfSet(body, "apiVersion", type.apiVersion());
    JsonObject object =
        decoder.read(body, SCHEMAS.computeIfAbsent(type, Decoder::schema), "").getAsJsonObject();
    String validation = served.request().query("fieldValidation");
    for (String path : DuplicateFields.in(served.request().body())) {
      decoder.strayFields.add("duplicate field " + ApiError.quote(path));
    }
    if (validation.equals("Strict") && !decoder.strayFields.isEmpty()) {
      throw decoder.refusal("strict decoding error: " + String.join(", ", decoder.strayFields));
    } else if (!validation.equals("Ignore")) {
      served.warnings().addAll(decoder.strayFields);
    }
    decoder.setDefaults(object);
    return object;
  }

  private static JsonElement schema(ResourceType type) {
    String fields =
        switch (type) {
          case NAMESPACE -> "spec: {finalizers: [string]}, status: ignored";
          case ACCOUNT -> ACCOUNT;
          case ROLE -> RULES;
          case CLUSTER_ROLE -> RULES + "," + AGGREGATION;
          case ROLE_BINDING, CLUSTER_ROLE_BINDING -> BINDING;
        };
    return JsonParser.parseString(
        "{kind: ignored, apiVersion: ignored, metadata: " + METADATA + "," + fields + "}");
  }

  private void requireIfSet(JsonElement body, String field, String expected) {
    String actual = JsonTree.string(body, field);
    if (!actual.isEmpty() && !actual.equals(expected)) {
      throw refusal("its " + field + " is " + ApiError.quote(actual));
    }
  }

  private JsonElement read(JsonElement value, JsonElement schema, String path) {
    if (schema instanceof JsonArray itemSchema) {
      if (!value.isJsonArray() && !value.isJsonNull()) {
        throw mismatch(path, "an array");
      }
      var items = new JsonArray();
      for (JsonElement item : JsonTree.items(value)) {
        items.add(read(item, itemSchema.get(0), path + "[" + items.size() + "]"));
      }
      return items;
    } else if (schema.isJsonObject() || schema.getAsString().equals("map")) {
      if (!value.isJsonObject() && !value.isJsonNull()) {
        throw mismatch(path, "an object");
      }
      return schema instanceof JsonObject fields
          ? readFields(JsonTree.object(value), fields, path)
          : readMap(JsonTree.object(value), path);
    }
    return readScalar(value, schema.getAsString(), path);
  }

  private JsonElement readScalar(JsonElement value, String expected, String path) {
    if (value.isJsonNull()) {
      return new JsonPrimitive("");
    } else if (expected.equals("time")) {
      try {
        var unused = OffsetDateTime.parse(JsonTree.string(value));
        return value;
      } catch (DateTimeParseException e) {
        throw mismatch(path, "a time");
      }
    }
    if (value instanceof JsonPrimitive scalar
        && expected.equals(
            scalar.isString() ? "string" : scalar.isBoolean() ? "boolean" : "number")) {
      return scalar;
    }
    throw mismatch(path, "a " + expected);
  }

  private JsonObject readMap(JsonObject map, String path) {
    var sorted = new JsonObject();
    new TreeMap<>(map.asMap())
        .forEach((key, value) -> sorted.add(key, readScalar(value, "string", path)));
    return sorted;
  }

  private JsonObject readFields(JsonObject value, JsonObject fields, String path) {
    String prefix = path.isEmpty() ? "" : path + ".";
    var known = new JsonObject();
    for (Map.Entry<String, JsonElement> field : value.entrySet()) {
      JsonElement schema = fields.get(field.getKey());
      if (schema == null) {
        strayFields.add("unknown field " + ApiError.quote(prefix + field.getKey()));
      } else if (!field.getValue().isJsonNull() && !JsonTree.string(schema).equals("ignored")) {
        JsonElement read = read(field.getValue(), schema, prefix + field.getKey());
        if (schema.isJsonObject() || !isEmpty(read)) {
          known.add(field.getKey(), read);
        }
      }
    }
    return known;
  }

  private static boolean isEmpty(JsonElement value) {
    return value instanceof JsonArray array
        ? array.isEmpty()
        : value instanceof JsonObject object ? object.isEmpty() : value.getAsString().isEmpty();
  }

  private void setDefaults(JsonObject object) {
    object.asMap().putIfAbsent("metadata", new JsonObject());
    Meta.of(object).asMap().remove("generation", new JsonPrimitive(0));
    if (type.isRole()) {
      object.asMap().putIfAbsent("rules", JsonNull.INSTANCE);
    } else if (type.isBinding()) {
      object.asMap().putIfAbsent("roleRef", new JsonObject());
      var rbacGroup = new JsonPrimitive(ResourceType.RBAC);
      JsonTree.object(object, "roleRef").asMap().putIfAbsent("apiGroup", rbacGroup);
      for (JsonElement subject : JsonTree.items(object, "subjects")) {
        if (Set.of("User", "Group").contains(JsonTree.string(subject, "kind"))) {
          JsonTree.object(subject).asMap().putIfAbsent("apiGroup", rbacGroup);
        }
      }
    }
  }

  private ApiError mismatch(String path, String expected) {
    return refusal("json: cannot unmarshal " + path + ", which must be " + expected);
  }

  private ApiError refusal(String cause) {
    return ApiError.badRequest(
        type.kind + " in version \"v1\" cannot be handled as a " + type.kind + ": " + cause);
  }
}
