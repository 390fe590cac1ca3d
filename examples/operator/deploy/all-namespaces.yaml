# For WATCH_NAMESPACE="*".
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: agent-operator
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: agent-operator}
subjects:
  - {kind: ServiceAccount, namespace: agent-operator, name: agent-operator}
