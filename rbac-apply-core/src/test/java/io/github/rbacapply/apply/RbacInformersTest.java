package io.github.rbacapply.apply;

import static io.github.rbacapply.apply.ScriptedServer.at;
import static io.github.rbacapply.apply.ScriptedServer.await;
import static io.github.rbacapply.fixtures.Rbac.applied;
import static io.github.rbacapply.fixtures.Rbac.binding;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.apply.ScriptedServer.Answer;
import io.github.rbacapply.client.OfficialClient;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.record.ReservedKeys;
import io.github.rbacapply.record.TemporaryBinding;
import io.kubernetes.client.openapi.ApiClient;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RbacInformersTest {
  private static final String OURS = "labelSelector=manager.";
  private static final String TEMPORARIES = "labelSelector=rbacapply.";
  private static final Owner OWNER = Owner.of("op", "one");
  private static final Binding WANTED = binding("a", "b", "r", "ann");
  private static final RbacObject OWNED = applied(WANTED, null, Policy.defaults().ownedBy(OWNER));

  private final ScriptedServer server = new ScriptedServer();
  private final Queue<Owner> told = new ConcurrentLinkedQueue<>();
  private final RbacInformers informers =
      RbacInformers.on(server)
          .within(Scope.all().limitedTo(Kind.ROLE_BINDING))
          .ofManager("op")
          .start(told::add);
  private final RbacApplier mine =
      RbacApplier.on(server).informers(informers).build().ownedBy(OWNER);

  @AfterEach
  void stop() {
    informers.close();
  }

  @Test
  void objectCreatedAndDeletedWhileNothingWasWatched_namesItsOwner() {
    mine.apply(Bundle.of(WANTED)).orThrow();
    server.list(OURS, 6);
    assertThat(told).containsExactly(OWNER);
  }

  @Test
  void objectReadAndDeletedBeforeTheFirstList_namesItsOwner() {
    server.existing = at(1, OWNED);
    assertThat(mine.apply(Bundle.of(WANTED)).orThrow().written()).isEmpty();
    server.list(OURS, 2);
    assertThat(told).containsExactly(OWNER);
  }

  @Test
  void objectReadBeforeTheFirstList_namesItsOwnerOnce() {
    server.existing = at(1, OWNED);
    mine.apply(Bundle.of(WANTED)).orThrow();
    server.list(TEMPORARIES, 2);
    server.list(OURS, 2, at(1, OWNED));
    assertThat(told).containsExactly(OWNER);
  }

  @Test
  void informers_doNotWidenAScopeThatWasGiven() {
    RbacApplier confined =
        RbacApplier.on(server).within(Scope.of("z")).informers(informers).build();
    assertThat(confined.apply(Bundle.of(WANTED)).failures())
        .extracting(Failure::reason)
        .containsExactly(Reason.OUT_OF_SCOPE);
  }

  @Test
  void listThatMayHideAJoinAndItsUndoing_namesEveryOwner() {
    Owner second = Owner.of("op", "two");
    Policy shared = Policy.defaults().with(SubjectMode.SHARED);
    RbacObject both =
        applied(WANTED, applied(WANTED, null, shared.ownedBy(OWNER)), shared.ownedBy(second));
    Answer watch = server.list(OURS, 1, at(1, both));
    told.clear();
    watch.event("MODIFIED", at(2, both));
    assertThat(told).isEmpty();

    watch.endWith(410);
    server.list(OURS, 4, at(4, both));
    assertThat(told).containsExactlyInAnyOrder(OWNER, second);
  }

  @Test
  void objectThatATenantMovesToTheOtherWatchAndBack_isNotLost() {
    Answer ours = server.list(OURS, 1, at(1, OWNED));
    Answer lagging = server.list(TEMPORARIES, 1);
    RbacObject moved = OWNED.withMetadata(OWNED.metadata().withLabel(ReservedKeys.TEMPORARY, ""));
    ours.event("DELETED", at(2, OWNED));
    ours.event("ADDED", at(3, OWNED));
    lagging.event("ADDED", at(2, moved));
    lagging.event("DELETED", at(3, moved));
    assertThat(informers.objectsOf(OWNER)).containsExactly(WANTED.key());
  }

  @Test
  void changeOfScope_listsThePresent_andNamesOnlyWhoLostSomethingMeanwhile() {
    RbacObject stays =
        applied(
            binding("a", "c", "r", "bo"), null, Policy.defaults().ownedBy(Owner.of("op", "two")));
    RbacObject leaves =
        applied(
            binding("z", "c", "r", "bo"), null, Policy.defaults().ownedBy(Owner.of("op", "three")));
    server.list(OURS, 3, at(1, OWNED), at(2, stays), at(3, leaves));
    told.clear();

    informers.changeScope(Scope.of("a").limitedTo(Kind.ROLE_BINDING));
    assertThat(server.open(OURS).path()).doesNotContain("resourceVersion");
    server.list(OURS, 4, at(2, stays));
    assertThat(told).containsExactly(OWNER);
    assertThat(informers.owners()).containsExactly(Owner.of("op", "two"));
  }

  @Test
  void watchThatIsNeverTakenUpAgain_endsTheTrust() {
    Answer watch = server.list(OURS, 1);
    server.list(TEMPORARIES, 1);
    assertThat(informers.isSynced()).isTrue();
    watch.endWith(200);
    await(() -> !informers.isSynced());
    server.check(1).onOpen().run();
    assertThat(informers.isSynced()).isTrue();
  }

  @Test
  void errorOnAWatchsThread_isAFailure() {
    var http =
        new OkHttpClient.Builder()
            .addInterceptor(
                chain -> {
                  throw new OutOfMemoryError("planted");
                });
    ApiClient client = new ApiClient().setBasePath("http://never-reached.invalid");
    Cluster broken = OfficialClient.cluster(client.setHttpClient(http.build()));
    try (var failing = RbacInformers.on(broken).start(told::add)) {
      await(() -> failing.failure().isPresent());
      assertThat(failing.failure().orElseThrow().message()).contains("OutOfMemoryError");
    }
  }

  @Test
  void callbackThatThrows_stopsNeitherTheInformerNorTheNewsForOtherOwners() {
    informers.close();
    Owner second = Owner.of("op", "two");
    Policy shared = Policy.defaults().with(SubjectMode.SHARED);
    RbacObject both =
        applied(WANTED, applied(WANTED, null, shared.ownedBy(OWNER)), shared.ownedBy(second));
    try (var throwing =
        RbacInformers.on(server)
            .within(Scope.all().limitedTo(Kind.ROLE_BINDING))
            .start(
                owner -> {
                  told.add(owner);
                  throw new NoClassDefFoundError("planted");
                })) {
      server.list("rolebindings", 1, at(1, both));
      assertThat(told).containsExactlyInAnyOrder(OWNER, second);
      assertThat(throwing.isSynced()).isTrue();
    }
  }

  @Test
  void refusedWrite_isNotKept() {
    server.statusOfCreates = 403;
    assertThat(mine.apply(Bundle.of(WANTED)).isSuccess()).isFalse();
    assertThat(informers.objectsOf(OWNER)).isEmpty();
  }

  @Test
  void writesAfterClosing_doNotPileUp() {
    informers.close();
    for (String name : new String[] {"x", "y", "z"}) {
      mine.apply(Bundle.of(binding("a", name, "r", "ann"))).orThrow();
    }
    assertThat(informers.objectsOf(OWNER)).hasSizeLessThanOrEqualTo(1);
  }

  @Test
  void cleanupOfOneNamespace_keepsTheWritesInOthersInMind() {
    server.statusOfCreates = 500;
    RbacApplier hasty =
        RbacApplier.on(server).informers(informers).attempts(1).build().ownedBy(OWNER);
    assertThat(hasty.apply(Bundle.of(WANTED)).isSuccess()).isFalse();
    mine.within(Scope.of("z")).deleteAll().orThrow();
    assertThat(informers.objectsOf(OWNER)).containsExactly(WANTED.key());
    mine.deleteAll().orThrow();
    assertThat(informers.objectsOf(OWNER)).isEmpty();
  }

  @Test
  void cleanupOfOneNamespace_doesNotSilentlyEndASelector() {
    mine.applyInNamespaces(Selector.of("team", "web"), namespaces -> Bundle.of()).orThrow();
    mine.within(Scope.of("z")).deleteAll().orThrow();
    assertThat(told).containsExactly(OWNER);
    mine.deleteAll().orThrow();
    assertThat(told).hasSize(1);
  }

  @Test
  void strangersTemporaryBindings_concernOnlyTheOwnersBesideThem() {
    server.list(OURS, 1, at(1, OWNED));
    Answer temporaries = server.list(TEMPORARIES, 1);
    temporaries.event("ADDED", at(2, strangersBridgeIn("z")));
    assertThat(mine.apply(Bundle.of(WANTED)).orThrow().notes()).isEmpty();
    temporaries.event("ADDED", at(3, strangersBridgeIn("a")));
    assertThat(mine.apply(Bundle.of(WANTED)).orThrow().notes())
        .singleElement()
        .asString()
        .contains("looks temporary");
  }

  private static Binding strangersBridgeIn(String namespace) {
    Binding target = binding(namespace, "x", "r", "eve");
    return TemporaryBinding.bridge(
        TemporaryBinding.bridgeKeys(target.key()).get(0), target, "", Owner.of("other"), 1);
  }
}
