package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.access.LeastRights;
import io.github.rbacapply.apply.Outcome;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.merge.Adoption;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.InvalidInputException;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.record.ReservedKeys;
import io.github.rbacapply.testkit.ApiRequest;
import io.github.rbacapply.testkit.Fault;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.Request;
import okhttp3.Response;
import org.junit.jupiter.api.Test;

@DependsOnTransport
class ManagerInformersTest extends InformedTest {
  @Test
  void theyListInPages_andDownloadAndNameOnlyTheirManagers() {
    Bundle many =
        Bundle.of(IntStream.range(0, 501).mapToObj(i -> Account.of(ns, "a" + i)).toList());
    succeeds(confined(cluster.admin(), ns).ownedBy(owner).apply(many));
    succeeds(admin().ownedBy(Owner.of("other")).apply(Bundle.of(binding(ns, "b", "r", "x"))));
    start(Clients.intercept(cluster.admin(), ManagerInformersTest::inSmallPages), Scope.of(ns));
    await(informers::isSynced, "the informers");

    assertThat(Set.copyOf(told)).containsExactly(owner);
    assertThat(informers.owners()).containsExactly(owner);
    assertThat(watches.requests())
        .allMatch(request -> !request.labelSelector().isEmpty())
        .anyMatch(request -> !request.continueToken().isEmpty());
    recorder.clear();
    assertThat(succeeds(mine.apply(many)).outcomes()).hasSize(501);
    assertThat(recorder.requests()).isEmpty();
  }

  /** Spares a test the thousands of objects that fill a page. */
  private static Response inSmallPages(Interceptor.Chain chain) throws IOException {
    Request request = chain.request();
    if (request.url().queryParameter("limit") == null) {
      return chain.proceed(request);
    }
    HttpUrl url = request.url().newBuilder().setQueryParameter("limit", "500").build();
    return chain.proceed(request.newBuilder().url(url).build());
  }

  @Test
  void ownWrites_areSeenThroughAFrozenWatch() {
    startSynced(Scope.of(ns));
    awaitSilence(app(ns, "ann"));
    gate.freeze();

    succeeds(mine.apply(app(ns, "ann eve").plus(Bundle.of(binding(ns, "extra", "app", "eve")))));
    assertThat(succeeds(mine.apply(app(ns, "ann"))).written()).hasSize(2);
    assertThat(stored(binding(ns, "app", "app", "")).subjects())
        .doesNotContain(Subject.user("eve"));
    assertThat(names(ns)).doesNotContain("extra");

    succeeds(mine.deleteAll());
    assertThat(succeeds(mine.apply(app(ns, "ann"))).written()).hasSize(3);
    gate.thaw();
    awaitSilence(app(ns, "ann"));
  }

  @Test
  void writeWhoseReplyWasLost_isNotForgotten() {
    startSynced(Scope.of(ns));
    awaitSilence(app(ns, "ann"));
    gate.freeze();
    faults.on(request -> request.verb().equals("create")).always().inject(Fault.lostReply());
    RbacApplier hasty = as(cluster.admin()).informers(informers).attempts(1).build().ownedBy(owner);
    var unused = hasty.apply(app(ns, "ann").plus(Bundle.of(binding(ns, "extra", "app", "eve"))));
    assertThat(names(ns)).contains("extra");
    faults.clear();

    succeeds(mine.apply(app(ns, "ann")));
    assertThat(names(ns)).doesNotContain("extra");
    gate.thaw();
    awaitSilence(app(ns, "ann"));
  }

  @Test
  void staleRole_isReadBeforeItIsGranted() {
    startSynced(Scope.of(ns));
    awaitSilence(app(ns, "ann"));
    gate.freeze();
    Role taken = reader(ns, "app", "secrets");
    succeeds(
        admin()
            .ownedBy(Owner.of("other"))
            .withPolicy(p -> p.with(Adoption.FORCE))
            .apply(Bundle.of(taken)));

    Report report = mine.apply(app(ns, "ann eve"));
    assertThat(failure(report, taken).reason()).isEqualTo(Reason.CONFLICT);
    assertThat(stored(binding(ns, "app", "app", "")).subjects())
        .doesNotContain(Subject.user("eve"));
  }

  @Test
  void staleBinding_isNotDecidedAfreshOnAStaleAccount() {
    startSynced(Scope.of(ns));
    awaitSilence(app(ns, "ann"));
    gate.freeze();
    Account taken = Account.of(ns, "app");
    succeeds(
        admin()
            .ownedBy(Owner.of("other"))
            .withPolicy(p -> p.with(Adoption.FORCE))
            .apply(Bundle.of(taken)));
    patch(ObjectKey.roleBinding(ns, "app"), "{\"subjects\":null}");

    Report report = mine.apply(app(ns, "ann bo"));
    assertThat(stored(binding(ns, "app", "app", "")).subjects()).doesNotContain(taken.asSubject());
    assertThat(failure(report, taken).reason()).isEqualTo(Reason.CONFLICT);
  }

  @Test
  void staleGrant_isReadBeforeTheOneThatItReplacesGoes() {
    startSynced(Scope.of(ns));
    Bundle both = app(ns, "ann").plus(Bundle.of(binding(ns, "old", "app", "ann")));
    awaitSilence(both);
    gate.freeze();
    delete(ObjectKey.roleBinding(ns, "app"));

    recorder.clear();
    succeeds(mine.apply(app(ns, "ann")));
    assertThat(recorder.writes()).extracting(ApiRequest::verb).containsExactly("create", "delete");
  }

  @Test
  void staleGrant_isRestoredBeforeALeftoverBridgeGoes() {
    startSynced(Scope.of(ns));
    Binding kept = binding(ns, "kept", "app", "bo");
    Bundle desired = app(ns, "ann").plus(Bundle.of(kept));
    awaitSilence(desired);
    create(InhabitedTest.bridgeTo(binding(ns, "app", "app", "ann bo"), owner));
    await(() -> told.contains(owner), "news of the bridge");
    gate.freeze();
    delete(kept.key());

    recorder.clear();
    succeeds(mine.apply(desired));
    assertThat(recorder.writes()).extracting(ApiRequest::verb).containsExactly("create", "delete");
  }

  @Test
  void staleRole_isRestoredBeforeAnotherLosesTheSameRule() {
    startSynced(Scope.of(ns));
    Role spare = reader(ns, "spare", "pods");
    awaitSilence(Bundle.of(reader(ns, "main", "pods", "secrets"), spare));
    gate.freeze();
    delete(spare.key());

    recorder.clear();
    succeeds(mine.apply(Bundle.of(reader(ns, "main", "secrets"), spare)));
    assertThat(recorder.writes())
        .filteredOn(write -> !write.isDryRun())
        .extracting(ApiRequest::verb)
        .containsExactly("create", "patch");
  }

  @Test
  void staleRoleOfAPrunedBinding_doesNotHideWhatMakesUpForIt() {
    startSynced(Scope.of(ns));
    Role main = reader(ns, "main", "secrets");
    Binding kept = binding(ns, "kept", "spare", "ann");
    Bundle desired = Bundle.of(main, reader(ns, "spare", "pods"), kept);
    awaitSilence(desired.plus(Bundle.of(binding(ns, "pruned", "main", "ann"))));
    gate.freeze();
    patch(
        main.key(),
        "{\"rules\":[{\"apiGroups\":[\"\"],\"resources\":[\"pods\",\"secrets\"],\"verbs\":[\"get\"]}]}");
    delete(kept.key());

    recorder.clear();
    succeeds(mine.apply(desired));
    assertThat(recorder.writes())
        .filteredOn(write -> !write.isDryRun())
        .extracting(ApiRequest::verb)
        .containsExactly("create", "delete", "patch");
  }

  @Test
  void firstApply_adoptsWhatTheCacheCannotSee() {
    create(app(ns, "ann").objects(Role.class).get(0));
    startSynced(Scope.of(ns));
    assertThat(succeeds(mine.apply(app(ns, "ann"))).outcomes())
        .extracting(Outcome::status)
        .containsExactly(Outcome.Status.CREATED, Outcome.Status.ADOPTED, Outcome.Status.CREATED);
  }

  @Test
  void firstApply_onAStrangersBinding_leavesItAndSaysWhoHasTheRole() {
    succeeds(admin().ownedBy(Owner.of("other")).apply(Bundle.of(binding(ns, "app", "app", "eve"))));
    startSynced(Scope.of(ns));
    Binding theirs = binding(ns, "app", "app", "eve");

    Report report = mine.apply(app(ns, "ann"));

    assertThat(failure(report, theirs).reason()).isEqualTo(Reason.CONFLICT);
    assertThat(report.toString()).contains("still gives Role/app to User eve");
    assertThat(stored(theirs).subjects()).isEqualTo(theirs.subjects());
  }

  @Test
  void bridgeWithNoManagersLabel_isFinished() {
    Binding desired = binding(ns, "app", "app", "ann");
    Binding bridge = InhabitedTest.bridgeTo(desired, owner);
    create(
        bridge.withMetadata(
            new Metadata(
                Map.of(ReservedKeys.TEMPORARY, ""), bridge.metadata().annotations(), Set.of())));
    startSynced(Scope.of(ns));
    succeeds(mine.apply(Bundle.of(desired)));
    assertThat(names(ns)).containsExactly("app");
  }

  @Test
  void replace_isFollowedBySilence() {
    startSynced(Scope.of(ns));
    Bundle roles = Bundle.of(reader(ns, "a", "pods"), reader(ns, "b", "pods"));
    awaitSilence(roles.plus(Bundle.of(binding(ns, "x", "a", "ann"))));
    Binding next = binding(ns, "x", "b", "ann");
    assertThat(status(mine.apply(roles.plus(Bundle.of(next))), next))
        .isEqualTo(Outcome.Status.REPLACED);
    awaitSilence(roles.plus(Bundle.of(next)));
  }

  @Test
  void takeOverSelector_stillFindsWhatHasNoLabelOfOurs() {
    create(Account.of(ns, "old").withMetadata(Metadata.NONE.withLabel("chart", "x")));
    startSynced(Scope.of(ns));
    awaitSilence(app(ns, "ann"));
    succeeds(mine.withPolicy(p -> p.takingOver(Selector.of("chart", "x"))).apply(app(ns, "ann")));
    assertThat(names(ns)).doesNotContain("old");
  }

  @Test
  void throttledWatch_waitsAsItIsTold_andDoesNotListAgain() {
    var times = new ConcurrentLinkedQueue<Long>();
    watches.afterEach(request -> times.add(System.nanoTime()));
    watchFaults
        .on(request -> request.verb().equals("watch"))
        .inject(Fault.tooManyRequests(Duration.ofSeconds(2)));
    startSynced(Scope.of(ns).limitedTo(Kind.ROLE));

    await(() -> times.size() == 4, "the record of the watch");
    assertThat(watches.requests())
        .extracting(request -> request.labelSelector().isEmpty() ? "check" : request.verb())
        .containsExactly("list", "watch", "check", "watch");
    List<Long> at = List.copyOf(times);
    assertThat(Duration.ofNanos(at.get(2) - at.get(1)))
        .isGreaterThanOrEqualTo(Duration.ofSeconds(2));
  }

  @Test
  void missingWatchRight_isNamed_andLeastRightsCanIncludeIt() {
    LeastRights rights = LeastRights.toApply(app(ns, "ann"), Scope.of(ns));
    Subject user = Subject.user("user-" + ns);
    succeeds(admin().apply(rights.grantedTo(user, user.name())));
    settle();
    start(cluster.asUser(user.name()), Scope.of(ns));
    await(() -> informers.failure().isPresent(), "the failure");
    assertThat(informers.failure().orElseThrow().message())
        .contains("could not watch", "HTTP 403", "withInformers");

    succeeds(admin().apply(rights.withInformers().grantedTo(user, user.name())));
    await(informers::isSynced, "the informers");
    assertThat(informers.failure()).isEmpty();
    awaitSilence(app(ns, "ann"));
  }

  @Test
  void scope_changesUnderARunningApplier() {
    String other = cluster.newNamespace();
    startSynced(Scope.of(ns));
    Bundle both = app(ns, "ann").plus(app(other, "ann"));
    assertThat(mine.apply(both).failures())
        .extracting(Failure::reason)
        .containsOnly(Reason.OUT_OF_SCOPE);

    watches.clear();
    informers.changeScope(Scope.of(ns, other));
    awaitSilence(both);
    assertThat(watches.requests()).allMatch(request -> request.namespace().equals(other));

    RbacApplier leaving = mine.within(Scope.of(ns));
    succeeds(leaving.deleteAll());
    informers.changeScope(Scope.of(other));
    assertThat(names(ns)).isEmpty();
    awaitSilence(app(other, "ann"));
    assertThatThrownBy(leaving::deleteAll).isInstanceOf(InvalidInputException.class);
  }

  @Test
  void firstApply_grantsNothingToAnAccountThatItCouldNotCreate() {
    Account account = Account.of(ns, "app");
    succeeds(admin().ownedBy(Owner.of("other")).apply(Bundle.of(account)));
    startSynced(Scope.of(ns));
    faults
        .on(request -> request.isWrite() && request.resource().equals("serviceaccounts"))
        .always()
        .inject(Fault.tooManyRequests(Duration.ofHours(1)));
    Binding grant =
        Binding.of(
            ObjectKey.roleBinding(ns, "app"), RoleRef.clusterRole("view"), account.asSubject());

    assertThat(status(mine.apply(Bundle.of(account, grant)), grant))
        .isEqualTo(Outcome.Status.HELD_BACK);
  }

  @Test
  void firstApply_sendsOnlyItsCreates_andSaysCreatedAfterALostReply() {
    startSynced(Scope.of(ns));
    recorder.clear();
    succeeds(mine.apply(app(ns, "ann")));
    assertThat(recorder.requests())
        .filteredOn(request -> !request.verb().equals("watch"))
        .extracting(ApiRequest::verb)
        .containsExactly("create", "create", "create");

    faults.on(ApiRequest::isWrite).skip(1).inject(Fault.lostReply());
    Bundle other =
        Bundle.of(
            Account.of(ns, "two"), reader(ns, "two", "pods"), binding(ns, "two", "two", "bo"));
    assertThat(succeeds(mine.ownedBy(Owner.of(ns, "two")).apply(other)).outcomes())
        .hasSize(3)
        .allMatch(each -> each.status() == Outcome.Status.CREATED);
    assertThat(faults.faulted()).hasSize(1);
  }
}
