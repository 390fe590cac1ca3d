package io.github.rbacapply.apply;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ForwardingSet;
import io.github.rbacapply.merge.Merge;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.SdkPart;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.plan.ReconcileRequest;
import io.github.rbacapply.plan.Step;
import io.github.rbacapply.plan.StepResult;
import io.github.rbacapply.watch.Listed;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The event of an applier's own create asks for no reconcile, and must hide nothing else. */
class RbacCacheTest {
  private static final Owner ONE = Owner.of("op", "one");
  private static final Owner TWO = Owner.of("op", "two");

  private final List<Owner> toReconcile = new ArrayList<>();
  private final List<Owner> creators = new ArrayList<>();
  private final RbacCache cache = new RbacCache(null, toReconcile::add, creators::add);
  private final Consumer<Stored> informers = Listed.feeding(cache.objects, Scope.all());

  @Test
  void ownCreate_thatAListShowsInPlaceOfAnothersObject_namesThatOwner() {
    informers.accept(created(binding("bob"), sharing(TWO), 1));
    toReconcile.clear();

    // The binding is deleted while the watch is down, and the other owner makes it again.
    Stored again = created(binding("alice"), sharing(ONE), 3);
    cache.ownWrites.expect(again.object());
    informers.accept(again);

    assertThat(toReconcile).containsExactly(TWO);
    assertThat(creators).containsExactly(ONE);
  }

  @Test
  void ownCreate_thatIsSeenDuringAnApplyWithoutIt_isNotConverged() {
    Policy owned = Policy.defaults().ownedBy(ONE);
    Bundle desired = Bundle.of(Account.of("a", "app"));
    informers.accept(created(Account.of("a", "app"), owned, 1));
    assertThat(find(desired, whenCompared(owned, () -> {}))).isNotNull();
    Stored extra = created(binding("bob"), owned, 2);
    cache.ownWrites.add(
        ONE, extra.key(), new Step.Create(extra.object(), ""), new StepResult.Written(extra));

    Runnable otherThreads =
        () -> {
          informers.accept(extra);
          var unused = cache.objectsFor(ReconcileRequest.apply(desired, owned), Scope.all());
        };

    assertThat(find(desired, whenCompared(owned, otherThreads))).isNull();
    assertThat(cache.ownWrites.isEmpty()).isTrue();
  }

  @Test
  void ownCreate_thatNoWatchHasShownYet_isAmongItsPartsObjects() {
    var extra = new SdkPart("extra", null, Set.of());
    Stored made = created(binding("bob"), Policy.defaults().ownedBy(ONE).forSdkPart(extra), 1);
    cache.ownWrites.expect(made.object());
    cache.ownWrites.add(
        ONE, made.key(), new Step.Create(made.object(), ""), new StepResult.Written(made));

    // A part prunes only these, and the event will not lead to another try.
    assertThat(cache.objects.objectsByPart(ONE)).isEqualTo(Map.of(made.key(), "extra"));
    assertThat(cache.objects.objectsByPart(TWO)).isEmpty();
    informers.accept(made);
    assertThat(cache.objects.objectsByPart(ONE)).isEqualTo(Map.of(made.key(), "extra"));
    assertThat(toReconcile).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void ownCreate_isForgottenOnceItHasBothItsAnswerAndItsEvent(boolean eventComesFirst) {
    Stored made = created(binding("bob"), Policy.defaults().ownedBy(ONE), 1);
    Runnable answer =
        () ->
            cache.ownWrites.add(
                ONE, made.key(), new Step.Create(made.object(), ""), new StepResult.Written(made));
    Runnable event = () -> informers.accept(made);

    cache.ownWrites.expect(made.object());
    (eventComesFirst ? event : answer).run();
    assertThat(cache.ownWrites.isEmpty()).isEqualTo(eventComesFirst);
    (eventComesFirst ? answer : event).run();

    assertThat(cache.ownWrites.isEmpty()).isTrue();
    assertThat(creators).containsExactly(ONE);
    assertThat(toReconcile).isEmpty();
  }

  private @Nullable Report find(Bundle desired, Policy policy) {
    return cache.convergedApplies.find(desired, policy, Scope.all(), cache);
  }

  /** Returns a policy that lets something happen while it is compared with the last one. */
  private static Policy whenCompared(Policy policy, Runnable meanwhile) {
    var none =
        new ForwardingSet<ObjectKey>() {
          @Override
          protected Set<ObjectKey> delegate() {
            meanwhile.run();
            return Set.of();
          }
        };
    return policy.forSdkPart(new SdkPart("", null, none));
  }

  private static Policy sharing(Owner owner) {
    return Policy.defaults().ownedBy(owner).with(SubjectMode.SHARED);
  }

  private static Binding binding(String user) {
    return Binding.of(
        ObjectKey.roleBinding("a", "readers"), RoleRef.role("reader"), Subject.user(user));
  }

  private static Stored created(RbacObject desired, Policy policy, int version) {
    RbacObject object = Merge.object(desired, null, policy).after().orElseThrow();
    return new Stored(
        object, "uid-" + version, "" + version, List.of(), false, 0, "", List.of(), List.of());
  }
}
