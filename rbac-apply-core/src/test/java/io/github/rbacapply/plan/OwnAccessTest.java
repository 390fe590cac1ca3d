package io.github.rbacapply.plan;

import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.access.Identity;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.merge.Removal;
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
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The caller's own access goes last in an apply, and stays in a cleanup. */
class OwnAccessTest {
  private static final Policy OWNED = Policy.defaults().ownedBy(Owner.of("op"));
  private static final Account ME = Account.of("ns", "me");
  private static final Role PODS = reader("ns", "pods", "pods");
  private static final Rule MANAGE = Rule.onResource(Kind.RBAC_GROUP, "rolebindings", "delete");
  private static final Role MANAGER = Role.of(ObjectKey.role("ns", "manager"), MANAGE);

  private final Simulation cluster = new Simulation();

  @BeforeEach
  void callAsAnAccount() {
    cluster.caller = Identity.ofAccount("ns", "me");
  }

  private static Binding mine(String name, String role) {
    return Binding.of(ObjectKey.roleBinding("ns", name), RoleRef.role(role), ME.asSubject());
  }

  private static Binding mineEverywhere(String name, String role) {
    return Binding.of(
        ObjectKey.clusterRoleBinding(name), RoleRef.clusterRole(role), ME.asSubject());
  }

  private List<String> apply(RbacObject... objects) {
    return cluster.apply(Bundle.of(objects), OWNED).writes();
  }

  private List<String> leftByDeleteAll() {
    return cluster.run(ReconcileRequest.deleteAll(OWNED), 200).state().stream()
        .map(object -> object.key().name())
        .toList();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # case                     | kind         | role          | left
      role that changes RBAC     | ROLE         | manager       | manager b
      role that reads pods       | ROLE         | pods          | ''
      Kubernetes' admin          | CLUSTER_ROLE | admin         | b
      Kubernetes' cluster-admin  | CLUSTER_ROLE | cluster-admin | b
      Kubernetes' view           | CLUSTER_ROLE | view          | ''
      """)
  void deleteAll_grantToTheCallersGroup_staysOnlyIfItCanChangeRbac(
      String name, Kind kind, String role, String left) {
    apply(
        PODS,
        MANAGER,
        Binding.of(
            ObjectKey.roleBinding("ns", "b"),
            new RoleRef(kind, role),
            Subject.group("system:serviceaccounts:ns")));
    assertThat(String.join(" ", leftByDeleteAll())).isEqualTo(left);
  }

  @Test
  void deleteAll_keepsThePartsOfTheCallersAggregate() {
    apply(
        new Role(
            ObjectKey.clusterRole("whole"), Metadata.NONE, Set.of(), Set.of(Selector.of("k", "v"))),
        Role.of(ObjectKey.clusterRole("part"), MANAGE)
            .withMetadata(Metadata.NONE.withLabel("k", "v")),
        Role.of(ObjectKey.clusterRole("unrelated"), MANAGE),
        mineEverywhere("b", "whole"));
    assertThat(leftByDeleteAll()).containsExactly("part", "whole", "b");
    assertThat(cluster.plan.changes())
        .filteredOn(change -> change.action() == Action.RETAIN)
        .hasSize(3)
        .allMatch(change -> change.notes().get(0).contains("Removal.OF_OWN_ACCESS"));
  }

  @Test
  void deleteAll_callerWasAddedByHand_releasesTheBindingAllTheSame() {
    cluster.apply(Bundle.of(mine("b", "pods")), Policy.defaults());
    cluster.apply(Bundle.of(binding("ns", "b", "pods", "ann")), OWNED.with(SubjectMode.SHARED));
    assertThat(cluster.run(ReconcileRequest.deleteAll(OWNED), 200).state())
        .containsExactly(mine("b", "pods"));
  }

  @Test
  void deleteAll_managingRoleHeldThroughSomeoneElsesBinding_stays() {
    apply(PODS, MANAGER, binding("ns", "b", "pods", "ann"));
    Binding foreign = mine("foreign", "manager");
    cluster.objects.put(foreign.key(), Stored.of(foreign));

    assertThat(leftByDeleteAll()).containsExactly("manager", "foreign");
  }

  @Test
  void deleteAll_ownAccessAllowed_givesUpTheRightToDeleteLast() {
    apply(
        ME,
        PODS,
        MANAGER,
        Role.of(ObjectKey.clusterRole("wide-manager"), MANAGE),
        mineEverywhere("a-wide", "wide-manager"),
        mine("b-unknown", "elsewhere"),
        mine("c-manages", "manager"),
        mine("d-reads", "pods"),
        binding("ns", "e-others", "pods", "ann"));
    assertThat(
            cluster
                .run(ReconcileRequest.deleteAll(OWNED.allowing(Removal.OF_OWN_ACCESS)), 200)
                .writes())
        .containsExactly(
            "Delete e-others",
            "Delete d-reads",
            "Delete pods",
            "Delete b-unknown",
            "Delete c-manages",
            "Delete manager",
            "Delete a-wide",
            "Delete wide-manager",
            "Delete me");
  }

  @Test
  void apply_callerLeavesABinding_afterEveryoneElse() {
    apply(mine("a", "pods"), binding("ns", "z", "pods", "ann"), Account.of("ns", "old"));
    assertThat(apply(binding("ns", "a", "pods", "")))
        .containsExactly("Delete z", "Delete old", "Patch a");
  }

  @Test
  void apply_leftoverBridgeThatGrantsToTheCaller_goesLast() {
    Binding old = binding("ns", "a", "pods", "ann");
    apply(old, Account.of("ns", "old"));
    cluster.run(
        ReconcileRequest.apply(Bundle.of(mine("a", "manager"), Account.of("ns", "old")), OWNED), 1);
    assertThat(apply(old)).containsExactly("Delete old", "Delete bridge");
  }

  @Test
  void apply_roleThatTheCallerHoldsThroughABridge_goesLast() {
    Binding old = binding("ns", "a", "pods", "ann");
    apply(old, MANAGER, PODS, reader("ns", "z", "nodes"));
    cluster.run(
        ReconcileRequest.apply(
            Bundle.of(mine("a", "manager"), MANAGER, PODS, reader("ns", "z", "nodes")), OWNED),
        1);
    assertThat(apply(old, PODS)).containsExactly("Delete z", "Delete bridge", "Delete manager");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "one that manages RBAC, manager, manager b",
    "one that reads pods, pods, pods",
    "one that cannot be read, '', b"
  })
  void deleteAll_grantOfSomeoneElsesRoleToTheCallersGroup(String name, String role, String left) {
    Stream.of(PODS, MANAGER)
        .filter(each -> each.key().name().equals(role))
        .forEach(each -> cluster.objects.put(each.key(), Stored.of(each)));
    apply(
        Binding.of(
            ObjectKey.roleBinding("ns", "b"),
            RoleRef.role(role.isEmpty() ? "hidden" : role),
            Subject.group("system:serviceaccounts:ns")),
        Account.of("ns", "worker"));

    assertThat(String.join(" ", leftByDeleteAll())).isEqualTo(left);
  }
}
