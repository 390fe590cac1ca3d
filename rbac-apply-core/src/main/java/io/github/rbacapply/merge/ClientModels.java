package io.github.rbacapply.merge;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Collections2;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.github.rbacapply.Internal;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.json.MergePatch;
import io.github.rbacapply.json.ObjectReader;
import io.github.rbacapply.json.ObjectWriter;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.ResourceKey;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.text.Text;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Converts and merges one client's models, by way of JSON, so that an adapter has no semantics of
 * its own.
 *
 * @param <M> the supertype of the client's models
 */
@Internal
public abstract class ClientModels<M> {

  private final Map<Kind, Class<? extends M>> classes;

  protected ClientModels(Map<Kind, Class<? extends M>> classes) {
    this.classes = classes;
  }

  protected abstract JsonObject toJson(Kind kind, M model);

  protected abstract M fromJson(JsonObject json, Class<? extends M> type);

  /** Refuses what a desired model holds and a server would silently drop. */
  protected void checkDesired(JsonObject json) {}

  public static Owner owner(
      String manager,
      @Nullable String apiVersion,
      @Nullable String kind,
      @Nullable String namespace,
      @Nullable String name) {
    String version = given(apiVersion, "apiVersion", name);
    String group = version.substring(0, Math.max(0, version.indexOf('/')));
    return Owner.forResource(
        manager,
        new ResourceKey(
            group,
            given(kind, "kind", name),
            Objects.toString(namespace, ""),
            given(name, "name", kind)));
  }

  public static OwnerReference reference(
      @Nullable String apiVersion,
      @Nullable String kind,
      @Nullable String name,
      @Nullable String uid,
      @Nullable Boolean controller,
      @Nullable Boolean blockOwnerDeletion) {
    return new OwnerReference(
        given(apiVersion, "apiVersion", name),
        given(kind, "kind", name),
        given(name, "name", kind),
        given(uid, "uid", name),
        Objects.equals(controller, true),
        Objects.equals(blockOwnerDeletion, true));
  }

  private static String given(@Nullable String value, String field, @Nullable String resource) {
    if (value == null || value.isEmpty()) {
      throw new InvalidInputException(
          "The resource %s has no %s. Set it, or pass the resource as a GET returns it: the items of a list may lack their apiVersion and kind."
              .formatted(Text.quoted(Objects.toString(resource, "")), field));
    }
    return value;
  }

  /** Reads {@code model} as actual state. */
  public final Stored stored(M model) {
    return read(model, json -> {});
  }

  /** Reads {@code models} as desired state. */
  public final Bundle bundle(Collection<? extends M> models) {
    return Bundle.of(Collections2.transform(models, this::desired));
  }

  public final M model(RbacObject object) {
    return fromJson(ObjectWriter.write(object, ""), classOf(object.key().kind()));
  }

  final Class<? extends M> classOf(Kind kind) {
    return requireNonNull(classes.get(kind));
  }

  /** Merges {@code desired} into {@code actual}, modifying neither. */
  public final <T extends M> Merged<T> merge(T desired, @Nullable T actual, Policy policy) {
    Stored stored = actual == null ? null : stored(actual);
    Change change = Merge.object(desired(desired), stored, policy);
    Kind kind = change.key().kind();
    JsonObject json =
        switch (change.action()) {
          case CREATE, REPLACE ->
              ObjectWriter.write(
                  change.after().orElseThrow(), stored == null ? "" : stored.unmodelled());
          case UPDATE ->
              MergePatch.apply(
                  toJson(kind, requireNonNull(actual)),
                  MergePatch.between(requireNonNull(stored), change.after().orElseThrow()));
          default -> null;
        };
    @SuppressWarnings("unchecked") // The result has the kind of desired, and so its class.
    T toWrite = json == null ? null : (T) fromJson(json, classOf(kind));
    return new Merged<>(change, Optional.ofNullable(toWrite));
  }

  private Kind kindOf(M model) {
    for (Kind kind : Kind.values()) {
      if (classOf(kind).isInstance(model)) {
        return kind;
      }
    }
    throw new InvalidInputException(
        "A %s is not a role, a binding or an account. Leave it out."
            .formatted(model.getClass().getSimpleName()));
  }

  /** Reads one model as desired state. */
  protected RbacObject desired(M model) {
    return read(model, this::checkDesired).object();
  }

  private Stored read(M model, Consumer<JsonObject> check) {
    Kind kind = kindOf(model);
    JsonObject json = toJson(kind, model);
    try {
      check.accept(json);
      return ObjectReader.read(kind, json);
    } catch (JsonParseException e) {
      JsonObject meta = Json.object(json, "metadata");
      var key = new ObjectKey(kind, Json.string(meta, "namespace"), Json.string(meta, "name"));
      throw new InvalidInputException(key + ": " + e.getMessage());
    }
  }
}
