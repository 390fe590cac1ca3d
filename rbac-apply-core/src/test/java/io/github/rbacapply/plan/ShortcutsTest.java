package io.github.rbacapply.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.fixtures.RandomRbac;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Scope;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

/** A first apply's shortcut sends what the whole engine would, in an order that it allows. */
class ShortcutsTest {
  @Property(seed = "1", tries = 300, shrinking = ShrinkingMode.OFF)
  void firstApply_createsWhatTheEngineDoes_withNoBindingBeforeWhatItNames(@ForAll long seed) {
    Bundle desired = new RandomRbac(seed, "a", "b").bundle();
    Policy owned = Policy.defaults().ownedBy(Owner.of("op"));
    Optional<List<Change>> creates =
        Shortcuts.firstApply(ReconcileRequest.apply(desired, owned), Scope.all());
    Assume.that(creates.isPresent());

    Simulation engine = new Simulation().apply(desired, owned);

    assertThat(creates.get()).isEqualTo(engine.plan.changes());
    assertThat(creates.get()).map(change -> change.after().orElseThrow()).isEqualTo(engine.state());
    assertThat(creates.get()).map(change -> change.key().kind().isBinding()).isSorted();
    assertThat(engine.notes).isEmpty();
  }

  @Test
  void firstApply_leavesToTheEngineWhatMayExistOrIsOutOfScope() {
    Policy owned = Policy.defaults().ownedBy(Owner.of("op"));
    for (RbacObject odd :
        List.of(
            Account.of("a", "default"),
            Account.of("b", "app"),
            Role.of(ObjectKey.clusterRole("view")))) {
      assertThat(
              Shortcuts.firstApply(
                  ReconcileRequest.apply(Bundle.of(odd), owned), Scope.of("a").withClusterScoped()))
          .isEmpty();
    }
  }
}
