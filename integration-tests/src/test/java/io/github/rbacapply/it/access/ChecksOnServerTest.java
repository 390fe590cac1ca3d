package io.github.rbacapply.it.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.access.AccessChange;
import io.github.rbacapply.access.AccessDiff;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Authorizer;
import io.github.rbacapply.access.Checks;
import io.github.rbacapply.access.Finding;
import io.github.rbacapply.access.Finding.Code;
import io.github.rbacapply.it.PlainRequests;
import io.github.rbacapply.json.ObjectWriter;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.testkit.Controller;
import io.github.rbacapply.testkit.RealCluster;
import java.util.List;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each finding is true of real calls, and following its fix ends both the fault and the finding.
 */
@RealCluster(controllers = Controller.AGGREGATION)
class ChecksOnServerTest extends RealCallsTest {
  private static final Rule SECRETS = Rule.onResource("", "secrets", "list");

  @BeforeEach
  void own() {
    applier = applier.ownedBy(Owner.of("checks", ns));
  }

  private Bundle bundle(RbacObject... objects) {
    return Bundle.of(objects).plus(Bundle.of(Account.of(ns, "agent")));
  }

  private static List<Code> codes(Bundle bundle) {
    return Checks.run(bundle).stream().map(Finding::code).toList();
  }

  private AccessDiff planned(Bundle bundle) {
    Plan plan = applier.plan(bundle);
    return AccessDiff.between(plan.before(), plan.after());
  }

  private int listSecrets() {
    server.awaitAggregation();
    return get("/api/v1/namespaces/" + ns + "/secrets?fieldSelector=metadata.name=key");
  }

  private void assertDeadUntilFixed(Code code, Bundle dead, Bundle fixed, IntSupplier call) {
    assertThat(Checks.run(dead))
        .singleElement()
        .returns(code, Finding::code)
        .returns(Finding.Severity.WARNING, Finding::severity);
    apply(dead);
    assertThat(call.getAsInt()).isEqualTo(403);
    assertThat(codes(fixed)).isEmpty();
    apply(fixed);
    assertThat(call.getAsInt()).isBetween(200, 201);
  }

  @Test
  void createLimitedByName() {
    Rule create = Rule.onResource("coordination.k8s.io", "leases", "create");
    String path = "/apis/coordination.k8s.io/v1/namespaces/" + ns + "/leases";
    assertDeadUntilFixed(
        Code.LIMITED_BY_NAME,
        bundle(role(create.named("lock")), atHome()),
        bundle(role(create), atHome()),
        () ->
            PlainRequests.send(
                    cluster.asAccount(ns, "agent"), "POST", path, "metadata: {name: lock}")
                .status());
  }

  @Test
  void resourceInTheWrongGroup() {
    assertDeadUntilFixed(
        Code.NO_SUCH_RESOURCE,
        bundle(role(Rule.onResources("", List.of("pods", "deployments"), "list")), atHome()),
        bundle(role(Rule.onResource("apps", "deployments", "list")), atHome()),
        () -> get("/apis/apps/v1/namespaces/" + ns + "/deployments"));
  }

  @Test
  void listOfNamespacesBehindARoleBinding() {
    Rule rule = Rule.onResource("", "namespaces", "list", "watch");
    assertDeadUntilFixed(
        Code.NAMESPACES_BEHIND_ROLE_BINDING,
        bundle(Role.of(ObjectKey.role(ns, ns), rule), atHome().withRoleRef(RoleRef.role(ns))),
        bundle(role(rule), everywhere()),
        () -> get("/api/v1/namespaces"));
  }

  @Test
  void accountWrittenAsAGroup() {
    assertDeadUntilFixed(
        Code.WRONG_SUBJECT_KIND,
        bundle(role(SECRETS), atHome().withSubjects(List.of(Subject.group(who.user())))),
        bundle(role(SECRETS), atHome()),
        this::listSecrets);
  }

  @Test
  void rulesBesideAggregation() {
    Bundle dead = bundle(selecting(role(SECRETS), "a"), atHome());
    AccessRequest list = AccessRequest.to("list").onResource("", "secrets").in(ns);
    assertThat(Authorizer.of(dead.objects()).allows(who, list)).isFalse();
    assertDeadUntilFixed(
        Code.RULES_BESIDE_AGGREGATION,
        dead,
        bundle(selecting(role(), "a"), part("part", "a", SECRETS), atHome()),
        this::listSecrets);
  }

  @Test
  void rulesBesideAggregation_thatAnotherToolWrote_countWhileThePartsHaveNone() {
    Role whole = selecting(role(SECRETS), "a");
    String json = ObjectWriter.write(role(SECRETS), "").toString();
    server.create(Bundle.of(part("empty", "a"), atHome()));
    server.create(PlainRequests.collection(Kind.CLUSTER_ROLE, ""), ns, json);
    PlainRequests.send(
            cluster.admin(),
            "PATCH",
            PlainRequests.collection(Kind.CLUSTER_ROLE, "") + "/" + ns,
            ObjectWriter.write(whole, "").toString())
        .json();
    assertThat(listSecrets()).isEqualTo(200);
    AccessRequest list = AccessRequest.to("list").onResource("", "secrets").in(ns);
    assertThat(Authorizer.ofStored(server.rolesAndBindings()).allows(who, list)).isTrue();
  }

  @Test
  void aggregationCycle_isNamed_andNoLossIsClaimedUntilItEnds() {
    Role first = selecting(part("", "a"), "b");
    Role second = selecting(part("second", "b"), "a");
    apply(bundle(first, second, part("part", "a", SECRETS), atHome()));
    assertThat(listSecrets()).isEqualTo(200);

    Bundle withoutPart = bundle(first, second, atHome());
    String cycle = first.key() + ", " + second.key() + " aggregate each other";
    assertThat(codes(withoutPart)).containsExactly(Code.AGGREGATION_CYCLE);
    assertThat(applier.plan(withoutPart).notes()).singleElement().asString().startsWith(cycle);
    assertThat(planned(withoutPart)).hasToString("No access changes.");
    assertThat(apply(withoutPart).notes()).singleElement().asString().startsWith(cycle);
    assertThat(listSecrets()).isEqualTo(200);

    Bundle ended = bundle(first, selecting(second, "c"), atHome());
    assertThat(planned(ended).lost()).flatMap(AccessChange::rules).containsExactly(SECRETS);
    assertThat(apply(ended).notes()).noneMatch(note -> note.contains("cycle"));
    assertThat(listSecrets()).isEqualTo(403);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void roleWhoseRulesMovedToAPart_losesThemWithThatPart(boolean named) {
    Rule rule = named ? SECRETS.named("key") : SECRETS;
    apply(bundle(role(rule), atHome()));
    apply(bundle(selecting(role(), "a"), part("part", "a", rule), atHome()));
    assertThat(listSecrets()).isEqualTo(200);

    Bundle withoutPart = bundle(selecting(role(), "a"), atHome());
    assertThat(planned(withoutPart).lost()).flatMap(AccessChange::rules).containsExactly(rule);
    apply(withoutPart);
    assertThat(listSecrets()).isEqualTo(403);
  }

  @Test
  void ownView_isForeseenToBeRefused() {
    Bundle bundle =
        Bundle.of(
            Role.of(ObjectKey.clusterRole("view"), SECRETS),
            Role.of(ObjectKey.clusterRole("edit"), SECRETS));
    assertThat(codes(bundle)).containsExactly(Code.BUILT_IN_NAME, Code.BUILT_IN_NAME);
    assertThat(applier.apply(bundle).failures())
        .map(Failure::reason)
        .containsExactly(Reason.PROTECTED, Reason.PROTECTED);
  }

  @Test
  void accountWithANamesakeInTheBundle_isNoMismatch() {
    Bundle bundle = bundle(Account.of(cluster.newNamespace(), "agent"), role(SECRETS), atHome());
    assertThat(codes(bundle)).isEmpty();
    apply(bundle);
    assertThat(listSecrets()).isEqualTo(200);
  }
}
