apiVersion: v1
kind: ServiceAccount
metadata: {namespace: widget-system, name: operator}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: widget-operator}
rules:
  - {apiGroups: [""], resources: [serviceaccounts], verbs: [list, create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: widget-operator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: widget-operator}
subjects: [{kind: ServiceAccount, namespace: widget-system, name: operator}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: widget-namespaces}
rules:
  - {apiGroups: [""], resources: [namespaces], verbs: [list]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: widget-namespaces}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: widget-namespaces}
subjects: [{kind: ServiceAccount, namespace: widget-system, name: operator}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {namespace: widget-data, name: reader}
rules:
  - {apiGroups: [""], resources: [serviceaccounts], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {namespace: widget-data, name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects: [{kind: ServiceAccount, namespace: widget-system, name: operator}]
---
# It would be refused, were it installed.
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: widget-system, name: operator}
