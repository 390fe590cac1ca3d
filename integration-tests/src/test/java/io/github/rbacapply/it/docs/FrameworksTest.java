package io.github.rbacapply.it.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.github.rbacapply.apply.Listener;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.fabric8.Fabric8Models;
import io.github.rbacapply.josdk.QuarkusRules;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.testkit.TestCluster;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the snippets of docs/frameworks.md. */
class FrameworksTest {
  private static final Account ACCOUNT = Account.of("any", "any");
  private static final Binding VIEW =
      Binding.of(
          ObjectKey.roleBinding("any", "any"), RoleRef.clusterRole("view"), ACCOUNT.asSubject());

  private static URLClassLoader snippets;

  @BeforeAll
  static void compile(@TempDir Path folder) throws Exception {
    var arguments =
        new ArrayList<>(List.of("-proc:none", "-cp", System.getProperty("java.class.path")));
    String[] parts = Files.readString(Path.of("../docs/frameworks.md")).split("```java\n", -1);
    for (int i = 1; i < parts.length; i++) {
      if (!parts[i].startsWith("import ")) {
        continue; // SnippetsTest gives it its surroundings.
      }
      Path source = folder.resolve("Snippet" + i + ".java");
      arguments.add(
          Files.writeString(source, parts[i].substring(0, parts[i].indexOf("```"))).toString());
    }
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, arguments.toArray(String[]::new)))
        .isZero();
    snippets =
        new URLClassLoader(
            new URL[] {folder.toUri().toURL()}, FrameworksTest.class.getClassLoader());
  }

  @AfterAll
  static void close() throws Exception {
    snippets.close();
  }

  @ParameterizedTest
  @CsvSource({
    "official, `io.kubernetes:client-java`",
    "fabric8, `io.fabric8:kubernetes-client`",
    "josdk, Java Operator SDK",
    "quarkus, Quarkus"
  })
  void supportedVersions_areThoseThatTheConsumersRun(String project, String row) throws Exception {
    Matcher versions =
        Pattern.compile("(?m)^(?:projects|frameworks)=.*\\b" + project + "-\\{([^,]+),([^,}]+)}")
            .matcher(Files.readString(Path.of("../.ci/consumers")));
    assertThat(versions.find()).isTrue();
    assertThat(Files.readAllLines(Path.of("../docs/frameworks.md")))
        .contains("| %s | %s | %s |".formatted(row, versions.group(1), versions.group(2)));
  }

  @Test
  void quarkusRules_areThoseThatTheLibraryPrints() throws Exception {
    List<HasMetadata> sample = List.of(Fabric8Models.toModel(ACCOUNT), Fabric8Models.toModel(VIEW));
    String page = Files.readString(Path.of("../docs/frameworks.md")).replace(",\n    ", ", ");

    assertThat(QuarkusRules.missingFrom(snippets.loadClass("AgentReconciler"), sample)).isEmpty();
    assertThat(QuarkusRules.missingFrom(Object.class, sample).lines())
        .hasSize(3)
        .allMatch(page::contains);
  }

  @Test
  void metrics_countRequestsObjectsAndCalls() throws Exception {
    var registry = new SimpleMeterRegistry();
    var constructor = snippets.loadClass("RbacMetrics").getDeclaredConstructor(MeterRegistry.class);
    constructor.setAccessible(true);
    try (var cluster = TestCluster.inMemory()) {
      RbacApplier rbac =
          RbacApplier.on(OfficialClient.cluster(cluster.admin()))
              .listener((Listener) constructor.newInstance(registry))
              .build();
      rbac.apply(Bundle.of(Account.of(cluster.namespace(), "app"))).orThrow();
    }

    assertThat(
            registry.get("rbac.requests").tags("method", "POST", "status", "201").timer().count())
        .isOne();
    assertThat(
            registry
                .get("rbac.objects")
                .tags("kind", "ServiceAccount", "status", "CREATED")
                .counter()
                .count())
        .isOne();
    assertThat(registry.get("rbac.calls").tags("success", "true").timer().count()).isOne();
  }
}
