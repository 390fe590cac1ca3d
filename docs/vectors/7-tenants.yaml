- name: a bridge for a binding that is not desired creates nothing
  rule: '7.1'
  operation: merge
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge
        namespace: vec-a
        labels:
          rbacapply.github.io/temporary: ''
        annotations:
          rbacapply.github.io/temporary: '{"version":1,"object":"RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge","target":"b","sequence":1,"metadata":{}}'
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: eve}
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
      ServiceAccount/vec-a/agent: none
    warnings: [RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge]

- name: a bridge in the owner's name for a binding that is not desired is pruned
  rule: '7.1'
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
          rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"one"}]}'
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge
        namespace: vec-a
        labels:
          rbacapply.github.io/temporary: ''
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/temporary: '{"version":1,"object":"RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge","target":"b","owner":{"manager":"vec-operator","instance":"one"},"sequence":1,"metadata":{}}'
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: eve}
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
      ServiceAccount/vec-a/agent: none
      RoleBinding/vec-a/b: delete
    temporariesDeleted: [RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge]
    writes:
      - delete RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge

- name: a recovered binding takes no subject and no role from its bridge
  rule: '7.1'
  operation: merge
  options:
    subjects: additive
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
        labels:
          rbacapply.github.io/temporary: ''
        annotations:
          rbacapply.github.io/temporary: '{"version":1,"object":"RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge","target":"b","sequence":1,"metadata":{}}'
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: eve}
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
    temporariesDeleted: [RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge]

- name: a recovered binding takes no subject from a bridge of the desired role
  rule: '7.1'
  operation: merge
  options:
    subjects: additive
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
        labels:
          rbacapply.github.io/temporary: ''
        annotations:
          rbacapply.github.io/temporary: '{"version":1,"object":"RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge","target":"b","sequence":1,"metadata":{}}'
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: eve}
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
    temporariesDeleted: [RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge]

- name: otherFields set no field that the model knows
  rule: '7.1'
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
        labels:
          rbacapply.github.io/temporary: ''
        annotations:
          rbacapply.github.io/temporary: '{"version":1,"object":"RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge","target":"b","sequence":1,"metadata":{},"otherFields":{"subjects":[{"kind":"User","name":"eve"}]}}'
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
        metadata: {name: b, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
    temporariesDeleted: [RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge]

- name: a recovered binding takes no metadata that would make it another's
  rule: '7.1'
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
        labels:
          rbacapply.github.io/temporary: ''
        annotations:
          rbacapply.github.io/temporary: '{"version":1,"object":"RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge","target":"b","sequence":1,"metadata":{"labels":{"team":"x"},"annotations":{"meta.helm.sh/release-name":"x"}}}'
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
        metadata: {name: b, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
    temporariesDeleted: [RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge]

- name: a recovered binding takes no invalid metadata
  rule: '7.1'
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
        labels:
          rbacapply.github.io/temporary: ''
        annotations:
          rbacapply.github.io/temporary: '{"version":1,"object":"RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge","target":"b","sequence":1,"metadata":{"labels":{"team":"not valid"}}}'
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
        metadata: {name: b, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
    temporariesDeleted: [RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge]

- name: an object with our label and a damaged record is retained, even by force
  rule: '7.2'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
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
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"one"}]}'
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: planted
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
        annotations:
          rbacapply.github.io/ownership: x
  expected:
    actions:
      ServiceAccount/vec-a/agent: none
      ServiceAccount/vec-a/planted: retain

- name: a stranger's bridge with a finalizer gets a warning and fails nothing
  rule: '7.2'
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
          rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"one"}]}'
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge
        namespace: vec-a
        labels:
          rbacapply.github.io/temporary: ''
        annotations:
          rbacapply.github.io/temporary: '{"version":1,"object":"RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge","target":"b","sequence":1,"metadata":{}}'
        finalizers: [vec.example/hold]
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: eve}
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
      ServiceAccount/vec-a/agent: none
    warnings: [RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge]

- name: a replace takes the bridge's other name
  rule: '7.2'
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
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge
        namespace: vec-a
        labels:
          rbacapply.github.io/temporary: ''
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/temporary: '{"version":1,"object":"RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge","target":"b","owner":{"manager":"vec-operator","instance":"one"},"sequence":1,"metadata":{}}'
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: eve}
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
    warnings: [RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge]
    writes:
      - create RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge2
      - delete RoleBinding/vec-a/b
      - create RoleBinding/vec-a/b
      - delete RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge2

- name: a refused replace still removes the subject that is not desired
  rule: '7.3'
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
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata:
          name: b
          namespace: vec-a
          finalizers: [vec.example/hold]
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
    writes:
      - update RoleBinding/vec-a/b

- name: a subject stays if a grant that failed may make up for its access
  rule: '7.3'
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

- name: the option refuse keeps the binding whole
  rule: '7.3'
  operation: merge
  options:
    roleRefChange: refuse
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

- name: a binding that is not ours to write keeps its subjects
  rule: '7.3'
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
        annotations:
          meta.helm.sh/release-name: x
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
      RoleBinding/vec-a/b: conflict

- name: a refused account does not hold back the replace of a binding that has it
  rule: '7.3'
  operation: merge
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: agent
        namespace: vec-a
        labels:
          team: x
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
      subjects:
        - {kind: ServiceAccount, name: agent, namespace: vec-a}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: agent
        namespace: vec-a
        annotations:
          meta.helm.sh/release-name: x
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {kind: ServiceAccount, name: agent, namespace: vec-a}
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
      ServiceAccount/vec-a/agent: refuse
      RoleBinding/vec-a/b: replace
    reasons:
      ServiceAccount/vec-a/agent: conflict
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: b, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: new}
        subjects:
          - {kind: ServiceAccount, name: agent, namespace: vec-a}

- name: an update that changes no record is tried first
  rule: '7.4'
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
    triedFirst:
      - update RoleBinding/vec-a/b

- name: a bridge is tried first
  rule: '7.4'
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
    triedFirst:
      - create RoleBinding/vec-a/rbac-apply-tmp-t6fw2nkpaiwtgjhncv75sob5-bridge
