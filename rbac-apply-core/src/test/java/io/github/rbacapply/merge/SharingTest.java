package io.github.rbacapply.merge;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.plan.Planner;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Objects that several parties write to. */
class SharingTest {
  private static final Policy EXACT = Policy.defaults().ownedBy(Owner.of("op"));
  private static final Policy SHARED = EXACT.with(SubjectMode.SHARED);
  private static final Policy OTHER = SHARED.ownedBy(Owner.of("other"));
  private static final Binding ANN = binding("ns", "b", "r", "ann");

  private static Change merge(RbacObject desired, RbacObject actual, Policy policy) {
    return Merge.object(desired, actual == null ? null : Stored.of(actual), policy);
  }

  private static RbacObject after(RbacObject desired, RbacObject actual, Policy policy) {
    return merge(desired, actual, policy).after().orElseThrow();
  }

  private static Account account(Boolean automount) {
    return new Account(ObjectKey.account("ns", "a"), Metadata.NONE, automount, Set.of(), Set.of());
  }

  private static Binding crowd(int size) {
    return ANN.withSubjects(IntStream.range(0, size).mapToObj(i -> Subject.user("u" + i)).toList());
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # case               | theirs | ours  | action
      they left it unset   |        | false | UPDATE
      we leave it unset    | true   |       | UPDATE
      we agree             | true   | true  | UPDATE
      we want it otherwise | true   | false | REFUSE
      """)
  void automount_conflictsOnlyIfBothSetItDifferently(
      String name, Boolean theirs, Boolean ours, Action action) {
    assertThat(merge(account(ours), after(account(theirs), null, OTHER), SHARED).action())
        .isEqualTo(action);
  }

  @Test
  void sharedRoleRef_isNeverChanged() {
    Change change =
        merge(
            binding("ns", "b", "admin", "ann"),
            after(ANN, null, OTHER),
            SHARED.with(Adoption.FORCE).with(SharedChange.OVERWRITE));
    assertThat(change.refusal().map(Failure::reason)).contains(Reason.CONFLICT);
  }

  @Test
  void adoptionNever_joinsOtherOwnersButTakesNothingUnowned() {
    Policy never = SHARED.with(Adoption.NEVER);
    assertThat(merge(ANN, after(ANN, null, OTHER), never).action()).isEqualTo(Action.UPDATE);
    assertThat(merge(ANN, ANN, never).refusal().map(Failure::reason)).contains(Reason.CONFLICT);
  }

  @Test
  void sharedWithHelm_changesOurLabelButNotHelms() {
    Metadata helms =
        Metadata.NONE.withAnnotation("meta.helm.sh/release-name", "r").withLabel("theirs", "1");
    RbacObject joined =
        after(
            ANN.withMetadata(Metadata.NONE.withLabel("ours", "1")),
            ANN.withMetadata(helms),
            SHARED);
    Metadata wanted = Metadata.NONE.withLabel("ours", "2").withLabel("theirs", "2");
    assertThat(after(ANN.withMetadata(wanted), joined, SHARED).metadata().labels())
        .containsEntry("ours", "2")
        .containsEntry("theirs", "1");
  }

  @Test
  void record_listsOwnersByManagerThenInstance() {
    RbacObject first = after(ANN, null, SHARED.ownedBy(Owner.of("b", "1")));
    assertThat(record(after(ANN, first, SHARED.ownedBy(Owner.of("a", "2")))))
        .containsSubsequence("\"manager\":\"a\"", "\"manager\":\"b\"");
  }

  @Test
  void over5000Subjects_areClaimedAsAWholeAndCanStillBeWithdrawn() {
    assertThat(record(after(crowd(5_000), null, EXACT))).doesNotContain("allSubjects");
    RbacObject large = after(crowd(5_001), null, EXACT);
    assertThat(record(large)).contains("\"allSubjects\":true");
    assertThat(((Binding) after(crowd(0), large, SHARED)).subjects()).isEmpty();
  }

  @Test
  void release_saysThatARoleKeepsItsRules() {
    Role role = reader("ns", "r", "pods");
    List<Stored> adopted =
        List.of(Stored.of(after(role, role, EXACT)), Stored.of(after(ANN, ANN, EXACT)));
    assertThat(Planner.plan(Bundle.of(), adopted, EXACT).changes())
        .extracting(change -> change.notes().get(0).contains("keeps the rules"))
        .containsExactly(true, false);
  }

  @Test
  void conflict_offersOnlyTheFixesThatCanWork() {
    Role role = reader("ns", "r", "pods");
    RbacObject owners = after(role, null, OTHER);
    RbacObject helms =
        role.withMetadata(Metadata.NONE.withAnnotation("meta.helm.sh/release-name", "r"));
    Role wider = reader("ns", "r", "pods", "nodes");
    assertThat(merge(wider, owners, EXACT).toString()).contains("withLiveInstances");
    assertThat(merge(wider, helms, EXACT).toString())
        .startsWith("refuse")
        .doesNotContain("instances");
    assertThat(merge(wider, owners, SHARED).toString()).contains("SharedChange.OVERWRITE");
    assertThat(merge(wider, helms, SHARED).toString())
        .startsWith("refuse")
        .doesNotContain("OVERWRITE");
  }

  private static String record(RbacObject object) {
    return object.metadata().annotations().get("rbacapply.github.io/ownership");
  }
}
