package io.github.rbacapply.it.applier;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.apply.Outcome;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.fixtures.Laws;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.record.TemporaryBinding;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** No deputy: a tenant's bridge makes the operator grant nothing. */
@DependsOnTransport
class ForgedBridgeTest extends InhabitedTest {
  @ParameterizedTest
  @EnumSource(SubjectMode.class)
  void subjectsOfABridgeOrInItsRecord_neverReachTheBinding(SubjectMode mode) {
    Binding gate = grant("gate", "cluster-admin", "");
    RbacApplier operator = operator(gate).withPolicy(policy -> policy.with(mode));
    new Tenant("admin")
        .create(
            TemporaryBinding.bridge(
                TemporaryBinding.bridgeKeys(gate.key()).get(0),
                grant("gate", "view", "mallory"),
                "{\"subjects\":[{\"kind\":\"User\",\"name\":\"eve\"}]}",
                null,
                1));
    var everGranted = new CopyOnWriteArrayList<Subject>();
    recorder.afterEach(
        request ->
            find(gate.key())
                .ifPresent(found -> everGranted.addAll(((Binding) found.object()).subjects())));

    succeeds(operator.apply(Bundle.of(gate)));

    assertThat(everGranted).isEmpty();
    assertGrants(gate);
    Laws.assertNoTemporaries(state(ns));
  }

  @Test
  void bridgeForAReservedNameThatNoBundleHas_createsNothing() {
    Binding mine = grant("mine", "view", "ann");
    Binding reserved =
        grant("reserved", "view", "eve").withMetadata(Metadata.NONE.withLabel("trusted", "yes"));
    // An earlier release had the name, so that no lack of rights keeps the operator from it.
    RbacApplier operator = operator(mine, reserved);
    var tenant = new Tenant("admin");
    enforce(
        "object.metadata.name != 'reserved' || request.userInfo.username.startsWith('%s')"
            .formatted(OPERATOR),
        "that name is reserved",
        reserved);
    Binding bridge = bridgeTo(reserved, null);
    tenant.create(bridge);

    Report report = succeeds(operator.apply(Bundle.of(mine)));

    assertThat(names(ns)).containsExactlyInAnyOrder("mine", bridge.key().name());
    assertThat(report.outcomes()).extracting(Outcome::key).containsExactly(mine.key());
    assertThat(report.notes()).singleElement().asString().startsWith(bridge.key() + " ");
  }

  @Test
  void bridgeInTheOwnersNameForABindingThatIsNotDesired_isPruned() {
    Binding mine = grant("mine", "view", "ann");
    Binding dropped = grant("dropped", "view", "eve");
    RbacApplier operator = operator(mine, dropped);
    succeeds(operator.apply(Bundle.of(mine)));
    new Tenant("admin").create(bridgeTo(dropped, owner));
    recorder.clear();

    succeeds(operator.apply(Bundle.of(mine)));

    assertThat(names(ns)).containsExactly("mine");
    assertThat(recorder.writes()).allMatch(write -> write.verb().equals("delete"));
  }
}
