package io.github.rbacapply.record;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.github.rbacapply.Internal;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.json.ObjectReader;
import io.github.rbacapply.json.ObjectWriter;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.text.Syntax;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A binding that exists only while another is being replaced.
 *
 * <p>A <i>bridge</i> grants what the new binding will, and holds all that is needed to create it. A
 * <i>keeper</i> grants the old role to the caller alone.
 *
 * @param stored the temporary binding itself
 * @param target the key of the binding being replaced
 * @param owner who is replacing it, if anyone owns it
 * @param sequence higher on the later of two bridges
 * @param replacement the binding that a bridge stands in for; null on a keeper
 */
@Internal
public record TemporaryBinding(
    Stored stored,
    ObjectKey target,
    @Nullable Owner owner,
    long sequence,
    @Nullable Stored replacement) {
  private static final int MOST_DEPTH = 100;

  /** Returns whether {@code key} has the kind of name that is kept for temporary bindings. */
  public static boolean isReservedName(ObjectKey key) {
    return key.kind().isBinding() && key.name().startsWith(ReservedKeys.TEMPORARY_PREFIX);
  }

  /** Returns the keys that the bridges of {@code target} may have. */
  public static List<ObjectKey> bridgeKeys(ObjectKey target) {
    return keys(target).subList(0, 2);
  }

  /** Returns the key of the keeper of {@code target}. */
  public static ObjectKey keeperKey(ObjectKey target) {
    return keys(target).get(2);
  }

  /** Returns every key that a temporary binding of {@code target} may have. */
  public static List<ObjectKey> keys(ObjectKey target) {
    return ReservedKeys.temporaryNames(target).stream()
        .map(name -> new ObjectKey(target.kind(), target.namespace(), name))
        .toList();
  }

  /** Returns the bridge, under {@code key}, for {@code replacement} and its unmodelled fields. */
  public static Binding bridge(
      ObjectKey key, Binding replacement, String unmodelled, @Nullable Owner owner, long sequence) {
    JsonObject json = record(key, replacement.key(), owner);
    json.addProperty("sequence", sequence);
    json.add("metadata", ObjectWriter.metadata(replacement.metadata()));
    if (!unmodelled.isEmpty()) {
      json.add("otherFields", Json.parseObject(unmodelled));
    }
    return new Binding(
        key, metadata(json, owner, replacement), replacement.roleRef(), replacement.subjects());
  }

  /** Returns the keeper that leaves {@code caller} the role of {@code old}. */
  public static Binding keeper(Binding old, Subject caller, @Nullable Owner owner) {
    ObjectKey key = keeperKey(old.key());
    return new Binding(
        key, metadata(record(key, old.key(), owner), owner, old), old.roleRef(), Set.of(caller));
  }

  /** Reads the record on a binding that looks temporary. */
  public static ParsedRecord<TemporaryBinding> read(Stored stored) {
    return ParsedRecord.of(
        stored.object(),
        ReservedKeys.TEMPORARY,
        json -> {
          ObjectKey key = stored.key();
          var target =
              new ObjectKey(key.kind(), key.namespace(), Json.requiredString(json, "target"));
          if (!(stored.object() instanceof Binding binding) || !keys(target).contains(key)) {
            throw new JsonParseException("the name does not belong to the target");
          }
          Owner owner =
              json.has("owner") ? ParsedRecord.ownerFrom(Json.object(json, "owner")) : null;
          if (!bridgeKeys(target).contains(key)) {
            return new TemporaryBinding(stored, target, owner, 0, null);
          }
          var replacement =
              new Binding(
                  target,
                  ObjectReader.metadata(Json.object(json, "metadata")),
                  binding.roleRef(),
                  binding.subjects());
          // Refuses a target whose name is unfit for a URL.
          var unused = Bundle.of(Binding.of(target, binding.roleRef()));
          JsonObject otherFields = Json.object(json, "otherFields");
          requireDepthAtMost(MOST_DEPTH, otherFields);
          String unmodelled = ObjectReader.unmodelled(key.kind(), otherFields);
          return new TemporaryBinding(
              stored,
              target,
              owner,
              Json.integer(json, "sequence"),
              Stored.of(replacement, unmodelled));
        });
  }

  /** Returns whether this is a bridge rather than a keeper. */
  public boolean isBridge() {
    return replacement != null;
  }

  /**
   * Returns whether this is a bridge to {@code binding} with these unmodelled fields. It may have
   * more subjects, which admission can add.
   */
  public boolean standsFor(Binding binding, String unmodelled) {
    return replacement != null
        && binding().subjects().containsAll(binding.subjects())
        && replacement.object().equals(binding.withSubjects(binding().subjects()))
        && replacement.unmodelled().equals(unmodelled);
  }

  /** Returns the temporary binding's content. */
  public Binding binding() {
    return (Binding) stored.object();
  }

  /** Gson before 2.12 reads any depth, and overflows the stack when it writes that again. */
  private static void requireDepthAtMost(int depth, JsonElement json) {
    if (depth < 0) {
      throw new JsonParseException("nested too deeply");
    } else if (json instanceof JsonObject object) {
      object.entrySet().forEach(field -> requireDepthAtMost(depth - 1, field.getValue()));
    } else if (json instanceof JsonArray array) {
      array.forEach(item -> requireDepthAtMost(depth - 1, item));
    }
  }

  private static JsonObject record(ObjectKey key, ObjectKey target, @Nullable Owner owner) {
    JsonObject json = ParsedRecord.header(key);
    json.addProperty("target", target.name());
    if (owner != null) {
      json.add("owner", ParsedRecord.toJson(owner));
    }
    return json;
  }

  /**
   * The target's labels and annotations let a policy that admits it admit this too, and its owner
   * references let the garbage collector tidy up. The annotations are left out if they do not fit.
   */
  private static Metadata metadata(JsonObject record, @Nullable Owner owner, Binding target) {
    Metadata inherited = ReservedKeys.strip(target.metadata());
    var labels = new HashMap<>(inherited.labels());
    labels.put(ReservedKeys.TEMPORARY, "");
    if (owner != null) {
      labels.putAll(OwnerLabels.of(owner).asMap());
    }
    var bare =
        new Metadata(
            labels, Map.of(ReservedKeys.TEMPORARY, record.toString()), inherited.ownerReferences());
    Metadata full =
        new Metadata(labels, inherited.annotations(), inherited.ownerReferences())
            .withAnnotation(ReservedKeys.TEMPORARY, record.toString());
    return Syntax.annotationsFit(full.annotations()) ? full : bare;
  }
}
