package io.github.rbacapply.watch;

import io.github.rbacapply.cluster.ListScope;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Stored;
import java.util.Collection;

/** Fills a cache as informers would that have listed these objects and seen nothing since. */
public final class Listed {
  private Listed() {}

  public static void into(CachedObjects cache, Scope scope, Collection<Stored> objects) {
    for (ListScope where : ListScope.in(scope, kind -> true)) {
      Source source = cache.addSource(where, Source.Part.ALL, () -> true);
      objects.stream()
          .filter(stored -> where.contains(stored.key()))
          .forEach(stored -> cache.put(source, stored, /* skipsNothing= */ false));
    }
  }
}
