package io.github.rbacapply.it.applier;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import io.fabric8.kubernetes.client.Config;
import io.github.rbacapply.apply.Cluster;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.fabric8.Fabric8Client;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.testkit.ApiRequest;
import io.github.rbacapply.testkit.Fault;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.util.ClientBuilder;
import io.kubernetes.client.util.KubeConfig;
import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the applier in a JVM of its own, since a logger's level is fixed when it is made. */
@DependsOnTransport
class TokenSecrecyTest extends ServerTest {
  @Test
  void logsReportsAndExceptions_neverHoldTheToken(@TempDir Path folder) throws Exception {
    create(
        Account.of(ns, "operator"),
        Role.of(ObjectKey.role(ns, "operator"), MANAGE_RBAC),
        Binding.of(
            ObjectKey.roleBinding(ns, "operator"),
            RoleRef.role("operator"),
            Subject.account(ns, "operator")));
    settle();
    String token = cluster.token(ns, "operator");
    faults.on(ApiRequest::isWrite).inject(Fault.droppedConnection());
    Files.writeString(
        folder.resolve("kubeconfig"), cluster.kubeconfig(faults.wrap(cluster.withToken(token))));
    Files.writeString(folder.resolve("token"), token);
    File log = folder.resolve("log").toFile();
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=debug",
                "-Dorg.slf4j.simpleLogger.log.io.github.rbacapply=trace",
                "-Drbacapply.transport=" + (Transport.isFabric8() ? "fabric8" : "official"),
                "-cp",
                System.getProperty("java.class.path"),
                Child.class.getName(),
                folder.toString(),
                ns)
            .redirectErrorStream(true)
            .redirectOutput(log)
            .start();
    try {
      assertThat(child.waitFor(2, TimeUnit.MINUTES)).isTrue();
    } finally {
      child.destroyForcibly();
    }
    assertThat(Files.readString(log.toPath()))
        .contains("created ServiceAccount", "-> 403", "is malformed")
        .doesNotContain(token.substring(token.length() - 30));
    assertThat(faults.faulted()).hasSize(1);
  }

  static final class Child {
    private Child() {}

    public static void main(String[] args) throws IOException {
      String kubeconfig = Files.readString(Path.of(args[0], "kubeconfig"));
      String token = Files.readString(Path.of(args[0], "token"));
      Bundle desired = Bundle.of(Account.of(args[1], "a"), Account.of("default", "forbidden"));
      // A line break makes HTTP libraries quote the header that they refuse.
      for (String credential : List.of(token, token + "\nx")) {
        try {
          Report report =
              RbacApplier.on(connect(kubeconfig, credential))
                  .within(Scope.of(args[1], "default"))
                  .attempts(3)
                  .build()
                  .apply(desired);
          System.out.println(report + " " + report.condition() + " " + report.events());
        } catch (IllegalStateException e) {
          System.out.println(Throwables.getStackTraceAsString(e));
        }
      }
      System.exit(0);
    }

    private static Cluster connect(String kubeconfig, String token) throws IOException {
      if (Transport.isFabric8()) {
        Config config = Config.fromKubeconfig(kubeconfig);
        config.setOauthToken(token);
        return Fabric8Client.cluster(Transport.fabric8(config));
      }
      ApiClient client =
          ClientBuilder.kubeconfig(KubeConfig.loadKubeConfig(new StringReader(kubeconfig))).build();
      client.setApiKey(token);
      return OfficialClient.cluster(client);
    }
  }
}
