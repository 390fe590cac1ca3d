package io.github.rbacapply.rewrite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.access.Finding;
import io.github.rbacapply.access.Finding.Code;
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
import io.github.rbacapply.model.Subject;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MoveTest {
  private static final Account AGENT = Account.of("old", "agent");
  private static final Role ROLE =
      Role.of(ObjectKey.role("old", "r"), Rule.onResource("", "pods", "get"));
  private static final Binding BINDING =
      Binding.of(ObjectKey.roleBinding("old", "b"), RoleRef.role("r"), AGENT.asSubject());
  private static final Bundle INSTALL = Bundle.of(AGENT, ROLE, BINDING);
  private static final Move MOVE = Move.of("old", "new");

  private static Binding wide(Subject... subjects) {
    return Binding.of(ObjectKey.clusterRoleBinding("wide"), RoleRef.clusterRole("view"), subjects);
  }

  private static List<String> keys(Rewritten result) {
    return result.bundle().objects().stream().map(object -> object.key().toString()).toList();
  }

  private static Set<Subject> subjects(Rewritten result) {
    return result.bundle().objects(Binding.class).get(0).subjects();
  }

  private static List<Code> codes(Rewritten result) {
    return result.findings().stream().map(Finding::code).toList();
  }

  @Test
  void install_movesWholeAndBack() {
    Rewritten moved = MOVE.applyTo(INSTALL);
    assertThat(keys(moved))
        .containsExactly("ServiceAccount/new/agent", "Role/new/r", "RoleBinding/new/b");
    assertThat(subjects(moved)).containsExactly(Subject.account("new", "agent"));
    assertThat(moved.findings()).isEmpty();
    assertThat(Move.of("new", "old").applyTo(moved.bundle()).bundle()).isEqualTo(INSTALL);
    assertThat(Move.of("old", "old").applyTo(INSTALL).bundle()).isEqualTo(INSTALL);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # case                     | type  | before                            | after
      an account as a User       | USER  | system:serviceaccount:old:agent   | system:serviceaccount:new:agent
      the namespace's group      | GROUP | system:serviceaccounts:old        | system:serviceaccounts:new
      a longer namespace         | GROUP | system:serviceaccounts:older      | system:serviceaccounts:older
      a group under User         | USER  | system:serviceaccounts:old        | system:serviceaccounts:old
      an account under Group     | GROUP | system:serviceaccount:old:agent   | system:serviceaccount:old:agent
      a user named like it       | USER  | old                               | old
      a foreign default account  | USER  | system:serviceaccount:web:default | system:serviceaccount:web:default
      """)
  void subjectSpellings(String title, Subject.Type type, String before, String after) {
    assertThat(subjects(MOVE.applyTo(Bundle.of(AGENT, wide(new Subject(type, "", before))))))
        .containsExactly(new Subject(type, "", after));
  }

  @Test
  void whatKubernetesShips_stays() {
    Subject autoscaler = Subject.account("kube-system", "horizontal-pod-autoscaler");
    Subject group = Subject.group("system:serviceaccounts:kube-system");
    Rewritten moved =
        Move.of("kube-system", "new")
            .applyTo(
                Bundle.of(
                    Account.of("kube-system", "agent"),
                    Binding.of(
                        ObjectKey.roleBinding("kube-system", "b"),
                        RoleRef.role("extension-apiserver-authentication-reader"),
                        Subject.account("kube-system", "agent"),
                        autoscaler,
                        group)));
    assertThat(keys(moved))
        .containsExactly("ServiceAccount/new/agent", "RoleBinding/kube-system/b");
    assertThat(subjects(moved))
        .containsExactlyInAnyOrder(Subject.account("new", "agent"), autoscaler, group);
    assertThat(codes(moved)).isEmpty();
    assertThatThrownBy(
            () ->
                Move.of("old", "kube-system")
                    .applyTo(Bundle.of(Account.of("old", "namespace-controller"))))
        .hasMessageContaining("Kubernetes itself uses");
  }

  @Test
  void namespaceNames_changeOnlyInRulesOnNamespaces() {
    Rule mixed =
        new Rule(
            Set.of("get"),
            Set.of("", "x.io"),
            Set.of("namespaces/finalize", "secrets"),
            Set.of("old", "other"),
            Set.of());
    Role role = Role.of(ObjectKey.clusterRole("r"), mixed);
    Rewritten moved = MOVE.applyTo(Bundle.of(role));
    assertThat(moved.bundle().objects(Role.class).get(0).rules())
        .map(Rule::toString)
        .containsExactly(
            "get namespaces/finalize named new,other",
            "get namespaces/finalize in x.io named old,other",
            "get secrets in \"\",x.io named old,other");
    assertThat(moved.findings()).isEmpty();
    assertThat(MOVE.pinning(role.key()).applyTo(Bundle.of(role)).bundle())
        .isEqualTo(Bundle.of(role));
  }

  @Test
  void pairs_applyAtOnce() {
    Bundle both = Bundle.of(AGENT, Account.of("new", "other"));
    assertThat(keys(MOVE.and("new", "old").applyTo(both)))
        .containsExactly("ServiceAccount/new/agent", "ServiceAccount/old/other");
    assertThatThrownBy(() -> MOVE.and("old", "third"))
        .hasMessageContaining("both to new and to third");
  }

  @Test
  void pins_keepWhatBelongsTogether() {
    Rewritten account =
        MOVE.pinning(Subject.user("system:serviceaccount:old:agent")).applyTo(INSTALL);
    assertThat(keys(account))
        .containsExactly("ServiceAccount/old/agent", "Role/new/r", "RoleBinding/new/b");
    assertThat(subjects(account)).containsExactly(AGENT.asSubject());
    for (ObjectKey pin : List.of(ROLE.key(), BINDING.key())) {
      assertThat(keys(MOVE.pinning(pin).applyTo(INSTALL)))
          .containsExactly("ServiceAccount/new/agent", "Role/old/r", "RoleBinding/old/b");
    }
    Bundle twoBindings =
        INSTALL.plus(Bundle.of(BINDING.withKey(ObjectKey.roleBinding("old", "c"))));
    assertThat(keys(MOVE.pinning(BINDING.key()).applyTo(twoBindings)))
        .contains("Role/old/r", "RoleBinding/old/b", "Role/new/r", "RoleBinding/new/c");
  }

  @Test
  void pinThatMatchesNothing_isRefused() {
    assertThatThrownBy(
            () ->
                MOVE.pinning(ObjectKey.role("new", "r"))
                    .pinning(Subject.group("g"))
                    .applyTo(INSTALL))
        .hasMessageContainingAll("Role/new/r is pinned", "Group g is pinned");
  }

  @Test
  void undefinedReferences_giveFindings() {
    assertThat(codes(MOVE.applyTo(Bundle.of(ROLE, BINDING)))).containsExactly(Code.MOVED_UNDEFINED);
    assertThat(codes(Move.of("odl", "new").applyTo(INSTALL))).containsExactly(Code.NOTHING_TO_MOVE);
  }

  @Test
  void bindingWithoutItsRole_isRefusedUnlessPinned() {
    Bundle bundle = Bundle.of(AGENT, BINDING);
    assertThatThrownBy(() -> MOVE.applyTo(bundle))
        .hasMessageContainingAll("RoleBinding/old/b cannot move", "Role/old/r is not in");
    assertThat(keys(MOVE.pinning(BINDING.key()).applyTo(bundle))).contains("RoleBinding/old/b");
  }

  @Test
  void accountThatTheMoveTakesOutOfItsGroup_isNamed() {
    Subject system = Subject.group("system:serviceaccounts:kube-system");
    Move out = Move.of("kube-system", "new");
    assertThat(subjects(out.applyTo(Bundle.of(Account.of("kube-system", "agent"), wide(system)))))
        .containsExactlyInAnyOrder(system, Subject.account("new", "agent"));
    assertThat(codes(out.applyTo(Bundle.of(wide(system))))).containsExactly(Code.NOT_MOVED);
    Bundle grouped = Bundle.of(AGENT, wide(Subject.group("system:serviceaccounts:old")));
    assertThat(subjects(MOVE.pinning(AGENT.key()).applyTo(grouped)))
        .containsExactlyInAnyOrder(Subject.group("system:serviceaccounts:new"), AGENT.asSubject());
  }

  @Test
  void accountsWithDifferentAccess_doNotBecomeOne() {
    Account other = Account.of("new", "agent");
    assertThatThrownBy(() -> MOVE.applyTo(Bundle.of(AGENT, other, wide(other.asSubject()))))
        .hasMessageContainingAll("ServiceAccount/old/agent", "each other's access");
    Bundle alike = Bundle.of(AGENT, other, wide(AGENT.asSubject(), other.asSubject()));
    assertThat(MOVE.applyTo(alike).bundle()).isEqualTo(Bundle.of(other, wide(other.asSubject())));
  }

  @Test
  void landingOnOneName_isRefusedUnlessEqual() {
    assertThatThrownBy(() -> MOVE.applyTo(Bundle.of(ROLE, Role.of(ObjectKey.role("new", "r")))))
        .hasMessageContainingAll("Role/old/r", "both become Role/new/r");
    assertThat(keys(MOVE.applyTo(Bundle.of(AGENT, Account.of("new", "agent")))))
        .containsExactly("ServiceAccount/new/agent");
  }

  @Test
  void ownerReferences_doNotFollow() {
    var owned =
        new Metadata(
            Map.of("a", "b"),
            Map.of(),
            Set.of(OwnerReference.toController("v1", "ConfigMap", "c", "uid")));
    Rewritten moved =
        MOVE.applyTo(Bundle.of(AGENT.withMetadata(owned), wide().withMetadata(owned)));
    assertThat(moved.bundle().objects())
        .map(RbacObject::metadata)
        .containsExactly(Metadata.NONE.withLabel("a", "b"), owned);
    assertThat(codes(moved)).containsExactly(Code.OWNER_REFERENCE_DROPPED);
  }

  @Test
  void missingNamespace_isRefused() {
    assertThatThrownBy(() -> MOVE.applyTo(Bundle.of(Account.of("", "agent"))))
        .hasMessageContaining("withDefaultNamespace");
  }

  @Test
  void copy_repeatsRoleAndBindingForTheSameAccount() {
    Copy copy = Copy.of(BINDING.key(), List.of("a", "old", "a"));
    Rewritten copied = copy.applyTo(INSTALL);
    assertThat(keys(copied))
        .containsExactly(
            "ServiceAccount/old/agent",
            "Role/a/r",
            "Role/old/r",
            "RoleBinding/a/b",
            "RoleBinding/old/b");
    assertThat(subjects(copied)).containsExactly(AGENT.asSubject());
    assertThat(copy.applyTo(copied.bundle()).bundle()).isEqualTo(copied.bundle());
    assertThatThrownBy(() -> copy.applyTo(Bundle.of(BINDING)))
        .hasMessageContaining("Role/old/r cannot be copied");
    assertThatThrownBy(
            () -> copy.applyTo(Bundle.of(ROLE, BINDING, Role.of(ObjectKey.role("a", "r")))))
        .hasMessageContaining("a different object");
  }
}
