package consumer;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.testkit.TestCluster;
import java.util.Properties;
import org.junit.jupiter.api.Test;

class OlderTestcontainersTest {
  /** Otherwise a missing class would show only once a privileged container had started. */
  @Test
  void k3s_isRefusedBeforeDockerIsAsked() {
    var before = (Properties) System.getProperties().clone();
    System.setProperty("rbacapply.cluster", "k3s");
    try {
      assertThatThrownBy(TestCluster::startReal)
          .hasMessageContainingAll("in place of 1.21.3", "testcontainers.version");
    } finally {
      System.setProperties(before);
    }
  }
}
