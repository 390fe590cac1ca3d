package io.github.rbacapply.plan;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import io.github.rbacapply.fixtures.Laws;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.RoleRefChange;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The writes of one round are sent at the same time, so each must be in the right one. */
class RoundsTest {
  private static final Policy OWNED = Policy.defaults().ownedBy(Owner.of("op"));

  private final Simulation cluster = new Simulation();

  private List<String> rounds(List<RbacObject> before, List<RbacObject> after) {
    cluster.apply(Bundle.of(before), OWNED).apply(Bundle.of(after), OWNED);
    return cluster.rounds.stream().map(round -> String.join(", ", round)).toList();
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
    assertThat(
            rounds(
                List.of(reader("ns", "old-role", "pods"), binding("ns", "old", "old-role", "ann")),
                List.of(reader("ns", "new-role", "pods"), binding("ns", "new", "new-role", "ann"))))
        .containsExactly("Create new-role", "Create new", "Delete old", "Delete old-role");
  }

  @Test
  void changesThatRelyOnNothing_shareOneRound() {
    assertThat(rounds(bindings("a r ann"), bindings("a r bo; b r cy")))
        .containsExactly("Patch a, Create b");
  }

  @Test
  void unknownCaller_mayHoldAnything_soEveryRemovalWaits() {
    cluster.caller = null;

    assertThat(rounds(bindings("a r ann"), bindings("a r bo; b r cy")))
        .containsExactly("Patch a, Create b", "Patch a");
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
    assertThat(rounds(bindings(before), bindings(after))).isNotEmpty();
    assertThat(cluster.script().contains("WhoAmI")).isEqualTo(asks);
  }

  @ParameterizedTest
  @CsvSource({"REPLACE, ann, 2", "REPLACE, '', 1", "RECREATE, '', 1"})
  void manyRoleRefChanges_takeNoMoreRoundsThanTwo(
      RoleRefChange how, String commonUser, int rounds) {
    Policy policy = OWNED.with(how);
    for (String role : List.of("old", "new")) {
      List<Binding> all =
          IntStream.range(0, 20)
              .mapToObj(
                  i -> binding("ns", "b" + i, role, commonUser.isEmpty() ? "u" + i : commonUser))
              .toList();
      cluster.apply(Bundle.of(all), policy);
      Laws.assertReached(Bundle.of(all), cluster.state());
    }

    assertThat(cluster.rounds).hasSize(rounds);
  }
}
