package io.github.rbacapply.it.applier;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static io.github.rbacapply.fixtures.Rbac.users;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Authorizer;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.apply.Outcome;
import io.github.rbacapply.apply.RbacApplier;
import io.github.rbacapply.apply.Report;
import io.github.rbacapply.fixtures.RandomRbac;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Adoption;
import io.github.rbacapply.merge.Change;
import io.github.rbacapply.merge.Failure;
import io.github.rbacapply.merge.Plan;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Reason;
import io.github.rbacapply.merge.Removal;
import io.github.rbacapply.merge.RoleRefChange;
import io.github.rbacapply.merge.RuleMode;
import io.github.rbacapply.merge.SharedChange;
import io.github.rbacapply.merge.SubjectMode;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.record.ReservedKeys;
import io.github.rbacapply.testkit.ApiRequest;
import io.github.rbacapply.testkit.Fault;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The order of a call and what its failures hold back, as an operator with few rights sees them.
 */
class ThreeRulesTest extends InhabitedTest {
  private static final Identity EVE = Identity.ofUser("eve");

  @Test
  void grantToAGroupInAMissingNamespace_delaysNoRevocation() {
    String missing = ns + "-missing";
    Binding admins =
        Binding.of(ObjectKey.clusterRoleBinding(ns), RoleRef.clusterRole("cluster-admin"))
            .withSubjects(users(ns + "-ada " + ns + "-eve"));
    Binding fewer = admins.withSubjects(users(ns + "-ada"));
    Binding readers =
        Binding.of(
            ObjectKey.roleBinding(missing, "readers"),
            RoleRef.clusterRole("view"),
            Subject.group("readers"));
    Rule bind =
        Rule.onResource(Kind.RBAC_GROUP, "clusterroles", "bind").named("cluster-admin", "view");
    ObjectKey rights = ObjectKey.clusterRoleBinding(ns + "-operator");
    create(
        Role.of(
            ObjectKey.clusterRole(ns),
            bind,
            Rule.onResource(Kind.RBAC_GROUP, "*", "get", "list", "create", "patch"),
            Rule.onResource("", "serviceaccounts", "list")),
        Binding.of(rights, RoleRef.clusterRole(ns), Subject.user(ns)));
    await(
        () ->
            cluster.allows(
                Identity.ofUser(ns), AccessRequest.to("list").onResource("", "serviceaccounts")),
        "the operator's rights");
    RbacApplier operator = as(cluster.asUser(ns)).build().ownedBy(owner);
    succeeds(operator.apply(Bundle.of(admins)));

    Report report = operator.apply(Bundle.of(fewer, readers));

    assertThat(report.failures())
        .extracting(Failure::reason)
        .containsExactly(Reason.NAMESPACE_MISSING);
    assertGrants(fewer);
    List.of(admins.key(), rights, ObjectKey.clusterRole(ns)).forEach(this::delete);
  }

  @ParameterizedTest
  @EnumSource(
      value = SubjectMode.class,
      names = {"EXACT", "SHARED"})
  void leaver_neverHasTheRolesNewRule_evenBehindAProtectedBinding(SubjectMode mode) {
    Role narrow = reader(ns, "app", "services");
    Role wide = reader(ns, "app", "services", "secrets");
    Binding both = binding(ns, "app", "app", "ada eve");
    Binding one = binding(ns, "app", "app", "ada");
    RbacApplier operator = operator(narrow, wide, both).withPolicy(policy -> policy.with(mode));
    succeeds(operator.apply(Bundle.of(narrow, both)));
    recorder.afterEach(
        request ->
            assertThat(
                    Authorizer.of(state(ns))
                        .allows(EVE, AccessRequest.to("get").onResource("", "secrets").in(ns)))
                .as("after %s", request)
                .isFalse());
    String optOut =
        "{\"metadata\":{\"annotations\":{\"rbac.authorization.kubernetes.io/autoupdate\":%s}}}";

    patch(both.key(), optOut.formatted("\"false\""));
    assertThat(failure(operator.apply(Bundle.of(wide, one)), wide).reason())
        .isEqualTo(Reason.HELD_BACK);
    patch(both.key(), optOut.formatted("null"));
    assertThat(succeeds(operator.apply(Bundle.of(wide, one))).notes()).isEmpty();

    assertAccess(Identity.ofUser("ada"), "secrets", ns, true);
    assertAccess(EVE, "services", ns, false);
  }

  @Test
  void accountThatMayBeAnothers_isGrantedNothing_inEitherSpelling() {
    Account unreadable = Account.of(ns, "unreadable");
    Account later = Account.of(ns, "later");
    Bundle desired =
        Bundle.of(
            unreadable,
            later,
            grant("a", "view", "").withSubjects(List.of(unreadable.asSubject())),
            grant("b", "view", "system:serviceaccount:" + ns + ":later"));
    create(
        recorded(unreadable, Owner.of("other")),
        later.withMetadata(
            Metadata.NONE.withAnnotation(ReservedKeys.OWNERSHIP, "{\"version\":2}")));
    faults
        .on(request -> request.name().equals("unreadable"))
        .always()
        .inject(Fault.serverError(500));

    Report report =
        asOperator(desired.objects().toArray(RbacObject[]::new))
            .attempts(2)
            .build()
            .ownedBy(owner)
            .apply(desired);

    assertThat(report.failures())
        .extracting(Failure::reason)
        .containsExactly(
            Reason.UNREADABLE_RECORD, Reason.UNAVAILABLE, Reason.HELD_BACK, Reason.HELD_BACK);
    assertThat(names(ns)).containsExactly("later", "unreadable");
  }

  @Test
  void deleteAll_keepsTheGrantToTheCallersGroup() {
    Account caller = Account.of(ns, "user-op");
    create(caller, Role.of(ObjectKey.role(ns, "user-manager"), MANAGE_RBAC));
    Binding operators =
        Binding.of(
            ObjectKey.roleBinding(ns, "operators"),
            RoleRef.role("user-manager"),
            Subject.group("system:serviceaccounts:" + ns));
    succeeds(
        admin()
            .ownedBy(owner)
            .apply(Bundle.of(operators, Account.of(ns, "worker"), grant("worker", "view", "ann"))));
    settle();

    Report report =
        succeeds(confined(cluster.asAccount(ns, "user-op"), ns).ownedBy(owner).deleteAll());

    assertThat(status(report, operators)).isEqualTo(Outcome.Status.RETAINED);
    assertThat(names(ns)).containsExactly("operators");
  }

  @Test
  void throttling_costsOnlyTheThrottledRequests() {
    Function<String, Bundle> bindings =
        role ->
            Bundle.of(IntStream.range(0, 4).mapToObj(i -> grant("b" + i, role, "ann")).toList());
    RbacApplier operator =
        as(cluster.admin()).within(Scope.of(ns)).concurrency(1).build().ownedBy(owner);
    succeeds(operator.apply(bindings.apply("view")));
    recorder.clear();
    succeeds(operator.apply(bindings.apply("edit")));
    int unthrottled = recorder.requests().size();
    var sent = new AtomicInteger();
    faults
        .on(request -> sent.incrementAndGet() % 4 == 0)
        .always()
        .inject(Fault.tooManyRequests(Duration.ZERO));
    recorder.clear();

    succeeds(operator.apply(bindings.apply("view")));

    assertThat(faults.faulted()).hasSizeGreaterThan(8);
    assertThat(recorder.requests()).hasSize(unthrottled + faults.faulted().size());
  }

  @Test
  void webhookThatIsDown_costsAReplaceOnlyItsAttempts() {
    RbacApplier operator =
        asOperator(grant("b", "edit", "ann"), grant("b", "view", "ann"))
            .attempts(3)
            .build()
            .ownedBy(owner);
    succeeds(operator.apply(Bundle.of(grant("b", "edit", "ann"))));
    faults.on(ApiRequest::isWrite).always().inject(Fault.serverError(500));
    recorder.clear();

    assertThat(operator.apply(Bundle.of(grant("b", "view", "ann"))).failures())
        .extracting(Failure::reason)
        .containsExactly(Reason.UNAVAILABLE);

    assertThat(faults.faulted()).hasSize(3);
    assertThat(recorder.requests()).hasSizeLessThan(15);
  }

  @Test
  void labelNamedGeneration_costsNoRequest() {
    Account plain = Account.of(ns, "app");
    Bundle labelled = Bundle.of(plain.withMetadata(Metadata.NONE.withLabel("generation", "1")));
    RbacApplier operator = operator(plain);
    succeeds(operator.apply(Bundle.of(plain)));
    assertIdempotent(operator, Bundle.of(plain));
    int requests = recorder.requests().size();

    succeeds(operator.apply(labelled));
    assertIdempotent(operator, labelled);

    assertThat(recorder.requests()).hasSize(requests);
  }

  @Test
  void plan_isWhatApplyThenDoes_underEveryPolicy() {
    String away = cluster.newNamespace();
    var world = new RandomRbac(7, ns, away);
    RbacApplier anyone = as(cluster.admin()).within(Scope.of(ns, away).withClusterScoped()).build();
    Owner other = Owner.of(ns, "two");
    var seen = EnumSet.noneOf(Action.class);
    for (int round = 0; round < 40; round++) {
      Policy owned =
          Policy.defaults()
              .ownedBy(world.one(List.of(owner, owner, other)))
              .with(world.one(List.of(SubjectMode.values())))
              .with(world.one(List.of(RuleMode.values())))
              .with(world.one(List.of(Adoption.values())))
              .with(world.one(List.of(RoleRefChange.values())))
              .with(world.one(List.of(SharedChange.values())));
      Policy policy =
          world.one(
              List.of(
                  Policy.defaults(),
                  owned,
                  owned.takingOver(Selector.of("tier", "a")),
                  owned.takingOver(Selector.of("tier", "b")),
                  owned.formerlyOwnedBy(other),
                  owned.withLiveInstances(instance -> false),
                  owned.allowing(Removal.OF_ADOPTED_OBJECTS),
                  owned.creatingOnly(List.of(ObjectKey.role(ns, "r1")))));
      RbacApplier applier = anyone.withPolicy(unused -> policy);
      Bundle desired = world.bundle();

      Plan plan = applier.plan(desired);
      Report report = applier.apply(desired);

      assertThat(report.outcomes())
          .as("%s", policy)
          .map(each -> each.key() + " " + each.change().action())
          .isEqualTo(Lists.transform(plan.changes(), each -> each.key() + " " + each.action()));
      for (Change change : plan.changes()) {
        seen.add(change.action());
        assertThat(report.outcome(change.key()).orElseThrow().failure())
            .as("%s", policy)
            .isEqualTo(change.refusal());
        assertThat(find(change.key()).map(Stored::object))
            .as("%s", policy)
            .isEqualTo(change.after());
      }
    }
    assertThat(seen).containsAll(EnumSet.complementOf(EnumSet.of(Action.RETAIN)));
    Stream.of(Kind.CLUSTER_ROLE_BINDING, Kind.CLUSTER_ROLE)
        .flatMap(kind -> list(kind, "").stream())
        .filter(
            stored ->
                stored.key().name().startsWith(ns)
                    || (stored.object() instanceof Binding binding
                        && binding.roleRef().name().startsWith(ns)))
        .forEach(stored -> delete(stored.key()));
    list(Kind.ROLE_BINDING, away).forEach(stored -> delete(stored.key()));
  }
}
