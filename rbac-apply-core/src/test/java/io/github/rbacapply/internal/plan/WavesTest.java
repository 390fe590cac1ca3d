package io.github.rbacapply.internal.plan;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs of one wave run at the same time, so each must be in the right wave and in no other. */
class WavesTest {
  private static final Policy OWNED = Policy.defaults().ownedBy(Owner.of("op"));
  private static final Optional<Identity> OPERATOR = Optional.of(Identity.ofUser("operator"));

  private final Simulation cluster = new Simulation();

  private BundlePlan plan(List<RbacObject> before, List<RbacObject> after) {
    return cluster
        .apply(Bundle.of(before), OWNED)
        .run(ReconcileRequest.apply(Bundle.of(after), OWNED), 0)
        .plan;
  }

  private static List<String> waves(BundlePlan plan, Optional<Identity> caller) {
    return Schedule.of(plan, plan.work(), new AccessDeltas(plan.objects()), caller).waves().stream()
        .filter(wave -> !wave.isEmpty())
        .map(
            wave ->
                wave.stream()
                    .map(job -> job.stage() + " " + job.key().name())
                    .collect(joining(", ")))
        .toList();
  }

  /** Reads bindings written as "NAME ROLE USER; ...". */
  private static List<RbacObject> bindings(String text) {
    return Splitter.on("; ")
        .omitEmptyStrings()
        .splitToStream(text)
        .map(Splitter.on(' ')::splitToList)
        .<RbacObject>map(words -> binding("ns", words.get(0), words.get(1), words.get(2)))
        .toList();
  }

  @Test
  void rolesGain_bindingsGain_bindingsLose_rolesLose() {
    BundlePlan plan =
        plan(
            List.of(reader("ns", "old-role", "pods"), binding("ns", "old", "old-role", "ann")),
            List.of(reader("ns", "new-role", "pods"), binding("ns", "new", "new-role", "ann")));
    assertThat(waves(plan, OPERATOR))
        .containsExactly(
            "CONVERGE new-role, GRANT old-role",
            "CONVERGE new, GRANT old",
            "CONVERGE old",
            "CONVERGE old-role");
  }

  @Test
  void unknownCaller_mayHoldAnything_soEveryRemovalWaits() {
    BundlePlan plan = plan(bindings("a r ann"), bindings("a r bo; b r cy"));
    assertThat(waves(plan, OPERATOR)).containsExactly("CONVERGE a, CONVERGE b");
    assertThat(waves(plan, Optional.empty())).containsExactly("GRANT a, CONVERGE b", "CONVERGE a");
  }

  @Test
  void loneChange_isOneWrite() {
    assertThat(waves(plan(bindings("a r ann"), bindings("a r bo")), OPERATOR))
        .containsExactly("CONVERGE a");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # case                  | before  | after            | asks
      only additions          | ''      | a r ann; b r bo  | false
      a lone removal          | a r ann | a r bo           | false
      a removal among others  | a r ann | b r bo           | true
      a replace among others  | a r ann | a s ann; b r bo  | true
      """)
  void caller_isLookedUpOnlyIfTheOrderDependsOnIt(
      String name, String before, String after, boolean asks) {
    assertThat(Reconciliation.of(plan(bindings(before), bindings(after))).question().isPresent())
        .isEqualTo(asks);
  }

  @Test
  void aggregationSwitch_aloneHasAWaveBetweenAdditionsAndRemovals() {
    Role whole = Role.of(ObjectKey.clusterRole("whole"), Rule.onResource("", "pods", "get"));
    Role aggregated =
        new Role(whole.key(), whole.metadata(), Set.of(), Set.of(Selector.of("k", "v")));
    BundlePlan plan =
        plan(
            List.of(aggregated, binding("ns", "b", "r", "ann")),
            List.of(whole, binding("ns", "b", "r", "bo")));
    assertThat(waves(plan, OPERATOR))
        .containsExactly("GRANT whole", "GRANT b", "CONVERGE whole", "CONVERGE b");
  }
}
