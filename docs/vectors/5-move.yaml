- name: objects in the old namespace move and others stay
  rule: '5.1'
  operation: move
  options:
    moves: {vec-a: vec-b}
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
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-c}
  expected:
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata: {name: agent, namespace: vec-b}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: old, namespace: vec-b}
        rules:
          - {apiGroups: [''], resources: [pods], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: b, namespace: vec-b}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: v1
        kind: ServiceAccount
        metadata: {name: agent, namespace: vec-c}
    findings: []

- name: two namespaces swap
  rule: '5.1'
  operation: move
  options:
    moves: {vec-a: vec-b, vec-b: vec-a}
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: x, namespace: vec-a}
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: z, namespace: vec-b}
  expected:
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata: {name: x, namespace: vec-b}
      - apiVersion: v1
        kind: ServiceAccount
        metadata: {name: z, namespace: vec-a}
    findings: []

- name: the default is filled in first
  rule: '5.1'
  operation: move
  options:
    moves: {vec-a: vec-b}
    defaultNamespace: vec-a
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent}
  expected:
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata: {name: agent, namespace: vec-b}
    findings: []

- name: a namespace is still missing
  rule: '5.1'
  operation: move
  options:
    moves: {vec-a: vec-b}
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent}
  expected:
    invalid: true

- name: nothing is in the old namespace
  rule: '5.1'
  operation: move
  options:
    moves: {vec-a: vec-b}
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-c}
  expected:
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata: {name: agent, namespace: vec-c}
    findings: [nothing-to-move]

- name: subjects follow their account in every binding
  rule: '5.2'
  operation: move
  options:
    moves: {vec-a: vec-b}
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {kind: ServiceAccount, name: agent, namespace: vec-a}
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: 'system:serviceaccount:vec-a:agent'}
        - {kind: ServiceAccount, name: agent, namespace: vec-c}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-c}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {kind: ServiceAccount, name: agent, namespace: vec-a}
  expected:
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
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: 'system:serviceaccount:vec-b:agent'}
          - {kind: ServiceAccount, name: agent, namespace: vec-c}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: b, namespace: vec-c}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {kind: ServiceAccount, name: agent, namespace: vec-b}
    findings: []

- name: a namespace's group moves
  rule: '5.2'
  operation: move
  options:
    moves: {vec-a: vec-b}
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: 'system:serviceaccounts:vec-a'}
  expected:
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata: {name: agent, namespace: vec-b}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: 'system:serviceaccounts:vec-b'}
    findings: [moved-undefined]

- name: an account that the bundle does not define
  rule: '5.2'
  operation: move
  options:
    moves: {vec-a: vec-b}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {kind: ServiceAccount, name: agent, namespace: vec-a}
  expected:
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
        subjects:
          - {kind: ServiceAccount, name: agent, namespace: vec-b}
    findings: [moved-undefined]

- name: a binding does not move without its Role
  rule: '5.2'
  operation: move
  options:
    moves: {vec-a: vec-b}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: vec-binding, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: vec-role}
  expected:
    invalid: true

- name: only names of namespaces change
  rule: '5.3'
  operation: move
  options:
    moves: {vec-a: vec-b}
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules:
        - {apiGroups: [''], resources: [namespaces, namespaces/status, configmaps], verbs: [get], resourceNames: [vec-a, vec-c]}
  expected:
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata: {name: agent, namespace: vec-b}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-role}
        rules:
          - {apiGroups: [''], resources: [namespaces, namespaces/status], verbs: [get], resourceNames: [vec-b, vec-c]}
          - {apiGroups: [''], resources: [configmaps], verbs: [get], resourceNames: [vec-a, vec-c]}
    findings: []

- name: a binding to a shipped Role stays and its subject moves
  rule: '5.4'
  operation: move
  noServer: It would write in the cluster's own namespace.
  options:
    moves: {kube-system: vec-b}
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: kube-system}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: kube-system}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: extension-apiserver-authentication-reader}
      subjects:
        - {kind: ServiceAccount, name: agent, namespace: kube-system}
  expected:
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata: {name: agent, namespace: vec-b}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: b, namespace: kube-system}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: extension-apiserver-authentication-reader}
        subjects:
          - {kind: ServiceAccount, name: agent, namespace: vec-b}
    findings: []

- name: a controller's account and the group of kube-system stay
  rule: '5.4'
  operation: move
  options:
    moves: {kube-system: vec-b}
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: kube-system}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {kind: ServiceAccount, name: horizontal-pod-autoscaler, namespace: kube-system}
        - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: 'system:serviceaccounts:kube-system'}
  expected:
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata: {name: agent, namespace: vec-b}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
        subjects:
          - {kind: ServiceAccount, name: horizontal-pod-autoscaler, namespace: kube-system}
          - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: 'system:serviceaccounts:kube-system'}
          - {kind: ServiceAccount, name: agent, namespace: vec-b}
    findings: []

- name: a pinned account keeps its subjects in both spellings
  rule: '5.5'
  operation: move
  options:
    moves: {vec-a: vec-b}
    pins: [ServiceAccount/vec-a/agent]
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: other, namespace: vec-a}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {kind: ServiceAccount, name: agent, namespace: vec-a}
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: 'system:serviceaccount:vec-a:agent'}
        - {kind: ServiceAccount, name: agent, namespace: vec-c}
  expected:
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata: {name: agent, namespace: vec-a}
      - apiVersion: v1
        kind: ServiceAccount
        metadata: {name: other, namespace: vec-b}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
        subjects:
          - {kind: ServiceAccount, name: agent, namespace: vec-a}
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: 'system:serviceaccount:vec-a:agent'}
          - {kind: ServiceAccount, name: agent, namespace: vec-c}
    findings: []

- name: a pinned Role keeps its binding, whose subject moves
  rule: '5.5'
  operation: move
  options:
    moves: {vec-a: vec-b}
    pins: [Role/vec-a/old]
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
  expected:
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata: {name: agent, namespace: vec-b}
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
          - {kind: ServiceAccount, name: agent, namespace: vec-b}
    findings: []

- name: a pinned binding's Role is copied for the binding that moves
  rule: '5.5'
  operation: move
  options:
    moves: {vec-a: vec-b}
    pins: [RoleBinding/vec-a/b]
  desired:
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
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: c, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  expected:
    objects:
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
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: old, namespace: vec-b}
        rules:
          - {apiGroups: [''], resources: [pods], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: c, namespace: vec-b}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
    findings: []

- name: a pin matches nothing
  rule: '5.5'
  operation: move
  options:
    moves: {vec-a: vec-b}
    pins: [Role/vec-a/old]
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
  expected:
    invalid: true

- name: different objects land on one path
  rule: '5.6'
  operation: move
  options:
    moves: {vec-a: vec-b}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-b}
      rules:
        - {apiGroups: [''], resources: [secrets], verbs: [get]}
  expected:
    invalid: true

- name: equal accounts become one
  rule: '5.6'
  operation: move
  options:
    moves: {vec-a: vec-b}
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-b}
  expected:
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata: {name: agent, namespace: vec-b}
    findings: []

- name: accounts with different access do not become one
  rule: '5.6'
  operation: move
  options:
    moves: {vec-a: vec-b}
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-b}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {kind: ServiceAccount, name: agent, namespace: vec-a}
  expected:
    invalid: true

- name: owner references are dropped
  rule: '5.7'
  operation: move
  options:
    moves: {vec-a: vec-b}
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: agent
        namespace: vec-a
        ownerReferences:
          - {apiVersion: vec.example/v1, kind: Agent, name: main, uid: 00000000-0000-0000-0000-000000000001}
  expected:
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata: {name: agent, namespace: vec-b}
    findings: [owner-reference-dropped]
