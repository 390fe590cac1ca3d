package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.access.Identity;
import io.github.rbacapply.apply.Outcome;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Adoption;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.Removal;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.testkit.Controller;
import io.github.rbacapply.testkit.Fault;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

@DependsOnTransport
class CleanupTest extends ServerTest {
  private Bundle ownRights() {
    return Bundle.of(
        Account.of(ns, "me"),
        Role.of(ObjectKey.role(ns, "manage"), MANAGE_RBAC),
        Binding.of(
            ObjectKey.roleBinding(ns, "manage"),
            RoleRef.role("manage"),
            Subject.account(ns, "me")));
  }

  private RbacApplier selfManaged() {
    succeeds(
        admin()
            .ownedBy(owner)
            .apply(
                ownRights()
                    .plus(
                        Bundle.of(
                            Account.of(ns, "app"),
                            reader(ns, "r", "pods"),
                            binding(ns, "z", "r", "ann")))));
    settle();
    return confined(cluster.withToken(cluster.token(ns, "me")), ns).ownedBy(owner);
  }

  @Test
  void deleteAll_retainsTheCallersOwnRights() {
    RbacApplier mine = selfManaged();
    Report report = succeeds(mine.deleteAll());
    assertThat(names(ns)).containsExactly("me", "manage", "manage");
    ownRights()
        .objects()
        .forEach(object -> assertThat(status(report, object)).isEqualTo(Outcome.Status.RETAINED));
    assertThat(succeeds(mine.deleteAll()).written()).isEmpty();
  }

  @Test
  void pruningByAChartsLabels_retainsTheCallersOwnRights() {
    Metadata chart = Metadata.NONE.withLabel("chart", "one");
    ownRights().objects().forEach(object -> create(object.withMetadata(chart)));
    create(Account.of(ns, "old").withMetadata(chart));
    settle();
    RbacApplier mine =
        confined(cluster.withToken(cluster.token(ns, "me")), ns)
            .ownedBy(owner)
            .withPolicy(policy -> policy.takingOver(Selector.of("chart", "one")));
    Bundle desired = Bundle.of(Account.of(ns, "app"));

    succeeds(mine.apply(desired));

    assertThat(names(ns)).containsExactlyInAnyOrder("app", "me", "manage", "manage");
    assertThat(succeeds(mine.apply(desired)).written()).isEmpty();
  }

  @Test
  void deleteAll_retainsOurRoleThatSomeoneElseBoundToTheCaller() {
    succeeds(
        admin()
            .ownedBy(owner)
            .apply(
                Bundle.of(
                    Role.of(ObjectKey.role(ns, "manage"), MANAGE_RBAC), reader(ns, "r", "pods"))));
    create(binding(ns, "by-admin", "manage", "me"));
    settle();
    succeeds(confined(cluster.asUser("me"), ns).ownedBy(owner).deleteAll());
    assertThat(names(ns)).containsExactly("manage", "by-admin");
  }

  @Test
  void sweep_whoseQuestionThrows_deletesNothingAndSaysSo() {
    succeeds(admin().ownedBy(owner).apply(Bundle.of(reader(ns, "r"))));
    Report report =
        admin()
            .sweepAllExcept(
                ns,
                instance -> {
                  throw new IllegalStateException("not synced");
                });
    assertThat(report.failures()).singleElement().asString().contains("IllegalStateException");
    assertThat(names(ns)).containsExactly("r");
  }

  @Test
  void deleteAll_onRequest_removesTheCallersOwnRightsLast() {
    var unused =
        selfManaged().withPolicy(policy -> policy.allowing(Removal.OF_OWN_ACCESS)).deleteAll();
    assertThat(names(ns)).doesNotContain("app", "r", "z");
    assertThat(list(Kind.ROLE_BINDING, ns)).isEmpty();
  }

  @Test
  void deleteAll_withoutKnowingTheCaller_deletesNothing() {
    var unused = selfManaged();
    RbacApplier mine = as(cluster.admin()).attempts(1).build().ownedBy(owner);
    faults
        .on(request -> request.resource().equals("selfsubjectreviews"))
        .always()
        .inject(Fault.serverError(500));
    recorder.clear();
    assertThat(mine.deleteAll().isSuccess()).isFalse();
    assertThat(recorder.writes()).isEmpty();
  }

  @Test
  void adoptedDefaultAccount_survivesPruneAndDeleteAll() {
    Account plain = defaultAccount();
    String uid = find(plain.key()).orElseThrow().uid();
    Bundle withSecret =
        Bundle.of(new Account(plain.key(), Metadata.NONE, null, Set.of(), Set.of("registry")));
    RbacApplier mine = admin().ownedBy(owner);
    for (Supplier<Report> removal :
        List.<Supplier<Report>>of(() -> mine.apply(Bundle.of(reader(ns, "r"))), mine::deleteAll)) {
      assertThat(status(mine.apply(withSecret), plain)).isEqualTo(Outcome.Status.ADOPTED);
      assertThat(status(removal.get(), plain)).isEqualTo(Outcome.Status.RELEASED);
      assertThat(find(plain.key()).orElseThrow())
          .extracting(Stored::object, Stored::uid)
          .containsExactly(plain, uid);
    }
  }

  @Test
  void bindingHeldByAFinalizer_isEmptiedAndNeverReportedGone() {
    Binding binding = binding(ns, "b", "r", "ann");
    create(reader(ns, "r", "pods"));
    RbacApplier mine = admin().ownedBy(owner);
    succeeds(mine.apply(Bundle.of(binding)));
    assertAccess(Identity.ofUser("ann"), "pods", ns, true);
    patch(binding.key(), "{\"metadata\":{\"finalizers\":[\"example.com/hold\"]}}");

    assertThat(failure(mine.deleteAll(), binding).reason()).isEqualTo(Reason.TERMINATING);
    assertAccess(Identity.ofUser("ann"), "pods", ns, false);
    assertThat(failure(mine.deleteAll(), binding).isRetryable()).isTrue();
    assertThat(failure(mine.apply(Bundle.of(binding)), binding).reason())
        .isEqualTo(Reason.TERMINATING);
  }

  @Test
  void copyOfOurObject_isNotDeleted() {
    RbacApplier mine = admin().ownedBy(owner);
    succeeds(mine.apply(Bundle.of(binding(ns, "b", "r", "ann"))));
    create(stored(binding(ns, "b", "r", "")).withKey(ObjectKey.roleBinding(ns, "copy")));
    assertThat(succeeds(mine.deleteAll()).events())
        .anyMatch(
            event ->
                event.toString().startsWith("Warning Retained")
                    && event.message().contains("may be a copy"));
    assertThat(names(ns)).containsExactly("copy");
  }

  @Test
  void objectMadeAgainByAnotherAfterWeReadIt_isNotDeleted() {
    Binding binding = binding(ns, "b", "r", "ann");
    RbacApplier mine = admin().ownedBy(owner);
    succeeds(mine.apply(Bundle.of(binding)));
    recorder.afterEach(
        request -> {
          if (request.resource().equals("selfsubjectreviews")) {
            delete(binding.key());
            create(binding);
          }
        });
    assertThat(succeeds(mine.deleteAll()).written()).isEmpty();
    assertThat(stored(binding)).isEqualTo(binding);
  }

  @Test
  void plan_whoseQuestionThrows_prunesNothingAndSaysSo() {
    succeeds(admin().ownedBy(owner).apply(Bundle.of(reader(ns, "r"))));
    Plan plan =
        admin()
            .ownedBy(Owner.of(ns, "two"))
            .withPolicy(
                policy ->
                    policy.withLiveInstances(
                        instance -> {
                          throw new IllegalStateException("not synced");
                        }))
            .plan(Bundle.of(reader(ns, "mine")));
    assertThat(plan.searchFailures()).singleElement().asString().contains("IllegalStateException");
    assertThat(plan.changes()).extracting(Change::action).containsExactly(Action.CREATE);
  }

  @Test
  void freshPolicy_keepsTheOwner() {
    RbacApplier mine = admin().ownedBy(owner);
    succeeds(mine.withPolicy(policy -> Policy.defaults()).apply(Bundle.of(reader(ns, "r"))));
    assertThat(succeeds(mine.deleteAll()).written()).hasSize(1);
  }

  @Test
  void sweep_judgesTheAppliersOwnInstanceToo() {
    RbacApplier mine = admin().ownedBy(owner);
    succeeds(mine.apply(Bundle.of(reader(ns, "r"))));
    assertThat(succeeds(mine.sweepAllExcept(ns, owner.instance()::equals)).written()).isEmpty();
    assertThat(succeeds(mine.sweepAllExcept(ns, instance -> false)).written()).hasSize(1);
  }

  @Test
  void emptyScope_inWhichAnyCleanupWouldSucceed_isRefused() {
    assertThatThrownBy(() -> admin().within(Scope.of())).hasMessageContaining("scope is empty");
    assertThatThrownBy(() -> as(cluster.admin()).within(Scope.of()))
        .hasMessageContaining("scope is empty");
  }

  @Test
  void builtIn_isLeftAloneEvenByForce() {
    Role view = Role.of(ObjectKey.clusterRole("view"));
    assertThat(
            failure(
                    admin()
                        .ownedBy(owner)
                        .withPolicy(policy -> policy.with(Adoption.FORCE))
                        .apply(Bundle.of(view)),
                    view)
                .reason())
        .isEqualTo(Reason.PROTECTED);
    assertThat(recorder.writes()).isEmpty();
  }

  @Test
  void ownerReference_letsTheGarbageCollectorTakeOnlyWhatLiesBesideTheOwner() {
    cluster.startControllers(Controller.GARBAGE_COLLECTION);
    String far = cluster.newNamespace();
    create(Account.of(ns, "parent"));
    ObjectKey parent = ObjectKey.account(ns, "parent");
    var reference =
        OwnerReference.toController(
            "v1", "ServiceAccount", "parent", find(parent).orElseThrow().uid());
    RbacApplier mine =
        admin().ownedBy(owner).withPolicy(policy -> policy.withOwnerReference(reference, ns));
    Bundle bundle = Bundle.of(reader(ns, "near"), reader(far, "far"));
    succeeds(mine.apply(bundle));
    assertIdempotent(mine, bundle);

    delete(parent);
    await(() -> names(ns).isEmpty(), "the garbage collector");
    assertThat(names(far)).containsExactly("far");
  }
}
