package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.it.PlainRequests;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.testkit.Controller;
import io.kubernetes.client.common.KubernetesObject;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.util.generic.dynamic.DynamicKubernetesObject;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The README's two examples, as printed, run by a user with rights in one namespace. */
class ReadmeTest extends ServerTest {
  private static final String AGENTS = "/apis/readme.example/v1/namespaces/%s/agents";
  private static final String CLASS_PATH = System.getProperty("java.class.path");
  private static final Rule WORKFLOW =
      new Rule(
          Set.of("get", "list", "watch", "create", "patch", "delete"),
          Set.of("", Kind.RBAC_GROUP, "readme.example"),
          Set.of("serviceaccounts", "roles", "rolebindings", "pods", "configmaps", "agents"),
          Set.of(),
          Set.of());

  @TempDir Path folder;
  private Process operator;

  @BeforeEach
  void installTheResource() {
    cluster.install("agents.yaml");
  }

  @AfterEach
  void stopTheOperator() throws InterruptedException {
    if (operator != null) {
      operator.destroyForcibly().waitFor();
    }
  }

  @Test
  void applier_installsHealsRevokesAndCleansUp() throws Exception {
    compile("AgentAccess", example(0));
    ApiClient client =
        userWith(
            List.of(
                Rule.onResource("", "serviceaccounts", "get", "list", "create", "patch", "delete"),
                Rule.onResource(
                    Kind.RBAC_GROUP, "rolebindings", "get", "list", "create", "patch", "delete"),
                Rule.onResource(Kind.RBAC_GROUP, "clusterroles", "bind").named("view")),
            ns);
    var resource = new DynamicKubernetesObject(createAgent("main"));
    Identity agent = Identity.ofAccount(ns, "main-agent");
    try (var loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
      Class<?> type = loader.loadClass("AgentAccess");
      var constructor = type.getDeclaredConstructor(ApiClient.class);
      var reconcile = type.getDeclaredMethod("reconcile", KubernetesObject.class, boolean.class);
      var cleanUp = type.getDeclaredMethod("cleanUp", KubernetesObject.class);
      List.of(constructor, reconcile, cleanUp).forEach(member -> member.setAccessible(true));
      Object example = constructor.newInstance(client);

      reconcile.invoke(example, resource, true);
      assertAccess(agent, "pods", ns, true);

      patch(
          ObjectKey.roleBinding(ns, "main-agent"),
          "{\"subjects\":[{\"kind\":\"User\",\"name\":\"eve\"}]}");
      reconcile.invoke(example, resource, true);
      assertAccess(agent, "pods", ns, true);
      assertAccess(Identity.ofUser("eve"), "pods", ns, false);

      reconcile.invoke(example, resource, false);
      assertAccess(agent, "pods", ns, false);

      reconcile.invoke(example, resource, true);
      cleanUp.invoke(example, resource);
      assertThat(state(ns)).isEmpty();
    }
  }

  @Test
  void workflow_installsHealsAndRevokes_andItsNamespaceCanGoAfterIt() throws Exception {
    cluster.startControllers(Controller.GARBAGE_COLLECTION, Controller.NAMESPACE_DELETION);
    start(CLASS_PATH, userWith(List.of(WORKFLOW), ns));
    createAgent("main");
    createAgent("other");
    awaitGrant("main", "ann");

    delete(ObjectKey.roleBinding(ns, "main"));
    awaitGrant("main", "ann");
    send("PATCH", agent("main"), "{\"spec\":{\"user\":\"bo\"}}");
    awaitGrant("main", "bo");

    send("DELETE", agent("main"), null);
    await(() -> !names(ns).contains("main"), "the cleanup");
    assertAccess(Identity.ofUser("bo"), "pods", ns, false);

    awaitGrant("other", "ann");
    stopTheOperator();
    send("DELETE", "/api/v1/namespaces/" + ns, null);
    await(() -> isAbsent("/api/v1/namespaces/" + ns), "the namespace to go");
  }

  @Test
  void finalizerOfTheRelease020_holdsNoResourceAfterTheUpgrade() throws Exception {
    Release release =
        Release.all().stream()
            .filter(each -> each.version().equals("0.2.0"))
            .findAny()
            .orElseThrow();
    String jars =
        Stream.of("core", "fabric8", "josdk")
            .map(
                module ->
                    release.build().resolve("rbac-apply-" + module + ".jar") + File.pathSeparator)
            .collect(joining());
    start(jars + CLASS_PATH, cluster.admin());
    List<String> names = List.of("deleted-meanwhile", "deleted-later");
    for (String name : names) {
      createAgent(name);
      awaitGrant(name, "ann");
      assertThat(finalizers(name)).containsExactly("agents.readme.example/finalizer");
    }
    stopTheOperator();
    send("DELETE", agent("deleted-meanwhile"), null);

    start(CLASS_PATH, userWith(List.of(WORKFLOW), ns));
    await(() -> isAbsent(agent("deleted-meanwhile")), "the resource to go");
    await(() -> finalizers("deleted-later").isEmpty(), "the needless finalizer to go");
    assertThat(names(ns)).containsOnly("deleted-later").hasSize(3);
    send("DELETE", agent("deleted-later"), null);
    await(() -> state(ns).isEmpty(), "the cleanup");
  }

  private static String example(int index) throws IOException {
    return Pattern.compile("^```java\n(.*?)^```", Pattern.DOTALL | Pattern.MULTILINE)
        .matcher(Files.readString(Path.of("../README.md")))
        .results()
        .toList()
        .get(index)
        .group(1);
  }

  private void compile(String name, String source) throws IOException {
    Path file = Files.writeString(folder.resolve(name + ".java"), source);
    var errors = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(
                null,
                errors,
                errors,
                "-proc:none",
                "-cp",
                CLASS_PATH,
                "-d",
                folder.toString(),
                file.toString());
    assertThat(status).as("%s", errors.toString(UTF_8)).isZero();
  }

  private void start(String classPath, ApiClient client) throws IOException {
    String frame = Files.readString(Path.of("src/test/resources/readme-operator.txt"));
    compile(
        "ReadmeOperator",
        "package readme;\nimport static readme.ReadmeOperator.*;\n" + frame + example(1));
    operator =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                folder + File.pathSeparator + classPath,
                "readme.ReadmeOperator",
                cluster.kubeconfig(client),
                ns)
            .redirectErrorStream(true)
            .redirectOutput(Path.of("target", "readme-operator.log").toFile())
            .start();
  }

  private JsonObject createAgent(String name) {
    return send(
        "POST",
        AGENTS.formatted(ns),
        """
        {"apiVersion": "readme.example/v1", "kind": "Agent", "metadata": {"name": "%s"}, "spec": {"user": "ann"}}"""
            .formatted(name));
  }

  private void awaitGrant(String name, String user) {
    Binding wanted = binding(ns, name, name, user);
    await(
        () ->
            find(wanted.key())
                .filter(found -> found.object().withMetadata(Metadata.NONE).equals(wanted))
                .isPresent(),
        name + " to bind " + user);
    assertAccess(Identity.ofUser(user), "pods", ns, true);
  }

  private Set<String> finalizers(String name) {
    return Json.strings(Json.object(send("GET", agent(name), null), "metadata"), "finalizers");
  }

  private boolean isAbsent(String path) {
    return PlainRequests.send(cluster.admin(), "GET", path, null).status() == 404;
  }

  private String agent(String name) {
    return AGENTS.formatted(ns) + "/" + name;
  }
}
