package io.github.rbacapply.record;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.ImmutableMap;
import com.google.gson.stream.JsonReader;
import io.github.rbacapply.Internal;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import java.io.IOException;
import java.io.StringReader;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Skims an ownership record for whom it concerns, which is all that a cache needs to know of every
 * object that it lists. The record may be unsound all the same: only a decision says so.
 */
@Internal
public final class NamedOwners {
  private NamedOwners() {}

  /** Returns the owners that the object's own record names, each with its part or the empty one. */
  public static Map<Owner, String> on(RbacObject object) {
    String text = object.metadata().annotations().get(ReservedKeys.OWNERSHIP);
    if (text == null) {
      return Map.of();
    }
    var owners = new LinkedHashMap<Owner, String>();
    boolean isItsOwn = false;
    try (var json = new JsonReader(new StringReader(text))) {
      json.beginObject();
      while (json.hasNext()) {
        switch (json.nextName()) {
          case "object" -> isItsOwn = json.nextString().equals(ReservedKeys.nameOf(object.key()));
          case "owners" -> {
            json.beginArray();
            while (json.hasNext()) {
              readOwner(json, owners);
            }
            json.endArray();
          }
          default -> json.skipValue();
        }
      }
    } catch (IOException | IllegalStateException | InvalidInputException e) {
      // Whatever cannot be skimmed, such as a null field, is left to the full reader.
      return ImmutableMap.copyOf(
          OwnershipRecord.claimsOn(object).stream().collect(toMap(Claim::owner, Claim::part)));
    }
    return isItsOwn ? ImmutableMap.copyOf(owners) : Map.of();
  }

  private static void readOwner(JsonReader json, Map<Owner, String> owners) throws IOException {
    String manager = "";
    String instance = "";
    String part = "";
    json.beginObject();
    while (json.hasNext()) {
      switch (json.nextName()) {
        case "manager" -> manager = json.nextString();
        case "instance" -> instance = json.nextString();
        case "part" -> {
          json.beginArray();
          part = json.nextString();
          json.endArray();
        }
        default -> json.skipValue();
      }
    }
    json.endObject();
    owners.put(Owner.of(manager, instance), part);
  }
}
