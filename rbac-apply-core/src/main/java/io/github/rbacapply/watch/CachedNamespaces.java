package io.github.rbacapply.watch;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.gson.JsonObject;
import io.github.rbacapply.Internal;
import io.github.rbacapply.json.Namespace;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Selector;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The labels of the namespaces that are not being deleted, and the owners who select by them. */
@Internal
public final class CachedNamespaces implements Informer.Sink<String> {
  private final Consumer<Owner> onChange;
  private final Map<String, Map<String, String>> labels = new ConcurrentHashMap<>();
  private final Map<Owner, Map<String, Selector>> followers = new ConcurrentHashMap<>();
  private volatile BooleanSupplier synced = () -> false;

  public CachedNamespaces(Consumer<Owner> onChange) {
    this.onChange = onChange;
  }

  public void fedBy(Informer<String> informer) {
    synced = informer::isSynced;
  }

  /**
   * Returns the namespaces that match, if the informer is synced. From now on {@code owner} is told
   * when they change.
   */
  public Optional<Set<String>> follow(Owner owner, String part, Selector selector) {
    followers.computeIfAbsent(owner, unused -> new ConcurrentHashMap<>()).put(part, selector);
    return synced.getAsBoolean()
        ? Optional.of(Set.copyOf(Maps.filterValues(labels, selector::matches).keySet()))
        : Optional.empty();
  }

  /** Tells a follower one last time. If it has left only part of its scope, it follows again. */
  public void unfollow(Owner owner) {
    if (followers.remove(owner) != null) {
      onChange.accept(owner);
    }
  }

  public void tellAllFollowers() {
    followers.keySet().forEach(onChange);
  }

  @Override
  public String kind() {
    return Namespace.KIND;
  }

  @Override
  public String path() {
    return Namespace.PATH;
  }

  @Override
  public String selector() {
    return "";
  }

  @Override
  public String put(JsonObject object, boolean byList) {
    Namespace namespace = Namespace.read(object);
    update(namespace.name(), namespace.isTerminating() ? null : namespace.labels());
    return namespace.name();
  }

  @Override
  public String keyOf(JsonObject object) {
    return Namespace.read(object).name();
  }

  @Override
  public void remove(String name) {
    update(name, null);
  }

  /** A call may have read a state that came and went while nothing was watched. */
  @Override
  public void reached(String version, boolean byList) {
    if (byList) {
      tellAllFollowers();
    }
  }

  private void update(String name, @Nullable Map<String, String> now) {
    Map<String, String> before = now == null ? labels.remove(name) : labels.put(name, now);
    followers.forEach(
        (owner, byPart) -> {
          if (Iterables.any(
              byPart.values(),
              selector ->
                  (before != null && selector.matches(before))
                      != (now != null && selector.matches(now)))) {
            onChange.accept(owner);
          }
        });
  }
}
