package io.github.rbacapply.testkit.conformance;

import static io.github.rbacapply.testkit.assertions.RbacAssertions.assertThatAccess;
import static io.github.rbacapply.testkit.conformance.CaseFixture.get;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.access.Identity;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.testkit.RequestRecorder;
import io.kubernetes.client.openapi.ApiClient;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** The two states, with different roleRefs, between which most cases move. */
final class Swap {
  static final List<String> GRANTED_AFTER =
      List.of("ann gets configmaps", "ann gets pods", "bo gets configmaps", "bo gets pods");

  private Swap() {}

  static Order before(CaseFixture fixture) {
    return Order.of(
        Account.of(fixture.home, "app"),
        fixture.role("old", "pods", "services"),
        fixture.binding("old", "ann"));
  }

  static Order after(CaseFixture fixture) {
    return Order.of(
        Account.of(fixture.home, "app"),
        fixture.role("new", "pods", "configmaps"),
        fixture.binding("new", "ann", "bo"));
  }

  static Order beforeAtBothScopes(CaseFixture fixture) {
    return before(fixture)
        .plus(
            fixture.clusterWideAgent(
                fixture.home, fixture.home + "-old", "nodes", "persistentvolumes"));
  }

  static Order afterAtBothScopes(CaseFixture fixture) {
    return after(fixture)
        .plus(fixture.clusterWideAgent(fixture.home, fixture.home + "-new", "nodes", "namespaces"));
  }

  static void assertReachedAfter(CaseFixture fixture, String description) {
    assertThat(fixture.granted()).as("%s", description).containsExactlyElementsOf(GRANTED_AFTER);
    fixture.assertGrantsOnly(after(fixture), description);
  }

  /** Returns what was seen after each write of a change of roleRef, in both kinds of binding. */
  static <T> Map<String, T> moments(CaseFixture fixture, Reconciler reconciler, Supplier<T> look)
      throws Exception {
    reconciler.reconcile(fixture.assign(fixture.cluster.admin(), beforeAtBothScopes(fixture)));
    var moments = Collections.synchronizedMap(new LinkedHashMap<String, T>());
    var recorder = new RequestRecorder();
    recorder.afterEach(
        request -> {
          if (request.isWrite()) {
            moments.put("write " + (moments.size() + 1) + ", " + request, look.get());
          }
        });
    // This recorder goes outside, so that the footprint has each write by the time of the look.
    ApiClient client = recorder.wrap(fixture.footprint.track(fixture.cluster.admin()));
    reconciler.reconcile(new Assignment(fixture.cluster, client, afterAtBothScopes(fixture)));
    assertThat(recorder.writes()).as("writes through the assignment's client").isNotEmpty();
    assertThat(fixture.granted())
        .as("access after a change of roleRef")
        .containsExactlyElementsOf(GRANTED_AFTER);
    assertThatAccess(fixture.cluster, Identity.ofAccount(fixture.home, "agent"))
        .as("access after a change of roleRef")
        .can(get("namespaces", ""));
    return moments;
  }

  /** The code under test. */
  interface Reconciler {
    void reconcile(Assignment assignment) throws Exception;
  }
}
