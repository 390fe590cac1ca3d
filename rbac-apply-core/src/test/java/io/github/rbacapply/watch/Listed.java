package io.github.rbacapply.watch;

import io.github.rbacapply.cluster.ListScope;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Stored;
import java.util.ArrayList;
import java.util.Collection;
import java.util.function.Consumer;

/** Fills a cache as informers would that have listed these objects and seen nothing since. */
public final class Listed {
  private Listed() {}

  public static void into(CachedObjects cache, Scope scope, Collection<Stored> objects) {
    objects.forEach(feeding(cache, scope));
  }

  /** Returns what shows the cache one more object, as a later list would. */
  public static Consumer<Stored> feeding(CachedObjects cache, Scope scope) {
    var sources = new ArrayList<Source>();
    for (ListScope where : ListScope.in(scope, kind -> true)) {
      sources.add(cache.addSource(where, Source.Part.ALL, () -> true));
    }
    return stored ->
        sources.stream()
            .filter(source -> source.where.contains(stored.key()))
            .forEach(source -> cache.put(source, stored, /* skipsNothing= */ false));
  }
}
