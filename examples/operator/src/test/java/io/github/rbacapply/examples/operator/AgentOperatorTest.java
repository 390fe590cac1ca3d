package io.github.rbacapply.examples.operator;

import io.github.rbacapply.examples.OperatorScenario;

class AgentOperatorTest extends OperatorScenario {
  AgentOperatorTest() {
    super(AgentOperator.class, AgentRbac::desired, "update");
  }
}
