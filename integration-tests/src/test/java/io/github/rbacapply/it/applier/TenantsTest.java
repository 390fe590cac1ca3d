package io.github.rbacapply.it.applier;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.access.Identity;
import io.github.rbacapply.apply.Outcome;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.merge.Adoption;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.record.ReservedKeys;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a tenant tries in order to block an operator, or to keep what the operator takes away. */
@DependsOnTransport
class TenantsTest extends InhabitedTest {
  @Test
  void ownerlessBridgeWithAFinalizer_failsNothing_andTheCacheStillAnswers() {
    Binding mine = grant("mine", "view", "ann");
    RbacApplier operator = informedOperator(mine);
    var tenant = new Tenant("admin");
    Binding bridge = bridgeTo(grant("theirs", "view", "eve"), null);
    tenant.create(bridge);
    tenant.addFinalizer(bridge.key());

    succeeds(operator.apply(Bundle.of(mine)));
    assertThat(assertAnsweredByCache(operator, mine).notes())
        .singleElement()
        .asString()
        .startsWith(bridge.key() + " ");
    succeeds(operator.deleteAll());

    assertThat(recorder.requests()).noneMatch(request -> request.name().contains("-tmp-"));
    assertThat(names(ns)).containsExactly(bridge.key().name());
  }

  @Test
  void heldBridgeUnderTheNameThatAReplaceNeeds_isPassedBy() {
    Binding before = grant("b", "edit", "ann");
    Binding after = grant("b", "view", "ann");
    RbacApplier operator = informedOperator(before, after);
    succeeds(operator.apply(Bundle.of(before)));
    var tenant = new Tenant("admin");
    Binding bridge = bridgeTo(grant("b", "view", "eve"), null);
    tenant.create(bridge);
    tenant.addFinalizer(bridge.key());

    succeeds(operator.apply(Bundle.of(after)));

    assertGrants(after);
    assertAnsweredByCache(operator, after);
    succeeds(operator.deleteAll());
    assertThat(names(ns)).containsExactly(bridge.key().name());
  }

  @Test
  void accountsWithTheOwnersLabelAndNoSoundRecord_failNothing_andTheCacheStillAnswers() {
    Binding mine = grant("mine", "view", "ann");
    RbacApplier operator = informedOperator(mine);
    var tenant = new Tenant("edit");
    String copied = recorded(mine, owner).metadata().annotations().get(ReservedKeys.OWNERSHIP);
    List<String> records =
        List.of("x", "", "{}", "{\"version\":99}", copied, "{\"a\":".repeat(40_000));
    for (int i = 0; i < records.size(); i++) {
      tenant.create(
          Account.of(ns, "planted-" + i)
              .withMetadata(
                  Metadata.NONE
                      .withLabel(ReservedKeys.ownerLabel(owner), "")
                      .withAnnotation(ReservedKeys.OWNERSHIP, records.get(i))));
    }

    succeeds(operator.apply(Bundle.of(mine)));
    assertAnsweredByCache(operator, mine);
    succeeds(operator.deleteAll());
    Report forced = operator.withPolicy(policy -> policy.with(Adoption.FORCE)).deleteAll();

    assertThat(succeeds(forced).outcomes())
        .hasSameSizeAs(records)
        .allMatch(outcome -> outcome.status() == Outcome.Status.RETAINED);
    assertThat(recorder.writes()).singleElement().matches(write -> write.name().equals("mine"));
  }

  @Test
  void accountWithOnlyTheManagersLabel_costsNoCache_whereInstancesAreTracked() {
    Binding mine = grant("mine", "view", "ann");
    RbacApplier operator =
        informedOperator(mine).withPolicy(policy -> policy.withLiveInstances(instance -> true));
    new Tenant("edit")
        .create(
            Account.of(ns, "planted")
                .withMetadata(
                    Metadata.NONE
                        .withLabel(ReservedKeys.managerLabel(owner), "")
                        .withAnnotation(ReservedKeys.OWNERSHIP, "x")));

    succeeds(operator.apply(Bundle.of(mine)));

    assertAnsweredByCache(operator, mine);
  }

  @Test
  void unlabelledAccountWithTheRecordOfAnotherInstance_failsNothing() {
    Binding mine = grant("mine", "view", "ann");
    RbacApplier operator =
        informedOperator(mine).withPolicy(policy -> policy.withLiveInstances(instance -> true));
    var tenant = new Tenant("edit");
    Account planted = Account.of(ns, "planted");
    tenant.create(recorded(planted, Owner.of(ns, "two")));
    tenant.patch(planted.key(), "{\"metadata\":{\"labels\":null}}");
    awaitInformers();

    succeeds(operator.apply(Bundle.of(mine)));
    assertAnsweredByCache(operator, mine);
    succeeds(operator.deleteAll());

    assertThat(names(ns)).containsExactly("planted");
  }

  /** A record holds no secret, so this is a limit, and the report says what to delete by hand. */
  @Test
  void accountWithAForgedSoundRecord_failsTheCleanup_butKeepsNoBinding() {
    Binding mine = grant("mine", "view", "ann");
    RbacApplier operator = operator(mine);
    succeeds(operator.apply(Bundle.of(mine)));
    Account planted = Account.of(ns, "planted");
    new Tenant("edit").create(recorded(planted, owner));

    assertThat(failure(operator.deleteAll(), planted).reason()).isEqualTo(Reason.FORBIDDEN);

    assertThat(names(ns)).containsExactly("planted");
  }

  @Test
  void helmsAnnotationOnTheAccount_doesNotKeepItsHighRole() {
    Account agent = Account.of(ns, "agent");
    Binding high = grant("agent", "admin", "").withSubjects(List.of(agent.asSubject()));
    Binding low = grant("agent", "view", "").withSubjects(high.subjects());
    RbacApplier operator = operator(agent, high, low);
    succeeds(operator.apply(Bundle.of(agent, high)));
    new Tenant("edit")
        .patch(
            agent.key(), "{\"metadata\":{\"annotations\":{\"meta.helm.sh/release-name\":\"x\"}}}");

    Report report = operator.apply(Bundle.of(agent, low));

    assertThat(status(report, low)).as("%s", report).isEqualTo(Outcome.Status.REPLACED);
    assertGrants(low);
    assertAccess(Identity.ofAccount(ns, "agent"), "secrets", ns, false);
  }

  @Test
  void finalizerOnTheBinding_keepsOnlySubjectsThatAreStillDesired() {
    Binding before = grant("b", "edit", "ann eve");
    Binding after = grant("b", "view", "ann");
    RbacApplier operator = operator(before, after);
    succeeds(operator.apply(Bundle.of(before)));
    new Tenant("admin").addFinalizer(before.key());

    Report report = operator.apply(Bundle.of(after));

    assertThat(failure(report, after).reason()).isEqualTo(Reason.ROLE_REF_IMMUTABLE);
    assertGrants(grant("b", "edit", "ann"));
    assertThat(report.toString()).containsPattern("still gives .*edit to .*ann");
  }

  @Test
  void finalizerOnARoleThatTheTenantLacks_keepsNoSubjectThroughACleanup() {
    Binding high = grant("b", "cluster-admin", "eve");
    RbacApplier operator = operator(high);
    succeeds(operator.apply(Bundle.of(high)));
    // Escalation prevention lets anyone who may update a binding change its finalizers.
    new Tenant("admin").addFinalizer(high.key());

    assertThat(operator.deleteAll().outcomes()).hasSize(1);

    assertThat(stored(high).subjects()).isEmpty();
  }

  @ParameterizedTest(name = "by deleteAll: {0}")
  @ValueSource(booleans = {true, false})
  void bindingWithoutItsOwnerLabel_isStillRemoved_withInformers(boolean all) {
    Binding kept = grant("kept", "view", "ann");
    Binding hidden = grant("hidden", "edit", "eve");
    RbacApplier operator = informedOperator(kept, hidden);
    succeeds(operator.apply(Bundle.of(kept, hidden)));
    new Tenant("admin").removeLabel(hidden.key(), ReservedKeys.ownerLabel(owner));
    awaitInformers();

    succeeds(all ? operator.deleteAll() : operator.apply(Bundle.of(kept)));

    assertThat(names(ns)).isEqualTo(all ? List.of() : List.of("kept"));
  }

  @ParameterizedTest(name = "informers, and no label at all: {0}")
  @ValueSource(booleans = {true, false})
  void bridgeWithoutItsTemporaryLabel_isStillRemoved(boolean informed) {
    Binding target = grant("b", "edit", "eve");
    RbacApplier operator = informed ? informedOperator(target) : operator(target);
    Binding bridge = bridgeTo(target, owner);
    create(bridge);
    var tenant = new Tenant("admin");
    tenant.removeLabel(bridge.key(), ReservedKeys.TEMPORARY);
    if (informed) {
      tenant.patch(bridge.key(), "{\"metadata\":{\"labels\":null}}");
      awaitInformers();
    }

    succeeds(operator.deleteAll());

    assertThat(names(ns)).isEmpty();
  }

  private Report assertAnsweredByCache(RbacApplier operator, Binding desired) {
    awaitInformers();
    recorder.clear();
    Report report = succeeds(operator.apply(Bundle.of(desired)));
    assertThat(recorder.requests()).isEmpty();
    return report;
  }
}
