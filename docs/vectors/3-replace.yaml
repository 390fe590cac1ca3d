- name: another name is a replace
  rule: '3.1'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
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
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: new, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [secrets], verbs: [get]}
  expected:
    actions:
      RoleBinding/vec-a/b: replace
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: b, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}

- name: another kind is a replace
  rule: '3.1'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: vec-role}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
  expected:
    actions:
      RoleBinding/vec-a/b: replace
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: b, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}

- name: an omitted apiGroup is no change
  rule: '3.1'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {kind: Role, name: old}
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

- name: the options rule a replace out
  rule: '3.1'
  operation: merge
  options: {roleRefChange: refuse}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: new, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [secrets], verbs: [get]}
  expected:
    actions:
      RoleBinding/vec-a/b: refuse
    reasons:
      RoleBinding/vec-a/b: role-ref-immutable

- name: a bridge spans the replace and foreign metadata crosses it
  rule: '3.2'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: b
        namespace: vec-a
        labels: {team: x}
        annotations: {note: x}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: new, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [secrets], verbs: [get]}
  expected:
    actions:
      RoleBinding/vec-a/b: replace
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata:
          name: b
          namespace: vec-a
          labels: {team: x}
          annotations: {note: x}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
    writes:
      - create RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge
      - delete RoleBinding/vec-a/b
      - create RoleBinding/vec-a/b
      - delete RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge

- name: a keeper holds the rights that the caller needs to finish
  rule: '3.3'
  operation: merge
  options: {caller: vec-caller}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: vec-caller}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [rbac.authorization.k8s.io], resources: [roles, rolebindings], verbs: [get, list, create, patch, delete]}
        - {apiGroups: [''], resources: [secrets], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: new, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [secrets], verbs: [get]}
  expected:
    actions:
      RoleBinding/vec-a/b: replace
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: b, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
    writes:
      - create RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge
      - create RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-keeper
      - delete RoleBinding/vec-a/b
      - create RoleBinding/vec-a/b
      - delete RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge
      - delete RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-keeper

- name: the old binding has a finalizer
  rule: '3.4'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: b
        namespace: vec-a
        finalizers: [vec.example/hold]
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: new, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [secrets], verbs: [get]}
  expected:
    actions:
      RoleBinding/vec-a/b: refuse
    reasons:
      RoleBinding/vec-a/b: role-ref-immutable

- name: a subject that must stay would get the new role
  rule: '3.4'
  operation: merge
  options: {subjects: additive}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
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
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: new, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [secrets], verbs: [get]}
  expected:
    actions:
      RoleBinding/vec-a/b: refuse
    reasons:
      RoleBinding/vec-a/b: role-ref-immutable

- name: the new role is absent
  rule: '3.4'
  operation: merge
  needsServer: Only a server can say that a role is absent.
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
  expected:
    actions:
      RoleBinding/vec-a/b: refuse
    reasons:
      RoleBinding/vec-a/b: role-missing

- name: the old binding is gone, so the replace is finished
  rule: '3.5'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge
        namespace: vec-a
        labels: {rbacapply.github.io/temporary: ''}
        annotations:
          rbacapply.github.io/temporary: '{"version":1,"object":"RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge","target":"b","sequence":1,"metadata":{"labels":{"team":"x"}}}'
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: new, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [secrets], verbs: [get]}
  expected:
    actions:
      RoleBinding/vec-a/b: replace
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata:
          name: b
          namespace: vec-a
          labels: {team: x}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
    temporariesDeleted: [RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge]

- name: the old role is desired again, so the replace is undone
  rule: '3.5'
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
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge
        namespace: vec-a
        labels: {rbacapply.github.io/temporary: ''}
        annotations:
          rbacapply.github.io/temporary: '{"version":1,"object":"RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge","target":"b","sequence":1,"metadata":{"labels":{"team":"x"}}}'
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: new, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [secrets], verbs: [get]}
  expected:
    actions:
      RoleBinding/vec-a/b: none
    temporariesDeleted: [RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge]

- name: only the bridge was left to delete
  rule: '3.5'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: b
        namespace: vec-a
        labels: {team: x}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge
        namespace: vec-a
        labels: {rbacapply.github.io/temporary: ''}
        annotations:
          rbacapply.github.io/temporary: '{"version":1,"object":"RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge","target":"b","sequence":1,"metadata":{"labels":{"team":"x"}}}'
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: new, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [secrets], verbs: [get]}
  expected:
    actions:
      RoleBinding/vec-a/b: none
    temporariesDeleted: [RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge]

- name: recreating needs no bridge, and keeps foreign metadata
  rule: '3.6'
  operation: merge
  options:
    roleRefChange: recreate
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: b
        namespace: vec-a
        labels:
          team: x
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: new, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [secrets], verbs: [get]}
  expected:
    actions:
      RoleBinding/vec-a/b: replace
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata:
          name: b
          namespace: vec-a
          labels:
            team: x
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
    writes:
      - delete RoleBinding/vec-a/b
      - create RoleBinding/vec-a/b
    triedFirst:
      - delete RoleBinding/vec-a/b
      - create RoleBinding/vec-a/b

- name: recreating is refused by a finalizer as any replace is
  rule: '3.6'
  operation: merge
  options:
    roleRefChange: recreate
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: b
        namespace: vec-a
        finalizers: [vec.example/hold]
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: new, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [secrets], verbs: [get]}
  expected:
    actions:
      RoleBinding/vec-a/b: refuse
    reasons:
      RoleBinding/vec-a/b: role-ref-immutable
