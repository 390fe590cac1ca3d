package io.github.rbacapply.merge;

import static io.github.rbacapply.fixtures.Rbac.applied;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.github.rbacapply.fixtures.RandomRbac;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.ResourceKey;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.plan.ObjectOutcome;
import io.github.rbacapply.plan.ReconcileRequest;
import io.github.rbacapply.plan.Reconciliation;
import io.github.rbacapply.plan.Shortcuts;
import io.github.rbacapply.plan.Snapshot;
import io.github.rbacapply.record.Claim;
import io.github.rbacapply.record.NamedOwners;
import io.github.rbacapply.record.OwnershipRecord;
import io.github.rbacapply.record.ReservedKeys;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.statistics.Statistics;

/** The straight comparison never disagrees with the full decision. */
class AsCreatedTest {
  private static final Owner OWNER =
      Owner.forResource("op", new ResourceKey("example.com", "Agent", "a", "one"));
  private static final OwnerReference REFERENCE =
      new OwnerReference("example.com/v1", "Agent", "one", "uid", true, false);

  @Property(seed = "1", tries = 3000, shrinking = ShrinkingMode.OFF)
  void decidesAsTheMergeDoes(@ForAll long seed) {
    var world = new RandomRbac(seed, "a", "b");
    Policy policy = policy(world);
    RbacObject desired = varied(world.one(world.bundle().objects()), world);
    ObjectMerge merge = ObjectMerge.toApply(Bundle.of(), policy);
    Stored stored =
        world.one(List.of(true, true, true, false)) ? stored(desired, policy, world) : null;

    Change straight = AsCreated.decide(desired, stored, merge);

    Statistics.collect(straight == null ? "declined" : straight.action().name());
    Statistics.coverage(
        seen ->
            List.of("declined", "NONE", "CREATE")
                .forEach(each -> seen.check(each).count(count -> count > 100)));
    if (stored != null) {
      assertThat(NamedOwners.on(stored.object()).keySet())
          .containsExactlyElementsOf(
              Lists.transform(OwnershipRecord.claimsOn(stored.object()), Claim::owner));
    }
    if (straight != null) {
      assertThat(straight).isEqualTo(merge.decideInFull(desired, stored));
    }
  }

  @Property(seed = "2", tries = 1500, shrinking = ShrinkingMode.OFF)
  void convergedBundle_isWhatTheWholeCallFinds(@ForAll long seed) {
    var world = new RandomRbac(seed, "a", "b");
    Policy policy = policy(world);
    Bundle desired = world.bundle();
    var found = new HashMap<ObjectKey, Stored>();
    desired
        .objects()
        .forEach(each -> found.put(each.key(), Stored.of(applied(each, null, policy))));
    RbacObject odd = world.one(world.one(List.of(desired, world.bundle())).objects());
    found.compute(
        odd.key(),
        (key, old) ->
            world.one(List.of(true, true, true, false)) ? stored(odd, policy, world) : null);
    ReconcileRequest request = ReconcileRequest.apply(desired, policy);

    Optional<List<Change>> straight = Shortcuts.converged(request, found);

    Statistics.collect(straight.isPresent());
    Statistics.coverage(
        seen -> List.of(true, false).forEach(each -> seen.check(each).count(count -> count > 100)));
    straight.ifPresent(
        changes -> {
          Reconciliation call =
              Reconciliation.of(request, Snapshot.of(request, found.values()), key -> true);
          assertThat(call.needsNoRequest()).isTrue();
          assertThat(call.notes()).isEmpty();
          assertThat(call.outcomes())
              .isEqualTo(
                  Lists.transform(changes, each -> new ObjectOutcome(each, Optional.empty())));
        });
  }

  private static Policy policy(RandomRbac world) {
    Policy owned = Policy.defaults().ownedBy(OWNER);
    Policy referring =
        world.one(
            List.of(
                owned,
                owned.withOwnerReference(REFERENCE, "a"),
                owned.withClusterScopedOwnerReference(REFERENCE)));
    Policy policy =
        referring
            .with(world.one(List.of(SubjectMode.values())))
            .with(world.one(List.of(RuleMode.values())))
            .with(world.one(List.of(Adoption.values())));
    return world.one(
        List.of(
            policy,
            policy.forSdkPart(SdkPart.WHOLE),
            policy.forSdkPart(new SdkPart("extra", null, Set.of())),
            policy.takingOver(Selector.of("tier", "a")),
            policy.formerlyOwnedBy(Owner.of("old")),
            policy.creatingOnly(
                List.of(ObjectKey.role("a", "r1"), ObjectKey.account("a", "app")))));
  }

  /** Returns the object, or at times with something that the merge treats specially. */
  private static RbacObject varied(RbacObject object, RandomRbac world) {
    Metadata plain = object.metadata();
    if (world.one(List.of(true, false))) {
      return object;
    } else if (object instanceof Account account && world.one(List.of(true, false))) {
      return world.one(
          List.of(
              account.withAutomountToken(false),
              account.withKey(ObjectKey.account("a", "default"))));
    }
    return object.withMetadata(
        world.one(
            List.of(
                plain.withLabel("kubernetes.io/bootstrapping", "rbac-defaults"),
                plain.withLabel("olm.owner", "x"),
                plain.withLabel(ReservedKeys.ownerLabel(Owner.of("other")), ""),
                plain.withAnnotation("meta.helm.sh/release-name", "x"),
                plain.withAnnotation("io.javaoperatorsdk/primary-namespace", "b"),
                plain.withAnnotation(OptOut.ANNOTATION, "false"),
                new Metadata(plain.labels(), plain.annotations(), Set.of(REFERENCE)))));
  }

  /**
   * Returns what was created for this object and policy or for nearly these, and may have drifted.
   */
  private static Stored stored(RbacObject desired, Policy policy, RandomRbac world) {
    RbacObject made = world.one(List.of(desired, desired, desired, varied(desired, world)));
    Policy maker = world.one(List.of(policy, policy, policy, policy(world)));
    RbacObject created =
        ObjectMerge.toApply(Bundle.of(), maker).decideInFull(made, null).after().orElseThrow();
    RbacObject drifted = varied(created, world).withKey(desired.key());
    List<String> managers =
        world.one(
            List.of(
                List.of(), List.of("kubectl"), List.of("kubectl"), List.of("argocd-controller")));
    boolean byApply = world.one(List.of(true, false));
    return new Stored(
        world.one(List.of(created, created, drifted)).withKey(desired.key()),
        "uid",
        "1",
        List.of(),
        world.one(List.of(false, false, false, false, true)),
        desired instanceof Binding ? world.one(List.of(0, 0, 0, 1)) : 0,
        "",
        byApply ? managers : List.of(),
        byApply ? List.of() : managers);
  }
}
