# Apply this in each namespace that WATCH_NAMESPACE lists. The operator then has no right in any other.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: agent-operator
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: agent-operator}
subjects:
  - {kind: ServiceAccount, namespace: agent-operator, name: agent-operator}
