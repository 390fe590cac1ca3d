package io.github.rbacapply.josdk;

import java.util.Map;

/** Rewords the fixes that name calls which a dependent's author does not make. */
final class Advice {
  private static final Map<String, String> REWORDED =
      Map.of(
          "Add its namespace to the Scope given to within",
          "Have the controller watch its namespace",
          "confine the applier to fewer namespaces, or to fewer kinds with Scope.limitedTo",
          "watch fewer namespaces",
          "Adoption.TAKE_OVER",
          "the dependent's takesOver()");

  private Advice() {}

  static String forADependent(String message) {
    String text = message;
    for (Map.Entry<String, String> each : REWORDED.entrySet()) {
      text = text.replace(each.getKey(), each.getValue());
    }
    return text;
  }
}
