- name: a RoleBinding in each namespace, and other bindings stay
  rule: '6.1'
  operation: narrow
  options:
    binding: vec-binding
    namespaces: [vec-a, vec-b]
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-other}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  expected:
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-role}
        rules:
          - {apiGroups: [''], resources: [pods], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: vec-binding, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: vec-binding, namespace: vec-b}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-other}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
    findings: []

- name: cluster-scoped resources and URLs stay cluster-wide
  rule: '6.2'
  operation: narrow
  options:
    binding: vec-binding
    namespaces: [vec-a]
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules:
        - {apiGroups: [''], resources: [pods, nodes], verbs: [get, list]}
        - {nonResourceURLs: [/vec], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-role}
        rules:
          - {apiGroups: [''], resources: [pods, nodes], verbs: [get, list]}
          - {nonResourceURLs: [/vec], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: vec-binding, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-binding-cluster-scoped}
        rules:
          - {apiGroups: [''], resources: [nodes], verbs: [get, list]}
          - {nonResourceURLs: [/vec], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding-cluster-scoped}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-binding-cluster-scoped}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
    findings: []

- name: names are kept
  rule: '6.2'
  operation: narrow
  options:
    binding: vec-binding
    namespaces: [vec-a]
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules:
        - {apiGroups: [''], resources: [pods, nodes], verbs: [get], resourceNames: [x]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-role}
        rules:
          - {apiGroups: [''], resources: [pods, nodes], verbs: [get], resourceNames: [x]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: vec-binding, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-binding-cluster-scoped}
        rules:
          - {apiGroups: [''], resources: [nodes], verbs: [get], resourceNames: [x]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding-cluster-scoped}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-binding-cluster-scoped}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
    findings: []

- name: the verb use stays inside
  rule: '6.2'
  operation: narrow
  options:
    binding: vec-binding
    namespaces: [vec-a]
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules:
        - {apiGroups: [''], resources: [nodes], verbs: [get, use]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-role}
        rules:
          - {apiGroups: [''], resources: [nodes], verbs: [get, use]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: vec-binding, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-binding-cluster-scoped}
        rules:
          - {apiGroups: [''], resources: [nodes], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding-cluster-scoped}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-binding-cluster-scoped}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
    findings: []

- name: a subresource has its parent's scope
  rule: '6.3'
  operation: narrow
  options:
    binding: vec-binding
    namespaces: [vec-a]
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules:
        - {apiGroups: [''], resources: [pods/log, nodes/status], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-role}
        rules:
          - {apiGroups: [''], resources: [pods/log, nodes/status], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: vec-binding, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-binding-cluster-scoped}
        rules:
          - {apiGroups: [''], resources: [nodes/status], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding-cluster-scoped}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-binding-cluster-scoped}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
    findings: []

- name: the catalogue knows a custom resource
  rule: '6.3'
  operation: narrow
  options:
    binding: vec-binding
    namespaces: [vec-a]
    catalog:
      - {apiGroup: vec.example, resource: fleets, scope: cluster}
      - {apiGroup: vec.example, resource: agents, scope: namespaced}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules:
        - {apiGroups: [vec.example], resources: [agents, fleets], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-role}
        rules:
          - {apiGroups: [vec.example], resources: [agents, fleets], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: vec-binding, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-binding-cluster-scoped}
        rules:
          - {apiGroups: [vec.example], resources: [fleets], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding-cluster-scoped}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-binding-cluster-scoped}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
    findings: []

- name: an unknown resource is refused
  rule: '6.3'
  operation: narrow
  options:
    binding: vec-binding
    namespaces: [vec-a]
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules:
        - {apiGroups: [vec.example], resources: [fleets], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    invalid: true

- name: pairs that Kubernetes lacks are passed over
  rule: '6.3'
  operation: narrow
  options:
    binding: vec-binding
    namespaces: [vec-a]
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules:
        - {apiGroups: ['', apps, extensions], resources: [deployments, nodes], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-role}
        rules:
          - {apiGroups: ['', apps, extensions], resources: [deployments, nodes], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: vec-binding, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-binding-cluster-scoped}
        rules:
          - {apiGroups: [''], resources: [nodes], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding-cluster-scoped}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-binding-cluster-scoped}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
    findings: []

- name: a resource named in any group keeps the groups that have it
  rule: '6.3'
  operation: narrow
  options:
    binding: vec-binding
    namespaces: [vec-a]
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules:
        - {apiGroups: ['*'], resources: [nodes, pods], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-role}
        rules:
          - {apiGroups: ['*'], resources: [nodes, pods], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: vec-binding, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-binding-cluster-scoped}
        rules:
          - {apiGroups: [''], resources: [nodes], verbs: [get]}
          - {apiGroups: [metrics.k8s.io], resources: [nodes], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding-cluster-scoped}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-binding-cluster-scoped}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
    findings: []

- name: a wildcard over Kubernetes' cluster-scoped resources needs a mode
  rule: '6.4'
  operation: narrow
  options:
    binding: vec-binding
    namespaces: [vec-a]
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules:
        - {apiGroups: [''], resources: ['*'], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    invalid: true

- name: a custom group's wildcard keeps its cluster-scoped resources
  rule: '6.4'
  operation: narrow
  options:
    binding: vec-binding
    namespaces: [vec-a]
    catalog:
      - {apiGroup: vec.example, resource: fleets, scope: cluster}
      - {apiGroup: vec.example, resource: agents, scope: namespaced}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules:
        - {apiGroups: [vec.example], resources: ['*'], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-role}
        rules:
          - {apiGroups: [vec.example], resources: ['*'], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: vec-binding, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-binding-cluster-scoped}
        rules:
          - {apiGroups: [vec.example], resources: [fleets, fleets/finalizers, fleets/scale, fleets/status], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding-cluster-scoped}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-binding-cluster-scoped}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
    findings: [wildcard-expanded]

- name: a wildcard is confined on request
  rule: '6.4'
  operation: narrow
  options:
    binding: vec-binding
    namespaces: [vec-a]
    mode: confine-wildcards
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules:
        - {apiGroups: [''], resources: ['*'], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-role}
        rules:
          - {apiGroups: [''], resources: ['*'], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: vec-binding, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
    findings: [wildcard-confined]

- name: a wildcard is expanded on request
  rule: '6.4'
  operation: narrow
  options:
    binding: vec-binding
    namespaces: [vec-a]
    mode: expand-wildcards
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules:
        - {apiGroups: [rbac.authorization.k8s.io], resources: ['*'], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-role}
        rules:
          - {apiGroups: [rbac.authorization.k8s.io], resources: ['*'], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: vec-binding, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-binding-cluster-scoped}
        rules:
          - {apiGroups: [rbac.authorization.k8s.io], resources: [clusterroles, clusterroles/status, clusterrolebindings, clusterrolebindings/status], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding-cluster-scoped}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-binding-cluster-scoped}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
    findings: [wildcard-expanded]

- name: Roles only, and what is lost is reported
  rule: '6.5'
  operation: narrow
  options:
    binding: vec-binding
    namespaces: [vec-a]
    mode: roles-only
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules:
        - {apiGroups: [''], resources: [pods, nodes], verbs: [get]}
        - {nonResourceURLs: [/vec], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: vec-binding, namespace: vec-a}
        rules:
          - {apiGroups: [''], resources: [pods], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: vec-binding, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: vec-binding}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
    findings: [not-granted]

- name: a name that the bundle uses gets a number
  rule: '6.6'
  operation: narrow
  options:
    binding: vec-binding
    namespaces: [vec-a]
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules:
        - {apiGroups: [''], resources: [nodes], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-binding-cluster-scoped}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
  expected:
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-role}
        rules:
          - {apiGroups: [''], resources: [nodes], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: vec-binding, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-binding-cluster-scoped-2}
        rules:
          - {apiGroups: [''], resources: [nodes], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding-cluster-scoped-2}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-binding-cluster-scoped-2}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-binding-cluster-scoped}
        rules:
          - {apiGroups: [''], resources: [pods], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
    findings: []

- name: a name that a binding refers to gets a number
  rule: '6.6'
  operation: narrow
  options:
    binding: vec-binding
    namespaces: [vec-a]
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules:
        - {apiGroups: [''], resources: [nodes], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-other}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-binding-cluster-scoped}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  expected:
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-role}
        rules:
          - {apiGroups: [''], resources: [nodes], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: vec-binding, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-binding-cluster-scoped-2}
        rules:
          - {apiGroups: [''], resources: [nodes], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding-cluster-scoped-2}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-binding-cluster-scoped-2}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-other}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-binding-cluster-scoped}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
    findings: []

- name: metadata is copied, without aggregation labels
  rule: '6.6'
  operation: narrow
  options:
    binding: vec-binding
    namespaces: [vec-a]
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        name: vec-role
        labels: {tier: x, vec.example/aggregate-to-all: 'true'}
      rules:
        - {apiGroups: [''], resources: [nodes], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata:
        name: vec-binding
        labels: {team: x}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata:
          name: vec-role
          labels: {tier: x, vec.example/aggregate-to-all: 'true'}
        rules:
          - {apiGroups: [''], resources: [nodes], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata:
          name: vec-binding
          namespace: vec-a
          labels: {team: x}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata:
          name: vec-binding-cluster-scoped
          labels: {tier: x}
        rules:
          - {apiGroups: [''], resources: [nodes], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata:
          name: vec-binding-cluster-scoped
          labels: {team: x}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-binding-cluster-scoped}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata:
          name: vec-binding
          labels: {team: x}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
    findings: []

- name: an aggregated role is split by its parts
  rule: '6.2'
  operation: narrow
  options:
    binding: vec-binding
    namespaces: [vec-a]
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      aggregationRule:
        clusterRoleSelectors:
          - matchLabels: {vec.example/x: 'true'}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata:
        name: vec-part
        labels: {vec.example/x: 'true'}
      rules:
        - {apiGroups: [''], resources: [pods, nodes], verbs: [get], resourceNames: [x]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-role}
        aggregationRule:
          clusterRoleSelectors:
            - matchLabels: {vec.example/x: 'true'}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata:
          name: vec-part
          labels: {vec.example/x: 'true'}
        rules:
          - {apiGroups: [''], resources: [pods, nodes], verbs: [get], resourceNames: [x]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: vec-binding, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: vec-binding-cluster-scoped}
        rules:
          - {apiGroups: [''], resources: [nodes], verbs: [get], resourceNames: [x]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding-cluster-scoped}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-binding-cluster-scoped}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-binding}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
    findings: [later-parts]

- name: the role is aggregated and has no part at hand
  rule: '6.7'
  operation: narrow
  options:
    binding: vec-binding
    namespaces: [vec-a]
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      aggregationRule:
        clusterRoleSelectors:
          - matchLabels: {vec.example/x: 'true'}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    invalid: true

- name: the role is not at hand
  rule: '6.7'
  operation: narrow
  options:
    binding: vec-binding
    namespaces: [vec-a]
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    invalid: true

- name: the binding is not in the bundle
  rule: '6.7'
  operation: narrow
  options:
    binding: vec-binding
    namespaces: [vec-a]
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
  expected:
    invalid: true
