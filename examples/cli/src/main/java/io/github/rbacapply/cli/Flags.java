package io.github.rbacapply.cli;

import java.util.Map;

/** Adds this program's flags to the library's messages, which name only Java calls. */
final class Flags {
  private static final Map<String, String> BY_ADVICE =
      Map.ofEntries(
          Map.entry("Name one with ownedBy", "--owner"),
          Map.entry("the Scope given to within", "--within"),
          Map.entry("with Scope.withClusterScoped", "--cluster-scoped"),
          Map.entry("with Bundle.withDefaultNamespace", "-n"),
          Map.entry("allow RoleRefChange.RECREATE", "--role-ref-change recreate"),
          Map.entry("Adoption.TAKE_OVER", "--take-over"),
          Map.entry("of ResourceCatalog.with", "--scope RESOURCE.GROUP=cluster|namespaced"),
          Map.entry("Narrow.Mode.CONFINE_WILDCARDS", "--wildcards confine"),
          Map.entry("Narrow.Mode.EXPAND_WILDCARDS", "--wildcards expand"),
          Map.entry("RuleMode.EXACT", "--rules exact"),
          Map.entry("Scope.limitedTo", "--kinds"),
          Map.entry("SharedChange.OVERWRITE", "--shared-change overwrite"));

  private Flags() {}

  static String addedTo(Object message) {
    String text = message.toString();
    for (var advice : BY_ADVICE.entrySet()) {
      text =
          text.replace(
              advice.getKey(),
              advice.getKey() + " (" + advice.getValue() + " on the command line)");
    }
    return text;
  }
}
