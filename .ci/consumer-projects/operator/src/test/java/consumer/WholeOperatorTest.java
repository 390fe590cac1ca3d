package consumer;

import static io.github.rbacapply.testkit.assertions.RbacAssertions.assertThatRights;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.github.rbacapply.testkit.RealCluster;
import io.github.rbacapply.testkit.ShippedOperator;
import io.github.rbacapply.testkit.TestCluster;
import org.junit.jupiter.api.Test;

@RealCluster
class WholeOperatorTest {
  static final ShippedOperator shipped = ShippedOperator.from("deploy");

  @Test
  void widget_getsItsBinding_underJustTheShippedRights(TestCluster cluster) {
    new WidgetOperator(shipped.installIn(cluster).fabric8()).start();

    cluster.install("widget.yaml");

    var binding = cluster.fabric8().admin().rbac().roleBindings().withName("first");
    binding.waitUntilCondition(b -> b != null && b.getRoleRef().getName().equals("view"), 30, SECONDS);
    assertThatRights(shipped).areSufficient().areAllUsed();
  }
}
