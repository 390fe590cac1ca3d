package io.github.rbacapply.internal.record;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.github.rbacapply.internal.json.Json;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Who owns an object.
 *
 * @param created whether this library created the object; otherwise it was adopted
 * @param claims one for each owner
 */
public record OwnershipRecord(boolean created, List<Claim> claims) {
  private static final Comparator<Claim> ORDER =
      Comparator.comparing((Claim claim) -> claim.owner().manager())
          .thenComparing(claim -> claim.owner().instance());

  /** Creates the record, with its claims sorted. */
  public OwnershipRecord {
    claims = ImmutableList.sortedCopyOf(ORDER, claims);
  }

  /** Reads the record on {@code object}. */
  public static Reading<OwnershipRecord> read(RbacObject object) {
    return Reading.of(
        object,
        Marks.OWNERSHIP,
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

  /**
   * Returns {@code object} with this record and its labels in place of any other. No claim leaves
   * no trace.
   */
  public RbacObject stamp(RbacObject object) {
    Metadata bare = Marks.strip(object.metadata());
    var labels = new HashMap<>(bare.labels());
    var annotations = new HashMap<>(bare.annotations());
    if (!claims.isEmpty()) {
      labels.putAll(labels());
      annotations.put(Marks.OWNERSHIP, textFor(object.key()));
    }
    return object.withMetadata(new Metadata(labels, annotations, bare.ownerReferences()));
  }

  /**
   * Does as {@link #stamp}, given the record that the object has. Another writer's spelling of this
   * same record stays, or the two would rewrite it for ever.
   */
  public RbacObject restamp(RbacObject object, Optional<OwnershipRecord> found) {
    return found.equals(Optional.of(this)) && hasJustOurMarks(object.metadata())
        ? object
        : stamp(object);
  }

  private boolean hasJustOurMarks(Metadata metadata) {
    return Maps.filterKeys(metadata.labels(), Marks::isReserved).equals(labels())
        && Iterables.size(Iterables.filter(metadata.annotations().keySet(), Marks::isReserved))
            == 1;
  }

  private Map<String, String> labels() {
    var labels = new HashMap<String, String>();
    claims.forEach(claim -> labels.putAll(Marks.labelsOf(claim.owner())));
    return labels;
  }

  private String textFor(ObjectKey key) {
    JsonObject json = Reading.header(key);
    json.addProperty("origin", created ? "created" : "adopted");
    json.add("owners", Json.array(claims, OwnershipRecord::toJson));
    return json.toString();
  }

  private static Claim claimFrom(JsonObject json) {
    var entries = new EnumMap<Claim.Field, Set<String>>(Claim.Field.class);
    for (Claim.Field field : Claim.Field.values()) {
      if (json.has(field.spelling)) {
        entries.put(field, Json.strings(json, field.spelling));
      }
    }
    return new Claim(
        Reading.ownerFrom(json),
        Json.flag(json, "shared"),
        entries,
        Json.flag(json, "allSubjects"));
  }

  private static JsonObject toJson(Claim claim) {
    JsonObject json = Reading.toJson(claim.owner());
    Json.putFlag(json, "shared", claim.shared());
    Json.putFlag(json, "allSubjects", claim.allSubjects());
    claim.entries().forEach((field, keys) -> Json.putStrings(json, field.spelling, keys));
    return json;
  }
}
