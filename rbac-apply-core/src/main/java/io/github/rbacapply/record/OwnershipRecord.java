package io.github.rbacapply.record;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.stream.JsonWriter;
import io.github.rbacapply.Internal;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Who owns an object.
 *
 * @param created whether this library created the object; otherwise it was adopted
 * @param claims one for each owner
 */
@Internal
public record OwnershipRecord(boolean created, List<Claim> claims) {
  private static final Comparator<Claim> ORDER =
      Comparator.comparing((Claim claim) -> claim.owner().manager())
          .thenComparing(claim -> claim.owner().instance());

  /** Creates the record, with its claims sorted. */
  public OwnershipRecord {
    claims = ImmutableList.sortedCopyOf(ORDER, claims);
  }

  /** Reads the record on {@code object}. */
  public static ParsedRecord<OwnershipRecord> read(RbacObject object) {
    return ParsedRecord.of(
        object,
        ReservedKeys.OWNERSHIP,
        json -> {
          List<Claim> claims =
              Json.objects(json, "owners").stream().map(OwnershipRecord::claimFrom).toList();
          if (claims.isEmpty()
              || ImmutableSet.copyOf(Lists.transform(claims, Claim::owner)).size()
                  < claims.size()) {
            throw new JsonParseException("owners are missing or repeated");
          }
          return switch (Json.string(json, "origin")) {
            case "created" -> new OwnershipRecord(true, claims);
            case "adopted" -> new OwnershipRecord(false, claims);
            default -> throw new JsonParseException("unknown origin");
          };
        });
  }

  /** Returns the claims of the object's record, or none if it has no sound one. */
  public static List<Claim> claimsOn(RbacObject object) {
    return read(object).value().map(OwnershipRecord::claims).orElse(List.of());
  }

  /** Returns the owners that the sound records on an object name, as its holders or its maker. */
  public static Stream<Owner> ownersNamedBy(Stored stored) {
    return Stream.concat(
        TemporaryBinding.read(stored).value().map(TemporaryBinding::owner).stream(),
        claimsOn(stored.object()).stream().map(Claim::owner));
  }

  /**
   * Returns {@code object} with this record and its labels in place of any other. No claim leaves
   * no trace. Another writer's spelling of this same record stays, or the two would rewrite it for
   * ever.
   *
   * @param found the sound record that the object has
   * @param known labels that need not be worked out again
   */
  public RbacObject stamp(RbacObject object, Optional<OwnershipRecord> found, OwnerLabels known) {
    var ours = new HashMap<String, String>();
    for (Claim claim : claims) {
      ours.putAll(
          (claim.owner().equals(known.owner()) ? known : OwnerLabels.of(claim.owner())).asMap());
    }
    Metadata metadata = object.metadata();
    if (found.equals(Optional.of(this))
        && Maps.filterKeys(metadata.labels(), ReservedKeys::isReserved).equals(ours)
        && Sets.filter(metadata.annotations().keySet(), ReservedKeys::isReserved).size() == 1) {
      return object;
    }
    Metadata bare = ReservedKeys.strip(metadata);
    ours.putAll(bare.labels());
    var labelled = new Metadata(ours, bare.annotations(), bare.ownerReferences());
    return object.withMetadata(
        claims.isEmpty()
            ? bare
            : labelled.withAnnotation(ReservedKeys.OWNERSHIP, textFor(object.key())));
  }

  /**
   * Returns the value of the annotation. It builds no tree, since a restart needs every object's.
   */
  public String textFor(ObjectKey key) {
    var text = new StringWriter(256);
    try (var json = new JsonWriter(text)) {
      json.beginObject();
      json.name("version").value(ParsedRecord.VERSION);
      json.name("object").value(ReservedKeys.nameOf(key));
      json.name("origin").value(created ? "created" : "adopted");
      json.name("owners").beginArray();
      for (Claim claim : claims) {
        write(claim, json);
      }
      json.endArray().endObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static Claim claimFrom(JsonObject json) {
    return new Claim(
        ParsedRecord.ownerFrom(json),
        Json.flag(json, "shared"),
        keysFrom(json),
        keysFrom(Json.object(json, "preexisting")),
        Json.flag(json, "allSubjects"));
  }

  private static Map<Claim.Field, Set<String>> keysFrom(JsonObject json) {
    var keys = new EnumMap<Claim.Field, Set<String>>(Claim.Field.class);
    for (Claim.Field field : Claim.Field.values()) {
      if (json.has(field.spelling)) {
        keys.put(field, Json.strings(json, field.spelling));
      }
    }
    return keys;
  }

  private static void write(Claim claim, JsonWriter json) throws IOException {
    json.beginObject();
    json.name("manager").value(claim.owner().manager());
    json.name("instance").value(claim.owner().instance());
    if (claim.shared()) {
      json.name("shared").value(true);
    }
    if (claim.allSubjects()) {
      json.name("allSubjects").value(true);
    }
    write(claim.entries(), json);
    if (!claim.preexisting().isEmpty()) {
      write(claim.preexisting(), json.name("preexisting").beginObject());
      json.endObject();
    }
    json.endObject();
  }

  private static void write(Map<Claim.Field, Set<String>> keys, JsonWriter json)
      throws IOException {
    for (var field : keys.entrySet()) {
      json.name(field.getKey().spelling).beginArray();
      for (String key : field.getValue()) {
        json.value(key);
      }
      json.endArray();
    }
  }
}
