package io.github.rbacapply.manifest;

import static io.github.rbacapply.manifest.Samples.BINDING_JSON;
import static io.github.rbacapply.manifest.Samples.RBAC;
import static io.github.rbacapply.manifest.Samples.ROLE_JSON;
import static io.github.rbacapply.manifest.Samples.edited;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.rbacapply.model.InvalidInputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalTest {
  private static void assertRefused(String text, int line, String cause) {
    assertThatThrownBy(() -> Manifests.read(Samples.stream(text), "f.yaml"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageStartingWith("f.yaml:" + line + ": ")
        .hasMessageContaining(cause);
  }

  @ParameterizedTest(name = "{0} -> {1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      resourceNames:  | resourceName:          | 9  | Role/ops/reader: unknown field "rules[0].resourceName". Did you mean resourceNames?
      subjects:       | subject:               | 20 | RoleBinding/ops/readers: unknown field "subject". Did you mean subjects?
      namespace: ops  | Namespace: ops         | 5  | Did you mean namespace?
      [tls]           | ``                     | 9  | would grant every name
      [tls]           | null                   | 9  | would grant every name
      [tls]           | ""                     | 9  | It must be a list
      [tls]           | [~]                    | 9  | has an entry that is null
      [tls]           | ¶  -                   | 10 | has an entry that is blank
      [""]            | [null]                 | 7  | has an entry that is null
      [tls]           | [tls]¶  resourceNames: [] | 10 | duplicate key "resourceNames"
      ---¶            | ``                     | 12 | put --- between two objects
      rules:          | rules:¶-               | 7  | rules[0] is blank
      [get]           | get                    | 10 | rules[0].verbs is the text "get". It must be a list
      [get]           | [*]                    | 10 | Write a wildcard in quotes
      [get]           | *verbs                 | 10 | has no complete anchor
      [get]           | &a [*a]                | 10 | has no complete anchor
      [get]           | [!!binary Z2V0]        | 10 | tagged "!!binary"
      [get]           | !!java.net.URL [x]     | 10 | not supported
      [get]           | ["\\UFFFFFFFF"]        | 10 | not valid YAML
      [get]           | [g\033t]               | 10 | U+001B
      [get]           | [get]¶  <<: text       | 11 | Merge only mappings
      [get]           | [get]¶  <<: {verbs: [list]} | 10 | "verbs" comes before a <<
      [tls]           | [tls]¶  <<: [{resourceNames: [a]}, {resourceNames: [tls]}] | 9 | ambiguous
      verbs: [get]    | <<: {verbs: [get]}¶  <<: {verbs: [list]} | 10 | ambiguous
      namespace: ops  | namespace: ops¶  <<: {namespace: } | 5 | ambiguous
      namespace: ops  | labels: {a: b}¶  <<: {labels: {a: c}} | 5 | ambiguous
      namespace: ops  | annotations:¶    a: x-{{ .Values.y }} | 6 | metadata.annotations.a is an unrendered template
      kind: Role      | kind:\u00a0Role        | 3  | no-break space
      [get]           | [get]\t# Why.          | 10 | Replace the tab
      apiVersion      | // a¶apiVersion        | 1  | Remove the comment
      kind: Role      | kind: role             | 2  | Did you mean Role?
      kind: RoleBinding | kind: Rolebinding    | 13 | Did you mean RoleBinding?
      kind: Role      | kind: Policy           | 2  | Use one of ServiceAccount,
      kind: Role      | Kind: Role             | 1  | kind is missing
      rbac.authorization.k8s.io/v1 | v1        | 1  | Use rbac.authorization.k8s.io/v1
      authorization   | authorisation          | 1  | Use rbac.authorization.k8s.io/v1
      k8s.io          | k8.io                  | 1  | Use rbac.authorization.k8s.io/v1
      k8s.io/v1       | k8s.io                 | 1  | Use rbac.authorization.k8s.io/v1
      /v1             | /v2                    | 1  | Use rbac.authorization.k8s.io/v1
      name: reader    | generateName: reader-  | 4  | a new object on every apply
      name: reader    | name: null             | 4  | in quotes if it is the word null
      name: reader    | name: {{ .Name }}      | 4  | unrendered
      name: reader    | name: {{ .Name }}-x    | 4  | unrendered
      name: reader    | name: x-{{ .Name }}    | 4  | unrendered
      [tls]           | ["{{ .Name }}"]        | 9  | unrendered
      rules:          | {{- if .On }}¶rules:   | 6  | unrendered
      apiVersion      | {{- if .On }}¶apiVersion | 1 | unrendered
      roleRef:        | roleRef:¶  namespace: x | 18 | roleRef.namespace cannot exist: a Role is always looked up in the binding's own namespace
      roleRef:        | roleRef:¶  apiGroup: v1 | 18 | roleRef.apiGroup cannot be "v1"
      kind: Role¶  name | kind: role¶  name    | 18 | roleRef.kind cannot be "role"
      kind: User      | kind: user             | 23 | subjects[1].kind cannot be "user". Did you mean User?
      name: agent     | name: agent¶  apiGroup: rbac.authorization.k8s.io | 23 | Use "" or leave it out
      name: agent     | name: agent¶  namespace: ${NS} | 23 | which cannot exist
      name: zoë       | name: "zo              | 25 | truncated
      ¶  name: zoë    | ``                     | 23 | subjects[1].name is missing
      """)
  void read_wrongOrAmbiguous_namesLineAndCause(String from, String to, int line, String cause) {
    assertRefused(edited(from, to), line, cause);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {}                                            | has no clusterRoleSelectors
      {clusterRoleSelectors: []}                    | has no clusterRoleSelectors
      {clusterRoleSelectors: [null]}                | clusterRoleSelectors[0] is null
      {clusterRoleSelectors: [{matchLabels: }]}     | every ClusterRole
      {clusterRoleSelectors: [{matchLabels: {}}]}   | every ClusterRole
      {clusterRoleSelectors: [{matchExpressions: []}]} | every ClusterRole
      {clusterRoleSelectors: [{matchLabel: {a: b}}]}   | Did you mean matchLabels?
      {clusterRoleSelectors: [{matchLabels: {a: b}, matchExpressions: }]} | more ClusterRoles
      """)
  void read_selectorThatWouldWiden_isRefused(String rule, String cause) {
    assertRefused(
        RBAC + "kind: ClusterRole\nmetadata: {name: a}\naggregationRule: " + rule, 4, cause);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Error from server                                  | It must be an object
      {}                                                 | apiVersion is missing
      [null]                                             | this entry is null
      {apiVersion: v1, kind: Service}                    | metadata is missing
      {apiVersion: v1, kind: ServiceAcount, metadata: {}} | Did you mean ServiceAccount?
      {apiVersion: v1, kind: ServiceAcct, metadata: {}}  | kind cannot be "ServiceAcct". Use one of ServiceAccount,
      {apiVersion: core/v1, kind: SA, metadata: {}}      | kind cannot be "SA". Use one of ServiceAccount,
      {apiVersion: v1, kind: AccountList, items: [{metadata: {}}]} | cannot be "Account"
      {apiVersion: v1, kind: Status, metadata: {}, code: 403} | a server's error
      {apiVersion: meta.k8s.io/v1, kind: Table, rows: []} | a server's error or summary
      {apiVersion: rbac.authorization.io/v1, kind: ClusterRole} | Use rbac.authorization.k8s.io/v1
      {apiVersion: rbac.authorization.io/v1, kind: Clusterrole, rules: []} | Use rbac.authorization.k8s.io/v1
      {apiVersion: rbac.authorization.k8s.com/v1, kind: Role} | Use rbac.authorization.k8s.io/v1
      {apiVersion: rbac.auth.kubernetes.io/v1, kind: CR, aggregationRule: {}} | Use rbac.authorization.k8s.io/v1
      {apiVersion: template.openshift.io/v1, kind: Template, objects: [{kind: ServiceAccount, metadata: {}}]} | objects, which would go unread
      {apiVersion: template.openshift.io/v1, kind: Template, objects: [{kind: List, items: [{kind: Role}]}]} | objects, which would go unread
      {apiVersion: template.openshift.io/v1, kind: Template, objects: [{kind: Role, kind: Pod}]} | objects, which would go unread
      {apiVersion: template.openshift.io/v1, kind: Template, objects: [{kind: Role, kind: Role, metadata: {}}]} | objects, which would go unread
      {apiVersion: v1, kind: Template, objects: [{kind: Role, metadata: {}}], objects: []} | duplicate key "objects"
      {apiVersion: a.example.com/v1, kind: Pack, parts: [{kind: Role, metadata: {}}], parts: []} | duplicate key "parts"
      {apiVersion: v1, kind: ConfigMap, kind: ServiceAccount} | put --- between two objects
      {apiVersion: v1, kind: Ｓｅｒｖｉｃｅａｃｃｏｕｎｔ, metadata: {}} | Use one of ServiceAccount,
      {apiVersion: v1, kind: K8sServiceAccount, metadata: {}} | Use one of ServiceAccount,
      [{kind: User, name: ann}]                          | metadata is missing
      {apiVersion: rbac.authoriz.io/v1, kind: RoleBinding, roleRef: {}} | Use rbac.authorization.k8s.io/v1
      {apiVersion: RBAC example.com/v1, kind: Role, rules: []} | Use rbac.authorization.k8s.io/v1
      {apiVersion: v1, kind: Robot, metadata: {}, imagePullSecrets: []} | kind cannot be "Robot". Use one of ServiceAccount,
      {apiVersion: v1, kind: Grant, metadata: {}, roleRef: {}} | kind cannot be "Grant". Use one of ServiceAccount,
      {kind: ServiceAccount, metadata: {name: a}}        | apiVersion is missing
      {apiVersion: a.example.com/v1, kind: Pack, resources: [{kind: Role, metadata: {}}]} | resources, which would go unread
      {apiVersion: v1, kind: List}                       | items is missing
      {apiVersion: v1, kind: List, item: []}             | Did you mean items?
      {apiVersion: v1, kind: list, items: [{kind: Role}]} | would go unread
      {apiVersion: v1, kind: List, items: [], metadata: {continue: abc}} | one page of a longer list
      {apiVersion: v1, kind: ServiceAccount, metadata: {name: a}, automountServiceAccountToken: "false"} | without quotes
      """)
  void read_documentThatWouldGoUnread_isRefused(String document, String cause) {
    assertRefused(Samples.YAML + "---\n" + document, 26, cause);
  }

  @Test
  void read_faultyJson_namesTheLine() {
    String json = ROLE_JSON + "\n" + BINDING_JSON;

    assertRefused(json.replace("subjects", "subject"), 8, "Did you mean subjects?");
    assertRefused(json.replace("\"verbs\"", "\"resources\""), 4, "duplicate key \"resources\"");
    assertRefused(json.substring(0, json.length() - 2), 9, "truncated");
    assertRefused(json.replace("\"roleRef\":", "\"roleRef\""), 7, "not valid JSON by column 12");
    assertRefused(json.replace("roleRef", "role\tRef"), 7, "unknown field");
    assertRefused(json.replace("\"roleRef\"", "\"roleRef"), 7, "not valid JSON");
    assertRefused(json.replace("roleRef", "role\\uZZZZ"), 7, "not valid JSON");
    assertRefused(json + "\nDone.", 10, "text between or after the objects");
  }

  @Test
  void read_jsonCutAnywhere_isRefused() {
    for (int length = 1; length < ROLE_JSON.length(); length++) {
      String cut = ROLE_JSON.substring(0, length);
      assertThatThrownBy(() -> Manifests.parse(cut), cut).isInstanceOf(InvalidInputException.class);
    }
  }

  @Test
  void parse_severalFaultyObjects_reportsEach() {
    assertThatThrownBy(() -> Manifests.parse(edited("verbs", "verb").replace("User", "Usr")))
        .isInstanceOfSatisfying(
            InvalidInputException.class, e -> assertThat(e.problems()).hasSize(2));
  }

  @ParameterizedTest(name = "{0} -> {1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      [tls]          | []                       | 9: Role/ops/reader: rules[0].resourceNames is empty, which grants every name
      [tls]          | [""]                     | 9: Role/ops/reader: rules[0].resourceNames has an empty name
      [tls]          | ["${SECRET}"]            | 9: Role/ops/reader: "${SECRET}" looks like a variable
      namespace: ops | namespace:               | 5: Role/reader: metadata.namespace has no value
      namespace: ops | finalizers: [a/b]        | 5: Role/reader: metadata.finalizers are not applied
      namespace: ops | labels: {a: }            | 5: Role/reader: metadata.labels.a has no value
      kind: Role     | kind: ClusterRole        | 5: ClusterRole/reader: metadata.namespace is ignored
      name: zoë      | name: zoë¶  namespace: a | 25: RoleBinding/ops/readers: subjects[1].namespace is ignored
      name: agent    | name: agent¶  namespace: | 23: RoleBinding/ops/readers: subjects[0].namespace has no value
      rbac.authorization.k8s.io | iam.example.com | 1: Role/reader: apiVersion "iam.example.com/v1" is not Kubernetes RBAC
      """)
  void parse_legalButSurprising_warns(String from, String to, String warning) {
    assertThat(Manifests.parse(edited(from, to)).warnings())
        .singleElement()
        .asString()
        .startsWith("<text>:" + warning);
  }

  @ParameterizedTest(name = "{1}: {2}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      v1                           | ServiceAccount | automountServiceAccountToken: | automountServiceAccountToken has no value
      v1                           | ServiceAccount | imagePullSecrets:             | imagePullSecrets has no value
      v1                           | ServiceAccount | secrets:                      | secrets has no value
      rbac.authorization.k8s.io/v1 | RoleBinding    | roleRef: {kind: Role, name: r} | subjects is missing, so the role is granted to nobody
      rbac.authorization.k8s.io/v1 | RoleBinding    | roleRef: {kind: Role, name: r}, subjects: null | subjects has no value
      rbac.authorization.k8s.io/v1 | ClusterRole    | ''                            | rules is missing
      iam.example.com/v1           | ClusterRole    | ''                            | is passed over
      iam.example.com/v1           | Clusterrole    | aggregationRule: {}           | is passed over
      """)
  void parse_somethingLeftOut_warns(String apiVersion, String kind, String rest, String warning) {
    String text =
        "{apiVersion: %s, kind: %s, metadata: {name: a}, %s }".formatted(apiVersion, kind, rest);

    assertThat(Manifests.parse(text).warnings()).singleElement().asString().contains(warning);
  }
}
