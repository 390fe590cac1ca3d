package io.github.rbacapply.json;

import com.google.common.collect.ImmutableMap;
import com.google.gson.JsonObject;
import io.github.rbacapply.Internal;
import java.util.Map;

/** What a namespace selector needs to know of a Namespace. */
@Internal
public record Namespace(String name, Map<String, String> labels, boolean isTerminating) {
  public static final String KIND = "Namespace";
  public static final String PATH = "/api/v1/namespaces";

  public static Namespace read(JsonObject json) {
    JsonObject meta = Json.object(json, "metadata");
    return new Namespace(
        Json.requiredString(meta, "name"),
        ImmutableMap.copyOf(Json.stringMap(meta, "labels")),
        Json.has(meta, "deletionTimestamp"));
  }
}
