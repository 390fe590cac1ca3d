# The only roles that an Agent can be given. The operator may bind them, and cannot change them.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: example-agent-pods
rules:
  - {apiGroups: [""], resources: [pods], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: example-agent-pods-and-logs
rules:
  - {apiGroups: [""], resources: [pods], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: example-agent-storage-classes
rules:
  - {apiGroups: [storage.k8s.io], resources: [storageclasses], verbs: [get, list]}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  namespace: agent-operator
  name: agent-operator
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: agent-operator
rules:
  # The custom resource, its finalizer and its status.
  - {apiGroups: [example.com], resources: [agents], verbs: [list, watch, patch]}
  - {apiGroups: [example.com], resources: [agents/status], verbs: [patch]}
  - {apiGroups: [""], resources: [events], verbs: [create]}
  - {apiGroups: [apps], resources: [deployments], verbs: [list, watch, create, patch]}
  # An Agent may have any name, so the rights on its objects cannot be limited by name.
  - {apiGroups: [""], resources: [serviceaccounts], verbs: [get, list, watch, create, patch, delete]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], verbs: [get, list, watch, create, patch, delete]}
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [example-agent-pods, example-agent-pods-and-logs]
    verbs: [bind]
---
# What the operator needs cluster-wide, whichever namespaces it watches.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: agent-operator-cluster
rules:
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterrolebindings]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [example-agent-storage-classes]
    verbs: [bind]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: agent-operator-cluster
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: agent-operator-cluster}
subjects:
  - {kind: ServiceAccount, namespace: agent-operator, name: agent-operator}
---
# The lease by which its replicas elect a leader. Kubernetes cannot limit create by name.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  namespace: agent-operator
  name: agent-operator-lease
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [agent-operator], verbs: [get, update, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  namespace: agent-operator
  name: agent-operator-lease
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: agent-operator-lease}
subjects:
  - {kind: ServiceAccount, namespace: agent-operator, name: agent-operator}
