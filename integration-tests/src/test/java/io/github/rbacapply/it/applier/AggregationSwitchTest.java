package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.reader;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.testkit.Controller;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** A role with rules of its own becomes an aggregated one. */
class AggregationSwitchTest extends ServerTest {
  private Role plain(String name, String resource) {
    return reader(ns, name, resource).withKey(ObjectKey.clusterRole(ns + name));
  }

  private Role aggregated() {
    return new Role(
        ObjectKey.clusterRole(ns + "whole"),
        Metadata.NONE,
        Set.of(),
        Set.of(Selector.of(ns, "true")));
  }

  private Set<Rule> storedRules() {
    return ((Role) find(aggregated().key()).orElseThrow().object()).rules();
  }

  @Test
  void withNoPart_itsOldRulesGo() {
    succeeds(admin().apply(Bundle.of(plain("whole", "secrets"))));
    succeeds(admin().apply(Bundle.of(aggregated())));
    assertThat(storedRules()).isEmpty();
    assertIdempotent(admin(), Bundle.of(aggregated()));
  }

  @Test
  void withAPart_itsOldRulesAreLeftForTheControlPlaneToReplace() {
    Role part = plain("part", "pods").withMetadata(Metadata.NONE.withLabel(ns, "true"));
    succeeds(admin().apply(Bundle.of(plain("whole", "secrets"))));
    succeeds(admin().apply(Bundle.of(aggregated(), part)));
    assertThat(recorder.writes())
        .filteredOn(write -> write.verb().equals("patch"))
        .allSatisfy(patch -> assertThat(patch.body()).doesNotContain("\"rules\""))
        .extracting(patch -> patch.isDryRun())
        .containsExactly(true, false);
    cluster.startControllers(Controller.AGGREGATION);
    await(() -> storedRules().equals(part.rules()), "aggregation");
  }
}
