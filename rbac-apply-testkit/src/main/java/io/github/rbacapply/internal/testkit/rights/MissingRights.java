package io.github.rbacapply.internal.testkit.rights;

import static java.util.stream.Collectors.joining;

import io.github.rbacapply.access.AccessRequest;
import io.github.rbacapply.access.Authorizer;
import io.github.rbacapply.access.Identity;
import io.github.rbacapply.access.ResourceCatalog;
import io.github.rbacapply.access.ResourceScope;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.RbacObject;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.text.Text;
import java.util.LinkedHashMap;
import java.util.List;

/** Finds the requests that a bundle does not allow, or that the server denied. */
public final class MissingRights {
  private MissingRights() {}

  /** Returns a paragraph for each missing right, with the first request that needed it. */
  public static List<String> of(List<Recording> recordings, Bundle shipped) {
    var byFix = new LinkedHashMap<String, String>();
    for (Recording recording : recordings) {
      List<RbacObject> objects = recording.with(recording.place(shipped));
      Authorizer authorizer = Authorizer.of(objects);
      for (Demand demand : recording.demands()) {
        List<Need> unmet =
            demand.needs.stream()
                .map(need -> need.knowing(objects))
                .filter(need -> !need.isMetBy(authorizer, recording.who()))
                .toList();
        for (Need need : unmet) {
          String fix = fix(need, recording, authorizer);
          byFix.putIfAbsent(
              fix,
              Text.printable(demand.request)
                  + "\n  "
                  + cause(need, recording.who(), authorizer)
                  + "\n  "
                  + fix);
        }
        if (unmet.isEmpty() && demand.wasDenied()) {
          byFix.putIfAbsent(
              demand.request,
              "%s\n  The server denied it, though these roles seem to allow it: %s\n  Grant what it names, or check that the test left the roles in place."
                  .formatted(Text.printable(demand.request), Text.printable(demand.denial)));
        }
      }
    }
    return List.copyOf(byFix.values());
  }

  private static String cause(Need need, Identity who, Authorizer authorizer) {
    AccessRequest access = need.access();
    String denied = authorizer.explain(who, access) + ".";
    if (need.role().isPresent() || need.orHolding().isPresent()) {
      return "Escalation prevention asks for the role's own rules, or else for %s. %s"
          .formatted(access.verb(), denied);
    }
    boolean spansNamespaces =
        access.namespace().isEmpty()
            && access.url().isEmpty()
            && ResourceCatalog.builtIn().scopeOf(access.apiGroup(), access.resource())
                == ResourceScope.NAMESPACED;
    return spansNamespaces
        ? denied + " The request spans all namespaces: if it need not, send it to each watched one."
        : denied;
  }

  private static String fix(Need need, Recording recording, Authorizer authorizer) {
    String place = recording.grantIn(need);
    String where =
        switch (place) {
          case Placement.CLUSTER_WIDE -> "a ClusterRole that a ClusterRoleBinding grants";
          case Placement.UNNAMED -> "a role that is granted in each watched namespace";
          default ->
              "a role that is granted in namespace "
                  + place
                  + (recording.isInWatchedNamespace(need)
                      ? " (or in each watched namespace, if the request was for a custom resource there)"
                      : "");
        };
    List<Rule> rules =
        Rules.join(need.rulesToAdd(authorizer.rulesOf(recording.who(), need.access().namespace())));
    boolean named =
        !VaryingNames.SENSITIVE.contains(need.access().verb())
            && rules.stream().anyMatch(rule -> !rule.resourceNames().isEmpty());
    return rules.stream()
        .map(rule -> "\n  " + Text.printable(Rules.toYaml(rule)))
        .collect(
            joining(
                "",
                "Add to " + where + (named ? ", without resourceNames if the name varies:" : ":"),
                ""));
  }
}
