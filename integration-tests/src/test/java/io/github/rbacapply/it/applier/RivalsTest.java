package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.users;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.fixtures.Laws;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Subject;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RivalsTest extends ServerTest {
  private static final int OWNERS = 16;

  private Binding common(String users) {
    return binding(ns, "b", "r", users);
  }

  @Test
  @DependsOnTransport
  void sixteenOwnersOnOneBinding_loseNothingAndLeaveNothing() {
    // An applier each, as in separate processes. The calls of one would take turns, and not race.
    List<RbacApplier> owners =
        IntStream.range(0, OWNERS)
            .mapToObj(
                i ->
                    confined(cluster.admin(), ns)
                        .withPolicy(policy -> policy.with(SubjectMode.SHARED))
                        .ownedBy(Owner.of(ns, "owner" + i)))
            .toList();

    inParallel(
        OWNERS,
        i -> {
          for (int round = 0; round < 3; round++) {
            succeeds(owners.get(i).apply(Bundle.of(common("all u" + i + "-" + round))));
            assertThat(stored(common("")).subjects())
                .containsAll(users("all u" + i + "-" + round))
                .doesNotContain(Subject.user("u" + i + "-" + (round - 1)));
          }
          if (i % 2 == 1) {
            succeeds(owners.get(i).deleteAll());
          }
        });
    assertThat(stored(common("")).subjects())
        .containsExactlyInAnyOrderElementsOf(
            users("all u0-2 u2-2 u4-2 u6-2 u8-2 u10-2 u12-2 u14-2"));
    assertThat(recorder.writes())
        .as("writes that lost a race")
        .anyMatch(write -> write.status() == 409);

    inParallel(OWNERS, i -> succeeds(owners.get(i).deleteAll()));
    assertThat(names(ns)).isEmpty();
  }

  @Test
  @DependsOnTransport
  void twoThousandSharedSubjects_areAddedAndWithdrawn() {
    create(common("hand"));
    RbacApplier mine =
        confined(cluster.admin(), ns)
            .ownedBy(owner)
            .withPolicy(policy -> policy.with(SubjectMode.SHARED));
    succeeds(
        mine.apply(
            Bundle.of(
                common("")
                    .withSubjects(
                        IntStream.range(0, 2_000)
                            .mapToObj(i -> Subject.account(ns, "a".repeat(200) + i))
                            .toList()))));
    assertThat(stored(common("")).subjects()).hasSize(2_001);
    succeeds(mine.deleteAll());
    assertThat(stored(common(""))).isEqualTo(common("hand"));
  }

  @ParameterizedTest(name = "own binding: {0}")
  @ValueSource(booleans = {false, true})
  void twoReplicas_convergeThroughRoleChanges(boolean own) {
    create(
        Role.of(ObjectKey.role(ns, "r0"), MANAGE_RBAC),
        Role.of(ObjectKey.role(ns, "r1"), MANAGE_RBAC));
    succeeds(admin().ownedBy(owner).apply(Bundle.of(binding(ns, "b", "r0", "me"))));
    patch(common("").key(), "{\"metadata\":{\"labels\":{\"foreign\":\"label\"}}}");
    settle();
    RbacApplier replica = confined(own ? cluster.asUser("me") : cluster.admin(), ns).ownedBy(owner);

    for (int round = 1; round <= 15; round++) {
      Bundle desired =
          Bundle.of(binding(ns, "b", "r" + round % 2, "me u" + round), Account.of(ns, "a" + round));
      inParallel(2, i -> succeeds(replica.apply(desired)));
      List<RbacObject> state = state(ns);
      Laws.assertReached(desired, state);
      assertThat(state).hasSize(4);
      assertThat(stored(common("")).metadata().labels()).containsKey("foreign");
    }
  }
}
