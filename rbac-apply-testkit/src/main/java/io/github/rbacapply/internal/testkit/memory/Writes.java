package io.github.rbacapply.internal.testkit.memory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.github.rbacapply.internal.testkit.http.JsonTree;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.UnaryOperator;

/**
 * Create, update and patch. The order of the checks is the server's, and callers rely on it:
 * namespace, escalation, version, validation, and a clash of names last.
 */
final class Writes {
  private static final int ETCD_REQUEST_BYTES = 1_572_864;

  private final Store store;
  private final RbacAuthorizer authorizer;
  private final EscalationGuard escalation;

  Writes(Store store, RbacAuthorizer authorizer) {
    this.store = store;
    this.authorizer = authorizer;
    this.escalation = new EscalationGuard(authorizer);
  }

  JsonObject create(ServedRequest served, ResourceType type) {
    JsonObject object = decode(served, type, Decoder.parse(served.request().body()));
    dropRepeatedOwners(served, object);
    requireOpenNamespace(type, object);
    if (!JsonTree.strings(object, "spec", "finalizers").stream().allMatch("kubernetes"::equals)) {
      throw ApiError.notModelled("finalizers of your own in the spec of a Namespace");
    }
    escalation.check(served, type, object, null);
    String prefix = JsonTree.string(object, "metadata", "generateName");
    if (Meta.name(object).isEmpty() && !prefix.isEmpty()) {
      Meta.of(object)
          .addProperty(
              "name",
              prefix.substring(0, Math.min(prefix.length(), 58)) + newUid().substring(0, 5));
    }
    initialize(type, object);
    ObjectValidator.validate(type, object, null);
    if (!served.request().isDryRun() && !Set.of("", "0").contains(Meta.version(object))) {
      throw new ApiError(500, "", "resourceVersion should not be set on objects to be created");
    }
    JsonObject existing = store.find(type, Meta.namespace(object), Meta.name(object));
    if (existing != null) {
      throw ApiError.alreadyExists(type, existing);
    }
    return save(served, type, object);
  }

  /** Serves a PUT, which creates an RBAC object that is missing. */
  JsonObject update(ServedRequest served, ResourceType type) {
    JsonElement sent = Decoder.parse(served.request().body());
    JsonObject object = decode(served, type, sent);
    String name = requireNameOfUrl(served, object);
    dropRepeatedOwners(served, object);
    JsonObject old =
        type.group.isEmpty()
            ? store.get(type, Meta.namespace(object), name)
            : store.find(type, Meta.namespace(object), name);
    String storedUid = old == null ? "" : Meta.uid(old);
    if (!Meta.uid(object).isEmpty() && !Meta.uid(object).equals(storedUid)) {
      throw ApiError.conflict(
          type.group,
          type.plural,
          name,
          "StorageError: invalid object, Code: 4, AdditionalErrorMsg: "
              + "Precondition failed: UID in precondition: "
              + Meta.uid(object)
              + ", UID in object meta: "
              + storedUid);
    }
    if (old != null) {
      return replace(served, type, sent, object, old);
    }
    requireOpenNamespace(type, object);
    escalation.check(served, type, object, null);
    initialize(type, object);
    ObjectValidator.validate(type, object, null);
    authorizer.require(
        served.caller(), Access.toObject("create", type, Meta.namespace(object), name));
    return save(served, type, object);
  }

  JsonObject patch(ServedRequest served, ResourceType type, String mediaType) {
    UnaryOperator<JsonElement> patch = Patches.parse(mediaType, served.request().body());
    JsonObject old = store.get(type, served.namespaceOf(type), served.request().name());
    JsonElement patched = patch.apply(type.present(old));
    JsonObject object;
    try {
      object = Decoder.decode(type, patched, served);
    } catch (ApiError undecodable) {
      throw ApiError.invalid(
          "",
          "",
          "",
          List.of(
              ApiError.cause(
                  "FieldValueInvalid", "patch", "Invalid value: " + undecodable.getMessage())));
    }
    placeInNamespace(served, type, object);
    requireNameOfUrl(served, object);
    dropRepeatedOwners(served, object);
    return replace(served, type, patched, object, old);
  }

  private JsonObject replace(
      ServedRequest served,
      ResourceType type,
      JsonElement sent,
      JsonObject object,
      JsonObject old) {
    escalation.check(served, type, object, old);
    if (!Set.of("", "0").contains(Meta.version(object))
        && !Meta.version(object).equals(Meta.version(old))) {
      throw ApiError.conflict(
          type.group,
          type.plural,
          Meta.name(old),
          "the object has been modified; please apply your changes to the latest version and try again");
    }
    keepServerFields(type, object, old);
    ObjectValidator.validate(type, object, old);
    if (Meta.isTerminating(old)
        && Meta.finalizers(object).isEmpty()
        && JsonTree.items(object, "spec", "finalizers").isEmpty()) {
      if (!served.request().isDryRun()) {
        store.remove(type, old);
      }
      // This reply alone has not been through storage, which turns an empty list into null.
      if (type.isRole() && JsonTree.at(sent, "rules").equals(new JsonArray())) {
        object.add("rules", new JsonArray());
      }
      return object;
    }
    return object.equals(old) ? old : save(served, type, object);
  }

  private static void keepServerFields(ResourceType type, JsonObject object, JsonObject old) {
    JsonObject metadata = Meta.of(object);
    Meta.copy("resourceVersion", Meta.of(old), metadata);
    Meta.copy("creationTimestamp", Meta.of(old), metadata);
    Meta.copy("generation", Meta.of(old), metadata);
    for (String field : List.of("uid", "deletionGracePeriodSeconds")) {
      if (!metadata.has(field)) {
        Meta.copy(field, Meta.of(old), metadata);
      }
    }
    if (Meta.isTerminating(old)) {
      Meta.copy("deletionTimestamp", Meta.of(old), metadata);
    }
    if (type == ResourceType.NAMESPACE) {
      Meta.copy("spec", old, object);
      Meta.copy("status", old, object);
    }
    prepare(type, object);
  }

  /** Sets what the server sets on a new object. */
  static JsonObject initialize(ResourceType type, JsonObject object) {
    JsonObject metadata = Meta.of(object);
    metadata.addProperty("uid", newUid());
    metadata.addProperty("creationTimestamp", Meta.now());
    metadata.remove("deletionTimestamp");
    metadata.remove("deletionGracePeriodSeconds");
    if (type == ResourceType.NAMESPACE) {
      object.add("spec", JsonTree.of("finalizers", List.of("kubernetes")));
      object.add("status", JsonTree.of("phase", "Active"));
    }
    prepare(type, object);
    return object;
  }

  private static void prepare(ResourceType type, JsonObject object) {
    if (type == ResourceType.NAMESPACE) {
      JsonObject labels = JsonTree.object(object, "metadata", "labels");
      labels.addProperty("kubernetes.io/metadata.name", Meta.name(object));
      Meta.of(object).add("labels", labels);
    }
    for (JsonElement secret : JsonTree.items(object, "secrets")) {
      JsonTree.object(secret).keySet().retainAll(Set.of("name"));
    }
  }

  static String newUid() {
    // UUID.randomUUID() would load the security providers, which takes longer than most tests.
    return new UUID(ThreadLocalRandom.current().nextLong(), ThreadLocalRandom.current().nextLong())
        .toString();
  }

  private static JsonObject decode(ServedRequest served, ResourceType type, JsonElement body) {
    JsonObject object = Decoder.decode(type, body, served);
    placeInNamespace(served, type, object);
    return object;
  }

  private static void placeInNamespace(ServedRequest served, ResourceType type, JsonObject object) {
    if (!type.isNamespaced()) {
      Meta.of(object).remove("namespace");
    } else if (Meta.namespace(object).isEmpty()) {
      Meta.of(object).addProperty("namespace", served.namespaceOf(type));
    } else if (!Meta.namespace(object).equals(served.namespaceOf(type))) {
      throw ApiError.badRequest(
          "the namespace of the provided object does not match the namespace sent on the request");
    }
  }

  private static void dropRepeatedOwners(ServedRequest served, JsonObject object) {
    List<JsonElement> owners = JsonTree.items(object, "metadata", "ownerReferences");
    Set<JsonElement> distinct = new LinkedHashSet<>(owners);
    if (distinct.size() < owners.size()) {
      served.warnings().add(".metadata.ownerReferences contains duplicate entries");
      Meta.of(object).add("ownerReferences", JsonTree.element(distinct));
    }
  }

  private static String requireNameOfUrl(ServedRequest served, JsonObject object) {
    String name = served.request().name();
    if (Meta.name(object).isEmpty()) {
      throw ApiError.badRequest(
          "the name of the object ("
              + name
              + " based on URL) was undeterminable: name must be provided");
    } else if (!Meta.name(object).equals(name)) {
      throw ApiError.badRequest(
          "the name of the object ("
              + Meta.name(object)
              + ") does not match the name on the URL ("
              + name
              + ")");
    }
    return name;
  }

  private void requireOpenNamespace(ResourceType type, JsonObject object) {
    String namespace = Meta.namespace(object);
    if (type.isNamespaced()
        && Meta.isTerminating(store.get(ResourceType.NAMESPACE, "", namespace))) {
      throw ApiError.forbidden(
              type.group,
              type.plural,
              Meta.name(object).isEmpty() ? "Unknown" : Meta.name(object),
              "unable to create new content in namespace "
                  + namespace
                  + " because it is being terminated")
          .because(
              List.of(
                  ApiError.cause(
                      "NamespaceTerminating",
                      "metadata.namespace",
                      "namespace " + namespace + " is being terminated")));
    }
  }

  private JsonObject save(ServedRequest served, ResourceType type, JsonObject object) {
    if (served.request().isDryRun()) {
      return object;
    } else if (storedSize(object) > ETCD_REQUEST_BYTES) {
      throw new ApiError(500, "", "etcdserver: request is too large");
    }
    return store.put(type, object);
  }

  /** Estimates the size as protobuf: a tag and a length for each value, and no field names. */
  private static long storedSize(JsonElement value) {
    long size = 2;
    if (value instanceof JsonPrimitive text) {
      size += text.getAsString().getBytes(UTF_8).length;
    } else if (value instanceof JsonObject object) {
      // An account among the subjects stores its empty apiGroup too.
      size += JsonTree.string(object, "kind").equals("ServiceAccount") ? 2 : 0;
      for (JsonElement field : object.asMap().values()) {
        size += storedSize(field);
      }
    } else {
      size = 0;
      for (JsonElement item : JsonTree.items(value)) {
        size += storedSize(item);
      }
    }
    return size;
  }
}
