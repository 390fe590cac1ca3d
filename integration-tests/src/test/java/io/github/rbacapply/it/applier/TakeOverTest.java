package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static io.github.rbacapply.testkit.assertions.RbacAssertions.assertThatRequests;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.access.Identity;
import io.github.rbacapply.access.LeastRights;
import io.github.rbacapply.apply.Condition;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.json.MergePatch;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.ResourceKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.testkit.ApiRequest;
import io.github.rbacapply.testkit.Controller;
import io.github.rbacapply.testkit.RealCluster;
import io.github.rbacapply.testkit.RequestRecorder;
import io.kubernetes.client.openapi.ApiClient;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an operator's hand-written release left, and what the new one can say about it. */
@RealCluster(controllers = Controller.GARBAGE_COLLECTION)
class TakeOverTest extends MigrationTest {
  private static final Metadata OLD = Metadata.NONE.withLabel("instance", "one");

  private static OwnerReference plain(OwnerReference reference) {
    return new OwnerReference(
        reference.apiVersion(), reference.kind(), reference.name(), reference.uid(), false, false);
  }

  private static RbacApplier controlledBy(
      OwnerReference resource, String namespace, RbacApplier applier) {
    return applier.withPolicy(policy -> policy.withOwnerReference(resource, namespace));
  }

  @Test
  void accountWithAPlainReferenceToOurResource_isDeletedByDeleteAll() {
    OwnerReference resource = resource("agent");
    Account account = Account.of(ns, "app");
    create(account.withMetadata(referringTo(plain(resource))));
    RbacApplier mine = controlledBy(resource, ns, operator(account));

    succeeds(mine.apply(Bundle.of(account)));
    assertSilent(mine, Bundle.of(account));
    succeeds(mine.deleteAll());

    assertThat(find(account.key())).isEmpty();
  }

  @Test
  void referenceOnTheDesiredObject_isNotSetInAnotherNamespace() {
    OwnerReference resource = resource("agent");
    String other = cluster.newNamespace();
    Binding binding = binding(other, "b", "r", "ann").withMetadata(referringTo(resource));
    Bundle desired = Bundle.of(reader(other, "r", "pods"), binding);
    RbacApplier mine = controlledBy(resource, ns, operator(desired, Scope.of(other)));

    assertThat(succeeds(mine.apply(desired)).toString()).contains("No owner reference");
    collectGarbage();

    assertThat(stored(binding).metadata().ownerReferences()).isEmpty();
    assertIdempotent(mine, desired);
  }

  @ParameterizedTest
  @CsvSource({"networking.k8s.io/v1,Ingress", "networking.k8s.io/v1,NetworkPolicy", "v1,Endpoints"})
  void namespacedKindWithAnIrregularPlural_isNoClusterScopedOwner(String version, String kind) {
    var reference = OwnerReference.toController(version, kind, "any", "uid");
    assertThatThrownBy(() -> Policy.defaults().withClusterScopedOwnerReference(reference))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(kind);
  }

  @Test
  void defaultAccount_isReleased_withOthersPullSecrets() {
    Account account = Account.of(ns, "default").withImagePullSecrets(Set.of("ours"));
    RbacApplier mine = takingOver(operator(account));
    succeeds(mine.apply(Bundle.of(account)));
    patch(account.key(), "{\"imagePullSecrets\":[{\"name\":\"ours\"},{\"name\":\"theirs\"}]}");

    succeeds(mine.deleteAllIncluding(Bundle.of(account)));

    assertThat(((Account) current(account)).imagePullSecrets()).containsExactly("theirs");
    assertThat(current(account).metadata()).isEqualTo(Metadata.NONE);
  }

  @Test
  void defaultAccount_takenOver_losesTheReferenceOfTheOldRelease_atOnce() {
    OwnerReference resource = resource("agent");
    Account account = defaultAccount();
    RbacApplier mine = controlledBy(resource, ns, takingOver(operator(account)));
    patch(
        account.key(),
        MergePatch.between(
                find(account.key()).orElseThrow(), account.withMetadata(referringTo(resource)))
            .toString());
    assertThat(current(account).metadata().ownerReferences()).hasSize(1);

    succeeds(mine.apply(Bundle.of(account)));

    assertThat(current(account).metadata().ownerReferences()).isEmpty();
    assertSilent(mine, Bundle.of(account));
  }

  @Test
  void addOnsRole_withTheBootstrappingLabel_isUpdated() {
    Role old =
        Role.of(ObjectKey.clusterRole(ns), Rule.onResource("", "pods", "get"))
            .withMetadata(Metadata.NONE.withLabel("kubernetes.io/bootstrapping", "rbac-defaults"));
    Role next = old.withRules(List.of(Rule.onResource("", "pods", "get", "list")));
    Scope scope = Scope.of(ns).withClusterScoped();
    RbacApplier ownerless = as(userFor(Bundle.of(old), scope)).within(scope).build();

    succeeds(ownerless.apply(Bundle.of(old)));
    succeeds(ownerless.apply(Bundle.of(next)));

    assertThat(current(next)).isEqualTo(next);
    succeeds(ownerless.ownedBy(owner).deleteAllIncluding(Bundle.of(next)));
    assertThat(find(next.key())).isEmpty();
  }

  @Test
  void resourceDeletedDuringTheUpgrade_losesItsGrant_onlyIfItsObjectsAreNamed() {
    Bundle old =
        Bundle.of(
            Role.of(ObjectKey.clusterRole(ns), Rule.onResource("", "pods", "get")),
            Binding.of(
                ObjectKey.clusterRoleBinding(ns), RoleRef.clusterRole(ns), Subject.user(ns)));
    old.objects().forEach(this::create);
    Account others = Account.of(ns, "others");
    Bundle named = old.plus(Bundle.of(others, Account.of(ns, "never-made")));
    RbacApplier mine = operator(named, Scope.of(ns).withClusterScoped());
    succeeds(mine.ownedBy(Owner.of(ns, "two")).apply(Bundle.of(others)));

    succeeds(mine.deleteAll());
    assertAccess(Identity.ofUser(ns), "pods", ns, true);

    succeeds(mine.deleteAllIncluding(named));
    assertAccess(Identity.ofUser(ns), "pods", ns, false);
    assertThat(uids(named)).containsOnlyKeys(others.key());
    assertThatRequests(recorder).wereNeverForbidden();
  }

  @Test
  void namedObjectOutsideTheScope_failsTheCleanup() {
    Binding outside = binding(cluster.newNamespace(), "b", "r", "ann");
    create(outside);

    Report report = operator(Account.of(ns, "app")).deleteAllIncluding(Bundle.of(outside));

    assertThat(failure(report, outside).reason()).isEqualTo(Reason.OUT_OF_SCOPE);
    assertThatRequests(recorder).stayedWithin(Scope.of(ns));
  }

  @Test
  void byLabels_takesWhatIsDesired_prunesTheRest_andLeavesOtherInstances() {
    Role kept = reader(ns, "r", "pods");
    Role stale = reader(ns, "stale", "pods").withMetadata(OLD);
    Role neighbours = reader(ns, "two", "pods").withMetadata(OLD.withLabel("instance", "two"));
    Role held = reader(ns, "held", "pods").withMetadata(OLD);
    create(kept.withMetadata(OLD), stale, neighbours);
    Bundle desired = Bundle.of(kept);
    Map<ObjectKey, String> before = uids(desired);
    RbacApplier plain = operator(kept, stale, neighbours, held);
    succeeds(plain.ownedBy(Owner.of(ns, "three")).apply(Bundle.of(held)));
    RbacApplier mine =
        plain.withPolicy(policy -> policy.takingOver(Selector.of("instance", "one")));

    succeeds(mine.apply(desired));

    assertThat(names(ns)).containsExactly("held", "r", "two");
    assertThat(uids(desired)).isEqualTo(before);
    assertIdempotent(mine, desired);
    succeeds(plain.deleteAll());
    assertThat(names(ns)).containsExactly("held", "two");
  }

  @Test
  void byLabels_withInformers_isSilent_yetSeesWhatTheOldReleaseMakesLater() {
    Account kept = Account.of(ns, "app").withMetadata(OLD);
    Account late = Account.of(ns, "late").withMetadata(OLD);
    create(kept);
    Scope scope = Scope.of(ns);
    Bundle desired = Bundle.of(kept);
    ApiClient user = watcherFor(Bundle.of(kept, late), scope);
    try (var informers = Transport.inform(cluster, user, scope, changed -> {})) {
      RbacApplier mine =
          as(user)
              .within(scope)
              .informers(informers)
              .build()
              .ownedBy(owner)
              .withPolicy(policy -> policy.takingOver(Selector.of("instance", "one")));
      await(() -> sendsNothing(mine, desired), "an apply without requests");

      create(late);
      await(() -> !succeeds(mine.apply(desired)).written().isEmpty(), "the prune");

      assertThat(names(ns)).containsExactly("app");
      await(() -> sendsNothing(mine, desired), "an apply without requests");
    }
  }

  @Test
  @DependsOnTransport
  void rightsOnAccountsAlone_areEnough_andNeverDeniedIfTheScopeSaysSo() {
    Bundle desired = Bundle.of(Account.of(ns, ns));
    Scope scope = Scope.all().limitedTo(Kind.SERVICE_ACCOUNT);
    assertThat(
            LeastRights.toApply(desired, scope)
                .grantedTo(Subject.user("any"), "any")
                .objects(Role.class))
        .flatMap(Role::rules)
        .isNotEmpty()
        .allMatch(rule -> rule.resources().equals(Set.of("serviceaccounts")));
    ApiClient user = watcherFor(desired, scope);
    var all = new RequestRecorder();

    try (var informers = Transport.inform(cluster, all.wrap(user), scope, changed -> {})) {
      RbacApplier mine =
          as(all.wrap(user)).within(scope).informers(informers).build().ownedBy(owner);
      await(() -> sendsNothing(mine, desired), "an apply without requests");
      assertThat(names(ns)).containsExactly(ns);
      succeeds(mine.within(Scope.of(ns)).deleteAll());
      succeeds(mine.sweepAllExcept(ns, instance -> false));
    }

    assertThat(names(ns)).isEmpty();
    assertThatRequests(all).wereNeverForbidden().stayedWithin(scope);
    assertThat(all.requests()).extracting(ApiRequest::verb).contains("watch", "create", "delete");
    assertThat(succeeds(as(user).build().ownedBy(owner).deleteAll()).notes())
        .singleElement()
        .asString()
        .contains("were not searched");
  }

  @Test
  void rightsOnRoleBindingsAlone_areEnoughToReplaceOne() {
    create(reader(ns, "old", "pods"), reader(ns, "new", "pods"));
    Bundle old = Bundle.of(binding(ns, "b", "old", "ann"));
    Bundle next = Bundle.of(binding(ns, "b", "new", "ann"));
    Scope scope = Scope.of(ns).limitedTo(Kind.ROLE_BINDING);
    succeeds(operator(old, scope).apply(old));
    RbacApplier mine = operator(next, scope);

    succeeds(mine.apply(next));
    succeeds(mine.deleteAll());

    assertThatRequests(recorder).wereNeverForbidden().stayedWithin(scope);
    assertThat(recorder.requests()).extracting(ApiRequest::resource).doesNotContain("roles");
  }

  @Test
  void twoKindsOfResourceWithOneName_leaveEachOtherAlone() {
    Account first = Account.of(ns, "first");
    Account second = Account.of(ns, "second");
    RbacApplier operator = operator(first, second);
    RbacApplier agent = operator.ownedBy(ownerFor("Agent"));

    succeeds(agent.apply(Bundle.of(first)));
    succeeds(operator.ownedBy(ownerFor("Collector")).apply(Bundle.of(second)));

    assertSilent(agent, Bundle.of(first));
    succeeds(agent.deleteAll());
    assertThat(names(ns)).containsExactly("second");
  }

  @Test
  void newOwner_keepsWhatItsFormerSelfHeld_andPrunesTheRest() {
    Account adopted = Account.of(ns, "adopted");
    create(adopted);
    Bundle next = Bundle.of(adopted, reader(ns, "r", "pods"), binding(ns, "b", "r", "ann"));
    Bundle old = next.plus(Bundle.of(Account.of(ns, "stale")));
    RbacApplier former = operator(old, Scope.of(ns));
    succeeds(former.apply(old));
    Map<ObjectKey, String> before = uids(next);
    RbacApplier renamed = former.ownedBy(ownerFor("Agent"));
    RbacApplier mine = renamed.withPolicy(policy -> policy.formerlyOwnedBy(owner));

    succeeds(mine.apply(next));

    assertThat(uids(old)).isEqualTo(before);
    assertIdempotent(mine, next);
    assertThat(succeeds(former.deleteAll()).written()).isEmpty();
    succeeds(renamed.deleteAll());
    assertThat(state(ns)).containsExactly(adopted);
  }

  @Test
  @DependsOnTransport
  void fieldManager_namesCreatesAndUpdates() {
    Account account = Account.of(ns, "app");
    RbacApplier mine =
        as(userFor(Bundle.of(account), Scope.of(ns)))
            .within(Scope.of(ns))
            .fieldManager("my operator/v1+&")
            .build();

    succeeds(mine.apply(Bundle.of(account.withMetadata(OLD))));
    succeeds(mine.apply(Bundle.of(account.withAutomountToken(false))));

    assertThat(Json.objects(rawMetadata(account).orElseThrow(), "managedFields"))
        .extracting(entry -> Json.string(entry, "manager"))
        .containsOnly("my operator/v1+&");
  }

  @Test
  void createOnlyObjects_areMadeOnce_andOnlyThoseWeMadeAreDeleted() {
    Role made = reader(ns, "made", "pods");
    Role found = reader(ns, "found", "secrets");
    create(found);
    Bundle desired = Bundle.of(made, reader(ns, "found", "pods"));
    RbacApplier mine =
        takingOver(operator(desired, Scope.of(ns)))
            .withPolicy(policy -> policy.creatingOnly(Set.of(made.key(), found.key())));

    succeeds(mine.apply(desired));
    assertThat(names(ns)).containsExactly("found", "made");
    patch(made.key(), "{\"rules\":null}");

    assertIdempotent(mine, desired);
    succeeds(mine.deleteAll());
    assertThat(state(ns)).containsExactly(found);
  }

  @Test
  void invalidSubject_givesAFalseCondition_andWritesNothing() {
    RbacApplier mine = operator(binding(ns, "b", "r", "ann"));

    assertThatThrownBy(
            () ->
                mine.apply(
                    Bundle.of(
                        binding(ns, "b", "r", "")
                            .withSubjects(Set.of(Subject.account(ns, "Not A Name"))))))
        .isInstanceOfSatisfying(
            InvalidInputException.class,
            refusal -> {
              Condition condition = Condition.ofInvalidInput(refusal);
              assertThat(condition.status()).isEqualTo("False");
              assertThat(condition.reason()).isEqualTo("InvalidInput");
              assertThat(condition.message()).contains("Not A Name");
            });
    assertThat(recorder.requests()).isEmpty();
  }

  private Owner ownerFor(String kind) {
    return Owner.forResource(ns, new ResourceKey("example.com", kind, ns, "main"));
  }

  private boolean sendsNothing(RbacApplier applier, Bundle desired) {
    recorder.clear();
    succeeds(applier.apply(desired));
    return recorder.requests().isEmpty();
  }
}
