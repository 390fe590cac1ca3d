package io.github.rbacapply.manifest;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.json.ObjectReader;
import io.github.rbacapply.json.Schema;
import io.github.rbacapply.json.Struct;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.model.Validator;
import io.github.rbacapply.model.Validator.Violation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Reads one role, binding or account by the schema, so that a name such as 0123 stays text. */
final class ObjectParser {
  private static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

  private final Fields object;
  private final Purpose purpose;
  private final Consumer<LineProblem> warnings;
  private final DesiredChecks checks;

  /** The line of each value, or the object's if several lines have it. */
  private final Map<String, Integer> lines = new HashMap<>();

  ObjectParser(Fields object, Purpose purpose, Consumer<LineProblem> warnings) {
    this.object = object;
    this.purpose = purpose;
    this.warnings = warnings;
    checks = new DesiredChecks(warnings);
  }

  ObjectKey key(Kind kind) {
    Fields metadata = object.requiredFields("metadata");
    if (!metadata.has("name")
        && metadata.only(Schema.METADATA.fields().keySet()).has("generateName")) {
      throw metadata.fault("generateName", "would make a new object on every apply. Give a name.");
    }
    return new ObjectKey(kind, metadata.text("namespace"), metadata.requiredText("name"));
  }

  Stored read(Kind kind) {
    JsonObject json = struct(object, Schema.of(kind));
    checkReferences(kind);
    JsonObject metadata = Json.object(json, "metadata");
    if (purpose == Purpose.DESIRED) {
      checks.check(kind, object);
      Json.object(metadata, "annotations").remove(LAST_APPLIED);
    } else {
      List<Fields> writers = object.fields("metadata").each("managedFields");
      metadata.add("managedFields", Json.array(writers, ObjectParser::manager));
    }
    return ObjectReader.read(kind, json);
  }

  /** Returns the model's objections to what was read, each on the line of its value. */
  List<LineProblem> validate(RbacObject read) {
    lines.remove(""); // The core group's name, and no sign of where a value is missing.
    var faults = new ArrayList<LineProblem>();
    for (Violation each : Iterables.limit(Validator.violations(read), Contents.MOST_MESSAGES)) {
      int line = object.node().line();
      for (String value : each.values()) {
        line = lines.getOrDefault(value, line);
      }
      faults.add(new LineProblem(line, each.problem()));
    }
    return faults;
  }

  /** Who wrote an object tells whose it is. Which fields they wrote is of no use here. */
  private static JsonObject manager(Fields entry) {
    var json = new JsonObject();
    List.of("manager", "operation").forEach(key -> json.addProperty(key, entry.text(key)));
    return json;
  }

  private JsonObject struct(Fields fields, Struct<?> struct) {
    var json = new JsonObject();
    fields.only(struct.fields().keySet()).repeats().forEach(warnings);
    for (String key : fields.keys()) {
      if (fields.has(key)) {
        json.add(key, field(fields, key, requireNonNull(struct.fields().get(key))));
      }
    }
    return json;
  }

  private JsonElement field(Fields fields, String key, Struct.Field field) {
    return switch (field.type()) {
      case TEXT -> text(fields, key, fields.node().get(key));
      case FLAG -> new JsonPrimitive(fields.flag(key));
      case TEXTS -> Json.array(fields.items(key), item -> item(fields, key, item));
      case TEXT_MAP -> textMap(fields.fields(key));
      case OBJECT -> struct(fields.fields(key), requireNonNull(field.struct()));
      case OBJECTS -> structs(fields, key, requireNonNull(field.struct()));
      case IGNORED -> JsonNull.INSTANCE;
    };
  }

  private JsonArray structs(Fields fields, String key, Struct<?> struct) {
    boolean secrets = purpose == Purpose.DESIRED && DesiredChecks.SECRET_LISTS.contains(key);
    var json = new JsonArray();
    for (Fields entry : fields.each(key)) {
      if (secrets && Set.of("name").containsAll(entry.keys()) && entry.text("name").isEmpty()) {
        // Many charts render such an entry where no secret is configured.
        String problem = key + " has an entry with no name, which is left out. Remove it.";
        warnings.accept(new LineProblem(entry.node().line(), problem));
      } else {
        json.add(struct(entry, struct));
      }
    }
    return json;
  }

  private JsonObject textMap(Fields fields) {
    var json = new JsonObject();
    fields.repeats().forEach(warnings);
    for (String key : fields.keys()) {
      if (fields.isNull(key)) {
        warnings.accept(
            fields.fault(key, "has no value, so it is set to \"\". Give a value or remove it."));
      }
      json.add(key, text(fields, key, fields.node().get(key)));
    }
    return json;
  }

  private JsonPrimitive item(Fields fields, String key, Node item) {
    if (item instanceof Node.Null) {
      String problem = fields.path(key) + " has an entry that is " + item.description();
      throw new LineProblem(item.line(), problem + ". Remove it, or write text, such as \"\".");
    }
    return text(fields, key, item);
  }

  private JsonPrimitive text(Fields fields, String key, Node value) {
    if (purpose == Purpose.DESIRED && value instanceof Node.Scalar scalar) {
      checks.checkRendered(fields, key, scalar);
      lines.merge(value.text(), value.line(), (first, second) -> object.node().line());
    }
    return new JsonPrimitive(fields.text(value, key));
  }

  /** Finds, with its line, what the schema would refuse without one. */
  private void checkReferences(Kind kind) {
    if (kind.isBinding()) {
      for (Fields subject : object.each("subjects")) {
        checkReference(subject, subject.oneOf("kind", List.of(Subject.Type.values())).apiGroup());
      }
      Fields roleRef = object.requiredFields("roleRef");
      checkReference(
          roleRef, roleRef.oneOf("kind", List.of(Kind.ROLE, Kind.CLUSTER_ROLE)).apiGroup());
    } else if (object.has("aggregationRule")
        && object.fields("aggregationRule").items("clusterRoleSelectors").isEmpty()) {
      throw object.fault("aggregationRule", "has no clusterRoleSelectors. List one, or remove it.");
    }
  }

  private static void checkReference(Fields reference, String expectedGroup) {
    String group = reference.require("name").text("apiGroup");
    if (!group.isEmpty() && !group.equals(expectedGroup)) {
      throw reference.cannotBe("apiGroup", group, "Use \"" + expectedGroup + "\" or leave it out.");
    }
  }
}
