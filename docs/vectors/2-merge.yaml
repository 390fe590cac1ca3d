- name: absent objects are created
  rule: '2.1'
  operation: merge
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {kind: ServiceAccount, name: agent, namespace: vec-a}
  actual: []
  expected:
    actions:
      ServiceAccount/vec-a/agent: create
      Role/vec-a/old: create
      RoleBinding/vec-a/b: create
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata: {name: agent, namespace: vec-a}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: old, namespace: vec-a}
        rules:
          - {apiGroups: [''], resources: [pods], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: b, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {kind: ServiceAccount, name: agent, namespace: vec-a}

- name: an equal object is not written
  rule: '2.1'
  operation: merge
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
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    actions:
      RoleBinding/vec-a/b: none

- name: a subject follows its instance to another namespace
  rule: '2.2'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {kind: ServiceAccount, name: agent, namespace: vec-b}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {kind: ServiceAccount, name: agent, namespace: vec-a}
  expected:
    actions:
      ClusterRoleBinding//vec-binding: update
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
        subjects:
          - {kind: ServiceAccount, name: agent, namespace: vec-b}

- name: an empty list revokes
  rule: '2.2'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects: []
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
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
        metadata: {name: b, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects: []

- name: missing subjects are added and others stay
  rule: '2.3'
  operation: merge
  options: {subjects: additive}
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
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  expected:
    actions:
      RoleBinding/vec-a/b: update
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: b, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}

- name: an empty list revokes nothing
  rule: '2.3'
  operation: merge
  options: {subjects: additive}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects: []
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  expected:
    actions:
      RoleBinding/vec-a/b: none

- name: copies collapse in one write
  rule: '2.4'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {kind: User, name: ann, namespace: vec-a}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann, namespace: vec-a}
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann, namespace: vec-a}
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann, namespace: vec-a}
  expected:
    actions:
      RoleBinding/vec-a/b: update
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: b, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
    writes:
      - update RoleBinding/vec-a/b

- name: copies collapse in additive mode too
  rule: '2.4'
  operation: merge
  options: {subjects: additive}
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
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  expected:
    actions:
      RoleBinding/vec-a/b: update
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: b, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}

- name: exact rules lose what is not desired
  rule: '2.5'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: ['*']}
        - {apiGroups: [''], resources: [secrets], verbs: [get]}
  expected:
    actions:
      Role/vec-a/old: update
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: old, namespace: vec-a}
        rules:
          - {apiGroups: [''], resources: [pods], verbs: [get]}

- name: additive rules only gain
  rule: '2.5'
  operation: merge
  options: {rules: additive}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [secrets], verbs: [get]}
  expected:
    actions:
      Role/vec-a/old: update
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: old, namespace: vec-a}
        rules:
          - {apiGroups: [''], resources: [pods], verbs: [get]}
          - {apiGroups: [''], resources: [secrets], verbs: [get]}

- name: additive rules that are covered add nothing
  rule: '2.5'
  operation: merge
  options: {rules: additive}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: ['*'], verbs: [get]}
  expected:
    actions:
      Role/vec-a/old: none

- name: the control plane's rules are no difference
  rule: '2.6'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      aggregationRule:
        clusterRoleSelectors:
          - matchLabels: {vec.example/x: 'true'}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
      aggregationRule:
        clusterRoleSelectors:
          - matchLabels: {vec.example/x: 'true'}
  expected:
    actions:
      ClusterRole//vec-role: none

- name: exact selectors are swapped
  rule: '2.6'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      aggregationRule:
        clusterRoleSelectors:
          - matchLabels: {vec.example/x: 'true'}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      aggregationRule:
        clusterRoleSelectors:
          - matchLabels: {vec.example/y: 'true'}
  expected:
    actions:
      ClusterRole//vec-role: update
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-role}
        aggregationRule:
          clusterRoleSelectors:
            - matchLabels: {vec.example/x: 'true'}

- name: additive selectors are joined
  rule: '2.6'
  operation: merge
  options: {rules: additive}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      aggregationRule:
        clusterRoleSelectors:
          - matchLabels: {vec.example/x: 'true'}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      aggregationRule:
        clusterRoleSelectors:
          - matchLabels: {vec.example/y: 'true'}
  expected:
    actions:
      ClusterRole//vec-role: update
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-role}
        aggregationRule:
          clusterRoleSelectors:
            - matchLabels: {vec.example/x: 'true'}
            - matchLabels: {vec.example/y: 'true'}

- name: a plain role turns aggregation off
  rule: '2.6'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      aggregationRule:
        clusterRoleSelectors:
          - matchLabels: {vec.example/x: 'true'}
  expected:
    actions:
      ClusterRole//vec-role: update
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-role}
        rules:
          - {apiGroups: [''], resources: [pods], verbs: [get]}

- name: additive mode does not turn aggregation off
  rule: '2.6'
  operation: merge
  options: {rules: additive}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      aggregationRule:
        clusterRoleSelectors:
          - matchLabels: {vec.example/x: 'true'}
  expected:
    actions:
      ClusterRole//vec-role: refuse
    reasons:
      ClusterRole//vec-role: conflict

- name: additive mode does not aggregate a role that has rules
  rule: '2.6'
  operation: merge
  options: {rules: additive}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      aggregationRule:
        clusterRoleSelectors:
          - matchLabels: {vec.example/x: 'true'}
  expected:
    actions:
      ClusterRole//vec-role: refuse
    reasons:
      ClusterRole//vec-role: conflict

- name: secrets are added and an unset automount stays
  rule: '2.7'
  operation: merge
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
      imagePullSecrets:
        - {name: ours}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
      automountServiceAccountToken: false
      secrets:
        - {name: token}
      imagePullSecrets:
        - {name: theirs}
  expected:
    actions:
      ServiceAccount/vec-a/agent: update
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata: {name: agent, namespace: vec-a}
        automountServiceAccountToken: false
        secrets:
          - {name: token}
        imagePullSecrets:
          - {name: ours}
          - {name: theirs}

- name: a set automount is written
  rule: '2.7'
  operation: merge
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
      automountServiceAccountToken: false
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
      automountServiceAccountToken: true
  expected:
    actions:
      ServiceAccount/vec-a/agent: update
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata: {name: agent, namespace: vec-a}
        automountServiceAccountToken: false

- name: desired keys win and other keys stay
  rule: '2.8'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: b
        namespace: vec-a
        labels: {tier: new}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: b
        namespace: vec-a
        labels: {tier: old, team: x}
        annotations: {note: x}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    actions:
      RoleBinding/vec-a/b: update
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata:
          name: b
          namespace: vec-a
          labels: {tier: new, team: x}
          annotations: {note: x}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}

- name: a built-in that differs is refused even by force
  rule: '2.9'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    adoption: force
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
        labels: {kubernetes.io/bootstrapping: rbac-defaults}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  expected:
    actions:
      RoleBinding/vec-a/b: refuse
    reasons:
      RoleBinding/vec-a/b: protected

- name: an object that opts out is refused
  rule: '2.9'
  operation: merge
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
        annotations: {rbac.authorization.kubernetes.io/autoupdate: 'false'}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  expected:
    actions:
      RoleBinding/vec-a/b: refuse
    reasons:
      RoleBinding/vec-a/b: protected

- name: a built-in that is as desired is not adopted
  rule: '2.9'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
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
        labels: {kubernetes.io/bootstrapping: rbac-defaults}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    actions:
      RoleBinding/vec-a/b: none

- name: a terminating object is neither absent nor a success
  rule: '2.10'
  operation: merge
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
        finalizers: [vec.example/hold]
        deletionTimestamp: '2020-01-01T00:00:00Z'
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    actions:
      RoleBinding/vec-a/b: none
    reasons:
      RoleBinding/vec-a/b: terminating

- name: an owner's own opt-out does not bind it
  rule: '2.9'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: b
        namespace: vec-a
        annotations:
          rbac.authorization.kubernetes.io/autoupdate: 'false'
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
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbac.authorization.kubernetes.io/autoupdate: 'false'
          rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"created","owners":[{"manager":"vec-operator","instance":"one","annotations":["rbac.authorization.kubernetes.io/autoupdate"],"subjects":["h7vt7qrfx4ugnij6hseukfuz","pcgusz3nwk5knqmewkgnh7ly"]}]}'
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
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbac.authorization.kubernetes.io/autoupdate: 'false'
            rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"created","owners":[{"manager":"vec-operator","instance":"one","annotations":["rbac.authorization.kubernetes.io/autoupdate"],"fields":["optOut"],"subjects":["h7vt7qrfx4ugnij6hseukfuz"]}]}'
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}

- name: nor does it keep the owner from pruning
  rule: '2.9'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
  desired: []
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: b
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbac.authorization.kubernetes.io/autoupdate: 'false'
          rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"created","owners":[{"manager":"vec-operator","instance":"one","annotations":["rbac.authorization.kubernetes.io/autoupdate"],"fields":["optOut"],"subjects":["h7vt7qrfx4ugnij6hseukfuz"]}]}'
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    actions:
      RoleBinding/vec-a/b: delete

- name: an opt-out that the owner had set to true is someone else's
  rule: '2.9'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: b
        namespace: vec-a
        annotations:
          rbac.authorization.kubernetes.io/autoupdate: 'true'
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
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbac.authorization.kubernetes.io/autoupdate: 'false'
          rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"created","owners":[{"manager":"vec-operator","instance":"one","annotations":["rbac.authorization.kubernetes.io/autoupdate"],"subjects":["h7vt7qrfx4ugnij6hseukfuz","pcgusz3nwk5knqmewkgnh7ly"]}]}'
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  expected:
    actions:
      RoleBinding/vec-a/b: refuse
    reasons:
      RoleBinding/vec-a/b: protected
