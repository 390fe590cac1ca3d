package io.github.rbacapply.examples.josdk;

import io.github.rbacapply.examples.OperatorScenario;

class AgentOperatorTest extends OperatorScenario {
  AgentOperatorTest() {
    super(AgentOperator.class, AgentRbac::desired, "patch");
  }
}
