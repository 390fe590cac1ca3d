package io.github.rbacapply.it.applier;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.apply.Outcome;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.RoleRefChange;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.testkit.ApiRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Replaces under a ValidatingAdmissionPolicy. */
@DependsOnTransport
class PoliciesTest extends InhabitedTest {
  @Test
  void requiredLabel_isOnTheBridgeToo() {
    Metadata team = Metadata.NONE.withLabel("team", "shop");
    Binding before = grant("b", "edit", "ann").withMetadata(team);
    Binding after = grant("b", "view", "ann").withMetadata(team);
    RbacApplier operator = operator(before, after);
    requireTeamLabel();
    succeeds(operator.apply(Bundle.of(before)));

    assertThat(status(succeeds(operator.apply(Bundle.of(after))), after))
        .isEqualTo(Outcome.Status.REPLACED);

    assertGrants(after);
    assertThat(names(ns)).containsExactly("b");
  }

  @Test
  void deniedReplace_isForbidden_andStillRevokes() {
    Binding before = grant("b", "edit", "ann bo");
    Binding after = grant("b", "view", "ann");
    RbacApplier operator = operator(before, after);
    succeeds(operator.apply(Bundle.of(before)));
    requireTeamLabel();

    Report report = operator.apply(Bundle.of(after));

    assertGrants(grant("b", "edit", "ann"));
    assertThat(failure(report, after).reason()).isEqualTo(Reason.FORBIDDEN);
    assertThat(failure(report, after).message())
        .contains("label team is required")
        .doesNotContain("RECREATE");
    assertThat(report.toString()).containsPattern("still gives .*edit to .*ann");

    // The dry run keeps a recreate from deleting what it could not create again.
    assertThat(failure(recreating(operator).apply(Bundle.of(after)), after).reason())
        .isEqualTo(Reason.FORBIDDEN);
    assertGrants(grant("b", "edit", "ann"));
    assertThat(names(ns)).containsExactly("b");
  }

  @Test
  void whereNoTemporaryBindingIsAdmitted_recreateIsAdvised_andWorks() {
    Binding before = grant("app-b", "edit", "ann");
    Binding after = grant("app-b", "view", "ann");
    RbacApplier operator = operator(before, after);
    enforce(
        "object.metadata.name.startsWith('app-')",
        "names begin with app-",
        grant("other", "view", ""));
    succeeds(operator.apply(Bundle.of(before)));

    Failure failure = failure(operator.apply(Bundle.of(after)), after);

    assertThat(failure.reason()).isEqualTo(Reason.FORBIDDEN);
    assertThat(failure.message()).contains("names begin with app-", "RoleRefChange.RECREATE");
    assertGrants(before);

    assertThat(recreating(operator).plan(Bundle.of(after)).toString()).contains("there is a gap");
    recorder.clear();
    succeeds(recreating(operator).apply(Bundle.of(after)));

    assertGrants(after);
    assertThat(recorder.writes())
        .extracting(ApiRequest::isDryRun)
        .containsExactly(true, true, false, false);
  }

  @ParameterizedTest
  @EnumSource(names = {"REPLACE", "RECREATE"})
  void whereNoKeeperIsAdmitted_theCallersOwnBindingStays_andANewNameWorks(RoleRefChange mode) {
    Binding before = grantToEveryone("app-b", "edit");
    Binding after = grantToEveryone("app-b", "view");
    Binding renamed = grantToEveryone("app-c", "view");
    RbacApplier operator = operator(before, after, renamed).withPolicy(policy -> policy.with(mode));
    enforce(
        "object.metadata.name.startsWith('app-')",
        "names begin with app-",
        grant("other", "view", ""));
    succeeds(operator.apply(Bundle.of(before)));

    assertThat(failure(operator.apply(Bundle.of(after)), after).message())
        .contains("names begin with app-", "new binding name")
        .doesNotContain("RECREATE");
    assertGrants(before);

    succeeds(operator.apply(Bundle.of(renamed)));
    assertThat(names(ns)).containsExactly("app-c");
  }

  private void requireTeamLabel() {
    enforce(
        "has(object.metadata.labels) && 'team' in object.metadata.labels",
        "label team is required",
        grant("unlabelled", "view", ""));
  }

  static RbacApplier recreating(RbacApplier applier) {
    return applier.withPolicy(policy -> policy.with(RoleRefChange.RECREATE));
  }
}
