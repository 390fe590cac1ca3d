package io.github.rbacapply.manifest;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.rbacapply.model.Binding;
import io.github.rbacapply.model.Bundle;
import io.github.rbacapply.model.ObjectKey;
import io.github.rbacapply.model.Role;
import io.github.rbacapply.model.RoleRef;
import io.github.rbacapply.model.Rule;
import io.github.rbacapply.model.Subject;
import java.io.ByteArrayInputStream;
import java.io.InputStream;

/** One small bundle, as values and as text. */
final class Samples {
  static final String RBAC = "apiVersion: rbac.authorization.k8s.io/v1\n";

  static final Role READER =
      Role.of(ObjectKey.role("ops", "reader"), Rule.onResource("", "secrets", "get").named("tls"));
  static final Binding READERS =
      Binding.of(
          ObjectKey.roleBinding("ops", "readers"),
          RoleRef.role("reader"),
          Subject.account("ops", "agent"),
          Subject.user("zoë"));
  static final Bundle BUNDLE = Bundle.of(READER, READERS);

  static final String ROLE_YAML =
      """
      apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata:
        name: reader
        namespace: ops
      rules:
      - apiGroups: [""]
        resources: [secrets]
        resourceNames: [tls]
        verbs: [get]
      """;
  static final String BINDING_YAML =
      """
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: readers
        namespace: ops
      roleRef:
        kind: Role
        name: reader
      subjects:
      - kind: ServiceAccount
        name: agent
      - kind: User
        name: zoë
      """;

  /** The role is on lines 1 to 10, the binding on lines 12 to 24. */
  static final String YAML = ROLE_YAML + "---\n" + BINDING_YAML;

  static final String ROLE_JSON =
      """
      {"apiVersion": "rbac.authorization.k8s.io\\/v1", "kind": "Role",
      \t"metadata": {"name": "reader", "namespace": "ops"},
      \t"rules": [{"apiGroups": [""], "resources": ["secrets"],
      \t\t"resourceNames": ["tls"], "verbs": ["get"]}]}""";
  static final String BINDING_JSON =
      """
      {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "RoleBinding",
       "metadata": {"name": "readers", "namespace": "ops"},
       "roleRef": {"kind": "Role", "name": "reader"},
       "subjects": [{"kind": "User", "name": "zo\\u00eb"},
         {"kind": "ServiceAccount", "name": "agent", "namespace": null}]}""";

  private Samples() {}

  /**
   * Returns {@link #YAML} with the first {@code from} replaced; {@code ¶} stands for a line break.
   */
  static String edited(String from, String to) {
    String target = from.replace('¶', '\n');
    int at = YAML.indexOf(target);
    checkArgument(at >= 0, "the sample has no %s", from);
    return YAML.substring(0, at) + to.replace('¶', '\n') + YAML.substring(at + target.length());
  }

  static String item(String yaml) {
    return "- " + yaml.indent(2).substring(2);
  }

  static InputStream stream(String text) {
    return new ByteArrayInputStream(text.getBytes(UTF_8));
  }
}
