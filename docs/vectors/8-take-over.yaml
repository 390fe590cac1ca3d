- name: the label does not protect an unshipped name if the desired object has it too
  rule: '2.9'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role, labels: {kubernetes.io/bootstrapping: rbac-defaults}}
      rules: [{apiGroups: [''], resources: [nodes], verbs: [get]}]
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role, labels: {kubernetes.io/bootstrapping: rbac-defaults}}
      rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]
  expected:
    actions:
      ClusterRole//vec-role: update
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-role, labels: {kubernetes.io/bootstrapping: rbac-defaults}}
        rules: [{apiGroups: [''], resources: [nodes], verbs: [get]}]

- name: nor if an owner declared it, who may then drop it
  rule: '2.9'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules: [{apiGroups: [''], resources: [nodes], verbs: [get]}]
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        name: vec-role
        labels:
          kubernetes.io/bootstrapping: rbac-defaults
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"ClusterRole//vec-role","origin":"adopted","owners":[{"manager":"vec-operator","instance":"one","preexisting":{"labels":["kubernetes.io/bootstrapping"]}}]}'
      rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]
  expected:
    actions:
      ClusterRole//vec-role: update
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata:
          name: vec-role
          labels:
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"ClusterRole//vec-role","origin":"adopted","owners":[{"manager":"vec-operator","instance":"one"}]}'
        rules: [{apiGroups: [''], resources: [nodes], verbs: [get]}]

- name: a shipped name stays protected though the desired object has the label
  rule: '2.9'
  operation: merge
  noServer: The server has this role already.
  options:
    owner: {manager: vec-operator, instance: one}
    adoption: take-over
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: view, labels: {kubernetes.io/bootstrapping: rbac-defaults}}
      rules: [{apiGroups: [''], resources: [nodes], verbs: [get]}]
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: view, labels: {kubernetes.io/bootstrapping: rbac-defaults}}
      rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]
  expected:
    actions:
      ClusterRole//view: refuse
    reasons:
      ClusterRole//view: protected

- name: what the object had before the owner declared it is recorded as preexisting
  rule: '4.6'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a, labels: {tier: x}, annotations: {note: x}}
      imagePullSecrets: [{name: registry}]
      secrets: [{name: token}]
      automountServiceAccountToken: false
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a, labels: {tier: x}, annotations: {note: x}}
      imagePullSecrets: [{name: registry}]
      secrets: [{name: token}]
      automountServiceAccountToken: false
  expected:
    actions:
      ServiceAccount/vec-a/agent: update
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: agent
          namespace: vec-a
          labels:
            tier: x
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            note: x
            rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"adopted","owners":[{"manager":"vec-operator","instance":"one","preexisting":{"labels":["tier"],"annotations":["note"],"secrets":["token"],"imagePullSecrets":["registry"],"fields":["automountServiceAccountToken"]}}]}'
        imagePullSecrets: [{name: registry}]
        secrets: [{name: token}]
        automountServiceAccountToken: false

- name: what is preexisting goes when it is no longer desired
  rule: '4.6'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: agent
        namespace: vec-a
        labels:
          tier: x
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          note: x
          rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"adopted","owners":[{"manager":"vec-operator","instance":"one","preexisting":{"labels":["tier"],"annotations":["note"],"secrets":["token"],"imagePullSecrets":["registry"],"fields":["automountServiceAccountToken"]}}]}'
      imagePullSecrets: [{name: registry}]
      secrets: [{name: token}]
      automountServiceAccountToken: false
  expected:
    actions:
      ServiceAccount/vec-a/agent: update
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: agent
          namespace: vec-a
          labels:
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"adopted","owners":[{"manager":"vec-operator","instance":"one"}]}'

- name: a token setting that the owner gave is withdrawn
  rule: '4.6'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: agent
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"one","fields":["automountServiceAccountToken"]}]}'
      automountServiceAccountToken: false
  expected:
    actions:
      ServiceAccount/vec-a/agent: update
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: agent
          namespace: vec-a
          labels:
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"one"}]}'

- name: what is preexisting stays while another owner declares it
  rule: '4.6'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    subjects: shared
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: agent
        namespace: vec-a
        labels:
          tier: x
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          owner.rbacapply.github.io/k2izmig6jykzaqt4iqrf7ug4: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"adopted","owners":[{"manager":"vec-operator","instance":"one","shared":true,"preexisting":{"labels":["tier"]}},{"manager":"vec-operator","instance":"two","shared":true,"preexisting":{"labels":["tier"]}}]}'
  expected:
    actions:
      ServiceAccount/vec-a/agent: update
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: agent
          namespace: vec-a
          labels:
            tier: x
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            owner.rbacapply.github.io/k2izmig6jykzaqt4iqrf7ug4: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"adopted","owners":[{"manager":"vec-operator","instance":"one","shared":true},{"manager":"vec-operator","instance":"two","shared":true,"preexisting":{"labels":["tier"]}}]}'

- name: what Helm may have set is never the owner's
  rule: '4.6'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    subjects: shared
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a, labels: {tier: x}}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: agent
        namespace: vec-a
        labels: {tier: x}
        annotations: {meta.helm.sh/release-name: demo, meta.helm.sh/release-namespace: vec-a}
  expected:
    actions:
      ServiceAccount/vec-a/agent: update
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: agent
          namespace: vec-a
          labels:
            tier: x
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            meta.helm.sh/release-name: demo
            meta.helm.sh/release-namespace: vec-a
            rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"adopted","owners":[{"manager":"vec-operator","instance":"one","shared":true}]}'

- name: a release leaves what is preexisting
  rule: '4.8'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
  desired: []
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: agent
        namespace: vec-a
        labels:
          tier: x
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          note: x
          rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"adopted","owners":[{"manager":"vec-operator","instance":"one","preexisting":{"labels":["tier"],"annotations":["note"],"secrets":["token"],"imagePullSecrets":["registry"],"fields":["automountServiceAccountToken"]}}]}'
      imagePullSecrets: [{name: registry}]
      secrets: [{name: token}]
      automountServiceAccountToken: false
  expected:
    actions:
      ServiceAccount/vec-a/agent: release
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata: {name: agent, namespace: vec-a, labels: {tier: x}, annotations: {note: x}}
        imagePullSecrets: [{name: registry}]
        secrets: [{name: token}]
        automountServiceAccountToken: false

- name: the option's namespace holds for the same reference on a desired object
  rule: '4.12'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    ownerReference:
      apiVersion: example.com/v1
      kind: Agent
      name: main
      uid: '11111111-1111-1111-1111-111111111111'
      controller: true
      namespace: vec-a
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: agent
        namespace: vec-b
        ownerReferences:
          - apiVersion: example.com/v1
            kind: Agent
            name: main
            uid: '11111111-1111-1111-1111-111111111111'
            controller: true
  actual: []
  expected:
    actions:
      ServiceAccount/vec-b/agent: create
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: agent
          namespace: vec-b
          labels:
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-b/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"one"}]}'

- name: what is declared is claimed, and the object counts as created
  rule: '8.1'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    adoption: take-over
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a, labels: {tier: x}}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a, labels: {tier: x, release: old}}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  expected:
    actions:
      RoleBinding/vec-a/b: update
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata:
          name: b
          namespace: vec-a
          labels:
            tier: x
            release: old
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"created","owners":[{"manager":"vec-operator","instance":"one","labels":["tier"],"subjects":["h7vt7qrfx4ugnij6hseukfuz"]}]}'
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}

- name: Helm's marks give way to keep
  rule: '8.1'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    adoption: take-over
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: agent
        namespace: vec-a
        labels: {app.kubernetes.io/managed-by: Helm}
        annotations: {meta.helm.sh/release-name: demo, meta.helm.sh/release-namespace: vec-a}
  expected:
    actions:
      ServiceAccount/vec-a/agent: update
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: agent
          namespace: vec-a
          annotations:
            helm.sh/resource-policy: keep
            rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"one"}]}'
          labels:
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''

- name: another controller's reference stays as a plain one
  rule: '8.1'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    adoption: take-over
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: agent
        namespace: vec-a
        ownerReferences:
          - apiVersion: example.com/v1
            kind: Agent
            name: main
            uid: '11111111-1111-1111-1111-111111111111'
            controller: true
  expected:
    actions:
      ServiceAccount/vec-a/agent: update
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: agent
          namespace: vec-a
          ownerReferences:
            - apiVersion: example.com/v1
              kind: Agent
              name: main
              uid: '11111111-1111-1111-1111-111111111111'
          labels:
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"one"}]}'

- name: another owner's object is refused
  rule: '8.1'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    adoption: take-over
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: agent
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/k2izmig6jykzaqt4iqrf7ug4: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"two"}]}'
  expected:
    actions:
      ServiceAccount/vec-a/agent: refuse
    reasons:
      ServiceAccount/vec-a/agent: conflict

- name: shared mode joins other owners and claims a subject that was there
  rule: '8.1'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    adoption: take-over
    subjects: shared
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: b
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/k2izmig6jykzaqt4iqrf7ug4: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"adopted","owners":[{"manager":"vec-operator","instance":"two","shared":true,"subjects":["pcgusz3nwk5knqmewkgnh7ly"]}]}'
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  expected:
    actions:
      RoleBinding/vec-a/b: update
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata:
          name: b
          namespace: vec-a
          labels:
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            owner.rbacapply.github.io/k2izmig6jykzaqt4iqrf7ug4: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"adopted","owners":[{"manager":"vec-operator","instance":"one","shared":true,"subjects":["h7vt7qrfx4ugnij6hseukfuz"]},{"manager":"vec-operator","instance":"two","shared":true,"subjects":["pcgusz3nwk5knqmewkgnh7ly"]}]}'
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}

- name: a match is taken over if it is desired, and pruned if not
  rule: '8.2'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    takeOverLabels: {release: old}
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a, labels: {release: old}}
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: stale, namespace: vec-a, labels: {release: old}}
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: other, namespace: vec-a, labels: {release: other}}
  expected:
    actions:
      ServiceAccount/vec-a/agent: update
      ServiceAccount/vec-a/stale: delete
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: agent
          namespace: vec-a
          labels:
            release: old
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"one"}]}'

- name: a match that this owner adopted is deleted, and another owner's is left
  rule: '8.2'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    takeOverLabels: {release: old}
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: agent
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"one"}]}'
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: ours
        namespace: vec-a
        labels:
          release: old
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/ours","origin":"adopted","owners":[{"manager":"vec-operator","instance":"one"}]}'
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: theirs
        namespace: vec-a
        labels:
          release: old
          owner.rbacapply.github.io/k2izmig6jykzaqt4iqrf7ug4: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/theirs","origin":"created","owners":[{"manager":"vec-operator","instance":"two"}]}'
  expected:
    actions:
      ServiceAccount/vec-a/agent: none
      ServiceAccount/vec-a/ours: delete

- name: a protected match is retained
  rule: '8.2'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    takeOverLabels: {release: old}
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: agent
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"one"}]}'
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: stale
        namespace: vec-a
        labels: {release: old}
        annotations: {rbac.authorization.kubernetes.io/autoupdate: 'false'}
  expected:
    actions:
      ServiceAccount/vec-a/agent: none
      ServiceAccount/vec-a/stale: retain

- name: an empty selector is invalid
  rule: '8.2'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    takeOverLabels: {}
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
  actual: []
  expected:
    invalid: true

- name: a named object goes though it has no record
  rule: '8.3'
  operation: merge
  needsServer: Only an applier has deleteAll.
  options:
    owner: {manager: vec-operator, instance: one}
    deleteAll: true
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: agent
        namespace: vec-a
        labels: {app.kubernetes.io/managed-by: Helm}
        annotations: {meta.helm.sh/release-name: demo, meta.helm.sh/release-namespace: vec-a}
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: other, namespace: vec-a}
  expected:
    actions:
      ServiceAccount/vec-a/agent: delete

- name: a named object that only another owner holds is retained
  rule: '8.3'
  operation: merge
  needsServer: Only an applier has deleteAll.
  options:
    owner: {manager: vec-operator, instance: one}
    deleteAll: true
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: agent
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/k2izmig6jykzaqt4iqrf7ug4: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"two"}]}'
  expected:
    actions:
      ServiceAccount/vec-a/agent: retain

- name: in shared mode it loses the named entries that the others do not claim
  rule: '8.3'
  operation: merge
  needsServer: Only an applier has deleteAll.
  options:
    owner: {manager: vec-operator, instance: one}
    deleteAll: true
    subjects: shared
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: b
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/k2izmig6jykzaqt4iqrf7ug4: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"adopted","owners":[{"manager":"vec-operator","instance":"two","shared":true,"subjects":["pcgusz3nwk5knqmewkgnh7ly"]}]}'
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: cy}
  expected:
    actions:
      RoleBinding/vec-a/b: release
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata:
          name: b
          namespace: vec-a
          labels:
            owner.rbacapply.github.io/k2izmig6jykzaqt4iqrf7ug4: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"adopted","owners":[{"manager":"vec-operator","instance":"two","shared":true,"subjects":["pcgusz3nwk5knqmewkgnh7ly"]}]}'
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: cy}

- name: the default account is recorded as adopted, and gets no reference
  rule: '8.4'
  operation: merge
  noServer: A cluster with controllers has this account already.
  options:
    owner: {manager: vec-operator, instance: one}
    adoption: take-over
    ownerReference:
      apiVersion: example.com/v1
      kind: Agent
      name: main
      uid: '11111111-1111-1111-1111-111111111111'
      controller: true
      namespace: vec-a
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: default, namespace: vec-a}
  actual: []
  expected:
    actions:
      ServiceAccount/vec-a/default: create
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: default
          namespace: vec-a
          labels:
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/default","origin":"adopted","owners":[{"manager":"vec-operator","instance":"one"}]}'

- name: taking it over removes the reference that an earlier release set
  rule: '8.4'
  operation: merge
  noServer: A cluster with controllers has this account already.
  options:
    owner: {manager: vec-operator, instance: one}
    adoption: take-over
    ownerReference:
      apiVersion: example.com/v1
      kind: Agent
      name: main
      uid: '11111111-1111-1111-1111-111111111111'
      controller: true
      namespace: vec-a
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: default, namespace: vec-a}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: default
        namespace: vec-a
        ownerReferences:
          - apiVersion: example.com/v1
            kind: Agent
            name: main
            uid: '11111111-1111-1111-1111-111111111111'
            controller: true
  expected:
    actions:
      ServiceAccount/vec-a/default: update
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: default
          namespace: vec-a
          labels:
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/default","origin":"adopted","owners":[{"manager":"vec-operator","instance":"one"}]}'

- name: it is released whatever its record and the options say
  rule: '8.4'
  operation: merge
  noServer: A cluster with controllers has this account already.
  options:
    owner: {manager: vec-operator, instance: one}
    allow: [of-adopted-objects]
  desired: []
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: default
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/default","origin":"created","owners":[{"manager":"vec-operator","instance":"one","imagePullSecrets":["ours"]}]}'
      imagePullSecrets: [{name: ours}, {name: theirs}]
  expected:
    actions:
      ServiceAccount/vec-a/default: release
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata: {name: default, namespace: vec-a}
        imagePullSecrets: [{name: theirs}]

- name: an object of Flux is a conflict
  rule: '4.3'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: agent
        namespace: vec-a
        labels:
          kustomize.toolkit.fluxcd.io/name: 'apps'
  expected:
    actions:
      ServiceAccount/vec-a/agent: refuse
    reasons:
      ServiceAccount/vec-a/agent: conflict

- name: an object of Argo CD gets a warning even when it is taken over
  rule: '8.5'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    adoption: take-over
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: agent
        namespace: vec-a
        annotations: {argocd.argoproj.io/tracking-id: 'apps:/ServiceAccount:vec-a/agent'}
  expected:
    actions:
      ServiceAccount/vec-a/agent: update
    otherWriters: {ServiceAccount/vec-a/agent: Argo CD}
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: agent
          namespace: vec-a
          annotations:
            argocd.argoproj.io/tracking-id: 'apps:/ServiceAccount:vec-a/agent'
            rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"one"}]}'
          labels:
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''

- name: sharing with Helm gives a warning
  rule: '8.5'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    subjects: shared
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: agent
        namespace: vec-a
        annotations: {meta.helm.sh/release-name: demo, meta.helm.sh/release-namespace: vec-a}
  expected:
    actions:
      ServiceAccount/vec-a/agent: update
    otherWriters: {ServiceAccount/vec-a/agent: Helm}
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: agent
          namespace: vec-a
          annotations:
            meta.helm.sh/release-name: demo
            meta.helm.sh/release-namespace: vec-a
            rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"adopted","owners":[{"manager":"vec-operator","instance":"one","shared":true}]}'
          labels:
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''

- name: another server-side applier is named
  rule: '8.5'
  operation: merge
  noServer: A server keeps managedFields itself.
  options:
    owner: {manager: vec-operator, instance: one}
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: agent
        namespace: vec-a
        managedFields: [{manager: terraform, operation: Apply}]
  expected:
    actions:
      ServiceAccount/vec-a/agent: update
    otherWriters: {ServiceAccount/vec-a/agent: terraform}
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: agent
          namespace: vec-a
          labels:
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"adopted","owners":[{"manager":"vec-operator","instance":"one"}]}'

- name: it is not named when its object is taken over
  rule: '8.5'
  operation: merge
  noServer: A server keeps managedFields itself.
  options:
    owner: {manager: vec-operator, instance: one}
    adoption: take-over
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: agent
        namespace: vec-a
        managedFields: [{manager: terraform, operation: Apply}]
  expected:
    actions:
      ServiceAccount/vec-a/agent: update
    otherWriters: {}
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: agent
          namespace: vec-a
          labels:
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"one"}]}'

- name: nor on what counts as created and needs no write
  rule: '8.5'
  operation: merge
  noServer: A server keeps managedFields itself.
  options:
    owner: {manager: vec-operator, instance: one}
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: agent
        namespace: vec-a
        managedFields: [{manager: terraform, operation: Apply}]
        labels:
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"one"}]}'
  expected:
    actions:
      ServiceAccount/vec-a/agent: none
    otherWriters: {}

- name: adoption unmanaged refuses it, unless it counts as created
  rule: '8.5'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    adoption: unmanaged
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: ours, namespace: vec-a}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a, labels: {kustomize.toolkit.fluxcd.io/name: apps}}
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: ours
        namespace: vec-a
        labels:
          kustomize.toolkit.fluxcd.io/name: apps
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/ours","origin":"created","owners":[{"manager":"vec-operator","instance":"one"}]}'
  expected:
    actions:
      ServiceAccount/vec-a/agent: refuse
      ServiceAccount/vec-a/ours: none
    reasons:
      ServiceAccount/vec-a/agent: conflict

- name: a former owner's claims are taken over or pruned
  rule: '8.6'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    formerOwner: {manager: vec-operator, instance: two}
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: agent
        namespace: vec-a
        labels:
          tier: x
          owner.rbacapply.github.io/k2izmig6jykzaqt4iqrf7ug4: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"two","labels":["tier"]}]}'
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: stale
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/k2izmig6jykzaqt4iqrf7ug4: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/stale","origin":"created","owners":[{"manager":"vec-operator","instance":"two"}]}'
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: found
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/k2izmig6jykzaqt4iqrf7ug4: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/found","origin":"adopted","owners":[{"manager":"vec-operator","instance":"two"}]}'
  expected:
    actions:
      ServiceAccount/vec-a/agent: update
      ServiceAccount/vec-a/stale: delete
      ServiceAccount/vec-a/found: release
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: agent
          namespace: vec-a
          labels:
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"one"}]}'
      - apiVersion: v1
        kind: ServiceAccount
        metadata: {name: found, namespace: vec-a}

- name: a create-only object is created if it is absent
  rule: '8.7'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    createOnly: [ServiceAccount/vec-a/agent]
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a, labels: {tier: x}}
  actual: []
  expected:
    actions:
      ServiceAccount/vec-a/agent: create
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: agent
          namespace: vec-a
          labels:
            tier: x
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"one","labels":["tier"]}]}'

- name: one that exists is neither changed, adopted nor refused
  rule: '8.7'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    createOnly: [ServiceAccount/vec-a/agent]
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a, labels: {tier: x}}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: agent
        namespace: vec-a
        annotations: {meta.helm.sh/release-name: demo, meta.helm.sh/release-namespace: vec-a}
  expected:
    actions:
      ServiceAccount/vec-a/agent: none

- name: force does not take it from another owner
  rule: '8.7'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    createOnly: [ServiceAccount/vec-a/agent]
    adoption: force
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: agent
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/k2izmig6jykzaqt4iqrf7ug4: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"two"}]}'
  expected:
    actions:
      ServiceAccount/vec-a/agent: none

- name: taking over does not change its origin
  rule: '8.7'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    createOnly: [ServiceAccount/vec-a/agent]
    adoption: take-over
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: agent
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"adopted","owners":[{"manager":"vec-operator","instance":"one"}]}'
  expected:
    actions:
      ServiceAccount/vec-a/agent: none

- name: only a former owner's claim passes on
  rule: '8.7'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    createOnly: [ServiceAccount/vec-a/agent]
    formerOwner: {manager: vec-operator, instance: two}
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: agent
        namespace: vec-a
        labels:
          tier: x
          owner.rbacapply.github.io/k2izmig6jykzaqt4iqrf7ug4: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"two","labels":["tier"]}]}'
  expected:
    actions:
      ServiceAccount/vec-a/agent: update
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: agent
          namespace: vec-a
          labels:
            tier: x
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"one","labels":["tier"]}]}'

- name: the SDK's annotations make an object the resource's, in any version
  rule: '8.8'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: Agent.example.com/vec-a/main}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules: [{apiGroups: [''], resources: [nodes], verbs: [get]}]
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        name: vec-role
        annotations:
          io.javaoperatorsdk/primary-name: main
          io.javaoperatorsdk/primary-namespace: vec-a
          io.javaoperatorsdk/primary-type: example.com/v1beta1/Agent
      rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]
  expected:
    actions:
      ClusterRole//vec-role: update
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata:
          name: vec-role
          labels:
            owner.rbacapply.github.io/ay5edbus7ldfgluj4w5lxjcl: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            io.javaoperatorsdk/primary-name: main
            io.javaoperatorsdk/primary-namespace: vec-a
            io.javaoperatorsdk/primary-type: example.com/v1beta1/Agent
            rbacapply.github.io/ownership: '{"version":1,"object":"ClusterRole//vec-role","origin":"created","owners":[{"manager":"vec-operator","instance":"Agent.example.com/vec-a/main"}]}'
        rules: [{apiGroups: [''], resources: [nodes], verbs: [get]}]

- name: not if they name a namesake in another namespace
  rule: '8.8'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: Agent.example.com/vec-a/main}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules: [{apiGroups: [''], resources: [nodes], verbs: [get]}]
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        name: vec-role
        annotations:
          io.javaoperatorsdk/primary-name: main
          io.javaoperatorsdk/primary-namespace: vec-b
          io.javaoperatorsdk/primary-type: example.com/v1/Agent
      rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]
  expected:
    actions:
      ClusterRole//vec-role: refuse
    reasons:
      ClusterRole//vec-role: conflict

- name: nor a resource of another group
  rule: '8.8'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: Agent.example.com/vec-a/main}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules: [{apiGroups: [''], resources: [nodes], verbs: [get]}]
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        name: vec-role
        annotations:
          io.javaoperatorsdk/primary-name: main
          io.javaoperatorsdk/primary-namespace: vec-a
          io.javaoperatorsdk/primary-type: example.org/v1/Agent
      rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]
  expected:
    actions:
      ClusterRole//vec-role: refuse
    reasons:
      ClusterRole//vec-role: conflict

- name: nor if they name no type
  rule: '8.8'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: Agent.example.com/vec-a/main}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules: [{apiGroups: [''], resources: [nodes], verbs: [get]}]
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        name: vec-role
        annotations:
          io.javaoperatorsdk/primary-name: main
          io.javaoperatorsdk/primary-namespace: vec-a
      rules: [{apiGroups: [''], resources: [pods], verbs: [get]}]
  expected:
    actions:
      ClusterRole//vec-role: refuse
    reasons:
      ClusterRole//vec-role: conflict
