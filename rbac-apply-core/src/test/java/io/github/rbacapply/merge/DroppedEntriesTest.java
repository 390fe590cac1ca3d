package io.github.rbacapply.merge;

import static io.github.rbacapply.fixtures.Rbac.applied;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.ResourceKey;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.plan.Planner;
import io.github.rbacapply.record.ReservedKeys;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What an owner declares and then drops is withdrawn, though it was there before the owner. */
class DroppedEntriesTest {
  private static final Policy ONE = Policy.defaults().ownedBy(Owner.of("op", "one"));
  private static final Account BARE = Account.of("ns", "app");
  private static final OwnerReference PLAIN =
      new OwnerReference("x.io/v1", "App", "one", "u1", false, false);

  private static RbacObject released(RbacObject actual, Policy policy) {
    return Planner.plan(Bundle.of(), List.of(Stored.of(actual)), policy).after().get(0);
  }

  private static RbacObject unmarked(RbacObject object) {
    return object.withMetadata(ReservedKeys.strip(object.metadata()));
  }

  static Stream<Account> everyField() {
    return Stream.of(
        BARE.withMetadata(Metadata.NONE.withLabel("k", "v")),
        BARE.withMetadata(Metadata.NONE.withAnnotation("eks.amazonaws.com/role-arn", "admin")),
        BARE.withMetadata(new Metadata(Map.of(), Map.of(), Set.of(PLAIN))),
        BARE.withImagePullSecrets(List.of("old-registry")),
        new Account(BARE.key(), Metadata.NONE, null, Set.of("token"), Set.of()),
        BARE.withAutomountToken(true));
  }

  @ParameterizedTest
  @MethodSource("everyField")
  void declaredThenDropped_goes_adoptedOrCreated(Account declared) {
    for (RbacObject found : Arrays.asList(declared, null)) {
      RbacObject ours = applied(declared, found, ONE);
      assertThat(applied(declared, ours, ONE)).isEqualTo(ours);
      assertThat(unmarked(applied(BARE, ours, ONE))).isEqualTo(BARE);
    }
  }

  @ParameterizedTest
  @MethodSource("everyField")
  void onRelease_whatWasThereStays_andWhatWasAddedGoes(Account declared) {
    assertThat(released(applied(declared, declared, ONE), ONE)).isEqualTo(declared);
    assertThat(released(applied(declared, BARE, ONE), ONE)).isEqualTo(BARE);
  }

  @ParameterizedTest
  @MethodSource("everyField")
  void neverDeclared_stays(Account foreign) {
    assertThat(unmarked(applied(BARE, applied(BARE, foreign, ONE), ONE))).isEqualTo(foreign);
  }

  @Test
  void twoOwnersDeclareIt_itGoesWithTheSecondDrop_andOutlivesBothReleases() {
    Account declared = BARE.withImagePullSecrets(List.of("registry"));
    Policy one = ONE.with(SubjectMode.SHARED);
    Policy two = one.ownedBy(Owner.of("op", "two"));
    RbacObject both = applied(declared, applied(declared, declared, one), two);

    assertThat(unmarked(applied(BARE, both, one))).isEqualTo(declared);
    assertThat(unmarked(applied(BARE, applied(BARE, both, one), two))).isEqualTo(BARE);
    assertThat(released(released(both, one), two)).isEqualTo(declared);
  }

  @Test
  void plainReferenceToOurResourceAndASibling_isLeftAsItIs_alsoOnRelease() {
    var sibling = new OwnerReference("x.io/v1", "App", "two", "u2", false, false);
    Account found = BARE.withMetadata(new Metadata(Map.of(), Map.of(), Set.of(PLAIN, sibling)));
    Policy policy =
        ONE.withOwnerReference(OwnerReference.toController("x.io/v1", "App", "one", "u1"), "ns");
    assertThat(released(applied(BARE, found, policy), policy)).isEqualTo(found);
  }

  @Test
  void referenceOnTheModel_isNotSetOutsideTheNamespaceOfTheOwnersResource() {
    Policy policy =
        Policy.defaults()
            .ownedBy(Owner.forResource("op", new ResourceKey("x.io", "App", "ns", "one")));
    Metadata referring = new Metadata(Map.of(), Map.of(), Set.of(PLAIN));
    assertThat(
            applied(Account.of("far", "app").withMetadata(referring), null, policy)
                .metadata()
                .ownerReferences())
        .isEmpty();
    assertThat(applied(BARE.withMetadata(referring), null, policy).metadata().ownerReferences())
        .containsExactly(PLAIN);
  }

  @Test
  void objectRecordedAsAdopted_isDeletedIfItRefersToOurResource() {
    RbacObject adopted =
        applied(BARE, BARE.withMetadata(new Metadata(Map.of(), Map.of(), Set.of(PLAIN))), ONE);
    List<Stored> actual = List.of(Stored.of(adopted));
    assertThat(Planner.plan(Bundle.of(), actual, ONE).after()).hasSize(1);
    assertThat(Planner.plan(Bundle.of(), actual, ONE.withOwnerReference(PLAIN, "ns")).after())
        .isEmpty();
  }

  @Test
  void referenceOnTheModelAndInThePolicy_isNotSetInAnotherNamespace() {
    Account far =
        Account.of("far", "app").withMetadata(new Metadata(Map.of(), Map.of(), Set.of(PLAIN)));
    Change change = Merge.object(far, null, ONE.withOwnerReference(PLAIN, "ns"));
    assertThat(change.after().orElseThrow().metadata().ownerReferences()).isEmpty();
    assertThat(change.notes()).singleElement().asString().startsWith("No owner reference");
  }

  @Test
  void referenceThatIsWithheldButThereAlready_isSaidToStay() {
    Account far = Account.of("far", "app");
    Account found = far.withMetadata(new Metadata(Map.of(), Map.of(), Set.of(PLAIN)));
    Change change = Merge.object(far, Stored.of(found), ONE.withOwnerReference(PLAIN, "ns"));
    assertThat(change.after().orElseThrow().metadata().ownerReferences()).containsExactly(PLAIN);
    assertThat(change.notes()).singleElement().asString().endsWith("The one that it has stays.");
  }

  @ParameterizedTest
  @CsvSource({
    "networking.k8s.io/v1,Ingress",
    "networking.k8s.io/v1,NetworkPolicy",
    "v1,Endpoints",
    "storage.k8s.io/v1,CSIStorageCapacity"
  })
  void namespacedKindWithAnOddPlural_isNoClusterScopedOwner(String apiVersion, String kind) {
    assertThatThrownBy(
            () ->
                ONE.withClusterScopedOwnerReference(
                    OwnerReference.toController(apiVersion, kind, "x", "u")))
        .hasMessageContaining("is namespaced");
  }
}
