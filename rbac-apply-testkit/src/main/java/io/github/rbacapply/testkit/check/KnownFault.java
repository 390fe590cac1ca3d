package io.github.rbacapply.testkit.check;

import java.util.List;
import java.util.Locale;

/** The five faults from the field, so that a failure can say which one it looks like. */
enum KnownFault {
  MOVED_INSTANCE("Write a binding's subjects on every reconcile, not only when it is created."),
  GROWING_SUBJECTS("Compare subjects as the server stores them: it fills in apiGroup."),
  WATCHED_NAMESPACES(
      "A RoleBinding cannot grant a cluster-scoped resource. Keep a ClusterRoleBinding for it."),
  CLEANUP_OUT_OF_SCOPE("Clean up only in the namespaces that the operator watches."),
  NAMESPACE_OVERRIDE("A subject must name the namespace in which its account is installed.");

  private final String fix;

  KnownFault(String fix) {
    this.fix = fix;
  }

  /** Returns a sentence if the evidence is there. */
  List<String> when(boolean seen) {
    String name = name().toLowerCase(Locale.ROOT).replace('_', ' ');
    return seen ? List.of("This is the fault known as \"%s\". %s".formatted(name, fix)) : List.of();
  }
}
