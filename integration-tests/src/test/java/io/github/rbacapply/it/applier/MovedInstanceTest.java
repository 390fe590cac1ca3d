package io.github.rbacapply.it.applier;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.access.Identity;
import io.github.rbacapply.apply.Outcome;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.openapi.apis.CoreV1Api;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MovedInstanceTest extends ServerTest {
  private String moved;

  @BeforeEach
  void makeSecondNamespace() {
    moved = cluster.newNamespace();
  }

  /** Fills in an object only when it creates it. */
  private void reconcileNaively(String namespace) {
    AgentOperator.bundle(ns, namespace).objects().stream()
        .filter(object -> find(object.key()).isEmpty())
        .forEach(this::create);
  }

  private boolean reallyGetsNodes(String namespace) {
    try {
      new CoreV1Api(cluster.withToken(cluster.token(namespace, "agent")))
          .readNode("none")
          .execute();
      throw new AssertionError("there is no such node");
    } catch (ApiException e) {
      assertThat(e.getCode()).isIn(403, 404);
      return e.getCode() == 404;
    }
  }

  private void assertOnlyTheMovedAgentHasAccess() {
    await(() -> reallyGetsNodes(moved), "the moved agent's access");
    assertAccess(Identity.ofAccount(ns, "agent"), "nodes", "", false);
  }

  @ParameterizedTest(name = "owned: {0}")
  @ValueSource(booleans = {false, true})
  void staleBindingThatWeNeverWrote_isHealedInPlace(boolean owned) {
    reconcileNaively(ns);
    reconcileNaively(moved);
    await(() -> reallyGetsNodes(ns), "the old agent's access");
    assertThat(reallyGetsNodes(moved)).isFalse();
    Binding binding = AgentOperator.binding(ns, moved);
    String uid = find(binding.key()).orElseThrow().uid();

    RbacApplier applier = owned ? admin().ownedBy(owner) : admin();
    delete(ObjectKey.account(ns, "agent")); // It went with the old resource.
    Report report = succeeds(applier.apply(AgentOperator.bundle(ns, moved)));

    assertThat(status(report, binding))
        .isEqualTo(owned ? Outcome.Status.ADOPTED : Outcome.Status.UPDATED);
    assertThat(recorder.writes())
        .filteredOn(write -> write.resource().equals("clusterrolebindings"))
        .allSatisfy(write -> assertThat(write.body()).doesNotContain("roleRef"))
        .extracting(write -> write.isDryRun())
        .containsExactly(true, false);
    assertThat(find(binding.key()).orElseThrow().uid()).isEqualTo(uid);
    assertOnlyTheMovedAgentHasAccess();
    assertIdempotent(applier, AgentOperator.bundle(ns, moved));
  }

  @ParameterizedTest(name = "owner includes the namespace: {0}")
  @ValueSource(booleans = {false, true})
  void newProcess_movesTheAccessAndPrunesTheOldAccount(boolean byNamespace, @TempDir Path folder)
      throws Exception {
    succeeds(
        admin()
            .ownedBy(Owner.of(ns, byNamespace ? ns + "/main" : "main"))
            .apply(AgentOperator.bundle(ns, ns)));
    await(() -> reallyGetsNodes(ns), "the old agent's access");

    Path kubeconfig =
        Files.writeString(folder.resolve("kubeconfig"), cluster.kubeconfig(cluster.admin()));
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                AgentOperator.class.getName(),
                kubeconfig.toString(),
                ns,
                byNamespace ? moved + "/main" : "main",
                moved,
                String.valueOf(byNamespace))
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);

    assertThat(process.waitFor()).as(output).isZero();
    assertOnlyTheMovedAgentHasAccess();
    assertThat(find(ObjectKey.account(ns, "agent"))).isEmpty();
  }

  @Test
  void twoLiveInstances_conflict() {
    succeeds(admin().ownedBy(Owner.of(ns, moved + "/main")).apply(AgentOperator.bundle(ns, moved)));
    Report second =
        admin()
            .ownedBy(Owner.of(ns, ns + "/main"))
            .withPolicy(policy -> policy.withLiveInstances(any -> true))
            .apply(AgentOperator.bundle(ns, ns));

    Failure failure = failure(second, AgentOperator.binding(ns, ns));
    assertThat(failure.reason()).isEqualTo(Reason.CONFLICT);
    assertThat(failure.message()).contains(moved + "/main");
    assertOnlyTheMovedAgentHasAccess();
  }

  @Test
  void twoLiveInstances_shareUntilOneIsSwept() {
    RbacApplier shared = admin().withPolicy(policy -> policy.with(SubjectMode.SHARED));
    List<String> both = List.of(ns, moved);
    both.forEach(
        home -> succeeds(shared.ownedBy(Owner.of(ns, home)).apply(AgentOperator.bundle(ns, home))));
    both.forEach(
        home ->
            assertIdempotent(shared.ownedBy(Owner.of(ns, home)), AgentOperator.bundle(ns, home)));
    both.forEach(home -> await(() -> reallyGetsNodes(home), "access in " + home));

    succeeds(admin().sweepAllExcept(ns, moved::equals));
    assertOnlyTheMovedAgentHasAccess();
    assertThat(names(ns)).isEmpty();

    succeeds(admin().sweepAllExcept(ns, any -> false));
    assertThat(find(ObjectKey.clusterRole(ns))).isEmpty();
    assertThat(find(ObjectKey.clusterRoleBinding(ns))).isEmpty();
  }
}
