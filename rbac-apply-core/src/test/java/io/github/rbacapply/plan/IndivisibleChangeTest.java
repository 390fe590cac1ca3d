package io.github.rbacapply.plan;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.merge.Merge;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.text.Syntax;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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
        Metadata.NONE.withAnnotation("pad", "x".repeat(Syntax.ANNOTATION_LIMIT - used)));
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

  private static Binding full(String name, String subject) {
    return full(subject).withKey(ObjectKey.roleBinding("ns", name));
  }

  @Test
  void chainOfFullRecords_isWrittenGrantFirst() {
    apply(full("aaaa", "ann"), full("zzzz", "cy"));
    assertThat(apply(full("aaaa", "bo"), full("zzzz", "ann"), binding("ns", "new", "r", "cy")))
        .containsExactly("Create new", "Patch zzzz", "Patch aaaa");
  }

  @ParameterizedTest
  @ValueSource(strings = {"pods", "rolebindings"})
  void switchOfTheCallersRole_goesBeforeARemovalThatReliesOnIt(String resource) {
    ObjectKey whole = ObjectKey.clusterRole("whole");
    Role plain =
        Role.of(
            whole, Rule.onResource(resource.equals("pods") ? "" : Kind.RBAC_GROUP, resource, "*"));
    Binding everyone =
        Binding.of(
            ObjectKey.clusterRoleBinding("all"),
            RoleRef.clusterRole("whole"),
            Subject.group("system:authenticated"));
    apply(plain, everyone, binding("ns", "old", "r", "ann"));
    assertThat(
            String.join(
                ",",
                apply(
                    new Role(whole, Metadata.NONE, Set.of(), Set.of(Selector.of("part", "true"))),
                    everyone)))
        .isEqualTo("Patch whole,Delete old");
  }

  @Test
  void aggregationSwitch_keepsTheOldRulesOnlyForADesiredPartToReplace() {
    ObjectKey whole = ObjectKey.clusterRole("whole");
    Role old = reader("ns", "any", "secrets").withKey(whole);
    Role aggregated = new Role(whole, Metadata.NONE, Set.of(), Set.of(Selector.of("part", "true")));
    Role stranger = reader("ns", "any", "pods").withKey(ObjectKey.clusterRole("part"));
    Role part = stranger.withMetadata(Metadata.NONE.withLabel("part", "true"));
    for (Role other : List.of(part, stranger, part.withRules(List.of()))) {
      var plan =
          Planner.plan(Bundle.of(aggregated, other), List.of(Stored.of(old)), Policy.defaults());
      assertThat(plan.after())
          .contains(other.equals(part) ? aggregated.withRules(old.rules()) : aggregated);
    }
  }

  @Test
  void switchOfTheCallersRole_thatNoRemovalReliesOn_staysLast() {
    ObjectKey whole = ObjectKey.clusterRole("whole");
    Binding everyone =
        Binding.of(
            ObjectKey.clusterRoleBinding("all"),
            RoleRef.clusterRole("whole"),
            Subject.group("system:authenticated"));
    apply(reader("ns", "any", "pods").withKey(whole), everyone, Account.of("ns", "old"));
    assertThat(
            apply(
                new Role(whole, Metadata.NONE, Set.of(), Set.of(Selector.of("part", "true"))),
                everyone))
        .containsExactly("Delete old", "Patch whole");
  }

  @Test
  void ordinaryRemovalFromARole_staysAfterThoseFromBindings() {
    apply(reader("ns", "x", "pods", "nodes"), binding("ns", "old", "r", "ann"));
    assertThat(apply(reader("ns", "x", "nodes"), reader("ns", "y", "pods")))
        .containsExactly("Create y", "Delete old", "Patch x");
  }
}
