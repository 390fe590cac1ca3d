package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static io.github.rbacapply.testkit.assertions.RbacAssertions.assertThatRequests;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.it.applier.Release.CommandLine;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.testkit.Fault;
import io.github.rbacapply.testkit.StoppedException;
import io.kubernetes.client.openapi.ApiClient;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The command line of each release works on what the working tree wrote. */
class RollbackTest extends MigrationTest {
  private static final Metadata MARKED = Metadata.NONE.withLabel("app", "agent");

  static List<Release> releases() throws IOException {
    return Release.all();
  }

  @ParameterizedTest
  @MethodSource("releases")
  void recordsWithNewerFields_areReadAndCleanedUp(Release release) {
    Account adopted =
        Account.of(ns, "adopted").withMetadata(MARKED).withImagePullSecrets(Set.of("registry"));
    Role takenOver = reader(ns, "r", "pods").withMetadata(MARKED);
    Account created = Account.of(ns, "created").withAutomountToken(false);
    create(adopted, takenOver.withMetadata(MARKED.withLabel("old", "yes")));
    Bundle desired = Bundle.of(adopted, takenOver, created);
    ApiClient user = userFor(desired, Scope.of(ns));
    RbacApplier mine =
        confined(user, ns)
            .ownedBy(owner)
            .withPolicy(policy -> policy.takingOver(Selector.of("old", "yes")));
    succeeds(mine.apply(desired));
    assertThat(current(adopted).metadata().annotations().toString()).contains("\"preexisting\"");
    assertThat(current(created).metadata().annotations().toString()).contains("\"fields\"");
    CommandLine old = release.commandLine(cluster.kubeconfig(recorder.wrap(user)));

    recorder.clear();
    old.apply(desired, "--within", ns, "--owner", ns + "/one").assertSuccess();
    assertThatRequests(recorder).wroteNothing();
    assertSilent(mine, desired);

    old.run("", List.of("delete", "--within", ns, "--owner", ns + "/one")).assertSuccess();
    assertThat(state(ns)).containsExactly(adopted);
  }

  @ParameterizedTest
  @MethodSource("releases")
  void halfDoneReplace_isFinished(Release release) {
    create(reader(ns, "old", "pods"), reader(ns, "new", "pods"));
    Binding next = binding(ns, "b", "new", "ann").withMetadata(MARKED);
    Bundle desired = Bundle.of(next);
    ApiClient user = userFor(desired, Scope.of(ns));
    RbacApplier mine = confined(user, ns).ownedBy(owner);
    CommandLine old = release.commandLine(cluster.kubeconfig(recorder.wrap(user)));

    for (int writes = 1; writes < 4; writes++) {
      create(binding(ns, "b", "old", "ann").withMetadata(MARKED.withLabel("theirs", "kept")));
      faults.on(ServerTest::changesState).skip(writes).inject(Fault.stopBefore());
      assertThatThrownBy(() -> mine.apply(desired)).isInstanceOf(StoppedException.class);
      faults.clear();
      assertThat(names(ns)).anyMatch(name -> name.startsWith("rbac-apply-tmp-"));

      old.apply(desired, "--within", ns, "--owner", ns + "/one").assertSuccess();

      assertThat(names(ns)).containsExactly("new", "old", "b");
      assertThat(stored(next).withMetadata(MARKED)).isEqualTo(next);
      assertThat(stored(next).metadata().labels()).containsKeys("app", "theirs");
      delete(next.key());
    }
  }
}
