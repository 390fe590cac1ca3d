package io.github.rbacapply.plan;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.access.Identity;
import io.github.rbacapply.fixtures.Laws;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Merge;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.record.ReservedKeys;
import io.github.rbacapply.record.TemporaryBinding;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Forged temporary bindings lead to no grant, and strangers' objects to no failure. */
class NoDeputyTest {
  private static final Owner US = Owner.of("op");
  private static final Policy OWNED = Policy.defaults().ownedBy(US);
  private static final Binding GATE = binding("ns", "gate", "high", "ann");
  private static final Account APP = Account.of("ns", "app");
  private static final List<ObjectKey> BRIDGES = TemporaryBinding.bridgeKeys(GATE.key());

  private final Simulation cluster = new Simulation();

  private void plant(int bridge, Binding forged, Owner owner) {
    ObjectKey key = BRIDGES.get(bridge);
    cluster.objects.put(
        key, Stored.of(TemporaryBinding.bridge(key, forged, "", owner, Long.MAX_VALUE)));
  }

  private Binding gate() {
    return (Binding) cluster.objects.get(GATE.key()).object();
  }

  private void assertNothingFailed() {
    assertThat(cluster.outcomes.values()).allMatch(outcome -> outcome.failure().isEmpty());
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "no owner,,Create app",
    "another owner,rival,Create app",
    "our name,op,Create app; Delete bridge"
  })
  void bridgeForABindingThatIsNotDesired_createsNothing(String name, String owner, String writes) {
    plant(0, binding("ns", "gate", "high", "eve"), owner == null ? null : Owner.of(owner));
    assertThat(String.join("; ", cluster.apply(Bundle.of(APP), OWNED).writes())).isEqualTo(writes);
    assertThat(cluster.plan.notes()).hasSize(writes.contains("Delete") ? 0 : 1);
    assertNothingFailed();
  }

  @ParameterizedTest
  @EnumSource(SubjectMode.class)
  void bridgeForADesiredBinding_givesItNoSubjectAndNoRole(SubjectMode mode) {
    for (String role : List.of("high", "low")) {
      cluster.objects.clear();
      plant(
          0,
          binding("ns", "gate", role, "eve").withMetadata(Metadata.NONE.withLabel("k", "v")),
          US);
      assertThat(cluster.apply(Bundle.of(GATE), OWNED.with(mode)).writes())
          .containsExactly("Create gate", "Delete bridge");
      assertThat(gate().withMetadata(Metadata.NONE)).isEqualTo(GATE);
      assertThat(gate().metadata().labels()).containsEntry("k", "v");
    }
  }

  static Stream<Metadata> metadataThatWouldTakeTheBindingFromUs() {
    Policy rival = Policy.defaults().ownedBy(Owner.of("rival")).with(SubjectMode.SHARED);
    return Stream.of(
        Metadata.NONE.withAnnotation("rbac.authorization.kubernetes.io/autoupdate", "false"),
        Metadata.NONE.withAnnotation("meta.helm.sh/release-name", "x"),
        Metadata.NONE.withAnnotation(ReservedKeys.OWNERSHIP, "x"),
        Metadata.NONE.withLabel("no such key", ""),
        Merge.object(GATE, null, rival).after().orElseThrow().metadata());
  }

  @ParameterizedTest
  @MethodSource
  void metadataThatWouldTakeTheBindingFromUs(Metadata forged) {
    Policy shared = OWNED.with(SubjectMode.SHARED);
    plant(0, GATE.withMetadata(forged), US);
    assertThat(cluster.apply(Bundle.of(GATE), shared).state())
        .containsExactly(Merge.object(GATE, null, shared).after().orElseThrow());
  }

  @Test
  void strangerHasOneBridgeName_theOtherIsUsed_andWithBothTheReplaceIsRefused() {
    cluster.apply(Bundle.of(GATE), OWNED);
    plant(0, GATE, Owner.of("rival"));
    assertThat(cluster.apply(Bundle.of(GATE.withRoleRef(RoleRef.role("low"))), OWNED).writes())
        .containsExactly("Create bridge2", "Delete gate", "Create gate", "Delete bridge2");
    assertNothingFailed();

    plant(1, GATE, Owner.of("rival"));
    assertThat(cluster.apply(Bundle.of(GATE), OWNED).writes()).isEmpty();
    assertThat(cluster.plan.changes().get(0).refusal().orElseThrow().message())
        .contains("someone else has made " + BRIDGES.get(0), "RoleRefChange.RECREATE");
  }

  @Test
  void strangerHasTheKeepersName_onlyACallerThatNeedsOneIsStopped() {
    cluster.apply(Bundle.of(GATE), OWNED);
    ObjectKey keeper = TemporaryBinding.keeperKey(GATE.key());
    cluster.objects.put(keeper, Stored.of(GATE.withKey(keeper)));
    Bundle lower = Bundle.of(GATE.withRoleRef(RoleRef.role("low")));

    cluster.caller = Identity.ofUser("ann");
    assertThat(cluster.apply(lower, OWNED).writes()).isEmpty();
    assertThat(cluster.outcomes.get(GATE.key()).failure().map(Failure::reason))
        .contains(Reason.CONFLICT);
    cluster.caller = Identity.ofUser("operator");
    assertThat(cluster.apply(lower, OWNED).writes()).hasSize(4);
  }

  @Test
  void bridgeWithTheHighestSequence_stopsNoReplace() {
    cluster.apply(Bundle.of(GATE), OWNED);
    plant(0, binding("ns", "gate", "other", ""), null);
    cluster.apply(Bundle.of(GATE.withRoleRef(RoleRef.role("low"))), OWNED);
    assertNothingFailed();
    Laws.assertNoTemporaries(cluster.state());
  }

  @Test
  void ownerlessBridgeThatCannotBeDeleted_isOnlyNoted() {
    cluster.apply(Bundle.of(GATE), OWNED);
    plant(0, GATE, null);
    cluster.failing = Set.of(GATE.key());
    cluster.apply(Bundle.of(GATE), OWNED);
    assertNothingFailed();
    assertThat(cluster.outcomes.get(GATE.key()).change().notes())
        .anyMatch(note -> note.contains("injected"));
  }

  @Test
  void floodOfStrangers_makesFewWarnings() {
    for (int i = 0; i < 25; i++) {
      Binding odd = binding("ns", "rbac-apply-tmp-" + i, "r", "");
      cluster.objects.put(odd.key(), Stored.of(odd));
    }
    assertThat(cluster.apply(Bundle.of(APP), OWNED).plan.notes())
        .hasSize(21)
        .last()
        .asString()
        .contains("5 more");
  }

  @Test
  void cleanupHalfWayThroughTheCallersOwnReplace_keepsItsAccess_andCreatesNothing() {
    cluster.caller = Identity.ofUser("ann");
    cluster.apply(Bundle.of(GATE), OWNED);
    cluster.run(ReconcileRequest.apply(Bundle.of(GATE.withRoleRef(RoleRef.role("low"))), OWNED), 3);
    assertThat(cluster.run(ReconcileRequest.deleteAll(OWNED), 99).writes()).isEmpty();
    assertThat(cluster.plan.changes()).extracting(Change::action).containsExactly(Action.RETAIN);
  }
}
