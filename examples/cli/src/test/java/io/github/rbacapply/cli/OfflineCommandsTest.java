package io.github.rbacapply.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.github.rbacapply.manifest.Manifests;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OfflineCommandsTest {
  private static final String INSTALL =
      """
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      spec: {group: example.com, scope: Cluster, names: {plural: widgets}}
      ---
      {apiVersion: v1, kind: ServiceAccount, metadata: {name: agent}}
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: "no"}
      rules:
      - {apiGroups: [""], resources: [pods], verbs: [list]}
      - {apiGroups: [example.com], resources: [widgets], verbs: [list]}
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: agent}
      roleRef: {kind: ClusterRole, name: "no"}
      subjects: [{kind: ServiceAccount, name: agent}]
      """;

  @TempDir Path folder;

  @Test
  void render_fillsThenMovesThenNarrows() {
    Run run = Run.of(INSTALL, "render -f - -n old --move old=ops --narrow agent=a,b").exited(0);

    Bundle bundle = Manifests.parse(run.out()).bundle();
    assertThat(bundle.objects(Account.class)).containsExactly(Account.of("ops", "agent"));
    assertThat(bundle.objects(Binding.class))
        .filteredOn(binding -> !binding.subjects().isEmpty())
        .allMatch(binding -> binding.subjects().equals(Set.of(Subject.account("ops", "agent"))))
        .map(binding -> binding.key().namespace())
        .containsExactly("", "a", "b");
    var clusterWide =
        (Role) bundle.find(bundle.objects(Binding.class).get(1).roleKey()).orElseThrow();
    assertThat(clusterWide.rules())
        .containsExactly(Rule.onResource("example.com", "widgets", "list"));
    assertThat(run.err()).isEqualTo("Passed over: 1 CustomResourceDefinition.\n");
  }

  @Test
  void narrow_unknownScope_isRefusedUntilItIsSaid() {
    String command = "render -f - -n ops --narrow agent=a";
    String withoutCrd = INSTALL.substring(INSTALL.indexOf("---"));

    assertThat(Run.of(withoutCrd, command).exited(2).err())
        .contains("widgets.example.com is unknown", "--scope");
    assertThat(Run.of(withoutCrd, command + " --scope widgets.example.com=cluster").out())
        .isEqualTo(Run.of(INSTALL, command).exited(0).out());
    assertThat(Run.of(withoutCrd, command + " --scope widgets=global").exited(2).err())
        .contains("--scope takes");
  }

  @Test
  void narrow_wildcard_isRefusedUntilAModeIsChosen() {
    String command = "render -f - -n ops --narrow agent=a";
    String input = INSTALL.replace("[pods]", "['*']");

    assertThat(Run.of(input, command).exited(2).err())
        .contains("--wildcards confine", "--wildcards expand");
    assertThat(Run.of(input, command + " --wildcards expand").exited(0).out()).contains("nodes");
    assertThat(Run.of(input, command + " --wildcards confine").exited(0).out())
        .doesNotContain("nodes");
  }

  @Test
  void aggregationCycle_failsTheCheck_andThePlanNamesItAndItsHolders() throws IOException {
    String cycle =
        """
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: ring, labels: {rbac.authorization.k8s.io/aggregate-to-view: "true"}}
        aggregationRule: {clusterRoleSelectors: [{}]}
        ---
        """;
    assertThat(Run.of(cycle, "check -f -").exited(1).out()).contains("[aggregation-cycle]");

    String plan = "plan -f - -n a -o json --actual " + Files.createFile(folder.resolve("actual"));
    JsonObject json = Run.of(cycle + INSTALL, plan).exited(0).json();
    assertThat(json.get("notes").toString()).contains("ClusterRole/ring", "in a cycle");
    assertThat(json.get("gainedByHolders").toString()).contains("view", "widgets");
  }

  @Test
  void render_asJson_readsBackTheSame() {
    Run run = Run.of(INSTALL, "render -f - -o json").exited(0);

    assertThat(run.each("items", "kind")).hasSize(3);
    assertThat(Manifests.parse(run.out()).bundle()).isEqualTo(Manifests.parse(INSTALL).bundle());
  }

  @Test
  void render_directoryAndStandardInput_joinsThem() throws IOException {
    Files.writeString(
        folder.resolve("a.yaml"), "{apiVersion: v1, kind: ServiceAccount, metadata: {name: b}}");

    assertThat(
            Manifests.parse(Run.of(INSTALL, "render -f - -f " + folder).exited(0).out())
                .bundle()
                .objects())
        .hasSize(4);
  }

  @Test
  void plan_againstSavedState_showsWhoGainsAndLoses() throws IOException {
    Path actual =
        Files.writeString(
            folder.resolve("actual.yaml"), Run.of(INSTALL, "render -f - -n old").out());
    String plan = "plan -f - --actual " + actual;

    assertThat(Run.of(INSTALL, plan + " -n old").exited(0).out())
        .isEqualTo("Plan: 3 unchanged. No access changes.\n");
    assertThat(Run.of(INSTALL, plan + " -n ops").exited(0).out())
        .containsSubsequence(
            "create ServiceAccount/ops/agent",
            "ops/agent gains",
            "+ list pods",
            "old/agent loses",
            "- list pods");
    Run json = Run.of(INSTALL, plan + " -n ops -o json").exited(0);
    assertThat(json.each("changes", "action")).containsExactly("create", "none", "update");
    assertThat(json.json().get("lost").toString()).contains("\"namespace\":\"old\"", "widgets");
  }

  @Test
  void plan_rulesAdditive_keepsWhatTheRoleHas() throws IOException {
    Path actual =
        Files.writeString(
            folder.resolve("actual.yaml"), Run.of(INSTALL, "render -f - -n ops").out());
    String plan = "plan -f - -n ops --actual " + actual;
    String changed = INSTALL.replace("[pods]", "[events]");

    assertThat(Run.of(changed, plan).exited(0).out()).contains("+ list events", "- list pods");
    assertThat(Run.of(changed, plan + " --rules additive").exited(0).out())
        .contains("+ list events")
        .doesNotContain("- list pods");
  }

  /** These are what a failed command leaves, with no shell, with echo and with PowerShell. */
  @ParameterizedTest
  @ValueSource(strings = {"", "\n", "\uFEFF\r\n"})
  void plan_withAnOwner_refusesAnEmptyInputBesideOthers(String nothing) throws IOException {
    Path actual = Files.createFile(folder.resolve("actual"));
    Path full = Files.writeString(folder.resolve("a.yaml"), INSTALL);
    Path empty = Files.writeString(folder.resolve("b.yaml"), nothing);
    String plan = "plan -n ops --actual " + actual + " -f " + full;

    assertThat(Run.of(nothing, plan + " --owner o -f -").exited(2).err())
        .contains("<stdin>:1: is empty");
    assertThat(Run.of("", plan + " --owner o -f " + empty).exited(2).err())
        .contains("b.yaml:1: is empty");
    Run.of(nothing, plan + " -f - -f " + empty).exited(0);
    Files.writeString(empty, nothing + "# None.");
    Run.of("", plan + " --owner o -f " + empty).exited(0);
  }

  @Test
  void plan_savedManagedFields_nameTheOtherTool() throws IOException {
    String account = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: a, namespace: b%s}}";
    Path actual =
        Files.writeString(
            folder.resolve("actual.yaml"),
            account.formatted(
                ", managedFields: [{manager: kustomize-controller, operation: Apply}]"));

    assertThat(
            Run.of(account.formatted(""), "plan -f - --owner o --actual " + actual).exited(1).out())
        .contains("Flux");
  }

  @Test
  void check_correctBundle_isQuiet() {
    assertThat(Run.of(INSTALL, "check -f - -n ops").exited(0).out())
        .isEqualTo("Checked 3 objects: 0 errors, 0 warnings.\n");
  }

  @Test
  void check_clusterScopedResourceBehindARoleBinding_fails() {
    String broken = INSTALL.replace("ClusterRoleBinding", "RoleBinding");

    assertThat(Run.of(broken, "check -f - -n ops").exited(1).out()).contains("widgets", "1 error,");
    assertThat(Run.of(broken, "check -f - -n ops -o json").exited(1).each("findings", "code"))
        .containsExactly("cluster-scoped-behind-role-binding");
  }

  @ParameterizedTest(name = "[{0}]")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''                                  | Missing required subcommand
      rendr                               | Did you mean
      render                              | Missing required option
      'render -f '                        | name is empty
      render -f absent.yaml               | absent.yaml: no such file
      plan -f - --actual -                | cannot both read
      plan -f x --actual -                | no cluster holds it
      plan -f - --actual x --within a     | --actual sends none
      plan -f - --actual x --allow-empty  | Give --owner too
      plan -f - --actual x --rules shared | --rules
      render -f - -o xml                  | --output
      render -f - -n UP                   | not a namespace's name
      render -f - -n a --move a           | --move takes OLD=NEW
      render -f - -n a --move a=b --move a=c | cannot move both
      render -f - --move a=b              | has no namespace
      render -f - -n a --narrow agent=    | --narrow takes BINDING=NS,NS
      render -f - -n a --narrow agent=a,  | not a namespace's name
      render -f - -n a --narrow absent=a  | absent
      """)
  void run_badInputOrUsage_exitsWithTwoAndSaysWhy(String command, String message) {
    Run run = Run.of(INSTALL, command).exited(2);

    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("error: ", message).doesNotContain("\tat ");
  }

  @Test
  void run_controlCharactersInInput_neverReachTheTerminal() {
    String odd = "{apiVersion: a.b/v1, kind: \"\\e[2J\\u202e\\nerror: forged\"}";

    assertThat(Run.of(odd, "render -f -").exited(0).err())
        .isEqualTo("Passed over: 1 \\u001b[2J\\u202e\\u000aerror: forged.\n");
    assertThat(Run.of("", "render -f - --\033[2J").exited(2).err()).doesNotContain("\033");
  }
}
