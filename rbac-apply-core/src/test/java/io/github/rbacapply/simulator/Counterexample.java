package io.github.rbacapply.simulator;

import java.util.List;

/** A script that breaks a law. Its message is the shrunk script, ready to be replayed. */
final class Counterexample extends RuntimeException {
  private static final long serialVersionUID = 1;
  final transient List<String> script;
  final Law.Violation violation;

  Counterexample(List<String> script, Law.Violation violation) {
    this.script = List.copyOf(script);
    this.violation = violation;
  }

  @Override
  public String getMessage() {
    return "\n" + Shrinker.explain(script, violation.law);
  }
}
