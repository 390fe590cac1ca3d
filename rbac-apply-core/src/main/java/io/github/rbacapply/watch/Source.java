package io.github.rbacapply.watch;

import com.google.gson.JsonObject;
import io.github.rbacapply.Internal;
import io.github.rbacapply.cluster.ListScope;
import io.github.rbacapply.json.ObjectReader;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.record.ReservedKeys;
import io.github.rbacapply.record.TemporaryBinding;
import java.util.function.BooleanSupplier;

/** One informer's share of the {@link CachedObjects}. */
@Internal
public final class Source implements Informer.Sink<ObjectKey> {
  /** Which of the objects in its list scope a source holds. No two hold the same. */
  public enum Part {
    ALL,
    ONE_MANAGERS,
    /** Whoever's they are: those that version 0.1.0 left have no manager's label. */
    TEMPORARIES
  }

  final ListScope where;
  final BooleanSupplier synced;
  volatile long version;

  private final CachedObjects objects;
  private final Part part;

  Source(CachedObjects objects, ListScope where, Part part, BooleanSupplier synced) {
    this.objects = objects;
    this.where = where;
    this.part = part;
    this.synced = synced;
  }

  @Override
  public String kind() {
    return where.kind().toString();
  }

  @Override
  public String path() {
    return where.path();
  }

  @Override
  public String selector() {
    return switch (part) {
      case ALL -> "";
      case ONE_MANAGERS -> objects.managerLabel() + ",!" + ReservedKeys.TEMPORARY;
      case TEMPORARIES -> ReservedKeys.TEMPORARY;
    };
  }

  @Override
  public ObjectKey put(JsonObject object, boolean byList) {
    return objects.put(
        this, ObjectReader.read(where.kind(), object), !byList && synced.getAsBoolean());
  }

  @Override
  public ObjectKey keyOf(JsonObject object) {
    return ObjectReader.read(where.kind(), object).key();
  }

  @Override
  public void remove(ObjectKey key) {
    objects.remove(this, key);
  }

  @Override
  public void reached(String resourceVersion, boolean byList) {
    if (byList) {
      objects.tellOwnersOfUnlisted(this);
    }
    version = OwnWrites.numberOf(resourceVersion, 0);
  }

  @Override
  public void serverWentBack() {
    version = 0;
    objects.forgetWritesTo(this);
  }

  /** Returns whether this source would hold an object of ours with this key. */
  boolean isFor(ObjectKey key) {
    return part == Part.ALL || (part == Part.TEMPORARIES) == TemporaryBinding.isReservedName(key);
  }

  boolean holds(Stored stored) {
    return part == Part.ALL
        || (part == Part.TEMPORARIES)
            == (stored.key().kind().isBinding()
                && stored.object().metadata().labels().containsKey(ReservedKeys.TEMPORARY));
  }
}
