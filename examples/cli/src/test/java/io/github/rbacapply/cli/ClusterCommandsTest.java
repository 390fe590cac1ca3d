package io.github.rbacapply.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.testkit.RealCluster;
import io.github.rbacapply.testkit.RequestRecorder;
import io.github.rbacapply.testkit.TestCluster;
import io.kubernetes.client.openapi.ApiClient;
import io.kubernetes.client.openapi.ApiException;
import io.kubernetes.client.openapi.apis.RbacAuthorizationV1Api;
import io.kubernetes.client.openapi.models.RbacV1Subject;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@RealCluster
class ClusterCommandsTest {
  private static final String ROLE =
      """
      apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: reader}
      rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
      ---
      """;
  private static final String CLUSTER_ROLE = ROLE.replace("Role", "ClusterRole");

  @TempDir Path folder;
  private final RequestRecorder recorder = new RequestRecorder();
  private TestCluster cluster;
  private String namespace;
  private Path kubeconfig;

  @BeforeEach
  void connect(TestCluster cluster) throws IOException {
    this.cluster = cluster;
    namespace = cluster.namespace();
    actAs(cluster.admin());
  }

  private void actAs(ApiClient client) throws IOException {
    kubeconfig =
        Files.writeString(folder.resolve("kubeconfig"), cluster.kubeconfig(recorder.wrap(client)));
  }

  private static String binding(String user) {
    return """
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: readers}
        roleRef: {kind: Role, name: reader}
        subjects: [{kind: User, name: %s}]
        ---
        """
        .formatted(user);
  }

  @Test
  void apply_withAnOwner_refusesAnEmptyFileBesideOthers() throws IOException {
    Path empty = Files.createFile(Files.createDirectory(folder.resolve("rbac")).resolve("b.yaml"));
    for (Path given : List.of(empty, empty.getParent())) {
      Run run = run(ROLE, "apply --owner NS -f " + given);
      assertThat(run.status()).isEqualTo(2);
      assertThat(run.err()).contains("b.yaml:1: is empty");
    }
    assertThat(recorder.writes()).isEmpty();
    assertThat(run(ROLE, "apply -f " + empty).status()).isZero();
  }

  @Test
  void apply_emptyInput_prunesOnlyIfAllowed() throws ApiException {
    run(ROLE + binding("ann"), "apply --owner NS").exited(0);

    assertThat(run("# None.", "apply --owner NS").exited(2).err()).contains("--allow-empty");
    assertThat(holders()).containsExactly("ann");

    assertThat(run("# None.", "apply --owner NS --allow-empty").exited(0).out())
        .endsWith("Done: 2 deleted.\n");
    assertThat(holders()).isEmpty();
  }

  @Test
  void narrow_emptiesTheWideBinding_orIsAnError() {
    String wide =
        (CLUSTER_ROLE + binding("ann").replace("Role", "ClusterRole")).replace("reader", namespace);
    run(wide, "apply").exited(0);
    for (String command : List.of("plan", "apply")) {
      assertThat(run(wide, command + " --subjects additive --narrow NSs=NS").exited(1).err())
          .contains("ClusterRoleBinding/" + namespace + "s still grants");
    }
    assertThat(run(wide, "apply --narrow NSs=NS").exited(0).out())
        .contains("ClusterRoleBinding/" + namespace + "s (-User ann)");
  }

  @Test
  void narrow_scopeThatTheClusterDoesNotKnow_isRefusedBeforeWriting() throws IOException {
    actAs(cluster.asUser("nobody"));
    String input =
        CLUSTER_ROLE.replace("[\"\"]", "[absent.example.com]")
            + binding("ann").replace("Role", "ClusterRole");

    assertThat(run(input, "apply --narrow readers=NS").exited(2).err())
        .contains("the scope of pods.absent.example.com is unknown", "--scope");
    assertThat(recorder.writes()).isEmpty();
  }

  @Test
  void takeOver_whatExists_isDeletedWithTheOwner() throws ApiException {
    run(ROLE + binding("ann"), "apply").exited(0);
    run(ROLE + binding("ann"), "apply --owner NS --take-over").exited(0);
    run(ROLE + binding("ann"), "apply --owner NS").exited(0);
    assertThat(recorder.writes()).isEmpty();

    assertThat(run("", "delete --owner NS").exited(0).out()).endsWith("Done: 2 deleted.\n");
    assertThat(holders()).isEmpty();
  }

  @Test
  void takeOverLabels_prunesWhatTheServerSelects() throws ApiException {
    for (String user : List.of("ann", "bo", "cy")) {
      String labelled = "name: %s, labels: {app: NS, who: %s}".formatted(user, user);
      run(binding(user).replace("name: readers", labelled.replace("NS", namespace)), "apply")
          .exited(0);
    }

    run(ROLE, "apply --owner NS --take-over-labels app=NS,who!=bo,who!=cy,!gone").exited(0);
    assertThat(holders()).containsExactly("bo", "cy");

    run("", "delete --owner NS --take-over-labels app==NS,who=bo").exited(0);
    assertThat(holders()).containsExactly("cy");
  }

  @Test
  void deleteTakeOver_removesWhatWasNeverApplied() throws ApiException {
    run(ROLE + binding("ann"), "apply").exited(0);
    run("", "delete --owner NS").exited(0);
    assertThat(holders()).containsExactly("ann");

    assertThat(
            run(ROLE + binding("ann"), "delete --owner NS --take-over -f - -n NS").exited(0).out())
        .endsWith("Done: 2 deleted.\n");
  }

  @Test
  void kinds_confineEveryRequest_andAreAdvisedWhenAListIsDenied() throws IOException {
    run(ROLE, "apply --owner NS --kinds role,rolebindings").exited(0);
    assertThat(recorder.requests())
        .extracting(request -> request.resource())
        .containsOnly("roles", "rolebindings");

    Run outside = run(binding("ann"), "apply --kinds Role").exited(1);
    assertThat(outside.out() + outside.err()).contains("--kinds");

    actAs(cluster.asUser("nobody"));
    Run denied = run("", "delete --owner NS").exited(1);
    assertThat(denied.out() + denied.err()).contains("leave a kind out", "--kinds");
  }

  /** Runs a command in which {@code NS} stands for this test's namespace. */
  private Run run(String input, String command) {
    recorder.clear();
    String files = command.startsWith("delete") ? "" : " -f - -n NS";
    return Run.of(
        input, (command + files).replace("NS", namespace) + " --kubeconfig " + kubeconfig);
  }

  private List<String> holders() throws ApiException {
    return new RbacAuthorizationV1Api(cluster.admin())
        .listNamespacedRoleBinding(namespace).execute().getItems().stream()
            .flatMap(binding -> binding.getSubjects().stream())
            .map(RbacV1Subject::getName)
            .toList();
  }

  @Test
  void planApplyDelete_oneOwner_convergeAndLeaveNothing() throws ApiException {
    String owner = " --owner cli/NS/a";
    assertThat(run(ROLE + binding("ann"), "apply" + owner).exited(0).out())
        .endsWith("Done: 2 created.\n");

    assertThat(run(ROLE + binding("ann"), "apply" + owner).exited(0).out())
        .isEqualTo("Done: 2 unchanged.\n");
    assertThat(recorder.writes()).isEmpty();

    assertThat(run(ROLE + binding("bo"), "plan" + owner).exited(0).out().replace(namespace, "NS"))
        .endsWith(
            """

        User bo gains in NS:
          + get pods
        User ann loses in NS:
          - get pods

        Plan: 1 unchanged, 1 to update.
        """);
    assertThat(recorder.writes()).isEmpty();
    assertThat(holders()).containsExactly("ann");

    assertThat(run(ROLE, "apply -o json" + owner).exited(0).each("outcomes", "status"))
        .containsExactly("unchanged", "deleted");
    assertThat(run("", "delete" + owner).exited(0).out()).endsWith("Done: 1 deleted.\n");
    assertThat(run(ROLE, "plan -o json").exited(0).each("changes", "action"))
        .containsExactly("create");
  }

  @Test
  void apply_anotherOwnersObjects_areRefusedUnlessForced() throws ApiException {
    run(ROLE + binding("ann"), "apply --owner a/NS").exited(0);

    assertThat(run(ROLE + binding("bo"), "plan --owner b/NS").exited(1).out())
        .contains("a/" + namespace);
    Run refused = run(ROLE + binding("bo"), "apply --owner b/NS -o json").exited(1);
    assertThat(refused.each("outcomes", "status")).containsOnly("refused");
    assertThat(refused.out()).contains("\"reason\": \"conflict\"");
    assertThat(holders()).containsExactly("ann");

    run(ROLE + binding("bo"), "apply --owner b/NS --adopt force").exited(0);
    assertThat(holders()).containsExactly("bo");
  }

  @Test
  void roleRefChangeRecreate_statesTheGap_andMakesNoTemporaryBinding() throws ApiException {
    run(ROLE + binding("ann"), "apply").exited(0);
    String changed =
        binding("ann").replace("{kind: Role, name: reader}", "{kind: ClusterRole, name: view}");

    assertThat(run(changed, "plan").exited(0).out()).doesNotContain("gap");
    assertThat(run(changed, "plan --role-ref-change recreate").exited(0).out())
        .contains("deleted and then created, so there is a gap");
    assertThat(recorder.writes()).isEmpty();
    run(changed, "apply --role-ref-change refuse").exited(1);

    assertThat(run(changed, "apply --role-ref-change recreate").exited(0).out())
        .endsWith("Done: 1 replaced.\n");
    assertThat(recorder.writes())
        .extracting(write -> (write.isDryRun() ? "try " : "") + write.verb())
        .containsExactly("try create", "try delete", "delete", "create");
    assertThat(holders()).containsExactly("ann");
  }

  @Test
  void apply_subjectModes_decideWhoStays() throws ApiException {
    run(ROLE + binding("ann"), "apply").exited(0);
    run(ROLE + binding("bo"), "apply --subjects additive").exited(0);
    run(ROLE + binding("cy"), "apply --subjects shared --owner a/NS --adopt never").exited(1);
    run(ROLE + binding("cy"), "apply --subjects shared --owner a/NS").exited(0);
    assertThat(holders()).containsExactly("ann", "bo", "cy");

    run("", "delete --owner a/NS").exited(0);
    assertThat(holders()).containsExactly("ann", "bo");
  }

  @Test
  void apply_clusterRoleWithinANamespace_needsClusterScoped() {
    String role = CLUSTER_ROLE.replace("reader", namespace);

    assertThat(run(role, "apply --within NS").exited(1).out()).contains("--cluster-scoped");
    assertThat(recorder.writes()).isEmpty();
    run(role, "apply --within NS --cluster-scoped --owner a/NS").exited(0);
    assertThat(run("", "delete --within NS --cluster-scoped --owner a/NS").exited(0).out())
        .endsWith("1 deleted.\n");
  }

  @Test
  void applyAndDelete_rightsInOneNamespace_needWithin() throws Exception {
    run(
            binding("deployer")
                .replace("readers", "admins")
                .replace("{kind: Role, name: reader}", "{kind: ClusterRole, name: cluster-admin}"),
            "apply")
        .exited(0);
    awaitAccess("deployer");
    actAs(cluster.asUser("deployer"));

    run(ROLE + binding("ann"), "apply --owner a/NS --within NS").exited(0);
    assertThat(holders()).containsExactly("deployer", "ann");
    run("", "delete --owner a/NS --within NS").exited(0);
    assertThat(holders()).containsExactly("deployer");
    assertThat(run("", "delete --owner a/NS").exited(1).out()).contains("Incomplete");
  }

  private void awaitAccess(String user) throws InterruptedException {
    for (int tries = 0;
        tries < 100
            && !cluster.allows(
                Identity.ofUser(user),
                AccessRequest.to("get").onResource("", "pods").in(namespace));
        tries++) {
      Thread.sleep(50);
    }
  }

  @Test
  void plan_narrow_learnsScopesFromTheCluster() {
    String input =
        CLUSTER_ROLE.replace("reader", namespace).replace("[pods]", "[pods, nodes]")
            + binding("ann").replace("Role", "ClusterRole").replace("reader}", namespace + "}");

    assertThat(run(input, "plan --narrow readers=NS").exited(0).out())
        .contains(
            "User ann gains cluster-wide:\n  + get nodes\n",
            "User ann gains in " + namespace + ":\n  + get pods\n");
    assertThat(recorder.requests()).anyMatch(request -> request.path().equals("/apis"));
  }

  @Test
  void apply_narrowWithoutDiscovery_failsBeforeWriting() throws IOException {
    actAs(cluster.withToken("wrong"));

    assertThat(run(ROLE, "apply --narrow readers=NS").exited(1).err())
        .contains("needs discovery", "401");
    assertThat(recorder.writes()).isEmpty();
  }

  @Test
  void apply_onATerminal_showsProgressAndTakesTheEnvironment() {
    String command = "apply -f - -n " + namespace;
    Map<String, String> environment = Map.of("KUBECONFIG", kubeconfig.toString());

    assertThat(Run.of(ROLE + binding("ann"), command, environment, true).exited(0).err())
        .contains("\r2/2 objects")
        .endsWith(" \r");
    assertThat(Run.of(ROLE + binding("bo"), command, environment, false).exited(0).err()).isEmpty();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      apply --context other   | has no context "other"
      apply --within=         | --within is empty
      apply --within a,*      | is unclear
      apply --subjects shared | Give --owner too
      apply --owner a/        | nothing after its slash
      apply --owner /a        | manager is blank
      apply --adopt always    | --adopt
      delete                  | --owner
      apply --take-over       | owner
      apply --kinds Pod       | --kinds has "Pod"
      apply --kinds=          | --kinds has ""
      apply --within a --kinds ClusterRole      | The scope is empty
      apply --owner a --take-over --adopt force | Give one
      apply --owner a --take-over-labels=       | is empty
      apply --owner a --take-over-labels a!=b   | only excludes labels
      apply --owner a --take-over-labels a=b/c  | b/c
      delete --owner a --take-over              | Give both
      delete --owner a -f -                     | Give both
      """)
  void run_badUsage_sendsNoRequest(String command, String message) {
    assertThat(run(ROLE, command).exited(2).err()).contains(message);
    assertThat(recorder.requests()).isEmpty();
  }

  @ParameterizedTest(name = "{2}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      'token: '                | 'as: ann\\n    token: ' | impersonates
      'token: '                | 'token: [s3cret'       | not a kubeconfig
      'server: http'           | 'server: ftp'          | not an HTTP URL
      current-context: default | ''                     | has no current context
      """)
  void apply_unusableKubeconfig_isRefusedWithoutQuotingIt(String from, String to, String message)
      throws IOException {
    Files.writeString(
        kubeconfig, Files.readString(kubeconfig).replace(from, to.replace("\\n", "\n")));

    assertThat(run(ROLE, "apply").exited(2).err()).contains(message).doesNotContain("s3cret");
    assertThat(recorder.requests()).isEmpty();
  }

  @Test
  void choose_noneOrSeveralFiles_picksNone() {
    assertThatThrownBy(() -> Kubeconfigs.choose(null, Map.of()))
        .hasMessageContaining("no cluster is named");
    assertThatThrownBy(
            () -> Kubeconfigs.choose(null, Map.of("KUBECONFIG", "a" + File.pathSeparator + "b")))
        .hasMessageContaining("several files");
  }
}
