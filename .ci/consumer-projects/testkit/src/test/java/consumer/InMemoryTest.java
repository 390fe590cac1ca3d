package consumer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.testkit.InMemoryCluster;
import io.github.rbacapply.testkit.TestCluster;
import org.junit.jupiter.api.Test;

@InMemoryCluster
class InMemoryTest {
  @Test
  void secondApply_writesNothing(TestCluster cluster) {
    RbacApplier rbac = RbacApplier.on(OfficialClient.cluster(cluster.admin())).build();
    Bundle desired = Bundle.of(Account.of(cluster.namespace(), "app"));
    assertEquals(1, rbac.apply(desired).written().size());
    var second = rbac.apply(desired);
    assertTrue(second.isSuccess() && second.written().isEmpty(), second.toString());
  }
}
