package io.github.rbacapply.record;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.github.rbacapply.Internal;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import java.util.Optional;
import java.util.function.Function;

/**
 * The result of reading a record from an annotation.
 *
 * @param state what was found
 * @param value the record, if and only if the state is {@link State#VALID}
 */
@Internal
public record ParsedRecord<T>(State state, Optional<T> value) {
  static final int VERSION = 1;

  /** What an annotation turned out to hold. */
  public enum State {
    VALID,
    ABSENT,
    /** It names another object, so it proves nothing about this one. */
    COPIED,
    DAMAGED,
    /** A later release wrote it. */
    NEWER
  }

  /**
   * Checks the version and object that every record starts with, then lets {@code body} read on.
   */
  static <T> ParsedRecord<T> of(
      RbacObject object, String annotation, Function<JsonObject, T> body) {
    String text = object.metadata().annotations().get(annotation);
    if (text == null) {
      return without(State.ABSENT);
    }
    try {
      JsonObject json = Json.parseObject(text);
      long version = Json.integer(json, "version");
      if (version != VERSION) {
        return without(version > VERSION ? State.NEWER : State.DAMAGED);
      }
      if (!Json.requiredString(json, "object").equals(ReservedKeys.nameOf(object.key()))) {
        return without(State.COPIED);
      }
      return new ParsedRecord<>(State.VALID, Optional.of(body.apply(json)));
    } catch (JsonParseException | InvalidInputException e) {
      return without(State.DAMAGED);
    }
  }

  /** Returns the start of a record for the object with this key. */
  static JsonObject header(ObjectKey key) {
    var json = new JsonObject();
    json.addProperty("version", VERSION);
    json.addProperty("object", ReservedKeys.nameOf(key));
    return json;
  }

  static Owner ownerFrom(JsonObject json) {
    return Owner.of(Json.requiredString(json, "manager"), Json.string(json, "instance"));
  }

  static JsonObject toJson(Owner owner) {
    var json = new JsonObject();
    json.addProperty("manager", owner.manager());
    json.addProperty("instance", owner.instance());
    return json;
  }

  private static <T> ParsedRecord<T> without(State state) {
    return new ParsedRecord<>(state, Optional.empty());
  }
}
