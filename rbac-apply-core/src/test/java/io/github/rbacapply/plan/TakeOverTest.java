package io.github.rbacapply.plan;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static io.github.rbacapply.fixtures.Rbac.users;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.json.ListPage;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Adoption;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Merge;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.Removal;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.ResourceKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.record.ReservedKeys;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An operator moves onto the library, with what its earlier release left in the cluster. */
class TakeOverTest {
  private static final Owner US = Owner.of("op", "one");
  private static final Policy OWNED = Policy.defaults().ownedBy(US);
  private static final Policy TAKING = OWNED.with(Adoption.TAKE_OVER);
  private static final Policy RIVAL = Policy.defaults().ownedBy(Owner.of("rival"));
  private static final Metadata APP = Metadata.NONE.withLabel("app", "one");
  private static final Metadata HELM =
      APP.withLabel("app.kubernetes.io/managed-by", "Helm")
          .withAnnotation("meta.helm.sh/release-name", "demo")
          .withAnnotation("meta.helm.sh/release-namespace", "ns");
  private static final Binding B = binding("ns", "b", "r", "ann");
  private static final Account DEFAULT = Account.of("ns", "default");

  private final Simulation cluster = new Simulation();

  private void install(RbacObject... objects) {
    Stream.of(objects).forEach(object -> cluster.objects.put(object.key(), Stored.of(object)));
  }

  private List<String> apply(Policy policy, RbacObject... objects) {
    return cluster.apply(Bundle.of(objects), policy).writes();
  }

  private List<RbacObject> deleteAll(Policy policy, RbacObject... named) {
    return cluster.run(ReconcileRequest.deleteAll(policy, Bundle.of(named)), 99).state();
  }

  static Stream<Metadata> earlierInstallations() {
    var controller = OwnerReference.toController("apps/v1", "Deployment", "old", "u1");
    return Stream.of(Metadata.NONE, HELM, new Metadata(Map.of(), Map.of(), Set.of(controller)));
  }

  @ParameterizedTest
  @MethodSource("earlierInstallations")
  void takenOver_inPlace_forGood_andDeletedAtTheEnd(Metadata found) {
    install(B.withMetadata(found));
    assertThat(apply(TAKING, B)).containsExactly("Patch b");
    assertThat(cluster.plan.changes().get(0).adopts()).isTrue();
    assertThat(cluster.state().get(0).metadata().ownerReferences())
        .hasSameSizeAs(found.ownerReferences());
    for (Policy policy : List.of(TAKING, OWNED)) {
      assertThat(cluster.apply(Bundle.of(B), policy).plan.isConverged()).isTrue();
    }
    assertThat(deleteAll(OWNED)).isEmpty();
  }

  @Test
  void helmsMarks_giveWayToKeep() {
    install(B.withMetadata(HELM));
    apply(TAKING, B);
    assertThat(ReservedKeys.strip(cluster.state().get(0).metadata()))
        .isEqualTo(APP.withAnnotation("helm.sh/resource-policy", "keep"));
  }

  @Test
  void whatWasOnlyAdopted_canStillBeTakenOver() {
    install(B);
    apply(OWNED, B);
    assertThat(apply(TAKING, B)).containsExactly("Patch b");
    assertThat(deleteAll(OWNED)).isEmpty();
  }

  @Test
  void anotherOwnersObject_isNeverTakenOrDeleted() {
    apply(RIVAL, B.withMetadata(APP));
    Policy selecting = TAKING.takingOver(Selector.of("app", "one"));
    assertThat(apply(selecting, B)).isEmpty();
    assertThat(deleteAll(selecting, B)).hasSize(1);
    assertThat(cluster.plan.changes().get(0).notes())
        .singleElement()
        .asString()
        .contains("another owner holds it");
  }

  @Test
  void byLabels_prunesWhatMatchesAndIsNotDesired_exceptWhatIsProtected() {
    Metadata frozen = APP.withAnnotation("rbac.authorization.kubernetes.io/autoupdate", "false");
    install(
        B.withMetadata(HELM),
        reader("ns", "old").withMetadata(HELM),
        reader("ns", "frozen").withMetadata(frozen),
        reader("ns", "other"),
        DEFAULT.withMetadata(APP));
    Policy selecting = OWNED.takingOver(Selector.of("app", "one"));

    assertThat(cluster.run(ReconcileRequest.sweep(selecting, "op", instance -> false), 99).writes())
        .isEmpty();
    assertThat(apply(selecting, B)).containsExactly("Patch b", "Delete old");
    assertThat(apply(selecting, B)).isEmpty();
    assertThat(deleteAll(selecting))
        .extracting(left -> left.key().name())
        .containsExactly("default", "frozen", "other");
  }

  @Test
  void byLabels_leavesTheCallersOwnAccess_unlessItsRemovalIsAllowed() {
    install(
        binding("ns", "own", "old", "operator").withMetadata(APP),
        reader("ns", "old").withMetadata(APP),
        reader("ns", "unused").withMetadata(APP));
    Policy selecting = OWNED.takingOver(Selector.of("app", "one"));

    assertThat(apply(selecting, B)).containsExactly("Create b", "Delete unused");
    assertThat(apply(selecting.allowing(Removal.OF_OWN_ACCESS), B))
        .containsExactlyInAnyOrder("Delete own", "Delete old");
  }

  @Test
  void roleThatMayLetTheCallerCleanUp_staysIfItsBindingsCannotBeListed() {
    Role managing =
        Role.of(ObjectKey.role("ns", "managing"))
            .withRules(List.of(Rule.onResource(Kind.RBAC_GROUP, "roles", "delete")));
    apply(OWNED, managing, B);
    cluster.interference =
        step ->
            step instanceof Step.Survey
                ? new StepResult.Surveyed(
                    List.of(),
                    List.of(),
                    List.of(Simulation.failed(Reason.UNAVAILABLE, 503).failure()))
                : null;

    assertThat(deleteAll(OWNED)).extracting(RbacObject::key).containsExactly(managing.key());
  }

  @Test
  void selectorThatCouldMatchAnything_isRefused() {
    var without = new Selector.Requirement("app", "NotIn", Set.of("x"));
    for (Selector selector :
        List.of(new Selector(Map.of(), Set.of()), new Selector(Map.of(), Set.of(without)))) {
      assertThatThrownBy(() -> OWNED.takingOver(selector))
          .hasMessageContaining("would match strangers' objects");
    }
    assertThatThrownBy(() -> apply(Policy.defaults().with(Adoption.TAKE_OVER), B))
        .hasMessageContaining("needs an owner");
  }

  @Test
  void namedObjects_goThoughNeverApplied() {
    Account secretive = DEFAULT.withImagePullSecrets(List.of("ours"));
    install(
        B.withMetadata(HELM),
        reader("ns", "other"),
        DEFAULT.withImagePullSecrets(List.of("ours", "theirs")));
    assertThat(deleteAll(OWNED, B, secretive, reader("ns", "absent")))
        .containsExactly(DEFAULT.withImagePullSecrets(List.of("theirs")), reader("ns", "other"));
    deleteAll(OWNED, B, secretive);
    assertThat(cluster.writes()).isEmpty();
  }

  @Test
  void sharedBinding_eachInstanceTakesOverOrRemovesItsOwnSubjects() {
    install(binding("ns", "b", "r", "ann bo cy admin"));
    Policy one = TAKING.with(SubjectMode.SHARED);
    Policy two = one.ownedBy(Owner.of("op", "two"));
    apply(one, B);
    apply(two, B.withSubjects(users("bo")));
    deleteAll(one.ownedBy(Owner.of("op", "three")), B.withSubjects(users("cy")));
    deleteAll(one);
    assertThat(deleteAll(two)).containsExactly(B.withSubjects(users("admin")));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void defaultAccount_isNeverDeleted_norGivenAnOwnerReference(boolean exists) {
    if (exists) {
      install(DEFAULT);
    }
    Policy policy =
        TAKING
            .allowing(Removal.OF_ADOPTED_OBJECTS)
            .withOwnerReference(OwnerReference.toController("x.io/v1", "App", "one", "u"), "ns");
    apply(policy, DEFAULT.withImagePullSecrets(List.of("ours")));
    assertThat(cluster.state().get(0).metadata().ownerReferences()).isEmpty();
    assertThat(deleteAll(policy)).containsExactly(DEFAULT);
  }

  @Test
  void newOwner_takesOnAndPrunesWhatItsFormerSelfHeld() {
    apply(OWNED, B.withMetadata(APP), reader("ns", "old"));
    Policy renamed =
        Policy.defaults()
            .ownedBy(Owner.forResource("op", new ResourceKey("x.io", "App", "ns", "one")))
            .formerlyOwnedBy(US);
    assertThat(apply(renamed, B)).containsExactly("Patch b", "Delete old");
    assertThat(cluster.state())
        .containsExactly(Merge.object(B, null, renamed).after().orElseThrow());
    assertThat(renamed.ownedBy(Owner.of("op", "other")).formerOwner()).isEmpty();
  }

  @Test
  void createOnly_isMadeOnce_leftAlone_andPrunedOnlyIfWeMadeIt() {
    Role theirs = reader("ns", "theirs", "pods").withMetadata(HELM);
    install(theirs);
    Policy once = OWNED.creatingOnly(List.of(B.key(), theirs.key()));
    assertThat(apply(once, B, reader("ns", "theirs"))).containsExactly("Create b");
    assertThat(apply(once, binding("ns", "b", "other", "bo"), reader("ns", "theirs"))).isEmpty();
    assertThat(cluster.plan.isConverged()).isTrue();

    Policy renamed = once.ownedBy(Owner.of("op", "new"));
    assertThat(apply(renamed.formerlyOwnedBy(US), B.withSubjects(users("bo"))))
        .containsExactly("Patch b");
    assertThat(((Binding) cluster.objects.get(B.key()).object()).subjects())
        .isEqualTo(B.subjects());
    assertThat(deleteAll(renamed)).containsExactly(theirs);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "an add-on's role, ClusterRole, addon-dns, true, UPDATE",
    "not labelled so by us, ClusterRole, addon-dns, false, REFUSE",
    "a role that Kubernetes ships, ClusterRole, view, true, REFUSE",
    "a binding that it ships, ClusterRoleBinding, cluster-admin, true, REFUSE"
  })
  void bootstrappingLabel_protectsWhatKubernetesShips(
      String name, String kind, String object, boolean declared, Action action) {
    Metadata label = Metadata.NONE.withLabel("kubernetes.io/bootstrapping", "rbac-defaults");
    RbacObject bare =
        kind.equals("ClusterRole")
            ? Role.of(ObjectKey.clusterRole(object))
            : Binding.of(ObjectKey.clusterRoleBinding(object), RoleRef.clusterRole(object));
    RbacObject desired =
        bare.withMetadata((declared ? label : Metadata.NONE).withLabel("new", "label"));
    assertThat(Merge.object(desired, Stored.of(bare.withMetadata(label)), TAKING).action())
        .isEqualTo(action);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Flux | "labels": {"kustomize.toolkit.fluxcd.io/name": "apps"}
      Argo CD | "annotations": {"argocd.argoproj.io/tracking-id": "apps"}
      Argo CD | "managedFields": [{"manager": "argocd-controller", "operation": "Apply"}]
      the server-side applier "fabric8" | "managedFields": [{"manager": "fabric8", "operation": "Apply", "fieldsV1": {}}]
      """)
  void anotherToolsObject_isRefused_andWarnedOfWhenForced(String tool, String metadata) {
    String list =
        """
        {"kind": "RoleBindingList", "items": [{"metadata": {"namespace": "ns", "name": "b", %s},
          "roleRef": {"kind": "Role", "name": "r"}, "subjects": [{"kind": "User", "name": "platform"}]}]}""";
    List<Stored> actual = ListPage.read(Kind.ROLE_BINDING, list.formatted(metadata)).items();

    assertThat(Merge.object(B, actual.get(0), OWNED.with(Adoption.FORCE)).notes())
        .singleElement()
        .asString()
        .contains("managed by " + tool);
    Change refused =
        Planner.plan(Bundle.of(B), actual, OWNED.with(Adoption.UNMANAGED)).changes().get(0);
    assertThat(refused.refusal().orElseThrow().message()).contains(" by " + tool);
    assertThat(refused.after()).isEqualTo(refused.before());
  }

  @Test
  void helmsObject_isNotOfferedForSharing_andSharingItWarns() {
    Stored found = Stored.of(B.withMetadata(HELM));
    assertThat(Merge.object(B, found, OWNED).refusal().orElseThrow().message())
        .contains("Adoption.TAKE_OVER")
        .doesNotContain("shared");
    assertThat(Merge.object(B, found, OWNED.with(SubjectMode.SHARED)).notes())
        .singleElement()
        .asString()
        .contains("Helm release \"demo\"");
  }
}
