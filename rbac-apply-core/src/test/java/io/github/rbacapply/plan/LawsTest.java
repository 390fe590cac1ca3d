package io.github.rbacapply.plan;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.fixtures.Laws;
import io.github.rbacapply.fixtures.RandomRbac;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Removal;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.PropertyDefaults;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;

@PropertyDefaults(tries = 200, shrinking = ShrinkingMode.OFF)
class LawsTest {
  private static final Policy OWNED = Policy.defaults().ownedBy(Owner.of("op", "one"));

  /** A cluster in one random state, about to be taken to another. */
  private static final class Story {
    final RandomRbac world;
    final Policy policy;
    final Bundle previous;
    final Bundle desired;
    final Simulation cluster = new Simulation();

    Story(long seed) {
      world = new RandomRbac(seed, "a", "b");
      previous = world.bundle();
      desired = world.bundle();
      policy = world.one(List.of(Policy.defaults(), OWNED, OWNED.with(SubjectMode.SHARED)));
      cluster.caller =
          world.one(
              List.of(
                  Identity.ofUser("operator"),
                  Identity.ofUser("a-bo"),
                  Identity.ofAccount("a", "app")));
      cluster.apply(previous, policy).addForeignParts();
    }

    Simulation apply() {
      return cluster.apply(desired, policy);
    }

    @Override
    public String toString() {
      return Stream.of(cluster.moments.get(0), cluster.plan.after())
              .map(objects -> objects.stream().map(Story::describe).collect(joining("; ")))
              .collect(joining(" to "))
          + " as "
          + cluster.caller.user()
          + ": "
          + cluster.rounds
          + cluster.plan.notes();
    }

    private static String describe(RbacObject object) {
      return object.key()
          + " "
          + (object instanceof Binding binding
              ? binding.roleRef() + " " + binding.subjects()
              : object instanceof Role role ? role.rules() : "");
    }

    void assertNoGap(List<Set<String>> access) {
      // With no owner, anyone may hold a role through a binding that the call does not see.
      if (policy.owner().isEmpty() && Laws.warnsOfAGap(cluster.notes)) {
        return;
      }
      try {
        Laws.assertNoGap(access, cluster.notes);
      } catch (AssertionError gap) {
        throw new AssertionError(this + gap.getMessage(), gap);
      }
    }

    List<Set<String>> access() {
      return cluster.moments.stream().map(world::access).toList();
    }
  }

  @Property(seed = "1")
  void idempotent(@ForAll long seed) {
    var story = new Story(seed);
    story.apply();
    assertThat(story.apply().steps).isEmpty();
    assertThat(story.cluster.plan.isConverged()).isTrue();
  }

  @Property(seed = "2")
  void spellingBlind(@ForAll long seed) {
    var story = new Story(seed);
    story.apply();
    assertThat(story.cluster.apply(story.world.respell(story.desired), story.policy).steps)
        .isEmpty();
  }

  @Property(seed = "3")
  void convergent(@ForAll long seed) {
    var story = new Story(seed);
    assertThat(story.apply().outcomes.values())
        .as("%s", story)
        .flatMap(outcome -> outcome.failure().stream().toList())
        .isEmpty();
    Laws.assertReached(story.desired, story.cluster.state());
    Laws.assertReached(Bundle.of(story.cluster.plan.after()), story.cluster.state());
    if (story.policy.owner().isPresent()) {
      assertThat(story.cluster.objects.keySet()).isEqualTo(Laws.keys(story.desired));
    }
  }

  @Property(seed = "4", tries = 500)
  void noGapAndNoExcess(@ForAll long seed) {
    var story = new Story(seed);
    story.apply();
    List<Set<String>> access = story.access();
    story.assertNoGap(access);
    Laws.assertNoExcess(access, story.cluster.plan.notes());
  }

  @Property(seed = "5")
  void noExcess_sameRoles_needsNoWarning(@ForAll long seed) {
    var story = new Story(seed);
    var roles = new HashMap<>(Maps.uniqueIndex(story.desired.objects(Role.class), Role::key));
    story.previous.objects(Role.class).forEach(role -> roles.put(role.key(), role));
    story.cluster.apply(
        Bundle.of(roles.values()).plus(Bundle.of(story.desired.objects(Binding.class))),
        story.policy);
    assertThat(story.cluster.plan.notes()).isEmpty();
    Laws.assertNoExcess(story.access(), List.of());
  }

  @Property(seed = "6")
  void nothingForeignIsLost(@ForAll long seed) {
    var story = new Story(seed);
    Laws.assertForeignPartsKept(
        Sets.intersection(Laws.keys(story.previous), Laws.keys(story.desired)),
        story.apply().state());
  }

  @Property(seed = "7", tries = 500)
  void crashSafe(@ForAll long seed, @ForAll @IntRange(max = 14) int writes) {
    var story = new Story(seed);
    story.cluster.run(ReconcileRequest.apply(story.desired, story.policy), writes);
    Bundle next = story.world.one(List.of(story.desired, story.previous, story.world.bundle()));
    story.cluster.apply(next, story.policy);

    Laws.assertReached(next, story.cluster.state());
    // Without an owner, nothing shows whose bridge it is unless the bundle names its binding.
    Laws.assertNoTemporaries(
        story.policy.owner().isPresent()
            ? story.cluster.state()
            : Laws.withoutStrangers(story.cluster.state(), next, story.cluster.plan.notes()));
    List<Set<String>> access = story.access();
    story.assertNoGap(access);
    Laws.assertNoExcess(access, story.cluster.plan.notes());
    Laws.assertForeignPartsKept(
        Sets.intersection(
            Laws.keys(next),
            Sets.intersection(Laws.keys(story.previous), Laws.keys(story.desired))),
        story.cluster.state());
  }

  @Property(seed = "8")
  void crashThenDeleteAll_leavesNothing(@ForAll long seed, @ForAll @IntRange(max = 14) int writes) {
    var story = new Story(seed);
    Assume.that(story.policy.owner().isPresent());
    story.cluster.run(ReconcileRequest.apply(story.desired, story.policy), writes);
    assertThat(
            story
                .cluster
                .run(ReconcileRequest.deleteAll(story.policy.allowing(Removal.OF_OWN_ACCESS)), 200)
                .state())
        .isEmpty();
  }

  @Property(seed = "9", tries = 500)
  void failedGrant_opensNoGap(@ForAll long seed) {
    var story = new Story(seed);
    // With no owner, the bindings that are no longer desired stay, and the call does not see them.
    Assume.that(story.policy.owner().isPresent());
    Set<String> wanted =
        story.world.access(
            Planner.plan(story.desired, story.cluster.objects.values(), story.policy).after());
    story.cluster.failing = Set.of(story.world.one(story.desired.objects()).key());
    story.apply();
    var access = new ArrayList<>(story.access());
    access.add(wanted);
    // A failed grant to a group delays no revocation, so this law is not for its members.
    story.assertNoGap(Lists.transform(access, Laws::withoutGroupMembers));
  }
}
