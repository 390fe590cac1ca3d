package io.github.rbacapply.quickstart;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.testkit.InMemoryCluster;
import io.github.rbacapply.testkit.TestCluster;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

@InMemoryCluster
class QuickstartTest {
  @Test
  void tellsTheWholeStoryInOneScreen(TestCluster cluster) {
    var printed = new ByteArrayOutputStream();
    new Quickstart(cluster, new PrintStream(printed, true, UTF_8)).run();
    assertThat(printed.toString(UTF_8).lines())
        .hasSizeLessThan(24)
        .filteredOn(line -> line.contains("writes:"))
        .map(String::strip)
        .containsExactly(
            "writes: 2; team-a/agent is denied; team-b/agent is denied",
            "writes: 1; team-a/agent can view pods; team-b/agent is denied",
            "writes: 3; team-a/agent is denied; team-b/agent can view pods",
            "writes: 4; team-a/agent is denied; team-b/agent can edit pods",
            "writes: 0; team-a/agent is denied; team-b/agent can edit pods");
  }
}
