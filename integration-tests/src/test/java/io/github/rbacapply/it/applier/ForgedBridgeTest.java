package io.github.rbacapply.it.applier;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.fixtures.Laws;
import io.github.rbacapply.internal.record.TemporaryBinding;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Subject;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ForgedBridgeTest extends ServerTest {
  @ParameterizedTest
  @EnumSource(SubjectMode.class)
  void subjectsInABridgesRecord_neverReachTheBinding(SubjectMode mode) {
    Binding gate = Binding.of(ObjectKey.roleBinding(ns, "gate"), RoleRef.clusterRole("admin"));
    create(
        TemporaryBinding.bridge(
            TemporaryBinding.bridgeKeys(gate.key()).get(0),
            Binding.of(gate.key(), RoleRef.clusterRole("view")),
            "{\"subjects\":[{\"kind\":\"User\",\"name\":\"eve\"}]}",
            null,
            1));
    var everGranted = new CopyOnWriteArrayList<Subject>();
    recorder.afterEach(
        request ->
            find(gate.key())
                .ifPresent(found -> everGranted.addAll(((Binding) found.object()).subjects())));

    succeeds(
        confined(cluster.admin(), ns)
            .ownedBy(owner)
            .withPolicy(policy -> policy.with(mode))
            .apply(Bundle.of(gate)));

    assertThat(everGranted).isEmpty();
    assertThat(stored(gate).roleRef()).isEqualTo(gate.roleRef());
    Laws.assertNoTemporaries(state(ns));
  }
}
