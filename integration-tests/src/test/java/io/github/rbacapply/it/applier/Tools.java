package io.github.rbacapply.it.applier;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.rbacapply.internal.testkit.server.CondaEnvironment;
import io.github.rbacapply.internal.testkit.server.Settings;
import io.github.rbacapply.it.applier.Release.Exit;
import io.github.rbacapply.manifest.Manifests;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.testkit.TestCluster;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Real helm and kubectl, as the test cluster's admin. They get an empty home and no environment, so
 * they know of no other cluster.
 */
record Tools(TestCluster cluster, Path home) {
  static final String RELEASE = "demo";
  private static final String HELM = "4.2.0";
  private static final String KUBECTL = "1.34.3";

  Exit kubectlApply(Bundle objects, String... options) {
    return run("kubectl", Manifests.toYaml(objects), List.of("apply", "--filename=-"), options);
  }

  /** Runs {@code install} or {@code upgrade} with a chart of these objects and a ConfigMap. */
  Exit helm(String command, Bundle objects, String... options) {
    write("chart/Chart.yaml", "{apiVersion: v2, name: demo, version: 1.0.0}");
    write("chart/templates/rbac.yaml", Manifests.toYaml(objects));
    write("chart/templates/rest.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: rest}");
    // Without the flag, each run would fetch and parse the server's whole schema.
    return run(
        "helm", "", List.of(command, RELEASE, "./chart", "--disable-openapi-validation"), options);
  }

  Exit helmUninstall() {
    return run("helm", "", List.of("uninstall", RELEASE));
  }

  private Exit run(String program, String input, List<String> arguments, String... options) {
    var command = new ArrayList<>(List.of(binaries().resolve(program).toString()));
    command.addAll(arguments);
    command.addAll(List.of(options));
    command.add("--namespace=" + cluster.namespace());
    command.add("--kubeconfig=" + write("kubeconfig", cluster.kubeconfig(cluster.admin())));
    var builder = new ProcessBuilder(command).directory(home.toFile());
    builder.environment().clear();
    builder.environment().put("HOME", home.toString());
    return Release.execute(builder, input);
  }

  private static Path binaries() {
    var tools =
        new CondaEnvironment(
            Settings.current(),
            "helm-" + HELM + "-kubectl-" + KUBECTL,
            List.of("kubernetes-helm=" + HELM, "kubernetes-client=" + KUBECTL));
    if (!tools.isAvailable()) {
      String advice = "Put micromamba, mamba or conda on the PATH, to install helm and kubectl.";
      assumeTrue(Boolean.parseBoolean(System.getenv("CI")), advice);
      throw new AssertionError(advice);
    }
    try {
      return tools.install();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path write(String name, String content) {
    try {
      Path file = home.resolve(name);
      Files.createDirectories(file.getParent());
      return Files.writeString(file, content);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
