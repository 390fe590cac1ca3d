package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static io.github.rbacapply.fixtures.Rbac.users;
import static io.github.rbacapply.testkit.assertions.RbacAssertions.assertThatRequests;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.apply.Outcome;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.fabric8.Fabric8Models;
import io.github.rbacapply.it.applier.Release.Exit;
import io.github.rbacapply.merge.Adoption;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.testkit.Controller;
import io.github.rbacapply.testkit.RealCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Installations that real tools made are taken over, and those tools then come back. */
@RealCluster(controllers = Controller.GARBAGE_COLLECTION)
class InstallationsTest extends MigrationTest {
  private static final String HELM_RELEASE = "meta.helm.sh/release-name";

  enum Installer {
    KUBECTL,
    FABRIC8,
    HELM
  }

  @TempDir Path home;
  private Tools tools;

  @BeforeEach
  void findTools() {
    tools = new Tools(cluster, home);
  }

  /** Returns all five kinds. The old release has entries and objects that the new one drops. */
  private Bundle release(boolean old) {
    Metadata kept = Metadata.NONE.withLabel("app", "agent");
    Metadata marks =
        old ? kept.withLabel("aggregate-to-all", "true").withAnnotation("cloud-role", "x") : kept;
    Account account = Account.of(ns, "app").withMetadata(marks);
    Binding binding = binding(ns, "b", "r", "").withMetadata(marks);
    Bundle both =
        Bundle.of(
            old
                ? account.withImagePullSecrets(Set.of("new", "old")).withAutomountToken(false)
                : account.withImagePullSecrets(Set.of("new")),
            (old ? reader(ns, "r", "pods", "secrets") : reader(ns, "r", "pods"))
                .withMetadata(marks),
            binding.withSubjects(
                old
                    ? Set.of(account.asSubject(), Subject.user("ann"))
                    : Set.of(account.asSubject())),
            Role.of(ObjectKey.clusterRole(ns), Rule.onResource("", "services", "get"))
                .withMetadata(marks),
            Binding.of(
                    ObjectKey.clusterRoleBinding(ns), RoleRef.clusterRole(ns), account.asSubject())
                .withMetadata(marks));
    return old ? both.plus(dropped()) : both;
  }

  private Bundle dropped() {
    return Bundle.of(reader(ns, "extra", "events"), binding(ns, "extra", "extra", "bo"));
  }

  private void install(Installer installer, Bundle objects) {
    switch (installer) {
      case KUBECTL -> tools.kubectlApply(objects).assertSuccess();
      case FABRIC8 -> serverSideApply(objects);
      case HELM -> tools.helm("install", objects).assertSuccess();
    }
  }

  private void serverSideApply(Bundle objects) {
    var client = Transport.fabric8(cluster, cluster.admin());
    for (RbacObject object : objects.objects()) {
      client.resource(Fabric8Models.toModel(object)).serverSideApply();
    }
  }

  @ParameterizedTest
  @EnumSource
  void installation_isTakenOverInPlace_andLeavesNothingBehind(Installer installer) {
    Bundle old = release(true);
    Bundle next = release(false);
    install(installer, old);
    Bundle strangers =
        Bundle.of(reader(ns, "theirs", "pods"), binding(ns, "theirs", "theirs", "cy"));
    strangers.objects().forEach(this::create);
    Map<ObjectKey, String> before = uids(old);
    Map<ObjectKey, String> staying = uids(next);
    Map<ObjectKey, String> theirs = uids(strangers);
    OwnerReference resource = resource("agent");
    RbacApplier mine =
        takingOver(operator(old, Scope.of(ns).withClusterScoped()))
            .withPolicy(policy -> policy.withOwnerReference(resource, ns));

    withoutADenial(
        () -> {
          Report report = succeeds(mine.apply(old));
          assertThat(report.toString()).doesNotContain("also managed");
          assertThat(uids(old)).hasSize(7).isEqualTo(before);
          assertSilent(mine, old);

          succeeds(mine.apply(next));
          assertSilent(mine, next);
          collectGarbage();
        });

    assertThat(uids(old)).isEqualTo(staying);
    for (RbacObject desired : next.objects()) {
      RbacObject found = current(desired);
      assertThat(found.withMetadata(desired.metadata())).isEqualTo(desired);
      assertThat(found.metadata().labels())
          .containsKey("app")
          .doesNotContainKey("aggregate-to-all");
      assertThat(found.metadata().annotations()).doesNotContainKeys("cloud-role", HELM_RELEASE);
    }

    succeeds(mine.deleteAll());
    assertThat(uids(old)).isEmpty();
    assertThat(uids(strangers)).isEqualTo(theirs);
    assertThatRequests(recorder).wereNeverForbidden();
  }

  /** Asks for the account's access after each request of the applier, and all the while. */
  private void withoutADenial(Runnable work) {
    Identity app = Identity.ofAccount(ns, "app");
    assertAccess(app, "services", ns, true);
    var answers = new ConcurrentLinkedQueue<Boolean>();
    var working = new AtomicBoolean(true);
    Runnable ask =
        () ->
            Stream.of("pods", "services")
                .map(resource -> AccessRequest.to("get").onResource("", resource).in(ns))
                .forEach(request -> answers.add(cluster.allows(app, request)));
    recorder.afterEach(
        request -> {
          if (working.get() && request.isWrite()) {
            ask.run();
          }
        });
    inParallel(
        2,
        thread -> {
          try {
            if (thread == 0) {
              work.run();
            }
            while (thread == 1 && working.get()) {
              ask.run();
            }
          } finally {
            working.set(false);
          }
        });
    assertThat(answers).hasSizeGreaterThan(20).containsOnly(true);
  }

  @Test
  void objectOfAServerSideApplier_isAdoptedWithAWarning_thatAListAlsoGives() {
    Bundle objects = Bundle.of(binding(ns, "b", "r", "ann"));
    serverSideApply(objects);
    RbacApplier mine = operator(objects, Scope.of(ns));

    for (String readBy : List.of("name", "label")) {
      assertThat(succeeds(mine.apply(objects)).outcomes().get(0).change().notes())
          .as("read by %s", readBy)
          .anyMatch(note -> note.contains("the server-side applier \"fabric8\""));
    }
  }

  @Test
  void rollbackToServerSideApply_conflictsOnWhatWeChanged() {
    Bundle old = Bundle.of(binding(ns, "b", "r", "ann"));
    Binding next = binding(ns, "b", "r", "bo");
    serverSideApply(old);
    RbacApplier mine = takingOver(operator(next));

    succeeds(mine.apply(old));
    serverSideApply(old);
    assertSilent(mine, old);

    succeeds(mine.apply(Bundle.of(next)));
    assertThatThrownBy(() -> serverSideApply(old))
        .isInstanceOf(KubernetesClientException.class)
        .hasMessageContainingAll("conflict with \"rbac-apply\"", ".subjects");
  }

  @Test
  void helmsBinding_isRefused_andOnceShared_failsTheNextUpgrade() {
    Bundle chart = Bundle.of(binding(ns, "b", "r", "ann"));
    Binding ours = binding(ns, "b", "r", "bo");
    tools.helm("install", chart).assertSuccess();
    RbacApplier mine = operator(ours);

    assertThat(failure(mine.apply(Bundle.of(ours)), ours).message())
        .contains("Helm release \"demo\"", "Adoption.TAKE_OVER")
        .doesNotContain("shared");

    Report joined =
        mine.withPolicy(policy -> policy.with(SubjectMode.SHARED)).apply(Bundle.of(ours));
    assertThat(succeeds(joined).toString()).contains("also managed by Helm release");
    assertConflict(tools.helm("upgrade", chart));
  }

  @Test
  void helmUpgrade_withTheObjectStillInTheChart_marksItAgain_orFailsIfItDiffers() {
    Binding binding = binding(ns, "b", "r", "ann");
    Bundle chart = Bundle.of(binding);
    tools.helm("install", chart).assertSuccess();
    Map<ObjectKey, String> before = uids(chart);
    RbacApplier plain = operator(binding);

    succeeds(plain.withPolicy(policy -> policy.with(Adoption.FORCE)).apply(chart));
    assertThat(failure(plain.apply(chart), binding).reason()).isEqualTo(Reason.CONFLICT);
    succeeds(takingOver(plain).apply(chart));
    assertSilent(plain, chart);

    tools.helm("upgrade", chart).assertSuccess();
    assertThat(failure(plain.apply(chart), binding).reason()).isEqualTo(Reason.CONFLICT);

    succeeds(takingOver(plain).apply(Bundle.of(binding(ns, "b", "r", "bo"))));
    assertConflict(tools.helm("upgrade", chart));
    assertThat(stored(binding).subjects()).isEqualTo(users("bo"));
    assertThat(uids(chart)).isEqualTo(before);
  }

  @Test
  void helmUpgrade_withTheObjectsGoneFromTheChart_keepsThoseTakenOver_andSoDoesUninstall() {
    Bundle ours = Bundle.of(Account.of(ns, "app"), binding(ns, "b", "new", "ann"));
    create(reader(ns, "new", "pods"));
    Bundle chart = Bundle.of(Account.of(ns, "app"), binding(ns, "b", "old", "ann")).plus(dropped());
    tools.helm("install", chart).assertSuccess();
    RbacApplier plain = operator(ours, Scope.of(ns));
    succeeds(takingOver(plain).apply(ours));
    Map<ObjectKey, String> before = uids(ours);

    tools.helm("upgrade", Bundle.of()).assertSuccess();
    assertThat(uids(chart)).isEqualTo(before);

    tools.helmUninstall().assertSuccess();
    assertThat(uids(chart)).isEqualTo(before);
    assertSilent(plain, ours);
  }

  @Test
  void helmUninstall_withTheObjectStillInTheRelease_deletesIt_untilTheNextApply() {
    Account account = Account.of(ns, "app");
    Bundle chart = Bundle.of(account);
    tools.helm("install", chart).assertSuccess();
    RbacApplier mine = takingOver(operator(account));
    succeeds(mine.apply(chart));

    tools.helmUninstall().assertSuccess();

    assertThat(uids(chart)).isEmpty();
    assertThat(status(mine.apply(chart), account)).isEqualTo(Outcome.Status.CREATED);
  }

  private static void assertConflict(Exit upgrade) {
    assertThat(upgrade.status()).isNotZero();
    assertThat(upgrade.output()).contains("conflict with \"rbac-apply\"", ".subjects");
  }

  @Test
  void objectOfFlux_isRefused_orTakenOverWithAWarning() {
    Binding theirs = binding(ns, "b", "r", "ann");
    Bundle ours = Bundle.of(binding(ns, "b", "r", "bo"));
    tools
        .kubectlApply(Bundle.of(theirs), "--server-side", "--field-manager=kustomize-controller")
        .assertSuccess();
    RbacApplier mine = operator(theirs);

    Report refused = mine.apply(ours);
    assertThat(failure(refused, theirs).message()).contains("held by Flux");
    assertThat(stored(theirs)).isEqualTo(theirs);

    assertThat(
            succeeds(mine.withPolicy(policy -> policy.with(Adoption.TAKE_OVER)).apply(ours))
                .toString())
        .contains("also managed by Flux");
    assertThat(stored(theirs).subjects()).isEqualTo(users("bo"));
  }

  @Test
  void entriesThatKubectlSet_goOnceTheOwnerDropsThem_withoutTakingOver() {
    Bundle old = release(true);
    tools.kubectlApply(old).assertSuccess();
    Account account = Account.of(ns, "app");
    patch(account.key(), "{\"metadata\":{\"labels\":{\"theirs\":\"kept\"}}}");
    RbacApplier mine = operator(old, Scope.of(ns).withClusterScoped());

    succeeds(mine.apply(old));
    succeeds(mine.apply(release(false)));

    for (RbacObject desired : release(false).objects()) {
      RbacObject found = current(desired);
      assertThat(found.withMetadata(desired.metadata())).isEqualTo(desired);
      assertThat(found.metadata().labels()).doesNotContainKey("aggregate-to-all");
      assertThat(found.metadata().annotations()).doesNotContainKey("cloud-role");
    }
    assertThat(current(account).metadata().labels()).containsKey("theirs");
    assertSilent(mine, release(false));
    succeeds(mine.deleteAll());
    assertThat(uids(old)).as("adopted objects stay").hasSize(7);
    succeeds(mine.deleteAllIncluding(old));
    assertThat(uids(old)).isEmpty();
  }
}
