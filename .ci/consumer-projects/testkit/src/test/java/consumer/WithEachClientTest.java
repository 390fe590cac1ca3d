package consumer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.github.rbacapply.testkit.RealCluster;
import io.github.rbacapply.testkit.TestCluster;
import io.kubernetes.client.openapi.apis.RbacAuthorizationV1Api;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs the other projects, each on its own class path, against this run's one server. */
@RealCluster
class WithEachClientTest {
  @TestFactory
  Stream<DynamicTest> projects(TestCluster cluster) {
    return Stream.of("projects", "refused")
        .flatMap(list -> Stream.of(System.getProperty(list).split(" ")))
        .map(project -> dynamicTest(project, () -> run(project, cluster)));
  }

  private static void run(String project, TestCluster cluster) throws Exception {
    String namespace = cluster.newNamespace();
    var program = Program.start(project, cluster.kubeconfig(cluster.admin()), namespace);
    try (program) {
      assertTrue(program.process().waitFor(2, TimeUnit.MINUTES), program.output());
    }
    String output = program.output();

    List<String> grants =
        new RbacAuthorizationV1Api(cluster.admin())
            .listNamespacedRoleBinding(namespace).execute().getItems().stream()
                .map(b -> b.getSubjects().get(0).getName() + " " + b.getRoleRef().getName())
                .toList();
    if (project.endsWith("-legacy")) {
      assertTrue(output.contains("cannot work through a -legacy build"), output);
      assertEquals(List.of(), grants);
    } else if (project.equals("official-19.0.2")) {
      assertTrue(output.contains("version 19 or older") && output.contains("20.0.0"), output);
      assertEquals(List.of(), grants);
    } else if (project.equals("fabric8-6.13.1")) {
      assertTrue(output.contains("too old") && output.contains("6.13.2 or later"), output);
      assertEquals(List.of(), grants);
    } else {
      assertEquals(0, program.process().exitValue(), output);
      assertEquals(List.of("ann cluster-admin"), grants);
    }
    if (project.startsWith("http-")) {
      assertTrue(output.contains(project.replace("http-", "kubernetes.client.")), output);
    }
  }
}
