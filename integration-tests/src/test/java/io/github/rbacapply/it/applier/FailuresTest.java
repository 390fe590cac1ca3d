package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.apply.Outcome;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.testkit.ApiRequest;
import io.github.rbacapply.testkit.Controller;
import io.github.rbacapply.testkit.Fault;
import io.kubernetes.client.openapi.ApiClient;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@DependsOnTransport
class FailuresTest extends ServerTest {
  private Bundle app() {
    return Bundle.of(Account.of(ns, "app"), reader(ns, "r", "pods"), binding(ns, "b", "r", "ann"));
  }

  static Stream<Fault> passingFaults() {
    return Stream.of(
        Fault.conflict(),
        Fault.tooManyRequests(Duration.ZERO),
        Fault.serverError(500),
        Fault.serverError(504),
        Fault.droppedConnection(),
        Fault.lostReply());
  }

  @ParameterizedTest
  @MethodSource("passingFaults")
  void passingFault_isRetried_andTheOutcomeIsTrue(Fault fault) {
    faults.on(request -> request.verb().equals("get")).times(2).inject(fault);
    faults.on(ApiRequest::isWrite).times(3).inject(fault);
    assertThat(admin().ownedBy(owner).apply(app()).outcomes())
        .hasSize(3)
        .allMatch(outcome -> outcome.status() == Outcome.Status.CREATED);
    assertThat(faults.faulted()).hasSize(5);
    assertThat(names(ns)).hasSize(3);
  }

  @Test
  void lastingFault_isBoundedAndStopsOnlyWhatReliesOnIt() {
    faults
        .on(request -> request.isWrite() && request.resource().equals("roles"))
        .always()
        .inject(Fault.serverError(503));
    Report report = as(cluster.admin()).attempts(3).build().apply(app());
    assertThat(report.outcomes())
        .extracting(Outcome::status)
        .containsExactly(Outcome.Status.CREATED, Outcome.Status.FAILED, Outcome.Status.HELD_BACK);
    assertThat(report.failures()).allMatch(Failure::isRetryable);
    assertThat(faults.faulted()).hasSize(3);
  }

  @Test
  void overloadedServer_isNotAskedForEveryObject() {
    faults.on(ApiRequest::isWrite).always().inject(Fault.tooManyRequests(Duration.ofHours(1)));
    Report report =
        admin()
            .apply(
                Bundle.of(IntStream.range(0, 300).mapToObj(i -> Account.of(ns, "a" + i)).toList()));
    assertThat(report.failures()).hasSize(300).allMatch(Failure::isRetryable);
    assertThat(faults.faulted()).hasSizeLessThan(40);
  }

  @Test
  void retryAfter_isWaitedFor_unlessTheDeadlineComesFirst() {
    Bundle one = Bundle.of(Account.of(ns, "app"));
    faults.on(ApiRequest::isWrite).inject(Fault.tooManyRequests(Duration.ofHours(1)));
    assertThat(admin().apply(one).failures())
        .singleElement()
        .extracting(Failure::reason)
        .isEqualTo(Reason.UNAVAILABLE);

    faults.on(ApiRequest::isWrite).inject(Fault.tooManyRequests(Duration.ofSeconds(1)));
    long started = System.nanoTime();
    succeeds(admin().apply(one));
    assertThat(Duration.ofNanos(System.nanoTime() - started))
        .isGreaterThanOrEqualTo(Duration.ofSeconds(1));
  }

  @Test
  void silentServer_timesOutOrIsInterrupted_andTheClientIsNotModified() throws Exception {
    try (var silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
      ApiClient client =
          new ApiClient()
              .setBasePath("http://127.0.0.1:" + silent.getLocalPort())
              .setReadTimeout(0);
      var http = client.getHttpClient();
      RbacApplier.Builder builder =
          RbacApplier.on(Transport.connect(cluster, client)).within(Scope.of(ns)).attempts(2);
      assertThat(builder.requestTimeout(Duration.ofMillis(100)).build().apply(app()).failures())
          .isNotEmpty()
          .allMatch(failure -> failure.reason() == Reason.UNAVAILABLE);

      RbacApplier patient =
          builder.requestTimeout(Duration.ofHours(1)).deadline(Duration.ofHours(1)).build();
      var result = new CompletableFuture<Report>();
      var caller =
          new Thread(
              () -> {
                Report report = patient.apply(app());
                result.complete(Thread.currentThread().isInterrupted() ? report : null);
              });
      caller.start();
      await(() -> caller.getState() == Thread.State.WAITING, "the caller to wait");
      caller.interrupt();
      assertThat(result.get(1, TimeUnit.MINUTES).failures())
          .isNotEmpty()
          .allMatch(failure -> failure.reason() == Reason.INTERRUPTED);
      assertThat(client.getHttpClient()).isSameAs(http);
    }
  }

  @Test
  void serverRestartInMidApply_losesNothing() {
    Assumptions.assumeTrue(cluster.canRestartApiServer(), "Only local binaries can be restarted.");
    Bundle many = Bundle.of(IntStream.range(0, 60).mapToObj(i -> Account.of(ns, "a" + i)).toList());
    var writes = new AtomicInteger();
    recorder.afterEach(
        request -> {
          if (request.isWrite() && writes.incrementAndGet() == 10) {
            cluster.restartApiServer();
          }
        });
    RbacApplier mine = admin().ownedBy(owner);
    assertThat(mine.apply(many).failures()).allMatch(Failure::isRetryable);
    succeeds(mine.apply(many));
    assertThat(names(ns)).hasSize(60);
  }

  @Test
  void missingRole_isToldFromAMissingBindingOfTheSameName() {
    create(binding(ns, "same", "same", "ann"));
    Binding next = binding(ns, "same", "same", "bo");
    assertThat(
            failure(confined(userWith(List.of(MANAGE_RBAC), ns), ns).apply(Bundle.of(next)), next)
                .reason())
        .isEqualTo(Reason.ROLE_MISSING);
  }

  @Test
  void roleBeyondTheCallersRights_needsEscalateOnItsName() {
    ApiClient client =
        userWith(
            List.of(
                MANAGE_RBAC,
                Rule.onResource(Kind.RBAC_GROUP, "roles", "escalate").named("allowed")),
            ns);
    Report report =
        confined(client, ns)
            .apply(Bundle.of(reader(ns, "allowed", "secrets"), reader(ns, "denied", "secrets")));
    assertThat(status(report, reader(ns, "allowed"))).isEqualTo(Outcome.Status.CREATED);
    assertThat(failure(report, reader(ns, "denied")).reason()).isEqualTo(Reason.ESCALATION);
    assertThat(state(ns)).containsExactly(reader(ns, "allowed", "secrets"));
  }

  @ParameterizedTest
  @ValueSource(ints = {7_000, 9_000, 14_000})
  void objectTooLargeForEtcdOrTheServer_isNotRetried(int subjects) {
    // These exceed etcd's 1.5 MiB, the 2 MiB that the server sends to any store, and its own 3 MiB.
    Assumptions.assumeTrue(subjects > 7_000 || isBareApiServer(), "The store may not be etcd.");
    Binding huge =
        binding(ns, "b", "r", "")
            .withSubjects(
                IntStream.range(0, subjects)
                    .mapToObj(i -> Subject.user("u".repeat(220) + i))
                    .toList());
    assertThat(failure(admin().apply(Bundle.of(huge)), huge).reason()).isEqualTo(Reason.TOO_LARGE);
    assertThat(recorder.writes()).hasSize(1);
  }

  @Test
  void invalidInput_isRefusedWholeBeforeAnyRequest() {
    assertThatThrownBy(() -> admin().apply(app().plus(Bundle.of(Account.of("", "homeless")))))
        .isInstanceOf(InvalidInputException.class);
    assertThatThrownBy(() -> admin().deleteAll()).hasMessageContaining("needs an owner");
    assertThat(recorder.requests()).isEmpty();
  }

  @Test
  void aggregation_isTurnedOnAndOff_andTheControllersRulesAreLeftAlone() {
    cluster.startControllers(Controller.AGGREGATION);
    Role part =
        Role.of(ObjectKey.clusterRole(ns + "-part"), Rule.onResource("", "pods", "get"))
            .withMetadata(Metadata.NONE.withLabel("part-of", ns));
    Role plain = Role.of(ObjectKey.clusterRole(ns), Rule.onResource("", "services", "get"));
    Role aggregated =
        new Role(plain.key(), Metadata.NONE, Set.of(), Set.of(Selector.of("part-of", ns)));
    RbacApplier applier = admin();
    succeeds(applier.apply(Bundle.of(part, plain)));
    succeeds(applier.apply(Bundle.of(part, aggregated)));
    await(
        () -> ((Role) find(plain.key()).orElseThrow().object()).rules().equals(part.rules()),
        "aggregation");
    assertIdempotent(applier, Bundle.of(part, aggregated));
    succeeds(applier.apply(Bundle.of(part, plain)));
    assertThat(find(plain.key()).orElseThrow().object()).isEqualTo(plain);
  }
}
