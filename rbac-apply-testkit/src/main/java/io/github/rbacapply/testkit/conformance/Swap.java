package io.github.rbacapply.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.model.Account;
import java.util.List;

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
}
