- name: a created binding records its owner, keys and subjects
  rule: '4.1'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: b
        namespace: vec-a
        labels: {tier: x}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
        - {kind: ServiceAccount, name: agent, namespace: vec-a}
  actual: []
  expected:
    actions:
      RoleBinding/vec-a/b: create
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata:
          name: b
          namespace: vec-a
          labels:
            tier: x
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"created","owners":[{"manager":"vec-operator","instance":"one","labels":["tier"],"subjects":["cer26wcde7d6trtm2sm7evkc","h7vt7qrfx4ugnij6hseukfuz"]}]}'
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
          - {kind: ServiceAccount, name: agent, namespace: vec-a}

- name: a record is compared by what it says
  rule: '4.1'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: ''}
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
          owner.rbacapply.github.io/7u5aokkjdiwayrng7xulbk43: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"owners": [{"shared": false, "manager": "vec-operator"}], "origin": "created", "object": "ServiceAccount/vec-a/agent", "version": 1}'
  expected:
    actions:
      ServiceAccount/vec-a/agent: none

- name: hashes count bytes, and a cluster-scoped path has an empty namespace
  rule: '4.1'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: équipe/main}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: vec-binding}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: zoë}
  actual: []
  expected:
    actions:
      ClusterRoleBinding//vec-binding: create
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata:
          name: vec-binding
          labels:
            owner.rbacapply.github.io/dwpszklfjpftghu77odx4bt5: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"ClusterRoleBinding//vec-binding","origin":"created","owners":[{"manager":"vec-operator","instance":"\u00e9quipe/main","subjects":["if6iru537xc6f5wj4eilv2t2"]}]}'
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: zoë}

- name: a record in desired input is ignored
  rule: '4.1'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: b
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/k2izmig6jykzaqt4iqrf7ug4: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"created","owners":[{"manager":"vec-operator","instance":"two","subjects":["h7vt7qrfx4ugnij6hseukfuz"]}]}'
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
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
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}

- name: a binding that has only desired subjects is joined
  rule: '4.2'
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
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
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
        metadata:
          name: b
          namespace: vec-a
          labels:
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"adopted","owners":[{"manager":"vec-operator","instance":"one","subjects":["h7vt7qrfx4ugnij6hseukfuz","pcgusz3nwk5knqmewkgnh7ly"]}]}'
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}

- name: a binding with another subject is a conflict
  rule: '4.2'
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
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  expected:
    actions:
      RoleBinding/vec-a/b: refuse
    reasons:
      RoleBinding/vec-a/b: conflict

- name: an account that no longer exists is in nobody's way
  rule: '4.2'
  operation: merge
  needsServer: Only a server can say that an account is gone.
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
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {kind: ServiceAccount, name: gone, namespace: vec-b}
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
            rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"adopted","owners":[{"manager":"vec-operator","instance":"one","subjects":["h7vt7qrfx4ugnij6hseukfuz"]}]}'
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}

- name: a role that permits what is desired is joined
  rule: '4.2'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: r, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: r, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
  expected:
    actions:
      Role/vec-a/r: update
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata:
          name: r
          namespace: vec-a
          labels:
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"Role/vec-a/r","origin":"adopted","owners":[{"manager":"vec-operator","instance":"one"}]}'
        rules:
          - {apiGroups: [''], resources: [pods], verbs: [get]}

- name: a role that permits less is a conflict
  rule: '4.2'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: r, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods, secrets], verbs: [get]}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: r, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
  expected:
    actions:
      Role/vec-a/r: refuse
    reasons:
      Role/vec-a/r: conflict

- name: a role that permits more is a conflict
  rule: '4.2'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: r, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: r, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods, secrets], verbs: [get]}
  expected:
    actions:
      Role/vec-a/r: refuse
    reasons:
      Role/vec-a/r: conflict

- name: an object that refers to our resource counts as created
  rule: '4.2'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    ownerReference: {apiVersion: example.com/v1, kind: Agent, name: main, uid: '11111111-1111-1111-1111-111111111111', controller: true, namespace: vec-a}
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
        ownerReferences:
          - {apiVersion: example.com/v1, kind: Agent, name: main, uid: '11111111-1111-1111-1111-111111111111', controller: true}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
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
            rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"created","owners":[{"manager":"vec-operator","instance":"one","ownerReferences":["11111111-1111-1111-1111-111111111111"],"subjects":["h7vt7qrfx4ugnij6hseukfuz"]}]}'
          ownerReferences:
            - {apiVersion: example.com/v1, kind: Agent, name: main, uid: '11111111-1111-1111-1111-111111111111', controller: true}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}

- name: one that refers to a sibling too does not
  rule: '4.2'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    ownerReference: {apiVersion: example.com/v1, kind: Agent, name: main, uid: '11111111-1111-1111-1111-111111111111', controller: true, namespace: vec-a}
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
        ownerReferences:
          - {apiVersion: example.com/v1, kind: Agent, name: main, uid: '11111111-1111-1111-1111-111111111111', controller: true}
          - {apiVersion: example.com/v1, kind: Agent, name: other, uid: '22222222-2222-2222-2222-222222222222'}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  expected:
    actions:
      RoleBinding/vec-a/b: refuse
    reasons:
      RoleBinding/vec-a/b: conflict

- name: a tool's mark outranks the reference
  rule: '4.3'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    ownerReference: {apiVersion: example.com/v1, kind: Agent, name: main, uid: '11111111-1111-1111-1111-111111111111', controller: true, namespace: vec-a}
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
          olm.owner: 'csv'
        ownerReferences:
          - {apiVersion: example.com/v1, kind: Agent, name: main, uid: '11111111-1111-1111-1111-111111111111', controller: true}
  expected:
    actions:
      ServiceAccount/vec-a/agent: refuse
    reasons:
      ServiceAccount/vec-a/agent: conflict

- name: Rancher holds it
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
          objectset.rio.cattle.io/hash: '1f'
  expected:
    actions:
      ServiceAccount/vec-a/agent: refuse
    reasons:
      ServiceAccount/vec-a/agent: conflict

- name: Argo CD holds what it has applied client-side
  rule: '4.3'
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
        managedFields: [{manager: argocd-controller, operation: Update}]
  expected:
    actions:
      ServiceAccount/vec-a/agent: refuse
    reasons:
      ServiceAccount/vec-a/agent: conflict

- name: adoption is ruled out
  rule: '4.2'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    adoption: never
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
      RoleBinding/vec-a/b: refuse
    reasons:
      RoleBinding/vec-a/b: conflict

- name: another owner holds it
  rule: '4.3'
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
        labels:
          owner.rbacapply.github.io/k2izmig6jykzaqt4iqrf7ug4: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"created","owners":[{"manager":"vec-operator","instance":"two","subjects":["pcgusz3nwk5knqmewkgnh7ly"]}]}'
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  expected:
    actions:
      RoleBinding/vec-a/b: refuse
    reasons:
      RoleBinding/vec-a/b: conflict

- name: a Helm release holds it
  rule: '4.3'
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
        annotations: {meta.helm.sh/release-name: x}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  expected:
    actions:
      RoleBinding/vec-a/b: refuse
    reasons:
      RoleBinding/vec-a/b: conflict

- name: Helm's label alone holds nothing
  rule: '4.3'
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
        labels: {app.kubernetes.io/managed-by: Helm}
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
          labels:
            app.kubernetes.io/managed-by: Helm
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"adopted","owners":[{"manager":"vec-operator","instance":"one","subjects":["h7vt7qrfx4ugnij6hseukfuz"]}]}'
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}

- name: a controller holds it
  rule: '4.3'
  operation: merge
  noServer: A garbage collector would delete an object whose owner does not exist.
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
        ownerReferences:
          - apiVersion: vec.example/v1
            kind: Agent
            name: main
            uid: 00000000-0000-0000-0000-000000000001
            controller: true
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  expected:
    actions:
      RoleBinding/vec-a/b: refuse
    reasons:
      RoleBinding/vec-a/b: conflict

- name: force takes it and leaves Helm's annotation
  rule: '4.3'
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
        annotations: {meta.helm.sh/release-name: x}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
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
          annotations:
            meta.helm.sh/release-name: x
            rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"adopted","owners":[{"manager":"vec-operator","instance":"one","subjects":["h7vt7qrfx4ugnij6hseukfuz"]}]}'
          labels:
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}

- name: Helm's annotation in an owner's input is no licence
  rule: '4.3'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a, annotations: {meta.helm.sh/release-name: x}}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: b
        namespace: vec-a
        annotations: {meta.helm.sh/release-name: x}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  expected:
    actions:
      RoleBinding/vec-a/b: refuse
    reasons:
      RoleBinding/vec-a/b: conflict

- name: with no owner, input that names the release is that release's
  rule: '4.3'
  operation: merge
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a, annotations: {meta.helm.sh/release-name: x}}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: b
        namespace: vec-a
        annotations: {meta.helm.sh/release-name: x}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  expected:
    actions:
      RoleBinding/vec-a/b: update
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: b, namespace: vec-a, annotations: {meta.helm.sh/release-name: x}}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}

- name: force evicts another owner
  rule: '4.3'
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
        labels:
          owner.rbacapply.github.io/k2izmig6jykzaqt4iqrf7ug4: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"created","owners":[{"manager":"vec-operator","instance":"two","subjects":["pcgusz3nwk5knqmewkgnh7ly"]}]}'
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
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
            rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"created","owners":[{"manager":"vec-operator","instance":"one","subjects":["h7vt7qrfx4ugnij6hseukfuz"]}]}'
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}

- name: a caller with no owner conflicts too
  rule: '4.3'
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
        annotations: {meta.helm.sh/release-name: x}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  expected:
    actions:
      RoleBinding/vec-a/b: refuse
    reasons:
      RoleBinding/vec-a/b: conflict

- name: with no owner and nothing to change there is no conflict
  rule: '4.3'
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
        annotations: {meta.helm.sh/release-name: x}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    actions:
      RoleBinding/vec-a/b: none

- name: what a vanished instance held is taken over or pruned
  rule: '4.4'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    liveInstances: [one]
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
      metadata:
        name: vec-binding
        labels:
          owner.rbacapply.github.io/k2izmig6jykzaqt4iqrf7ug4: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"ClusterRoleBinding//vec-binding","origin":"created","owners":[{"manager":"vec-operator","instance":"two","subjects":["cer26wcde7d6trtm2sm7evkc"]}]}'
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
      subjects:
        - {kind: ServiceAccount, name: agent, namespace: vec-a}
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
      ClusterRoleBinding//vec-binding: update
      ServiceAccount/vec-a/agent: delete
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata:
          name: vec-binding
          labels:
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"ClusterRoleBinding//vec-binding","origin":"created","owners":[{"manager":"vec-operator","instance":"one","subjects":["tbtn4zrowdnnthjas6e7vdgr"]}]}'
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: vec-role}
        subjects:
          - {kind: ServiceAccount, name: agent, namespace: vec-b}

- name: a live instance keeps its object
  rule: '4.4'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    liveInstances: [one, two]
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
          rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"created","owners":[{"manager":"vec-operator","instance":"two","subjects":["pcgusz3nwk5knqmewkgnh7ly"]}]}'
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  expected:
    actions:
      RoleBinding/vec-a/b: refuse
    reasons:
      RoleBinding/vec-a/b: conflict

- name: a copy of our object is not ours
  rule: '4.5'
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
        name: b
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-b/b","origin":"created","owners":[{"manager":"vec-operator","instance":"one","subjects":["h7vt7qrfx4ugnij6hseukfuz"]}]}'
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    actions:
      ServiceAccount/vec-a/agent: none
      RoleBinding/vec-a/b: retain

- name: a damaged record is refused
  rule: '4.5'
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
        labels:
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations: {rbacapply.github.io/ownership: '{'}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  expected:
    actions:
      RoleBinding/vec-a/b: refuse
    reasons:
      RoleBinding/vec-a/b: unreadable-record

- name: force replaces a damaged record
  rule: '4.5'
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
        labels:
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations: {rbacapply.github.io/ownership: '{'}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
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
            rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"adopted","owners":[{"manager":"vec-operator","instance":"one","subjects":["h7vt7qrfx4ugnij6hseukfuz"]}]}'
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}

- name: a later version is refused even by force
  rule: '4.5'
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
        labels:
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":2,"object":"RoleBinding/vec-a/b","origin":"created","owners":[{"manager":"vec-operator","instance":"one","subjects":["pcgusz3nwk5knqmewkgnh7ly"]}]}'
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  expected:
    actions:
      RoleBinding/vec-a/b: refuse
    reasons:
      RoleBinding/vec-a/b: unreadable-record

- name: keys that we set go and others stay
  rule: '4.6'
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
        labels:
          tier: x
          team: x
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"created","owners":[{"manager":"vec-operator","instance":"one","labels":["tier"],"subjects":["h7vt7qrfx4ugnij6hseukfuz"]}]}'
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
          labels:
            team: x
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"created","owners":[{"manager":"vec-operator","instance":"one","subjects":["h7vt7qrfx4ugnij6hseukfuz"]}]}'
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}

- name: pull secrets that we added go and others stay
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
          rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"one","imagePullSecrets":["ours"]}]}'
      imagePullSecrets:
        - {name: ours}
        - {name: theirs}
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
        imagePullSecrets:
          - {name: theirs}

- name: what we created is deleted
  rule: '4.7'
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
      ServiceAccount/vec-a/agent: none
      RoleBinding/vec-a/b: delete

- name: others' objects are not pruned
  rule: '4.7'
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
        name: b
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/k2izmig6jykzaqt4iqrf7ug4: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"created","owners":[{"manager":"vec-operator","instance":"two","subjects":["h7vt7qrfx4ugnij6hseukfuz"]}]}'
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
      ServiceAccount/vec-a/agent: none

- name: nothing is pruned without an owner
  rule: '4.7'
  operation: merge
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: other, namespace: vec-a}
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
  expected:
    actions:
      ServiceAccount/vec-a/other: create
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata: {name: other, namespace: vec-a}

- name: what a vanished instance orphaned stays
  rule: '4.4'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    liveInstances: []
  desired: []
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
          rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"two","ownerReferences":["11111111-1111-1111-1111-111111111111"]}]}'
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: b
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/k2izmig6jykzaqt4iqrf7ug4: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"created","owners":[{"manager":"vec-operator","instance":"two","subjects":["h7vt7qrfx4ugnij6hseukfuz"]}]}'
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    actions: {}

- name: an empty bundle prunes everything
  rule: '4.7'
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
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"one"}]}'
  expected:
    actions:
      ServiceAccount/vec-a/agent: delete

- name: an object that opts out is retained
  rule: '4.7'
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
        name: b
        namespace: vec-a
        annotations:
          rbac.authorization.kubernetes.io/autoupdate: 'false'
          rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"created","owners":[{"manager":"vec-operator","instance":"one","subjects":["h7vt7qrfx4ugnij6hseukfuz"]}]}'
        labels:
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    actions:
      ServiceAccount/vec-a/agent: none
      RoleBinding/vec-a/b: retain

- name: an adopted binding loses our subjects and record
  rule: '4.8'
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
        name: b
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"adopted","owners":[{"manager":"vec-operator","instance":"one","subjects":["h7vt7qrfx4ugnij6hseukfuz"]}]}'
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  expected:
    actions:
      ServiceAccount/vec-a/agent: none
      RoleBinding/vec-a/b: release
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: b, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}

- name: an adopted role keeps its rules
  rule: '4.8'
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
      kind: Role
      metadata:
        name: old
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"Role/vec-a/old","origin":"adopted","owners":[{"manager":"vec-operator","instance":"one"}]}'
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
  expected:
    actions:
      ServiceAccount/vec-a/agent: none
      Role/vec-a/old: release
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata: {name: old, namespace: vec-a}
        rules:
          - {apiGroups: [''], resources: [pods], verbs: [get]}

- name: an adopted object is deleted on request
  rule: '4.8'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    allow: [of-adopted-objects]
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
        name: b
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"adopted","owners":[{"manager":"vec-operator","instance":"one","subjects":["h7vt7qrfx4ugnij6hseukfuz"]}]}'
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    actions:
      ServiceAccount/vec-a/agent: none
      RoleBinding/vec-a/b: delete

- name: an owner joins a binding
  rule: '4.9'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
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
          rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"created","owners":[{"manager":"vec-operator","instance":"two","shared":true,"subjects":["pcgusz3nwk5knqmewkgnh7ly"]}]}'
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: cy}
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
            rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"created","owners":[{"manager":"vec-operator","instance":"one","shared":true,"subjects":["h7vt7qrfx4ugnij6hseukfuz"]},{"manager":"vec-operator","instance":"two","shared":true,"subjects":["pcgusz3nwk5knqmewkgnh7ly"]}]}'
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: cy}

- name: a subject stays while another owner claims it
  rule: '4.9'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    subjects: shared
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects: []
  actual:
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
          rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"created","owners":[{"manager":"vec-operator","instance":"one","shared":true,"subjects":["h7vt7qrfx4ugnij6hseukfuz","pcgusz3nwk5knqmewkgnh7ly"]},{"manager":"vec-operator","instance":"two","shared":true,"subjects":["pcgusz3nwk5knqmewkgnh7ly"]}]}'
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
            rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"created","owners":[{"manager":"vec-operator","instance":"one","shared":true},{"manager":"vec-operator","instance":"two","shared":true,"subjects":["pcgusz3nwk5knqmewkgnh7ly"]}]}'
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}

- name: a subject that was there by hand is never claimed
  rule: '4.9'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    subjects: shared
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: cy}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: cy}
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
            rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"adopted","owners":[{"manager":"vec-operator","instance":"one","shared":true,"subjects":["h7vt7qrfx4ugnij6hseukfuz"]}]}'
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: cy}

- name: shared mode has no owner
  rule: '4.9'
  operation: merge
  options: {subjects: shared}
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: b, namespace: vec-a}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  actual: []
  expected:
    invalid: true

- name: an owner leaves and the other stays
  rule: '4.10'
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
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"one","shared":true}]}'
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
          rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"created","owners":[{"manager":"vec-operator","instance":"one","shared":true,"subjects":["h7vt7qrfx4ugnij6hseukfuz"]},{"manager":"vec-operator","instance":"two","shared":true,"subjects":["pcgusz3nwk5knqmewkgnh7ly"]}]}'
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}
  expected:
    actions:
      ServiceAccount/vec-a/agent: none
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
            rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"created","owners":[{"manager":"vec-operator","instance":"two","shared":true,"subjects":["pcgusz3nwk5knqmewkgnh7ly"]}]}'
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: bo}

- name: the last owner out deletes
  rule: '4.10'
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
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"one","shared":true}]}'
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: b
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"created","owners":[{"manager":"vec-operator","instance":"one","shared":true,"subjects":["h7vt7qrfx4ugnij6hseukfuz"]}]}'
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
  expected:
    actions:
      ServiceAccount/vec-a/agent: none
      RoleBinding/vec-a/b: delete

- name: a subject added by hand keeps the binding
  rule: '4.10'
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
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"one","shared":true}]}'
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata:
        name: b
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"created","owners":[{"manager":"vec-operator","instance":"one","shared":true,"subjects":["h7vt7qrfx4ugnij6hseukfuz"]}]}'
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
      subjects:
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}
        - {apiGroup: rbac.authorization.k8s.io, kind: User, name: cy}
  expected:
    actions:
      ServiceAccount/vec-a/agent: none
      RoleBinding/vec-a/b: release
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata: {name: b, namespace: vec-a}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: old}
        subjects:
          - {apiGroup: rbac.authorization.k8s.io, kind: User, name: cy}

- name: equal rules are shared
  rule: '4.11'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    subjects: shared
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata:
        name: old
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/k2izmig6jykzaqt4iqrf7ug4: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"Role/vec-a/old","origin":"created","owners":[{"manager":"vec-operator","instance":"two","shared":true}]}'
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
  expected:
    actions:
      Role/vec-a/old: update
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata:
          name: old
          namespace: vec-a
          labels:
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            owner.rbacapply.github.io/k2izmig6jykzaqt4iqrf7ug4: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"Role/vec-a/old","origin":"created","owners":[{"manager":"vec-operator","instance":"one","shared":true},{"manager":"vec-operator","instance":"two","shared":true}]}'
        rules:
          - {apiGroups: [''], resources: [pods], verbs: [get]}

- name: different rules conflict
  rule: '4.11'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    subjects: shared
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [secrets], verbs: [get]}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata:
        name: old
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/k2izmig6jykzaqt4iqrf7ug4: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"Role/vec-a/old","origin":"created","owners":[{"manager":"vec-operator","instance":"two","shared":true}]}'
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
  expected:
    actions:
      Role/vec-a/old: refuse
    reasons:
      Role/vec-a/old: conflict

- name: a different roleRef conflicts
  rule: '4.11'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    subjects: shared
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
          owner.rbacapply.github.io/k2izmig6jykzaqt4iqrf7ug4: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"RoleBinding/vec-a/b","origin":"created","owners":[{"manager":"vec-operator","instance":"two","shared":true,"subjects":["h7vt7qrfx4ugnij6hseukfuz"]}]}'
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
      RoleBinding/vec-a/b: conflict

- name: overwrite changes the rules and evicts nobody
  rule: '4.11'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    subjects: shared
    sharedChange: overwrite
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [secrets], verbs: [get]}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata:
        name: old
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/k2izmig6jykzaqt4iqrf7ug4: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"Role/vec-a/old","origin":"created","owners":[{"manager":"vec-operator","instance":"two","shared":true}]}'
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
  expected:
    actions:
      Role/vec-a/old: update
    objects:
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata:
          name: old
          namespace: vec-a
          labels:
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            owner.rbacapply.github.io/k2izmig6jykzaqt4iqrf7ug4: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"Role/vec-a/old","origin":"created","owners":[{"manager":"vec-operator","instance":"one","shared":true},{"manager":"vec-operator","instance":"two","shared":true}]}'
        rules:
          - {apiGroups: [''], resources: [secrets], verbs: [get]}

- name: force does not change shared rules
  rule: '4.11'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    subjects: shared
    adoption: force
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [secrets], verbs: [get]}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata:
        name: old
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/k2izmig6jykzaqt4iqrf7ug4: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"Role/vec-a/old","origin":"created","owners":[{"manager":"vec-operator","instance":"two","shared":true}]}'
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
  expected:
    actions:
      Role/vec-a/old: refuse
    reasons:
      Role/vec-a/old: conflict

- name: overwrite leaves an exact owner's role alone
  rule: '4.11'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    subjects: shared
    sharedChange: overwrite
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [secrets], verbs: [get]}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata:
        name: old
        namespace: vec-a
        labels:
          owner.rbacapply.github.io/k2izmig6jykzaqt4iqrf7ug4: ''
          manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
        annotations:
          rbacapply.github.io/ownership: '{"version":1,"object":"Role/vec-a/old","origin":"created","owners":[{"manager":"vec-operator","instance":"two"}]}'
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
  expected:
    actions:
      Role/vec-a/old: refuse
    reasons:
      Role/vec-a/old: conflict

- name: overwrite leaves Helm's role alone
  rule: '4.11'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    subjects: shared
    sharedChange: overwrite
  desired:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: old, namespace: vec-a}
      rules:
        - {apiGroups: [''], resources: [secrets], verbs: [get]}
  actual:
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata:
        name: old
        namespace: vec-a
        annotations: {meta.helm.sh/release-name: chart}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
  expected:
    actions:
      Role/vec-a/old: refuse
    reasons:
      Role/vec-a/old: conflict

- name: a reference is set only in its owner's namespace
  rule: '4.12'
  operation: merge
  noServer: A garbage collector would delete an object whose owner does not exist.
  options:
    owner: {manager: vec-operator, instance: one}
    ownerReference:
      apiVersion: vec.example/v1
      kind: Agent
      name: main
      uid: 00000000-0000-0000-0000-000000000001
      namespace: vec-a
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-b}
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: vec-role}
      rules:
        - {apiGroups: [''], resources: [pods], verbs: [get]}
  actual: []
  expected:
    actions:
      ServiceAccount/vec-a/agent: create
      ServiceAccount/vec-b/agent: create
      ClusterRole//vec-role: create
    objects:
      - apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: agent
          namespace: vec-a
          ownerReferences:
            - {apiVersion: vec.example/v1, kind: Agent, name: main, uid: 00000000-0000-0000-0000-000000000001}
          labels:
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"ServiceAccount/vec-a/agent","origin":"created","owners":[{"manager":"vec-operator","instance":"one","ownerReferences":["00000000-0000-0000-0000-000000000001"]}]}'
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
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata:
          name: vec-role
          labels:
            owner.rbacapply.github.io/zmfbtev7cpfd2tn7kr2cbd5s: ''
            manager.rbacapply.github.io/jn5puxzkbgsbqsdaouqdyrjv: ''
          annotations:
            rbacapply.github.io/ownership: '{"version":1,"object":"ClusterRole//vec-role","origin":"created","owners":[{"manager":"vec-operator","instance":"one"}]}'
        rules:
          - {apiGroups: [''], resources: [pods], verbs: [get]}

- name: an adopted object gets no reference
  rule: '4.12'
  operation: merge
  options:
    owner: {manager: vec-operator, instance: one}
    ownerReference:
      apiVersion: vec.example/v1
      kind: Agent
      name: main
      uid: 00000000-0000-0000-0000-000000000001
      namespace: vec-a
  desired:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
  actual:
    - apiVersion: v1
      kind: ServiceAccount
      metadata: {name: agent, namespace: vec-a}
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
