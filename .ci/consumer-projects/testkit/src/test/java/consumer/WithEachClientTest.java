package consumer;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import io.github.rbacapply.testkit.RealCluster;
import io.github.rbacapply.testkit.TestCluster;
import io.kubernetes.client.openapi.apis.RbacAuthorizationV1Api;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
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
    return Stream.of(System.getProperty("projects").split(" "))
        .map(project -> dynamicTest(project, () -> run(project, cluster)));
  }

  private static void run(String project, TestCluster cluster) throws Exception {
    Path target = Path.of("..", project, "target");
    String namespace = cluster.newNamespace();
    String classPath =
        target.resolve("classes")
            + File.pathSeparator
            + Files.readString(target.resolve("classpath"));
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    var builder =
        new ProcessBuilder(
            java, "-XX:TieredStopAtLevel=1", "-cp", classPath, "consumer.Main", namespace);
    Path kubeconfig =
        Files.writeString(target.resolve("kubeconfig"), cluster.kubeconfig(cluster.admin()));
    builder.environment().clear();
    builder.environment().put("KUBECONFIG", kubeconfig.toAbsolutePath().toString());
    Path log = target.resolve("log");
    Process process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    boolean ended = process.waitFor(2, TimeUnit.MINUTES);
    process.destroyForcibly();
    String output = project + ":\n" + Files.readString(log);
    assertTrue(ended, output);

    List<String> grants =
        new RbacAuthorizationV1Api(cluster.admin())
            .listNamespacedRoleBinding(namespace).execute().getItems().stream()
                .map(b -> b.getSubjects().get(0).getName() + " " + b.getRoleRef().getName())
                .toList();
    if (project.endsWith("-legacy")) {
      assertTrue(output.contains("cannot work through a -legacy build"), output);
      assertEquals(List.of(), grants);
    } else {
      assertEquals(0, process.exitValue(), output);
      assertEquals(List.of("ann cluster-admin"), grants);
    }
  }
}
