package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static io.github.rbacapply.fixtures.Rbac.users;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.apply.Outcome;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.it.applier.Release.CommandLine;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.testkit.Fault;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The working tree takes on what the command line of each release wrote. */
class UpgradeTest extends ServerTest {
  private static final Metadata FOREIGN = Metadata.NONE.withLabel("theirs", "kept");

  enum Replace {
    OWNED(4),
    OWNERLESS(4),
    OF_THE_CALLERS_BINDING(6);

    final int writes;

    Replace(int writes) {
      this.writes = writes;
    }
  }

  static List<Release> releases() throws IOException {
    return Release.all();
  }

  static Stream<Arguments> replaces() throws IOException {
    return Release.all().stream()
        .flatMap(release -> Stream.of(Replace.values()).map(kind -> Arguments.of(release, kind)));
  }

  @ParameterizedTest
  @MethodSource("releases")
  void createdObjectsAreDeleted_andAdoptedOnesReleased(Release release) {
    Account account =
        new Account(ObjectKey.account(ns, "found"), FOREIGN, null, Set.of(), Set.of());
    Role role = reader(ns, "found", "pods").withMetadata(FOREIGN);
    Binding binding = binding(ns, "found", "found", "").withMetadata(FOREIGN);
    create(account, role, binding);
    Metadata ours = Metadata.NONE.withLabel("ours", "1").withAnnotation("note", "1");
    Bundle adopted =
        Bundle.of(
            new Account(account.key(), ours, null, Set.of(), Set.of("registry")),
            role.withMetadata(ours),
            binding(ns, "found", "found", "ann").withMetadata(ours));
    Bundle created =
        Bundle.of(
            Account.of(ns, "app"),
            reader(ns, "r", "pods").withMetadata(ours),
            binding(ns, "b", "r", "ann"),
            Role.of(ObjectKey.clusterRole(ns), Rule.onResource("", "pods", "get")),
            Binding.of(
                ObjectKey.clusterRoleBinding(ns),
                RoleRef.clusterRole(ns),
                Subject.account(ns, "app")));
    Bundle desired = adopted.plus(created);
    commandLine(release, cluster.admin())
        .apply(desired, "--within", ns, "--cluster-scoped", "--owner", ns + "/one")
        .assertSuccess();

    RbacApplier mine =
        as(cluster.admin()).within(Scope.of(ns).withClusterScoped()).build().ownedBy(owner);
    assertIdempotent(mine, desired);
    Report report = succeeds(mine.deleteAll());

    for (RbacObject object : created.objects()) {
      assertThat(status(report, object)).isEqualTo(Outcome.Status.DELETED);
      assertThat(find(object.key())).isEmpty();
    }
    assertThat(state(ns)).containsExactly(account, role, binding);
  }

  @ParameterizedTest
  @MethodSource("releases")
  void sharedObjects_loseOnlyWhatEachOwnerClaimed(Release release) {
    Role role = reader(ns, "r", "pods");
    Binding byHand = binding(ns, "found", "r", "cy");
    Binding created = binding(ns, "b", "r", "ann both");
    create(byHand);
    Bundle first = Bundle.of(role, created, binding(ns, "found", "r", "ann cy"));
    Bundle second =
        Bundle.of(role, binding(ns, "b", "r", "bo both"), binding(ns, "found", "r", "bo"));
    CommandLine old = commandLine(release, cluster.admin());
    old.apply(first, "--within", ns, "--subjects=shared", "--owner", ns + "/one").assertSuccess();
    old.apply(second, "--within", ns, "--subjects=shared", "--owner", ns + "/two").assertSuccess();

    RbacApplier one =
        confined(cluster.admin(), ns)
            .ownedBy(owner)
            .withPolicy(policy -> policy.with(SubjectMode.SHARED));
    RbacApplier two = one.ownedBy(Owner.of(ns, "two"));
    assertIdempotent(one, first);
    assertIdempotent(two, second);

    succeeds(one.deleteAll());
    assertThat(stored(created).subjects()).hasSameElementsAs(users("bo both"));
    assertThat(stored(byHand).subjects()).hasSameElementsAs(users("bo cy"));
    assertIdempotent(two, second);

    succeeds(two.sweepAllExcept(ns, instance -> false));
    assertThat(state(ns)).containsExactly(byHand);
  }

  @ParameterizedTest
  @MethodSource("replaces")
  void halfDoneReplace_isFinished_orCleanedUp(Release release, Replace kind) {
    Rule pods = Rule.onResource("", "pods", "get");
    create(
        Role.of(ObjectKey.role(ns, "old"), MANAGE_RBAC, pods),
        Role.of(ObjectKey.role(ns, "new"), MANAGE_RBAC));
    boolean owned = kind != Replace.OWNERLESS;
    ApiClient caller =
        kind == Replace.OF_THE_CALLERS_BINDING ? cluster.asUser("me") : cluster.admin();
    String[] options =
        owned
            ? new String[] {"--within", ns, "--owner", ns + "/one"}
            : new String[] {"--within", ns};
    RbacApplier applier = owned ? confined(caller, ns).ownedBy(owner) : confined(caller, ns);
    Binding next = binding(ns, "b", "new", "ann me");
    Bundle desired = Bundle.of(next);

    commandLine(release, cluster.admin())
        .apply(Bundle.of(binding(ns, "b", "old", "ann me")), options)
        .assertSuccess();
    patch(next.key(), "{\"metadata\":{\"labels\":{\"theirs\":\"kept\"}}}");
    List<RbacObject> start = state(ns);
    CommandLine old = commandLine(release, faults.wrap(caller)).killedWhen(faults::isStopped);

    for (int writes = 1; writes < kind.writes; writes++) {
      restore(start);
      faults.on(ServerTest::changesState).skip(writes).inject(Fault.stopBefore());
      String output = old.apply(desired, options).output();
      assertThat(faults.isStopped()).as("a stop after write %d: %s", writes, output).isTrue();
      faults.clear();
      List<RbacObject> halfDone = state(ns);
      assertThat(names(ns)).anyMatch(name -> name.startsWith("rbac-apply-tmp-"));

      succeeds(applier.apply(desired));
      assertThat(names(ns)).containsExactly("new", "old", "b");
      assertThat(stored(next).withMetadata(Metadata.NONE)).isEqualTo(next);
      assertThat(stored(next).metadata().labels()).containsEntry("theirs", "kept");
      assertIdempotent(applier, desired);

      if (owned) {
        RbacApplier admin = confined(cluster.admin(), ns).ownedBy(owner);
        succeeds(admin.deleteAll());
        assertThat(names(ns)).as("the finished binding is ours").containsExactly("new", "old");
        restore(halfDone);
        succeeds(admin.deleteAll());
        assertThat(names(ns)).containsExactly("new", "old");
      }
    }
  }

  private CommandLine commandLine(Release release, ApiClient client) {
    // Recorded, so that it goes through the proxy: setting up TLS would double the time of a run.
    return release.commandLine(cluster.kubeconfig(recorder.wrap(client)));
  }

  private void restore(List<RbacObject> wanted) {
    List<RbacObject> found = state(ns);
    found.stream().filter(object -> !wanted.contains(object)).forEach(gone -> delete(gone.key()));
    wanted.stream().filter(object -> !found.contains(object)).forEach(this::create);
    settle();
  }
}
