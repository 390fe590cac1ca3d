package io.github.rbacapply.testkit.conformance;

import static io.github.rbacapply.testkit.assertions.RbacAssertions.assertThatAccess;
import static io.github.rbacapply.testkit.conformance.Stage.get;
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

  static Order before(Stage stage) {
    return Order.of(
        Account.of(stage.home, "app"),
        stage.role("old", "pods", "services"),
        stage.binding("old", "ann"));
  }

  static Order after(Stage stage) {
    return Order.of(
        Account.of(stage.home, "app"),
        stage.role("new", "pods", "configmaps"),
        stage.binding("new", "ann", "bo"));
  }

  static Order beforeAtBothScopes(Stage stage) {
    return before(stage)
        .plus(
            stage.clusterWideAgent(stage.home, stage.home + "-old", "nodes", "persistentvolumes"));
  }

  static Order afterAtBothScopes(Stage stage) {
    return after(stage)
        .plus(stage.clusterWideAgent(stage.home, stage.home + "-new", "nodes", "namespaces"));
  }

  static void assertReachedAfter(Stage stage, String description) {
    assertThat(stage.granted()).as("%s", description).containsExactlyElementsOf(GRANTED_AFTER);
    stage.assertGrantsOnly(after(stage), description);
  }

  /** Returns what was seen after each write of a change of roleRef, in both kinds of binding. */
  static <T> Map<String, T> moments(Stage stage, Reconciler reconciler, Supplier<T> look)
      throws Exception {
    reconciler.reconcile(stage.assign(stage.cluster.admin(), beforeAtBothScopes(stage)));
    var moments = Collections.synchronizedMap(new LinkedHashMap<String, T>());
    var recorder = new RequestRecorder();
    recorder.afterEach(
        request -> {
          if (request.isWrite()) {
            moments.put("write " + (moments.size() + 1) + ", " + request, look.get());
          }
        });
    // This recorder goes outside, so that the footprint has each write by the time of the look.
    ApiClient client = recorder.wrap(stage.footprint.track(stage.cluster.admin()));
    reconciler.reconcile(new Assignment(stage.cluster, client, afterAtBothScopes(stage)));
    assertThat(recorder.writes()).as("writes through the assignment's client").isNotEmpty();
    assertThat(stage.granted())
        .as("access after a change of roleRef")
        .containsExactlyElementsOf(GRANTED_AFTER);
    assertThatAccess(stage.cluster, Identity.ofAccount(stage.home, "agent"))
        .as("access after a change of roleRef")
        .can(get("namespaces", ""));
    return moments;
  }

  /** The code under test. */
  interface Reconciler {
    void reconcile(Assignment assignment) throws Exception;
  }
}
