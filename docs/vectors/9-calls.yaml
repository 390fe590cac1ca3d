- name: a binding waits for a role that could not be created
  rule: '9.1'
  operation: apply
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: r, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: r}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  actual: []
  failures:
    create Role/vec-a/r: unavailable
  expected:
    writes: []
    actions:
      Role/vec-a/r: create
      RoleBinding/vec-a/b: create
    reasons:
      Role/vec-a/r: unavailable
      RoleBinding/vec-a/b: held-back

- name: a role loses a rule before its binding gains a subject
  rule: '9.1'
  operation: apply
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: r, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: r}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: r, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods, secrets], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: r}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    writes:
      - update Role/vec-a/r
      - update RoleBinding/vec-a/b
    actions:
      Role/vec-a/r: update
      RoleBinding/vec-a/b: update
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: r, namespace: vec-a}
        rules:
          - {apiGroups: [''], resources: [pods], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: b, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: r}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}

- name: a role that keeps a rule too many gets no new holder
  rule: '9.1'
  operation: apply
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: r, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: r}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: r, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods, secrets], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: r}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  failures:
    update Role/vec-a/r: unavailable
  expected:
    writes: []
    actions:
      Role/vec-a/r: update
      RoleBinding/vec-a/b: update
    reasons:
      Role/vec-a/r: unavailable
      RoleBinding/vec-a/b: held-back

- name: an account that cannot be read is granted nothing, and a leaver goes all the same
  rule: '9.1'
  operation: apply
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subjects:
        - {kind: ServiceAccount, name: agent, namespace: vec-a}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: eve}
  failures:
    read ServiceAccount/vec-a/agent: unavailable
  expected:
    writes:
      - update RoleBinding/vec-a/b
    actions:
      ServiceAccount/vec-a/agent: refuse
      RoleBinding/vec-a/b: update
    reasons:
      ServiceAccount/vec-a/agent: unavailable
      RoleBinding/vec-a/b: held-back
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: b, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}

- name: a leaver goes before the role gains a rule
  rule: '9.2'
  operation: apply
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: r, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [services, secrets], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: r}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ada}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: r, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [services], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: r}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ada}
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: eve}
  expected:
    writes:
      - update RoleBinding/vec-a/b
      - update Role/vec-a/r
    actions:
      Role/vec-a/r: update
      RoleBinding/vec-a/b: update
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: r, namespace: vec-a}
        rules:
          - {apiGroups: [''], resources: [services, secrets], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: b, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: r}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ada}

- name: a leaver who cannot be removed gains no rule
  rule: '9.2'
  operation: apply
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: r, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [services, secrets], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: r}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ada}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: r, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [services], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: r}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ada}
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: eve}
  failures:
    update RoleBinding/vec-a/b: unavailable
  expected:
    writes: []
    actions:
      Role/vec-a/r: update
      RoleBinding/vec-a/b: update
    reasons:
      Role/vec-a/r: held-back
      RoleBinding/vec-a/b: unavailable

- name: a subject that moves is granted first
  rule: '9.3'
  operation: apply
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: a, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: a, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    writes:
      - create RoleBinding/vec-a/b
      - update RoleBinding/vec-a/a
    actions:
      RoleBinding/vec-a/a: update
      RoleBinding/vec-a/b: create
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: a, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: b, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}

- name: a failed grant holds back the removal of that subject alone
  rule: '9.3'
  operation: apply
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: a, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: a, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: eve}
  failures:
    create RoleBinding/vec-a/b: unavailable
  expected:
    writes:
      - update RoleBinding/vec-a/a
    actions:
      RoleBinding/vec-a/a: update
      RoleBinding/vec-a/b: create
    reasons:
      RoleBinding/vec-a/a: held-back
      RoleBinding/vec-a/b: unavailable
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: a, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}

- name: a failed grant to a group that Kubernetes fills holds back its member's removal
  rule: '9.3'
  operation: apply
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: a, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: 'system:serviceaccounts:vec-a'}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: a, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subjects:
        - {kind: ServiceAccount, name: agent, namespace: vec-a}
  failures:
    create RoleBinding/vec-a/b: unavailable
  expected:
    writes: []
    actions:
      RoleBinding/vec-a/a: update
      RoleBinding/vec-a/b: create
    reasons:
      RoleBinding/vec-a/a: held-back
      RoleBinding/vec-a/b: unavailable

- name: a grant to any other group goes first
  rule: '9.3'
  operation: apply
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: a, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: devs}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: a, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: eve}
  expected:
    writes:
      - create RoleBinding/vec-a/b
      - update RoleBinding/vec-a/a
    actions:
      RoleBinding/vec-a/a: update
      RoleBinding/vec-a/b: create
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: a, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: b, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: devs}

- name: a failed grant to any other group delays no revocation
  rule: '9.3'
  operation: apply
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: a, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: devs}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: a, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: eve}
  failures:
    create RoleBinding/vec-a/b: unavailable
  expected:
    writes:
      - update RoleBinding/vec-a/a
    actions:
      RoleBinding/vec-a/a: update
      RoleBinding/vec-a/b: create
    reasons:
      RoleBinding/vec-a/b: unavailable
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: a, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}

- name: a grant in a missing namespace gives nothing back
  rule: '9.3'
  operation: apply
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-all}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-missing}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: eve}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-all}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: eve}
  failures:
    create RoleBinding/vec-missing/b: namespace-missing
  expected:
    writes:
      - update ClusterRoleBinding//vec-all
    actions:
      ClusterRoleBinding//vec-all: update
      RoleBinding/vec-missing/b: create
    reasons:
      RoleBinding/vec-missing/b: namespace-missing
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: vec-all}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}

- name: in a cycle every gain comes before any loss, with a warning
  rule: '9.4'
  operation: apply
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: x, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [secrets], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: y, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: a, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: x}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: y}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: x, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: y, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [secrets], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: a, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: x}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: y}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  expected:
    writes:
      - update Role/vec-a/x
      - update Role/vec-a/y
      - update RoleBinding/vec-a/a
      - update RoleBinding/vec-a/b
      - update RoleBinding/vec-a/a
      - update RoleBinding/vec-a/b
      - update Role/vec-a/x
      - update Role/vec-a/y
    actions:
      Role/vec-a/x: update
      Role/vec-a/y: update
      RoleBinding/vec-a/a: update
      RoleBinding/vec-a/b: update
    warnings: [Role/vec-a/x, Role/vec-a/y]
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: x, namespace: vec-a}
        rules:
          - {apiGroups: [''], resources: [secrets], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: y, namespace: vec-a}
        rules:
          - {apiGroups: [''], resources: [pods], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: a, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: x}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: b, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: y}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}

- name: a grant is made before the one it succeeds is removed
  rule: '9.5'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: new, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: c, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata:
        name: old
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"Role/vec-a/old","origin":"created","owners":[{"manager":"vec-operator","instance":"one"}]}'
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: b
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"created","owners":[{"manager":"vec-operator","instance":"one","subjects":["h7vt7qrfx4ugnij6hseukfuz"]}]}'
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    actions:
      Role/vec-a/new: create
      RoleBinding/vec-a/c: create
      RoleBinding/vec-a/b: delete
      Role/vec-a/old: delete
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata:
          name: new
          namespace: vec-a
          labels:
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"Role/vec-a/new","origin":"created","owners":[{"manager":"vec-operator","instance":"one"}]}'
        rules:
          - {apiGroups: [''], resources: [pods], verbs: [get]}
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata:
          name: c
          namespace: vec-a
          labels:
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/c","origin":"created","owners":[{"manager":"vec-operator","instance":"one","subjects":["h7vt7qrfx4ugnij6hseukfuz"]}]}'
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
    writes:
      - create Role/vec-a/new
      - create RoleBinding/vec-a/c
      - delete RoleBinding/vec-a/b
      - delete Role/vec-a/old
