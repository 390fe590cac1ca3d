package io.github.rbacapply.apply;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.merge.Merge;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Stored;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class CallContextTest {
  @Test
  void eachCall_sendsWithItsOwnCallersInheritableContext() {
    var tenant = new InheritableThreadLocal<String>();
    Set<String> seen = ConcurrentHashMap.newKeySet();
    RbacApplier applier =
        RbacApplier.on(
                request -> {
                  seen.add(tenant.get());
                  return Cluster.Response.of(403, "", null);
                })
            .build();
    for (String name : List.of("a", "b")) {
      seen.clear();
      tenant.set(name);
      assertThat(applier.apply(Bundle.of(Account.of("ns", "x"), Account.of("ns", "y"))).isSuccess())
          .isFalse();
      assertThat(seen).containsExactly(name);
    }
  }

  @Test
  void errorInTheCachesCallback_doesNotReachTheInformer() {
    var told = new AtomicInteger();
    RbacCache cache =
        RbacCache.create(
            owner -> {
              told.incrementAndGet();
              throw new NoClassDefFoundError("planted");
            });
    RbacObject owned =
        Merge.object(Account.of("ns", "x"), null, Policy.defaults().ownedBy(Owner.of("op")))
            .after()
            .orElseThrow();
    RbacCache.Feed feed = cache.feed(Kind.SERVICE_ACCOUNT, "", () -> true);
    feed.put(Stored.of(owned));
    feed.remove(owned.key());
    assertThat(told).hasValue(2);
  }
}
