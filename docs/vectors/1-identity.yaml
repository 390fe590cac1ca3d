- name: the same name in another namespace or kind is another object
  rule: '1.1'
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
      metadata: {name: b, namespace: vec-b}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: b, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
  expected:
    actions:
      RoleBinding/vec-a/b: create
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: b, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}

- name: apiGroup and a namespace on a user mean nothing
  rule: '1.2'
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
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    actions:
      RoleBinding/vec-a/b: none

- name: a user and a group of one name differ
  rule: '1.2'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: ann}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    actions:
      RoleBinding/vec-a/b: update
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: b, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: ann}

- name: names are case-sensitive
  rule: '1.2'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: Ann}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    actions:
      RoleBinding/vec-a/b: update
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: b, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: Ann}

- name: an account and its user name differ
  rule: '1.2'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {kind: ServiceAccount, name: agent, namespace: vec-a}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: 'system:serviceaccount:vec-a:agent'}
  expected:
    actions:
      RoleBinding/vec-a/b: update
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: b, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {kind: ServiceAccount, name: agent, namespace: vec-a}

- name: a stored account without a namespace is in the binding's
  rule: '1.3'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {kind: ServiceAccount, name: agent, namespace: vec-a}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {kind: ServiceAccount, name: agent}
  expected:
    actions:
      RoleBinding/vec-a/b: none

- name: the binding's namespace comes before the default
  rule: '1.3'
  operation: merge
  options: {defaultNamespace: vec-b}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {kind: ServiceAccount, name: agent}
  actual: []
  expected:
    actions:
      RoleBinding/vec-a/b: create
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: b, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {kind: ServiceAccount, name: agent, namespace: vec-a}

- name: the default fills objects and cluster-wide subjects
  rule: '1.3'
  operation: merge
  options: {defaultNamespace: vec-b}
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {kind: ServiceAccount, name: agent}
  actual: []
  expected:
    actions:
      ServiceAccount/vec-b/agent: create
      ClusterRoleBinding//vec-binding: create
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata: {name: agent, namespace: vec-b}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
        subjects:
          - {kind: ServiceAccount, name: agent, namespace: vec-b}

- name: a cluster-wide subject has no namespace and there is no default
  rule: '1.3'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {kind: ServiceAccount, name: agent}
  actual: []
  expected:
    invalid: true

- name: order and desired repeats mean nothing
  rule: '1.4'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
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
      RoleBinding/vec-a/b: none

- name: null is empty
  rule: '1.4'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects: null
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects: []
  expected:
    actions:
      RoleBinding/vec-a/b: none

- name: regrouped rules are equal
  rule: '1.5'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods, secrets], verbs: [get, list]}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [secrets], verbs: [list, get]}
        - {apiGroups: [''], resources: [pods], verbs: [get]}
        - {apiGroups: [''], resources: [pods], verbs: [list]}
  expected:
    actions:
      Role/vec-a/old: none

- name: a rule that a wildcard covers adds nothing
  rule: '1.5'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: ['*']}
        - {apiGroups: [''], resources: [pods], verbs: [get]}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: ['*']}
  expected:
    actions:
      Role/vec-a/old: none

- name: a subresource wildcard covers that subresource
  rule: '1.5'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: ['*/status', pods/status], verbs: [get]}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: ['*/status'], verbs: [get]}
  expected:
    actions:
      Role/vec-a/old: none

- name: a URL prefix covers longer URLs
  rule: '1.5'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules:
        - {nonResourceURLs: [/vec/*], verbs: [get]}
        - {nonResourceURLs: [/vec/x], verbs: [get]}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules:
        - {nonResourceURLs: [/vec/*], verbs: [get]}
  expected:
    actions:
      ClusterRole//vec-role: none

- name: empty resourceNames is every name
  rule: '1.5'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get], resourceNames: []}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get], resourceNames: [x]}
  expected:
    actions:
      Role/vec-a/old: update
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: old, namespace: vec-a}
        rules:
          - {apiGroups: [''], resources: [pods], verbs: [get]}

- name: a star in resourceNames is a name
  rule: '1.5'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get], resourceNames: ['*']}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
  expected:
    actions:
      Role/vec-a/old: update
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: old, namespace: vec-a}
        rules:
          - {apiGroups: [''], resources: [pods], verbs: [get], resourceNames: ['*']}

- name: roleRef has no namespace
  rule: '1.6'
  operation: merge
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old, namespace: vec-b}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  actual: []
  expected:
    invalid: true

- name: two different objects have one path
  rule: '1.6'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  actual: []
  expected:
    invalid: true

- name: a field is unknown
  rule: '1.6'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get], resourceName: [x]}
  actual: []
  expected:
    invalid: true

- name: resourceNames is null
  rule: '1.6'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get], resourceNames: null}
  actual: []
  expected:
    invalid: true

- name: a ClusterRoleBinding refers to a Role
  rule: '1.6'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  actual: []
  expected:
    invalid: true
