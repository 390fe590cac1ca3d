package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static io.github.rbacapply.fixtures.Rbac.users;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.apply.Cluster;
import io.github.rbacapply.apply.Listener;
import io.github.rbacapply.apply.Outcome;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.testkit.Fault;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The watches are held back here, so that the cache is exactly as stale as a test needs. */
@DependsOnTransport
class ReconcilerSupportTest extends InformedTest {
  @BeforeEach
  void watch() {
    startSynced(Scope.of(ns));
    deliver("ann");
  }

  private Bundle grant(String users) {
    return Bundle.of(binding(ns, "b", "r", users));
  }

  private void deliver(String users) {
    gate.thaw();
    awaitSilence(grant(users));
    gate.freeze();
  }

  @Test
  void converged_sendsNoRequest() {
    assertThat(succeeds(mine.apply(grant("ann"))).outcomes())
        .extracting(Outcome::status)
        .containsExactly(Outcome.Status.UNCHANGED);
    assertThat(recorder.requests()).isEmpty();
  }

  @Test
  void converged_saysNothingAboutAnotherBundlePolicyOrState() {
    assertThat(mine.apply(grant("ann")).written()).isEmpty();
    assertThat(
            mine.withPolicy(policy -> policy.with(SubjectMode.SHARED))
                .apply(grant("ann"))
                .written())
        .hasSize(1);
    assertThat(mine.apply(grant("bo")).written()).hasSize(1);
    deliver("bo");
    assertThat(mine.apply(grant("ann")).written()).hasSize(1);
  }

  @Test
  void cacheThatIsUnsyncedOrTooNarrow_isNotUsed() {
    assertIdempotent(
        as(cluster.admin())
            .within(Scope.of(ns).withClusterScoped())
            .informers(informers)
            .build()
            .ownedBy(owner),
        grant("ann"));
    informers.close();
    assertIdempotent(mine, grant("ann"));
  }

  @Test
  void staleConverged_isCorrectedByTheEvent_evenIfTheEditRemovedOurRecord() {
    patch(
        ObjectKey.roleBinding(ns, "b"),
        "{\"subjects\":null,\"metadata\":{\"labels\":null,\"annotations\":null}}");
    assertThat(mine.apply(grant("ann")).written()).isEmpty();
    told.clear();
    gate.thaw();
    await(() -> told.contains(owner), "news of the edit");
    assertThat(mine.apply(grant("ann")).written()).hasSize(1);
  }

  @Test
  void staleEntry_neverCausesADelete() {
    delete(ObjectKey.roleBinding(ns, "b"));
    create(binding(ns, "b", "r", "someone-elses"));
    succeeds(mine.apply(Bundle.of(Account.of(ns, "a"))));
    succeeds(mine.deleteAll());
    assertThat(names(ns)).containsExactly("b");
  }

  @Test
  void success_hasOneConditionWhateverWasWritten() {
    Report changed = mine.apply(grant("bo"));
    Report unchanged = mine.apply(grant("bo"));
    assertThat(changed.condition())
        .isEqualTo(unchanged.condition())
        .hasToString("True Converged: RBAC is as desired.");
    assertThat(changed.events())
        .singleElement()
        .hasToString("Normal Updated: updated RoleBinding/" + ns + "/b (+User bo; -User ann)");
    assertThat(unchanged.events()).isEmpty();
    assertThat(changed.requeueAfter()).isEmpty();
  }

  @Test
  void failure_hasAStableConditionThatNamesTheCause_andARequeueThatFitsIt() {
    RbacApplier limited = confined(userWith(List.of(MANAGE_RBAC), ns), ns);
    Bundle beyond =
        Bundle.of(reader(ns, "é".repeat(900), "secrets"), binding(ns, "c", "é".repeat(900), "ann"));
    Report report = limited.apply(beyond);
    assertThat(report.condition()).isEqualTo(limited.apply(beyond).condition());
    assertThat(report.condition().reason()).isEqualTo("Escalation");
    assertThat(report.events())
        .hasSize(2)
        .allMatch(
            event ->
                event.type().equals("Warning") && event.message().getBytes(UTF_8).length <= 1_024);
    assertThat(report.requeueAfter()).contains(Duration.ofSeconds(5));

    faults.on(request -> true).always().inject(Fault.serverError(503));
    assertThat(as(cluster.admin()).attempts(1).build().apply(beyond).requeueAfter())
        .contains(Duration.ofSeconds(5));
  }

  @Test
  void listener_seesEverything_andCannotBreakAnApply() {
    var seen = new ConcurrentLinkedQueue<String>();
    succeeds(
        as(cluster.admin())
            .within(Scope.of(ns))
            .listener(
                new Listener() {
                  @Override
                  public void requestFinished(
                      Cluster.Request request, int status, Duration duration) {
                    seen.add(request.method() + " " + status);
                  }

                  @Override
                  public void objectFinished(Outcome outcome) {
                    throw new IllegalStateException("broken listener");
                  }

                  @Override
                  public void callFinished(Report report, Duration duration) {
                    seen.add(report.toString());
                  }
                })
            .build()
            .apply(Bundle.of(Account.of(ns, "a"))));
    assertThat(seen)
        .containsExactly("GET 404", "GET 200", "POST 201", "created ServiceAccount/" + ns + "/a");
  }
}
