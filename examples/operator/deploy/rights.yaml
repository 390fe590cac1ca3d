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
  - {apiGroups: [example.com], resources: [agents], verbs: [get, list, watch, update]}
  - {apiGroups: [example.com], resources: [agents/status], verbs: [update]}
  # The informers, and the search for objects to prune.
  - {apiGroups: [""], resources: [serviceaccounts], verbs: [list, watch]}
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [roles, rolebindings, clusterroles, clusterrolebindings]
    verbs: [list, watch]
  # The agent's account and binding. Kubernetes cannot limit create by name.
  - {apiGroups: [""], resources: [serviceaccounts], verbs: [create]}
  - {apiGroups: [""], resources: [serviceaccounts], resourceNames: [example-agent], verbs: [get, patch, delete]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], verbs: [create]}
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [rolebindings]
    resourceNames: [example-agent]
    verbs: [get, patch, delete]
  # The temporary bindings that bridge a swap of its role. LeastRights gives their names.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [rolebindings]
    resourceNames:
      - rbac-apply-tmp-4u7mgcx22ss2l2ep4pzz4qx6-bridge
      - rbac-apply-tmp-4u7mgcx22ss2l2ep4pzz4qx6-bridge2
      - rbac-apply-tmp-4u7mgcx22ss2l2ep4pzz4qx6-keeper
    verbs: [get, patch, delete]
  # The two roles above, and no other.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [example-agent-pods, example-agent-pods-and-logs]
    verbs: [get, bind]
---
# The lease by which its replicas elect a leader. Kubernetes cannot limit create by name.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  namespace: agent-operator
  name: agent-operator-lease
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [agent-operator], verbs: [get, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  namespace: agent-operator
  name: agent-operator-lease
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: agent-operator-lease}
subjects:
  - {kind: ServiceAccount, namespace: agent-operator, name: agent-operator}
