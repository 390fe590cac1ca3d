package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.it.applier.Watcher.within;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.util.concurrent.Uninterruptibles;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.watch.StreamingClient;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What informers promise on every client. */
class InformerContractTest extends HttpStacksTest {
  private static final Duration SOON = Duration.ofSeconds(30);
  private static final List<String> TENANTS = new ArrayList<>();

  private void assertHealsDrift(Watcher watcher, String name) {
    patch(ObjectKey.roleBinding(ns, name), "{\"subjects\":null}");
    within(SOON, "news of the edit", () -> !watcher.told.isEmpty());
    assertThat(succeeds(watcher.applier.apply(grant(name))).written()).hasSize(1);
    watcher.converge(grant(name));
  }

  @ParameterizedTest
  @EnumSource
  void largeObjectWithLettersOutsideAscii_arrivesWhole(HttpStack stack) throws IOException {
    Watcher watcher = watcher(stack, kubeconfig, Scope.of(ns));
    watcher.converge(Bundle.of(Role.of(ObjectKey.role(ns, "first"))));
    int lists = watcher.lists.get();
    List<Subject> many =
        IntStream.range(0, 6_000).mapToObj(i -> Subject.user("zoë-🙂-" + i)).toList();

    watcher.converge(Bundle.of(binding(ns, "b", "r", "ann").withSubjects(many)));

    assertThat(watcher.lists).hasValue(lists);
    // A list of this size comes compressed.
    Watcher later = watcher(stack, kubeconfig, Scope.of(ns));
    later.converge(Bundle.of(binding(ns, "b", "r", "ann").withSubjects(many)));
    assertThat(later.informers.failure()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void droppedConnection_isResumedWithNoListAndNoFailure(HttpStack stack) throws IOException {
    Relay relay = closing(new Relay(kubeconfig));
    Watcher watcher = watcher(stack, relay.kubeconfig(), Scope.of(ns));
    watcher.converge(grant("b"));
    int lists = watcher.lists.get();
    int watches = watcher.watches.get();
    Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1)); // So that it resumes at once.

    relay.drop();
    within(
        SOON,
        "new watches",
        () -> {
          assertThat(watcher.informers.failure()).isEmpty();
          return watcher.watches.get() == 2 * watches;
        });

    assertHealsDrift(watcher, "b");
    assertThat(watcher.lists).hasValue(lists);
  }

  @ParameterizedTest
  @EnumSource
  void missingRightToWatch_isNamed_andItsGrantIsNoticed(HttpStack stack) throws IOException {
    delete(rights.key());
    create(
        Role.of(ObjectKey.role(ns, "lister"), MANAGE_RBAC),
        Binding.of(ObjectKey.roleBinding(ns, "lister"), RoleRef.role("lister"), caller));
    settle();
    Watcher watcher = watcher(stack, kubeconfig, Scope.of(ns));
    within(SOON, "the failure", () -> watcher.informers.failure().isPresent());
    assertThat(watcher.informers.failure().orElseThrow().reason()).isEqualTo(Reason.FORBIDDEN);
    assertThat(watcher.informers.isSynced()).isFalse();

    create(rights);
    watcher.converge(grant("b"));
    assertThat(watcher.informers.failure()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void refusedList_costsNoOtherRequestItsConnection(HttpStack stack) throws IOException {
    var client = (StreamingClient) stack.connect(kubeconfig, open::push);

    inParallel(
        8,
        thread -> {
          for (int i = 0; i < 15; i++) {
            var list =
                client.stream(
                    "/api/v1/secrets", SOON, ForkJoinPool.commonPool(), () -> {}, line -> {});
            assertThat(list.join().code()).isEqualTo(403);
          }
        });
  }

  @ParameterizedTest
  @EnumSource
  void refusalThatIsCutOff_keepsItsStatusAndItsPause(HttpStack stack) throws IOException {
    var proxy =
        closing(new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1})));
    proxy.setSoTimeout((int) SOON.toMillis());
    String config =
        kubeconfig.replaceFirst("https://[^\\s\"]+", "http://127.0.0.1:" + proxy.getLocalPort());
    var client = (StreamingClient) stack.connect(config, open::push);

    var list =
        client.stream("/api/v1/secrets", SOON, ForkJoinPool.commonPool(), () -> {}, line -> {});
    try (Socket socket = proxy.accept()) {
      var request = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
      assertThat(request.lines().anyMatch(String::isEmpty)).isTrue();
      String head = "HTTP/1.1 429 Too Many\r\nRetry-After: 7\r\nContent-Length: 99\r\n\r\n";
      socket.getOutputStream().write((head + "Slow").getBytes(UTF_8));
      Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(2)); // The head arrives alone.
    }

    assertThat(list.join()).isEqualTo(new StreamingClient.Status(429, "7"));
  }

  @ParameterizedTest
  @EnumSource
  void hundredNamespaces_areWatched_andTheClientGoesOnWorking(HttpStack stack) throws IOException {
    if (TENANTS.isEmpty()) {
      Stream.generate(cluster::newNamespace).limit(99).forEach(TENANTS::add);
    }
    TENANTS.forEach(cluster::createNamespace);
    Scope scope = Scope.of(Stream.concat(TENANTS.stream(), Stream.of(ns)).toList());
    // A certificate would cost a signature for each of the 400 watches.
    Watcher watcher = watcher(stack, kubeconfigWithToken(), scope);
    within(Duration.ofMinutes(2), "the informers", watcher.informers::isSynced);
    watcher.converge(grant("b"));

    assertHealsDrift(watcher, "b");
    assertThat(watcher.informers.failure()).isEmpty();
    assertThat(watcher.lists).hasValue(400);
  }

  @ParameterizedTest
  @EnumSource
  void certificateForAnotherName_isNamed_andNotTriedAgain(HttpStack stack) throws IOException {
    assumeTrue(OS.LINUX.isCurrentOs(), "Needs a loopback address that the certificate lacks");
    Relay relay = closing(new Relay(kubeconfig, "127.0.0.2"));
    Watcher watcher = watcher(stack, relay.kubeconfig(), Scope.of(ns));

    Report report = watcher.applier.apply(grant("b"));

    assertThat(report.failures())
        .isNotEmpty()
        .allSatisfy(
            failure -> assertThat(failure.message()).contains("certificate is not for the name"));
    assertThat(watcher.requests).hasValueLessThan(8);
    within(SOON, "the failure", () -> watcher.informers.failure().isPresent());
    assertThat(watcher.informers.failure().orElseThrow().message())
        .contains("certificate is not for the name");
  }
}
