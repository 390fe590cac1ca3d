package io.github.rbacapply.examples.operator;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.rbacapply.access.LeastRights;
import io.github.rbacapply.examples.OperatorScenario;
import io.github.rbacapply.merge.Action;
import io.github.rbacapply.merge.Merge;
import io.github.rbacapply.merge.Policy;
import io.github.rbacapply.model.Kind;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Scope;
import io.github.rbacapply.model.Stored;
import io.github.rbacapply.model.Subject;
import java.util.ArrayList;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class AgentOperatorTest extends OperatorScenario {
  AgentOperatorTest() {
    super(AgentOperator.class, "example-agent");
  }

  @Test
  void shippedRights_areLeastRightsAndTheOperatorsOwn() {
    var needed = new ArrayList<Rule>();
    needed.add(Rule.onResource("example.com", "agents", "get", "list", "watch", "update"));
    needed.add(Rule.onResource("example.com", "agents/status", "update"));
    Arrays.stream(Kind.values())
        .forEach(kind -> needed.add(Rule.onResource(kind.apiGroup(), kind.resource(), "watch")));

    LeastRights.toApply(AgentRbac.desired("any", "Pods"), Scope.all())
        .upgradingFrom(AgentRbac.desired("any", "PodsAndLogs"))
        .grantedTo(Subject.user("operator"), "least")
        .objects(Role.class)
        .forEach(role -> needed.addAll(role.rules()));

    Role shipped =
        (Role) shipped("rights.yaml").find(ObjectKey.clusterRole("agent-operator")).orElseThrow();
    assertThat(
            Merge.object(shipped.withRules(needed), Stored.of(shipped), Policy.defaults()).action())
        .isEqualTo(Action.NONE);
  }
}
