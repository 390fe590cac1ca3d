package io.github.rbacapply.record;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.github.rbacapply.Internal;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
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

  /** Returns the part that each owner names in the object's record, if it names one. */
  public static Map<Owner, String> partsOn(RbacObject object) {
    if (!object
        .metadata()
        .annotations()
        .getOrDefault(ReservedKeys.OWNERSHIP, "")
        .contains("\"part\"")) {
      return Map.of(); // Most records name none, and need not be parsed.
    }
    var parts = new HashMap<Owner, String>();
    for (Claim claim : claimsOn(object)) {
      claim
          .entries()
          .getOrDefault(Claim.Field.PART, Set.of())
          .forEach(part -> parts.put(claim.owner(), part));
    }
    return Map.copyOf(parts);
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

  private String textFor(ObjectKey key) {
    JsonObject json = ParsedRecord.header(key);
    json.addProperty("origin", created ? "created" : "adopted");
    json.add("owners", Json.array(claims, OwnershipRecord::toJson));
    return json.toString();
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

  private static JsonObject toJson(Claim claim) {
    JsonObject json = ParsedRecord.toJson(claim.owner());
    Json.putFlag(json, "shared", claim.shared());
    Json.putFlag(json, "allSubjects", claim.allSubjects());
    claim.entries().forEach((field, keys) -> Json.putStrings(json, field.spelling, keys));
    if (!claim.preexisting().isEmpty()) {
      var preexisting = new JsonObject();
      claim
          .preexisting()
          .forEach((field, keys) -> Json.putStrings(preexisting, field.spelling, keys));
      json.add("preexisting", preexisting);
    }
    return json;
  }
}
