package io.github.rbacapply.internal.adapter;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.github.rbacapply.internal.json.Json;
import io.github.rbacapply.internal.json.MergePatch;
import io.github.rbacapply.internal.json.ObjectReader;
import io.github.rbacapply.internal.json.ObjectWriter;
import io.github.rbacapply.internal.json.StoredObject;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Merge;
import io.github.rbacapply.merge.Merged;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Converts and merges one client's models, by way of JSON, so that an adapter has no semantics of
 * its own.
 *
 * @param <M> the supertype of the client's models
 */
public abstract class ClientModels<M> {
  private record MergedModel<T>(Change change, Optional<T> toWrite) implements Merged<T> {
    @Override
    public Action action() {
      return change.action();
    }

    @Override
    public String toString() {
      return change.toString();
    }
  }

  private final Map<Kind, Class<? extends M>> classes;

  protected ClientModels(Map<Kind, Class<? extends M>> classes) {
    this.classes = classes;
  }

  protected abstract JsonObject toJson(Kind kind, M model);

  protected abstract M fromJson(JsonObject json, Class<? extends M> type);

  /** Refuses what a desired model holds and a server would silently drop. */
  protected void checkDesired(JsonObject json) {}

  /** Reads {@code model} as actual state. */
  public final Stored stored(M model) {
    return read(model, json -> {});
  }

  /** Reads {@code models} as desired state. */
  public final Bundle bundle(Collection<? extends M> models) {
    return Bundle.of(models.stream().map(this::desired).toList());
  }

  public final M model(RbacObject object) {
    return fromJson(ObjectWriter.write(object, ""), classOf(object.key().kind()));
  }

  public final Class<? extends M> classOf(Kind kind) {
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
                  change.after().orElseThrow(),
                  stored == null ? "" : StoredObject.unmodelledIn(stored));
          case UPDATE ->
              MergePatch.apply(
                  toJson(kind, requireNonNull(actual)),
                  MergePatch.between(requireNonNull(stored), change.after().orElseThrow()));
          default -> null;
        };
    @SuppressWarnings("unchecked") // The result has the kind of desired, and so its class.
    T toWrite = json == null ? null : (T) fromJson(json, classOf(kind));
    return new MergedModel<>(change, Optional.ofNullable(toWrite));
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

  private RbacObject desired(M model) {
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
