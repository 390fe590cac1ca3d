package io.github.rbacapply.merge.internal;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.merge.Merge;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.internal.Validation;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** An update that cannot add before it removes. */
class IndivisibleChangeTest {
  private static final Policy OWNED = Policy.defaults().ownedBy(Owner.of("op"));

  private final Simulation cluster = new Simulation();

  private List<String> apply(RbacObject... objects) {
    return cluster.apply(Bundle.of(objects), OWNED).writes();
  }

  /** Returns a binding that has no room to claim one more subject. */
  private static Binding full(String subject) {
    Binding empty =
        binding("ns", "full", "r", subject).withMetadata(Metadata.NONE.withAnnotation("pad", ""));
    int used =
        Merge.object(empty, null, OWNED)
            .after()
            .orElseThrow()
            .metadata()
            .annotations()
            .entrySet()
            .stream()
            .mapToInt(entry -> entry.getKey().length() + entry.getValue().length())
            .sum();
    return empty.withMetadata(
        Metadata.NONE.withAnnotation("pad", "x".repeat(Validation.ANNOTATION_LIMIT - used)));
  }

  @Test
  void fullRecord_waitsForTheGrantThatItsRemovalReliesOn() {
    apply(full("ann"));
    cluster.failing = Set.of(ObjectKey.roleBinding("ns", "new"));
    assertThat(apply(full("bo"), binding("ns", "new", "r", "ann"))).isEmpty();
    assertThat(cluster.heldBack).containsOnlyKeys(full("bo").key());
  }

  @Test
  void fullRecord_isWrittenAfterOtherAdditionsAndBeforeOtherRemovals() {
    apply(full("ann"), binding("ns", "a-old", "r", "bo"));
    assertThat(apply(full("bo"), binding("ns", "new", "r", "ann")))
        .containsExactly("Create new", "Patch full", "Delete a-old");
  }

  @Test
  void aggregationSwitch_isWrittenBeforeTheRemovalsThatRelyOnIt() {
    ObjectKey whole = ObjectKey.clusterRole("whole");
    Role aggregated = new Role(whole, Metadata.NONE, Set.of(), Set.of(Selector.of("part", "true")));
    apply(aggregated, binding("ns", "old", "r", "ann"));
    assertThat(
            apply(reader("ns", "any", "pods").withKey(whole), binding("ns", "new", "other", "bo")))
        .containsExactly("Create new", "Patch whole", "Delete old");
  }
}
