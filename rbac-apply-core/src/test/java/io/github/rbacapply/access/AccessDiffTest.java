package io.github.rbacapply.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Metadata;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Selector;
import io.github.rbacapply.model.Subject;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AccessDiffTest {
  private static final Subject AGENT = Subject.account("ops", "agent");
  private static final Rule PODS = Rule.onResource("", "pods", "get");
  private static final Rule NODES = Rule.onResource("", "nodes", "get");
  private static final Role ROLE = Role.of(ObjectKey.clusterRole("r"), PODS, NODES);
  private static final ResourceCatalog NO_CLUSTER_SCOPE =
      ResourceCatalog.empty().with("", "nodes", ResourceScope.NAMESPACED);

  private static Binding bind(String namespace, Subject... subjects) {
    return Binding.of(
        namespace.isEmpty()
            ? ObjectKey.clusterRoleBinding("b")
            : ObjectKey.roleBinding(namespace, "b"),
        RoleRef.clusterRole("r"),
        subjects);
  }

  @Test
  void movedAccount_gainsWhatTheOldOneLoses() {
    assertThat(
            AccessDiff.between(
                List.of(ROLE, bind("a", AGENT)),
                List.of(ROLE, bind("a", Subject.account("new", "agent"), Subject.user("ann")))))
        .hasToString(
            """
            ServiceAccount new/agent, User ann gain in a:
              + get pods
            ServiceAccount ops/agent loses in a:
              - get pods""");
  }

  @Test
  void narrowing_losesOnlyOutsideTheNamespaces() {
    var diff =
        AccessDiff.between(
            List.of(ROLE, bind("", AGENT)), List.of(ROLE, bind("a", AGENT), bind("b", AGENT)));
    assertThat(diff.gained()).isEmpty();
    assertThat(diff.lost().toString())
        .isEqualTo("[ServiceAccount ops/agent cluster-wide, except in a, b: get pods; get nodes]");
  }

  @Test
  void otherSpellingsAndRedundantGrants_areNoChange() {
    assertThat(
            AccessDiff.between(
                    List.of(ROLE, bind("", AGENT)),
                    List.of(
                        ROLE,
                        bind("", Subject.user("system:serviceaccount:ops:agent")),
                        bind("a", AGENT)))
                .isEmpty())
        .isTrue();
    Subject all = Subject.group("system:serviceaccounts");
    assertThat(
            AccessDiff.between(
                    List.of(ROLE, bind("", all, AGENT, Subject.group("system:serviceaccounts:x"))),
                    List.of(ROLE, bind("", all)))
                .isEmpty())
        .isTrue();
  }

  @Test
  void anonymousCallers_areNotCoveredByTheAuthenticatedGroup() {
    Subject everyone = Subject.group("system:authenticated");
    var diff =
        AccessDiff.between(
            List.of(ROLE, bind("", everyone)),
            List.of(
                ROLE,
                bind(
                    "",
                    everyone,
                    Subject.user("system:anonymous"),
                    Subject.group("system:unauthenticated"))));
    assertThat(diff.gained()).hasSize(2);
  }

  @Test
  void roleNotAtHand_isNamed() {
    assertThat(AccessDiff.between(List.of(), List.of(bind("a", AGENT))).toString())
        .contains("+ whatever ClusterRole/r permits");
    assertThat(AccessDiff.between(List.of(bind("a", AGENT)), List.of(bind("a", AGENT))).isEmpty())
        .isTrue();
    assertThat(
            AccessDiff.between(List.of(bind("a", AGENT)), List.of(ROLE, bind("a", AGENT))).lost())
        .isEmpty();
  }

  @Test
  void aggregatedRole_losesARemovedPartAndKeepsPartsFromElsewhere() {
    Role desired = new Role(ROLE.key(), Metadata.NONE, Set.of(), Set.of(Selector.of("to", "r")));
    Role part =
        Role.of(ObjectKey.clusterRole("part"), PODS)
            .withMetadata(Metadata.NONE.withLabel("to", "r"));
    List<RbacObject> before =
        List.of(desired.withRules(List.of(PODS, NODES)), part, bind("", AGENT));
    assertThat(AccessDiff.between(before, List.of(desired, part, bind("", AGENT))).isEmpty())
        .isTrue();
    assertThat(AccessDiff.between(before, List.of(desired, bind("", AGENT))).lost().get(0).rules())
        .containsExactly(PODS);
    assertThat(
            AccessDiff.between(List.of(), List.of(desired, part, bind("", AGENT)))
                .gained()
                .get(0)
                .unknownRoles())
        .containsExactly(ROLE.key());
  }

  @Test
  void gained_explainsEveryNewlyAllowedRequest_andIsEmptyOtherwise() {
    var random = new Random(4);
    Identity me = Identity.of(AGENT);
    for (int i = 0; i < 300; i++) {
      List<RbacObject> before =
          List.of(
              ROLE.withRules(RandomRules.rules(random, 6)),
              bind(random.nextBoolean() ? "" : "a", AGENT));
      List<RbacObject> after =
          List.of(
              ROLE.withRules(RandomRules.rules(random, 2)),
              bind(random.nextBoolean() ? "" : "a", AGENT));
      List<AccessChange> gained = AccessDiff.between(before, after, NO_CLUSTER_SCOPE).gained();
      var was = Authorizer.of(before).knowing(NO_CLUSTER_SCOPE);
      var is = Authorizer.of(after).knowing(NO_CLUSTER_SCOPE);
      List<AccessRequest> fresh =
          RandomRules.REQUESTS.stream()
              .flatMap(
                  request ->
                      request.url().isEmpty()
                          ? Stream.of(request, request.in("a"))
                          : Stream.of(request))
              .filter(request -> is.allows(me, request) && !was.allows(me, request))
              .toList();
      assertThat(gained.isEmpty()).isEqualTo(fresh.isEmpty());
      assertThat(fresh)
          .allMatch(
              request ->
                  gained.stream()
                      .anyMatch(
                          change ->
                              change
                                      .namespace()
                                      .orElse(request.namespace())
                                      .equals(request.namespace())
                                  && !change.exceptIn().contains(request.namespace())
                                  && change.rules().stream().anyMatch(request::isPermittedBy)));
    }
  }
}
