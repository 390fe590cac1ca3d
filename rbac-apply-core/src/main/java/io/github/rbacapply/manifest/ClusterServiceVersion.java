package io.github.rbacapply.manifest;

import io.github.rbacapply.model.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Spells out the accounts, roles and bindings that OLM makes of a ClusterServiceVersion. */
final class ClusterServiceVersion {
  private ClusterServiceVersion() {}

  static boolean is(ObjectType type) {
    return type.kind().equals("ClusterServiceVersion")
        && type.group().equals("operators.coreos.com");
  }

  /**
   * Returns the objects as manifests, on the lines of their permissions. They name no namespace:
   * the version's own is a placeholder until OLM installs it.
   */
  static List<Node> objects(Fields version) {
    String name = version.requiredFields("metadata").requiredText("name");
    Fields install =
        version.requiredFields("spec").requiredFields("install").requiredFields("spec");
    var objects = new ArrayList<Node>();
    add(objects, name, install.each("permissions"), Kind.ROLE, Kind.ROLE_BINDING);
    add(
        objects,
        name,
        install.each("clusterPermissions"),
        Kind.CLUSTER_ROLE,
        Kind.CLUSTER_ROLE_BINDING);
    return objects;
  }

  private static void add(
      List<Node> objects, String version, List<Fields> permissions, Kind role, Kind binding) {
    for (int i = 0; i < permissions.size(); i++) {
      Fields permission = permissions.get(i).only(List.of("serviceAccountName", "rules"));
      int line = permission.node().line();
      Node rules = permission.require("rules").node().get("rules");
      String account = permission.requiredText("serviceAccountName");
      String name = version + "-" + account + (i == 0 ? "" : "-" + i);
      Node subjects =
          new Node.Sequence(line, List.of(reference(line, Kind.SERVICE_ACCOUNT, account)));
      objects.add(object(line, Kind.SERVICE_ACCOUNT, account, Map.of()));
      objects.add(object(line, role, name, Map.of("rules", rules)));
      objects.add(
          object(
              line,
              binding,
              name,
              Map.of("roleRef", reference(line, role, name), "subjects", subjects)));
    }
  }

  private static Node object(int line, Kind kind, String name, Map<String, Node> content) {
    var entries = new HashMap<>(content);
    entries.put("apiVersion", text(line, kind.apiVersion()));
    entries.put("kind", text(line, kind.toString()));
    entries.put("metadata", new Node.Mapping(line, Map.of("name", text(line, name)), List.of()));
    return new Node.Mapping(line, entries, List.of());
  }

  private static Node reference(int line, Kind kind, String name) {
    return new Node.Mapping(
        line, Map.of("kind", text(line, kind.toString()), "name", text(line, name)), List.of());
  }

  private static Node text(int line, String text) {
    return new Node.Scalar(line, text, Node.Style.QUOTED);
  }
}
