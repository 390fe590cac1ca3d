package io.github.rbacapply.testkit.check;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.internal.testkit.server.ChildProcess;
import io.github.rbacapply.internal.testkit.server.Folders;
import io.github.rbacapply.testkit.TestCluster;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/**
 * What one start of an operator is given. Its clients and its kubeconfig act as the shipped
 * account, and are refused everything once the check has stopped the operator.
 */
public final class Launch {
  private final TestCluster cluster;
  private final ApiClient client;
  private final List<String> watched;
  private final Path folder;
  private final Map<String, String> variables = new ConcurrentHashMap<>();
  private final List<ChildProcess> processes = new CopyOnWriteArrayList<>();
  private final List<Runnable> closers = new CopyOnWriteArrayList<>();
  private volatile boolean used;

  Launch(TestCluster cluster, ApiClient client, List<String> watched) throws IOException {
    this.cluster = cluster;
    this.client = client;
    this.watched = List.copyOf(watched);
    folder = Files.createTempDirectory("rbac-apply-operator-");
  }

  /** Returns the namespace in which the operator is installed. */
  public String namespace() {
    return cluster.namespace();
  }

  /** Returns the namespaces that the operator is to watch, or none if it is to watch them all. */
  public List<String> watchedNamespaces() {
    return watched;
  }

  /** Returns an official client. */
  public ApiClient client() {
    return Clients.copy(handOut());
  }

  /** Returns a fabric8 client, which is closed when the operator stops. */
  public KubernetesClient fabric8() {
    KubernetesClient fabric8 = cluster.fabric8().actingAs(handOut());
    closers.add(fabric8::close);
    return fabric8;
  }

  /** Writes a kubeconfig whose namespace is the operator's, and returns its path. */
  public Path kubeconfig() throws IOException {
    return Files.writeString(
        Files.createTempFile(folder, "kubeconfig", ""), cluster.kubeconfig(handOut()));
  }

  /** Sets an environment variable for the processes that start after this call. */
  @CanIgnoreReturnValue
  public Launch setting(String variable, String value) {
    variables.put(variable, value);
    return this;
  }

  /**
   * Starts a process, which needs a POSIX shell and is killed if this JVM dies. It has this JVM's
   * environment less the variables that begin with {@code KUBERNETES_}, and also {@code
   * KUBECONFIG}, {@code POD_NAMESPACE} and {@code WATCH_NAMESPACE}. The last has commas between the
   * watched namespaces, and is empty for all of them.
   */
  public AutoCloseable process(String program, String... arguments) throws IOException {
    var environment = new HashMap<>(System.getenv());
    // Clients prefer some of these to the kubeconfig, and would reach another cluster.
    environment.keySet().removeIf(name -> name.startsWith("KUBERNETES_"));
    environment.put("KUBECONFIG", kubeconfig().toString());
    environment.put("POD_NAMESPACE", namespace());
    environment.put("WATCH_NAMESPACE", String.join(",", watched));
    environment.putAll(variables);
    ChildProcess process =
        ChildProcess.start(
            Lists.asList(program, arguments), environment, Files.createTempFile(folder, "log", ""));
    processes.add(process);
    return process::closeWithDescendants;
  }

  /** Runs a main class of the test's class path as a {@link #process}. */
  public AutoCloseable java(Class<?> main) throws IOException {
    return process(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        // It lives for seconds, and these make it start sooner.
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        "-cp",
        System.getProperty("java.class.path"),
        main.getName());
  }

  private ApiClient handOut() {
    used = true;
    return client;
  }

  boolean wasUsed() {
    return used;
  }

  boolean hasEnded() {
    return !processes.stream().allMatch(ChildProcess::isAlive);
  }

  /** With no process of its own, the operator is all of this JVM but the thread of the check. */
  Duration cpuTime() {
    return processes.isEmpty()
        ? cpuTime(Stream.of(ProcessHandle.current()))
            .minusNanos(ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime())
        : cpuTime(processes.stream().flatMap(ChildProcess::descendants));
  }

  private static Duration cpuTime(Stream<ProcessHandle> handles) {
    return handles
        .flatMap(handle -> handle.info().totalCpuDuration().stream())
        .reduce(Duration.ZERO, Duration::plus);
  }

  String lastOutput() {
    return processes.stream().map(ChildProcess::lastOutput).collect(joining("\n"));
  }

  void close() throws IOException {
    processes.forEach(ChildProcess::closeWithDescendants);
    closers.forEach(Runnable::run);
    Folders.delete(folder);
  }
}
