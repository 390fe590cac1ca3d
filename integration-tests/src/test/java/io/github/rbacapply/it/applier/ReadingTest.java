package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.access.AccessDiff;
import io.github.rbacapply.apply.Outcome;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.Removal;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.record.TemporaryBinding;
import io.github.rbacapply.testkit.Fault;
import io.github.rbacapply.testkit.RecordedRequest;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadingTest extends ServerTest {
  private Bundle bindings(List<String> namespaces, int count) {
    return Bundle.of(
        IntStream.range(0, count)
            .mapToObj(i -> binding(namespaces.get(i % namespaces.size()), "b" + i, "r", "ann"))
            .toList());
  }

  @Test
  void thousandsOfObjects_costAFewLists_andASmallBundleDoesNotDownloadThem() {
    Bundle many =
        bindings(
            List.of(ns, cluster.newNamespace(), cluster.newNamespace(), cluster.newNamespace()),
            2_000);
    RbacApplier mine = admin().ownedBy(owner);
    succeeds(mine.apply(many));
    assertThat(recorder.requests()).hasSizeLessThan(2_000 + 20);

    for (RbacApplier applier : List.of(mine, admin())) {
      assertIdempotent(applier, many);
      assertThat(recorder.requests())
          .hasSizeLessThan(15)
          .allMatch(request -> request.verb().equals("list"));
    }

    faults
        .on(request -> !request.continueToken().isEmpty())
        .times(2)
        .inject(Fault.expiredContinueToken());
    assertIdempotent(admin(), many);
    assertThat(faults.faulted()).hasSize(2);

    faults.clear();
    faults
        .on(request -> !request.continueToken().isEmpty())
        .always()
        .inject(Fault.expiredContinueToken());
    assertThat(admin().apply(many).failures()).isNotEmpty().allMatch(Failure::isRetryable);
    assertThat(faults.faulted()).as("one whole listing, one scan and three restarts").hasSize(5);
    faults.clear();

    recorder.clear();
    succeeds(
        admin().ownedBy(Owner.of(ns, "small")).apply(Bundle.of(binding(ns, "small", "r", "ann"))));
    assertThat(recorder.requests().stream().mapToLong(RecordedRequest::responseBytes).sum())
        .isLessThan(10_000);
    assertThat(succeeds(mine.deleteAll()).written()).hasSize(2_000);
  }

  @Test
  @DependsOnTransport
  void areaThatIsMostlyOurs_isListedOnce_forPruningAndTemporariesToo() {
    Bundle many = bindings(List.of(ns), 501);
    Binding foreign = binding(ns, "foreign", "r", "bo");
    create(reader(ns, "r"), foreign);
    RbacApplier mine = confined(cluster.admin(), ns).ownedBy(owner);
    Binding extra = binding(ns, "extra", "r", "ann");
    succeeds(mine.apply(many.plus(Bundle.of(extra))));
    Binding first = many.objects(Binding.class).get(0);
    create(TemporaryBinding.keeper(first, Subject.user("bo"), owner));

    assertThat(status(succeeds(mine.apply(many)), extra)).isEqualTo(Outcome.Status.DELETED);
    assertThat(names(ns))
        .hasSize(503)
        .contains("foreign")
        .doesNotContain(TemporaryBinding.keeperKey(first.key()).name());

    assertIdempotent(mine, many);
    assertThat(recorder.requests())
        .filteredOn(request -> request.resource().equals("rolebindings"))
        .hasSize(2)
        .allMatch(request -> request.labelSelector().isEmpty());

    Bundle few =
        Bundle.of(
            IntStream.range(0, 20).mapToObj(i -> binding(ns, "few" + i, "r", "ann")).toList());
    recorder.clear();
    var unused = confined(cluster.admin(), ns).plan(few);
    assertThat(recorder.requests())
        .filteredOn(
            request -> request.verb().equals("get") && request.resource().equals("rolebindings"))
        .as("20 are not worth a list of 500")
        .hasSize(20);

    faults
        .on(request -> request.labelSelector().isEmpty() && request.verb().equals("list"))
        .inject(Fault.tooManyRequests(Duration.ofSeconds(1)));
    var times = new CopyOnWriteArrayList<Long>();
    recorder.afterEach(
        request -> {
          if (request.resource().equals("rolebindings")) {
            times.add(System.nanoTime());
          }
        });
    assertIdempotent(mine, many);
    assertThat(Duration.ofNanos(times.get(1) - times.get(0)))
        .as("the wait that the server asked for")
        .isGreaterThanOrEqualTo(Duration.ofSeconds(1));
    succeeds(mine.deleteAll());
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 30})
  @DependsOnTransport
  void callerWithoutTheRightToList_stillConverges(int count) {
    create(reader(ns, "r"));
    RbacApplier applier =
        as(userWith(List.of(Rule.onResource(Kind.RBAC_GROUP, "rolebindings", "get", "create")), ns))
            .build();
    assertThat(succeeds(applier.apply(bindings(List.of(ns), count))).written()).hasSize(count);
    assertIdempotent(applier, bindings(List.of(ns), count));
  }

  @Test
  @DependsOnTransport
  void forbiddenRead_isNeverTakenForAbsent() {
    Account account = Account.of(ns, "a");
    Report report =
        confined(userWith(List.of(Rule.onResource("", "serviceaccounts", "create")), ns), ns)
            .apply(Bundle.of(account));
    assertThat(failure(report, account).reason()).isEqualTo(Reason.FORBIDDEN);
    assertThat(recorder.writes()).isEmpty();
  }

  @Test
  void plan_onlyReads_andShowsWhoGains() {
    create(reader(ns, "r", "pods"));
    Plan plan = admin().plan(Bundle.of(binding(ns, "b", "r", "ann")));
    assertThat(plan).hasToString("create RoleBinding/" + ns + "/b");
    assertThat(AccessDiff.between(plan.before(), plan.after()).toString()).contains("ann", "pods");
    assertThat(recorder.requests()).allMatch(request -> request.method().equals("GET"));
  }

  @Test
  @DependsOnTransport
  void oddNames_staySeparateObjects() {
    Bundle odd =
        Bundle.of(
            Stream.of(
                    "a b",
                    " a",
                    "a?x=1",
                    "a#b",
                    "a+b",
                    "a;b",
                    "a\\b",
                    "é☃",
                    "a\nb",
                    "*",
                    "...",
                    // k3s looks a key up with SQLite's LIKE, to which "A" and "a" are the same.
                    isBareApiServer() ? "A" : "B",
                    "a",
                    "system:x")
                .map(name -> reader(ns, name, "pods"))
                .toList());
    RbacApplier applier = confined(cluster.admin(), ns);
    succeeds(applier.apply(odd));
    assertIdempotent(applier, odd);
    assertThat(state(ns)).containsExactlyInAnyOrderElementsOf(odd.objects());
    succeeds(applier.ownedBy(owner).apply(odd));
    succeeds(
        applier
            .ownedBy(owner)
            .withPolicy(policy -> policy.allowing(Removal.OF_ADOPTED_OBJECTS))
            .apply(Bundle.of(reader(ns, "a", "pods"))));
    assertThat(names(ns)).containsExactly("a");
  }
}
