package io.github.rbacapply.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.openapi.apis.RbacAuthorizationV1Api;
import io.kubernetes.client.openapi.models.V1ObjectMeta;
import io.kubernetes.client.openapi.models.V1Role;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Guards the start-up time by what is loaded, since a clock would be unreliable. */
class InMemoryStartupTest {
  public static void main(String[] arguments) throws ApiException {
    TestCluster cluster = TestCluster.inMemory();
    var rbac = new RbacAuthorizationV1Api(new RequestRecorder().wrap(cluster.admin()));
    rbac.createNamespacedRole(
            cluster.namespace(), new V1Role().metadata(new V1ObjectMeta().name("r")))
        .execute();
    rbac.listNamespacedRole(cluster.namespace()).execute();
    rbac.deleteNamespacedRole("r", cluster.namespace()).execute();
  }

  @Test
  void freshJvm_loadsNeitherAllModelsNorTlsNorTheLibraryUnderTest(@TempDir Path folder)
      throws Exception {
    Path log = folder.resolve("classes");
    Process jvm = Jvms.java(getClass(), "-verbose:class").redirectOutput(log.toFile()).start();
    assertThat(jvm.waitFor()).isZero();

    assertThat(Files.readAllLines(log))
        .anyMatch(line -> line.contains("models.V1RoleList "))
        .noneMatch(
            line ->
                line.matches(
                    ".*(models\\.V1Pod |TrustManagerFactory|testcontainers|rbacapply\\.(model|merge|access\\.[^I])).*"));
  }
}
