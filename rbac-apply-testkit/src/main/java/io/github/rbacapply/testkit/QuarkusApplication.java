package io.github.rbacapply.testkit;

import static com.google.common.base.Preconditions.checkState;

import io.github.rbacapply.internal.testkit.http.Kubeconfigs;
import io.github.rbacapply.internal.testkit.http.LoopbackProxy;
import io.github.rbacapply.internal.testkit.server.Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.annotation.Annotation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Points the application of a {@code @QuarkusTest} at the test's cluster. It boots once for all
 * test classes, before any test has a cluster, and would otherwise use the developer's own
 * kubeconfig.
 */
final class QuarkusApplication implements AutoCloseable {
  private static final String PACKAGE = "io.quarkus.test.junit.";
  private static final String CLIENT = "quarkus.kubernetes-client.";

  final TestCluster cluster;
  private final List<String> runAs;
  private final Optional<Installation> installation;
  private final String url;
  private int denialsSeen;

  QuarkusApplication(Server server, List<String> runAs) {
    this.runAs = runAs;
    cluster = TestCluster.sharing(server);
    installation =
        runAs.isEmpty()
            ? Optional.empty()
            : Optional.of(
                ShippedOperator.from(runAs.get(0), runAs.stream().skip(1).toArray(String[]::new))
                    .installIn(cluster));
    // The proxy decides who the application is, whatever credentials it is configured with.
    LoopbackProxy proxy =
        LoopbackProxy.start(installation.map(Installation::client).orElseGet(cluster::admin));
    cluster.onClose(proxy::close);
    url = proxy.url();
    try {
      Path file = Files.createTempFile("rbac-apply-kubeconfig-", "");
      cluster.onClose(file.toFile()::delete);
      Files.writeString(file, Kubeconfigs.inNamespace(Kubeconfigs.plain(url), cluster.namespace()));
      set("kubeconfig", file.toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // These overrule application.properties, Dev Services and fabric8's environment variables.
    set(CLIENT + "api-server-url", url);
    set(CLIENT + "namespace", cluster.namespace());
    set("kubernetes.master", url);
  }

  /**
   * Returns whether a test class is, or lies in, a {@code @QuarkusTest}.
   *
   * @throws IllegalStateException for the other tests of Quarkus, whose application is out of reach
   */
  static boolean isUnderTest(Class<?> test) {
    Set<String> found = new TreeSet<>();
    for (Class<?> type = test; type != null; type = type.getEnclosingClass()) {
      collect(type, found, new HashSet<>());
    }
    boolean isTest = found.remove("QuarkusTest");
    checkState(
        found.isEmpty(),
        "@RealCluster cannot keep the application of a %s from using your own kubeconfig. Use"
            + " @QuarkusTest, or let an OperatorCheck start the application.",
        found);
    return isTest;
  }

  private static void collect(Class<?> type, Set<String> found, Set<Class<?>> seen) {
    for (Annotation annotation : type.getAnnotations()) {
      Class<?> own = annotation.annotationType();
      if (own.getName().startsWith(PACKAGE) && own.getSimpleName().matches("Quarkus\\w*Test")) {
        found.add(own.getSimpleName());
      } else if (seen.add(own)) {
        collect(own, found, seen);
      }
    }
  }

  void requireRunningAs(List<String> wanted) {
    checkState(
        runAs.equals(wanted),
        "One Quarkus application serves all test classes, and an earlier one has runAs %s, not %s."
            + " Give them all the same.",
        runAs,
        wanted);
  }

  /** An earlier test class with no {@code @RealCluster} may have booted the application. */
  void requireOnTheTestsCluster() {
    String actual;
    try {
      // By name, since the testkit does not depend on Quarkus.
      ClassLoader loader = Thread.currentThread().getContextClassLoader();
      Class<?> cdi = Class.forName("jakarta.enterprise.inject.spi.CDI", true, loader);
      Class<?> client =
          Class.forName("io.fabric8.kubernetes.client.KubernetesClient", true, loader);
      Object beans =
          cdi.getMethod("select", Class.class, Annotation[].class)
              .invoke(cdi.getMethod("current").invoke(null), client, new Annotation[0]);
      Iterator<?> clients = ((Iterable<?>) beans).iterator();
      actual =
          clients.hasNext()
              ? String.valueOf(client.getMethod("getMasterUrl").invoke(clients.next()))
              : url;
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(
          "Cannot tell which cluster the Quarkus application uses. That takes Quarkus 3.22 or later, and quarkus-kubernetes-client. Otherwise let an OperatorCheck start it.",
          e);
    }
    checkState(
        actual.startsWith(url),
        "The Quarkus application is using %s, which is not the test's cluster. Put @RealCluster on"
            + " every @QuarkusTest class, since the first to run boots the application for all.",
        actual);
  }

  /** Fails the test that has just run if the application was denied something new. */
  synchronized void requireNoDenial() {
    List<String> denials = installation.map(Installation::denials).orElse(List.of());
    List<String> fresh = denials.subList(denialsSeen, denials.size());
    denialsSeen = denials.size();
    if (!fresh.isEmpty()) {
      throw new AssertionError("The operator was denied:\n" + String.join("\n", fresh));
    }
  }

  private void set(String property, String value) {
    String before = System.setProperty(property, value);
    cluster.onClose(
        () -> {
          if (before == null) {
            System.clearProperty(property);
          } else {
            System.setProperty(property, before);
          }
        });
  }

  @Override
  public void close() {
    installation.ifPresent(Installation::uninstall);
    cluster.close();
  }
}
