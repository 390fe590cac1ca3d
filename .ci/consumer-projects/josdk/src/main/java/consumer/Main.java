package consumer;

import io.javaoperatorsdk.operator.Operator;

public final class Main {
  public static void main(String[] args) {
    var operator = new Operator();
    operator.register(new AgentReconciler());
    operator.start();
  }
}
