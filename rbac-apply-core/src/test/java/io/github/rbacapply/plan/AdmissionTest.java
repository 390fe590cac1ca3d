package io.github.rbacapply.plan;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.users;
import static io.github.rbacapply.plan.Simulation.describe;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.fixtures.Laws;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.RoleRefChange;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Subject;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Webhooks that rewrite, quotas that lag, and replaces with no bridge. */
class AdmissionTest {
  private static final Policy OWNED = Policy.defaults().ownedBy(Owner.of("op"));
  private static final Policy RECREATE = OWNED.with(RoleRefChange.RECREATE);
  private static final Binding OLD = binding("ns", "b", "old", "ann eve");
  private static final Binding NEW = binding("ns", "b", "new", "ann bo");

  private final Simulation cluster = new Simulation();
  private final AtomicInteger clock = new AtomicInteger();

  private RbacObject rewrite(String webhook, RbacObject object) {
    Metadata stamped = object.metadata().withAnnotation("at", "t" + clock.incrementAndGet());
    Binding binding = (Binding) object.withMetadata(stamped);
    return switch (webhook) {
      case "adds" -> binding.withSubjects(Sets.union(binding.subjects(), users("audit")));
      case "drops" -> binding.withSubjects(Sets.difference(binding.subjects(), users("bo")));
      case "relabels" -> binding.withMetadata(stamped.withLabel("k", "t" + clock.get()));
      default -> binding;
    };
  }

  static Stream<Arguments> webhooks() {
    return Lists.<Object>cartesianProduct(
            List.of("adds", "drops", "relabels"),
            List.of("create", "update", "replace"),
            List.of(true, false))
        .stream()
        .map(row -> Arguments.of(row.toArray()));
  }

  @ParameterizedTest(name = "a webhook that {0}, {1}, owned: {2}")
  @MethodSource("webhooks")
  void rewrittenWrite_isSentOnce(String webhook, String change, boolean owned) {
    Policy policy = owned ? OWNED : Policy.defaults();
    if (!change.equals("create")) {
      cluster.apply(
          Bundle.of(change.equals("update") ? OLD.withRoleRef(NEW.roleRef()) : OLD), policy);
    }
    cluster.admission = object -> rewrite(webhook, object);
    Bundle desired = Bundle.of(NEW.withMetadata(Metadata.NONE.withLabel("k", "v")));

    cluster.apply(desired, policy);
    assertThat(cluster.state())
        .singleElement()
        .matches(only -> !((Binding) only).subjects().contains(Subject.user("eve")));
    assertThat(cluster.apply(desired, policy).writes()).isEmpty();
    assertThat(cluster.outcomes.get(NEW.key()).failure().orElseThrow().message())
        .contains("something rewrites it");

    cluster.admission = object -> object;
    Laws.assertReached(desired, cluster.apply(desired, policy).state());
  }

  @Test
  void webhookThatOnlyStamps_isNoObstacle() {
    cluster.admission = object -> rewrite("stamps", object);
    for (Binding desired : List.of(OLD, OLD.withSubjects(users("ann")), NEW)) {
      cluster.apply(Bundle.of(desired), OWNED);
      assertThat(cluster.apply(Bundle.of(desired), OWNED).plan.isConverged()).isTrue();
    }
  }

  @Test
  void roleExchangedOnTheBindingAlone_startsNoSecondReplace() {
    cluster.apply(Bundle.of(OLD), OWNED);
    cluster.admission =
        object ->
            object.key().equals(OLD.key()) ? ((Binding) object).withRoleRef(OLD.roleRef()) : object;
    assertThat(cluster.apply(Bundle.of(NEW), OWNED).writes())
        .containsExactly("Create bridge", "Delete b", "Create b", "Delete bridge");
  }

  private void quota(String step, int times, StepResult.Quota state) {
    var left = new AtomicInteger(times);
    var denial = new StepResult.Failed(Failure.of(Reason.FORBIDDEN, "quota"), 403, 0, state);
    cluster.attempts = 64;
    cluster.interference =
        asked -> describe(asked).equals(step) && left.getAndDecrement() > 0 ? denial : null;
  }

  @Test
  void quotaStillCountsTheOldBinding_isWaitedFor() {
    cluster.apply(Bundle.of(OLD), OWNED);
    quota("Create b", 30, StepResult.Quota.FULL);
    assertThat(cluster.apply(Bundle.of(NEW), OWNED).writes()).endsWith("Create b", "Delete bridge");
  }

  @Test
  void quotaWithNoRoomForABridge_isWaitedForBriefly_andNamesTheWayOut() {
    cluster.apply(Bundle.of(OLD), OWNED);
    quota("DryRunCreate", 99, StepResult.Quota.FULL);
    assertThat(cluster.apply(Bundle.of(NEW), OWNED).asked)
        .filteredOn(Step.BackOff.class::isInstance)
        .hasSize(8);
    Failure failure = cluster.outcomes.get(NEW.key()).failure().orElseThrow();
    assertThat(failure.reason()).isEqualTo(Reason.FORBIDDEN);
    assertThat(failure.message()).contains("RoleRefChange.RECREATE");
  }

  @Test
  void quotaOnAPlainCreate_isNotWaitedFor() {
    quota("Create b", 99, StepResult.Quota.FULL);
    assertThat(cluster.apply(Bundle.of(NEW), OWNED).script()).isEqualTo("Create b");
  }

  @Test
  void recreate_rehearses_statesItsGap_andKeepsForeignMetadata() {
    cluster.apply(Bundle.of(OLD), OWNED).addForeignParts();
    quota("DryRunCreate", 99, StepResult.Quota.FULL);
    assertThat(cluster.apply(Bundle.of(NEW), RECREATE).script())
        .isEqualTo("WhoAmI, DryRunCreate, DryRunDelete b, Delete b, Create b");
    assertThat(cluster.plan.changes().get(0).notes()).singleElement().asString().contains("gap");
    Laws.assertForeignPartsKept(Set.of(NEW.key()), cluster.state());
  }

  @Test
  void recreate_quotaThatItsDeletionWouldNotFree_deletesNothing() {
    cluster.apply(Bundle.of(OLD), OWNED);
    quota("DryRunCreate", 99, StepResult.Quota.OVERDRAWN);
    assertThat(cluster.apply(Bundle.of(NEW), RECREATE).writes()).containsExactly("Patch b");
  }

  @Test
  void recreate_bindingThatWouldBeDenied_leavesNoKeeper() {
    cluster.apply(Bundle.of(OLD), OWNED);
    cluster.caller = Identity.ofUser("ann");
    quota("DryRunCreate", 99, StepResult.Quota.OVERDRAWN);
    assertThat(cluster.apply(Bundle.of(NEW), RECREATE).writes()).containsExactly("Patch b");
  }

  @Test
  void recreate_keeperThatIsDenied_deletesNothing_andNamesTheWayOut() {
    cluster.apply(Bundle.of(OLD), OWNED);
    cluster.caller = Identity.ofUser("ann");
    quota("Create keeper", 99, StepResult.Quota.FULL);
    assertThat(cluster.apply(Bundle.of(NEW), RECREATE).writes()).containsExactly("Patch b");
    assertThat(cluster.outcomes.get(NEW.key()).failure().orElseThrow().message())
        .contains("applies to the caller", "Raise the quota")
        .doesNotContain("new binding name");
  }

  @Test
  void noRoomForABridge_advisesNoRecreateThatWouldNeedAKeeper() {
    cluster.apply(Bundle.of(OLD), OWNED);
    cluster.caller = Identity.ofUser("ann");
    quota("DryRunCreate", 99, StepResult.Quota.FULL);
    assertThat(cluster.apply(Bundle.of(NEW), OWNED).outcomes.get(NEW.key()).failure())
        .map(Failure::message)
        .get(STRING)
        .contains("applies to the caller", "Raise the quota")
        .doesNotContain("RECREATE");
  }

  @Test
  void keeperThatIsDenied_keepsTheBridge_soThatLaterCallsWriteNothing() {
    cluster.apply(Bundle.of(OLD), OWNED);
    cluster.caller = Identity.ofUser("ann");
    quota("Create keeper", 99, StepResult.Quota.NO_OBSTACLE);
    assertThat(cluster.apply(Bundle.of(NEW), OWNED).writes())
        .containsExactly("Create bridge", "Patch b");
    assertThat(cluster.apply(Bundle.of(NEW), OWNED).writes()).isEmpty();
    assertThat(cluster.outcomes.get(NEW.key()).failure().orElseThrow().message())
        .contains("applies to the caller", "new binding name");
  }

  @Test
  void recreate_thatIsHeldBack_makesNoKeeper() {
    cluster.apply(Bundle.of(OLD), OWNED);
    cluster.caller = Identity.ofUser("ann");
    Binding successor = binding("ns", "c", "old", "ann eve");
    cluster.failing = Set.of(successor.key());
    assertThat(cluster.apply(Bundle.of(NEW, successor), RECREATE).writes()).isEmpty();
    assertThat(cluster.heldBack).containsOnlyKeys(NEW.key());
  }

  @Test
  void recreate_goesAfterTheAdditionsAndBeforeTheRemovals() {
    cluster.apply(Bundle.of(OLD, binding("ns", "a", "new", "bo")), OWNED);
    assertThat(cluster.apply(Bundle.of(NEW, binding("ns", "c", "old", "eve")), RECREATE).writes())
        .containsExactly("Create c", "Delete b", "Create b", "Delete a");
  }
}
