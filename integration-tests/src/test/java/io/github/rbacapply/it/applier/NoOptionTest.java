package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static io.github.rbacapply.fixtures.Rbac.users;
import static io.github.rbacapply.it.PlainRequests.collection;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.apply.Outcome;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.internal.testkit.http.Clients;
import io.github.rbacapply.json.Json;
import io.github.rbacapply.json.ObjectWriter;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.OwnerReference;
import io.github.rbacapply.model.ResourceKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.testkit.Controller;
import io.kubernetes.client.openapi.ApiClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an owner gets with no option set, as a user who is no administrator. */
class NoOptionTest extends ServerTest {
  private static final Rule READ = Rule.onResources("", List.of("pods", "secrets"), "get");
  private static final String OPT_OUT = "rbac.authorization.kubernetes.io/autoupdate";

  /** A ConfigMap stands in for the custom resource. */
  private OwnerReference createResource(String namespace) {
    JsonObject made = send("POST", resources(namespace), "{\"metadata\":{\"name\":\"main\"}}");
    return OwnerReference.toController(
        "v1", "ConfigMap", "main", Json.string(Json.object(made, "metadata"), "uid"));
  }

  private static String resources(String namespace) {
    return "/api/v1/namespaces/" + namespace + "/configmaps";
  }

  private RbacApplier forResourceIn(String namespace, ApiClient client) {
    return as(client)
        .build()
        .ownedBy(Owner.forResource(ns, new ResourceKey("", "ConfigMap", namespace, "main")));
  }

  private RbacApplier local() {
    return forResourceIn(ns, userWith(List.of(MANAGE_RBAC, READ), ns));
  }

  private ApiClient clusterWide(Rule... more) {
    String user = "user-" + UUID.randomUUID();
    var rules = new ArrayList<>(List.of(more));
    rules.addAll(
        List.of(
            MANAGE_RBAC,
            READ,
            Rule.onResource("", "nodes", "get"),
            Rule.onResources(
                Kind.RBAC_GROUP,
                List.of("clusterroles", "clusterrolebindings"),
                "get",
                "list",
                "create",
                "patch",
                "delete")));
    create(
        Role.of(ObjectKey.clusterRole(user)).withRules(rules),
        Binding.of(
            ObjectKey.clusterRoleBinding(user), RoleRef.clusterRole(user), Subject.user(user)));
    assertAccess(Identity.ofUser(user), "nodes", "", true);
    return cluster.asUser(user);
  }

  private Bundle agentIn(String namespace) {
    Account agent = Account.of(namespace, "agent");
    return Bundle.of(
        agent,
        Role.of(ObjectKey.clusterRole(ns), Rule.onResource("", "nodes", "get")),
        Binding.of(ObjectKey.clusterRoleBinding(ns), RoleRef.clusterRole(ns), agent.asSubject()));
  }

  private void assertOnlyAgentWithAccess(String has, String lacks) {
    assertAccess(Identity.ofAccount(has, "agent"), "nodes", "", true);
    assertAccess(Identity.ofAccount(lacks, "agent"), "nodes", "", false);
  }

  @Test
  void emptyBundle_revokes() {
    RbacApplier mine = local();
    succeeds(mine.apply(Bundle.of(reader(ns, "r", "pods"), binding(ns, "b", "r", "ann"))));
    assertAccess(Identity.ofUser("ann"), "pods", ns, true);

    succeeds(mine.apply(Bundle.of()));
    assertAccess(Identity.ofUser("ann"), "pods", ns, false);
    assertThat(state(ns)).isEmpty();
  }

  @DependsOnTransport
  @ParameterizedTest(name = "the caller may {0} the resource")
  @ValueSource(strings = {"get", "list"})
  void movedResource_takesOverOnlyOnceTheOldOneIsGone(String verb) {
    String moved = cluster.newNamespace();
    ApiClient client = clusterWide(Rule.onResource("", "configmaps", verb));
    createResource(ns);
    createResource(moved);
    succeeds(forResourceIn(ns, client).apply(agentIn(ns)));
    RbacApplier second = forResourceIn(moved, client);

    assertThat(second.apply(agentIn(moved)).failures())
        .extracting(Failure::reason)
        .containsOnly(Reason.CONFLICT);
    assertOnlyAgentWithAccess(ns, moved);

    send("DELETE", resources(ns) + "/main", null);
    assertThat(second.plan(agentIn(moved)).changes())
        .noneMatch(change -> change.refusal().isPresent());
    succeeds(second.apply(agentIn(moved)));
    assertOnlyAgentWithAccess(moved, ns);
    assertThat(state(ns)).isEmpty();
    assertIdempotent(second, agentIn(moved));
  }

  @ParameterizedTest(name = "{0}")
  @ValueSource(strings = {"denied", "a 404 that names nothing", "out of scope"})
  void holderOfWhichTheServerDoesNotClearlySayThatItIsGone_isNotEvicted(String why) {
    String moved = cluster.newNamespace();
    ApiClient client =
        why.equals("denied")
            ? clusterWide()
            : clusterWide(Rule.onResources("", List.of("configmaps", "unserved"), "get"));
    succeeds(forResourceIn(ns, client).apply(agentIn(ns)));
    if (why.equals("a 404 that names nothing")) {
      client =
          Clients.intercept(
              client,
              chain ->
                  chain.proceed(
                      chain
                          .request()
                          .newBuilder()
                          .url(
                              chain
                                  .request()
                                  .url()
                                  .toString()
                                  .replace("/configmaps/", "/unserved/"))
                          .build()));
    }
    recorder.clear();

    Report report =
        as(client)
            .within(why.equals("out of scope") ? Scope.of(moved).withClusterScoped() : Scope.all())
            .attempts(1)
            .build()
            .ownedBy(Owner.forResource(ns, new ResourceKey("", "ConfigMap", moved, "main")))
            .apply(agentIn(moved));

    assertThat(report.failures()).extracting(Failure::reason).contains(Reason.CONFLICT);
    assertOnlyAgentWithAccess(ns, moved);
    assertThat(
            recorder.requests().stream()
                .anyMatch(request -> request.resource().equals("configmaps")))
        .isEqualTo(!why.equals("out of scope"));
  }

  @Test
  void bindingOfAFaultyRelease_isHealedOnceItsOldAccountIsCollected() {
    cluster.startControllers(Controller.GARBAGE_COLLECTION);
    String moved = cluster.newNamespace();
    var collected = new Metadata(Map.of(), Map.of(), Set.of(createResource(ns)));
    agentIn(ns)
        .objects()
        .forEach(
            object -> create(object instanceof Account ? object.withMetadata(collected) : object));
    RbacApplier second = forResourceIn(moved, clusterWide());

    assertThat(second.apply(agentIn(moved)).failures())
        .singleElement()
        .matches(failure -> failure.message().contains(ns + "/agent would lose ClusterRole/" + ns));
    assertOnlyAgentWithAccess(ns, moved);

    send("DELETE", resources(ns) + "/main", null);
    await(() -> state(ns).isEmpty(), "the garbage collector");
    succeeds(second.apply(agentIn(moved)));
    assertOnlyAgentWithAccess(moved, ns);
  }

  @Test
  void objectsThatReferToOurResource_areOurs_andArePruned() {
    var referring = new Metadata(Map.of(), Map.of(), Set.of(createResource(ns)));
    create(
        reader(ns, "r", "secrets").withMetadata(referring),
        binding(ns, "b", "r", "eve").withMetadata(referring));
    RbacApplier mine = local();

    succeeds(mine.apply(Bundle.of(reader(ns, "r", "pods"), binding(ns, "b", "r", "ann"))));
    assertAccess(Identity.ofUser("ann"), "pods", ns, true);
    assertAccess(Identity.ofUser("eve"), "pods", ns, false);
    succeeds(mine.apply(Bundle.of()));
    assertThat(state(ns)).isEmpty();
  }

  @Test
  void ownOptOut_doesNotBindItsOwner_butAnAdministratorsDoes() {
    Metadata off = Metadata.NONE.withAnnotation(OPT_OUT, "false");
    Metadata on = Metadata.NONE.withAnnotation(OPT_OUT, "true");
    create(reader(ns, "r", "pods"));
    RbacApplier mine = local();
    Binding own = binding(ns, "own", "r", "ann bo").withMetadata(off);
    Binding frozen = binding(ns, "frozen", "r", "cy di").withMetadata(on);
    succeeds(mine.apply(Bundle.of(own, frozen)));
    patch(frozen.key(), "{\"metadata\":{\"annotations\":{\"%s\":\"false\"}}}".formatted(OPT_OUT));

    Report report =
        mine.apply(Bundle.of(own.withSubjects(users("ann")), frozen.withSubjects(users("cy"))));
    assertThat(failure(report, frozen).reason()).isEqualTo(Reason.PROTECTED);
    assertAccess(Identity.ofUser("bo"), "pods", ns, false);

    succeeds(mine.deleteAll());
    assertThat(names(ns)).containsExactly("r", "frozen");
    assertThat(stored(frozen).subjects()).hasSize(2);
  }

  @Test
  void strangersObjects_areJoinedOnlyIfNobodyElseGainsOrLoses() {
    Role same = reader(ns, "same", "pods");
    Role other = reader(ns, "other", "pods");
    Binding theirs = binding(ns, "theirs", "other", "eve");
    create(same, other, theirs, binding(ns, "joined", "same", "ann"), Account.of(ns, "app"));
    RbacApplier mine = local();

    Report report =
        mine.apply(
            Bundle.of(
                Account.of(ns, "app"),
                same,
                reader(ns, "other", "secrets"),
                binding(ns, "joined", "same", "ann bo"),
                binding(ns, "theirs", "other", "cy")));

    assertThat(report.written())
        .extracting(Outcome::status)
        .containsOnly(Outcome.Status.ADOPTED)
        .hasSize(3);
    assertThat(failure(report, other).message())
        .contains("would gain", "get secrets", "and lose", "get pods", "TAKE_OVER");
    assertThat(failure(report, theirs).message())
        .contains("User eve would lose Role/other", "TAKE_OVER");
    succeeds(mine.deleteAll());
    assertThat(state(ns)).contains(same, other, theirs, Account.of(ns, "app"));
    assertAccess(Identity.ofUser("bo"), "pods", ns, false);
  }

  @ParameterizedTest(name = "{0} by {1}{2}")
  @CsvSource({
    "OLM, olm.owner, kubectl",
    "Rancher, objectset.rio.cattle.io/hash, kubectl",
    "Flux, kustomize.toolkit.fluxcd.io/name, kubectl",
    "Argo CD, app.kubernetes.io/instance, argocd-controller"
  })
  void toolsObject_isAConflictThatNamesTheTool(String tool, String label, String fieldManager) {
    Account theirs = Account.of(ns, "app").withMetadata(Metadata.NONE.withLabel(label, "x"));
    send(
        "POST",
        collection(Kind.SERVICE_ACCOUNT, ns) + "?fieldManager=" + fieldManager,
        ObjectWriter.write(theirs, "").toString());

    Failure failure = failure(local().apply(Bundle.of(Account.of(ns, "app"))), theirs);
    assertThat(failure.reason()).isEqualTo(Reason.CONFLICT);
    assertThat(failure.message()).contains(tool);
    assertThat(state(ns)).containsExactly(theirs);
  }

  @Test
  void callerWithRightsOnOneKindInOneNamespace_appliesAndCleansUp_andMakesNothingElsewhere() {
    String elsewhere = cluster.newNamespace();
    Rule accounts =
        Rule.onResource("", "serviceaccounts", "get", "list", "create", "patch", "delete");
    RbacApplier mine = forResourceIn(ns, userWith(List.of(accounts), ns, elsewhere));

    assertThat(succeeds(mine.apply(Bundle.of(Account.of(ns, "app")))).notes())
        .singleElement()
        .asString()
        .contains("ClusterRoles", "RoleBindings in " + ns, "were not searched");
    Account far = Account.of(elsewhere, "app");
    assertThat(failure(mine.apply(Bundle.of(Account.of(ns, "app"), far)), far).message())
        .contains("within");

    succeeds(mine.deleteAll());
    assertThat(state(ns, elsewhere)).isEmpty();
  }

  @Test
  void kindThatTheCallerMayCreateButNotList_failsTheCleanup() {
    Rule accounts = Rule.onResource("", "serviceaccounts", "list");
    Rule roles = Rule.onResource(Kind.RBAC_GROUP, "roles", "create");
    assertThat(
            forResourceIn(ns, userWith(List.of(accounts, roles), ns)).deleteAll().searchFailures())
        .singleElement()
        .matches(failure -> failure.message().startsWith("Roles in " + ns));
  }
}
