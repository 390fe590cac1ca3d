package io.github.rbacapply.merge;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static io.github.rbacapply.fixtures.Rbac.users;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.plan.Planner;
import io.github.rbacapply.record.ReservedKeys;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OwnershipTest {
  private static final Policy ONE = Policy.defaults().ownedBy(Owner.of("op", "one"));
  private static final Policy TWO = Policy.defaults().ownedBy(Owner.of("op", "two"));
  private static final OwnerReference APP =
      OwnerReference.toController("x.io/v1", "App", "one", "u1");

  private static Binding viewers(String users) {
    return binding("ns", "b", "view", users);
  }

  private static Policy shared(Policy policy) {
    return policy.with(SubjectMode.SHARED);
  }

  private static Change merge(RbacObject desired, RbacObject actual, Policy policy) {
    return Merge.object(desired, actual == null ? null : Stored.of(actual), policy);
  }

  private static RbacObject applied(RbacObject desired, RbacObject actual, Policy policy) {
    Change change = merge(desired, actual, policy);
    assertThat(change.refusal()).isEmpty();
    return change.after().orElseThrow();
  }

  private static Change prune(RbacObject actual, Policy policy) {
    return Iterables.getOnlyElement(
        Planner.plan(Bundle.of(), List.of(Stored.of(actual)), policy).changes());
  }

  private static Set<Subject> subjects(RbacObject object) {
    return Set.copyOf(((Binding) object).subjects());
  }

  private static RbacObject annotated(RbacObject object, String key, String value) {
    return object.withMetadata(object.metadata().withAnnotation(key, value));
  }

  private static RbacObject existing(String holder) {
    RbacObject plain = viewers("old");
    RbacObject ours = applied(plain, null, ONE);
    return switch (holder) {
      case "nobody" -> plain;
      case "us" -> ours;
      case "rival" -> applied(plain, null, TWO);
      case "helm" -> annotated(plain, "meta.helm.sh/release-name", "chart");
      case "helm label" ->
          plain.withMetadata(Metadata.NONE.withLabel("app.kubernetes.io/managed-by", "Helm"));
      case "controller" -> plain.withMetadata(new Metadata(Map.of(), Map.of(), Set.of(APP)));
      case "built in" ->
          ours.withMetadata(
              ours.metadata().withLabel("kubernetes.io/bootstrapping", "rbac-defaults"));
      case "no autoupdate" ->
          annotated(ours, "rbac.authorization.kubernetes.io/autoupdate", "false");
      case "copied" ->
          applied(binding("ns", "original", "view", "old"), null, ONE).withKey(plain.key());
      case "damaged" -> annotated(ours, ReservedKeys.OWNERSHIP, "{\"version\":1,");
      case "newer" -> annotated(ours, ReservedKeys.OWNERSHIP, "{\"version\":2}");
      case "label only" ->
          ours.withMetadata(new Metadata(ours.metadata().labels(), Map.of(), Set.of()));
      default -> throw new AssertionError(holder);
    };
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # held by     | never             | unowned           | force             | message names
      us            | merged            | merged            | merged            |
      nobody        | CONFLICT          | CONFLICT          | adopted           | is not ours
      helm label    | CONFLICT          | CONFLICT          | adopted           | is not ours
      copied        | CONFLICT          | CONFLICT          | adopted           | is not ours
      rival         | CONFLICT          | CONFLICT          | adopted           | owner op/two
      helm          | CONFLICT          | CONFLICT          | adopted           | Helm release "chart"
      controller    | CONFLICT          | CONFLICT          | adopted           | controller App "one"
      damaged       | UNREADABLE_RECORD | UNREADABLE_RECORD | adopted           | is damaged
      newer         | UNREADABLE_RECORD | UNREADABLE_RECORD | UNREADABLE_RECORD | a later release
      built in      | PROTECTED         | PROTECTED         | PROTECTED         | built into Kubernetes
      no autoupdate | PROTECTED         | PROTECTED         | PROTECTED         | autoupdate
      """)
  void adoption(String holder, String never, String unowned, String force, String named) {
    Map.of(Adoption.NEVER, never, Adoption.UNOWNED, unowned, Adoption.FORCE, force)
        .forEach(
            (adoption, expected) -> {
              Change change = merge(viewers("new"), existing(holder), ONE.with(adoption));
              assertThat(
                      change
                          .refusal()
                          .map(refusal -> refusal.reason().name())
                          .orElse(change.adopts() ? "adopted" : "merged"))
                  .as("%s", adoption)
                  .isEqualTo(expected);
              assertThat(subjects(change.after().orElseThrow()))
                  .isEqualTo(users(change.refusal().isPresent() ? "old" : "new"));
              change.refusal().ifPresent(refusal -> assertThat(refusal.message()).contains(named));
            });
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "us,DELETE",
    "built in,RETAIN",
    "no autoupdate,RETAIN",
    "copied,RETAIN",
    "label only,RETAIN",
    "damaged,RETAIN",
    "newer,RETAIN"
  })
  void prune_deletesOnlyOnASoundRecord(String holder, Action action) {
    assertThat(prune(existing(holder), ONE.allowing(Removal.OF_ADOPTED_OBJECTS)).action())
        .isEqualTo(action);
  }

  @Test
  void emptyBundle_prunesLikeAnyOther() {
    Plan plan = Planner.plan(Bundle.of(), List.of(Stored.of(existing("us"))), ONE);
    assertThat(plan.changes()).extracting(Change::action).containsExactly(Action.DELETE);
  }

  @Test
  void adopted_losesOurPartsAndIsDeletedOnlyOnRequest() {
    Metadata theirs = Metadata.NONE.withLabel("was", "there");
    RbacObject adopted =
        applied(
            viewers("ann").withMetadata(theirs.withLabel("we", "added")),
            viewers("ann").withMetadata(theirs),
            ONE);
    assertThat(prune(((Binding) adopted).withSubjects(users("ann hand")), ONE).after())
        .contains(viewers("hand").withMetadata(theirs));
    assertThat(prune(adopted, ONE.allowing(Removal.OF_ADOPTED_OBJECTS)).action())
        .isEqualTo(Action.DELETE);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 20_000})
  void takenOverByHelm_isReleasedAndKeepsHelmsSubjects(int count) {
    Binding ours =
        (Binding)
            applied(
                viewers("")
                    .withSubjects(
                        IntStream.range(0, count).mapToObj(i -> Subject.user("u" + i)).toList()),
                null,
                ONE);
    RbacObject helms =
        annotated(
            ours.withSubjects(Sets.union(ours.subjects(), users("helm"))),
            "meta.helm.sh/release-name",
            "chart");
    assertThat(prune(helms, ONE).action()).isEqualTo(Action.RELEASE);
    assertThat(prune(helms, ONE).removedSubjects()).doesNotContain(Subject.user("helm"));
    assertThat(subjects(applied(viewers("ann"), helms, shared(ONE))))
        .contains(Subject.user("helm"));
  }

  @Test
  void bootstrappingLabelThatWeSet_doesNotLockUsOut() {
    Metadata copied = Metadata.NONE.withLabel("kubernetes.io/bootstrapping", "rbac-defaults");
    RbacObject created = applied(viewers("ann").withMetadata(copied), null, ONE);
    assertThat(subjects(applied(viewers("bo").withMetadata(copied), created, ONE)))
        .isEqualTo(users("bo"));
    assertThat(prune(created, ONE).action()).isEqualTo(Action.DELETE);
  }

  @Test
  void managersOwnObjects_areNeverThoseOfAGoneInstance() {
    RbacObject common = applied(viewers("ann"), null, Policy.defaults().ownedBy(Owner.of("op")));
    assertThat(merge(viewers("bo"), common, ONE.withLiveInstances(any -> false)).action())
        .isEqualTo(Action.REFUSE);
  }

  @Test
  void sharedRole_isOverwrittenOnRequestAndKeepsItsOwners() {
    RbacObject both =
        applied(
            reader("ns", "r", "pods"),
            applied(reader("ns", "r", "pods"), null, shared(ONE)),
            shared(TWO));
    RbacObject upgraded =
        applied(reader("ns", "r", "services"), both, shared(ONE).with(SharedChange.OVERWRITE));
    assertThat(merge(reader("ns", "r", "services"), upgraded, shared(TWO)).action())
        .isEqualTo(Action.NONE);
  }

  @Test
  void ownerReference_withAnUnsetNamespace_isNotTakenForClusterScoped() {
    assertThatThrownBy(() -> ONE.withOwnerReference(APP, ""))
        .hasMessageContaining("not a namespace's name");
  }

  @Test
  void ownerReference_neverLetsTheCollectorTakeWhatOthersHave() {
    Policy referring = ONE.withOwnerReference(APP, "ns");
    RbacObject joined =
        applied(viewers("bo"), applied(viewers("ann"), null, referring), shared(TWO));
    var toDeployment =
        new Metadata(
            Map.of(),
            Map.of(),
            Set.of(OwnerReference.toController("apps/v1", "Deployment", "d", "u")));
    assertThat(
            List.of(
                applied(viewers("ann"), joined, referring),
                applied(
                    viewers("ann"),
                    viewers("ann"),
                    Policy.defaults().withOwnerReference(APP, "ns")),
                applied(Role.of(ObjectKey.clusterRole("c")).withMetadata(toDeployment), null, ONE)))
        .allMatch(object -> object.metadata().ownerReferences().isEmpty());
  }

  @Test
  void metadataWeSetEarlier_goesOnlyWithAnOwner() {
    RbacObject labelled = viewers("ann").withMetadata(Metadata.NONE.withLabel("tier", "a"));
    assertThat(applied(viewers("ann"), applied(labelled, null, ONE), ONE).metadata().labels())
        .doesNotContainKey("tier");
    assertThat(applied(viewers("ann"), labelled, Policy.defaults()).metadata().labels())
        .containsKey("tier");
  }

  @Test
  void recordInDesiredInput_isIgnored() {
    assertThat(applied(existing("rival"), null, ONE)).isEqualTo(existing("us"));
    assertThat(applied(existing("rival"), null, Policy.defaults())).isEqualTo(viewers("old"));
  }

  @Test
  void goneInstance_isTakenOverButOnlyWithinItsManager() {
    Change change = merge(viewers("new"), existing("rival"), ONE.withLiveInstances("one"::equals));
    assertThat(change.after()).contains(applied(viewers("new"), null, ONE));
    assertThat(
            merge(viewers("new"), existing("rival"), ONE.withLiveInstances("two"::equals)).action())
        .isEqualTo(Action.REFUSE);
    assertThat(
            merge(
                    viewers("new"),
                    existing("rival"),
                    Policy.defaults().ownedBy(Owner.of("else")).withLiveInstances(any -> false))
                .action())
        .isEqualTo(Action.REFUSE);
  }

  @Test
  void shared_eachWithdrawsOnlyItsOwn() {
    RbacObject both =
        applied(
            viewers("bo common"), applied(viewers("ann common"), null, shared(ONE)), shared(TWO));
    assertThat(subjects(both)).isEqualTo(users("ann bo common"));
    assertThat(subjects(applied(viewers(""), both, shared(ONE)))).isEqualTo(users("bo common"));

    RbacObject second = prune(both, ONE).after().orElseThrow();
    assertThat(second).isEqualTo(applied(viewers("bo common"), null, shared(TWO)));
    assertThat(prune(second, TWO).action()).isEqualTo(Action.DELETE);
  }

  @Test
  void shared_subjectAddedByHand_staysEvenIfWeWantedItToo() {
    RbacObject edited =
        ((Binding) applied(viewers("ann"), null, shared(ONE))).withSubjects(users("ann hand"));
    assertThat(prune(applied(viewers("ann hand"), edited, shared(ONE)), ONE).after())
        .contains(viewers("hand"));
  }

  @Test
  void exactOwner_keepsTheSubjectsOfOneThatJoined() {
    RbacObject joined = applied(viewers("bo"), existing("us"), shared(TWO));
    assertThat(
            subjects(
                applied(
                    viewers("ann"), ((Binding) joined).withSubjects(users("old bo hand")), ONE)))
        .isEqualTo(users("ann bo"));
    assertThat(subjects(prune(joined, ONE).after().orElseThrow())).isEqualTo(users("bo"));
  }

  @Test
  void shared_differingRulesOrRole_conflict() {
    RbacObject role = applied(reader("ns", "r", "pods"), null, shared(ONE));
    assertThat(merge(reader("ns", "r", "pods"), role, shared(TWO)).action())
        .isEqualTo(Action.UPDATE);
    assertThat(
            merge(reader("ns", "r", "secrets"), role, shared(TWO))
                .refusal()
                .orElseThrow()
                .message())
        .contains("owner op/one");
    assertThat(
            merge(binding("ns", "b", "edit", "old"), existing("us"), shared(TWO))
                .refusal()
                .orElseThrow()
                .reason())
        .isEqualTo(Reason.CONFLICT);
  }

  @Test
  void shared_differingLabels_doNotFight() {
    RbacObject first = viewers("ann").withMetadata(Metadata.NONE.withLabel("instance", "one"));
    RbacObject second = viewers("bo").withMetadata(Metadata.NONE.withLabel("instance", "two"));
    RbacObject both = applied(second, applied(first, null, shared(ONE)), shared(TWO));
    assertThat(merge(first, both, shared(ONE)).action()).isEqualTo(Action.NONE);
    assertThat(merge(second, both, shared(TWO)).action()).isEqualTo(Action.NONE);
    assertThat(merge(second, both, shared(TWO)).notes())
        .singleElement()
        .asString()
        .contains("keeps the value");
  }

  @ParameterizedTest
  @CsvSource({"2000,CREATE", "9000,CREATE", "10000,REFUSE"})
  void shared_longNames_fitOrAreRefusedBeforeWriting(int count, Action action) {
    Binding many =
        viewers("")
            .withSubjects(
                IntStream.range(0, count)
                    .mapToObj(i -> Subject.account("n".repeat(63), "a".repeat(240) + i))
                    .toList());
    Change change = merge(many, null, shared(ONE));
    assertThat(change.action()).isEqualTo(action);
    change.refusal().ifPresent(refusal -> assertThat(refusal.reason()).isEqualTo(Reason.TOO_LARGE));
  }

  @Test
  void ownerReference_isSetOnlyWhereItIsHonouredAndSafe() {
    Policy policy = ONE.withOwnerReference(APP, "ns");
    assertThat(applied(viewers("ann"), null, policy).metadata().ownerReferences())
        .containsExactly(APP);
    assertThat(
            applied(
                    Role.of(ObjectKey.clusterRole("c")),
                    null,
                    ONE.withClusterScopedOwnerReference(APP))
                .metadata()
                .ownerReferences())
        .containsExactly(APP);
    Map.of(
            merge(Role.of(ObjectKey.clusterRole("c")), null, policy),
                "only within the owner's namespace",
            merge(binding("other", "b", "view", ""), null, policy),
                "only within the owner's namespace",
            merge(viewers("ann"), viewers("ann"), policy), "was adopted",
            merge(viewers("ann"), null, shared(policy)), "is shared")
        .forEach(
            (change, why) -> {
              assertThat(change.after().orElseThrow().metadata().ownerReferences()).isEmpty();
              assertThat(change.notes()).singleElement().asString().contains(why);
            });
  }

  @Test
  void ownerMadeAgain_takesOverTheReference() {
    OwnerReference again = OwnerReference.toController("x.io/v2", "App", "one", "u2");
    assertThat(
            applied(viewers("ann"), existing("controller"), ONE.withOwnerReference(again, "ns"))
                .metadata()
                .ownerReferences())
        .containsExactly(again);
  }
}
