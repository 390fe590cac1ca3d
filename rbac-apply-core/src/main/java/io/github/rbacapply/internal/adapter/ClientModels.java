package io.github.rbacapply.internal.adapter;

import static java.util.Objects.requireNonNull;

import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import io.github.rbacapply.internal.json.Json;
import io.github.rbacapply.internal.json.MergePatch;
import io.github.rbacapply.internal.json.ObjectReader;
import io.github.rbacapply.internal.json.ObjectWriter;
import io.github.rbacapply.internal.json.StoredObject;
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
  /** Creates the converter. */
  protected ClientModels() {}

  /** Returns the kind of {@code model}, or nothing if it is of none that we manage. */
  protected abstract Optional<Kind> kindOf(M model);

  /** Returns {@code model} as JSON. */
  protected abstract JsonObject toJson(M model);

  /** Returns a new model of this kind. */
  protected abstract M fromJson(Kind kind, JsonObject json);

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

  /** Returns {@code object} as a new model. */
  public final M model(RbacObject object) {
    return fromJson(object.key().kind(), ObjectWriter.write(object, ""));
  }

  /** Merges {@code desired} into {@code actual}, modifying neither. */
  public final <T extends M> Merged<T> merge(T desired, @Nullable T actual, Policy policy) {
    Stored stored = actual == null ? null : stored(actual);
    Change change = Merge.object(desired(desired), stored, policy);
    JsonObject json =
        switch (change.action()) {
          case CREATE, REPLACE ->
              ObjectWriter.write(
                  change.after().orElseThrow(),
                  stored == null ? "" : StoredObject.unmodelledIn(stored));
          case UPDATE ->
              MergePatch.apply(
                  toJson(requireNonNull(actual)),
                  MergePatch.between(requireNonNull(stored), change.after().orElseThrow()));
          default -> null;
        };
    @SuppressWarnings("unchecked") // The result has the kind of desired, and so its class.
    T toWrite = json == null ? null : (T) fromJson(change.key().kind(), json);
    return new MergedModel<>(change, toWrite);
  }

  private RbacObject desired(M model) {
    return read(model, this::checkDesired).object();
  }

  private Stored read(M model, Consumer<JsonObject> check) {
    Kind kind =
        kindOf(model)
            .orElseThrow(
                () ->
                    new InvalidInputException(
                        "A "
                            + model.getClass().getSimpleName()
                            + " is not a role, a binding or an account. Leave it out."));
    JsonObject json = toJson(model);
    try {
      check.accept(json);
      return ObjectReader.read(kind, json);
    } catch (JsonParseException e) {
      JsonObject meta = Json.object(json, "metadata");
      throw new InvalidInputException(
          new ObjectKey(kind, Json.string(meta, "namespace"), Json.string(meta, "name"))
              + ": "
              + e.getMessage());
    }
  }
}
