package io.github.rbacapply.plan;

import static io.github.rbacapply.fixtures.Rbac.applied;
import static io.github.rbacapply.fixtures.Rbac.binding;
import static io.github.rbacapply.fixtures.Rbac.reader;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.model.Account;
import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Owner;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import io.github.rbacapply.record.TemporaryBinding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is read from the server before a plan that was made from a cache is carried out. */
class RequiredReadsTest {
  private static final Policy OWNED = Policy.defaults().ownedBy(Owner.of("op"));
  private static final Account AGENT = Account.of("ns", "agent");
  private static final Role PODS = reader("ns", "pods", "pods");
  private static final Binding ANN = binding("ns", "ann", "pods", "ann");

  private final List<Stored> cached = new ArrayList<>();
  private Policy policy = OWNED;

  @Test
  void converged_readsNothing() {
    cache(AGENT, PODS, ANN);
    assertThat(readFor(AGENT, PODS, ANN)).isEmpty();
  }

  @Test
  void firstApply_readsNothing() {
    assertThat(readFor(AGENT, PODS, ANN)).isEmpty();
  }

  @Test
  void firstApply_readsWhatIsLikelyToExist() {
    policy = OWNED.creatingOnly(List.of(AGENT.key()));
    Role builtIn = PODS.withKey(ObjectKey.clusterRole("view"));
    assertThat(readFor(AGENT, Account.of("ns", "default"), builtIn, PODS))
        .containsExactly("agent", "default", "view");
  }

  @Test
  void laterCreate_isRead() {
    cache(PODS);
    assertThat(readFor(PODS, AGENT)).containsExactly("agent");
  }

  @Test
  void loneUpdate_readsItsRoleAndTheAccountThatItAdds() {
    cache(AGENT, Account.of("ns", "idle"), PODS, ANN);
    Binding wider = ANN.withSubjects(List.of(Subject.user("ann"), AGENT.asSubject()));
    assertThat(readFor(AGENT, Account.of("ns", "idle"), PODS, wider))
        .containsExactly("agent", "pods");
  }

  @Test
  void accountAddedAsAUser_isReadToo() {
    cache(AGENT, PODS, ANN);
    Binding wider = binding("ns", "ann", "pods", "ann system:serviceaccount:ns:agent");
    assertThat(readFor(AGENT, PODS, wider)).containsExactly("agent", "pods");
  }

  @Test
  void deleteThatReliesOnNothing_isLeftToTheServer() {
    cache(AGENT, PODS, Account.of("ns", "old"));
    assertThat(readFor(AGENT, PODS)).isEmpty();
    assertThat(readFor(PODS)).isEmpty();
  }

  @Test
  void loneUpdateWithNoVersionToCheck_isRead() {
    cached.add(Stored.of(applied(PODS, null, OWNED)));
    assertThat(readFor(reader("ns", "pods", "pods", "nodes"))).containsExactly("pods");
  }

  @Test
  void roleThatChanges_readsItsBindings_whichMayHaveGainedASubject() {
    Binding other = binding("ns", "other", "view", "bo");
    cache(PODS, ANN, other);
    assertThat(readFor(reader("ns", "pods", "pods", "nodes"), ANN, other)).containsExactly("ann");
  }

  @Test
  void roleThatShrinks_readsTheOtherGrantsOfItsSubjects() {
    Role nodes = reader("ns", "nodes", "nodes");
    Binding spare = binding("ns", "spare", "nodes", "ann");
    Binding other = binding("ns", "other", "view", "bo");
    cache(reader("ns", "pods", "pods", "nodes"), nodes, ANN, spare, other);

    assertThat(readFor(PODS, nodes, ANN, spare, other)).containsExactly("ann", "nodes", "spare");
  }

  @Test
  void roleThatShrinks_readsOnlyTheRolesThatHaveTheLostRule() {
    Role nodes = reader("ns", "nodes", "nodes");
    Role secrets = reader("ns", "secrets", "secrets");
    cache(reader("ns", "pods", "pods", "nodes"), nodes, secrets);
    assertThat(readFor(PODS, nodes, secrets)).containsExactly("nodes");
  }

  @Test
  void leftoverBridge_readsTheOtherGrantsOfItsSubjects() {
    Binding kept = binding("ns", "kept", "pods", "bo");
    cache(PODS, ANN, kept);
    Binding interrupted = (Binding) applied(binding("ns", "ann", "pods", "ann bo"), null, OWNED);
    ObjectKey name = TemporaryBinding.bridgeKeys(ANN.key()).get(0);
    cached.add(versioned(TemporaryBinding.bridge(name, interrupted, "", Owner.of("op"), 1)));
    assertThat(readFor(PODS, ANN, kept)).containsExactly("ann", "kept", "pods");
  }

  @Test
  void leftoverKeeper_readsTheGrantsThatTakeOverFromIt() {
    Role nodes = reader("ns", "nodes", "nodes");
    Binding replaced = binding("ns", "replaced", "nodes", "ann");
    cache(PODS, nodes, ANN, replaced);
    Binding old = replaced.withRoleRef(ANN.roleRef());
    cached.add(versioned(TemporaryBinding.keeper(old, Subject.user("ann"), Owner.of("op"))));
    assertThat(readFor(PODS, nodes, ANN, replaced))
        .containsExactly("ann", "nodes", "pods", "replaced");
  }

  @Test
  void prunedBinding_readsItsRole_whoseRulesSayWhatIsLost() {
    cache(PODS, ANN);
    assertThat(readFor(PODS)).containsExactly("pods");
  }

  @Test
  void removal_readsNoGrantOfOtherRules() {
    Role nodes = reader("ns", "nodes", "nodes");
    Binding team = binding("ns", "team", "nodes", "").withSubjects(List.of(Subject.group("dev")));
    cache(PODS, ANN, nodes, team);
    assertThat(readFor(PODS, ANN.withSubjects(List.of()), nodes, team)).containsExactly("pods");
  }

  @Test
  void replace_readsTheBindingAndTheOtherGrantsOfItsSubjects() {
    Binding spare = binding("ns", "spare", "view", "ann");
    cache(ANN, spare);
    assertThat(readFor(binding("ns", "ann", "nodes", "ann"), spare))
        .containsExactly("ann", "spare");
  }

  @ParameterizedTest(name = "lost in {0}, kept in {1} for {2}")
  @CsvSource({
    "a,a,ann,true",
    "a,b,ann,false",
    "a,*,ann,true",
    "*,a,ann,true",
    "a,a,bo,false",
    "a,*,bo,false"
  })
  void removal_readsTheGrantsThatMayMakeUpForIt(
      String lostIn, String keptIn, String user, boolean isRead) {
    Binding kept = grant(keptIn, "kept", user);
    cache(grant(lostIn, "lost", "ann"), kept);
    assertThat(readFor(kept)).isEqualTo(isRead ? List.of("kept") : List.of());
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      # case                          | lost by                     | kept for                    | read
      an account and its group        | a/x                         | @system:serviceaccounts:a   | true
      a group and one of its accounts | @system:serviceaccounts:a   | a/x                         | true
      an account and its user name    | a/x                         | system:serviceaccount:a:x   | true
      a user name and its account     | system:serviceaccount:a:x   | a/x                         | true
      a user may be in any group      | ann                         | @dev                        | false
      a group may have any user       | @dev                        | ann                         | false
      two groups may share a user     | @dev                        | @ops                        | false
      an account is in no other group | a/x                         | @dev                        | false
      nor is one spelled as a user    | system:serviceaccount:a:x   | @dev                        | false
      a group without the account     | @dev                        | a/x                         | false
      also if it is spelled as a user | @dev                        | system:serviceaccount:a:x   | false
      """)
  void removal_readsTheGrantsThatMayReachTheSamePeople(
      String name, String lostBy, String keptFor, boolean isRead) {
    Binding kept = HoldBackTest.grant("kept", "a view " + keptFor);
    cache(HoldBackTest.grant("lost", "a view " + lostBy), kept);
    assertThat(readFor(kept)).isEqualTo(isRead ? List.of("kept") : List.of());
  }

  @Test
  void conflict_isReadBeforeItIsReported() {
    cached.add(versioned(applied(PODS, null, Policy.defaults().ownedBy(Owner.of("rival")))));
    assertThat(readFor(PODS)).containsExactly("pods");
  }

  @Test
  void protectedObject_isAlwaysRead_sinceItsDriftNamesNoOwner() {
    cached.add(
        versioned(
            PODS.withMetadata(
                Metadata.NONE.withAnnotation(
                    "rbac.authorization.kubernetes.io/autoupdate", "false"))));
    assertThat(readFor(PODS)).containsExactly("pods");
  }

  private static Binding grant(String place, String name, String user) {
    return Binding.of(
        place.equals("*") ? ObjectKey.clusterRoleBinding(name) : ObjectKey.roleBinding(place, name),
        RoleRef.clusterRole("view"),
        Subject.user(user));
  }

  private void cache(RbacObject... objects) {
    for (RbacObject object : objects) {
      cached.add(versioned(applied(object, null, OWNED)));
    }
  }

  private static Stored versioned(RbacObject object) {
    return new Stored(object, "uid", "1", List.of(), false, 0, "", List.of(), List.of());
  }

  private List<String> readFor(RbacObject... desired) {
    var request = ReconcileRequest.apply(Bundle.of(desired), policy);
    Snapshot server = Snapshot.of(request, cached);
    var read = new TreeSet<String>();
    Reconciliation call = Reconciliation.of(request, server, key -> true);
    while (call.question().isPresent()) {
      if (call.question().get() instanceof Step.ReadAll step) {
        Map<ObjectKey, LiveObject> shown = Maps.uniqueIndex(step.cached(), LiveObject::key);
        shown.keySet().forEach(key -> read.add(key.name()));
        call =
            call.next(
                new StepResult.Shown(
                    new Snapshot(shown, Map.of(), Map.of(), List.of(), List.of())));
      } else {
        call = call.next(Caller.of(Identity.ofUser("operator")));
      }
    }
    return List.copyOf(read);
  }
}
