package io.github.rbacapply.apply;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Bundle;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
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
}
